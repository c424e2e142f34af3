output "deployment" {
  description = "Whose state this is. The scripts stop if it is not theirs."
  value = {
    project     = "acme"
    environment = "staging"
    account     = "222222222222"
    region      = "eu-west-1"
  }
}

output "cluster_key_arn" {
  description = "The ARN of the key for Kubernetes API data."
  value       = aws_kms_key.cluster.arn
}

output "data_key_arn" {
  description = "The ARN of the key for buckets and registries."
  value       = aws_kms_key.data.arn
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
  value       = "vpc-0b000000000000001"
}

output "private_subnet_ids" {
  description = "The ids of the nodes' subnets, by zone."
  value = {
    "euw1-az1" = "subnet-0b000000000000011"
    "euw1-az2" = "subnet-0b000000000000012"
    "euw1-az3" = "subnet-0b000000000000013"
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

output "bucket_logs" {
  description = "The name of the bucket logs."
  value       = aws_s3_bucket.logs.id
}

output "oidc_provider_arn" {
  description = "The provider that IRSA roles trust."
  value       = aws_iam_openid_connect_provider.this.arn
}

output "node_group_system" {
  description = "The name of the node group of the pool system."
  value       = aws_eks_node_group.system.node_group_name
}
