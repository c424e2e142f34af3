package infrastructure

import (
	"github.com/eksgen/eksgen/blueprints/tf"
	"github.com/eksgen/eksgen/schema/model"
	"github.com/eksgen/eksgen/schema/value"
)

const anywhere = "0.0.0.0/0"

func (b *builder) network() {
	n := &b.env.Network
	vpcID := tf.Expr(tf.Text(n.ExistingVPC))
	if n.ExistingVPC == "" {
		vpcID = b.newVPC().ID()
	}
	b.publish(model.VPCID, "The VPC's id.", vpcID)

	subnets := make(tf.Object, len(n.Zones))
	for i, zone := range n.Zones {
		subnets[i] = tf.Attr(zone.Name, b.lates.Expr(zone.SubnetID()))
	}
	b.publish(model.PrivateSubnetIDs, "The ids of the nodes' subnets, by zone.", subnets)
	if len(n.PublicSubnets) > 0 {
		b.outputPublicSubnets(tf.TextMap(n.PublicSubnets))
	}
}

func (b *builder) outputPublicSubnets(ids tf.Object) {
	b.output("public_subnet_ids", "The ids of the subnets for internet-facing load balancers, by zone.", ids)
}

func (b *builder) subnetIDs(zones []*model.Zone) tf.Attribute {
	ids := make(tf.List, len(zones))
	for i, zone := range zones {
		ids[i] = b.lates.Expr(zone.SubnetID())
	}
	return tf.Attr("subnet_ids", ids)
}

func (b *builder) newVPC() *tf.Handle {
	n, file := &b.env.Network, b.root.File("network.tf")
	vpc := file.Resource("aws_vpc", "this",
		tf.Str("cidr_block", n.CIDR.String()),
		tf.Comment("Nodes resolve the cluster's private endpoint through these."),
		tf.Flag("enable_dns_support", true),
		tf.Flag("enable_dns_hostnames", true),
		b.named(""))
	inVPC := tf.Attr("vpc_id", vpc.ID())
	file.Add(tf.Comment("Without rules, so that nothing is reachable by falling back to it."))
	file.Resource("aws_default_security_group", "this", inVPC, b.named("default"))

	var gateways map[*model.Zone]*tf.Handle
	if n.Public {
		gateways = b.publicSubnets(file, inVPC)
	}
	var tables tf.List
	for _, zone := range n.Zones {
		label := "private_" + zone.Label
		subnet := b.subnet(file, inVPC, zone, "private", zone.Private.String(), model.PrivateSubnetTag)
		b.published[zone.SubnetID().(value.Late)] = subnet.ID()
		table := file.Resource("aws_route_table", label, inVPC, b.named("private-"+zone.Name))
		tables = append(tables, table.ID())
		b.egress = append(b.egress, associate(file, subnet, table))
		if zone.NAT != nil {
			b.egress = append(b.egress, file.Resource("aws_route", label,
				tf.Attr("route_table_id", table.ID()), tf.Str("destination_cidr_block", anywhere), tf.Attr("nat_gateway_id", gateways[zone.NAT].ID())))
		}
	}
	b.endpoints(inVPC, tables)
	b.flowLogs(inVPC)
	return vpc
}

// publicSubnets returns the NAT gateways in them, by zone.
func (b *builder) publicSubnets(file *tf.File, inVPC tf.Attribute) map[*model.Zone]*tf.Handle {
	internet := file.Resource("aws_internet_gateway", "this", inVPC, b.named(""))
	table := file.Resource("aws_route_table", "public", inVPC, b.named("public"))
	route := file.Resource("aws_route", "public",
		tf.Attr("route_table_id", table.ID()), tf.Str("destination_cidr_block", anywhere), tf.Attr("gateway_id", internet.ID()))

	gateways := map[*model.Zone]*tf.Handle{}
	var ids tf.Object
	for _, zone := range b.env.Network.Zones {
		subnet := b.subnet(file, inVPC, zone, "public", zone.Public.String(), model.PublicSubnetTag)
		ids = append(ids, tf.Attr(zone.Name, subnet.ID()))
		association := associate(file, subnet, table)
		if zone.NAT != zone {
			continue
		}
		address := file.Resource("aws_eip", "nat_"+zone.Label, tf.Str("domain", "vpc"), b.named("nat-"+zone.Name))
		gateways[zone] = file.Resource("aws_nat_gateway", zone.Label,
			tf.Attr("allocation_id", address.ID()), tf.Attr("subnet_id", subnet.ID()), b.named(zone.Name),
			tf.DependsOn("", route, association))
	}
	b.outputPublicSubnets(ids)
	return gateways
}

func (b *builder) subnet(file *tf.File, inVPC tf.Attribute, zone *model.Zone, tier, cidr, balancerTag string) *tf.Handle {
	zoneArgument := "availability_zone"
	if zone.IsID() {
		zoneArgument += "_id"
	}
	return file.Resource("aws_subnet", tier+"_"+zone.Label,
		inVPC, tf.Str(zoneArgument, zone.Name), tf.Str("cidr_block", cidr),
		b.named(tier+"-"+zone.Name, tf.Str(balancerTag, "1")))
}

func associate(file *tf.File, subnet, table *tf.Handle) *tf.Handle {
	return file.Resource("aws_route_table_association", subnet.Label, tf.Attr("subnet_id", subnet.ID()), tf.Attr("route_table_id", table.ID()))
}

func (b *builder) flowLogs(inVPC tf.Attribute) {
	env, file := b.env, b.root.File("flow-logs.tf")
	iam := b.iam(file)
	group := b.logGroup(file, "flow_logs", env.Network.FlowLogGroup)
	role := iam.Role(env.Network.FlowLogRole, "Delivers the VPC flow logs of "+env.Prefix+".",
		iam.Document(b.trustService("vpc-flow-logs").When("StringEquals", "aws:SourceAccount", env.Account)))
	grants := iam.Grant(role, nil, []model.Statement{
		model.Allow("", "logs:CreateLogStream", "logs:DescribeLogStreams", "logs:PutLogEvents").On(env.ARN("logs", "log-group:"+env.Network.FlowLogGroup+":*")),
		model.Allow("", "logs:DescribeLogGroups").On("*"),
	})
	file.Resource("aws_flow_log", "this",
		inVPC, tf.Str("traffic_type", "ALL"), tf.Attr("log_destination", group.ARN()), tf.Attr("iam_role_arn", role.ARN()),
		b.named(""), tf.DependsOn("", grants...))
}
