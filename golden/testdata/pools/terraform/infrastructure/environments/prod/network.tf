resource "aws_vpc" "this" {
  cidr_block = "10.8.0.0/16"

  # Nodes resolve the cluster's private endpoint through these.
  enable_dns_support   = true
  enable_dns_hostnames = true

  tags = { Name = "pools-prod" }
}

# Without rules, so that nothing is reachable by falling back to it.
resource "aws_default_security_group" "this" {
  vpc_id = aws_vpc.this.id

  tags = { Name = "pools-prod-default" }
}

resource "aws_internet_gateway" "this" {
  vpc_id = aws_vpc.this.id

  tags = { Name = "pools-prod" }
}

resource "aws_route_table" "public" {
  vpc_id = aws_vpc.this.id

  tags = { Name = "pools-prod-public" }
}

resource "aws_route" "public" {
  route_table_id         = aws_route_table.public.id
  destination_cidr_block = "0.0.0.0/0"
  gateway_id             = aws_internet_gateway.this.id
}

resource "aws_subnet" "public_us_west_2b" {
  vpc_id            = aws_vpc.this.id
  availability_zone = "us-west-2b"
  cidr_block        = "10.8.228.0/22"

  tags = {
    Name                     = "pools-prod-public-us-west-2b"
    "kubernetes.io/role/elb" = "1"
  }
}

resource "aws_route_table_association" "public_us_west_2b" {
  subnet_id      = aws_subnet.public_us_west_2b.id
  route_table_id = aws_route_table.public.id
}

resource "aws_eip" "nat_us_west_2b" {
  domain = "vpc"

  tags = { Name = "pools-prod-nat-us-west-2b" }
}

resource "aws_nat_gateway" "us_west_2b" {
  allocation_id = aws_eip.nat_us_west_2b.id
  subnet_id     = aws_subnet.public_us_west_2b.id

  tags = { Name = "pools-prod-us-west-2b" }

  depends_on = [aws_route.public, aws_route_table_association.public_us_west_2b]
}

resource "aws_subnet" "public_us_west_2a" {
  vpc_id            = aws_vpc.this.id
  availability_zone = "us-west-2a"
  cidr_block        = "10.8.224.0/22"

  tags = {
    Name                     = "pools-prod-public-us-west-2a"
    "kubernetes.io/role/elb" = "1"
  }
}

resource "aws_route_table_association" "public_us_west_2a" {
  subnet_id      = aws_subnet.public_us_west_2a.id
  route_table_id = aws_route_table.public.id
}

resource "aws_eip" "nat_us_west_2a" {
  domain = "vpc"

  tags = { Name = "pools-prod-nat-us-west-2a" }
}

resource "aws_nat_gateway" "us_west_2a" {
  allocation_id = aws_eip.nat_us_west_2a.id
  subnet_id     = aws_subnet.public_us_west_2a.id

  tags = { Name = "pools-prod-us-west-2a" }

  depends_on = [aws_route.public, aws_route_table_association.public_us_west_2a]
}

resource "aws_subnet" "public_us_west_2d" {
  vpc_id            = aws_vpc.this.id
  availability_zone = "us-west-2d"
  cidr_block        = "10.8.236.0/22"

  tags = {
    Name                     = "pools-prod-public-us-west-2d"
    "kubernetes.io/role/elb" = "1"
  }
}

resource "aws_route_table_association" "public_us_west_2d" {
  subnet_id      = aws_subnet.public_us_west_2d.id
  route_table_id = aws_route_table.public.id
}

resource "aws_eip" "nat_us_west_2d" {
  domain = "vpc"

  tags = { Name = "pools-prod-nat-us-west-2d" }
}

resource "aws_nat_gateway" "us_west_2d" {
  allocation_id = aws_eip.nat_us_west_2d.id
  subnet_id     = aws_subnet.public_us_west_2d.id

  tags = { Name = "pools-prod-us-west-2d" }

  depends_on = [aws_route.public, aws_route_table_association.public_us_west_2d]
}

resource "aws_subnet" "private_us_west_2b" {
  vpc_id            = aws_vpc.this.id
  availability_zone = "us-west-2b"
  cidr_block        = "10.8.32.0/19"

  tags = {
    Name                              = "pools-prod-private-us-west-2b"
    "kubernetes.io/role/internal-elb" = "1"
  }
}

resource "aws_route_table" "private_us_west_2b" {
  vpc_id = aws_vpc.this.id

  tags = { Name = "pools-prod-private-us-west-2b" }
}

resource "aws_route_table_association" "private_us_west_2b" {
  subnet_id      = aws_subnet.private_us_west_2b.id
  route_table_id = aws_route_table.private_us_west_2b.id
}

resource "aws_route" "private_us_west_2b" {
  route_table_id         = aws_route_table.private_us_west_2b.id
  destination_cidr_block = "0.0.0.0/0"
  nat_gateway_id         = aws_nat_gateway.us_west_2b.id
}

resource "aws_subnet" "private_us_west_2a" {
  vpc_id            = aws_vpc.this.id
  availability_zone = "us-west-2a"
  cidr_block        = "10.8.0.0/19"

  tags = {
    Name                              = "pools-prod-private-us-west-2a"
    "kubernetes.io/role/internal-elb" = "1"
  }
}

resource "aws_route_table" "private_us_west_2a" {
  vpc_id = aws_vpc.this.id

  tags = { Name = "pools-prod-private-us-west-2a" }
}

resource "aws_route_table_association" "private_us_west_2a" {
  subnet_id      = aws_subnet.private_us_west_2a.id
  route_table_id = aws_route_table.private_us_west_2a.id
}

resource "aws_route" "private_us_west_2a" {
  route_table_id         = aws_route_table.private_us_west_2a.id
  destination_cidr_block = "0.0.0.0/0"
  nat_gateway_id         = aws_nat_gateway.us_west_2a.id
}

resource "aws_subnet" "private_us_west_2d" {
  vpc_id            = aws_vpc.this.id
  availability_zone = "us-west-2d"
  cidr_block        = "10.8.96.0/19"

  tags = {
    Name                              = "pools-prod-private-us-west-2d"
    "kubernetes.io/role/internal-elb" = "1"
  }
}

resource "aws_route_table" "private_us_west_2d" {
  vpc_id = aws_vpc.this.id

  tags = { Name = "pools-prod-private-us-west-2d" }
}

resource "aws_route_table_association" "private_us_west_2d" {
  subnet_id      = aws_subnet.private_us_west_2d.id
  route_table_id = aws_route_table.private_us_west_2d.id
}

resource "aws_route" "private_us_west_2d" {
  route_table_id         = aws_route_table.private_us_west_2d.id
  destination_cidr_block = "0.0.0.0/0"
  nat_gateway_id         = aws_nat_gateway.us_west_2d.id
}
