output "deployment" {
  description = "Whose state this is. The scripts stop if it is not theirs."
  value = {
    project     = "isolated"
    environment = "cn"
    account     = "123456789012"
    region      = "cn-northwest-1"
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

output "vpc_id" {
  description = "The VPC's id."
  value       = aws_vpc.this.id
}

output "private_subnet_ids" {
  description = "The ids of the nodes' subnets, by zone."
  value = {
    "cn-northwest-1a" = aws_subnet.private_cn_northwest_1a.id
    "cn-northwest-1b" = aws_subnet.private_cn_northwest_1b.id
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
