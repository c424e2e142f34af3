resource "aws_iam_role" "node_general" {
  name                 = "agency-gov-general-node"
  description          = "The nodes of the pool general of agency-gov."
  path                 = "/eks/"
  permissions_boundary = "arn:aws-us-gov:iam::123456789012:policy/boundary"

  assume_role_policy = jsonencode({
    Version = "2012-10-17"
    Statement = [{
      Effect    = "Allow"
      Principal = { Service = "ec2.amazonaws.com" }
      Action    = "sts:AssumeRole"
    }]
  })
}

resource "aws_iam_role_policy_attachment" "node_general_AmazonEKSWorkerNodePolicy" {
  role       = aws_iam_role.node_general.name
  policy_arn = "arn:aws-us-gov:iam::aws:policy/AmazonEKSWorkerNodePolicy"
}

resource "aws_iam_role_policy_attachment" "node_general_AmazonEC2ContainerRegistryPullOnly" {
  role       = aws_iam_role.node_general.name
  policy_arn = "arn:aws-us-gov:iam::aws:policy/AmazonEC2ContainerRegistryPullOnly"
}

resource "aws_launch_template" "general" {
  name                   = "agency-gov-general"
  update_default_version = true

  # Once a template names any group, EKS no longer adds the cluster's.
  vpc_security_group_ids = [
    aws_eks_cluster.this.vpc_config[0].cluster_security_group_id,
    "sg-0123456789abcdef0",
  ]

  block_device_mappings {
    device_name = "/dev/xvda"

    ebs {
      volume_type           = "gp3"
      encrypted             = true
      kms_key_id            = aws_kms_key.volumes.arn
      delete_on_termination = true
    }
  }

  block_device_mappings {
    device_name = "/dev/xvdb"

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
    tags          = merge(local.tags, { Name = "agency-gov-general" })
  }

  tag_specifications {
    resource_type = "volume"
    tags          = merge(local.tags, { Name = "agency-gov-general" })
  }

  tag_specifications {
    resource_type = "network-interface"
    tags          = merge(local.tags, { Name = "agency-gov-general" })
  }
}

resource "aws_eks_node_group" "general" {
  cluster_name           = aws_eks_cluster.this.name
  node_group_name_prefix = "general-"
  node_role_arn          = aws_iam_role.node_general.arn

  subnet_ids = ["subnet-0a000000000000001", "subnet-0a000000000000002"]

  # The reference upgrades the nodes with the control plane, and after it.
  version = aws_eks_cluster.this.version

  ami_type       = "BOTTLEROCKET_x86_64"
  capacity_type  = "ON_DEMAND"
  instance_types = ["m6i.large"]

  labels = { "eksgen/pool" = "general" }

  launch_template {
    id      = aws_launch_template.general.id
    version = aws_launch_template.general.latest_version
  }

  scaling_config {
    min_size     = 2
    desired_size = 2
    max_size     = 2
  }

  update_config {
    max_unavailable = 1
  }

  # Nodes are replaced in turn, so a large pool outlasts the default hour.
  timeouts {
    update = "6h"
  }

  tags = { "eksgen:pool" = "general" }

  # A node joins only with its policies, its access entry, a CNI and a route to AWS.
  depends_on = [
    aws_iam_role_policy_attachment.node_general_AmazonEKSWorkerNodePolicy,
    aws_iam_role_policy_attachment.node_general_AmazonEC2ContainerRegistryPullOnly,
    aws_eks_addon.kube_proxy,
    aws_eks_addon.vpc_cni,
  ]

  lifecycle {
    create_before_destroy = true
  }
}
