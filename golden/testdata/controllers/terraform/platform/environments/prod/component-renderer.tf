resource "helm_release" "renderer" {
  name        = "renderer"
  namespace   = kubernetes_namespace_v1.render.metadata[0].name
  repository  = "oci://123456789012.dkr.ecr.us-west-2.amazonaws.com/charts"
  chart       = "renderer"
  version     = "2.3.1"
  description = "Holds data"

  timeout     = 600
  max_history = 10

  # Its pods become Ready only after a later step of the deploy script, which waits for them.
  wait = false

  values = [yamlencode({
    awsKeysSecret = "renderer-aws-keys"
    bucket        = "studio-prod-renders-123456789012"
  })]

  depends_on = [
    helm_release.cluster_autoscaler,
    helm_release.nvidia_device_plugin,
    helm_release.quotas_manifests,
  ]
}
