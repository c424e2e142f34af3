resource "aws_kms_key" "cluster" {
  description             = "acme-dev: Kubernetes API data"
  enable_key_rotation     = true
  deletion_window_in_days = 30

  # Roles get the key through their own IAM policies.
  policy = jsonencode({
    Version = "2012-10-17"
    Statement = [{
      Sid       = "DelegateToIAM"
      Effect    = "Allow"
      Principal = { AWS = "arn:aws:iam::111111111111:root" }
      Action    = "kms:*"
      Resource  = "*"
    }]
  })

  tags = { Name = "acme-dev-cluster" }
}

resource "aws_kms_alias" "cluster" {
  name          = "alias/acme-dev-cluster"
  target_key_id = aws_kms_key.cluster.key_id
}

resource "aws_kms_key" "data" {
  description             = "acme-dev: buckets and registries"
  enable_key_rotation     = true
  deletion_window_in_days = 30

  # Roles get the key through their own IAM policies.
  policy = jsonencode({
    Version = "2012-10-17"
    Statement = [{
      Sid       = "DelegateToIAM"
      Effect    = "Allow"
      Principal = { AWS = "arn:aws:iam::111111111111:root" }
      Action    = "kms:*"
      Resource  = "*"
    }]
  })

  tags = { Name = "acme-dev-data" }
}

resource "aws_kms_alias" "data" {
  name          = "alias/acme-dev-data"
  target_key_id = aws_kms_key.data.key_id
}

resource "aws_kms_key" "logs" {
  description             = "acme-dev: control-plane and flow logs"
  enable_key_rotation     = true
  deletion_window_in_days = 30

  # The log groups' ARNs are written out, since references to them would be a cycle.
  policy = jsonencode({
    Version = "2012-10-17"
    Statement = [
      {
        Sid       = "DelegateToIAM"
        Effect    = "Allow"
        Principal = { AWS = "arn:aws:iam::111111111111:root" }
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
            "kms:EncryptionContext:aws:logs:arn" = "arn:aws:logs:eu-west-1:111111111111:log-group:/aws/eks/acme-dev/cluster"
          }
        }
      },
    ]
  })

  tags = { Name = "acme-dev-logs" }
}

resource "aws_kms_alias" "logs" {
  name          = "alias/acme-dev-logs"
  target_key_id = aws_kms_key.logs.key_id
}

resource "aws_kms_key" "volumes" {
  description             = "acme-dev: node disks and persistent volumes"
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
        Principal = { AWS = "arn:aws:iam::111111111111:root" }
        Action    = "kms:*"
        Resource  = "*"
      },
      {
        Sid    = "UseVolumeKey"
        Effect = "Allow"
        Principal = {
          AWS = "arn:aws:iam::111111111111:role/aws-service-role/autoscaling.amazonaws.com/AWSServiceRoleForAutoScaling"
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
          AWS = "arn:aws:iam::111111111111:role/aws-service-role/autoscaling.amazonaws.com/AWSServiceRoleForAutoScaling"
        }
        Action    = "kms:CreateGrant"
        Resource  = "*"
        Condition = { Bool = { "kms:GrantIsForAWSResource" = "true" } }
      },
    ]
  })

  tags = { Name = "acme-dev-volumes" }
}

resource "aws_kms_alias" "volumes" {
  name          = "alias/acme-dev-volumes"
  target_key_id = aws_kms_key.volumes.key_id
}
