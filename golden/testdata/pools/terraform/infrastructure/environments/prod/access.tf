resource "aws_eks_access_entry" "account_210987654321_user_audit_example_com_2d7605" {
  cluster_name      = aws_eks_cluster.this.name
  principal_arn     = "arn:aws:iam::210987654321:user/audit@example.com"
  kubernetes_groups = ["auditors"]
}

resource "aws_eks_access_entry" "role_ml-team" {
  cluster_name      = aws_eks_cluster.this.name
  principal_arn     = "arn:aws:iam::012345678901:role/teams/ml-team"
  kubernetes_groups = []
}

resource "aws_eks_access_policy_association" "role_ml-team" {
  cluster_name  = aws_eks_cluster.this.name
  principal_arn = aws_eks_access_entry.role_ml-team.principal_arn
  policy_arn    = "arn:aws:eks::aws:cluster-access-policy/AmazonEKSEditPolicy"

  access_scope {
    type       = "namespace"
    namespaces = ["training", "serving"]
  }
}

resource "aws_eks_access_entry" "role_ops" {
  cluster_name      = aws_eks_cluster.this.name
  principal_arn     = "arn:aws:iam::012345678901:role/ops"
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
