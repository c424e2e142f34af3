package adopt

import (
	"cmp"
	"context"
	"fmt"
	"net/netip"
	"slices"
	"strings"

	"github.com/eksgen/eksgen/schema"
	"github.com/eksgen/eksgen/schema/model"
	"github.com/eksgen/eksgen/schema/value"
)

// reviewNetwork reports whether the spec describes the network that the cluster is in, which it can never leave.
func (m *matcher) reviewNetwork(ctx context.Context, cluster *object) bool {
	vpc := cluster.one("vpc_config.vpc_id")
	if vpc == m.env.Network.ExistingVPC {
		return true
	}
	// A failure has been reported by the look-up of the subnets, or only leaves the advice with blanks.
	subnets, _ := m.source(ctx, subnetType, attributes{"vpc_id": {vpc}})
	subnets = keep(subnets, func(o *object) bool { return o.one("vpc_id") == vpc })
	misfit := m.networkMisfit(cluster, subnets)
	if misfit == "" {
		return true
	}
	at := schema.Path{"network"}
	m.env.Source.Error("forces-replacement", at,
		fmt.Sprintf("The cluster %s would have to be replaced: it runs in %s, and %s.", cluster.one("name"), vpc, misfit),
		m.set(at, m.existingNetwork(ctx, cluster, subnets))+" Drop cidr, zones and nat.")
	return false
}

func (m *matcher) networkMisfit(cluster *object, subnets []*object) string {
	if existing := m.env.Network.ExistingVPC; existing != "" {
		return "the spec names " + existing
	}
	vpc := m.ofType(vpcType)[0]
	if vpc.found == nil || vpc.found.one("id") != cluster.one("vpc_config.vpc_id") {
		return "the spec makes a VPC of its own"
	}
	if differing := m.differences(vpc, vpc.found); len(differing) > 0 {
		return "that VPC's " + m.difference(vpc, vpc.found, differing[0])
	}
	for _, id := range cluster.attributes["vpc_config.subnet_ids"] {
		if !m.taken[identity{subnetType, id}] {
			return "its subnet " + id + " has none of the ranges that the spec lays out"
		}
	}
	for _, r := range m.ofType(subnetType) {
		wanted, _ := netip.ParsePrefix(r.literal("cidr_block"))
		for _, subnet := range subnets {
			actual, _ := netip.ParsePrefix(subnet.one("cidr_block"))
			if actual.Overlaps(wanted) && (r.found == nil || len(m.differences(r, r.found)) > 0) {
				return fmt.Sprintf("%s is in the way of the spec's subnet %s", subnet.one("id"), wanted)
			}
		}
	}
	return ""
}

// reviewSecurityGroups stops the first deploy from detaching the group through which the old nodes reach the API.
func (m *matcher) reviewSecurityGroups(cluster *object) {
	kept := m.env.Spec.Cluster.SecurityGroups
	lost := keep(cluster.attributes["vpc_config.security_group_ids"], func(id string) bool {
		return !slices.Contains(kept, id) && !m.taken[identity{"aws_security_group", id}]
	})
	if at := (schema.Path{"cluster", "security_groups"}); len(lost) > 0 {
		m.env.Source.Error("detaches-security-group", at,
			fmt.Sprintf("The deploy would take %s off the control plane, and nodes that reach the API through it would drop out.", strings.Join(lost, ", ")),
			m.set(at, "["+strings.Join(slices.Concat(kept, lost), ", ")+"]")+" Take it out once the old nodes are gone.")
	}
}

// existingNetwork spells the cluster's VPC as the spec's network key.
func (m *matcher) existingNetwork(ctx context.Context, cluster *object, subnets []*object) string {
	// The control plane may have small subnets of its own, so the nodes' come first.
	var private []string
	groups, _ := m.source(ctx, nodeGroupType, attributes{"cluster_name": {cluster.one("name")}})
	for _, group := range groups {
		if group.one("cluster_name") == cluster.one("name") {
			private = append(private, group.attributes["subnet_ids"]...)
		}
	}
	if len(slices.Compact(slices.Sorted(slices.Values(private)))) < 2 {
		private = append(private, cluster.attributes["vpc_config.subnet_ids"]...)
	}
	zones := map[string]string{}
	var public []string
	for _, subnet := range subnets {
		id := subnet.one("id")
		zones[id] = cmp.Or(subnet.one("availability_zone_id"), subnet.one("availability_zone"))
		if subnet.one("tags."+model.PublicSubnetTag) != "" && !slices.Contains(private, id) {
			public = append(public, id)
		}
	}
	yaml := "{ vpc: " + cluster.one("vpc_config.vpc_id") + ", private_subnets: " + byZone(private, zones)
	if len(public) > 0 {
		yaml += ", public_subnets: " + byZone(public, zones)
	}
	return yaml + " }"
}

func byZone(subnets []string, zones map[string]string) string {
	first := map[string]string{}
	for _, id := range slices.Backward(subnets) {
		first[cmp.Or(zones[id], "<zone of "+id+">")] = id
	}
	var pairs []string
	for _, zone := range value.Keys(first) {
		pairs = append(pairs, zone+": "+first[zone])
	}
	return "{ " + strings.Join(pairs, ", ") + " }"
}
