package adopt

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/eksgen/eksgen/blueprints/kinds"
	"github.com/eksgen/eksgen/schema/model"
	"github.com/eksgen/eksgen/schema/value"
)

// lookUpsAtOnce stays under IAM's rate limit, the lowest of the services asked.
const lookUpsAtOnce = 8

// source lists the objects of a type that may have the wanted attributes. It may return more.
type source func(ctx context.Context, resourceType string, want attributes) ([]*object, error)

// matcher pairs generated resources with real objects, from the account or from an old state alike.
type matcher struct {
	env       *model.Environment
	source    source
	preferred []string // ids or old addresses that settle a tie

	resources []*resource
	byAddress map[string]*resource
	taken     map[identity]bool // paired with a resource
	held      map[identity]bool // in one of the environment's states
	answers   memo[[]*object]
}

type identity struct{ resourceType, importID string }

func identify(kind kinds.Kind, o *object) identity { return identity{kind.Type, o.importID(kind)} }

func newMatcher(env *model.Environment, from source, preferred []string) *matcher {
	return &matcher{env: env, source: from, preferred: preferred, byAddress: map[string]*resource{}, taken: map[identity]bool{}, held: map[identity]bool{}}
}

// add takes in a root's resources, and pairs those that its state already has.
func (m *matcher) add(resources []*resource, state []*object) {
	m.resources = append(m.resources, resources...)
	for _, r := range resources {
		m.byAddress[r.address] = r
	}
	table := kinds.ByType()
	for _, o := range state {
		if kind, known := table[o.entry.resourceType]; known && !o.entry.data {
			m.held[identify(kind, o)] = true
			if r := m.byAddress[o.entry.address()]; r != nil {
				m.pair(r, o)
			}
		}
	}
}

func (m *matcher) pair(r *resource, o *object) {
	id := identify(r.kind, o)
	r.found, r.tracked, m.taken[id] = o, m.held[id], true
}

// run pairs all that it can. Tags are the last resort, as a repeated apply copies them.
func (m *matcher) run(ctx context.Context) error {
	m.settle(ctx)
	for _, r := range m.resources {
		if r.kind.Nameless && r.found == nil && r.err == nil && len(r.others) == 0 && m.choose(r, m.byTags(ctx, r)) {
			m.settle(ctx)
		}
	}
	for _, r := range m.resources {
		if r.kind.Nameless && r.found != nil {
			r.others = append(r.others, m.byTags(ctx, r)...)
		}
	}
	for _, r := range m.resources {
		if r.err != nil {
			return fmt.Errorf("looking for %s: %w", r.address, r.err)
		}
		r.others = m.untracked(r.kind, r.others)
	}
	return nil
}

// settle pairs by use and by key, in rounds: each pair makes the keys of others known.
func (m *matcher) settle(ctx context.Context) {
	for progress := true; progress; {
		progress = false
		candidates := make([][]*object, len(m.resources))
		var lookUps errgroup.Group
		lookUps.SetLimit(lookUpsAtOnce)
		for i, r := range m.resources {
			if r.found == nil && r.err == nil {
				lookUps.Go(func() error {
					if candidates[i] = m.byUse(ctx, r); len(candidates[i]) == 0 {
						candidates[i] = m.byKey(ctx, r)
					}
					return nil
				})
			}
		}
		_ = lookUps.Wait() // each resource keeps its own error
		for i, r := range m.resources {
			progress = len(candidates[i]) > 0 && m.choose(r, candidates[i]) || progress
		}
	}
}

func (m *matcher) lookUp(ctx context.Context, r *resource, want attributes) []*object {
	all, err := m.answers.once(fmt.Sprintf("%s %q", r.kind.Type, want), func() ([]*object, error) { return m.source(ctx, r.kind.Type, want) })
	r.err = cmp.Or(r.err, err)
	return keep(all, func(o *object) bool { return o.has(want) })
}

func (m *matcher) byKey(ctx context.Context, r *resource) []*object {
	want := attributes{}
	for _, name := range r.kind.Key {
		values, known := m.values(r, name)
		if !known {
			return nil
		}
		want.add(name, values...)
	}
	if len(want) == 0 {
		return nil
	}
	return m.lookUp(ctx, r, want)
}

// byUse finds a nameless object through a real one whose generated twin refers to it.
func (m *matcher) byUse(ctx context.Context, r *resource) []*object {
	if !r.kind.Nameless {
		return nil
	}
	for _, want := range m.uses(r) {
		used := keep(m.lookUp(ctx, r, want), func(o *object) bool {
			// Adopting a key rewrites its policy, which would lock out whatever else uses one made elsewhere.
			return !m.taken[identify(r.kind, o)] && (r.kind.Type != keyType || m.owns(o))
		})
		if len(used) > 0 {
			return used
		}
	}
	return nil
}

func (m *matcher) uses(r *resource) (uses []attributes) {
	for _, user := range m.resources {
		if user.found == nil {
			continue
		}
		if r.kind.Type == vpcType && user.kind.Type == clusterType {
			uses = append(uses, attributes{"id": user.found.attributes["vpc_config.vpc_id"]})
		}
		for _, name := range value.Keys(user.terms) {
			used := user.found.attributes[name]
			if i := slices.IndexFunc(user.terms[name], func(t term) bool { return t.target == r.address }); i >= 0 && len(used) > 0 {
				uses = append(uses, attributes{user.terms[name][i].attribute: used})
			}
		}
	}
	return uses
}

func (m *matcher) byTags(ctx context.Context, r *resource) []*object {
	want := attributes{
		"tags.Name":                    {r.literal("tags.Name")},
		"tags." + model.ProjectTag:     {m.env.Project.Project},
		"tags." + model.EnvironmentTag: {m.env.Name},
	}
	owner, _ := m.values(r, r.kind.Within)
	return keep(m.lookUp(ctx, r, want), func(o *object) bool {
		return o.one(r.kind.Within) == "" || slices.Contains(owner, o.one(r.kind.Within))
	})
}

func (m *matcher) owns(o *object) bool { return o.owner() == m.env.Project.Project+"/"+m.env.Name }

// choose pairs a resource with the best of its candidates, and never guesses between equals.
func (m *matcher) choose(r *resource, candidates []*object) bool {
	candidates = keep(candidates, func(o *object) bool {
		if o.owner() != "" && !m.owns(o) {
			r.stranger = o
			return false
		}
		return !m.taken[identify(r.kind, o)]
	})
	r.others = candidates
	for _, better := range []func(*object) bool{
		func(o *object) bool { return m.held[identify(r.kind, o)] },
		func(o *object) bool {
			return slices.Contains(m.preferred, o.importID(r.kind)) || slices.Contains(m.preferred, o.entry.address())
		},
		m.owns,
		func(o *object) bool { return o.one("status") != "CREATE_FAILED" },
		func(o *object) bool { return len(m.differences(r, o)) == 0 },
	} {
		if best := keep(candidates, better); len(best) > 0 {
			candidates = best
		}
	}
	if len(candidates) != 1 {
		return false
	}
	m.pair(r, candidates[0])
	return true
}

// untracked keeps the objects that neither a state nor an import will hold.
func (m *matcher) untracked(kind kinds.Kind, objects []*object) []*object {
	type place struct {
		identity
		entry stateEntry
	}
	seen := map[place]bool{}
	return keep(objects, func(o *object) bool {
		at := place{identify(kind, o), o.entry}
		repeated := seen[at]
		seen[at] = true
		return !repeated && !m.taken[at.identity] && !m.held[at.identity]
	})
}

// values evaluates an argument. It is not known while it refers to a resource without a real object.
func (m *matcher) values(r *resource, name string) (values []string, known bool) {
	for _, t := range r.terms[name] {
		switch target := m.byAddress[t.target]; {
		case t.target == "" && !t.computed:
			values = append(values, t.text)
		case target != nil && target.found != nil && target.found.one(t.attribute) != "":
			values = append(values, target.found.one(t.attribute))
		default:
			return nil, false
		}
	}
	return values, true
}

// differences lists the fixed attributes in which an object is not what the resource asks for.
func (m *matcher) differences(r *resource, o *object) []string {
	return keep(r.kind.Fixed, func(name string) bool {
		// What comes from the other root, or from a function, only the plan can tell.
		unknowable := slices.ContainsFunc(r.terms[name], func(t term) bool { return t.computed || t.target != "" && m.byAddress[t.target] == nil })
		if unknowable || len(r.terms[name]) == 0 || len(o.attributes[name]) == 0 {
			return false
		}
		values, known := m.values(r, name)
		return !known || !sameSet(values, o.attributes[name])
	})
}

func (m *matcher) ofType(resourceType string) []*resource {
	return keep(m.resources, func(r *resource) bool { return r.kind.Type == resourceType })
}

// cluster is the one resource that every environment has.
func (m *matcher) cluster() *resource { return m.ofType(clusterType)[0] }

func keep[T any](items []T, wanted func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !wanted(item) })
}

// memo computes each key's answer once, however many ask at the same time.
type memo[T any] struct{ answers sync.Map }

func (m *memo[T]) once(key string, compute func() (T, error)) (T, error) {
	answer, _ := m.answers.LoadOrStore(key, sync.OnceValues(compute))
	return answer.(func() (T, error))()
}
