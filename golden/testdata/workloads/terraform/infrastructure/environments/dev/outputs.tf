output "deployment" {
  description = "Whose state this is. The scripts stop if it is not theirs."
  value = {
    project     = "works"
    environment = "dev"
    account     = "123456789012"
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

output "vault_key_arn" {
  description = "The ARN of the key for Vault's root key (auto-unseal)."
  value       = aws_kms_key.vault.arn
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

output "bucket_snapshots" {
  description = "The name of the bucket snapshots."
  value       = aws_s3_bucket.snapshots.id
}

output "oidc_provider_arn" {
  description = "The provider that IRSA roles trust."
  value       = aws_iam_openid_connect_provider.this.arn
}

output "node_group_system" {
  description = "The name of the node group of the pool system."
  value       = aws_eks_node_group.system.node_group_name
}
