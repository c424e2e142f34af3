package adopt

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/eksgen/eksgen/blueprints/kinds"
	"github.com/eksgen/eksgen/schema"
	"github.com/eksgen/eksgen/schema/model"
)

// Leftover is an object of the old state that has no place in either root.
type Leftover struct {
	Address string
	// Forgotten says that it leaves the old state with its module or block, and so ends in no state.
	Forgotten bool
	Hint      string
}

// FromState places the objects of a single state in the two roots. It needs no network.
// Of the state's values, only those that identify an object or force its replacement get out.
func FromState(ctx context.Context, env *model.Environment, stateText []byte, preferred []string) (*Result, error) {
	state, err := parseState(stateText)
	if err != nil {
		return nil, err
	}
	old := oldState{keep(state, func(o *object) bool { return !o.entry.data }), kinds.ByType(), env}
	m := newMatcher(env, old.source, preferred)
	for _, root := range []model.Root{model.Infrastructure, model.Platform} {
		resources, err := generated(env, root)
		if err != nil {
			return nil, err
		}
		m.add(resources, nil)
	}
	clusters := old.ofType(clusterType)
	if len(clusters) == 1 {
		// Under any name it is the one that is meant, and pairing it brings out every difference at once.
		m.pair(m.cluster(), clusters[0])
	}
	if err := m.run(ctx); err != nil {
		return nil, err
	}
	m.spareNodeGroups(old)
	safe := m.review(ctx) && m.reviewClusters(clusters)
	result := m.result(safe, model.Infrastructure, model.Platform)
	released := m.released(old)
	result.Unplaced = m.leftovers(old, released)
	if safe && len(released) > 0 {
		result.Files = append(result.Files, removedFile(env, released))
	}
	return result, nil
}

type oldState struct {
	objects []*object
	kinds   map[string]kinds.Kind
	env     *model.Environment
}

func (s oldState) ofType(resourceType string) []*object {
	return keep(s.objects, func(o *object) bool { return s.kinds[o.entry.resourceType].Type == resourceType })
}

// source leaves out namesakes in other accounts and regions.
func (s oldState) source(_ context.Context, resourceType string, _ attributes) ([]*object, error) {
	return keep(s.ofType(resourceType), func(o *object) bool {
		home, _ := model.ParseARN(o.one("arn"))
		return cmp.Or(home.Account, s.env.Account) == s.env.Account && cmp.Or(home.Region, s.env.Region.Name) == s.env.Region.Name
	}), nil
}

func (m *matcher) reviewClusters(clusters []*object) (safe bool) {
	if len(clusters) < 2 {
		return true
	}
	var names []string
	for _, cluster := range clusters {
		names = append(names, cluster.one("name"))
	}
	at, held := schema.Path{"cluster", "name"}, "The state holds the clusters "+strings.Join(names, ", ")
	if m.cluster().found == nil {
		m.env.Source.Error("ambiguous-resource", at, fmt.Sprintf("%s, and none is %s in %s.", held, m.env.Cluster.Name, m.env.Region.Name), "Set cluster.name to the one to move.")
		return false
	}
	m.env.Source.Warn("adoption-changes", at, held+", and does not say which of them a Kubernetes object or a release is in.",
		"Check the platform root's imports before you apply the removed blocks.")
	return true
}

// spareNodeGroups keeps out of the new root each node group that it would replace. Its
// pool gets a new group beside it, so that the workloads move when the user drains the old one.
func (m *matcher) spareNodeGroups(old oldState) {
	why := map[*object]string{}
	for _, r := range m.ofType(nodeGroupType) {
		if r.found == nil {
			continue
		}
		if differing := m.differences(r, r.found); len(differing) > 0 {
			why[r.found] = "its " + strings.Join(differing, ", ") + " would change"
			delete(m.taken, identify(r.kind, r.found))
			r.found, r.others = nil, nil
		}
	}
	cluster := m.cluster().found
	for _, group := range old.ofType(nodeGroupType) {
		if cluster != nil && group.one("cluster_name") == cluster.one("name") && !m.taken[identify(old.kinds[nodeGroupType], group)] {
			name := group.one("node_group_name")
			m.env.Source.Warn("node-group-left", schema.Path{"node_pools"},
				fmt.Sprintf("The node group %s cannot move without being replaced, as %s. It keeps running, and each pool gets a new group beside it.", name, cmp.Or(why[group], "no pool has its name prefix")),
				fmt.Sprintf("Once the new nodes are Ready, drain the old ones and run: aws eks delete-nodegroup --region %s --cluster-name %s --nodegroup-name %s", m.env.Region.Name, cluster.one("name"), name))
		}
	}
}

// block is what the old root must delete to let go of an object. No part of a
// published module can be deleted, so it is the whole call at the top.
func (e stateEntry) block() string {
	if e.module == "" {
		return e.resourceType + "." + e.name
	}
	name := strings.TrimPrefix(e.module, "module.") + "."
	return "module." + name[:strings.IndexAny(name, ".[")]
}

// released lists the old root's blocks from which something moves. Naming only what moves
// would have the old root destroy the rest of the module, such as the cluster's role and key.
func (m *matcher) released(old oldState) []string {
	var blocks []string
	for _, o := range old.objects {
		if kind, known := old.kinds[o.entry.resourceType]; known && m.taken[identify(kind, o)] {
			blocks = append(blocks, o.entry.block())
		}
	}
	slices.Sort(blocks)
	return slices.Compact(blocks)
}

func (m *matcher) leftovers(old oldState, released []string) []Leftover {
	placed := map[*object]bool{}
	for _, r := range m.resources {
		placed[r.found] = true
	}
	var leftovers []Leftover
	for _, o := range old.objects {
		if !placed[o] {
			leftovers = append(leftovers, Leftover{o.entry.address(), slices.Contains(released, o.entry.block()), m.hint(old.kinds[o.entry.resourceType], o)})
		}
	}
	slices.SortFunc(leftovers, func(a, b Leftover) int { return cmp.Compare(a.Address, b.Address) })
	return slices.Concat(keep(leftovers, func(l Leftover) bool { return !l.Forgotten }), keep(leftovers, func(l Leftover) bool { return l.Forgotten }))
}

// hint says that the cluster needs a leftover, or what the spec lacks to take it in.
func (m *matcher) hint(kind kinds.Kind, o *object) string {
	if cluster := m.cluster().found; cluster != nil {
		for _, name := range []string{"role_arn", "encryption_config.provider.key_arn", "vpc_config.vpc_id", "vpc_config.subnet_ids", "vpc_config.security_group_ids"} {
			if used := cluster.attributes[name]; slices.Contains(used, o.one("id")) || slices.Contains(used, o.one("arn")) {
				return "the cluster uses it: never destroy it"
			}
		}
	}
	// A registry gets no hint: one made elsewhere has another key, and cannot move.
	section := map[string]string{
		bucketType: "buckets", "aws_eks_addon": "addons", "aws_eks_access_entry": "access", "helm_release": "components",
	}[kind.Type]
	if section == "" {
		return ""
	}
	return fmt.Sprintf("to move it, add %s to %s", cmp.Or(o.one(kind.Key[len(kind.Key)-1]), "it"), section)
}
