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
				e.rejectUnknown("component", name, c.Path.To("needs").Item(i), value.Keys(e.Spec.Components))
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
	// An autoscaler comes next, since any later release may wait for a node that it has yet to add.
	for _, first := range []*Component{e.Component(LoadBalancerController), e.Builtin(Karpenter), e.Builtin(ClusterAutoscaler)} {
		if first != nil {
			e.putFirst(first)
		}
	}
	for _, c := range e.Components {
		c.Needs = distinct(c.Needs)
	}
	e.Components = e.sortByNeeds(e.Components)
}

// putFirst makes every component need first, but for those that it needs itself.
func (e *Environment) putFirst(first *Component) {
	exempt := e.sortByNeeds([]*Component{first})
	for _, c := range e.Components {
		if !slices.Contains(exempt, c) {
			c.Needs = append([]*Component{first}, c.Needs...)
		}
	}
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
