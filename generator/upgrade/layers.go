package upgrade

import (
	"slices"

	"github.com/eksgen/eksgen/schema"
	"github.com/eksgen/eksgen/schema/builtin"
	"github.com/eksgen/eksgen/schema/catalog"
	"github.com/eksgen/eksgen/schema/model"
	"github.com/eksgen/eksgen/schema/value"
)

// section is a key whose entries have a version.
type section string

const (
	addons     section = "addons"
	components section = "components"
)

func (s section) entry(name string) schema.Path { return schema.Path{string(s), name} }

// pinIn returns the version of an add-on or built-in, or nothing.
func (s section) pinIn(e *model.Environment, name string) string {
	if addon := e.Addon(name); s == addons && addon != nil {
		return addon.Spec.Version
	}
	if component := e.Builtin(name); s == components && component != nil {
		return component.Spec.Version
	}
	return ""
}

// pin is one version key, across the environments that have it.
type pin struct {
	path  schema.Path
	users []user
}

type user struct {
	env           *model.Environment
	current, next string
}

func (b *bump) pin(at schema.Path) *pin {
	if b.pins[at.String()] == nil {
		b.pins[at.String()] = &pin{path: at}
		b.order = append(b.order, b.pins[at.String()])
	}
	return b.pins[at.String()]
}

// staged says that environments move at different times, so that overrides come and go.
// Otherwise each version is changed where it stands.
func (b *bump) staged() bool { return len(b.Environments) > 0 || len(b.arrived) > 0 }

// writePins decides which layer holds each pin. Defaults move only once every environment has.
func (b *bump) writePins() {
	settled := !slices.ContainsFunc(b.environments, func(e *model.Environment) bool { return !b.moving[e] && e.Kubernetes != b.To })
	if settled {
		for _, at := range b.writtenPins(defaults) {
			b.pin(at)
		}
	}
	for _, p := range b.order {
		old, inDefaults := b.Text(defaults.To(p.path...))
		shared := old
		if settled && inDefaults {
			if shared = b.sharedPin(p, old); shared != old {
				b.Set(defaults.To(p.path...), value.Text(shared))
			}
		}
		touched := shared != old || slices.ContainsFunc(p.users, func(u user) bool { return u.next != u.current })
		for _, u := range p.users {
			at := blockOf(u.env).To(p.path...)
			own, overrides := b.Text(at)
			folds := touched && b.staged() && (settled || b.moving[u.env])
			switch {
			case u.next == shared && (!overrides || folds):
				b.Delete(blockOf(u.env), p.path)
				b.Hold(at, value.Text(shared))
			case u.next != own:
				b.Set(at, value.Text(u.next))
			}
		}
	}
	for _, e := range b.environments {
		if b.moving[e] {
			b.moveDisabled(e)
		}
	}
}

// sharedPin is what defaults should hold once every environment is at the version.
func (b *bump) sharedPin(p *pin, old string) string {
	inherited := false
	for _, u := range p.users {
		if _, overrides := b.Text(blockOf(u.env).To(p.path...)); !overrides {
			if inherited = true; u.next != old {
				return u.next
			}
		}
	}
	if inherited {
		return old
	}
	if len(p.users) > 0 && (b.staged() || slices.Equal(p.path, kubernetes)) {
		lowest := slices.MinFunc(p.users, func(a, b user) int { return catalog.CompareVersions(a.next, b.next) }).next
		if catalog.Older(old, lowest) {
			return lowest
		}
	}
	first := slices.IndexFunc(b.environments, func(e *model.Environment) bool { return b.moving[e] })
	return b.nextUnused(b.environments[first], defaults, p.path)
}

// moveDisabled moves the pins that an environment writes for entries that it has turned off.
func (b *bump) moveDisabled(e *model.Environment) {
	for _, at := range b.writtenPins(blockOf(e)) {
		if at[0] == string(addons) && e.Addon(at[1]) == nil || at[0] == string(components) && e.Component(at[1]) == nil {
			b.Set(blockOf(e).To(at...), value.Text(b.nextUnused(e, blockOf(e), at)))
		}
	}
}

// writtenPins lists the versions of add-ons and components that a layer writes.
func (b *bump) writtenPins(layer schema.Path) []schema.Path {
	var paths []schema.Path
	for _, s := range []section{addons, components} {
		for _, name := range b.Keys(layer.To(string(s))) {
			if _, written := b.Text(layer.To(versionPath(s.entry(name))...)); written {
				paths = append(paths, versionPath(s.entry(name)))
			}
		}
	}
	return paths
}

// nextUnused moves a pin that no environment uses, so that it fits when one does. It is no reason to refuse.
func (b *bump) nextUnused(e *model.Environment, layer, at schema.Path) string {
	current, _ := b.Text(layer.To(at...))
	chosen := choice{pin: current}
	switch section(at[0]) {
	case addons:
		if next, err := b.nextAddon(e, at[1], current); err == nil {
			chosen = next
		} else {
			b.outcome.note("A pin that is not in use stays: " + err.Error() + ".")
		}
	case components:
		ownChart := b.Has(layer.To(at[0], at[1], "chart")) || b.Has(defaults.To(at[0], at[1], "chart"))
		if builtin.Library().Builtins[at[1]] != nil && !ownChart {
			chosen = b.nextChart(e, at[1], current)
		}
	default:
		return current
	}
	b.record(at[1], current, choice{pin: chosen.pin, reason: "not in use"})
	return chosen.pin
}
