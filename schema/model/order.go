package model

import (
	"slices"
	"strings"

	"github.com/eksgen/eksgen/schema/value"
)

// orderComponents links each component to those it needs, and sorts them so that these come first.
func (e *Environment) orderComponents() {
	for _, c := range e.Components {
		for i, name := range c.Spec.Needs {
			if needed := e.Component(name); needed != nil {
				c.Needs = append(c.Needs, needed)
			} else {
				e.Unknown("component", name, c.Path.To("needs").Item(i), value.Keys(e.Spec.Components))
			}
		}
		if c.Builtin != nil {
			for _, name := range slices.Concat(c.Builtin.Requires, c.Builtin.After) {
				if needed := e.Builtin(name); needed != nil {
					c.Needs = append(c.Needs, needed)
				}
			}
		}
	}
	if controller := e.Component(LoadBalancerController); controller != nil {
		// What the controller itself needs is the one exception.
		exempt := e.sortByNeeds([]*Component{controller})
		for _, c := range e.Components {
			if !slices.Contains(exempt, c) {
				c.Needs = append([]*Component{controller}, c.Needs...)
			}
		}
	}
	for _, c := range e.Components {
		c.Needs = distinct(c.Needs)
	}
	e.Components = e.sortByNeeds(e.Components)
}

// sortByNeeds lists components and all that they need, each after its needs, and reports any loop.
func (e *Environment) sortByNeeds(components []*Component) []*Component {
	var sorted, trail []*Component
	done := map[*Component]bool{}
	var visit func(c *Component)
	visit = func(c *Component) {
		if done[c] {
			return
		}
		if start := slices.Index(trail, c); start >= 0 {
			e.rejectLoop(trail[start:])
			return
		}
		trail = append(trail, c)
		for _, needed := range c.Needs {
			visit(needed)
		}
		trail = trail[:len(trail)-1]
		done[c] = true
		sorted = append(sorted, c)
	}
	for _, c := range components {
		visit(c)
	}
	return sorted
}

func (e *Environment) rejectLoop(loop []*Component) {
	var names []string
	at := loop[0].Path
	for i, c := range loop {
		names = append(names, c.Name)
		if written := slices.Index(c.Spec.Needs, loop[(i+1)%len(loop)].Name); written >= 0 {
			at = c.Path.To("needs").Item(written)
		}
	}
	e.Source.Reject("dependency-cycle", at, "These components need each other, so none could be installed first: "+strings.Join(append(names, names[0]), " -> ")+".", "Remove one of the needs.")
}
