package rules

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/eksgen/eksgen/schema/catalog"
	"github.com/eksgen/eksgen/schema/value"
)

// amount reads a Kubernetes quantity, such as 250m or 512Mi.
func amount(v value.Value) (float64, bool) {
	text := fmt.Sprint(v)
	factor := 1.0
	if digits, milli := strings.CutSuffix(text, "m"); milli {
		text, factor = digits, 1e-3
	}
	for i, unit := range strings.Split("KMGTPE", "") {
		if digits, binary := strings.CutSuffix(text, unit+"i"); binary {
			text, factor = digits, math.Pow(1024, float64(i+1))
		} else if digits, decimal := strings.CutSuffix(text, strings.Replace(unit, "K", "k", 1)); decimal {
			text, factor = digits, math.Pow(1000, float64(i+1))
		}
	}
	number, err := strconv.ParseFloat(text, 64)
	return number * factor, err == nil
}

// mayHold reports whether an otherwise empty node could give a pod so much of a resource.
// The kubelet keeps a part of the processors and the memory.
func mayHold(t *catalog.InstanceType, resource string, asked float64) bool {
	switch {
	case !t.Known || asked == 0:
		return true
	case resource == "cpu":
		return asked < float64(t.VCPUs)
	case resource == "memory":
		return asked < float64(t.MemoryMiB-catalog.ReservedMiB)*(1<<20)
	case resource == "nvidia.com/gpu":
		return t.Accelerator == catalog.Nvidia
	}
	return true
}

// checkResources compares what each application asks for with its limits, and with the nodes open to it.
func (s *scheduler) checkResources() {
	for _, d := range s.demands {
		if d.component == nil || d.component.Spec.App == nil {
			continue
		}
		resources, at := d.component.Spec.App.Resources, d.component.Path.To("app", "resources")
		requests, _ := resources["requests"].(value.Map)
		limits, _ := resources["limits"].(value.Map)
		wanted := value.Merge(limits, requests) // a limit stands in for a missing request
		for _, name := range value.Keys(wanted) {
			blamed := s.env.Source.Blame(at.To("requests", name), at.To("limits", name))
			asked, readable := amount(wanted[name])
			fits := func(n *nodeType) bool {
				return slices.ContainsFunc(n.Types, func(t *catalog.InstanceType) bool { return mayHold(t, name, asked) })
			}
			switch limit, limited := amount(limits[name]); {
			case !readable:
			case limited && asked > limit*(1+1e-9):
				s.env.Source.Error("invalid-value", blamed, fmt.Sprintf("%s requests %s: %v, above its limit of %v. Kubernetes would refuse the Deployment, after the cluster is built.", d.Name, name, wanted[name], limits[name]), "Lower the request, or raise the limit.")
			case !slices.ContainsFunc(d.pools, fits):
				s.env.Source.Error("unschedulable", blamed, fmt.Sprintf("A pod of %s asks for %s: %v, and no node open to it has that to give. It would stay Pending until the install times out.", d.Name, name, wanted[name]), "Ask for less, or set pool to one whose instance types have it.")
			}
		}
	}
}
