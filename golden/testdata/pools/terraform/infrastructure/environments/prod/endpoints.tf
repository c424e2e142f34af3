# Image layers come from S3. This endpoint is free, and spares them any NAT gateway's charge.
resource "aws_vpc_endpoint" "s3" {
  vpc_id            = aws_vpc.this.id
  service_name      = "com.amazonaws.us-west-2.s3"
  vpc_endpoint_type = "Gateway"
  route_table_ids = [
    aws_route_table.private_us_west_2b.id,
    aws_route_table.private_us_west_2a.id,
    aws_route_table.private_us_west_2d.id,
  ]

  tags = { Name = "pools-prod-s3" }
}
