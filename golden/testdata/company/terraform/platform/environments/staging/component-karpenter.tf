resource "helm_release" "karpenter_crd" {
  name        = "karpenter-crd"
  namespace   = "kube-system"
  repository  = "oci://public.ecr.aws/karpenter"
  chart       = "karpenter-crd"
  version     = "1.14.1"
  description = "Holds CRDs"

  timeout     = 600
  max_history = 10
  atomic      = true

  depends_on = [helm_release.aws_load_balancer_controller]
}

resource "helm_release" "karpenter" {
  name       = "karpenter"
  namespace  = "kube-system"
  repository = "oci://public.ecr.aws/karpenter"
  chart      = "karpenter"
  version    = "1.14.1"

  timeout     = 600
  max_history = 10
  atomic      = true

  # topologySpreadConstraints: the chart's own can leave a replica Pending when a zone has no
  # node for it.
  values = [yamlencode({
    controller = {
      env       = [{ name = "AWS_REGION", value = "eu-west-1" }]
      resources = { requests = { cpu = "250m", memory = "512Mi" } }
    }
    fullnameOverride = "karpenter"
    nodeSelector     = { "eksgen/pool" = "system" }
    podAnnotations   = { "eksgen/identity" = "pod-identity" }
    replicas         = 2
    serviceAccount   = { name = "karpenter", create = true }
    settings = {
      clusterName       = "acme-staging"
      eksControlPlane   = true
      interruptionQueue = "acme-staging-karpenter"
      isolatedVPC       = false
    }
    topologySpreadConstraints = [
      {
        labelSelector     = { matchLabels = { "app.kubernetes.io/name" = "karpenter" } }
        maxSkew           = 1
        topologyKey       = "topology.kubernetes.io/zone"
        whenUnsatisfiable = "ScheduleAnyway"
      },
      {
        labelSelector     = { matchLabels = { "app.kubernetes.io/name" = "karpenter" } }
        maxSkew           = 1
        topologyKey       = "kubernetes.io/hostname"
        whenUnsatisfiable = "ScheduleAnyway"
      },
    ]
  })]

  depends_on = [helm_release.karpenter_crd]
}

resource "helm_release" "karpenter_manifests" {
  name      = "karpenter-manifests"
  namespace = "kube-system"
  chart     = "${path.module}/../../charts/objects"

  timeout     = 600
  max_history = 10
  atomic      = true

  values = [yamlencode({
    objects = [
      {
        apiVersion = "karpenter.k8s.aws/v1"
        kind       = "EC2NodeClass"
        metadata   = { name = "apps" }
        spec = {
          amiFamily                = "AL2023"
          amiSelectorTerms         = [{ alias = "al2023@latest" }]
          associatePublicIPAddress = false
          blockDeviceMappings = [{
            deviceName = "/dev/xvda"
            ebs = {
              deleteOnTermination = true
              encrypted           = true
              kmsKeyID            = local.infrastructure.volumes_key_arn
              volumeSize          = "50Gi"
              volumeType          = "gp3"
            }
            rootVolume = true
          }]
          instanceProfile = "acme-staging-apps-karpenter"
          metadataOptions = {
            httpEndpoint            = "enabled"
            httpPutResponseHopLimit = 1
            httpTokens              = "required"
          }
          securityGroupSelectorTerms = [{ id = local.infrastructure.cluster_security_group_id }]
          subnetSelectorTerms = [
            { id = "subnet-0b000000000000011" },
            { id = "subnet-0b000000000000012" },
            { id = "subnet-0b000000000000013" },
          ]
          tags = {
            "cost-center"        = "4711"
            "eksgen:environment" = "staging"
            "eksgen:pool"        = "apps"
            "eksgen:project"     = "acme"
            owner                = "platform"
          }
        }
      },
      {
        apiVersion = "karpenter.sh/v1"
        kind       = "NodePool"
        metadata   = { name = "apps" }
        spec = {
          disruption = {
            budgets             = [{ nodes = "10%" }]
            consolidateAfter    = "5m"
            consolidationPolicy = "WhenEmptyOrUnderutilized"
          }
          limits = { nodes = 60 }
          template = {
            metadata = { labels = { "eksgen/pool" = "apps" } }
            spec = {
              nodeClassRef = { kind = "EC2NodeClass", name = "apps", group = "karpenter.k8s.aws" }
              requirements = [
                {
                  key      = "karpenter.k8s.aws/instance-family"
                  operator = "In"
                  values   = ["m6i", "m7i", "c6i", "r6i"]
                },
                {
                  key      = "karpenter.sh/capacity-type"
                  operator = "In"
                  values   = ["spot", "on-demand"]
                },
              ]
            }
          }
        }
      },
      {
        apiVersion = "karpenter.k8s.aws/v1"
        kind       = "EC2NodeClass"
        metadata   = { name = "gpu" }
        spec = {
          amiFamily                = "Bottlerocket"
          amiSelectorTerms         = [{ alias = "bottlerocket@latest" }]
          associatePublicIPAddress = false
          blockDeviceMappings = [
            {
              deviceName = "/dev/xvda"
              ebs = {
                deleteOnTermination = true
                encrypted           = true
                kmsKeyID            = local.infrastructure.volumes_key_arn
                volumeSize          = "4Gi"
                volumeType          = "gp3"
              }
            },
            {
              deviceName = "/dev/xvdb"
              ebs = {
                deleteOnTermination = true
                encrypted           = true
                kmsKeyID            = local.infrastructure.volumes_key_arn
                volumeSize          = "200Gi"
                volumeType          = "gp3"
              }
              rootVolume = true
            },
          ]
          instanceProfile = "acme-staging-gpu-karpenter"
          metadataOptions = {
            httpEndpoint            = "enabled"
            httpPutResponseHopLimit = 1
            httpTokens              = "required"
          }
          securityGroupSelectorTerms = [{ id = local.infrastructure.cluster_security_group_id }]
          subnetSelectorTerms = [
            { id = "subnet-0b000000000000011" },
            { id = "subnet-0b000000000000012" },
            { id = "subnet-0b000000000000013" },
          ]
          tags = {
            "cost-center"        = "4711"
            "eksgen:environment" = "staging"
            "eksgen:pool"        = "gpu"
            "eksgen:project"     = "acme"
            owner                = "platform"
          }
        }
      },
      {
        apiVersion = "karpenter.sh/v1"
        kind       = "NodePool"
        metadata   = { name = "gpu" }
        spec = {
          disruption = {
            budgets             = [{ nodes = "1" }]
            consolidateAfter    = "10m"
            consolidationPolicy = "WhenEmptyOrUnderutilized"
          }
          limits = { cpu = 32, nodes = 8 }
          template = {
            metadata = { labels = { "eksgen/pool" = "gpu" } }
            spec = {
              nodeClassRef = { kind = "EC2NodeClass", name = "gpu", group = "karpenter.k8s.aws" }
              requirements = [
                {
                  key      = "node.kubernetes.io/instance-type"
                  operator = "In"
                  values   = ["g5.xlarge", "g6.xlarge"]
                },
                {
                  key      = "karpenter.sh/capacity-type"
                  operator = "In"
                  values   = ["on-demand"]
                },
              ]
              taints = [{ key = "nvidia.com/gpu", effect = "NoSchedule", value = "true" }]
            }
          }
        }
      },
    ]
  })]

  depends_on = [helm_release.karpenter]
}
