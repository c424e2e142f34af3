resource "helm_release" "ingress_nginx" {
  name       = "ingress-nginx"
  namespace  = kubernetes_namespace_v1.ingress_nginx.metadata[0].name
  repository = "https://kubernetes.github.io/ingress-nginx"
  chart      = "ingress-nginx"
  version    = "4.15.1"

  timeout     = 600
  max_history = 10
  atomic      = true

  # A load balancer is slow to notice pods, so each starts early and serves on for 45 seconds.
  values = [yamlencode({
    controller = {
      extraArgs       = { "shutdown-grace-period" = 45 }
      maxUnavailable  = 1
      minReadySeconds = 45
      replicaCount    = 2
      service = {
        annotations = {
          "service.beta.kubernetes.io/aws-load-balancer-attributes"      = "load_balancing.cross_zone.enabled=true"
          "service.beta.kubernetes.io/aws-load-balancer-nlb-target-type" = "ip"
          "service.beta.kubernetes.io/aws-load-balancer-scheme"          = "internal"
        }
        loadBalancerClass = "service.k8s.aws/nlb"
      }
      topologySpreadConstraints = [
        {
          labelSelector     = { matchLabels = { "app.kubernetes.io/name" = "ingress-nginx" } }
          maxSkew           = 1
          topologyKey       = "topology.kubernetes.io/zone"
          whenUnsatisfiable = "ScheduleAnyway"
        },
        {
          labelSelector     = { matchLabels = { "app.kubernetes.io/name" = "ingress-nginx" } }
          maxSkew           = 1
          topologyKey       = "kubernetes.io/hostname"
          whenUnsatisfiable = "ScheduleAnyway"
        },
      ]
    }
    fullnameOverride = "ingress-nginx"
    serviceAccount   = { name = "ingress-nginx", create = true }
  })]

  depends_on = [helm_release.aws_load_balancer_controller]
}
