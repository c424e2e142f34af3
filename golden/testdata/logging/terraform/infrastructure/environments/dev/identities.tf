resource "aws_iam_openid_connect_provider" "this" {
  url            = aws_eks_cluster.this.identity[0].oidc[0].issuer
  client_id_list = ["sts.amazonaws.com"]
}

resource "aws_iam_role" "workload_aws_ebs_csi_driver" {
  name        = "logging-dev-aws-ebs-csi-driver"
  description = "The service account kube-system/ebs-csi-controller-sa of logging-dev."

  assume_role_policy = jsonencode({
    Version = "2012-10-17"
    Statement = [{
      Effect    = "Allow"
      Principal = { Service = "pods.eks.amazonaws.com" }
      Action    = ["sts:AssumeRole", "sts:TagSession"]
      Condition = {
        StringEquals = {
          "aws:RequestTag/eks-cluster-arn"            = "arn:aws:eks:eu-west-2:123456789012:cluster/logging-dev"
          "aws:RequestTag/kubernetes-namespace"       = "kube-system"
          "aws:RequestTag/kubernetes-service-account" = "ebs-csi-controller-sa"
        }
      }
    }]
  })
}

resource "aws_iam_role_policy_attachment" "workload_aws_ebs_csi_driver_AmazonEBSCSIDriverPolicy" {
  role       = aws_iam_role.workload_aws_ebs_csi_driver.name
  policy_arn = "arn:aws:iam::aws:policy/service-role/AmazonEBSCSIDriverPolicy"
}

resource "aws_iam_role_policy" "workload_aws_ebs_csi_driver" {
  name = "eksgen"
  role = aws_iam_role.workload_aws_ebs_csi_driver.name

  policy = jsonencode({
    Version = "2012-10-17"
    Statement = [
      {
        Sid    = "UseVolumeKey"
        Effect = "Allow"
        Action = [
          "kms:Encrypt",
          "kms:Decrypt",
          "kms:ReEncrypt*",
          "kms:GenerateDataKey*",
          "kms:DescribeKey",
        ]
        Resource = aws_kms_key.volumes.arn
      },
      {
        Sid       = "GrantVolumeKey"
        Effect    = "Allow"
        Action    = "kms:CreateGrant"
        Resource  = aws_kms_key.volumes.arn
        Condition = { Bool = { "kms:GrantIsForAWSResource" = "true" } }
      },
    ]
  })
}

resource "aws_iam_role" "workload_aws_load_balancer_controller" {
  name        = "logging-dev-aws-load-balancer-controller"
  description = "The service account kube-system/aws-load-balancer-controller of logging-dev."

  assume_role_policy = jsonencode({
    Version = "2012-10-17"
    Statement = [{
      Effect    = "Allow"
      Principal = { Service = "pods.eks.amazonaws.com" }
      Action    = ["sts:AssumeRole", "sts:TagSession"]
      Condition = {
        StringEquals = {
          "aws:RequestTag/eks-cluster-arn"            = "arn:aws:eks:eu-west-2:123456789012:cluster/logging-dev"
          "aws:RequestTag/kubernetes-namespace"       = "kube-system"
          "aws:RequestTag/kubernetes-service-account" = "aws-load-balancer-controller"
        }
      }
    }]
  })
}

resource "aws_iam_role_policy" "workload_aws_load_balancer_controller" {
  name = "eksgen"
  role = aws_iam_role.workload_aws_load_balancer_controller.name

  policy = jsonencode({
    Version = "2012-10-17"
    Statement = [
      {
        Sid      = "CreateServiceLinkedRole"
        Effect   = "Allow"
        Action   = "iam:CreateServiceLinkedRole"
        Resource = "*"
        Condition = {
          StringEquals = { "iam:AWSServiceName" = "elasticloadbalancing.amazonaws.com" }
        }
      },
      {
        Sid    = "ReadNetwork"
        Effect = "Allow"
        Action = [
          "ec2:DescribeAccountAttributes",
          "ec2:DescribeAddresses",
          "ec2:DescribeAvailabilityZones",
          "ec2:DescribeCoipPools",
          "ec2:DescribeInstances",
          "ec2:DescribeInternetGateways",
          "ec2:DescribeIpamPools",
          "ec2:DescribeNetworkInterfaces",
          "ec2:DescribeRouteTables",
          "ec2:DescribeSecurityGroups",
          "ec2:DescribeSubnets",
          "ec2:DescribeTags",
          "ec2:DescribeVpcPeeringConnections",
          "ec2:DescribeVpcs",
          "ec2:GetCoipPoolUsage",
          "ec2:GetSecurityGroupsForVpc",
        ]
        Resource = "*"
      },
      {
        Sid    = "ReadLoadBalancers"
        Effect = "Allow"
        Action = [
          "elasticloadbalancing:DescribeCapacityReservation",
          "elasticloadbalancing:DescribeListenerAttributes",
          "elasticloadbalancing:DescribeListenerCertificates",
          "elasticloadbalancing:DescribeListeners",
          "elasticloadbalancing:DescribeLoadBalancerAttributes",
          "elasticloadbalancing:DescribeLoadBalancers",
          "elasticloadbalancing:DescribeRules",
          "elasticloadbalancing:DescribeSSLPolicies",
          "elasticloadbalancing:DescribeTags",
          "elasticloadbalancing:DescribeTargetGroupAttributes",
          "elasticloadbalancing:DescribeTargetGroups",
          "elasticloadbalancing:DescribeTargetHealth",
          "elasticloadbalancing:DescribeTrustStores",
        ]
        Resource = "*"
      },
      {
        Sid    = "ReadCertificates"
        Effect = "Allow"
        Action = [
          "acm:DescribeCertificate",
          "acm:ListCertificates",
          "cognito-idp:DescribeUserPoolClient",
          "iam:GetServerCertificate",
          "iam:ListServerCertificates",
        ]
        Resource = "*"
      },
      {
        Sid      = "OpenNodePorts"
        Effect   = "Allow"
        Action   = ["ec2:AuthorizeSecurityGroupIngress", "ec2:RevokeSecurityGroupIngress"]
        Resource = "*"
        Condition = {
          ArnLike = { "ec2:Vpc" = "arn:aws:ec2:eu-west-2:*:vpc/${aws_vpc.this.id}" }
        }
      },
      {
        Sid      = "CreateGroups"
        Effect   = "Allow"
        Action   = "ec2:CreateSecurityGroup"
        Resource = "*"
      },
      {
        Sid      = "TagNewGroups"
        Effect   = "Allow"
        Action   = "ec2:CreateTags"
        Resource = "arn:aws:ec2:eu-west-2:123456789012:security-group/*"
        Condition = {
          StringEquals = {
            "aws:RequestTag/elbv2.k8s.aws/cluster" = "logging-dev"
            "ec2:CreateAction"                     = "CreateSecurityGroup"
          }
        }
      },
      {
        Sid      = "RetagOwnGroups"
        Effect   = "Allow"
        Action   = ["ec2:CreateTags", "ec2:DeleteTags"]
        Resource = "arn:aws:ec2:eu-west-2:123456789012:security-group/*"
        Condition = {
          Null         = { "aws:RequestTag/elbv2.k8s.aws/cluster" = "true" }
          StringEquals = { "aws:ResourceTag/elbv2.k8s.aws/cluster" = "logging-dev" }
        }
      },
      {
        Sid    = "ChangeOwnGroups"
        Effect = "Allow"
        Action = [
          "ec2:AuthorizeSecurityGroupIngress",
          "ec2:DeleteSecurityGroup",
          "ec2:RevokeSecurityGroupIngress",
        ]
        Resource = "*"
        Condition = {
          StringEquals = { "aws:ResourceTag/elbv2.k8s.aws/cluster" = "logging-dev" }
        }
      },
      {
        Sid    = "CreateLoadBalancers"
        Effect = "Allow"
        Action = [
          "elasticloadbalancing:CreateLoadBalancer",
          "elasticloadbalancing:CreateTargetGroup",
        ]
        Resource = "*"
        Condition = {
          StringEquals = { "aws:RequestTag/elbv2.k8s.aws/cluster" = "logging-dev" }
        }
      },
      {
        Sid    = "TagNewLoadBalancers"
        Effect = "Allow"
        Action = "elasticloadbalancing:AddTags"
        Resource = [
          "arn:aws:elasticloadbalancing:eu-west-2:123456789012:targetgroup/*",
          "arn:aws:elasticloadbalancing:eu-west-2:123456789012:loadbalancer/*",
        ]
        Condition = {
          StringEquals = {
            "aws:RequestTag/elbv2.k8s.aws/cluster" = "logging-dev"
            "elasticloadbalancing:CreateAction"    = ["CreateLoadBalancer", "CreateTargetGroup"]
          }
        }
      },
      {
        Sid    = "RetagOwnLoadBalancers"
        Effect = "Allow"
        Action = ["elasticloadbalancing:AddTags", "elasticloadbalancing:RemoveTags"]
        Resource = [
          "arn:aws:elasticloadbalancing:eu-west-2:123456789012:targetgroup/*",
          "arn:aws:elasticloadbalancing:eu-west-2:123456789012:loadbalancer/*",
        ]
        Condition = {
          Null         = { "aws:RequestTag/elbv2.k8s.aws/cluster" = "true" }
          StringEquals = { "aws:ResourceTag/elbv2.k8s.aws/cluster" = "logging-dev" }
        }
      },
      {
        Sid    = "ChangeOwnLoadBalancers"
        Effect = "Allow"
        Action = [
          "elasticloadbalancing:DeleteLoadBalancer",
          "elasticloadbalancing:DeleteTargetGroup",
          "elasticloadbalancing:ModifyCapacityReservation",
          "elasticloadbalancing:ModifyIpPools",
          "elasticloadbalancing:ModifyListenerAttributes",
          "elasticloadbalancing:ModifyLoadBalancerAttributes",
          "elasticloadbalancing:ModifyTargetGroup",
          "elasticloadbalancing:ModifyTargetGroupAttributes",
          "elasticloadbalancing:SetIpAddressType",
          "elasticloadbalancing:SetSecurityGroups",
          "elasticloadbalancing:SetSubnets",
        ]
        Resource = "*"
        Condition = {
          StringEquals = { "aws:ResourceTag/elbv2.k8s.aws/cluster" = "logging-dev" }
        }
      },
      {
        Sid    = "ChangeListeners"
        Effect = "Allow"
        Action = [
          "elasticloadbalancing:AddListenerCertificates",
          "elasticloadbalancing:CreateListener",
          "elasticloadbalancing:CreateRule",
          "elasticloadbalancing:DeleteListener",
          "elasticloadbalancing:DeleteRule",
          "elasticloadbalancing:ModifyListener",
          "elasticloadbalancing:ModifyRule",
          "elasticloadbalancing:RemoveListenerCertificates",
          "elasticloadbalancing:SetRulePriorities",
          "elasticloadbalancing:SetWebAcl",
        ]
        Resource  = "*"
        Condition = { StringEquals = { "aws:RequestedRegion" = "eu-west-2" } }
      },
      {
        Sid    = "TagListeners"
        Effect = "Allow"
        Action = ["elasticloadbalancing:AddTags", "elasticloadbalancing:RemoveTags"]
        Resource = [
          "arn:aws:elasticloadbalancing:eu-west-2:123456789012:listener/*",
          "arn:aws:elasticloadbalancing:eu-west-2:123456789012:listener-rule/*",
        ]
      },
      {
        Sid    = "RegisterTargets"
        Effect = "Allow"
        Action = [
          "elasticloadbalancing:DeregisterTargets",
          "elasticloadbalancing:RegisterTargets",
        ]
        Resource = "arn:aws:elasticloadbalancing:eu-west-2:123456789012:targetgroup/*"
      },
      {
        Sid    = "AttachFirewalls"
        Effect = "Allow"
        Action = [
          "waf-regional:AssociateWebACL",
          "waf-regional:DisassociateWebACL",
          "waf-regional:GetWebACL",
          "waf-regional:GetWebACLForResource",
          "wafv2:AssociateWebACL",
          "wafv2:DisassociateWebACL",
          "wafv2:GetWebACL",
          "wafv2:GetWebACLForResource",
        ]
        Resource = "*"
      },
      {
        Sid    = "Shield"
        Effect = "Allow"
        Action = [
          "shield:CreateProtection",
          "shield:DeleteProtection",
          "shield:DescribeProtection",
          "shield:GetSubscriptionState",
        ]
        Resource = "*"
      },
    ]
  })
}

resource "aws_iam_role" "workload_cert_manager" {
  name        = "logging-dev-cert-manager"
  description = "The service account cert-manager/cert-manager of logging-dev."

  assume_role_policy = jsonencode({
    Version = "2012-10-17"
    Statement = [{
      Effect    = "Allow"
      Principal = { Service = "pods.eks.amazonaws.com" }
      Action    = ["sts:AssumeRole", "sts:TagSession"]
      Condition = {
        StringEquals = {
          "aws:RequestTag/eks-cluster-arn"            = "arn:aws:eks:eu-west-2:123456789012:cluster/logging-dev"
          "aws:RequestTag/kubernetes-namespace"       = "cert-manager"
          "aws:RequestTag/kubernetes-service-account" = "cert-manager"
        }
      }
    }]
  })
}

resource "aws_iam_role_policy" "workload_cert_manager" {
  name = "eksgen"
  role = aws_iam_role.workload_cert_manager.name

  policy = jsonencode({
    Version = "2012-10-17"
    Statement = [
      {
        Sid      = "AnswerChallenges"
        Effect   = "Allow"
        Action   = "route53:ChangeResourceRecordSets"
        Resource = "arn:aws:route53:::hostedzone/Z0123456789ABCDEFGHIJ"
        Condition = {
          "ForAllValues:StringEquals" = { "route53:ChangeResourceRecordSetsRecordTypes" = "TXT" }
          "ForAllValues:StringLike" = {
            "route53:ChangeResourceRecordSetsNormalizedRecordNames" = [
              "_acme-challenge.dev.logging.example.com",
              "_acme-challenge.*.dev.logging.example.com",
            ]
          }
        }
      },
      {
        Sid      = "ReadZone"
        Effect   = "Allow"
        Action   = "route53:ListResourceRecordSets"
        Resource = "arn:aws:route53:::hostedzone/Z0123456789ABCDEFGHIJ"
      },
      {
        Sid      = "AwaitChanges"
        Effect   = "Allow"
        Action   = "route53:GetChange"
        Resource = "arn:aws:route53:::change/*"
      },
    ]
  })
}

# The deploy script makes the access key and pipes it into the Secret elasticsearch-aws-keys, so
# that no state holds it.
resource "aws_iam_user" "workload_elasticsearch" {
  name = "logging-dev-elasticsearch"

  # Deletes that key with the user.
  force_destroy = true
}

resource "aws_iam_policy" "workload_elasticsearch" {
  name = "logging-dev-elasticsearch"
  path = "/"

  policy = jsonencode({
    Version = "2012-10-17"
    Statement = [
      {
        Effect = "Allow"
        Action = [
          "s3:GetBucketLocation",
          "s3:ListBucket",
          "s3:ListBucketMultipartUploads",
          "s3:ListBucketVersions",
        ]
        Resource = "arn:aws:s3:::logging-dev-snapshots-123456789012"
      },
      {
        Effect = "Allow"
        Action = [
          "s3:GetObject",
          "s3:PutObject",
          "s3:DeleteObject",
          "s3:AbortMultipartUpload",
          "s3:ListMultipartUploadParts",
        ]
        Resource = "arn:aws:s3:::logging-dev-snapshots-123456789012/*"
      },
      {
        Effect    = "Allow"
        Action    = ["kms:Decrypt", "kms:GenerateDataKey"]
        Resource  = aws_kms_key.data.arn
        Condition = { StringEquals = { "kms:ViaService" = "s3.eu-west-2.amazonaws.com" } }
      },
    ]
  })
}

resource "aws_iam_user_policy_attachment" "workload_elasticsearch" {
  user       = aws_iam_user.workload_elasticsearch.name
  policy_arn = aws_iam_policy.workload_elasticsearch.arn
}

resource "aws_iam_role" "workload_external_dns" {
  name        = "logging-dev-external-dns"
  description = "The service account external-dns/external-dns of logging-dev."

  assume_role_policy = jsonencode({
    Version = "2012-10-17"
    Statement = [{
      Effect    = "Allow"
      Principal = { Federated = aws_iam_openid_connect_provider.this.arn }
      Action    = "sts:AssumeRoleWithWebIdentity"
      Condition = {
        StringEquals = {
          "${trimprefix(aws_iam_openid_connect_provider.this.url, "https://")}:aud" = "sts.amazonaws.com"
          "${trimprefix(aws_iam_openid_connect_provider.this.url, "https://")}:sub" = "system:serviceaccount:external-dns:external-dns"
        }
      }
    }]
  })
}

resource "aws_iam_role_policy" "workload_external_dns" {
  name = "eksgen"
  role = aws_iam_role.workload_external_dns.name

  policy = jsonencode({
    Version = "2012-10-17"
    Statement = [
      {
        Sid      = "ChangeRecords"
        Effect   = "Allow"
        Action   = "route53:ChangeResourceRecordSets"
        Resource = "arn:aws:route53:::hostedzone/Z0123456789ABCDEFGHIJ"
        Condition = {
          "ForAllValues:StringEquals" = {
            "route53:ChangeResourceRecordSetsRecordTypes" = ["A", "AAAA", "CNAME", "TXT"]
          }
          "ForAllValues:StringLike" = {
            "route53:ChangeResourceRecordSetsNormalizedRecordNames" = ["dev.logging.example.com", "*.dev.logging.example.com"]
          }
        }
      },
      {
        Sid      = "ReadZone"
        Effect   = "Allow"
        Action   = ["route53:ListResourceRecordSets", "route53:ListTagsForResources"]
        Resource = "arn:aws:route53:::hostedzone/Z0123456789ABCDEFGHIJ"
      },
      {
        Sid      = "FindZone"
        Effect   = "Allow"
        Action   = "route53:ListHostedZones"
        Resource = "*"
      },
    ]
  })
}

resource "aws_iam_role" "workload_vault" {
  name        = "logging-dev-vault"
  description = "The service account vault/vault of logging-dev."

  assume_role_policy = jsonencode({
    Version = "2012-10-17"
    Statement = [{
      Effect    = "Allow"
      Principal = { Service = "pods.eks.amazonaws.com" }
      Action    = ["sts:AssumeRole", "sts:TagSession"]
      Condition = {
        StringEquals = {
          "aws:RequestTag/eks-cluster-arn"            = "arn:aws:eks:eu-west-2:123456789012:cluster/logging-dev"
          "aws:RequestTag/kubernetes-namespace"       = "vault"
          "aws:RequestTag/kubernetes-service-account" = "vault"
        }
      }
    }]
  })
}

resource "aws_iam_role_policy" "workload_vault" {
  name = "eksgen"
  role = aws_iam_role.workload_vault.name

  policy = jsonencode({
    Version = "2012-10-17"
    Statement = [{
      Sid      = "Unseal"
      Effect   = "Allow"
      Action   = ["kms:Encrypt", "kms:Decrypt", "kms:DescribeKey"]
      Resource = aws_kms_key.vault.arn
    }]
  })
}

resource "aws_iam_role" "workload_order_api" {
  name        = "logging-dev-order-api"
  description = "The service account applications/order-api of logging-dev."

  assume_role_policy = jsonencode({
    Version = "2012-10-17"
    Statement = [{
      Effect    = "Allow"
      Principal = { Service = "pods.eks.amazonaws.com" }
      Action    = ["sts:AssumeRole", "sts:TagSession"]
      Condition = {
        StringEquals = {
          "aws:RequestTag/eks-cluster-arn"            = "arn:aws:eks:eu-west-2:123456789012:cluster/logging-dev"
          "aws:RequestTag/kubernetes-namespace"       = "applications"
          "aws:RequestTag/kubernetes-service-account" = "order-api"
        }
      }
    }]
  })
}

resource "aws_iam_role_policy" "workload_order_api" {
  name = "eksgen"
  role = aws_iam_role.workload_order_api.name

  policy = jsonencode({
    Version = "2012-10-17"
    Statement = [
      {
        Effect = "Allow"
        Action = [
          "s3:GetBucketLocation",
          "s3:ListBucket",
          "s3:ListBucketMultipartUploads",
          "s3:ListBucketVersions",
        ]
        Resource = "arn:aws:s3:::logging-dev-exports-123456789012"
      },
      {
        Effect = "Allow"
        Action = [
          "s3:GetObject",
          "s3:PutObject",
          "s3:DeleteObject",
          "s3:AbortMultipartUpload",
          "s3:ListMultipartUploadParts",
        ]
        Resource = "arn:aws:s3:::logging-dev-exports-123456789012/*"
      },
      {
        Effect    = "Allow"
        Action    = ["kms:Decrypt", "kms:GenerateDataKey"]
        Resource  = aws_kms_key.data.arn
        Condition = { StringEquals = { "kms:ViaService" = "s3.eu-west-2.amazonaws.com" } }
      },
    ]
  })
}

resource "aws_eks_pod_identity_association" "aws_load_balancer_controller" {
  cluster_name    = aws_eks_cluster.this.name
  namespace       = "kube-system"
  service_account = "aws-load-balancer-controller"
  role_arn        = aws_iam_role.workload_aws_load_balancer_controller.arn

  depends_on = [aws_iam_role_policy.workload_aws_load_balancer_controller]
}

resource "aws_eks_pod_identity_association" "cert_manager" {
  cluster_name    = aws_eks_cluster.this.name
  namespace       = "cert-manager"
  service_account = "cert-manager"
  role_arn        = aws_iam_role.workload_cert_manager.arn

  depends_on = [aws_iam_role_policy.workload_cert_manager]
}

resource "aws_eks_pod_identity_association" "vault" {
  cluster_name    = aws_eks_cluster.this.name
  namespace       = "vault"
  service_account = "vault"
  role_arn        = aws_iam_role.workload_vault.arn

  depends_on = [aws_iam_role_policy.workload_vault]
}

resource "aws_eks_pod_identity_association" "order_api" {
  cluster_name    = aws_eks_cluster.this.name
  namespace       = "applications"
  service_account = "order-api"
  role_arn        = aws_iam_role.workload_order_api.arn

  depends_on = [aws_iam_role_policy.workload_order_api]
}
