package infrastructure

import (
	"github.com/eksgen/eksgen/blueprints/tf"
	"github.com/eksgen/eksgen/schema/model"
)

func (b *builder) endpoints(inVPC tf.Attribute, routeTables tf.List) {
	n, file := &b.env.Network, b.root.File("endpoints.tf")
	s3 := b.endpointService(file, "s3", "Gateway")
	file.Add(tf.Comment("Image layers come from S3. This endpoint is free, and spares them any NAT gateway's charge."))
	b.egress = append(b.egress, file.Resource("aws_vpc_endpoint", "s3", inVPC, s3, tf.Attr("route_table_ids", routeTables), b.named("s3")))
	if !n.Isolated {
		return
	}
	group := b.securityGroup(file, "endpoints", "HTTPS from the VPC to its endpoints", inVPC)
	b.egress = append(b.egress, allowHTTPS(file, "endpoints", group, n.CIDR.String()))
	for _, service := range n.Endpoints {
		name := b.endpointService(file, service, "Interface")
		b.egress = append(b.egress, file.Resource("aws_vpc_endpoint", model.Label(service),
			inVPC, name, tf.Flag("private_dns_enabled", true), tf.Attr("security_group_ids", tf.List{group.ID()}),
			tf.Gap, b.subnetIDs(n.Zones), b.named(service)))
	}
}

// endpointService names a service and its kind of endpoint.
func (b *builder) endpointService(file *tf.File, service, kind string) tf.Body {
	region := b.env.Region
	name := tf.Expr(tf.Text("com.amazonaws." + region.Name + "." + service))
	if region.Partition != "aws" && region.Partition != "aws-us-gov" {
		file.Add(tf.Comment("In this partition, the name's prefix differs from one service to the next."))
		name = file.Data("aws_vpc_endpoint_service", model.Label(service),
			tf.Str("service_type", kind),
			tf.Nested("filter", tf.Str("name", "service-name"), tf.Attr("values", tf.Texts("*."+region.Name+"."+service))),
		).Attr("service_name")
	}
	return tf.Body{tf.Attr("service_name", name), tf.Str("vpc_endpoint_type", kind)}
}

func (b *builder) securityGroup(file *tf.File, label, description string, inVPC tf.Attribute) *tf.Handle {
	return file.Resource("aws_security_group", label, tf.Str("name", b.env.SecurityGroupName(label)), tf.Str("description", description), inVPC, b.named(label))
}

func allowHTTPS(file *tf.File, label string, group *tf.Handle, from string) *tf.Handle {
	return file.Resource("aws_vpc_security_group_ingress_rule", label,
		tf.Attr("security_group_id", group.ID()), tf.Str("description", "HTTPS from "+from), tf.Str("cidr_ipv4", from),
		tf.Str("ip_protocol", "tcp"), tf.Num("from_port", 443), tf.Num("to_port", 443))
}
