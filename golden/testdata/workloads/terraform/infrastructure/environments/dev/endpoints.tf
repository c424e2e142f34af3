# Image layers come from S3. This endpoint is free, and spares them any NAT gateway's charge.
resource "aws_vpc_endpoint" "s3" {
  vpc_id            = aws_vpc.this.id
  service_name      = "com.amazonaws.eu-west-1.s3"
  vpc_endpoint_type = "Gateway"
  route_table_ids = [
    aws_route_table.private_euw1_az1.id,
    aws_route_table.private_euw1_az2.id,
  ]

  tags = { Name = "works-dev-s3" }
}
