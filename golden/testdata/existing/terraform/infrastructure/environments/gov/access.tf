resource "aws_eks_access_entry" "role_deployer" {
  cluster_name      = aws_eks_cluster.this.name
  principal_arn     = "arn:aws-us-gov:iam::123456789012:role/deployer"
  kubernetes_groups = []
}

resource "aws_eks_access_policy_association" "role_deployer" {
  cluster_name  = aws_eks_cluster.this.name
  principal_arn = aws_eks_access_entry.role_deployer.principal_arn
  policy_arn    = "arn:aws-us-gov:eks::aws:cluster-access-policy/AmazonEKSClusterAdminPolicy"

  access_scope {
    type = "cluster"
  }
}
