package adopt

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"

	"github.com/eksgen/eksgen/schema"
	"github.com/eksgen/eksgen/schema/model"
)

// Stray is something that the infrastructure root would make, and that exists outside its state.
type Stray struct {
	Noun, ID string
	At       schema.Path
	// Twin says that a deploy would not collide with it: it is, or would become, a second one.
	Twin bool
	// Owner is the other project and environment that its tags name, if they do.
	Owner string
}

// Strays lists them, the weightiest first, less those that the project in dir is about to import.
func Strays(ctx context.Context, cfg aws.Config, env *model.Environment, dir string) ([]Stray, error) {
	pending, err := pendingImports(dir, env)
	if err != nil {
		return nil, err
	}
	m := newMatcher(env, (&cloud{cfg: cfg, env: env}).source(), pending)
	if err := m.survey(ctx, cfg, model.Infrastructure); err != nil {
		return nil, err
	}
	var strays []Stray
	guarded := func(r *resource) bool { return r.kind.Guarded }
	for _, r := range slices.Concat(keep(m.resources, guarded), slices.DeleteFunc(slices.Clone(m.resources), guarded)) {
		note := func(o *object, twin bool, owner string) {
			if id := o.importID(r.kind); !slices.Contains(pending, id) {
				strays = append(strays, Stray{r.kind.Noun, id, m.specPath(r), twin, owner})
			}
		}
		switch {
		case r.found != nil && !r.tracked:
			note(r.found, m.getsTwin(r), "")
		case r.found == nil && r.stranger != nil:
			note(r.stranger, false, r.stranger.owner())
		}
		for _, other := range r.others {
			note(other, true, "")
		}
	}
	return strays, nil
}

// getsTwin reports whether an apply would make a second one: it has no name, or lives in something that gets one.
func (m *matcher) getsTwin(r *resource) bool {
	if r == nil || r.tracked {
		return false
	}
	return r.kind.Nameless || slices.ContainsFunc(r.kind.Key, func(name string) bool {
		return slices.ContainsFunc(r.terms[name], func(t term) bool { return m.getsTwin(m.byAddress[t.target]) })
	})
}

// reviewTwins looks for what an apply leaves after the state was lost: a new state that holds
// a second network and keys, beside a cluster that uses the first. No import can replace an entry.
func (m *matcher) reviewTwins(ctx context.Context) (found bool, err error) {
	if cluster := m.cluster(); cluster.found == nil || cluster.tracked || len(m.held) == 0 {
		return false, nil
	}
	resources, err := generated(m.env, model.Infrastructure)
	if err != nil {
		return false, err
	}
	live := newMatcher(m.env, m.source, m.preferred)
	live.add(resources, nil)
	if err := live.run(ctx); err != nil {
		return false, err
	}
	var addresses, pairs []string
	for _, used := range live.resources {
		held := m.byAddress[used.address]
		if !held.tracked || used.found == nil || identify(used.kind, used.found) == identify(held.kind, held.found) {
			continue
		}
		addresses = append(addresses, held.address)
		if held.kind.Nameless {
			pairs = append(pairs, fmt.Sprintf("%s: %s in the state, %s in use", held.address, held.found.importID(held.kind), used.found.importID(used.kind)))
		}
	}
	if len(pairs) == 0 {
		return false, nil
	}
	m.env.Source.Error("twin-in-state", schema.Path{"state"}, "The state holds twins of what the live cluster uses:\n"+strings.Join(pairs, "\n"),
		fmt.Sprintf("Take them out of the state, run adopt again, and then delete them by hand: %s -chdir=%s state rm %s",
			m.env.Project.Engine, m.env.Dir(model.Infrastructure), strings.Join(addresses, " ")))
	return true, nil
}
