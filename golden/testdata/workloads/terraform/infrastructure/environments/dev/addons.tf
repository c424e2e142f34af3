resource "aws_eks_addon" "eks_pod_identity_agent" {
  cluster_name  = aws_eks_cluster.this.name
  addon_name    = "eks-pod-identity-agent"
  addon_version = "v1.3.10-eksbuild.3"

  resolve_conflicts_on_create = "OVERWRITE"
  resolve_conflicts_on_update = "OVERWRITE"

  configuration_values = jsonencode({})
}

resource "aws_eks_addon" "kube_proxy" {
  cluster_name  = aws_eks_cluster.this.name
  addon_name    = "kube-proxy"
  addon_version = "v1.35.3-eksbuild.62"

  resolve_conflicts_on_create = "OVERWRITE"
  resolve_conflicts_on_update = "OVERWRITE"

  configuration_values = jsonencode({})
}

resource "aws_eks_addon" "vpc_cni" {
  cluster_name  = aws_eks_cluster.this.name
  addon_name    = "vpc-cni"
  addon_version = "v1.22.4-eksbuild.14"

  resolve_conflicts_on_create = "OVERWRITE"
  resolve_conflicts_on_update = "OVERWRITE"

  configuration_values = jsonencode({ enableNetworkPolicy = "true" })

  # It runs as the nodes, so they keep its policy until it has moved to a role of its own.
  depends_on = [
    aws_iam_role_policy_attachment.karpenter_burst_AmazonEKS_CNI_Policy,
    aws_iam_role_policy_attachment.node_system_AmazonEKS_CNI_Policy,
  ]
}

resource "aws_eks_addon" "aws_ebs_csi_driver" {
  cluster_name  = aws_eks_cluster.this.name
  addon_name    = "aws-ebs-csi-driver"
  addon_version = "v1.67.0-eksbuild.1"

  resolve_conflicts_on_create = "OVERWRITE"
  resolve_conflicts_on_update = "OVERWRITE"

  configuration_values = jsonencode({
    controller = {
      extraVolumeTags = { "eksgen:environment" = "dev", "eksgen:project" = "works" }
    }
  })

  pod_identity_association {
    service_account = "ebs-csi-controller-sa"
    role_arn        = aws_iam_role.workload_aws_ebs_csi_driver.arn
  }

  # Without nodes it would stay DEGRADED until the apply times out.
  depends_on = [
    aws_eks_node_group.system,
    aws_iam_role_policy_attachment.workload_aws_ebs_csi_driver_AmazonEBSCSIDriverPolicy,
    aws_iam_role_policy.workload_aws_ebs_csi_driver,
  ]

  lifecycle {
    # The provider cannot clear a role left from IRSA: EKS refuses its empty ARN. Beside an
    # association, EKS ignores that role.
    ignore_changes = [service_account_role_arn]
  }
}

resource "aws_eks_addon" "coredns" {
  cluster_name  = aws_eks_cluster.this.name
  addon_name    = "coredns"
  addon_version = "v1.13.2-eksbuild.68"

  resolve_conflicts_on_create = "OVERWRITE"
  resolve_conflicts_on_update = "OVERWRITE"

  configuration_values = jsonencode({})

  # Without nodes it would stay DEGRADED until the apply times out.
  depends_on = [aws_eks_node_group.system]
}
