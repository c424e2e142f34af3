package upgrade

import (
	"fmt"
	"slices"

	"github.com/eksgen/eksgen/generator"
	"github.com/eksgen/eksgen/schema"
	"github.com/eksgen/eksgen/schema/catalog"
	"github.com/eksgen/eksgen/schema/model"
	"github.com/eksgen/eksgen/schema/value"
)

// Bump asks for environments to be moved to the next Kubernetes version.
type Bump struct {
	To catalog.Minor
	// Environments are those to move; none means every one that is behind.
	Environments []string
	// Images gives the new release for pools that pin theirs.
	Images map[string]string
	Market Market
}

type bump struct {
	Bump
	*project
	outcome *Outcome // apart, so that returning it keeps no resolved environment alive
	moving  map[*model.Environment]bool
	pins    map[string]*pin
	order   []*pin
	// arrived lists those that were at the version already; arrivedBefore counts them for each other one.
	arrived       []*model.Environment
	arrivedBefore map[*model.Environment]int
}

var kubernetes = schema.Path{"kubernetes"}

// Apply returns the spec with the version and the pins moved. It has no moves if there is nothing to do.
func (request Bump) Apply(text []byte) (*Outcome, error) {
	before, err := open(text)
	if err != nil {
		return nil, err
	}
	b := &bump{Bump: request, project: before, outcome: &Outcome{Spec: text}, moving: map[*model.Environment]bool{}, arrivedBefore: map[*model.Environment]int{}, pins: map[string]*pin{}}
	if err := b.selectEnvironments(); err != nil || len(b.moving) == 0 {
		return b.outcome, err
	}
	for _, e := range b.environments {
		if err := b.choosePins(e); err != nil {
			return nil, err
		}
	}
	for _, pool := range value.Keys(b.Images) {
		if p := b.pins[imagePath(pool).String()]; p == nil || !slices.ContainsFunc(p.users, func(u user) bool { return b.moving[u.env] }) {
			return nil, fmt.Errorf("--ami names %q, but no pool of that name pins its image in the environments that move", pool)
		}
	}
	b.writePins()
	after, err := b.commit(b.outcome)
	if err != nil {
		return nil, err
	}
	return b.outcome, b.prove(after)
}

func (b *bump) selectEnvironments() error {
	asked, err := b.named(b.Environments)
	if err != nil {
		return err
	}
	for _, e := range b.environments {
		if e.Kubernetes == b.To && !pinsLag(e) {
			b.arrived = append(b.arrived, e)
		} else {
			b.arrivedBefore[e] = len(b.arrived)
		}
	}
	allAhead := !slices.ContainsFunc(asked, func(e *model.Environment) bool { return e.Kubernetes <= b.To })
	for _, e := range asked {
		switch _, pending := b.arrivedBefore[e]; {
		case e.Kubernetes > b.To && (allAhead || len(b.Environments) > 0):
			return generator.Refuse("%s is at Kubernetes %s, and bump never goes back to %s", e.Name, e.Kubernetes, b.To)
		case e.Kubernetes < b.To-1:
			return generator.Refuse("%s is at Kubernetes %s, and EKS upgrades one minor version at a time; run eksgen bump --k8s %s, deploy, and repeat", e.Name, e.Kubernetes, e.Kubernetes+1)
		case e.Kubernetes <= b.To && pending:
			if err := b.Market.admit(e, b.To); err != nil {
				return err
			}
			b.moving[e] = true
		}
	}
	return nil
}

// pinsLag reports whether the version was raised by hand, and pins were left behind.
func pinsLag(e *model.Environment) bool {
	if proxy := addons.pinIn(e, catalog.KubeProxy); catalog.Older(proxy, e.Kubernetes.String()) && !catalog.SameLine(proxy, e.Kubernetes.String()) {
		return true
	}
	return breaks(e, "addon-incompatible", "chart-incompatible")
}

func versionPath(entry schema.Path) schema.Path { return entry.To("version") }

func imagePath(pool string) schema.Path { return schema.Path{"node_pools", pool, "ami"} }

// choosePins records every pin of an environment, since those that stay must be kept from following the others.
func (b *bump) choosePins(e *model.Environment) error {
	var failure error
	choose := func(at schema.Path, subject, current string, next func() (choice, error)) {
		if current == "" || failure != nil {
			return
		}
		chosen := choice{pin: current}
		if b.moving[e] {
			chosen, failure = next()
		}
		p := b.pin(at)
		p.users = append(p.users, user{e, current, chosen.pin})
		b.record(subject, current, chosen, e.Name)
	}
	choose(kubernetes, "kubernetes", e.Kubernetes.String(), func() (choice, error) { return choice{pin: b.To.String()}, nil })
	for _, a := range e.Addons {
		choose(versionPath(a.Path), a.Name, a.Spec.Version, func() (choice, error) { return b.nextAddon(e, a.Name, a.Spec.Version) })
	}
	for _, c := range e.Components {
		choose(versionPath(c.Path), c.Name, c.Spec.Version, func() (choice, error) {
			if c.Builtin == nil {
				b.outcome.note(fmt.Sprintf("%s is your own chart, so it stays at %s. Check that it supports %s.", c.Name, c.Spec.Version, b.To))
				return choice{pin: c.Spec.Version}, nil
			}
			return b.nextChart(e, c.Builtin.Name, c.Spec.Version), nil
		})
	}
	for _, pool := range e.Pools {
		choose(imagePath(pool.Name), "image of "+pool.Name, pool.Spec.AMI, func() (choice, error) { return b.nextImage(e, pool) })
	}
	return failure
}

func (b *bump) record(subject, current string, chosen choice, environment ...string) {
	b.outcome.note(chosen.note)
	if chosen.pin != current {
		b.outcome.move(Move{Subject: subject, From: current, To: chosen.pin, Reason: chosen.reason}, environment...)
	}
}

func (b *bump) nextAddon(e *model.Environment, name, current string) (choice, error) {
	builds, err := b.Market.shelf(e, name, b.To)
	if err != nil {
		return choice{}, err
	}
	return builds.next(current, b.proven(e, func(other *model.Environment) string { return addons.pinIn(other, name) }))
}

func (b *bump) nextChart(e *model.Environment, name, current string) choice {
	releases := chartOf(name, b.To)
	if releases.Chart.Chart == "" {
		// An operator runs it whatever the Kubernetes version, and upgrading it rewrites data for good.
		return choice{pin: current}
	}
	return releases.next(current, b.proven(e, func(other *model.Environment) string { return components.pinIn(other, name) }))
}

// proven returns the pin of the last environment before e that has arrived, or else of the first after it.
func (b *bump) proven(e *model.Environment, pinIn func(*model.Environment) string) choice {
	before := b.arrivedBefore[e]
	for i := range b.arrived {
		if i < before {
			i = before - 1 - i
		}
		if pin := pinIn(b.arrived[i]); pin != "" {
			return choice{pin: pin, reason: "as in " + b.arrived[i].Name}
		}
	}
	return choice{}
}

// prove checks, on the resolved environments, that each has its chosen pins and is otherwise as it was.
func (b *bump) prove(after *project) error {
	pending := map[string]value.Value{}
	for _, p := range b.order {
		for _, u := range p.users {
			if u.next != u.current {
				pending[u.env.Name+" "+p.path.String()] = value.Text(u.next)
			}
		}
	}
	err := prove(b.project, after, func(environment string, at schema.Path, now value.Value) bool {
		key := environment + " " + at.String()
		want, meant := pending[key]
		delete(pending, key)
		return meant && want == now
	})
	if err == nil && len(pending) > 0 {
		return generator.Refuse("the edit did not reach %s; make the change by hand", value.Keys(pending)[0])
	}
	return err
}
