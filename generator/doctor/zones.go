package doctor

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/eksgen/eksgen/generator/account"
	"github.com/eksgen/eksgen/schema"
	"github.com/eksgen/eksgen/schema/catalog"
	"github.com/eksgen/eksgen/schema/model"
	"github.com/eksgen/eksgen/schema/value"
)

// zoneTable holds the account's zones by id and by name.
type zoneTable map[string]zone

type zone struct{ id, name string }

func describeZones(ctx context.Context, client *ec2.Client) (zoneTable, error) {
	answer, err := client.DescribeAvailabilityZones(ctx, nil)
	if err != nil {
		return nil, err
	}
	table := zoneTable{}
	for _, described := range answer.AvailabilityZones {
		z := zone{aws.ToString(described.ZoneId), aws.ToString(described.ZoneName)}
		table[z.id], table[z.name] = z, z
	}
	return table, nil
}

func checkZones(_ context.Context, e *exam) error {
	zones, err := e.zones()
	if err != nil {
		return err
	}
	usable := slices.DeleteFunc(value.Keys(zones), func(key string) bool { return key != zones[key].id || slices.Contains(e.env.Region.RefusedZones, key) })
	for i, wanted := range e.env.Network.Zones {
		at, fix := schema.Path{"network", "zones"}.Item(i), "List zones under network.zones, out of: "+strings.Join(usable, ", ")+"."
		if found, exists := zones[wanted.Name]; !exists {
			e.Error("zone-unavailable", at, fmt.Sprintf("Account %s has no zone %s, so its subnets cannot be made.", e.env.Account, wanted.Name), fix)
		} else {
			e.checkControlPlaneZone(wanted, found.id, at, fix)
		}
	}
	return nil
}

func (e *exam) checkControlPlaneZone(z *model.Zone, id string, at schema.Path, fix string) {
	if slices.Contains(e.env.Cluster.Zones, z) && slices.Contains(e.env.Region.RefusedZones, id) {
		e.Error("zone-unavailable", at, fmt.Sprintf("In this account %s is %s, where EKS places no control plane: creating the cluster fails with UnsupportedAvailabilityZoneException.", z.Name, id), fix)
	}
}

func checkOfferings(ctx context.Context, e *exam) error {
	zones, err := e.zones()
	if err != nil {
		return err
	}
	offerings, err := describeOfferings(ctx, e)
	if err != nil {
		return err
	}
	for _, pool := range e.env.Pools {
		var bare, partial []string
		var served int
		for _, z := range pool.Zones {
			found, exists := zones[z.Name]
			if !exists {
				continue // the check of zones or of the existing VPC reports it
			}
			missing := slices.DeleteFunc(slices.Clone(pool.Spec.InstanceTypes), func(entry string) bool {
				return slices.ContainsFunc(offerings[found.name], func(offered string) bool { return catalog.Covers(entry, offered) })
			})
			if len(missing) > 0 {
				partial = append(partial, strings.Join(missing, ", ")+" in "+z.Name)
			}
			if len(missing) == len(pool.Spec.InstanceTypes) {
				bare = append(bare, z.Name)
			} else {
				served++
			}
		}
		at, fix := pool.Path.To("instance_types"), "Add a type that is offered there, or list the other zones under "+pool.Path.To("zones").String()+"."
		// Karpenter picks among the zones that have a type; Auto Scaling tries them all.
		if len(bare) > 0 && (!pool.Karpenter || served == 0) {
			e.Error("type-not-offered", at, fmt.Sprintf("EC2 offers none of the types of pool %s in %s, so its nodes cannot launch there.", pool.Name, strings.Join(bare, ", ")), fix)
		} else if len(partial) > 0 {
			e.Warn("type-partly-offered", at, fmt.Sprintf("EC2 does not offer %s, which leaves pool %s less to fall back on.", strings.Join(partial, "; "), pool.Name), fix)
		}
	}
	return nil
}

// describeOfferings lists the pools' types that are on offer, by zone name.
func describeOfferings(ctx context.Context, e *exam) (map[string][]string, error) {
	var patterns []string
	for _, pool := range e.env.Pools {
		for _, entry := range pool.Spec.InstanceTypes {
			if !strings.Contains(entry, ".") {
				entry += ".*"
			}
			patterns = append(patterns, entry)
		}
	}
	slices.Sort(patterns)
	offerings, err := account.Pages(
		func(token *string) (*ec2.DescribeInstanceTypeOfferingsOutput, error) {
			return e.ec2().DescribeInstanceTypeOfferings(ctx, &ec2.DescribeInstanceTypeOfferingsInput{
				LocationType: types.LocationTypeAvailabilityZone, Filters: account.Filter("instance-type", slices.Compact(slices.Clone(patterns))...), NextToken: token,
			})
		},
		func(page *ec2.DescribeInstanceTypeOfferingsOutput) ([]types.InstanceTypeOffering, *string) {
			return page.InstanceTypeOfferings, page.NextToken
		})
	byZone := map[string][]string{}
	for _, offering := range offerings {
		byZone[aws.ToString(offering.Location)] = append(byZone[aws.ToString(offering.Location)], string(offering.InstanceType))
	}
	return byZone, err
}
