package model

import (
	"encoding/binary"
	"fmt"
	"net/netip"
	"slices"
	"strings"

	"github.com/eksgen/eksgen/schema"
	"github.com/eksgen/eksgen/schema/value"
)

// Network is the VPC, new or existing.
type Network struct {
	ExistingVPC string       // its id; empty for a new one
	CIDR        netip.Prefix // of a new VPC
	Zones       []*Zone      // in the order written, or by name for an existing VPC
	// Public says that there are public subnets. A new VPC without NAT has them only for an internet-facing load balancer.
	Public        bool
	PublicSubnets map[string]string // of an existing VPC, by zone
	// Isolated says that a new VPC has no route out, and reaches AWS through Endpoints.
	Isolated  bool
	Endpoints []string

	FlowLogGroup string
	FlowLogRole  Role
}

// The tags by which load balancers find their subnets.
const (
	PrivateSubnetTag = "kubernetes.io/role/internal-elb"
	PublicSubnetTag  = "kubernetes.io/role/elb"
)

// Zone is an availability zone with its subnets.
type Zone struct {
	Name            string // an id such as euw1-az1, or a name such as eu-west-1a
	Label           string
	Private, Public netip.Prefix // in a new VPC
	ExistingSubnet  string       // the private one, in an existing VPC
	NAT             *Zone        // the zone whose gateway it routes through, if any
}

// IsID reports whether Name is a zone id, which means the same zone in every account.
func (z *Zone) IsID() bool { return strings.Contains(z.Name, "-az") }

// SubnetID is the id of the zone's private subnet.
func (z *Zone) SubnetID() value.Value {
	if z.ExistingSubnet != "" {
		return value.Text(z.ExistingSubnet)
	}
	return value.Late{Output: PrivateSubnetIDs.Output, Key: z.Name}
}

// ID is the VPC's id.
func (n *Network) ID() value.Value {
	if n.ExistingVPC != "" {
		return value.Text(n.ExistingVPC)
	}
	return VPCID
}

// Calls notes AWS services that pods call, so that an isolated VPC gets their endpoints.
func (n *Network) Calls(services ...string) {
	if n.Isolated {
		n.Endpoints = append(n.Endpoints, services...)
	}
}

// EssentialServices lists, beside S3, what nodes must reach in order to join and pods in order to get credentials.
func (e *Environment) EssentialServices() []string {
	services := []string{"ec2", "ecr.api", "ecr.dkr"}
	if e.Uses(schema.IRSA) {
		services = append(services, "sts")
	}
	if e.Uses(schema.PodIdentity) {
		services = append(services, "eks-auth")
	}
	return services
}

// ZoneNames lists the names of zones.
func ZoneNames(zones []*Zone) []string {
	names := make([]string, len(zones))
	for i, zone := range zones {
		names[i] = zone.Name
	}
	return names
}

const (
	defaultZoneCount = 3
	smallestSubnet   = 28 // AWS's limit, as a prefix length
	// A VPC of this prefix length or shorter has room for a fixed place for every zone.
	roomyVPC = 21
)

func (e *Environment) resolveNetwork() {
	spec, n := e.Spec.Network, &e.Network
	n.ExistingVPC = spec.VPC
	e.references["vpc.id"] = n.ID()
	if spec.VPC != "" {
		for _, name := range value.Keys(spec.PrivateSubnets) {
			n.Zones = append(n.Zones, &Zone{Name: name, Label: Label(name), ExistingSubnet: spec.PrivateSubnets[name]})
		}
		n.PublicSubnets, n.Public = spec.PublicSubnets, len(spec.PublicSubnets) > 0
		return
	}
	n.CIDR = spec.CIDR.Prefix
	n.Isolated = spec.NAT == "none"
	n.Public = !n.Isolated
	n.FlowLogGroup = "/aws/vpc/" + e.Prefix + "/flow-logs"
	n.FlowLogRole = e.Role("flow_logs", "flow-logs")

	names := spec.Zones.Names
	if names == nil {
		names = e.Region.DefaultZones
		if spec.Zones.Count > len(names) {
			e.Source.Reject("invalid-zones", schema.Path{"network", "zones"},
				fmt.Sprintf("eksgen knows of %d zones for EKS in %s (%s), not %d.", len(names), e.Region.Name, strings.Join(names, ", "), spec.Zones.Count),
				"Ask for fewer, or list the zones.")
		}
		count := spec.Zones.Count
		if count < 1 {
			count = defaultZoneCount
		}
		names = names[:min(count, len(names))]
	}
	for _, name := range names {
		zone := &Zone{Name: name, Label: Label(name)}
		n.Zones = append(n.Zones, zone)
		switch spec.NAT {
		case "single":
			zone.NAT = n.Zones[0]
		case "per-zone":
			zone.NAT = zone
		}
	}
}

// finishNetwork runs last, when it is known whether anything needs public subnets or endpoints.
func (e *Environment) finishNetwork() {
	n := &e.Network
	n.Calls(e.EssentialServices()...)
	slices.Sort(n.Endpoints)
	n.Endpoints = slices.Compact(n.Endpoints)
	if n.ExistingVPC == "" && n.CIDR.IsValid() {
		e.planSubnets()
	}
}

// planSubnets cuts the VPC into equal blocks. Each zone's private subnet is one,
// and the last is cut again for the public ones. A zone's place follows from
// its own number or letter, so no edit to the list moves another zone. Only a
// small VPC, which cannot spare the blocks, goes by position.
func (e *Environment) planSubnets() {
	n := &e.Network
	blockBits, place := 3, func(i int) int { return zoneNumber(n.Zones[i].Name) }
	if n.CIDR.Bits() > roomyVPC {
		blockBits, place = 2, func(i int) int { return i }
	}
	last := 1<<blockBits - 1
	spareBits := smallestSubnet - n.CIDR.Bits() - blockBits
	publicBits := min(blockBits, spareBits)
	if n.CIDR.Bits() > roomyVPC && len(n.Zones) > last && spareBits >= 0 {
		e.Source.Reject("subnet-capacity", schema.Path{"network", "cidr"},
			fmt.Sprintf("%s has no room for %d zones: a VPC smaller than /%d is cut in quarters, and the last holds the public subnets.", n.CIDR, len(n.Zones), roomyVPC),
			fmt.Sprintf("Use a /%d or larger, or at most %d zones.", roomyVPC, last))
		return
	}
	if spareBits < 0 || n.Public && publicBits < blockBits && len(n.Zones) > 1<<publicBits {
		code := "subnet-capacity"
		if n.CIDR.Bits() > smallestSubnet {
			code = "invalid-cidr"
		}
		e.Source.Reject(code, schema.Path{"network", "cidr"},
			fmt.Sprintf("%s has no room for the subnets of %d zones; AWS refuses any smaller than /%d.", n.CIDR, len(n.Zones), smallestSubnet),
			"Use a larger range. Every pod takes an address, so a /16 is usual.")
		return
	}
	taken := map[int]string{}
	for i, zone := range n.Zones {
		at := schema.Path{"network", "zones"}.Item(i)
		switch slot := place(i); {
		case slot < 0 || slot >= last:
			e.Source.Reject("invalid-zones", at, fmt.Sprintf("%q is not an availability zone.", zone.Name), fmt.Sprintf("Use a zone id or name, such as %s.", e.Region.DefaultZones[0]))
		case taken[slot] == zone.Name: // listed twice, which a rule reports
		case taken[slot] != "":
			e.Source.Reject("invalid-zones", at, fmt.Sprintf("%s would get the same subnet range as %s.", zone.Name, taken[slot]), "List the zones all by id or all by name, and leave out Local Zones.")
		default:
			taken[slot] = zone.Name
			zone.Private = subnet(n.CIDR, blockBits, slot)
			if n.Public {
				zone.Public = subnet(subnet(n.CIDR, blockBits, last), publicBits, slot)
			}
		}
	}
}

// zoneNumber counts from zero: az1 and a are 0. It is negative for anything else.
func zoneNumber(name string) int {
	if _, digits, isID := strings.Cut(name, "-az"); isID && len(digits) == 1 {
		return int(digits[0]) - '1'
	}
	if name == "" {
		return -1
	}
	return int(name[len(name)-1]) - 'a'
}

func subnet(parent netip.Prefix, moreBits, index int) netip.Prefix {
	bits := parent.Bits() + moreBits
	address := parent.Addr().As4()
	binary.BigEndian.PutUint32(address[:], binary.BigEndian.Uint32(address[:])|uint32(index)<<(32-bits))
	return netip.PrefixFrom(netip.AddrFrom4(address), bits)
}
