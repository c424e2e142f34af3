resource "helm_release" "quotas_manifests" {
  name      = "quotas-manifests"
  namespace = kubernetes_namespace_v1.render.metadata[0].name
  chart     = "${path.module}/../../charts/objects"

  timeout     = 600
  max_history = 10
  atomic      = true

  values = [yamlencode({
    objects = [
      {
        apiVersion = "v1"
        kind       = "ResourceQuota"
        metadata   = { name = "gpus" }
        spec       = { hard = { "requests.nvidia.com/gpu" = "4" } }
      },
      {
        apiVersion = "v1"
        kind       = "ConfigMap"
        metadata   = { name = "cluster" }
        data = {
          greeting = "{{ .Name }} costs $${PRICE}"
          vpc      = local.infrastructure.vpc_id
        }
      },
    ]
  })]

  depends_on = [helm_release.cluster_autoscaler]
}
