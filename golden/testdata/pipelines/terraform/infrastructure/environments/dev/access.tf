resource "aws_eks_access_entry" "role_ops" {
  cluster_name      = aws_eks_cluster.this.name
  principal_arn     = "arn:aws:iam::123456789012:role/ops"
  kubernetes_groups = []
}

resource "aws_eks_access_policy_association" "role_ops" {
  cluster_name  = aws_eks_cluster.this.name
  principal_arn = aws_eks_access_entry.role_ops.principal_arn
  policy_arn    = "arn:aws:eks::aws:cluster-access-policy/AmazonEKSClusterAdminPolicy"

  access_scope {
    type = "cluster"
  }
}

resource "aws_eks_access_entry" "role_store-dev-ci-apply" {
  cluster_name      = aws_eks_cluster.this.name
  principal_arn     = "arn:aws:iam::123456789012:role/store-dev-ci-apply"
  kubernetes_groups = []
}

resource "aws_eks_access_policy_association" "role_store-dev-ci-apply" {
  cluster_name  = aws_eks_cluster.this.name
  principal_arn = aws_eks_access_entry.role_store-dev-ci-apply.principal_arn
  policy_arn    = "arn:aws:eks::aws:cluster-access-policy/AmazonEKSClusterAdminPolicy"

  access_scope {
    type = "cluster"
  }
}

resource "aws_eks_access_entry" "role_store-dev-ci-review" {
  cluster_name      = aws_eks_cluster.this.name
  principal_arn     = "arn:aws:iam::123456789012:role/store-dev-ci-review"
  kubernetes_groups = []
}

resource "aws_eks_access_policy_association" "role_store-dev-ci-review" {
  cluster_name  = aws_eks_cluster.this.name
  principal_arn = aws_eks_access_entry.role_store-dev-ci-review.principal_arn
  policy_arn    = "arn:aws:eks::aws:cluster-access-policy/AmazonEKSAdminViewPolicy"

  access_scope {
    type = "cluster"
  }
}
