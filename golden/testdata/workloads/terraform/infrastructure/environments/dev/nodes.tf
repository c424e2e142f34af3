resource "aws_iam_role" "karpenter_burst" {
  name        = "works-dev-burst-karpenter"
  description = "The nodes of the pool burst of works-dev."

  assume_role_policy = jsonencode({
    Version = "2012-10-17"
    Statement = [{
      Effect    = "Allow"
      Principal = { Service = "ec2.amazonaws.com" }
      Action    = "sts:AssumeRole"
    }]
  })
}

resource "aws_iam_role_policy_attachment" "karpenter_burst_AmazonEKSWorkerNodePolicy" {
  role       = aws_iam_role.karpenter_burst.name
  policy_arn = "arn:aws:iam::aws:policy/AmazonEKSWorkerNodePolicy"
}

resource "aws_iam_role_policy_attachment" "karpenter_burst_AmazonEC2ContainerRegistryPullOnly" {
  role       = aws_iam_role.karpenter_burst.name
  policy_arn = "arn:aws:iam::aws:policy/AmazonEC2ContainerRegistryPullOnly"
}

resource "aws_iam_role_policy_attachment" "karpenter_burst_AmazonEKS_CNI_Policy" {
  role       = aws_iam_role.karpenter_burst.name
  policy_arn = "arn:aws:iam::aws:policy/AmazonEKS_CNI_Policy"
}

resource "aws_iam_instance_profile" "karpenter_burst" {
  name = "works-dev-burst-karpenter"
  path = "/"
  role = aws_iam_role.karpenter_burst.name
}

resource "aws_eks_access_entry" "karpenter_burst" {
  cluster_name  = aws_eks_cluster.this.name
  principal_arn = aws_iam_role.karpenter_burst.arn
  type          = "EC2_LINUX"
}

resource "aws_iam_role" "node_system" {
  name        = "works-dev-system-node"
  description = "The nodes of the pool system of works-dev."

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

resource "aws_iam_role_policy_attachment" "node_system_AmazonEKS_CNI_Policy" {
  role       = aws_iam_role.node_system.name
  policy_arn = "arn:aws:iam::aws:policy/AmazonEKS_CNI_Policy"
}

resource "aws_launch_template" "system" {
  name                   = "works-dev-system"
  update_default_version = true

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
    tags          = merge(local.tags, { Name = "works-dev-system" })
  }

  tag_specifications {
    resource_type = "volume"
    tags          = merge(local.tags, { Name = "works-dev-system" })
  }

  tag_specifications {
    resource_type = "network-interface"
    tags          = merge(local.tags, { Name = "works-dev-system" })
  }
}

resource "aws_eks_node_group" "system" {
  cluster_name           = aws_eks_cluster.this.name
  node_group_name_prefix = "system-"
  node_role_arn          = aws_iam_role.node_system.arn

  subnet_ids = [aws_subnet.private_euw1_az1.id, aws_subnet.private_euw1_az2.id]

  # The reference upgrades the nodes with the control plane, and after it.
  version = aws_eks_cluster.this.version

  ami_type       = "AL2023_x86_64_STANDARD"
  capacity_type  = "ON_DEMAND"
  instance_types = ["m6i.2xlarge"]

  labels = { "eksgen/pool" = "system" }

  launch_template {
    id      = aws_launch_template.system.id
    version = aws_launch_template.system.latest_version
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

  tags = { "eksgen:pool" = "system" }

  # A node joins only with its policies, its access entry, a CNI and a route to AWS.
  depends_on = [
    aws_iam_role_policy_attachment.node_system_AmazonEKSWorkerNodePolicy,
    aws_iam_role_policy_attachment.node_system_AmazonEC2ContainerRegistryPullOnly,
    aws_iam_role_policy_attachment.node_system_AmazonEKS_CNI_Policy,
    aws_eks_addon.eks_pod_identity_agent,
    aws_eks_addon.kube_proxy,
    aws_eks_addon.vpc_cni,
    aws_route_table_association.private_euw1_az1,
    aws_route.private_euw1_az1,
    aws_route_table_association.private_euw1_az2,
    aws_route.private_euw1_az2,
    aws_vpc_endpoint.s3,
  ]

  lifecycle {
    create_before_destroy = true
  }
}
