package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/eksgen/eksgen/schema"
	"github.com/eksgen/eksgen/schema/catalog"
	"github.com/eksgen/eksgen/schema/model"
	"github.com/eksgen/eksgen/schema/prose"
	"github.com/eksgen/eksgen/schema/value"
)

// obstacle is what keeps a set of pods off a pool, and the key that puts it there.
type obstacle struct {
	why string
	at  schema.Path
}

// obstacleTo says why the scheduler would not put the pods on the pool's nodes, or nil if it would.
func obstacleTo(pods *model.Pods, p *model.Pool) *obstacle {
	for _, key := range value.Keys(pods.NodeSelector) {
		if want := pods.NodeSelector[key]; !mayHaveLabel(p, key, want) {
			return &obstacle{why: fmt.Sprintf("lacks the label %s=%s", key, want)}
		}
	}
	if pods.ManagedOnly && p.Karpenter {
		return &obstacle{"is Karpenter's own", p.Path.To("provisioner")}
	}
	for i, taint := range p.Spec.Taints {
		tolerated := slices.ContainsFunc(pods.Tolerations, func(t catalog.Toleration) bool { return tolerates(t, taint) })
		if !tolerated && taint.Repels() {
			return &obstacle{"has the taint " + taint.String(), p.Path.To("taints").Item(i)}
		}
	}
	return nil
}

func tolerates(t catalog.Toleration, taint schema.Taint) bool {
	if t.Effect != "" && t.Effect != taint.Effect {
		return false
	}
	if t.Operator == "Exists" {
		return t.Key == "" || t.Key == taint.Key
	}
	return t.Key == taint.Key && t.Value == taint.Value
}

// mayHaveLabel gives the benefit of the doubt to labels that something other than the spec may set.
func mayHaveLabel(p *model.Pool, key, want string) bool {
	if label, set := p.Labels[key]; set {
		return label == want
	}
	anyType := func(match func(*catalog.InstanceType) bool) bool { return slices.ContainsFunc(p.Types, match) }
	switch key {
	case "kubernetes.io/os":
		return want == "linux"
	case "kubernetes.io/arch":
		return anyType(func(t *catalog.InstanceType) bool { return (t.Arch == catalog.ARM) == (want == catalog.ARM) })
	case "node.kubernetes.io/instance-type":
		return anyType(func(t *catalog.InstanceType) bool { return catalog.Covers(t.Name, want) })
	case "eks.amazonaws.com/capacityType":
		return !p.Karpenter && p.Spot() == (want == "SPOT")
	case "karpenter.sh/nodepool":
		return p.Karpenter && p.Name == want
	}
	return inDomain(key, "kubernetes.io", "k8s.io", "amazonaws.com", "k8s.aws", "aws.com", "nvidia.com", "karpenter.sh") ||
		strings.Contains(p.Spec.UserData, key) || p.Spec.Karpenter.NodePool.Get("template") != nil
}

// checkVolumeZones warns of volumes that a node roll may leave in a zone without nodes.
// Karpenter needs no warning, as it starts a node where the volume is.
func checkVolumeZones(e *model.Environment, pods *model.Pods, pools []*model.Pool) {
	covered := map[*model.Zone]bool{}
	for _, p := range pools {
		for _, zone := range p.Zones {
			covered[zone] = covered[zone] || p.Karpenter || len(p.Zones) == 1 || p.Min >= len(p.Zones)
		}
	}
	for _, p := range pools {
		if slices.ContainsFunc(p.Zones, func(z *model.Zone) bool { return !covered[z] }) {
			e.Source.Warn("stranded-volume", e.Source.Blame(p.Path.To("min"), p.Path.To("zones")),
				fmt.Sprintf("The pods of %s have volumes, which stay in their zone, and the pool %s keeps %s in %d zones. After a roll, a volume's zone may have no node, and its pod stays Pending.", pods.Name, p.Name, prose.Count(p.Min, "node"), len(p.Zones)),
				fmt.Sprintf("Give the pool zones: 1, or a min of %d or more.", len(p.Zones)))
			return
		}
	}
}
