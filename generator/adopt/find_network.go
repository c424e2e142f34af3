package adopt

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/eksgen/eksgen/generator/account"
)

func (c *cloud) networkFinders() map[string]finder {
	n := network{ec2.NewFromConfig(c.cfg)}
	tables := c.shared("route tables", "", n.routeTables)
	return map[string]finder{
		vpcType:                               c.shared("vpcs", "", n.vpcs),
		subnetType:                            c.shared("subnets", "vpc_id", n.subnets),
		"aws_internet_gateway":                c.shared("internet gateways", "", n.internetGateways),
		"aws_eip":                             c.shared("addresses", "", n.addresses),
		"aws_nat_gateway":                     c.shared("nat gateways", "", n.natGateways),
		"aws_route_table":                     tables,
		"aws_route":                           n.routes,
		"aws_route_table_association":         associationsOf(tables),
		endpointType:                          c.shared("endpoints", "vpc_id", n.endpoints),
		"aws_flow_log":                        n.flowLogs(c.env.ARN("logs", "log-group:")),
		"aws_default_security_group":          n.securityGroups,
		"aws_security_group":                  n.securityGroups,
		"aws_vpc_security_group_ingress_rule": c.shared("ingress", "security_group_id", n.ingressRules),
		"aws_launch_template":                 n.launchTemplates,
	}
}

type network struct{ client *ec2.Client }

func tagged(id *string, tags []types.Tag, pairs ...pair) *object {
	o := newObject(id, pairs...)
	for _, tag := range tags {
		o.tag(tag.Key, tag.Value)
	}
	return o
}

func (n network) vpcs(ctx context.Context, _ attributes) (objects []*object, err error) {
	vpcs, err := account.VPCs(ctx, n.client, nil)
	for _, vpc := range vpcs {
		objects = append(objects, tagged(vpc.VpcId, vpc.Tags, pair{"cidr_block", vpc.CidrBlock}))
	}
	return objects, err
}

func (n network) subnets(ctx context.Context, want attributes) (objects []*object, err error) {
	subnets, err := account.Subnets(ctx, n.client, account.Filter("vpc-id", want.one("vpc_id")))
	for _, s := range subnets {
		objects = append(objects, tagged(s.SubnetId, s.Tags, pair{"vpc_id", s.VpcId}, pair{"cidr_block", s.CidrBlock},
			pair{"availability_zone", s.AvailabilityZone}, pair{"availability_zone_id", s.AvailabilityZoneId}))
	}
	return objects, err
}

func (n network) internetGateways(ctx context.Context, _ attributes) ([]*object, error) {
	return listed(
		func(token *string) (*ec2.DescribeInternetGatewaysOutput, error) {
			return n.client.DescribeInternetGateways(ctx, &ec2.DescribeInternetGatewaysInput{NextToken: token})
		},
		func(page *ec2.DescribeInternetGatewaysOutput) ([]types.InternetGateway, *string) {
			return page.InternetGateways, page.NextToken
		},
		func(gateway types.InternetGateway) *object {
			o := tagged(gateway.InternetGatewayId, gateway.Tags)
			for _, attachment := range gateway.Attachments {
				o.add("vpc_id", aws.ToString(attachment.VpcId))
			}
			return o
		})
}

func (n network) addresses(ctx context.Context, _ attributes) ([]*object, error) {
	return listed(
		func(*string) (*ec2.DescribeAddressesOutput, error) { return n.client.DescribeAddresses(ctx, nil) },
		func(page *ec2.DescribeAddressesOutput) ([]types.Address, *string) { return page.Addresses, nil },
		func(a types.Address) *object {
			return tagged(a.AllocationId, a.Tags, pair{"allocation_id", a.AllocationId}, pair{"association_id", a.AssociationId})
		})
}

func (n network) natGateways(ctx context.Context, _ attributes) ([]*object, error) {
	return listed(
		func(token *string) (*ec2.DescribeNatGatewaysOutput, error) {
			return n.client.DescribeNatGateways(ctx, &ec2.DescribeNatGatewaysInput{Filter: account.Filter("state", "pending", "available"), NextToken: token})
		},
		func(page *ec2.DescribeNatGatewaysOutput) ([]types.NatGateway, *string) {
			return page.NatGateways, page.NextToken
		},
		func(gateway types.NatGateway) *object {
			o := tagged(gateway.NatGatewayId, gateway.Tags, pair{"subnet_id", gateway.SubnetId})
			for _, address := range gateway.NatGatewayAddresses {
				if address.IsPrimary == nil || *address.IsPrimary {
					o.add("allocation_id", aws.ToString(address.AllocationId))
				}
			}
			return o
		})
}

func (n network) routeTables(ctx context.Context, _ attributes) (objects []*object, err error) {
	tables, err := account.RouteTables(ctx, n.client, nil)
	for _, table := range tables {
		o := tagged(table.RouteTableId, table.Tags, pair{"vpc_id", table.VpcId})
		for _, association := range table.Associations {
			o.add("subnets", aws.ToString(association.SubnetId))
		}
		objects = append(objects, o)
	}
	return objects, err
}

func associationsOf(routeTables finder) finder {
	return func(ctx context.Context, want attributes) (objects []*object, err error) {
		tables, err := routeTables(ctx, nil)
		for _, table := range tables {
			if slices.Contains(table.attributes["subnets"], want.one("subnet_id")) {
				o := echo("", want)
				o.add("route_table_id", table.one("id"))
				objects = append(objects, o)
			}
		}
		return objects, err
	}
}

func (n network) routes(ctx context.Context, want attributes) (objects []*object, err error) {
	tables, err := account.RouteTables(ctx, n.client, account.Filter("route-table-id", want.one("route_table_id")))
	for _, table := range tables {
		for _, route := range table.Routes {
			objects = append(objects, newObject(nil, pair{"route_table_id", table.RouteTableId}, pair{"destination_cidr_block", route.DestinationCidrBlock},
				pair{"gateway_id", route.GatewayId}, pair{"nat_gateway_id", route.NatGatewayId}))
		}
	}
	return objects, err
}

func (n network) endpoints(ctx context.Context, want attributes) (objects []*object, err error) {
	endpoints, err := account.Endpoints(ctx, n.client, want.one("vpc_id"))
	for _, e := range endpoints {
		objects = append(objects, tagged(e.VpcEndpointId, e.Tags, pair{"vpc_id", e.VpcId}, pair{"service_name", e.ServiceName}, pair{"vpc_endpoint_type", new(string(e.VpcEndpointType))}))
	}
	return objects, err
}

func (n network) flowLogs(logGroupARNPrefix string) finder {
	return func(ctx context.Context, want attributes) ([]*object, error) {
		return listed(
			func(token *string) (*ec2.DescribeFlowLogsOutput, error) {
				return n.client.DescribeFlowLogs(ctx, &ec2.DescribeFlowLogsInput{Filter: account.Filter("resource-id", want.one("vpc_id")), NextToken: token})
			},
			func(page *ec2.DescribeFlowLogsOutput) ([]types.FlowLog, *string) {
				return page.FlowLogs, page.NextToken
			},
			func(log types.FlowLog) *object {
				destination := strings.TrimSuffix(aws.ToString(log.LogDestination), ":*")
				if destination == "" {
					destination = logGroupARNPrefix + aws.ToString(log.LogGroupName)
				}
				return tagged(log.FlowLogId, log.Tags, pair{"vpc_id", log.ResourceId}, pair{"log_destination", &destination}, pair{"traffic_type", new(string(log.TrafficType))})
			})
	}
}

func (n network) securityGroups(ctx context.Context, want attributes) ([]*object, error) {
	filters := slices.Concat(account.Filter("vpc-id", want.one("vpc_id")), account.Filter("group-name", cmp.Or(want.one("name"), "default")))
	return listed(
		func(token *string) (*ec2.DescribeSecurityGroupsOutput, error) {
			return n.client.DescribeSecurityGroups(ctx, &ec2.DescribeSecurityGroupsInput{Filters: filters, NextToken: token})
		},
		func(page *ec2.DescribeSecurityGroupsOutput) ([]types.SecurityGroup, *string) {
			return page.SecurityGroups, page.NextToken
		},
		func(g types.SecurityGroup) *object {
			return tagged(g.GroupId, g.Tags, pair{"vpc_id", g.VpcId}, pair{"name", g.GroupName}, pair{"description", g.Description})
		})
}

func (n network) ingressRules(ctx context.Context, want attributes) ([]*object, error) {
	port := func(number *int32) *string { return new(strconv.Itoa(int(aws.ToInt32(number)))) }
	return listed(
		func(token *string) (*ec2.DescribeSecurityGroupRulesOutput, error) {
			return n.client.DescribeSecurityGroupRules(ctx, &ec2.DescribeSecurityGroupRulesInput{Filters: account.Filter("group-id", want.one("security_group_id")), NextToken: token})
		},
		func(page *ec2.DescribeSecurityGroupRulesOutput) ([]types.SecurityGroupRule, *string) {
			return page.SecurityGroupRules, page.NextToken
		},
		func(rule types.SecurityGroupRule) *object {
			if aws.ToBool(rule.IsEgress) {
				return nil
			}
			return tagged(rule.SecurityGroupRuleId, rule.Tags, pair{"security_group_id", rule.GroupId}, pair{"ip_protocol", rule.IpProtocol},
				pair{"from_port", port(rule.FromPort)}, pair{"to_port", port(rule.ToPort)}, pair{"cidr_ipv4", rule.CidrIpv4})
		})
}

func (n network) launchTemplates(ctx context.Context, want attributes) ([]*object, error) {
	return listed(
		func(*string) (*ec2.DescribeLaunchTemplatesOutput, error) {
			return n.client.DescribeLaunchTemplates(ctx, &ec2.DescribeLaunchTemplatesInput{LaunchTemplateNames: want["name"]})
		},
		func(page *ec2.DescribeLaunchTemplatesOutput) ([]types.LaunchTemplate, *string) {
			return page.LaunchTemplates, nil
		},
		func(t types.LaunchTemplate) *object {
			return tagged(t.LaunchTemplateId, t.Tags, pair{"name", t.LaunchTemplateName})
		})
}
