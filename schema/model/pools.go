package model

import (
	"fmt"
	"maps"
	"slices"

	"github.com/eksgen/eksgen/schema"
	"github.com/eksgen/eksgen/schema/catalog"
	"github.com/eksgen/eksgen/schema/value"
)

// Pool is a managed node group or a Karpenter NodePool.
type Pool struct {
	Name  string
	Label string
	Path  schema.Path
	Spec  *schema.NodePool

	Karpenter  bool
	Autoscaled bool // an autoscaler owns the live size
	Min, Max   int
	Types      []*catalog.InstanceType
	AMIType    string
	Zones      []*Zone
	Labels     map[string]string // the user's and PoolLabel
	UserData   string            // for the launch template of a managed pool

	GroupPrefix    string // of the node group's name
	LaunchTemplate string
	// Role is the pool's own, so that a policy added later replaces no node group. A Karpenter pool's instance profile shares its name.
	Role     Role
	Policies []string
}

// Bottlerocket reports whether the pool runs Bottlerocket rather than AL2023.
func (p *Pool) Bottlerocket() bool { return p.Spec.OS == "bottlerocket" }

// Spot reports whether the pool may buy Spot capacity.
func (p *Pool) Spot() bool { return slices.Contains(p.Spec.Capacity, "spot") }

// OnDemand reports whether the pool may buy on-demand capacity.
func (p *Pool) OnDemand() bool { return slices.Contains(p.Spec.Capacity, "on-demand") }

// MostNodes is the size that the pool can reach: without an autoscaler, it stays at Min.
func (p *Pool) MostNodes() int {
	if p.Autoscaled {
		return p.Max
	}
	return p.Min
}

// Has reports whether any of the pool's types has an accelerator, such as catalog.Nvidia.
func (p *Pool) Has(accelerator string) bool {
	return slices.ContainsFunc(p.Types, func(t *catalog.InstanceType) bool { return t.Accelerator == accelerator })
}

// Disk is an encrypted gp3 volume of a node; a size of zero keeps the image's.
type Disk struct {
	Device string
	SizeGB int
}

// Disks lists a node's volumes. Bottlerocket keeps images and pod data on its second.
func (p *Pool) Disks() []Disk {
	if p.Bottlerocket() {
		return []Disk{{"/dev/xvda", 0}, {"/dev/xvdb", p.Spec.DiskGB}}
	}
	return []Disk{{"/dev/xvda", p.Spec.DiskGB}}
}

// NodeSelector places pods on the pool.
func (p *Pool) NodeSelector() value.Map { return value.Map{PoolLabel: value.Text(p.Name)} }

// Tolerations let pods past the pool's taints.
func (p *Pool) Tolerations() []catalog.Toleration {
	tolerations := make([]catalog.Toleration, len(p.Spec.Taints))
	for i, taint := range p.Spec.Taints {
		tolerations[i] = catalog.Toleration{Key: taint.Key, Operator: "Equal", Value: taint.Value, Effect: taint.Effect}
	}
	return tolerations
}

// PoolNamed returns the pool that the spec names at a path, or reports it. No name gives nil.
func (e *Environment) PoolNamed(name string, at schema.Path) *Pool {
	pool := find(e.Pools, func(p *Pool) bool { return p.Name == name })
	if pool == nil && name != "" {
		e.rejectUnknown("node pool", name, at, value.Keys(e.Spec.NodePools))
	}
	return pool
}

func (e *Environment) resolvePools() {
	for _, name := range value.Keys(e.Spec.NodePools) {
		spec := e.Spec.NodePools[name]
		p := &Pool{
			Name: name, Label: Label(name), Path: schema.Path{"node_pools", name}, Spec: spec,
			Karpenter:   spec.Provisioner == "karpenter",
			Labels:      map[string]string{PoolLabel: name},
			GroupPrefix: name + "-", LaunchTemplate: e.Prefix + "-" + name,
			Role: e.Role(Label("node_"+name), name+"-node"),
		}
		if p.Karpenter {
			// Its role differs from that of a managed pool of the same name, whose access entry is EKS's.
			p.Autoscaled, p.Role = true, e.Role(Label("karpenter_"+name), name+"-karpenter")
		}
		maps.Copy(p.Labels, spec.Labels)
		if spec.Max != nil {
			p.Max = *spec.Max
		}
		if spec.Min != nil {
			p.Min = *spec.Min
		} else if !p.Karpenter {
			e.Source.Reject("missing-key", p.Path.To("min"), p.Path.To("min").String()+" is required.", "Add min, the number of nodes that the pool runs.")
		}
		for _, instanceType := range spec.InstanceTypes {
			p.Types = append(p.Types, catalog.LookupInstanceType(instanceType))
		}
		p.AMIType = p.amiType()
		p.Zones = e.poolZones(p)
		p.Policies = distinct(
			[]string{e.ManagedPolicy("AmazonEKSWorkerNodePolicy"), e.ManagedPolicy("AmazonEC2ContainerRegistryPullOnly")},
			e.expandTexts(spec.Policies, p.Path.To("policies")))
		if !p.Karpenter {
			p.UserData = e.userData(p)
		}
		e.Pools = append(e.Pools, p)
	}
}

func (p *Pool) amiType() string {
	arch := "x86_64"
	// A known type is better evidence than a guess from a name.
	decisive := max(0, slices.IndexFunc(p.Types, func(t *catalog.InstanceType) bool { return t.Known }))
	if len(p.Types) > 0 && p.Types[decisive].Arch == catalog.ARM {
		arch = "ARM_64"
	}
	switch {
	case p.Bottlerocket() && p.Has(catalog.Nvidia):
		return "BOTTLEROCKET_" + arch + "_NVIDIA"
	case p.Bottlerocket():
		return "BOTTLEROCKET_" + arch
	case p.Has(catalog.Nvidia):
		return "AL2023_" + arch + "_NVIDIA"
	case p.Has(catalog.Neuron):
		return "AL2023_" + arch + "_NEURON"
	}
	return "AL2023_" + arch + "_STANDARD"
}

func (e *Environment) poolZones(p *Pool) []*Zone {
	all, wanted, at := e.Network.Zones, p.Spec.Zones, p.Path.To("zones")
	if len(all) == 0 || !e.Source.Readable(schema.Path{"network"}) {
		return all
	}
	if wanted.Count > len(all) {
		e.Source.Reject("invalid-zones", at, fmt.Sprintf("The pool asks for %d zones, and the network has %d.", wanted.Count, len(all)), "Ask for fewer, or add zones to the network.")
		return all
	}
	if wanted.Count > 0 {
		return all[:wanted.Count]
	}
	if wanted.Names == nil {
		return all
	}
	for i, name := range wanted.Names {
		if find(all, func(z *Zone) bool { return z.Name == name }) == nil {
			e.Source.Reject("invalid-zones", at.Item(i), fmt.Sprintf("The network has no subnet in %q.", name), fmt.Sprintf("Use zones out of %v, spelled as there.", ZoneNames(all)))
		}
	}
	return slices.DeleteFunc(slices.Clone(all), func(z *Zone) bool { return !slices.Contains(wanted.Names, z.Name) })
}

// distinct joins lists in order, without repeats.
func distinct[T comparable](lists ...[]T) []T {
	var joined []T
	seen := map[T]bool{}
	for _, item := range slices.Concat(lists...) {
		if !seen[item] {
			seen[item] = true
			joined = append(joined, item)
		}
	}
	return joined
}
