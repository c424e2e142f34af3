resource "aws_kms_key" "cluster" {
  description             = "works-dev: Kubernetes API data"
  enable_key_rotation     = true
  deletion_window_in_days = 30

  # Roles get the key through their own IAM policies.
  policy = jsonencode({
    Version = "2012-10-17"
    Statement = [{
      Sid       = "DelegateToIAM"
      Effect    = "Allow"
      Principal = { AWS = "arn:aws:iam::123456789012:root" }
      Action    = "kms:*"
      Resource  = "*"
    }]
  })

  tags = { Name = "works-dev-cluster" }
}

resource "aws_kms_alias" "cluster" {
  name          = "alias/works-dev-cluster"
  target_key_id = aws_kms_key.cluster.key_id
}

resource "aws_kms_key" "data" {
  description             = "works-dev: buckets and registries"
  enable_key_rotation     = true
  deletion_window_in_days = 30

  # Roles get the key through their own IAM policies.
  policy = jsonencode({
    Version = "2012-10-17"
    Statement = [{
      Sid       = "DelegateToIAM"
      Effect    = "Allow"
      Principal = { AWS = "arn:aws:iam::123456789012:root" }
      Action    = "kms:*"
      Resource  = "*"
    }]
  })

  tags = { Name = "works-dev-data" }
}

resource "aws_kms_alias" "data" {
  name          = "alias/works-dev-data"
  target_key_id = aws_kms_key.data.key_id
}

resource "aws_kms_key" "logs" {
  description             = "works-dev: control-plane and flow logs"
  enable_key_rotation     = true
  deletion_window_in_days = 30

  # The log groups' ARNs are written out, since references to them would be a cycle.
  policy = jsonencode({
    Version = "2012-10-17"
    Statement = [
      {
        Sid       = "DelegateToIAM"
        Effect    = "Allow"
        Principal = { AWS = "arn:aws:iam::123456789012:root" }
        Action    = "kms:*"
        Resource  = "*"
      },
      {
        Sid       = "EncryptLogGroups"
        Effect    = "Allow"
        Principal = { Service = "logs.eu-west-1.amazonaws.com" }
        Action = [
          "kms:Encrypt",
          "kms:Decrypt",
          "kms:ReEncrypt*",
          "kms:GenerateDataKey*",
          "kms:Describe*",
        ]
        Resource = "*"
        Condition = {
          ArnEquals = {
            "kms:EncryptionContext:aws:logs:arn" = [
              "arn:aws:logs:eu-west-1:123456789012:log-group:/aws/eks/works-dev/cluster",
              "arn:aws:logs:eu-west-1:123456789012:log-group:/aws/vpc/works-dev/flow-logs",
            ]
          }
        }
      },
    ]
  })

  tags = { Name = "works-dev-logs" }
}

resource "aws_kms_alias" "logs" {
  name          = "alias/works-dev-logs"
  target_key_id = aws_kms_key.logs.key_id
}

resource "aws_kms_key" "vault" {
  description             = "works-dev: Vault's root key (auto-unseal)"
  enable_key_rotation     = true
  deletion_window_in_days = 30

  # Roles get the key through their own IAM policies.
  policy = jsonencode({
    Version = "2012-10-17"
    Statement = [{
      Sid       = "DelegateToIAM"
      Effect    = "Allow"
      Principal = { AWS = "arn:aws:iam::123456789012:root" }
      Action    = "kms:*"
      Resource  = "*"
    }]
  })

  tags = { Name = "works-dev-vault" }
}

resource "aws_kms_alias" "vault" {
  name          = "alias/works-dev-vault"
  target_key_id = aws_kms_key.vault.key_id
}

resource "aws_kms_key" "volumes" {
  description             = "works-dev: node disks and persistent volumes"
  enable_key_rotation     = true
  deletion_window_in_days = 30

  # Auto Scaling launches the nodes, and its service-linked role can get the key only here. The
  # role must already exist; the deploy script sees to that.
  policy = jsonencode({
    Version = "2012-10-17"
    Statement = [
      {
        Sid       = "DelegateToIAM"
        Effect    = "Allow"
        Principal = { AWS = "arn:aws:iam::123456789012:root" }
        Action    = "kms:*"
        Resource  = "*"
      },
      {
        Sid    = "UseVolumeKey"
        Effect = "Allow"
        Principal = {
          AWS = "arn:aws:iam::123456789012:role/aws-service-role/autoscaling.amazonaws.com/AWSServiceRoleForAutoScaling"
        }
        Action = [
          "kms:Encrypt",
          "kms:Decrypt",
          "kms:ReEncrypt*",
          "kms:GenerateDataKey*",
          "kms:DescribeKey",
        ]
        Resource = "*"
      },
      {
        Sid    = "GrantVolumeKey"
        Effect = "Allow"
        Principal = {
          AWS = "arn:aws:iam::123456789012:role/aws-service-role/autoscaling.amazonaws.com/AWSServiceRoleForAutoScaling"
        }
        Action    = "kms:CreateGrant"
        Resource  = "*"
        Condition = { Bool = { "kms:GrantIsForAWSResource" = "true" } }
      },
    ]
  })

  tags = { Name = "works-dev-volumes" }
}

resource "aws_kms_alias" "volumes" {
  name          = "alias/works-dev-volumes"
  target_key_id = aws_kms_key.volumes.key_id
}
