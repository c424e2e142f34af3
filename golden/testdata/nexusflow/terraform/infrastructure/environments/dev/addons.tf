resource "aws_eks_addon" "kube_proxy" {
  cluster_name  = aws_eks_cluster.this.name
  addon_name    = "kube-proxy"
  addon_version = "v1.31.14-eksbuild.69"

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

  configuration_values = jsonencode({})

  # It runs as the nodes, so they keep its policy until it has moved to a role of its own.
  depends_on = [aws_iam_role_policy_attachment.node_nodes_AmazonEKS_CNI_Policy]
}

resource "aws_eks_addon" "aws_ebs_csi_driver" {
  cluster_name             = aws_eks_cluster.this.name
  addon_name               = "aws-ebs-csi-driver"
  addon_version            = "v1.65.0-eksbuild.2"
  service_account_role_arn = aws_iam_role.workload_aws_ebs_csi_driver.arn

  resolve_conflicts_on_create = "OVERWRITE"
  resolve_conflicts_on_update = "OVERWRITE"

  configuration_values = jsonencode({
    controller = {
      extraVolumeTags = { "eksgen:environment" = "dev", "eksgen:project" = "nexusflow" }
    }
  })

  # Without nodes it would stay DEGRADED until the apply times out.
  depends_on = [
    aws_eks_node_group.nodes,
    aws_iam_role_policy_attachment.workload_aws_ebs_csi_driver_AmazonEBSCSIDriverPolicy,
    aws_iam_role_policy.workload_aws_ebs_csi_driver,
  ]
}

resource "aws_eks_addon" "coredns" {
  cluster_name  = aws_eks_cluster.this.name
  addon_name    = "coredns"
  addon_version = "v1.11.4-eksbuild.53"

  resolve_conflicts_on_create = "OVERWRITE"
  resolve_conflicts_on_update = "OVERWRITE"

  configuration_values = jsonencode({})

  # Without nodes it would stay DEGRADED until the apply times out.
  depends_on = [aws_eks_node_group.nodes]
}
