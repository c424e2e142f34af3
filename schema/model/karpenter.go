package model

import (
	"slices"

	"github.com/eksgen/eksgen/schema/value"
)

// The built-ins that add nodes.
const (
	Karpenter         = "karpenter"
	ClusterAutoscaler = "cluster-autoscaler"
)

// KarpenterPools lists the pools that Karpenter launches.
func (e *Environment) KarpenterPools() []*Pool {
	return slices.DeleteFunc(slices.Clone(e.Pools), func(p *Pool) bool { return !p.Karpenter })
}

// InterruptionQueue tells Karpenter of instances that AWS is about to take away. The event rule that feeds it shares its name.
type InterruptionQueue struct{ Name, ARN, RuleARN string }

// InterruptionQueue names the queue, which exists wherever the built-in Karpenter does.
func (e *Environment) InterruptionQueue() InterruptionQueue {
	name := e.Prefix + "-" + Karpenter
	return InterruptionQueue{name, e.ARN("sqs", name), e.ARN("events", "rule/"+name)}
}

// nodeClassKubelet lists the kubelet's fields that an EC2NodeClass takes.
var nodeClassKubelet = []string{
	"clusterDNS", "cpuCFSQuota", "evictionHard", "evictionMaxPodGracePeriod", "evictionSoft", "evictionSoftGracePeriod",
	"imageGCHighThresholdPercent", "imageGCLowThresholdPercent", "kubeReserved", "maxPods", "podsPerCore", "systemReserved",
}

// KarpenterBoot splits a pool's kubelet settings. Karpenter must be told of those that
// it takes, since it reckons a node's room by them; the rest join the user data.
func (e *Environment) KarpenterBoot(p *Pool) (kubelet value.Map, userData string) {
	kubelet = value.Map{}
	spec, pool := *p.Spec, *p
	spec.Kubelet, pool.Spec = value.Map{}, &spec
	for key, setting := range p.Spec.Kubelet {
		at := slices.IndexFunc(nodeClassKubelet, func(field string) bool {
			return key == field || p.Bottlerocket() && key == bottlerocketNames[field]
		})
		if at < 0 {
			spec.Kubelet[key] = setting
		} else {
			kubelet[nodeClassKubelet[at]] = setting
		}
	}
	if address, single := kubelet["clusterDNS"].(value.Text); single {
		kubelet["clusterDNS"] = value.List{address}
	}
	return kubelet, e.userData(&pool)
}
