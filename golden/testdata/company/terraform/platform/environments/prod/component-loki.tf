resource "kubernetes_service_account_v1" "loki" {
  metadata {
    name      = "loki"
    namespace = kubernetes_namespace_v1.observability.metadata[0].name

    annotations = {
      "eks.amazonaws.com/role-arn" = "arn:aws:iam::333333333333:role/platform/acme-prod-loki"
    }
  }
}

resource "helm_release" "loki" {
  name        = "loki"
  namespace   = kubernetes_namespace_v1.observability.metadata[0].name
  repository  = "https://grafana.github.io/helm-charts"
  chart       = "loki"
  version     = "6.30.0"
  description = "Holds data"

  timeout     = 900
  max_history = 10

  values = [yamlencode({
    alerts = [{ "for" = "5m", summary = "{{ $labels.pod }} is at $${value}%%{unit}" }]
    loki = {
      storage = {
        bucketNames = { chunks = "acme-prod-logs-333333333333" }
        s3          = { region = "eu-west-1" }
      }
    }
    serviceAccount = { name = "loki", create = false }
  })]

  depends_on = [
    helm_release.karpenter_manifests,
    helm_release.aws_load_balancer_controller,
    kubernetes_service_account_v1.loki,
  ]
}
