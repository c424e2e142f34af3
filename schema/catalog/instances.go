package catalog

import (
	"strings"
	"sync"
)

// Architectures and the accelerators that choose a node image.
const (
	X86    = "x86_64"
	ARM    = "arm64"
	Nvidia = "nvidia"
	Neuron = "neuron"
)

// InstanceType is what is known of an EC2 instance type.
type InstanceType struct {
	Name        string
	Known       bool // if not, only Arch and Accelerator are set, read from the name
	VCPUs       int
	MemoryMiB   int
	Arch        string
	ENIs        int
	IPv4PerENI  int
	MaxPods     int // without prefix delegation, and before the node group's cap
	Accelerator string
	Hypervisor  string // nitro, xen or metal
	Spot        bool
}

// The terms of AWS's formulas for what a node holds.
const (
	// HostNetworkPods stands for aws-node and kube-proxy, which take no address.
	HostNetworkPods    = 2
	AddressesPerPrefix = 16
	// A managed node group caps a node's pods, by its size.
	SmallNodePods  = 110
	LargeNodePods  = 250
	LargeNodeVCPUs = 30
	// The kubelet keeps memory for itself, by the number of slots.
	ReservedMiB       = 255
	ReservedMiBPerPod = 11
)

// TakesPrefixes reports whether the CNI can give the type address prefixes, which needs Nitro.
func (t *InstanceType) TakesPrefixes() bool { return t.Hypervisor != "xen" }

// PrefixPods is MaxPods with a prefix in the place of each address.
func (t *InstanceType) PrefixPods() int {
	return (t.MaxPods-HostNetworkPods)*AddressesPerPrefix + HostNetworkPods
}

// Covers reports whether an entry of instance_types, which may be a family, allows a type.
func Covers(entry, instanceType string) bool {
	return entry == instanceType || strings.HasPrefix(instanceType, entry+".")
}

// InstanceTypes returns the known types by name.
var InstanceTypes = sync.OnceValue(func() map[string]*InstanceType {
	rows := readCSV("instance-types.csv")
	types := make(map[string]*InstanceType, len(rows))
	for _, row := range rows {
		types[row[0]] = &InstanceType{
			Name: row[0], Known: true, VCPUs: number(row[1]), MemoryMiB: number(row[2]), Arch: row[3],
			ENIs: number(row[4]), IPv4PerENI: number(row[5]), MaxPods: number(row[6]),
			Accelerator: row[7], Hypervisor: row[9],
			Spot: row[10] == "true",
		}
	}
	return types
})

// Families returns one member of each known family, by family name such as m6i.
var Families = sync.OnceValue(func() map[string]*InstanceType {
	families := map[string]*InstanceType{}
	for name, member := range InstanceTypes() {
		family, _, _ := strings.Cut(name, ".")
		if chosen := families[family]; chosen == nil || name < chosen.Name {
			families[family] = member
		}
	}
	return families
})

// LookupInstanceType describes a type or a family. For one outside the catalog
// it follows AWS's naming: series, generation, then g for Graviton.
func LookupInstanceType(name string) *InstanceType {
	if known := InstanceTypes()[name]; known != nil {
		return known
	}
	family, _, _ := strings.Cut(name, ".")
	if sibling := Families()[family]; sibling != nil {
		return &InstanceType{Name: name, Arch: sibling.Arch, Accelerator: sibling.Accelerator}
	}
	guess := &InstanceType{Name: name, Arch: X86}
	fromGeneration := strings.TrimLeft(family, "abcdefghijklmnopqrstuvwxyz")
	if strings.HasPrefix(strings.TrimLeft(fromGeneration, "0123456789"), "g") || strings.Contains(family, "-gb") {
		guess.Arch = ARM
	}
	switch strings.TrimSuffix(family, fromGeneration) {
	case "p", "g", "gr":
		guess.Accelerator = Nvidia
	case "inf", "trn":
		guess.Accelerator = Neuron
	}
	return guess
}
