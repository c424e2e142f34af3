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

  depends_on = [kubernetes_storage_class_v1.gp3]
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
    podAnnotations   = { "eksgen/identity" = "pod-identity" }
    replicas         = 2
    serviceAccount   = { name = "karpenter", create = true }
    settings = {
      clusterName       = "works-dev"
      eksControlPlane   = true
      interruptionQueue = "works-dev-karpenter"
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
        metadata   = { name = "burst" }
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
          detailedMonitoring = true
          instanceProfile    = "works-dev-burst-karpenter"
          metadataOptions = {
            httpEndpoint            = "enabled"
            httpPutResponseHopLimit = 1
            httpTokens              = "required"
          }
          securityGroupSelectorTerms = [{ id = local.infrastructure.cluster_security_group_id }]
          subnetSelectorTerms = [
            { id = local.infrastructure.private_subnet_ids["euw1-az1"] },
            { id = local.infrastructure.private_subnet_ids["euw1-az2"] },
          ]
          tags = {
            "eksgen:environment" = "dev"
            "eksgen:pool"        = "burst"
            "eksgen:project"     = "works"
          }
        }
      },
      {
        apiVersion = "karpenter.sh/v1"
        kind       = "NodePool"
        metadata   = { name = "burst" }
        spec = {
          disruption = {
            budgets             = [{ nodes = "1" }]
            consolidateAfter    = "10m"
            consolidationPolicy = "WhenEmptyOrUnderutilized"
          }
          limits = { nodes = 10 }
          template = {
            metadata = { labels = { "eksgen/pool" = "burst" } }
            spec = {
              nodeClassRef = { kind = "EC2NodeClass", name = "burst", group = "karpenter.k8s.aws" }
              requirements = [
                {
                  key      = "karpenter.k8s.aws/instance-family"
                  operator = "In"
                  values   = ["m7g"]
                },
                {
                  key      = "karpenter.sh/capacity-type"
                  operator = "In"
                  values   = ["on-demand"]
                },
              ]
            }
          }
        }
      },
    ]
  })]

  depends_on = [helm_release.karpenter]
}
