package adopt

import (
	"cmp"
	"slices"
	"strings"

	"github.com/eksgen/eksgen/blueprints/kinds"
	"github.com/eksgen/eksgen/schema/model"
)

// The types that need more than the table of kinds says.
const (
	clusterType   = "aws_eks_cluster"
	nodeGroupType = "aws_eks_node_group"
	vpcType       = "aws_vpc"
	subnetType    = "aws_subnet"
	endpointType  = "aws_vpc_endpoint"
	keyType       = "aws_kms_key"
	aliasType     = "aws_kms_alias"
	registryType  = "aws_ecr_repository"
	bucketType    = "aws_s3_bucket"
)

// attributes holds values under the names that the table of kinds uses.
type attributes map[string][]string

func (a attributes) one(name string) string {
	if len(a[name]) == 0 {
		return ""
	}
	return a[name][0]
}

func (a attributes) add(name string, values ...string) {
	for _, value := range values {
		if value != "" {
			a[name] = append(a[name], value)
		}
	}
}

// object is something real, as an API or a state describes it.
type object struct {
	attributes
	// entry is its place in a state, if it came from one.
	entry stateEntry
}

// newObject takes an id, then pairs of name and value. A nil value is left out.
func newObject(id *string, pairs ...pair) *object {
	o := &object{attributes: attributes{}}
	for _, p := range append(pairs, pair{"id", id}) {
		if p.value != nil {
			o.add(p.name, *p.value)
		}
	}
	return o
}

type pair struct {
	name  string
	value *string
}

// echo is an object that has nothing to tell but that it exists.
func echo(id string, want attributes) *object {
	o := newObject(&id)
	for name, values := range want {
		o.add(name, values...)
	}
	return o
}

func (o *object) withTags(tags map[string]string) *object {
	for key, value := range tags {
		o.tag(&key, &value)
	}
	return o
}

func (o *object) tag(key, value *string) {
	if key != nil && value != nil {
		o.add("tags."+*key, *value)
	}
}

// owner is the project and environment that its tags name, or empty.
func (o *object) owner() string {
	project, environment := o.one("tags."+model.ProjectTag), o.one("tags."+model.EnvironmentTag)
	if project == "" && environment == "" {
		return ""
	}
	return project + "/" + environment
}

// has reports whether each wanted attribute has one of its wanted values.
func (o *object) has(want attributes) bool {
	for name, values := range want {
		if !slices.ContainsFunc(values, func(value string) bool { return fits(value, o.one(name)) }) {
			return false
		}
	}
	return true
}

// fits compares texts. A wanted one that starts with "*." is an ending.
func fits(wanted, actual string) bool {
	if strings.HasPrefix(wanted, "*.") {
		return strings.HasSuffix(actual, wanted[1:])
	}
	// EKS gives an issuer's URL with its scheme, and IAM keeps it without.
	return strings.TrimPrefix(wanted, "https://") == strings.TrimPrefix(actual, "https://")
}

func (o *object) importID(kind kinds.Kind) string {
	var id strings.Builder
	for part := range strings.SplitSeq(cmp.Or(kind.ImportID, "{id}"), "}") {
		text, name, _ := strings.Cut(part, "{")
		id.WriteString(text + o.one(name))
	}
	return id.String()
}

func sameSet(a, b []string) bool {
	return slices.Equal(slices.Sorted(slices.Values(a)), slices.Sorted(slices.Values(b)))
}
