output "deployment" {
  description = "Whose state this is. The scripts stop if it is not theirs."
  value = {
    project     = "store"
    environment = "prod"
    account     = "210987654321"
    region      = "eu-west-1"
  }
}

output "cluster_key_arn" {
  description = "The ARN of the key for Kubernetes API data."
  value       = aws_kms_key.cluster.arn
}

output "logs_key_arn" {
  description = "The ARN of the key for control-plane and flow logs."
  value       = aws_kms_key.logs.arn
}

output "volumes_key_arn" {
  description = "The ARN of the key for node disks and persistent volumes."
  value       = aws_kms_key.volumes.arn
}

output "public_subnet_ids" {
  description = "The ids of the subnets for internet-facing load balancers, by zone."
  value = {
    "euw1-az1" = aws_subnet.public_euw1_az1.id
    "euw1-az2" = aws_subnet.public_euw1_az2.id
  }
}

output "vpc_id" {
  description = "The VPC's id."
  value       = aws_vpc.this.id
}

output "private_subnet_ids" {
  description = "The ids of the nodes' subnets, by zone."
  value = {
    "euw1-az1" = aws_subnet.private_euw1_az1.id
    "euw1-az2" = aws_subnet.private_euw1_az2.id
  }
}

output "cluster_name" {
  description = "The cluster's name."
  value       = aws_eks_cluster.this.name
}

output "cluster_endpoint" {
  description = "The URL of the Kubernetes API."
  value       = aws_eks_cluster.this.endpoint
}

output "cluster_certificate_authority" {
  description = "The API's certificate authority, in base64."
  value       = aws_eks_cluster.this.certificate_authority[0].data
}

output "cluster_security_group_id" {
  description = "The security group that the control plane and the nodes share."
  value       = aws_eks_cluster.this.vpc_config[0].cluster_security_group_id
}

output "node_group_general" {
  description = "The name of the node group of the pool general."
  value       = aws_eks_node_group.general.node_group_name
}
