resource "aws_iam_role" "karpenter_apps" {
  name                 = "acme-dev-apps-karpenter"
  description          = "The nodes of the pool apps of acme-dev."
  path                 = "/platform/"
  permissions_boundary = "arn:aws:iam::111111111111:policy/corp-boundary"

  assume_role_policy = jsonencode({
    Version = "2012-10-17"
    Statement = [{
      Effect    = "Allow"
      Principal = { Service = "ec2.amazonaws.com" }
      Action    = "sts:AssumeRole"
    }]
  })
}

resource "aws_iam_role_policy_attachment" "karpenter_apps_AmazonEKSWorkerNodePolicy" {
  role       = aws_iam_role.karpenter_apps.name
  policy_arn = "arn:aws:iam::aws:policy/AmazonEKSWorkerNodePolicy"
}

resource "aws_iam_role_policy_attachment" "karpenter_apps_AmazonEC2ContainerRegistryPullOnly" {
  role       = aws_iam_role.karpenter_apps.name
  policy_arn = "arn:aws:iam::aws:policy/AmazonEC2ContainerRegistryPullOnly"
}

resource "aws_iam_instance_profile" "karpenter_apps" {
  name = "acme-dev-apps-karpenter"
  path = "/platform/"
  role = aws_iam_role.karpenter_apps.name
}

resource "aws_eks_access_entry" "karpenter_apps" {
  cluster_name  = aws_eks_cluster.this.name
  principal_arn = aws_iam_role.karpenter_apps.arn
  type          = "EC2_LINUX"
}

resource "aws_iam_role" "node_system" {
  name                 = "acme-dev-system-node"
  description          = "The nodes of the pool system of acme-dev."
  path                 = "/platform/"
  permissions_boundary = "arn:aws:iam::111111111111:policy/corp-boundary"

  assume_role_policy = jsonencode({
    Version = "2012-10-17"
    Statement = [{
      Effect    = "Allow"
      Principal = { Service = "ec2.amazonaws.com" }
      Action    = "sts:AssumeRole"
    }]
  })
}

resource "aws_iam_role_policy_attachment" "node_system_AmazonEKSWorkerNodePolicy" {
  role       = aws_iam_role.node_system.name
  policy_arn = "arn:aws:iam::aws:policy/AmazonEKSWorkerNodePolicy"
}

resource "aws_iam_role_policy_attachment" "node_system_AmazonEC2ContainerRegistryPullOnly" {
  role       = aws_iam_role.node_system.name
  policy_arn = "arn:aws:iam::aws:policy/AmazonEC2ContainerRegistryPullOnly"
}

resource "aws_iam_role_policy_attachment" "node_system_AmazonSSMManagedInstanceCore" {
  role       = aws_iam_role.node_system.name
  policy_arn = "arn:aws:iam::aws:policy/AmazonSSMManagedInstanceCore"
}

resource "aws_launch_template" "system" {
  name                   = "acme-dev-system"
  update_default_version = true

  user_data = base64encode(<<-EOT
    MIME-Version: 1.0
    Content-Type: multipart/mixed; boundary="BOUNDARY"

    --BOUNDARY
    Content-Type: application/node.eks.aws

    apiVersion: node.eks.aws/v1alpha1
    kind: NodeConfig
    spec:
      kubelet:
        config:
          shutdownGracePeriod: 30s

    --BOUNDARY
    Content-Type: text/x-shellscript; charset="utf-8"

    #!/bin/bash
    echo "booted on $(date) as $${HOSTNAME}" > /etc/motd

    --BOUNDARY--
  EOT
  )

  block_device_mappings {
    device_name = "/dev/xvda"

    ebs {
      volume_type           = "gp3"
      volume_size           = 50
      encrypted             = true
      kms_key_id            = aws_kms_key.volumes.arn
      delete_on_termination = true
    }
  }

  # One hop keeps pods from taking the node's role.
  metadata_options {
    http_endpoint               = "enabled"
    http_tokens                 = "required"
    http_put_response_hop_limit = 1
  }

  # The provider's default tags do not reach what Auto Scaling launches.
  tag_specifications {
    resource_type = "instance"
    tags          = merge(local.tags, { Name = "acme-dev-system" })
  }

  tag_specifications {
    resource_type = "volume"
    tags          = merge(local.tags, { Name = "acme-dev-system" })
  }

  tag_specifications {
    resource_type = "network-interface"
    tags          = merge(local.tags, { Name = "acme-dev-system" })
  }
}

resource "aws_eks_node_group" "system" {
  cluster_name           = aws_eks_cluster.this.name
  node_group_name_prefix = "system-"
  node_role_arn          = aws_iam_role.node_system.arn

  subnet_ids = [
    "subnet-0a000000000000011",
    "subnet-0a000000000000012",
    "subnet-0a000000000000013",
  ]

  # The reference upgrades the nodes with the control plane, and after it.
  version = aws_eks_cluster.this.version

  ami_type       = "AL2023_x86_64_STANDARD"
  capacity_type  = "ON_DEMAND"
  instance_types = ["m6i.large"]

  labels = { "eksgen/pool" = "system" }

  launch_template {
    id      = aws_launch_template.system.id
    version = aws_launch_template.system.latest_version
  }

  scaling_config {
    min_size     = 3
    desired_size = 3
    max_size     = 3
  }

  update_config {
    max_unavailable = 1
  }

  # Nodes are replaced in turn, so a large pool outlasts the default hour.
  timeouts {
    update = "6h"
  }

  tags = { "eksgen:pool" = "system" }

  # A node joins only with its policies, its access entry, a CNI and a route to AWS.
  depends_on = [
    aws_iam_role_policy_attachment.node_system_AmazonEKSWorkerNodePolicy,
    aws_iam_role_policy_attachment.node_system_AmazonEC2ContainerRegistryPullOnly,
    aws_iam_role_policy_attachment.node_system_AmazonSSMManagedInstanceCore,
    aws_eks_addon.eks_pod_identity_agent,
    aws_eks_addon.kube_proxy,
    aws_eks_addon.vpc_cni,
  ]

  lifecycle {
    create_before_destroy = true
  }
}
