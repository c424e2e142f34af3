package adopt

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/eksgen/eksgen/blueprints/infrastructure"
	"github.com/eksgen/eksgen/blueprints/kinds"
	"github.com/eksgen/eksgen/blueprints/platform"
	"github.com/eksgen/eksgen/blueprints/tf"
	"github.com/eksgen/eksgen/schema/model"
)

// resource is a generated resource block, and what is known of the real thing behind it.
type resource struct {
	root    model.Root
	address string
	label   string
	kind    kinds.Kind
	terms   map[string][]term // by attribute

	found *object
	// tracked says that a state already holds found, so that it needs no import.
	tracked bool
	// others are candidates that were not chosen.
	others []*object
	// stranger has the resource's name, but another environment's tags.
	stranger *object
	err      error // of its look-up
}

// term is one value in an argument: a text, an attribute of another resource, or neither if it is computed.
type term struct {
	text              string
	target, attribute string
	computed          bool
}

// generated reads a root's resources from its blueprint, so that no name is derived twice.
func generated(env *model.Environment, root model.Root) ([]*resource, error) {
	build := infrastructure.Root
	if root == model.Platform {
		build = platform.Root
	}
	var resources []*resource
	table := kinds.ByType()
	for _, handle := range build(env).Resources() {
		kind, known := table[handle.Type]
		if !known {
			return nil, fmt.Errorf("%s is missing from the table of resource kinds", handle.Type)
		}
		r := &resource{root: root, address: handle.Address, label: handle.Label, kind: kind, terms: map[string][]term{}}
		r.readBody("", handle.Body)
		if kind.Type == endpointType && r.literal("service_name") == "" {
			r.nameServiceByEnding(env)
		}
		resources = append(resources, r)
	}
	slices.SortStableFunc(resources, func(a, b *resource) int { return cmp.Compare(a.authority(), b.authority()) })
	return resources, nil
}

// nameServiceByEnding serves the partitions in which the root looks an endpoint's service up, as its prefix varies.
func (r *resource) nameServiceByEnding(env *model.Environment) {
	for _, service := range append([]string{"s3"}, env.Network.Endpoints...) {
		if model.Label(service) == r.label {
			r.terms["service_name"] = []term{{text: "*." + env.Region.Name + "." + service}}
		}
	}
}

// authority orders resources by whose word counts most when they use different twins.
// The VPC comes early too, as the rest of the network is looked for inside it.
func (r *resource) authority() int {
	switch r.kind.Type {
	case clusterType:
		return 0
	case vpcType:
		return 1
	case aliasType:
		return 3
	}
	return 2
}

func (r *resource) readBody(prefix string, body tf.Body) {
	for _, item := range body {
		switch item := item.(type) {
		case tf.Body:
			r.readBody(prefix, item)
		case tf.Block:
			r.readBody(prefix+item.Type+".", item.Body)
		case tf.Attribute:
			r.readExpression(prefix+item.Name, item.Value)
		}
	}
}

func (r *resource) readExpression(name string, expression tf.Expr) {
	switch expression := expression.(type) {
	case tf.List:
		for _, item := range expression {
			r.readExpression(name, item)
		}
	case tf.Object:
		r.readBody(name+".", expression.Body())
	case tf.Ref:
		r.terms[name] = append(r.terms[name], term{target: expression.Of.Address, attribute: strings.ReplaceAll(expression.Path, "[0]", "")})
	default:
		text, written := tf.Literal(expression)
		r.terms[name] = append(r.terms[name], term{text: text, computed: !written})
	}
}

// literal returns an argument that is written out, or empty.
func (r *resource) literal(name string) string {
	if len(r.terms[name]) == 0 {
		return ""
	}
	return r.terms[name][0].text
}
