resource "helm_release" "external_secrets" {
  name        = "external-secrets"
  namespace   = kubernetes_namespace_v1.external_secrets.metadata[0].name
  repository  = "https://charts.external-secrets.io"
  chart       = "external-secrets"
  version     = "2.8.0"
  description = "Holds CRDs"

  timeout     = 600
  max_history = 10
  atomic      = true

  # The CRDs outlive the release, or every ExternalSecret and its Secret would go with it.
  values = [yamlencode({
    certController   = { resources = { requests = { cpu = "10m", memory = "64Mi" } } }
    crds             = { annotations = { "helm.sh/resource-policy" = "keep" } }
    extraEnv         = [{ name = "AWS_REGION", value = "eu-west-1" }]
    fullnameOverride = "external-secrets"
    podAnnotations   = { "eksgen/identity" = "pod-identity" }
    resources        = { requests = { cpu = "10m", memory = "64Mi" } }
    serviceAccount   = { name = "external-secrets", create = true }
    webhook          = { resources = { requests = { cpu = "10m", memory = "32Mi" } } }
  })]

  depends_on = [
    helm_release.karpenter_manifests,
    helm_release.aws_load_balancer_controller,
  ]
}
