resource "aws_iam_role" "cluster" {
  name                 = "acme-prod-cluster"
  description          = "The control plane of acme-prod."
  path                 = "/platform/"
  permissions_boundary = "arn:aws:iam::333333333333:policy/corp-boundary"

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
  name              = "/aws/eks/acme-prod/cluster"
  retention_in_days = 90
  kms_key_id        = aws_kms_key.logs.arn
}

resource "aws_security_group" "api" {
  name        = "acme-prod-api"
  description = "Networks let in to the private API endpoint"
  vpc_id      = "vpc-0c000000000000001"

  tags = { Name = "acme-prod-api" }
}

resource "aws_vpc_security_group_ingress_rule" "api_10_200_0_0_16" {
  security_group_id = aws_security_group.api.id
  description       = "HTTPS from 10.200.0.0/16"
  cidr_ipv4         = "10.200.0.0/16"
  ip_protocol       = "tcp"
  from_port         = 443
  to_port           = 443
}

resource "aws_vpc_security_group_ingress_rule" "api_10_201_0_0_22" {
  security_group_id = aws_security_group.api.id
  description       = "HTTPS from 10.201.0.0/22"
  cidr_ipv4         = "10.201.0.0/22"
  ip_protocol       = "tcp"
  from_port         = 443
  to_port           = 443
}

resource "aws_eks_cluster" "this" {
  name                = "acme-prod"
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
    subnet_ids         = ["subnet-0c000000000000011", "subnet-0c000000000000012"]
    security_group_ids = [aws_security_group.api.id]

    endpoint_private_access = true
    endpoint_public_access  = false
  }

  kubernetes_network_config {
    service_ipv4_cidr = "172.20.0.0/16"
  }

  encryption_config {
    resources = ["secrets"]

    provider {
      key_arn = aws_kms_key.cluster.arn
    }
  }

  # EKS would otherwise make the log group itself, without retention or key.
  depends_on = [
    aws_iam_role_policy_attachment.cluster_AmazonEKSClusterPolicy,
    aws_iam_role_policy.cluster,
    aws_cloudwatch_log_group.cluster,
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
