package upgrade

import (
	"fmt"
	"slices"
	"strings"

	"github.com/eksgen/eksgen/generator"
	"github.com/eksgen/eksgen/schema"
	"github.com/eksgen/eksgen/schema/builtin"
	"github.com/eksgen/eksgen/schema/catalog"
	"github.com/eksgen/eksgen/schema/model"
	"github.com/eksgen/eksgen/schema/value"
)

// Add asks for add-ons and built-ins, with whatever they need.
type Add struct {
	// Names may each end in @VERSION.
	Names []string
	// Environments are those that get them; none means all, through defaults.
	Environments []string
	Market       Market
}

// Addable lists the add-ons and built-ins that eksgen knows.
func Addable() []string {
	return append(value.Keys(catalog.Addons()), value.Keys(builtin.Library().Builtins)...)
}

// wish is an entry that some environments should have.
type wish struct {
	section      section
	name, pin    string
	neededBy     string // empty if the user named it
	environments []string
}

type add struct {
	Add
	*project
	outcome *Outcome
}

// Apply returns the spec with the entries added. It has no moves if they are all there.
func (request Add) Apply(text []byte) (*Outcome, error) {
	p, err := open(text)
	if err != nil {
		return nil, err
	}
	asked, err := p.named(request.Environments)
	if err != nil {
		return nil, err
	}
	a := &add{Add: request, project: p, outcome: &Outcome{Spec: text}}
	var wishes []wish
	for _, argument := range request.Names {
		w, err := a.identify(argument)
		if err != nil {
			return nil, err
		}
		for _, e := range asked {
			if len(a.Environments) == 0 && a.optsOut(e, w) {
				a.outcome.note(fmt.Sprintf("%s turns %s off, and was left so. To turn it on: eksgen add %s --env %s", e.Name, w.name, w.name, e.Name))
			} else {
				w.environments = append(w.environments, e.Name)
			}
		}
		wishes = append(wishes, w)
	}
	for _, w := range wishes {
		if err := a.grant(w); err != nil {
			return nil, err
		}
	}
	return a.outcome, nil
}

func (a *add) identify(argument string) (wish, error) {
	name, pin, _ := strings.Cut(argument, "@")
	w := wish{section: addons, name: name, pin: pin}
	_, asksAWS := a.Market.(*online)
	switch {
	case builtin.Library().Builtins[name] != nil:
		w.section = components
	case catalog.Addons()[name] != nil, name != "" && (pin != "" || asksAWS):
	default:
		hint := "it knows " + strings.Join(Addable(), ", ")
		if nearest, near := schema.Nearest(name, Addable()); near {
			hint = "did you mean " + nearest + "?"
		}
		return w, generator.Refuse("eksgen has no add-on or built-in %q; %s\nFor another EKS add-on, use --online, or give its build as %s@VERSION. Any other chart goes under components, with chart, repository and version.", name, hint, name)
	}
	return w, nil
}

func (w wish) path() schema.Path { return w.section.entry(w.name) }

func (w wish) presentIn(e *model.Environment) bool {
	if w.section == addons {
		return e.Addon(w.name) != nil
	}
	return e.Component(w.name) != nil
}

// optsOut reports whether the environment's own block drops the entry.
func (a *add) optsOut(e *model.Environment, w wish) bool {
	_, written := a.Text(blockOf(e).To(w.path().To("enabled")...))
	return written && !w.presentIn(e)
}

// write gives the entry to the environments that lack it or its pin, and leaves the others as they are.
func (a *add) write(w wish, viaDefaults bool) error {
	var lacking []*model.Environment
	pins := map[string]choice{}
	for _, e := range a.environments {
		has := w.section.pinIn(e, w.name)
		switch {
		case !slices.Contains(w.environments, e.Name):
			viaDefaults = viaDefaults && (has != "" || a.optsOut(e, w))
		case w.section == components && w.presentIn(e) && e.Builtin(w.name) == nil:
			return generator.Refuse("%s has a chart or an app of your own named %s; rename it to use the built-in", e.Name, w.name)
		case has != "" && w.pin != "" && has != w.pin:
			return generator.Refuse("%s has %s already, at %s; change its version in the spec", e.Name, w.name, has)
		case has == "":
			chosen, err := a.choose(e, w)
			if err != nil {
				return err
			}
			lacking, pins[e.Name] = append(lacking, e), chosen
		}
	}
	if len(lacking) == 0 {
		return nil
	}
	a.place(w, lacking, pins, viaDefaults)
	if err := a.advance(w, func(environment string) bool { return pins[environment].pin != "" }); err != nil {
		return err
	}
	for _, e := range a.environments {
		if chosen := pins[e.Name]; chosen.pin != "" && w.section.pinIn(e, w.name) == chosen.pin {
			if w.neededBy != "" {
				chosen.reason = "needed by " + w.neededBy
			}
			a.outcome.move(Move{Subject: w.name, To: chosen.pin, Reason: chosen.reason}, e.Name)
			a.outcome.note(chosen.note)
		}
	}
	return nil
}

func (a *add) place(w wish, lacking []*model.Environment, pins map[string]choice, viaDefaults bool) {
	version, enabled := versionPath(w.path()), w.path().To("enabled")
	shared, _ := a.Text(defaults.To(version...))
	sharedSwitch, hasSwitch := a.Text(defaults.To(enabled...))
	if viaDefaults {
		// Defaults take the pin for their own Kubernetes version.
		usual, _ := a.Text(defaults.To(kubernetes...))
		typical := max(0, slices.IndexFunc(lacking, func(e *model.Environment) bool { return e.Kubernetes.String() == usual }))
		if shared == "" || w.pin != "" {
			shared = pins[lacking[typical].Name].pin
			a.Set(defaults.To(version...), value.Text(shared))
		}
		a.Delete(defaults, enabled)
		hasSwitch = false
	}
	for _, e := range a.environments {
		own := blockOf(e)
		pin := pins[e.Name].pin
		if pin == "" {
			a.Hold(own.To(string(w.section)), value.Map{})
			continue
		}
		if written, _ := a.Text(own.To(version...)); written != "" || pin != shared || !viaDefaults && !hasSwitch && !a.optsOut(e, w) {
			a.Set(own.To(version...), value.Text(pin))
		} else {
			a.Hold(own.To(version...), value.Text(pin))
		}
		if hasSwitch && sharedSwitch != "true" {
			a.Set(own.To(enabled...), value.Bool(true))
		} else if a.optsOut(e, w) {
			a.Delete(own, enabled)
		}
	}
}

// choose prefers a pin that the spec has already, on the same Kubernetes version.
func (a *add) choose(e *model.Environment, w wish) (choice, error) {
	if w.pin != "" {
		return choice{pin: w.pin}, nil
	}
	for _, layer := range []schema.Path{blockOf(e), defaults} {
		if pin, written := a.Text(layer.To(versionPath(w.path())...)); written {
			return choice{pin: pin, reason: "turned on"}, nil
		}
	}
	releases := chartOf(w.name, e.Kubernetes)
	if w.section == components && releases.Chart.Chart == "" {
		// The parts of a stack that one operator runs must share a version.
		for _, c := range e.Components {
			if c.Builtin != nil && c.Spec.App == nil && c.Chart == nil && c.Spec.Version != "" {
				return choice{pin: c.Spec.Version, reason: "as " + c.Name}, nil
			}
		}
	}
	for _, peer := range a.environments {
		if pin := w.section.pinIn(peer, w.name); pin != "" && peer.Kubernetes == e.Kubernetes {
			return choice{pin: pin, reason: "as in " + peer.Name}, nil
		}
	}
	if w.section == components {
		return releases.fresh(), nil
	}
	return a.chooseAddon(e, w.name)
}

func (a *add) chooseAddon(e *model.Environment, name string) (choice, error) {
	builds, err := a.Market.shelf(e, name, e.Kubernetes)
	if err != nil {
		return choice{}, err
	}
	chosen, found := builds.fresh()
	switch {
	case !found && builds.complete:
		return chosen, generator.Refuse("EKS offers no add-on %q for Kubernetes %s in %s", name, e.Kubernetes, e.Region.Name)
	case !found:
		return chosen, generator.Refuse("the catalog has no build of %s for Kubernetes %s; ask AWS with --online, or give one as %s@VERSION", name, e.Kubernetes, name)
	case catalog.Addons()[name] == nil:
		chosen.note = fmt.Sprintf("eksgen does not know what %s needs. If it calls AWS, give it service_account and permissions.", name)
	}
	return chosen, nil
}
