resource "aws_cloudwatch_log_group" "cluster" {
  name              = "/aws/eks/Agency_Main/cluster"
  retention_in_days = 90
  kms_key_id        = aws_kms_key.logs.arn
}

resource "aws_security_group" "api" {
  name        = "agency-gov-api"
  description = "Networks let in to the private API endpoint"
  vpc_id      = "vpc-0123456789abcdef0"

  tags = { Name = "agency-gov-api" }
}

resource "aws_vpc_security_group_ingress_rule" "api_10_0_0_0_8" {
  security_group_id = aws_security_group.api.id
  description       = "HTTPS from 10.0.0.0/8"
  cidr_ipv4         = "10.0.0.0/8"
  ip_protocol       = "tcp"
  from_port         = 443
  to_port           = 443
}

resource "aws_eks_cluster" "this" {
  name                = "Agency_Main"
  version             = "1.36"
  role_arn            = "arn:aws-us-gov:iam::123456789012:role/eks-cluster"
  deletion_protection = false

  enabled_cluster_log_types = ["api", "audit", "authenticator", "controllerManager", "scheduler"]

  # The CNI, kube-proxy and CoreDNS are pinned in addons.tf.
  bootstrap_self_managed_addons = false

  access_config {
    authentication_mode                         = "API"
    bootstrap_cluster_creator_admin_permissions = false
  }

  vpc_config {
    subnet_ids         = ["subnet-0a000000000000001", "subnet-0a000000000000002"]
    security_group_ids = [aws_security_group.api.id, "sg-0fedcba9876543210"]

    endpoint_private_access = true
    endpoint_public_access  = false
  }

  encryption_config {
    resources = ["secrets"]

    provider {
      key_arn = "arn:aws-us-gov:kms:us-gov-west-1:123456789012:key/1234abcd-12ab-34cd-56ef-1234567890ab"
    }
  }

  # EKS would otherwise make the log group itself, without retention or key.
  depends_on = [aws_cloudwatch_log_group.cluster]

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
