package model

import (
	"fmt"
	"strings"

	"github.com/eksgen/eksgen/schema"
	"github.com/eksgen/eksgen/schema/value"
)

const referenceStart = "${eksgen:"

// What only AWS knows, each named by the output that carries it to the platform root.
var (
	ClusterEndpoint      = value.Late{Output: "cluster_endpoint"}
	ClusterCA            = value.Late{Output: "cluster_certificate_authority"}
	ClusterSecurityGroup = value.Late{Output: "cluster_security_group_id"}
	VPCID                = value.Late{Output: "vpc_id"}
	PrivateSubnetIDs     = value.Late{Output: "private_subnet_ids"}
)

// Expand returns a copy of v, found at a path of the spec, with its references replaced.
func (e *Environment) Expand(v value.Value, at schema.Path) value.Value {
	switch v := v.(type) {
	case value.Text:
		return e.expandString(string(v), at)
	case value.List:
		list := make(value.List, len(v))
		for i, item := range v {
			list[i] = e.Expand(item, at.Item(i))
		}
		return list
	case value.Map:
		return e.ExpandMap(v, at)
	}
	return v
}

// ExpandMap is Expand for a map, whose keys may hold references too.
func (e *Environment) ExpandMap(m value.Map, at schema.Path) value.Map {
	expanded := make(value.Map, len(m))
	for _, key := range value.Keys(m) {
		inner := at.To(key)
		expanded[e.ExpandText(key, inner)] = e.Expand(m[key], inner)
	}
	return expanded
}

// ExpandText replaces the references in a name or an ARN, which must be known before any apply.
func (e *Environment) ExpandText(text string, at schema.Path) string {
	expanded, known := e.expandString(text, at).(value.Text)
	if !known {
		e.Source.Reject("unknown-reference", at, at.String()+" refers to a value that exists only after an apply, but is needed before it.", "Write the value out.")
	}
	return string(expanded)
}

func (e *Environment) expandTexts(texts []string, at schema.Path) []string {
	expanded := make([]string, len(texts))
	for i, text := range texts {
		expanded[i] = e.ExpandText(text, at.Item(i))
	}
	return expanded
}

func (e *Environment) expandString(text string, at schema.Path) value.Value {
	if !strings.Contains(text, referenceStart) {
		return value.Text(text)
	}
	var parts []value.Value
	for {
		before, rest, found := strings.Cut(text, referenceStart)
		parts = append(parts, value.Text(before))
		if !found {
			return value.Join(parts...)
		}
		name, after, closed := strings.Cut(rest, "}")
		target, known := e.references[name]
		switch {
		case !closed:
			e.Source.Reject("unknown-reference", at, "A reference that starts with "+referenceStart+" is never closed.", "End it with }.")
		case !known && name == "dns.domain":
			e.Source.Reject("unknown-reference", at, "This refers to dns.domain, which this environment does not set.", "Set dns.domain.")
		case !known && e.lacksRole(name):
			e.Source.Reject("unknown-reference", at, fmt.Sprintf("This refers to %s, and that component has no role.", name), "Give it permissions, or identity: pod-identity or irsa.")
		case !known:
			e.rejectUnknown("reference", name, at, value.Keys(e.references))
		default:
			parts = append(parts, target)
		}
		text = after
	}
}

// lacksRole reports whether an unknown reference is to the role of a component that exists.
func (e *Environment) lacksRole(reference string) bool {
	keys := strings.Split(reference, ".")
	return len(keys) == 3 && keys[0] == "components" && keys[2] == "role_arn" && e.Spec.Components[keys[1]] != nil
}

// rejectUnknown rejects the name of something that the environment does not have.
func (e *Environment) rejectUnknown(what, name string, at schema.Path, known []string) {
	sections := map[string]string{"bucket": "buckets", "registry": "registries", "node pool": "node_pools", "component": "components"}
	if section, ok := sections[what]; ok && !e.Source.Readable(schema.Path{section, name}) {
		e.Source.Skip(at) // it may well be in what could not be read
		return
	}
	fix := fmt.Sprintf("Define that %s, or remove the mention.", what)
	if nearest, near := schema.Nearest(name, known); near {
		fix = fmt.Sprintf("Did you mean %q?", nearest)
	} else if len(known) > 0 {
		fix = "Use one of " + strings.Join(known, ", ") + "."
	}
	if what == "component" && e.Spec.Addons[name] != nil {
		fix = name + " is an add-on, and those are installed before every component; remove the mention."
	}
	e.Source.Reject("unknown-reference", at, fmt.Sprintf("This environment has no %s %q.", what, name), fix)
}
