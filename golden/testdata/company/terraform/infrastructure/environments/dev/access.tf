resource "aws_eks_access_entry" "role_AWSReservedSSO_Platform_0123456789abcde1" {
  cluster_name      = aws_eks_cluster.this.name
  principal_arn     = "arn:aws:iam::111111111111:role/aws-reserved/sso.amazonaws.com/eu-west-1/AWSReservedSSO_Platform_0123456789abcde1"
  kubernetes_groups = []
}

resource "aws_eks_access_policy_association" "role_AWSReservedSSO_Platform_0123456789abcde1" {
  cluster_name  = aws_eks_cluster.this.name
  principal_arn = aws_eks_access_entry.role_AWSReservedSSO_Platform_0123456789abcde1.principal_arn
  policy_arn    = "arn:aws:eks::aws:cluster-access-policy/AmazonEKSClusterAdminPolicy"

  access_scope {
    type = "cluster"
  }
}

resource "aws_eks_access_entry" "role_deployer" {
  cluster_name      = aws_eks_cluster.this.name
  principal_arn     = "arn:aws:iam::111111111111:role/platform/deployer"
  kubernetes_groups = []
}

resource "aws_eks_access_policy_association" "role_deployer" {
  cluster_name  = aws_eks_cluster.this.name
  principal_arn = aws_eks_access_entry.role_deployer.principal_arn
  policy_arn    = "arn:aws:eks::aws:cluster-access-policy/AmazonEKSClusterAdminPolicy"

  access_scope {
    type = "cluster"
  }
}
