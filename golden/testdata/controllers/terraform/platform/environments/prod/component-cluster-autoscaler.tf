resource "helm_release" "cluster_autoscaler" {
  name       = "cluster-autoscaler"
  namespace  = "kube-system"
  repository = "https://kubernetes.github.io/autoscaler"
  chart      = "cluster-autoscaler"
  version    = "9.59.0"

  timeout     = 600
  max_history = 10
  atomic      = true

  # image.tag follows the cluster's version, as each release embeds that version's scheduler.
  values = [yamlencode({
    autoDiscovery = { clusterName = "studio-prod" }
    awsRegion     = "us-west-2"
    containerSecurityContext = {
      allowPrivilegeEscalation = false
      capabilities             = { drop = ["ALL"] }
      runAsNonRoot             = true
      seccompProfile           = { type = "RuntimeDefault" }
    }
    extraArgs        = { "balance-similar-node-groups" = true, expander = "least-waste", v = 2 }
    fullnameOverride = "cluster-autoscaler"
    image            = { tag = "v1.35.2" }
    nodeSelector     = { "eksgen/pool" = "general" }
    podAnnotations   = { "eksgen/identity" = "pod-identity" }
    rbac             = { serviceAccount = { name = "cluster-autoscaler", create = true } }
    resources        = { requests = { cpu = "100m", memory = "300Mi" } }
    securityContext  = { runAsGroup = 65534, runAsUser = 65534 }
  })]
}
