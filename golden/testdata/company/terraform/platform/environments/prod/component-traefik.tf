resource "kubernetes_service_account_v1" "traefik" {
  metadata {
    name      = "traefik"
    namespace = kubernetes_namespace_v1.traefik.metadata[0].name
  }
}

resource "helm_release" "traefik" {
  name       = "traefik"
  namespace  = kubernetes_namespace_v1.traefik.metadata[0].name
  repository = "https://traefik.github.io/charts"
  chart      = "traefik"
  version    = "41.3.0"

  timeout     = 600
  max_history = 10
  atomic      = true

  # A load balancer is slow to notice pods, so each starts early and serves on for 45 seconds.
  values = [yamlencode({
    deployment          = { minReadySeconds = 45, replicas = 2 }
    fullnameOverride    = "traefik"
    global              = { checkNewVersion = false }
    ingressClass        = { name = "traefik" }
    podDisruptionBudget = { enabled = true, maxUnavailable = 1 }
    ports = {
      web = {
        http = {
          redirections = {
            entryPoint = { permanent = true, scheme = "https", to = "websecure" }
          }
        }
        transport = { lifeCycle = { requestAcceptGraceTimeout = "45s" } }
      }
      websecure = { transport = { lifeCycle = { requestAcceptGraceTimeout = "45s" } } }
    }
    resources = { requests = { cpu = "100m", memory = "128Mi" } }
    service = {
      annotations = {
        "service.beta.kubernetes.io/aws-load-balancer-attributes"      = "load_balancing.cross_zone.enabled=true"
        "service.beta.kubernetes.io/aws-load-balancer-nlb-target-type" = "ip"
        "service.beta.kubernetes.io/aws-load-balancer-scheme"          = "internal"
        "service.beta.kubernetes.io/aws-load-balancer-subnets"         = "subnet-0c000000000000011,subnet-0c000000000000012,subnet-0c000000000000013"
      }
      spec = { loadBalancerClass = "service.k8s.aws/nlb" }
    }
    serviceAccount = { name = "traefik" }
    topologySpreadConstraints = [
      {
        labelSelector     = { matchLabels = { "app.kubernetes.io/name" = "traefik" } }
        maxSkew           = 1
        topologyKey       = "topology.kubernetes.io/zone"
        whenUnsatisfiable = "ScheduleAnyway"
      },
      {
        labelSelector     = { matchLabels = { "app.kubernetes.io/name" = "traefik" } }
        maxSkew           = 1
        topologyKey       = "kubernetes.io/hostname"
        whenUnsatisfiable = "ScheduleAnyway"
      },
    ]
  })]

  depends_on = [
    helm_release.karpenter_manifests,
    helm_release.aws_load_balancer_controller,
    kubernetes_service_account_v1.traefik,
  ]
}
