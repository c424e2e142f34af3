package model

import (
	"slices"

	"github.com/eksgen/eksgen/schema/value"
)

// Namespace is one that the platform root makes.
type Namespace struct {
	Name, Label string
	// PodSecurity is the level to enforce. It is empty where a component's pods
	// are unknown, since a guess could keep them from starting.
	PodSecurity string
}

// podSecurityLevels runs from the strictest to the loosest.
var podSecurityLevels = []string{"restricted", "baseline", "privileged", ""}

func (e *Environment) resolveNamespaces() {
	loosest := map[string]int{}
	for _, c := range e.Components {
		loosest[c.Namespace] = max(loosest[c.Namespace], slices.Index(podSecurityLevels, c.PodSecurity))
	}
	for _, existing := range []string{"default", "kube-node-lease", "kube-public", "kube-system"} {
		delete(loosest, existing)
	}
	for _, addon := range e.Addons {
		delete(loosest, addon.Namespace)
	}
	for _, name := range value.Keys(loosest) {
		e.Namespaces = append(e.Namespaces, Namespace{name, Label(name), podSecurityLevels[loosest[name]]})
	}
}
