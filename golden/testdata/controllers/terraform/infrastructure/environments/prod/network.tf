resource "aws_vpc" "this" {
  cidr_block = "10.0.0.0/16"

  # Nodes resolve the cluster's private endpoint through these.
  enable_dns_support   = true
  enable_dns_hostnames = true

  tags = { Name = "studio-prod" }
}

# Without rules, so that nothing is reachable by falling back to it.
resource "aws_default_security_group" "this" {
  vpc_id = aws_vpc.this.id

  tags = { Name = "studio-prod-default" }
}

resource "aws_internet_gateway" "this" {
  vpc_id = aws_vpc.this.id

  tags = { Name = "studio-prod" }
}

resource "aws_route_table" "public" {
  vpc_id = aws_vpc.this.id

  tags = { Name = "studio-prod-public" }
}

resource "aws_route" "public" {
  route_table_id         = aws_route_table.public.id
  destination_cidr_block = "0.0.0.0/0"
  gateway_id             = aws_internet_gateway.this.id
}

resource "aws_subnet" "public_usw2_az1" {
  vpc_id               = aws_vpc.this.id
  availability_zone_id = "usw2-az1"
  cidr_block           = "10.0.224.0/22"

  tags = {
    Name                     = "studio-prod-public-usw2-az1"
    "kubernetes.io/role/elb" = "1"
  }
}

resource "aws_route_table_association" "public_usw2_az1" {
  subnet_id      = aws_subnet.public_usw2_az1.id
  route_table_id = aws_route_table.public.id
}

resource "aws_eip" "nat_usw2_az1" {
  domain = "vpc"

  tags = { Name = "studio-prod-nat-usw2-az1" }
}

resource "aws_nat_gateway" "usw2_az1" {
  allocation_id = aws_eip.nat_usw2_az1.id
  subnet_id     = aws_subnet.public_usw2_az1.id

  tags = { Name = "studio-prod-usw2-az1" }

  depends_on = [aws_route.public, aws_route_table_association.public_usw2_az1]
}

resource "aws_subnet" "public_usw2_az2" {
  vpc_id               = aws_vpc.this.id
  availability_zone_id = "usw2-az2"
  cidr_block           = "10.0.228.0/22"

  tags = {
    Name                     = "studio-prod-public-usw2-az2"
    "kubernetes.io/role/elb" = "1"
  }
}

resource "aws_route_table_association" "public_usw2_az2" {
  subnet_id      = aws_subnet.public_usw2_az2.id
  route_table_id = aws_route_table.public.id
}

resource "aws_subnet" "public_usw2_az3" {
  vpc_id               = aws_vpc.this.id
  availability_zone_id = "usw2-az3"
  cidr_block           = "10.0.232.0/22"

  tags = {
    Name                     = "studio-prod-public-usw2-az3"
    "kubernetes.io/role/elb" = "1"
  }
}

resource "aws_route_table_association" "public_usw2_az3" {
  subnet_id      = aws_subnet.public_usw2_az3.id
  route_table_id = aws_route_table.public.id
}

resource "aws_subnet" "private_usw2_az1" {
  vpc_id               = aws_vpc.this.id
  availability_zone_id = "usw2-az1"
  cidr_block           = "10.0.0.0/19"

  tags = {
    Name                              = "studio-prod-private-usw2-az1"
    "kubernetes.io/role/internal-elb" = "1"
  }
}

resource "aws_route_table" "private_usw2_az1" {
  vpc_id = aws_vpc.this.id

  tags = { Name = "studio-prod-private-usw2-az1" }
}

resource "aws_route_table_association" "private_usw2_az1" {
  subnet_id      = aws_subnet.private_usw2_az1.id
  route_table_id = aws_route_table.private_usw2_az1.id
}

resource "aws_route" "private_usw2_az1" {
  route_table_id         = aws_route_table.private_usw2_az1.id
  destination_cidr_block = "0.0.0.0/0"
  nat_gateway_id         = aws_nat_gateway.usw2_az1.id
}

resource "aws_subnet" "private_usw2_az2" {
  vpc_id               = aws_vpc.this.id
  availability_zone_id = "usw2-az2"
  cidr_block           = "10.0.32.0/19"

  tags = {
    Name                              = "studio-prod-private-usw2-az2"
    "kubernetes.io/role/internal-elb" = "1"
  }
}

resource "aws_route_table" "private_usw2_az2" {
  vpc_id = aws_vpc.this.id

  tags = { Name = "studio-prod-private-usw2-az2" }
}

resource "aws_route_table_association" "private_usw2_az2" {
  subnet_id      = aws_subnet.private_usw2_az2.id
  route_table_id = aws_route_table.private_usw2_az2.id
}

resource "aws_route" "private_usw2_az2" {
  route_table_id         = aws_route_table.private_usw2_az2.id
  destination_cidr_block = "0.0.0.0/0"
  nat_gateway_id         = aws_nat_gateway.usw2_az1.id
}

resource "aws_subnet" "private_usw2_az3" {
  vpc_id               = aws_vpc.this.id
  availability_zone_id = "usw2-az3"
  cidr_block           = "10.0.64.0/19"

  tags = {
    Name                              = "studio-prod-private-usw2-az3"
    "kubernetes.io/role/internal-elb" = "1"
  }
}

resource "aws_route_table" "private_usw2_az3" {
  vpc_id = aws_vpc.this.id

  tags = { Name = "studio-prod-private-usw2-az3" }
}

resource "aws_route_table_association" "private_usw2_az3" {
  subnet_id      = aws_subnet.private_usw2_az3.id
  route_table_id = aws_route_table.private_usw2_az3.id
}

resource "aws_route" "private_usw2_az3" {
  route_table_id         = aws_route_table.private_usw2_az3.id
  destination_cidr_block = "0.0.0.0/0"
  nat_gateway_id         = aws_nat_gateway.usw2_az1.id
}
