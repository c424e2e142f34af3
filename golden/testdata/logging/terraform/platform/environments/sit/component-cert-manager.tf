resource "helm_release" "cert_manager" {
  name        = "cert-manager"
  namespace   = kubernetes_namespace_v1.cert_manager.metadata[0].name
  repository  = "https://charts.jetstack.io"
  chart       = "cert-manager"
  version     = "v1.21.1"
  description = "Holds CRDs"

  timeout     = 600
  max_history = 10
  atomic      = true

  values = [yamlencode({
    cainjector       = { resources = { requests = { cpu = "10m", memory = "64Mi" } } }
    crds             = { enabled = true }
    extraEnv         = [{ name = "AWS_REGION", value = "eu-west-2" }]
    fullnameOverride = "cert-manager"
    podAnnotations   = { "eksgen/identity" = "pod-identity" }
    resources        = { requests = { cpu = "10m", memory = "64Mi" } }
    serviceAccount   = { name = "cert-manager", create = true }
    webhook = {
      podDisruptionBudget = { enabled = true, maxUnavailable = 1 }
      replicaCount        = 2
      resources           = { requests = { cpu = "10m", memory = "32Mi" } }
      topologySpreadConstraints = [
        {
          labelSelector     = { matchLabels = { "app.kubernetes.io/component" = "webhook" } }
          maxSkew           = 1
          topologyKey       = "topology.kubernetes.io/zone"
          whenUnsatisfiable = "ScheduleAnyway"
        },
        {
          labelSelector     = { matchLabels = { "app.kubernetes.io/component" = "webhook" } }
          maxSkew           = 1
          topologyKey       = "kubernetes.io/hostname"
          whenUnsatisfiable = "ScheduleAnyway"
        },
      ]
    }
  })]

  depends_on = [helm_release.aws_load_balancer_controller]
}

resource "helm_release" "cert_manager_manifests" {
  name      = "cert-manager-manifests"
  namespace = kubernetes_namespace_v1.cert_manager.metadata[0].name
  chart     = "${path.module}/../../charts/objects"

  timeout     = 600
  max_history = 10
  atomic      = true

  values = [yamlencode({
    objects = [{
      apiVersion = "cert-manager.io/v1"
      kind       = "ClusterIssuer"
      metadata   = { name = "letsencrypt" }
      spec = {
        acme = {
          email               = "ops@example.com"
          privateKeySecretRef = { name = "letsencrypt-production" }
          server              = "https://acme-v02.api.letsencrypt.org/directory"
          solvers = [{
            dns01 = {
              route53 = { hostedZoneID = "Z0123456789ABCDEFGHIJ", region = "eu-west-2" }
            }
            selector = { dnsZones = ["sit.logging.example.com"] }
          }]
        }
      }
    }]
  })]

  depends_on = [helm_release.cert_manager]
}
