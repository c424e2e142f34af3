package upgrade

import (
	"fmt"
	"slices"

	"github.com/eksgen/eksgen/schema"
	"github.com/eksgen/eksgen/schema/builtin"
	"github.com/eksgen/eksgen/schema/catalog"
	"github.com/eksgen/eksgen/schema/model"
	"github.com/eksgen/eksgen/schema/value"
)

// grant writes a wish, and then what it needs.
func (a *add) grant(w wish) error {
	var fresh []string
	for _, e := range a.wishing(w) {
		if !w.presentIn(e) {
			fresh = append(fresh, e.Name)
		}
	}
	// An environment that blanks its whole section does not inherit the first write, and gets its own in the second.
	for _, viaDefaults := range []bool{len(a.Environments) == 0, false} {
		if err := a.write(w, viaDefaults); err != nil {
			return err
		}
	}
	known := &model.Builtin{}
	if w.section == components {
		known = builtin.Library().Builtins[w.name]
	}
	var needs []wish
	for _, name := range known.Addons {
		needs = append(needs, wish{addons, name, "", w.name, w.environments})
	}
	for _, name := range known.Requires {
		needs = append(needs, wish{components, name, "", w.name, w.environments})
	}
	for _, need := range needs {
		if err := a.grant(need); err != nil {
			return err
		}
	}
	// Whether it calls AWS, and whether it fits, shows only now that it has all it requires.
	if err := a.grantAgent(w); err != nil {
		return err
	}
	w.environments = fresh
	return a.shrink(w, known.Single)
}

func (a *add) wishing(w wish) []*model.Environment {
	return slices.DeleteFunc(slices.Clone(a.environments), func(e *model.Environment) bool { return !slices.Contains(w.environments, e.Name) })
}

func (a *add) grantAgent(w wish) error {
	agent := wish{section: addons, name: catalog.PodIdentityAgent, neededBy: w.name}
	for _, e := range a.wishing(w) {
		if slices.ContainsFunc(e.Workloads(), func(workload *model.Workload) bool {
			return slices.Equal(workload.Path, w.path()) && workload.Identity.Mode == schema.PodIdentity
		}) {
			agent.environments = append(agent.environments, e.Name)
		}
	}
	if len(agent.environments) == 0 || w.name == agent.name {
		return nil
	}
	return a.grant(agent)
}

// shrink starts a built-in with one replica where its usual ones do not fit.
// A protected environment is left to be refused: it should get nodes instead.
func (a *add) shrink(w wish, single value.Map) error {
	if single == nil {
		return nil
	}
	settings := w.path().To("settings")
	var shrunk []string
	for _, e := range a.wishing(w) {
		if !e.Spec.Protect && !e.Source.Written(settings) && breaks(e, "unschedulable", "pod-capacity", "memory-capacity") {
			a.Set(blockOf(e).To(settings...), single)
			a.outcome.note(fmt.Sprintf("%s starts with one replica in %s, whose nodes have no room for more, so it is down while that node is replaced. Add nodes, then remove its settings there.", w.name, e.Name))
			shrunk = append(shrunk, e.Name)
		}
	}
	if len(shrunk) == 0 {
		return nil
	}
	return a.advance(w, func(environment string) bool { return slices.Contains(shrunk, environment) })
}

// advance commits the edits so far, which may change only the wished entry, and only in some environments.
func (a *add) advance(w wish, mayChange func(environment string) bool) error {
	before := a.project
	var err error
	if a.project, err = before.commit(a.outcome); err != nil {
		return err
	}
	return prove(before, a.project, func(environment string, at schema.Path, _ value.Value) bool {
		return mayChange(environment) && len(at) > 2 && slices.Equal(at[:2], w.path())
	})
}
