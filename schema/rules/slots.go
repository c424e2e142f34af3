package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/eksgen/eksgen/schema/catalog"
	"github.com/eksgen/eksgen/schema/model"
	"github.com/eksgen/eksgen/schema/prose"
	"github.com/eksgen/eksgen/schema/value"
)

// ampleSlots stands for a type of unknown size, which gets the benefit of the doubt.
const ampleSlots = 1000

// slots is how many pods one of a pool's nodes holds.
type slots struct {
	pods  int
	known bool
	// The rest explains the number.
	basis    *catalog.InstanceType
	prefixes bool
	limit    string
}

func (s slots) arithmetic() string {
	var steps []string
	if t := s.basis; t != nil {
		var perAddress string
		if s.prefixes {
			perAddress = fmt.Sprintf(" x %d", catalog.AddressesPerPrefix)
		}
		steps = append(steps, fmt.Sprintf("%s: %s x (%d addresses - 1)%s + %d", t.Name, prose.Count(t.ENIs, "interface"), t.IPv4PerENI, perAddress, catalog.HostNetworkPods))
	}
	if s.limit != "" {
		steps = append(steps, s.limit)
	}
	return strings.Join(steps, ", ")
}

// slotsOf goes by a node group's smallest type, which EKS applies to all, and by a
// Karpenter pool's largest, as Karpenter picks a type that its pods fit on.
func slotsOf(e *model.Environment, p *model.Pool) slots {
	chosen := slots{pods: ampleSlots}
	for i, t := range p.Types {
		s := slots{pods: ampleSlots}
		if t.Known {
			s = slots{pods: t.MaxPods, known: true, basis: t, prefixes: t.TakesPrefixes() && e.DelegatesPrefixes()}
		}
		if s.prefixes {
			s.pods = t.PrefixPods()
		}
		if i == 0 || p.Karpenter == (s.pods > chosen.pods) {
			chosen = s
		}
	}
	if asked, ok := maxPodsSetting(p); ok {
		// The setting makes no addresses; only the agent, on the host's network, fits beyond the formula.
		addressable := chosen.pods
		if e.Addon(catalog.PodIdentityAgent) != nil {
			addressable++
		}
		chosen.known, chosen.pods, chosen.limit = true, asked, fmt.Sprintf("maxPods is %d", asked)
		if asked > addressable {
			chosen.pods, chosen.limit = addressable, chosen.limit+", but the addresses run out first"
		}
		return chosen
	}
	if chosen.known && !p.Karpenter {
		limit := catalog.SmallNodePods
		if chosen.basis.VCPUs >= catalog.LargeNodeVCPUs {
			limit = catalog.LargeNodePods
		}
		if chosen.pods > limit {
			chosen.pods, chosen.limit = limit, fmt.Sprintf("which EKS caps at %d", limit)
		}
	}
	return chosen
}

func maxPodsSetting(p *model.Pool) (int, bool) {
	for _, setting := range []value.Value{p.Spec.Karpenter.NodeClass.Get("kubelet.maxPods"), p.Spec.Kubelet["maxPods"], p.Spec.Kubelet["max-pods"]} {
		if n, ok := wholeNumber(setting); ok && n > 0 {
			return n, true
		}
	}
	if !p.Bottlerocket() || !strings.Contains(p.Spec.UserData, "max-pods") {
		return 0, false
	}
	var document struct {
		Settings struct {
			Kubernetes struct {
				MaxPods int `toml:"max-pods"`
			}
		}
	}
	err := toml.Unmarshal([]byte(p.Spec.UserData), &document)
	return document.Settings.Kubernetes.MaxPods, err == nil && document.Settings.Kubernetes.MaxPods > 0
}

// checkSlots warns where a node cannot use the slots that its settings promise.
func checkSlots(e *model.Environment, p *model.Pool, s slots) {
	if reserved := catalog.ReservedMiB + catalog.ReservedMiBPerPod*s.pods; s.basis != nil && !p.Karpenter && reserved >= s.basis.MemoryMiB {
		e.Source.Warn("doubtful-node-setting", p.Path.To("instance_types"), fmt.Sprintf("For %d pods the kubelet reserves %d + %d x %[1]d = %[4]d MiB, and %s has %d, so its nodes may never become Ready.", s.pods, catalog.ReservedMiB, catalog.ReservedMiBPerPod, reserved, s.basis.Name, s.basis.MemoryMiB), "Use a larger instance type.")
	}
	if i := slices.IndexFunc(p.Types, func(t *catalog.InstanceType) bool { return !t.TakesPrefixes() }); i >= 0 && e.DelegatesPrefixes() {
		e.Source.Warn("doubtful-node-setting", p.Path.To("instance_types").Item(i), fmt.Sprintf("Prefix delegation needs a Nitro instance, and %s is not one, so it holds only %d pods.", p.Types[i].Name, p.Types[i].MaxPods), "Use a newer family, such as t3 or m6i.")
	}
}
