output "deployment" {
  description = "Whose state this is. The scripts stop if it is not theirs."
  value = {
    project     = "agency"
    environment = "gov"
    account     = "123456789012"
    region      = "us-gov-west-1"
  }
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
  value       = "vpc-0123456789abcdef0"
}

output "private_subnet_ids" {
  description = "The ids of the nodes' subnets, by zone."
  value = {
    "us-gov-west-1a" = "subnet-0a000000000000001"
    "us-gov-west-1b" = "subnet-0a000000000000002"
    "us-gov-west-1c" = "subnet-0a000000000000003"
  }
}

output "public_subnet_ids" {
  description = "The ids of the subnets for internet-facing load balancers, by zone."
  value = {
    "us-gov-west-1a" = "subnet-0b000000000000001"
    "us-gov-west-1b" = "subnet-0b000000000000002"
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

output "oidc_provider_arn" {
  description = "The provider that IRSA roles trust."
  value       = aws_iam_openid_connect_provider.this.arn
}

output "node_group_general" {
  description = "The name of the node group of the pool general."
  value       = aws_eks_node_group.general.node_group_name
}
