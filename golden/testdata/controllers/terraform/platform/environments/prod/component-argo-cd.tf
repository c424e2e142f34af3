resource "helm_release" "argo_cd" {
  name        = "argo-cd"
  namespace   = kubernetes_namespace_v1.argocd.metadata[0].name
  repository  = "https://argoproj.github.io/argo-helm"
  chart       = "argo-cd"
  version     = "10.1.1"
  description = "Holds CRDs"

  timeout     = 600
  max_history = 10
  atomic      = true

  # server.insecure: TLS ends at the ingress, which the server would otherwise redirect for
  # ever.
  values = [yamlencode({
    applicationSet   = { resources = { requests = { cpu = "10m", memory = "64Mi" } } }
    configs          = { params = { "server.insecure" = true } }
    controller       = { resources = { requests = { cpu = "100m", memory = "512Mi" } } }
    dex              = { resources = { requests = { cpu = "10m", memory = "32Mi" } } }
    fullnameOverride = "argocd"
    global           = { domain = "argocd.studio.example.com" }
    notifications    = { resources = { requests = { cpu = "10m", memory = "64Mi" } } }
    redis            = { resources = { requests = { cpu = "10m", memory = "64Mi" } } }
    repoServer       = { resources = { requests = { cpu = "50m", memory = "256Mi" } } }
    server = {
      resources      = { requests = { cpu = "25m", memory = "128Mi" } }
      serviceAccount = { name = "argocd-server", create = true }
    }
  })]

  depends_on = [
    helm_release.cluster_autoscaler,
    helm_release.traefik,
    helm_release.cert_manager_manifests,
    helm_release.external_dns,
  ]
}

resource "helm_release" "argo_cd_manifests" {
  name      = "argo-cd-manifests"
  namespace = kubernetes_namespace_v1.argocd.metadata[0].name
  chart     = "${path.module}/../../charts/objects"

  timeout     = 600
  max_history = 10
  atomic      = true

  values = [yamlencode({
    objects = [
      {
        apiVersion = "networking.k8s.io/v1"
        kind       = "Ingress"
        metadata = {
          name        = "argo-cd"
          namespace   = "argocd"
          annotations = { "cert-manager.io/cluster-issuer" = "letsencrypt" }
        }
        spec = {
          ingressClassName = "traefik"
          rules = [{
            host = "argocd.studio.example.com"
            http = {
              paths = [{
                backend  = { service = { name = "argocd-server", port = { number = 80 } } }
                path     = "/"
                pathType = "Prefix"
              }]
            }
          }]
          tls = [{
            hosts      = ["argocd.studio.example.com"]
            secretName = "argo-cd-ingress-tls"
          }]
        }
      },
      {
        apiVersion = "v1"
        kind       = "Secret"
        metadata = {
          name      = "in-cluster"
          namespace = "argocd"
          annotations = {
            account          = "123456789012"
            bucket_renders   = "studio-prod-renders-123456789012"
            cluster_endpoint = local.infrastructure.cluster_endpoint
            cluster_name     = "studio-prod"
            dns_domain       = "studio.example.com"
            env              = "prod"
            partition        = "aws"
            project          = "studio"
            region           = "us-west-2"
            vpc_id           = local.infrastructure.vpc_id
          }
          labels = { "argocd.argoproj.io/secret-type" = "cluster", env = "prod" }
        }
        stringData = { name = "in-cluster", server = "https://kubernetes.default.svc" }
      },
    ]
  })]

  depends_on = [helm_release.argo_cd]
}
