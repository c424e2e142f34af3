resource "aws_iam_role" "node_general" {
  name        = "pools-prod-general-node"
  description = "The nodes of the pool general of pools-prod."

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

resource "aws_iam_role_policy_attachment" "node_general_AmazonSSMManagedInstanceCore" {
  role       = aws_iam_role.node_general.name
  policy_arn = "arn:aws:iam::aws:policy/AmazonSSMManagedInstanceCore"
}

resource "aws_iam_role_policy_attachment" "node_general_node_extras_858d6b" {
  role       = aws_iam_role.node_general.name
  policy_arn = "arn:aws:iam::012345678901:policy/node-extras"
}

resource "aws_iam_role" "node_gpu" {
  name        = "pools-prod-gpu-node"
  description = "The nodes of the pool gpu of pools-prod."

  assume_role_policy = jsonencode({
    Version = "2012-10-17"
    Statement = [{
      Effect    = "Allow"
      Principal = { Service = "ec2.amazonaws.com" }
      Action    = "sts:AssumeRole"
    }]
  })
}

resource "aws_iam_role_policy_attachment" "node_gpu_AmazonEKSWorkerNodePolicy" {
  role       = aws_iam_role.node_gpu.name
  policy_arn = "arn:aws:iam::aws:policy/AmazonEKSWorkerNodePolicy"
}

resource "aws_iam_role_policy_attachment" "node_gpu_AmazonEC2ContainerRegistryPullOnly" {
  role       = aws_iam_role.node_gpu.name
  policy_arn = "arn:aws:iam::aws:policy/AmazonEC2ContainerRegistryPullOnly"
}

resource "aws_iam_role" "node_system" {
  name        = "pools-prod-system-node"
  description = "The nodes of the pool system of pools-prod."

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

resource "aws_launch_template" "general" {
  name                   = "pools-prod-general"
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
          evictionHard:
            memory.available: 200Mi
          shutdownGracePeriod: 30s

    --BOUNDARY
    Content-Type: text/x-shellscript; charset="utf-8"

    #!/bin/bash
    for i in 1 2; do
      echo "$${i}: $(date) %%{not a directive}" >> /etc/motd
    done

    --BOUNDARY--
  EOT
  )

  block_device_mappings {
    device_name = "/dev/xvda"

    ebs {
      volume_type           = "gp3"
      volume_size           = 100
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
    tags          = merge(local.tags, { Name = "pools-prod-general" })
  }

  tag_specifications {
    resource_type = "volume"
    tags          = merge(local.tags, { Name = "pools-prod-general" })
  }

  tag_specifications {
    resource_type = "network-interface"
    tags          = merge(local.tags, { Name = "pools-prod-general" })
  }
}

resource "aws_eks_node_group" "general" {
  cluster_name           = aws_eks_cluster.this.name
  node_group_name_prefix = "general-"
  node_role_arn          = aws_iam_role.node_general.arn

  subnet_ids = [
    aws_subnet.private_us_west_2b.id,
    aws_subnet.private_us_west_2a.id,
    aws_subnet.private_us_west_2d.id,
  ]

  # The reference upgrades the nodes with the control plane, and after it.
  version = aws_eks_cluster.this.version

  # The provider sends this only when it changes. Move it with any roll of the nodes, or EKS
  # takes the latest image.
  release_version = "1.35.3-20260801"

  ami_type       = "AL2023_x86_64_STANDARD"
  capacity_type  = "SPOT"
  instance_types = ["m6i.xlarge", "m5.xlarge"]

  labels = {
    "eksgen/pool"      = "general"
    "example.com/tier" = "general"
  }

  launch_template {
    id      = aws_launch_template.general.id
    version = aws_launch_template.general.latest_version
  }

  scaling_config {
    min_size     = 2
    desired_size = 2
    max_size     = 6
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
    aws_iam_role_policy_attachment.node_general_AmazonSSMManagedInstanceCore,
    aws_iam_role_policy_attachment.node_general_node_extras_858d6b,
    aws_eks_addon.eks_pod_identity_agent,
    aws_eks_addon.kube_proxy,
    aws_eks_addon.vpc_cni,
    aws_route_table_association.private_us_west_2b,
    aws_route.private_us_west_2b,
    aws_route_table_association.private_us_west_2a,
    aws_route.private_us_west_2a,
    aws_route_table_association.private_us_west_2d,
    aws_route.private_us_west_2d,
    aws_vpc_endpoint.s3,
  ]

  lifecycle {
    create_before_destroy = true
  }
}

resource "aws_launch_template" "gpu" {
  name                   = "pools-prod-gpu"
  update_default_version = true

  user_data = base64encode(<<-EOT
    [settings]
    [settings.kernel]
    [settings.kernel.sysctl]
    'vm.max_map_count' = '262144'

    [settings.kubernetes]
    max-pods = 30
  EOT
  )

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
      volume_size           = 200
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
    tags          = merge(local.tags, { Name = "pools-prod-gpu" })
  }

  tag_specifications {
    resource_type = "volume"
    tags          = merge(local.tags, { Name = "pools-prod-gpu" })
  }

  tag_specifications {
    resource_type = "network-interface"
    tags          = merge(local.tags, { Name = "pools-prod-gpu" })
  }
}

resource "aws_eks_node_group" "gpu" {
  cluster_name           = aws_eks_cluster.this.name
  node_group_name_prefix = "gpu-"
  node_role_arn          = aws_iam_role.node_gpu.arn

  subnet_ids = [aws_subnet.private_us_west_2a.id]

  # The reference upgrades the nodes with the control plane, and after it.
  version = aws_eks_cluster.this.version

  ami_type       = "BOTTLEROCKET_x86_64_NVIDIA"
  capacity_type  = "ON_DEMAND"
  instance_types = ["g6.xlarge"]

  labels = { "eksgen/pool" = "gpu" }

  taint {
    key    = "nvidia.com/gpu"
    effect = "NO_SCHEDULE"
  }

  launch_template {
    id      = aws_launch_template.gpu.id
    version = aws_launch_template.gpu.latest_version
  }

  scaling_config {
    min_size     = 0
    desired_size = 0
    max_size     = 2
  }

  update_config {
    max_unavailable = 1
  }

  # Nodes are replaced in turn, so a large pool outlasts the default hour.
  timeouts {
    update = "6h"
  }

  tags = { "eksgen:pool" = "gpu" }

  # A node joins only with its policies, its access entry, a CNI and a route to AWS.
  depends_on = [
    aws_iam_role_policy_attachment.node_gpu_AmazonEKSWorkerNodePolicy,
    aws_iam_role_policy_attachment.node_gpu_AmazonEC2ContainerRegistryPullOnly,
    aws_eks_addon.eks_pod_identity_agent,
    aws_eks_addon.kube_proxy,
    aws_eks_addon.vpc_cni,
    aws_route_table_association.private_us_west_2b,
    aws_route.private_us_west_2b,
    aws_route_table_association.private_us_west_2a,
    aws_route.private_us_west_2a,
    aws_route_table_association.private_us_west_2d,
    aws_route.private_us_west_2d,
    aws_vpc_endpoint.s3,
  ]

  lifecycle {
    create_before_destroy = true
  }
}

resource "aws_launch_template" "system" {
  name                   = "pools-prod-system"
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
    tags          = merge(local.tags, { Name = "pools-prod-system" })
  }

  tag_specifications {
    resource_type = "volume"
    tags          = merge(local.tags, { Name = "pools-prod-system" })
  }

  tag_specifications {
    resource_type = "network-interface"
    tags          = merge(local.tags, { Name = "pools-prod-system" })
  }
}

resource "aws_eks_node_group" "system" {
  cluster_name           = aws_eks_cluster.this.name
  node_group_name_prefix = "system-"
  node_role_arn          = aws_iam_role.node_system.arn

  subnet_ids = [
    aws_subnet.private_us_west_2b.id,
    aws_subnet.private_us_west_2a.id,
    aws_subnet.private_us_west_2d.id,
  ]

  # The reference upgrades the nodes with the control plane, and after it.
  version = aws_eks_cluster.this.version

  ami_type       = "AL2023_ARM_64_STANDARD"
  capacity_type  = "ON_DEMAND"
  instance_types = ["m7g.large", "m6g.large"]

  labels = { "eksgen/pool" = "system" }

  taint {
    key    = "CriticalAddonsOnly"
    value  = "true"
    effect = "NO_SCHEDULE"
  }

  launch_template {
    id      = aws_launch_template.system.id
    version = aws_launch_template.system.latest_version
  }

  scaling_config {
    min_size     = 2
    desired_size = 2
    max_size     = 3
  }

  update_config {
    max_unavailable_percentage = 25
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
    aws_eks_addon.eks_pod_identity_agent,
    aws_eks_addon.kube_proxy,
    aws_eks_addon.vpc_cni,
    aws_route_table_association.private_us_west_2b,
    aws_route.private_us_west_2b,
    aws_route_table_association.private_us_west_2a,
    aws_route.private_us_west_2a,
    aws_route_table_association.private_us_west_2d,
    aws_route.private_us_west_2d,
    aws_vpc_endpoint.s3,
  ]

  lifecycle {
    create_before_destroy = true
  }
}
