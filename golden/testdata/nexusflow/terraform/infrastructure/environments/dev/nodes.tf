resource "aws_iam_role" "node_nodes" {
  name        = "nexusflow-dev-nodes-node"
  description = "The nodes of the pool nodes of nexusflow-dev."

  assume_role_policy = jsonencode({
    Version = "2012-10-17"
    Statement = [{
      Effect    = "Allow"
      Principal = { Service = "ec2.amazonaws.com" }
      Action    = "sts:AssumeRole"
    }]
  })
}

resource "aws_iam_role_policy_attachment" "node_nodes_AmazonEKSWorkerNodePolicy" {
  role       = aws_iam_role.node_nodes.name
  policy_arn = "arn:aws:iam::aws:policy/AmazonEKSWorkerNodePolicy"
}

resource "aws_iam_role_policy_attachment" "node_nodes_AmazonEC2ContainerRegistryPullOnly" {
  role       = aws_iam_role.node_nodes.name
  policy_arn = "arn:aws:iam::aws:policy/AmazonEC2ContainerRegistryPullOnly"
}

resource "aws_iam_role_policy_attachment" "node_nodes_AmazonEKS_CNI_Policy" {
  role       = aws_iam_role.node_nodes.name
  policy_arn = "arn:aws:iam::aws:policy/AmazonEKS_CNI_Policy"
}

resource "aws_launch_template" "nodes" {
  name                   = "nexusflow-dev-nodes"
  update_default_version = true

  block_device_mappings {
    device_name = "/dev/xvda"

    ebs {
      volume_type           = "gp3"
      volume_size           = 20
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
    tags          = merge(local.tags, { Name = "nexusflow-dev-nodes" })
  }

  tag_specifications {
    resource_type = "volume"
    tags          = merge(local.tags, { Name = "nexusflow-dev-nodes" })
  }

  tag_specifications {
    resource_type = "network-interface"
    tags          = merge(local.tags, { Name = "nexusflow-dev-nodes" })
  }
}

resource "aws_eks_node_group" "nodes" {
  cluster_name           = aws_eks_cluster.this.name
  node_group_name_prefix = "nodes-"
  node_role_arn          = aws_iam_role.node_nodes.arn

  subnet_ids = [
    aws_subnet.private_use1_az1.id,
    aws_subnet.private_use1_az2.id,
    aws_subnet.private_use1_az4.id,
  ]

  # The reference upgrades the nodes with the control plane, and after it.
  version = aws_eks_cluster.this.version

  ami_type       = "AL2023_x86_64_STANDARD"
  capacity_type  = "ON_DEMAND"
  instance_types = ["t3.medium"]

  labels = { "eksgen/pool" = "nodes" }

  launch_template {
    id      = aws_launch_template.nodes.id
    version = aws_launch_template.nodes.latest_version
  }

  scaling_config {
    min_size     = 2
    desired_size = 2
    max_size     = 3
  }

  update_config {
    max_unavailable = 1
  }

  # Nodes are replaced in turn, so a large pool outlasts the default hour.
  timeouts {
    update = "6h"
  }

  tags = { "eksgen:pool" = "nodes" }

  # A node joins only with its policies, its access entry, a CNI and a route to AWS.
  depends_on = [
    aws_iam_role_policy_attachment.node_nodes_AmazonEKSWorkerNodePolicy,
    aws_iam_role_policy_attachment.node_nodes_AmazonEC2ContainerRegistryPullOnly,
    aws_iam_role_policy_attachment.node_nodes_AmazonEKS_CNI_Policy,
    aws_eks_addon.kube_proxy,
    aws_eks_addon.vpc_cni,
    aws_route_table_association.private_use1_az1,
    aws_route.private_use1_az1,
    aws_route_table_association.private_use1_az2,
    aws_route.private_use1_az2,
    aws_route_table_association.private_use1_az4,
    aws_route.private_use1_az4,
    aws_vpc_endpoint.s3,
  ]

  lifecycle {
    create_before_destroy = true
  }
}
