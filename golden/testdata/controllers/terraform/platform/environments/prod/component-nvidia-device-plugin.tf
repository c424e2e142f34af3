resource "helm_release" "nvidia_device_plugin" {
  name       = "nvidia-device-plugin"
  namespace  = kubernetes_namespace_v1.nvidia_device_plugin.metadata[0].name
  repository = "https://nvidia.github.io/k8s-device-plugin"
  chart      = "nvidia-device-plugin"
  version    = "0.20.0"

  timeout     = 600
  max_history = 10
  atomic      = true

  # affinity: the chart's own needs Node Feature Discovery, and Bottlerocket ships a plugin
  # already.
  values = [yamlencode({
    affinity = {
      nodeAffinity = {
        requiredDuringSchedulingIgnoredDuringExecution = {
          nodeSelectorTerms = [{
            matchExpressions = [{ key = "eksgen/pool", operator = "In", values = ["gpu"] }]
          }]
        }
      }
    }
    fullnameOverride = "nvidia-device-plugin"
    resources        = { requests = { cpu = "10m", memory = "64Mi" } }
    tolerations      = [{ operator = "Exists" }]
  })]

  depends_on = [helm_release.cluster_autoscaler]
}
