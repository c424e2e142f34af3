package rules

import (
	"fmt"
	"slices"

	"github.com/eksgen/eksgen/schema"
	"github.com/eksgen/eksgen/schema/model"
	"github.com/eksgen/eksgen/schema/prose"
)

const (
	addressesKeptByAWS    = 5 // in every subnet
	controlPlaneAddresses = 6 // in each of its subnets
	// smallestBalancerSubnet is the prefix length that a load balancer asks for.
	smallestBalancerSubnet = 27
)

// checkAddresses compares the private subnets of a new VPC with the nodes and pods in them.
func checkAddresses(e *model.Environment) {
	zones, cidr := e.Network.Zones, schema.Path{"network", "cidr"}
	if len(zones) == 0 || !zones[0].Private.IsValid() || !readable(e, "region", "network", "node_pools") {
		return
	}
	// A pool that keeps to some zones has only their addresses.
	groups := [][]*model.Zone{zones}
	for _, p := range e.Pools {
		if !slices.ContainsFunc(groups, func(group []*model.Zone) bool { return slices.Equal(group, p.Zones) }) {
			groups = append(groups, p.Zones)
		}
	}
	var pressure string
	for _, group := range groups {
		free, blame := freeAddresses(e, group), []schema.Path{cidr}
		var fewest, most int
		for _, p := range e.Pools {
			if !slices.ContainsFunc(p.Zones, func(z *model.Zone) bool { return !slices.Contains(group, z) }) {
				fewest += p.Min
				most += p.Max * addressesPerNode(e, p)
				blame = append(blame, p.Path.To("min"))
			}
		}
		room := fmt.Sprintf("%s of /%d leave %d addresses after AWS's and the control plane's", prose.Count(len(group), "private subnet"), group[0].Private.Bits(), free)
		if fewest > free {
			e.Source.Error("subnet-capacity", e.Source.Blame(blame...), fmt.Sprintf("%s, and the pools there start with %d nodes. Launches would fail with InsufficientFreeAddresses.", room, fewest), "Use a larger network.cidr, more zones or fewer nodes. Every pod takes an address too.")
			return
		}
		if most > free && pressure == "" {
			pressure = fmt.Sprintf("%s, and at max the nodes there and their pods can take %d. Pods would then hang in ContainerCreating, and an upgrade would find no room.", room, most)
		}
	}
	if public := zones[0].Public; pressure == "" && public.Bits() > smallestBalancerSubnet && e.Component(model.LoadBalancerController) != nil {
		pressure = fmt.Sprintf("The public subnets are /%d, and an Application Load Balancer needs /%d.", public.Bits(), smallestBalancerSubnet)
	}
	if pressure != "" {
		e.Source.Warn("address-pressure", cidr, pressure, "Use a larger network.cidr before the first apply; it is fixed afterwards.")
	}
}

func freeAddresses(e *model.Environment, zones []*model.Zone) int {
	var free int
	for _, zone := range zones {
		free += 1<<(32-zone.Private.Bits()) - addressesKeptByAWS
		if slices.Contains(e.Cluster.Zones, zone) {
			free -= controlPlaneAddresses
		}
	}
	return free
}

// addressesPerNode counts a full node's pods, or only the node where its size is unknown.
func addressesPerNode(e *model.Environment, p *model.Pool) int {
	if slots := slotsOf(e, p); slots.known {
		return slots.pods
	}
	return 1
}
