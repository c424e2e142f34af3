resource "helm_release" "external_secrets" {
  name        = "external-secrets"
  namespace   = kubernetes_namespace_v1.external_secrets.metadata[0].name
  repository  = "oci://123456789012.dkr.ecr.us-west-2.amazonaws.com/mirror"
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
    extraEnv         = [{ name = "AWS_REGION", value = "us-west-2" }]
    fullnameOverride = "external-secrets"
    podAnnotations   = { "eksgen/identity" = "pod-identity" }
    resources        = { requests = { cpu = "10m", memory = "64Mi" } }
    serviceAccount   = { name = "external-secrets", create = true }
    webhook          = { resources = { requests = { cpu = "10m", memory = "32Mi" } } }
  })]

  depends_on = [helm_release.cluster_autoscaler]
}

resource "helm_release" "external_secrets_manifests" {
  name      = "external-secrets-manifests"
  namespace = kubernetes_namespace_v1.external_secrets.metadata[0].name
  chart     = "${path.module}/../../charts/objects"

  timeout     = 600
  max_history = 10
  atomic      = true

  values = [yamlencode({
    objects = [
      {
        apiVersion = "external-secrets.io/v1"
        kind       = "ClusterSecretStore"
        metadata   = { name = "secrets-manager" }
        spec = {
          conditions = [{ namespaces = ["argocd", "render"] }]
          provider   = { aws = { region = "us-west-2", service = "SecretsManager" } }
        }
      },
      {
        apiVersion = "external-secrets.io/v1"
        kind       = "ClusterSecretStore"
        metadata   = { name = "parameter-store" }
        spec = {
          conditions = [{ namespaces = ["argocd", "render"] }]
          provider   = { aws = { region = "us-west-2", service = "ParameterStore" } }
        }
      },
    ]
  })]

  depends_on = [helm_release.external_secrets]
}
