resource "helm_release" "aws_load_balancer_controller" {
  name        = "aws-load-balancer-controller"
  namespace   = "kube-system"
  repository  = "https://aws.github.io/eks-charts"
  chart       = "aws-load-balancer-controller"
  version     = "3.5.0"
  description = "Holds CRDs"

  timeout     = 600
  max_history = 10
  atomic      = true

  # region, vpcId: pods cannot reach instance metadata.
  # keepTLSSecret: an upgrade would make a new CA, and the webhook would refuse Services until
  # it reloaded.
  values = [yamlencode({
    clusterName = "acme-dev"
    defaultTags = {
      "cost-center"        = "4711"
      "eksgen:environment" = "dev"
      "eksgen:project"     = "acme"
      owner                = "platform"
    }
    defaultTargetType   = "ip"
    fullnameOverride    = "aws-load-balancer-controller"
    keepTLSSecret       = true
    nodeSelector        = { "eksgen/pool" = "system" }
    podAnnotations      = { "eksgen/identity" = "pod-identity" }
    podDisruptionBudget = { maxUnavailable = 1 }
    region              = "eu-west-1"
    resources           = { requests = { cpu = "50m", memory = "128Mi" } }
    securityContext = {
      allowPrivilegeEscalation = false
      capabilities             = { drop = ["ALL"] }
      runAsNonRoot             = true
      seccompProfile           = { type = "RuntimeDefault" }
    }
    serviceAccount = { name = "aws-load-balancer-controller", create = true }
    vpcId          = "vpc-0a000000000000001"
  })]

  depends_on = [kubernetes_storage_class_v1.gp3]
}
