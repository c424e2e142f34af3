resource "aws_eks_access_entry" "role_developers" {
  cluster_name      = aws_eks_cluster.this.name
  principal_arn     = "arn:aws:iam::123456789012:role/developers"
  kubernetes_groups = []
}

resource "aws_eks_access_policy_association" "role_developers" {
  cluster_name  = aws_eks_cluster.this.name
  principal_arn = aws_eks_access_entry.role_developers.principal_arn
  policy_arn    = "arn:aws:eks::aws:cluster-access-policy/AmazonEKSEditPolicy"

  access_scope {
    type       = "namespace"
    namespaces = ["applications"]
  }
}

resource "aws_eks_access_entry" "role_platform" {
  cluster_name      = aws_eks_cluster.this.name
  principal_arn     = "arn:aws:iam::123456789012:role/platform"
  kubernetes_groups = []
}

resource "aws_eks_access_policy_association" "role_platform" {
  cluster_name  = aws_eks_cluster.this.name
  principal_arn = aws_eks_access_entry.role_platform.principal_arn
  policy_arn    = "arn:aws:eks::aws:cluster-access-policy/AmazonEKSClusterAdminPolicy"

  access_scope {
    type = "cluster"
  }
}
