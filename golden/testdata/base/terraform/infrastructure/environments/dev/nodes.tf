resource "aws_iam_role" "node_general" {
  name        = "shop-dev-general-node"
  description = "The nodes of the pool general of shop-dev."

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
  policy_arn = "arn:aws:iam::aws:policy/AmazonEKSWorkerNodePolicy"
}

resource "aws_iam_role_policy_attachment" "node_general_AmazonEC2ContainerRegistryPullOnly" {
  role       = aws_iam_role.node_general.name
  policy_arn = "arn:aws:iam::aws:policy/AmazonEC2ContainerRegistryPullOnly"
}

resource "aws_iam_role_policy_attachment" "node_general_AmazonEKS_CNI_Policy" {
  role       = aws_iam_role.node_general.name
  policy_arn = "arn:aws:iam::aws:policy/AmazonEKS_CNI_Policy"
}

resource "aws_launch_template" "general" {
  name                   = "shop-dev-general"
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
    tags          = merge(local.tags, { Name = "shop-dev-general" })
  }

  tag_specifications {
    resource_type = "volume"
    tags          = merge(local.tags, { Name = "shop-dev-general" })
  }

  tag_specifications {
    resource_type = "network-interface"
    tags          = merge(local.tags, { Name = "shop-dev-general" })
  }
}

resource "aws_eks_node_group" "general" {
  cluster_name           = aws_eks_cluster.this.name
  node_group_name_prefix = "general-"
  node_role_arn          = aws_iam_role.node_general.arn

  subnet_ids = [
    aws_subnet.private_euw1_az1.id,
    aws_subnet.private_euw1_az2.id,
    aws_subnet.private_euw1_az3.id,
  ]

  # The reference upgrades the nodes with the control plane, and after it.
  version = aws_eks_cluster.this.version

  ami_type       = "AL2023_x86_64_STANDARD"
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
    max_size     = 4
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
    aws_iam_role_policy_attachment.node_general_AmazonEKS_CNI_Policy,
    aws_eks_addon.eks_pod_identity_agent,
    aws_eks_addon.kube_proxy,
    aws_eks_addon.vpc_cni,
    aws_route_table_association.private_euw1_az1,
    aws_route.private_euw1_az1,
    aws_route_table_association.private_euw1_az2,
    aws_route.private_euw1_az2,
    aws_route_table_association.private_euw1_az3,
    aws_route.private_euw1_az3,
    aws_vpc_endpoint.s3,
  ]

  lifecycle {
    create_before_destroy = true
  }
}
