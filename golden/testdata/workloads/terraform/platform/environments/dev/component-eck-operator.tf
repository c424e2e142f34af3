resource "helm_release" "eck_operator" {
  name        = "eck-operator"
  namespace   = kubernetes_namespace_v1.elastic_system.metadata[0].name
  repository  = "https://helm.elastic.co"
  chart       = "eck-operator"
  version     = "3.5.0"
  description = "Holds CRDs"

  timeout     = 600
  max_history = 10
  atomic      = true

  values = [yamlencode({
    fullnameOverride   = "elastic-operator"
    podSecurityContext = { seccompProfile = { type = "RuntimeDefault" } }
    serviceAccount     = { name = "elastic-operator", create = true }
  })]

  depends_on = [helm_release.karpenter_manifests]
}

resource "helm_release" "eck_operator_manifests" {
  name      = "eck-operator-manifests"
  namespace = kubernetes_namespace_v1.elastic_system.metadata[0].name
  chart     = "${path.module}/../../charts/objects"

  timeout     = 600
  max_history = 10
  atomic      = true

  # The webhook's port admits any address: the control plane calls it from ones that EKS may
  # change.
  values = [yamlencode({
    objects = [
      {
        apiVersion = "networking.k8s.io/v1"
        kind       = "NetworkPolicy"
        metadata   = { name = "default-deny", namespace = "elastic-system" }
        spec       = { podSelector = {}, policyTypes = ["Ingress"] }
      },
      {
        apiVersion = "networking.k8s.io/v1"
        kind       = "NetworkPolicy"
        metadata   = { name = "eck-operator", namespace = "elastic-system" }
        spec = {
          egress = [{
            ports = [
              { port = 53, protocol = "UDP" },
              { port = 53, protocol = "TCP" },
              { port = 443, protocol = "TCP" },
              { port = 9200, protocol = "TCP" },
              { port = 5601, protocol = "TCP" },
            ]
          }]
          ingress     = [{ ports = [{ port = 9443, protocol = "TCP" }] }]
          podSelector = { matchLabels = { "app.kubernetes.io/name" = "elastic-operator" } }
          policyTypes = ["Ingress", "Egress"]
        }
      },
    ]
  })]

  depends_on = [helm_release.eck_operator]
}
