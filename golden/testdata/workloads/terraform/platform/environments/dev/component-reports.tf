resource "kubernetes_service_account_v1" "reports" {
  metadata {
    name      = "reports"
    namespace = kubernetes_namespace_v1.reports.metadata[0].name
  }
}

resource "helm_release" "reports_manifests" {
  name      = "reports-manifests"
  namespace = kubernetes_namespace_v1.reports.metadata[0].name
  chart     = "${path.module}/../../charts/objects"

  timeout     = 600
  max_history = 10
  atomic      = true

  values = [yamlencode({
    objects = [
      {
        apiVersion = "apps/v1"
        kind       = "Deployment"
        metadata = {
          name      = "reports"
          namespace = "reports"
          labels    = { "app.kubernetes.io/name" = "reports" }
        }
        spec = {
          replicas = 2
          selector = { matchLabels = { "app.kubernetes.io/name" = "reports" } }
          strategy = { rollingUpdate = { maxUnavailable = 0 } }
          template = {
            metadata = {
              annotations = { "eksgen/identity" = "pod-identity" }
              labels      = { "app.kubernetes.io/name" = "reports" }
            }
            spec = {
              automountServiceAccountToken = false
              containers = [{
                name  = "reports"
                env   = [{ name = "AWS_REGION", value = "eu-west-1" }]
                image = "registry.example.com/reports:1.4.2"
                resources = {
                  limits   = { memory = "1Gi" }
                  requests = { cpu = "500m", memory = "1Gi" }
                }
                securityContext = {
                  allowPrivilegeEscalation = false
                  capabilities             = { drop = ["ALL"] }
                  readOnlyRootFilesystem   = true
                  runAsNonRoot             = true
                  seccompProfile           = { type = "RuntimeDefault" }
                }
                volumeMounts = [{ name = "tmp", mountPath = "/tmp" }]
              }]
              enableServiceLinks = false
              nodeSelector       = { "eksgen/pool" = "burst" }
              securityContext = {
                fsGroup        = 65532
                runAsGroup     = 65532
                runAsNonRoot   = true
                runAsUser      = 65532
                seccompProfile = { type = "RuntimeDefault" }
              }
              serviceAccountName = "reports"
              topologySpreadConstraints = [
                {
                  labelSelector     = { matchLabels = { "app.kubernetes.io/name" = "reports" } }
                  maxSkew           = 1
                  topologyKey       = "topology.kubernetes.io/zone"
                  whenUnsatisfiable = "ScheduleAnyway"
                },
                {
                  labelSelector     = { matchLabels = { "app.kubernetes.io/name" = "reports" } }
                  maxSkew           = 1
                  topologyKey       = "kubernetes.io/hostname"
                  whenUnsatisfiable = "ScheduleAnyway"
                },
              ]
              volumes = [{ name = "tmp", emptyDir = {} }]
            }
          }
        }
      },
      {
        apiVersion = "policy/v1"
        kind       = "PodDisruptionBudget"
        metadata   = { name = "reports", namespace = "reports" }
        spec = {
          maxUnavailable             = 1
          selector                   = { matchLabels = { "app.kubernetes.io/name" = "reports" } }
          unhealthyPodEvictionPolicy = "AlwaysAllow"
        }
      },
      {
        apiVersion = "networking.k8s.io/v1"
        kind       = "NetworkPolicy"
        metadata   = { name = "reports", namespace = "reports" }
        spec = {
          podSelector = { matchLabels = { "app.kubernetes.io/name" = "reports" } }
          policyTypes = ["Ingress"]
        }
      },
    ]
  })]

  depends_on = [
    helm_release.karpenter_manifests,
    kubernetes_service_account_v1.reports,
  ]
}
