resource "aws_iam_role" "cluster" {
  name        = "logging-prod-cluster"
  description = "The control plane of logging-prod."

  assume_role_policy = jsonencode({
    Version = "2012-10-17"
    Statement = [{
      Effect    = "Allow"
      Principal = { Service = "eks.amazonaws.com" }
      Action    = "sts:AssumeRole"
    }]
  })
}

resource "aws_iam_role_policy_attachment" "cluster_AmazonEKSClusterPolicy" {
  role       = aws_iam_role.cluster.name
  policy_arn = "arn:aws:iam::aws:policy/AmazonEKSClusterPolicy"
}

resource "aws_iam_role_policy" "cluster" {
  name = "eksgen"
  role = aws_iam_role.cluster.name

  policy = jsonencode({
    Version = "2012-10-17"
    Statement = [{
      Sid      = "EnvelopeEncryption"
      Effect   = "Allow"
      Action   = ["kms:Encrypt", "kms:Decrypt", "kms:ListGrants", "kms:DescribeKey"]
      Resource = aws_kms_key.cluster.arn
    }]
  })
}

resource "aws_cloudwatch_log_group" "cluster" {
  name              = "/aws/eks/logging-prod/cluster"
  retention_in_days = 90
  kms_key_id        = aws_kms_key.logs.arn
}

resource "aws_security_group" "api" {
  name        = "logging-prod-api"
  description = "Networks let in to the private API endpoint"
  vpc_id      = aws_vpc.this.id

  tags = { Name = "logging-prod-api" }
}

resource "aws_eks_cluster" "this" {
  name                = "logging-prod"
  version             = "1.35"
  role_arn            = aws_iam_role.cluster.arn
  deletion_protection = true

  enabled_cluster_log_types = ["api", "audit", "authenticator", "controllerManager", "scheduler"]

  # The CNI, kube-proxy and CoreDNS are pinned in addons.tf.
  bootstrap_self_managed_addons = false

  access_config {
    authentication_mode                         = "API"
    bootstrap_cluster_creator_admin_permissions = false
  }

  vpc_config {
    subnet_ids         = [aws_subnet.private_euw2_az1.id, aws_subnet.private_euw2_az2.id]
    security_group_ids = [aws_security_group.api.id]

    endpoint_private_access = true
    endpoint_public_access  = true
    public_access_cidrs     = ["81.2.69.160/27"]
  }

  encryption_config {
    resources = ["secrets"]

    provider {
      key_arn = aws_kms_key.cluster.arn
    }
  }

  # EKS would otherwise make the log group itself, without retention or key. Vault's key must
  # outlast the cluster that it runs in.
  depends_on = [
    aws_iam_role_policy_attachment.cluster_AmazonEKSClusterPolicy,
    aws_iam_role_policy.cluster,
    aws_cloudwatch_log_group.cluster,
    aws_kms_key.vault,
  ]

  lifecycle {
    # The two flags count only at creation, and a change to them replaces the cluster. EKS
    # refuses to move a control plane to other zones.
    ignore_changes = [
      bootstrap_self_managed_addons,
      access_config[0].bootstrap_cluster_creator_admin_permissions,
      vpc_config[0].subnet_ids,
    ]
  }
}
