# In this partition, the name's prefix differs from one service to the next.
data "aws_vpc_endpoint_service" "s3" {
  service_type = "Gateway"

  filter {
    name   = "service-name"
    values = ["*.cn-northwest-1.s3"]
  }
}

# Image layers come from S3. This endpoint is free, and spares them any NAT gateway's charge.
resource "aws_vpc_endpoint" "s3" {
  vpc_id            = aws_vpc.this.id
  service_name      = data.aws_vpc_endpoint_service.s3.service_name
  vpc_endpoint_type = "Gateway"
  route_table_ids = [
    aws_route_table.private_cn_northwest_1a.id,
    aws_route_table.private_cn_northwest_1b.id,
  ]

  tags = { Name = "isolated-cn-s3" }
}

resource "aws_security_group" "endpoints" {
  name        = "isolated-cn-endpoints"
  description = "HTTPS from the VPC to its endpoints"
  vpc_id      = aws_vpc.this.id

  tags = { Name = "isolated-cn-endpoints" }
}

resource "aws_vpc_security_group_ingress_rule" "endpoints" {
  security_group_id = aws_security_group.endpoints.id
  description       = "HTTPS from 10.4.0.0/22"
  cidr_ipv4         = "10.4.0.0/22"
  ip_protocol       = "tcp"
  from_port         = 443
  to_port           = 443
}

# In this partition, the name's prefix differs from one service to the next.
data "aws_vpc_endpoint_service" "ec2" {
  service_type = "Interface"

  filter {
    name   = "service-name"
    values = ["*.cn-northwest-1.ec2"]
  }
}

resource "aws_vpc_endpoint" "ec2" {
  vpc_id              = aws_vpc.this.id
  service_name        = data.aws_vpc_endpoint_service.ec2.service_name
  vpc_endpoint_type   = "Interface"
  private_dns_enabled = true
  security_group_ids  = [aws_security_group.endpoints.id]

  subnet_ids = [
    aws_subnet.private_cn_northwest_1a.id,
    aws_subnet.private_cn_northwest_1b.id,
  ]

  tags = { Name = "isolated-cn-ec2" }
}

# In this partition, the name's prefix differs from one service to the next.
data "aws_vpc_endpoint_service" "ecr_api" {
  service_type = "Interface"

  filter {
    name   = "service-name"
    values = ["*.cn-northwest-1.ecr.api"]
  }
}

resource "aws_vpc_endpoint" "ecr_api" {
  vpc_id              = aws_vpc.this.id
  service_name        = data.aws_vpc_endpoint_service.ecr_api.service_name
  vpc_endpoint_type   = "Interface"
  private_dns_enabled = true
  security_group_ids  = [aws_security_group.endpoints.id]

  subnet_ids = [
    aws_subnet.private_cn_northwest_1a.id,
    aws_subnet.private_cn_northwest_1b.id,
  ]

  tags = { Name = "isolated-cn-ecr.api" }
}

# In this partition, the name's prefix differs from one service to the next.
data "aws_vpc_endpoint_service" "ecr_dkr" {
  service_type = "Interface"

  filter {
    name   = "service-name"
    values = ["*.cn-northwest-1.ecr.dkr"]
  }
}

resource "aws_vpc_endpoint" "ecr_dkr" {
  vpc_id              = aws_vpc.this.id
  service_name        = data.aws_vpc_endpoint_service.ecr_dkr.service_name
  vpc_endpoint_type   = "Interface"
  private_dns_enabled = true
  security_group_ids  = [aws_security_group.endpoints.id]

  subnet_ids = [
    aws_subnet.private_cn_northwest_1a.id,
    aws_subnet.private_cn_northwest_1b.id,
  ]

  tags = { Name = "isolated-cn-ecr.dkr" }
}

# In this partition, the name's prefix differs from one service to the next.
data "aws_vpc_endpoint_service" "eks_auth" {
  service_type = "Interface"

  filter {
    name   = "service-name"
    values = ["*.cn-northwest-1.eks-auth"]
  }
}

resource "aws_vpc_endpoint" "eks_auth" {
  vpc_id              = aws_vpc.this.id
  service_name        = data.aws_vpc_endpoint_service.eks_auth.service_name
  vpc_endpoint_type   = "Interface"
  private_dns_enabled = true
  security_group_ids  = [aws_security_group.endpoints.id]

  subnet_ids = [
    aws_subnet.private_cn_northwest_1a.id,
    aws_subnet.private_cn_northwest_1b.id,
  ]

  tags = { Name = "isolated-cn-eks-auth" }
}
