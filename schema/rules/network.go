package rules

import (
	"fmt"
	"net/netip"
	"slices"
	"strings"
	"sync"

	"github.com/eksgen/eksgen/schema"
	"github.com/eksgen/eksgen/schema/model"
	"github.com/eksgen/eksgen/schema/prose"
	"github.com/eksgen/eksgen/schema/value"
)

// ranges is a set of address ranges, parsed on first use.
type ranges func() []netip.Prefix

func rangesOf(texts ...string) ranges {
	return sync.OnceValue(func() []netip.Prefix {
		parsed := make([]netip.Prefix, len(texts))
		for i, text := range texts {
			parsed[i] = netip.MustParsePrefix(text)
		}
		return parsed
	})
}

func (r ranges) hold(inner netip.Prefix) bool {
	return slices.ContainsFunc(r(), func(outer netip.Prefix) bool { return outer.Bits() <= inner.Bits() && outer.Overlaps(inner) })
}

var (
	privateRanges = rangesOf("10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16")
	sharedRanges  = rangesOf("100.64.0.0/10", "198.18.0.0/15")
	specialRanges = rangesOf("0.0.0.0/8", "127.0.0.0/8", "169.254.0.0/16", "224.0.0.0/4")
	futureRange   = rangesOf("240.0.0.0/4")
	exampleRanges = rangesOf("192.0.2.0/24", "198.51.100.0/24", "203.0.113.0/24")
	dockerRange   = rangesOf("172.17.0.0/16")
)

const (
	largestVPC, smallestVPC           = 16, 28
	largestServices, smallestServices = 12, 24
	maxPublicCIDRs                    = 40
	// openRange is the prefix length at which a few ranges cover the internet.
	openRange = 3
)

func checkNetwork(e *model.Environment) {
	at := schema.Path{"network"}
	if e.Network.ExistingVPC != "" {
		refuseKeys(e, at, "the VPC exists, and its range, zones and routes are its own", "cidr", "nat", "zones")
		checkExistingVPC(e)
	} else if e.Source.Readable(at.To("vpc")) {
		refuseKeys(e, at, "without network.vpc, eksgen makes a new VPC and its subnets", "private_subnets", "public_subnets")
		checkVPCRange(e)
	}
	checkZones(e)
	checkServiceRange(e)
	checkEndpoint(e)
	checkAddresses(e)
}

func checkExistingVPC(e *model.Environment) {
	at, spec := schema.Path{"network"}, e.Spec.Network
	checkID(e, at.To("vpc"), spec.VPC, "vpc")
	if len(spec.PrivateSubnets) == 0 {
		e.Source.Reject("missing-key", at.To("private_subnets"), "network.private_subnets is required with an existing VPC: the control plane and the nodes need subnets.", "Add two or more, as zone: subnet id.")
	}
	zoneOf := map[string]string{}
	check := func(key string, subnets map[string]string) {
		for _, zone := range value.Keys(subnets) {
			id := subnets[zone]
			checkID(e, at.To(key, zone), id, "subnet")
			if other, listed := zoneOf[id]; listed && other != zone {
				e.Source.Error("invalid-zones", e.Source.Blame(at.To(key, zone), at.To("private_subnets", other)), fmt.Sprintf("%s is listed for both %s and %s, but a subnet lies in one zone.", id, other, zone), "Give each zone its own subnet.")
			}
			zoneOf[id] = zone
		}
	}
	check("private_subnets", spec.PrivateSubnets)
	check("public_subnets", spec.PublicSubnets)
}

func checkVPCRange(e *model.Environment) {
	at, cidr := schema.Path{"network", "cidr"}, e.Network.CIDR
	switch {
	case !cidr.IsValid():
	case cidr.Bits() < largestVPC || cidr.Bits() > smallestVPC:
		e.Source.Error("invalid-cidr", at, fmt.Sprintf("A VPC is between /%d and /%d, so CreateVpc would refuse %s.", largestVPC, smallestVPC, cidr), fmt.Sprintf("Use a range such as %s.", netip.PrefixFrom(cidr.Addr(), largestVPC).Masked()))
	case specialRanges.hold(cidr):
		e.Source.Error("invalid-cidr", at, fmt.Sprintf("%s is reserved for special uses, and CreateVpc would refuse it.", cidr), "Use a private range, such as 10.0.0.0/16.")
	case dockerRange.hold(cidr):
		e.Source.Warn("risky-cidr", at, fmt.Sprintf("%s lies in Docker's default range, so build hosts and some AWS services could not reach the VPC.", cidr), "Use a range outside 172.17.0.0/16.")
	case !privateRanges.hold(cidr) && !sharedRanges.hold(cidr):
		e.Source.Warn("risky-cidr", at, fmt.Sprintf("%s is not a private range, so pods could not reach its owners on the internet.", cidr), "Use a range in 10.0.0.0/8, 172.16.0.0/12 or 192.168.0.0/16.")
	}
}

func checkServiceRange(e *model.Environment) {
	at, services := schema.Path{"cluster", "service_cidr"}, e.Spec.Cluster.ServiceCIDR.Prefix
	switch vpc := e.Network.CIDR; {
	case !services.IsValid():
	case services.Bits() < largestServices || services.Bits() > smallestServices || !privateRanges.hold(services):
		e.Source.Error("invalid-cidr", at, fmt.Sprintf("CreateCluster would refuse %s: the service range is /%d to /%d, inside 10.0.0.0/8, 172.16.0.0/12 or 192.168.0.0/16.", services, largestServices, smallestServices), "Use a range such as 172.20.0.0/16, or leave the choice to EKS.")
	case vpc.Overlaps(services) && readable(e, "network"):
		e.Source.Error("cidr-overlap", e.Source.Blame(at, schema.Path{"network", "cidr"}), fmt.Sprintf("The service range %s overlaps the VPC, %s. CreateCluster would refuse it, after the network is built.", services, vpc), "Move one of them, or leave service_cidr to EKS.")
	default:
		for _, peer := range e.Spec.Cluster.PrivateCIDRs {
			// A wide range such as 10.0.0.0/8 is a summary, not a network that hosts fill.
			if peer.Overlaps(services) && peer.Bits() >= services.Bits() {
				e.Source.Warn("risky-cidr", at, fmt.Sprintf("The service range %s covers %s from private_cidrs, so pods could not reach hosts there.", services, peer), "Move service_cidr before the first apply; it is fixed afterwards.")
			}
		}
	}
}

func checkEndpoint(e *model.Environment) {
	cluster, at := e.Spec.Cluster, schema.Path{"cluster", "public_cidrs"}
	if len(cluster.PublicCIDRs) > maxPublicCIDRs {
		e.Source.Error("invalid-cidr", at, fmt.Sprintf("There are %d public ranges, and EKS takes %d at most.", len(cluster.PublicCIDRs), maxPublicCIDRs), "Merge neighbouring ranges.")
	}
	for i, item := range cluster.PublicCIDRs {
		switch cidr := item.Prefix; {
		case !cidr.IsValid():
		case privateRanges.hold(cidr) || sharedRanges.hold(cidr) || specialRanges.hold(cidr) || futureRange.hold(cidr):
			e.Source.Error("invalid-cidr", at.Item(i), fmt.Sprintf("%s is a private or reserved range, which EKS refuses on the public endpoint.", cidr), "Use the public address that your traffic leaves from. A network joined to the VPC goes in cluster.private_cidrs.")
		case exampleRanges.hold(cidr):
			e.Source.Warn("example-value", at.Item(i), fmt.Sprintf("%s is an example range from the documentation, and nobody's address.", cidr), "Put in your own public address, with /32.")
		case cidr.Bits() <= openRange:
			e.Source.Warn("open-endpoint", at.Item(i), fmt.Sprintf("%s opens the Kubernetes API to the internet, with only authentication in the way.", cidr), "List your own addresses instead.")
		}
	}
	if len(cluster.PublicCIDRs)+len(cluster.PrivateCIDRs) == 0 && readable(e, "cluster") {
		e.Source.Warn("unreachable-endpoint", at, "There is no public endpoint, and no network is let in to the private one, not even the VPC. The cluster would be built, and the deploy would then time out on its API.", "Put your address in cluster.public_cidrs, or a joined network in cluster.private_cidrs.")
	}
}

var (
	isZoneID     = pattern(`[a-z]+\d{1,2}-az\d`)
	isZoneLetter = pattern(`[a-z]`)
)

func checkZones(e *model.Environment) {
	if !readable(e, "region", "network") {
		return
	}
	n, list := &e.Network, schema.Path{"network", "zones"}
	if n.ExistingVPC != "" {
		list = schema.Path{"network", "private_subnets"}
		for _, zone := range value.Keys(n.PublicSubnets) {
			checkZoneName(e, schema.Path{"network", "public_subnets", zone}, &model.Zone{Name: zone})
		}
	}
	if len(n.Zones) < 2 {
		e.Source.Error("invalid-zones", list, fmt.Sprintf("The network has %s, and CreateCluster needs subnets in two.", prose.Count(len(n.Zones), "zone")), "Use two or more. To keep nodes in one, set zones: 1 on their pool.")
	}
	if n.ExistingVPC == "" && e.Spec.Network.Zones.Names == nil {
		return // the catalog chose them
	}
	var doubted bool
	for i, zone := range n.Zones {
		at := list.Item(i)
		if n.ExistingVPC != "" {
			at = list.To(zone.Name)
		}
		switch {
		case !checkZoneName(e, at, zone):
		case slices.Index(model.ZoneNames(n.Zones), zone.Name) < i:
			e.Source.Error("invalid-zones", at, zone.Name+" is listed twice.", "List each zone once.")
		case slices.Contains(e.Region.RefusedZones, zone.Name):
			e.Source.Error("invalid-zones", at, fmt.Sprintf("EKS places no cluster in %s, and would refuse it with UnsupportedAvailabilityZoneException.", zone.Name), "Use zones out of "+strings.Join(e.Region.DefaultZones, ", ")+".")
		case zone.IsID() && len(e.Region.SeenZones) > 0 && !slices.Contains(e.Region.SeenZones, zone.Name):
			e.Source.Warn("unknown-zone", at, fmt.Sprintf("eksgen's catalog has no %s. If the account cannot use it, the apply fails.", zone.Name), "The known zones are "+strings.Join(e.Region.DefaultZones, ", ")+".")
		case doubted:
		case zone.IsID() != n.Zones[0].IsID():
			doubted = true
			e.Source.Warn("unknown-zone", at, fmt.Sprintf("%s and %s may be one zone, since each account maps names to ids in its own way.", n.Zones[0].Name, zone.Name), "List the zones all by id, or all by name.")
		case !zone.IsID() && len(e.Region.RefusedZones) > 0:
			doubted = true
			e.Source.Warn("unknown-zone", at, fmt.Sprintf("In your account, one of these names may stand for %s, where EKS places no cluster.", strings.Join(e.Region.RefusedZones, ", ")), "Use zone ids, or check the names with eksgen doctor.")
		}
	}
}

// checkZoneName reports a zone that cannot be in the region, and returns whether it can.
func checkZoneName(e *model.Environment, at schema.Path, zone *model.Zone) bool {
	letter, named := strings.CutPrefix(zone.Name, e.Region.Name)
	valid := named && isZoneLetter(letter)
	if isZoneID(zone.Name) {
		stem, _, _ := strings.Cut(zone.Name, "-")
		valid = len(e.Region.SeenZones) == 0 || strings.HasPrefix(e.Region.SeenZones[0], stem+"-")
	}
	if !valid {
		e.Source.Error("invalid-zones", e.Source.Blame(at, schema.Path{"region"}), fmt.Sprintf("%q is not an availability zone of %s, so EC2 would refuse it.", zone.Name, e.Region.Name), "Use zones such as "+strings.Join(e.Region.DefaultZones, ", ")+".")
	}
	return valid
}
