package doctor

import (
	"cmp"
	"context"
	"fmt"
	"net/netip"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/eksgen/eksgen/generator/account"
	"github.com/eksgen/eksgen/schema"
	"github.com/eksgen/eksgen/schema/model"
	"github.com/eksgen/eksgen/schema/value"
)

// The free addresses that EKS needs in a control-plane subnet, and those that it advises in any.
const (
	neededAddresses  = 6
	advisedAddresses = 16
)

// namedSubnet is a subnet that the spec names, and that is in its VPC.
type namedSubnet struct {
	types.Subnet
	id   string
	at   schema.Path
	zone *model.Zone // nil for a public one
}

func checkExistingVPC(ctx context.Context, e *exam) error {
	vpc, at := e.env.Network.ExistingVPC, schema.Path{"network", "vpc"}
	vpcs, err := account.VPCs(ctx, e.ec2(), account.Filter("vpc-id", vpc))
	if err != nil {
		return err
	}
	if len(vpcs) == 0 {
		e.Error("network-mismatch", at, fmt.Sprintf("Account %s has no VPC %s in %s.", e.env.Account, vpc, e.env.Region.Name), "Correct the id, or the region.")
		return nil
	}
	e.checkServiceRange(vpcs[0])
	e.skip(at, e.checkDNS(ctx, at))
	all, err := account.Subnets(ctx, e.ec2(), account.Filter("vpc-id", vpc))
	if err != nil {
		return err
	}
	subnets := e.namedSubnets(all)
	for _, subnet := range subnets {
		e.checkFreeAddresses(subnet)
		e.checkSubnetTags(subnet)
	}
	return e.checkRoutes(ctx, subnets)
}

func (e *exam) checkServiceRange(vpc types.Vpc) {
	services := e.env.Spec.Cluster.ServiceCIDR.Prefix
	for _, block := range vpc.CidrBlockAssociationSet {
		if cidr, err := netip.ParsePrefix(aws.ToString(block.CidrBlock)); err == nil && cidr.Overlaps(services) {
			e.Error("cidr-overlap", schema.Path{"cluster", "service_cidr"}, fmt.Sprintf("%s overlaps the VPC's range %s, so EKS refuses the cluster.", services, cidr), "Choose a range outside the VPC.")
		}
	}
}

func (e *exam) checkDNS(ctx context.Context, at schema.Path) error {
	vpc := e.env.Network.ExistingVPC
	for _, setting := range [][2]string{{"enableDnsSupport", "enable-dns-support"}, {"enableDnsHostnames", "enable-dns-hostnames"}} {
		answer, err := e.ec2().DescribeVpcAttribute(ctx, &ec2.DescribeVpcAttributeInput{VpcId: &vpc, Attribute: types.VpcAttributeName(setting[0])})
		if err != nil {
			return err
		}
		if !aws.ToBool(cmp.Or(answer.EnableDnsSupport, answer.EnableDnsHostnames, &types.AttributeBooleanValue{}).Value) {
			e.Error("vpc-dns", at, fmt.Sprintf("%s has %s off, so nodes cannot resolve the private endpoint and never join.", vpc, setting[0]),
				fmt.Sprintf("Turn it on where the VPC is managed, or: aws ec2 modify-vpc-attribute --region %s --vpc-id %s --%s", e.env.Region.Name, vpc, setting[1]))
		}
	}
	return nil
}

func (e *exam) namedSubnets(all []types.Subnet) (named []namedSubnet) {
	network := &e.env.Network
	add := func(key, zoneName, id string, zone *model.Zone) {
		at := schema.Path{"network", key, zoneName}
		i := slices.IndexFunc(all, func(s types.Subnet) bool { return aws.ToString(s.SubnetId) == id })
		if i < 0 {
			e.Error("network-mismatch", at, fmt.Sprintf("%s has no subnet %s.", network.ExistingVPC, id), "Correct the id.")
			return
		}
		zoneID, actualName := aws.ToString(all[i].AvailabilityZoneId), aws.ToString(all[i].AvailabilityZone)
		if zoneName != zoneID && zoneName != actualName {
			e.Error("network-mismatch", at, fmt.Sprintf("%s is in %s (%s), not in %s, so nodes and volumes would land in another zone than the spec says.", id, zoneID, actualName, zoneName),
				"List it under "+zoneID+".")
		}
		e.checkControlPlaneZone(zone, zoneID, at, "List the subnets by zone id, so that the control plane takes two other zones.")
		named = append(named, namedSubnet{all[i], id, at, zone})
	}
	for _, zone := range network.Zones {
		add("private_subnets", zone.Name, zone.ExistingSubnet, zone)
	}
	for _, name := range value.Keys(network.PublicSubnets) {
		add("public_subnets", name, network.PublicSubnets[name], nil)
	}
	return named
}

func (e *exam) checkFreeAddresses(s namedSubnet) {
	free, fix := aws.ToInt32(s.AvailableIpAddressCount), "Free addresses, or name a larger subnet."
	switch {
	case free < neededAddresses && slices.Contains(e.env.Cluster.Zones, s.zone):
		e.Error("subnet-full", s.at, fmt.Sprintf("%s has %d free addresses, and EKS needs %d to create or upgrade a control plane.", s.id, free, neededAddresses), fix)
	case free < advisedAddresses:
		e.Warn("subnet-nearly-full", s.at, fmt.Sprintf("%s has only %d free addresses. Every node and pod takes one, and a load balancer needs 8.", s.id, free), fix)
	}
}

func (e *exam) checkSubnetTags(s namedSubnet) {
	if e.env.Component(model.LoadBalancerController) == nil {
		return
	}
	role := model.PrivateSubnetTag
	if s.zone == nil {
		role = model.PublicSubnetTag
	}
	keyed := func(match func(key string) bool) bool {
		return slices.ContainsFunc(s.Tags, func(tag types.Tag) bool { return match(aws.ToString(tag.Key)) })
	}
	own := e.env.Cluster.Tag()
	tag := func(key, value string) string {
		return fmt.Sprintf("Tag it where it is managed, or: aws ec2 create-tags --region %s --resources %s --tags Key=%s,Value=%s", e.env.Region.Name, s.id, key, value)
	}
	if !hasTag(s.Tags, role, "1") && !hasTag(s.Tags, role, "") {
		e.Warn("subnet-tags", s.at, fmt.Sprintf("%s lacks the tag %s, by which the load balancer controller picks subnets.", s.id, role), tag(role, "1"))
	}
	if keyed(func(key string) bool { return strings.HasPrefix(key, model.ClusterTagPrefix) }) && !keyed(func(key string) bool { return key == own }) {
		e.Warn("subnet-tags", s.at, fmt.Sprintf("%s is tagged for other clusters only, so the load balancer controller skips it.", s.id), tag(own, "shared"))
	}
}

func (e *exam) checkRoutes(ctx context.Context, subnets []namedSubnet) error {
	vpc := e.env.Network.ExistingVPC
	tables, err := account.RouteTables(ctx, e.ec2(), account.Filter("vpc-id", vpc))
	if err != nil {
		return err
	}
	for _, s := range subnets {
		table, visible := routeTableOf(s.id, tables)
		if !visible {
			e.skip(s.at, fmt.Errorf("the route tables of %s are not visible from this account", vpc))
			continue
		}
		internet, elsewhere := waysOut(table)
		switch {
		case s.zone == nil && !internet:
			e.Error("no-route", s.at, s.id+" has no default route to an internet gateway, so a load balancer in it cannot be reached.", "Name a public subnet, or add the route.")
		case s.zone == nil || elsewhere:
		case internet && aws.ToBool(s.MapPublicIpOnLaunch):
			e.Warn("public-nodes", s.at, s.id+" is a public subnet, so nodes in it get public addresses.", "Name a subnet that routes through a NAT gateway.")
		default:
			e.skip(s.at, e.checkEndpoints(ctx, s, table))
		}
	}
	return nil
}

func routeTableOf(subnet string, tables []types.RouteTable) (table types.RouteTable, found bool) {
	for _, candidate := range tables {
		for _, association := range candidate.Associations {
			if aws.ToString(association.SubnetId) == subnet {
				return candidate, true
			}
			if aws.ToBool(association.Main) {
				table, found = candidate, true
			}
		}
	}
	return table, found
}

// waysOut says where the default route leads: to an internet gateway, or to a NAT or transit gateway and the like.
func waysOut(table types.RouteTable) (internet, elsewhere bool) {
	for _, route := range table.Routes {
		if aws.ToString(route.DestinationCidrBlock) == "0.0.0.0/0" && route.State != types.RouteStateBlackhole {
			internet = strings.HasPrefix(aws.ToString(route.GatewayId), "igw-")
			return internet, !internet
		}
	}
	return false, false
}

// checkEndpoints is for a private subnet with no default route.
func (e *exam) checkEndpoints(ctx context.Context, s namedSubnet, table types.RouteTable) error {
	endpoints, err := account.Endpoints(ctx, e.ec2(), e.env.Network.ExistingVPC)
	if err != nil {
		return err
	}
	missing := slices.DeleteFunc(append(e.env.EssentialServices(), "s3"), func(service string) bool {
		return slices.ContainsFunc(endpoints, func(endpoint types.VpcEndpoint) bool {
			return strings.HasSuffix(aws.ToString(endpoint.ServiceName), e.env.Region.Name+"."+service)
		})
	})
	if len(missing) == 0 {
		return nil
	}
	message := fmt.Sprintf("%s has no default route that private nodes can use, and the VPC has no endpoint for %s.", s.id, strings.Join(missing, ", "))
	fix := "Route 0.0.0.0/0 to a NAT or transit gateway, or add those endpoints."
	if reachesOtherNetworks(table) {
		e.Warn("doubtful-route", s.at, message+" Nodes join only if another network serves them.", fix)
	} else {
		e.Error("no-route", s.at, message+" Nodes would never join.", fix)
	}
	return nil
}

// reachesOtherNetworks reports a route to where a proxy or shared endpoints could be.
func reachesOtherNetworks(table types.RouteTable) bool {
	return slices.ContainsFunc(table.Routes, func(route types.Route) bool {
		gateway := aws.ToString(route.GatewayId)
		return route.State != types.RouteStateBlackhole && gateway != "local" && !strings.HasPrefix(gateway, "igw-") && !strings.HasPrefix(gateway, "vpce-")
	})
}
