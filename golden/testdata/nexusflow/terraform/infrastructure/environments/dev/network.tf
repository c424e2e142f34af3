resource "aws_vpc" "this" {
  cidr_block = "10.0.0.0/16"

  # Nodes resolve the cluster's private endpoint through these.
  enable_dns_support   = true
  enable_dns_hostnames = true

  tags = { Name = "nexusflow-dev" }
}

# Without rules, so that nothing is reachable by falling back to it.
resource "aws_default_security_group" "this" {
  vpc_id = aws_vpc.this.id

  tags = { Name = "nexusflow-dev-default" }
}

resource "aws_internet_gateway" "this" {
  vpc_id = aws_vpc.this.id

  tags = { Name = "nexusflow-dev" }
}

resource "aws_route_table" "public" {
  vpc_id = aws_vpc.this.id

  tags = { Name = "nexusflow-dev-public" }
}

resource "aws_route" "public" {
  route_table_id         = aws_route_table.public.id
  destination_cidr_block = "0.0.0.0/0"
  gateway_id             = aws_internet_gateway.this.id
}

resource "aws_subnet" "public_use1_az1" {
  vpc_id               = aws_vpc.this.id
  availability_zone_id = "use1-az1"
  cidr_block           = "10.0.224.0/22"

  tags = {
    Name                     = "nexusflow-dev-public-use1-az1"
    "kubernetes.io/role/elb" = "1"
  }
}

resource "aws_route_table_association" "public_use1_az1" {
  subnet_id      = aws_subnet.public_use1_az1.id
  route_table_id = aws_route_table.public.id
}

resource "aws_eip" "nat_use1_az1" {
  domain = "vpc"

  tags = { Name = "nexusflow-dev-nat-use1-az1" }
}

resource "aws_nat_gateway" "use1_az1" {
  allocation_id = aws_eip.nat_use1_az1.id
  subnet_id     = aws_subnet.public_use1_az1.id

  tags = { Name = "nexusflow-dev-use1-az1" }

  depends_on = [aws_route.public, aws_route_table_association.public_use1_az1]
}

resource "aws_subnet" "public_use1_az2" {
  vpc_id               = aws_vpc.this.id
  availability_zone_id = "use1-az2"
  cidr_block           = "10.0.228.0/22"

  tags = {
    Name                     = "nexusflow-dev-public-use1-az2"
    "kubernetes.io/role/elb" = "1"
  }
}

resource "aws_route_table_association" "public_use1_az2" {
  subnet_id      = aws_subnet.public_use1_az2.id
  route_table_id = aws_route_table.public.id
}

resource "aws_subnet" "public_use1_az4" {
  vpc_id               = aws_vpc.this.id
  availability_zone_id = "use1-az4"
  cidr_block           = "10.0.236.0/22"

  tags = {
    Name                     = "nexusflow-dev-public-use1-az4"
    "kubernetes.io/role/elb" = "1"
  }
}

resource "aws_route_table_association" "public_use1_az4" {
  subnet_id      = aws_subnet.public_use1_az4.id
  route_table_id = aws_route_table.public.id
}

resource "aws_subnet" "private_use1_az1" {
  vpc_id               = aws_vpc.this.id
  availability_zone_id = "use1-az1"
  cidr_block           = "10.0.0.0/19"

  tags = {
    Name                              = "nexusflow-dev-private-use1-az1"
    "kubernetes.io/role/internal-elb" = "1"
  }
}

resource "aws_route_table" "private_use1_az1" {
  vpc_id = aws_vpc.this.id

  tags = { Name = "nexusflow-dev-private-use1-az1" }
}

resource "aws_route_table_association" "private_use1_az1" {
  subnet_id      = aws_subnet.private_use1_az1.id
  route_table_id = aws_route_table.private_use1_az1.id
}

resource "aws_route" "private_use1_az1" {
  route_table_id         = aws_route_table.private_use1_az1.id
  destination_cidr_block = "0.0.0.0/0"
  nat_gateway_id         = aws_nat_gateway.use1_az1.id
}

resource "aws_subnet" "private_use1_az2" {
  vpc_id               = aws_vpc.this.id
  availability_zone_id = "use1-az2"
  cidr_block           = "10.0.32.0/19"

  tags = {
    Name                              = "nexusflow-dev-private-use1-az2"
    "kubernetes.io/role/internal-elb" = "1"
  }
}

resource "aws_route_table" "private_use1_az2" {
  vpc_id = aws_vpc.this.id

  tags = { Name = "nexusflow-dev-private-use1-az2" }
}

resource "aws_route_table_association" "private_use1_az2" {
  subnet_id      = aws_subnet.private_use1_az2.id
  route_table_id = aws_route_table.private_use1_az2.id
}

resource "aws_route" "private_use1_az2" {
  route_table_id         = aws_route_table.private_use1_az2.id
  destination_cidr_block = "0.0.0.0/0"
  nat_gateway_id         = aws_nat_gateway.use1_az1.id
}

resource "aws_subnet" "private_use1_az4" {
  vpc_id               = aws_vpc.this.id
  availability_zone_id = "use1-az4"
  cidr_block           = "10.0.96.0/19"

  tags = {
    Name                              = "nexusflow-dev-private-use1-az4"
    "kubernetes.io/role/internal-elb" = "1"
  }
}

resource "aws_route_table" "private_use1_az4" {
  vpc_id = aws_vpc.this.id

  tags = { Name = "nexusflow-dev-private-use1-az4" }
}

resource "aws_route_table_association" "private_use1_az4" {
  subnet_id      = aws_subnet.private_use1_az4.id
  route_table_id = aws_route_table.private_use1_az4.id
}

resource "aws_route" "private_use1_az4" {
  route_table_id         = aws_route_table.private_use1_az4.id
  destination_cidr_block = "0.0.0.0/0"
  nat_gateway_id         = aws_nat_gateway.use1_az1.id
}
