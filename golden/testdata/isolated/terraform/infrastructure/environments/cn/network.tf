resource "aws_vpc" "this" {
  cidr_block = "10.4.0.0/22"

  # Nodes resolve the cluster's private endpoint through these.
  enable_dns_support   = true
  enable_dns_hostnames = true

  tags = { Name = "isolated-cn" }
}

# Without rules, so that nothing is reachable by falling back to it.
resource "aws_default_security_group" "this" {
  vpc_id = aws_vpc.this.id

  tags = { Name = "isolated-cn-default" }
}

resource "aws_subnet" "private_cn_northwest_1a" {
  vpc_id            = aws_vpc.this.id
  availability_zone = "cn-northwest-1a"
  cidr_block        = "10.4.0.0/24"

  tags = {
    Name                              = "isolated-cn-private-cn-northwest-1a"
    "kubernetes.io/role/internal-elb" = "1"
  }
}

resource "aws_route_table" "private_cn_northwest_1a" {
  vpc_id = aws_vpc.this.id

  tags = { Name = "isolated-cn-private-cn-northwest-1a" }
}

resource "aws_route_table_association" "private_cn_northwest_1a" {
  subnet_id      = aws_subnet.private_cn_northwest_1a.id
  route_table_id = aws_route_table.private_cn_northwest_1a.id
}

resource "aws_subnet" "private_cn_northwest_1b" {
  vpc_id            = aws_vpc.this.id
  availability_zone = "cn-northwest-1b"
  cidr_block        = "10.4.1.0/24"

  tags = {
    Name                              = "isolated-cn-private-cn-northwest-1b"
    "kubernetes.io/role/internal-elb" = "1"
  }
}

resource "aws_route_table" "private_cn_northwest_1b" {
  vpc_id = aws_vpc.this.id

  tags = { Name = "isolated-cn-private-cn-northwest-1b" }
}

resource "aws_route_table_association" "private_cn_northwest_1b" {
  subnet_id      = aws_subnet.private_cn_northwest_1b.id
  route_table_id = aws_route_table.private_cn_northwest_1b.id
}
