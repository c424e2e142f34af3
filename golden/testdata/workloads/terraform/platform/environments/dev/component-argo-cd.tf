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

  values = [yamlencode({
    applicationSet   = { resources = { requests = { cpu = "10m", memory = "64Mi" } } }
    controller       = { resources = { requests = { cpu = "100m", memory = "512Mi" } } }
    dex              = { resources = { requests = { cpu = "10m", memory = "32Mi" } } }
    fullnameOverride = "argocd"
    notifications    = { resources = { requests = { cpu = "10m", memory = "64Mi" } } }
    redis            = { resources = { requests = { cpu = "10m", memory = "64Mi" } } }
    repoServer       = { resources = { requests = { cpu = "50m", memory = "256Mi" } } }
    server = {
      resources      = { requests = { cpu = "25m", memory = "128Mi" } }
      serviceAccount = { name = "argocd-server", create = true }
    }
  })]

  depends_on = [helm_release.karpenter_manifests, helm_release.cert_manager]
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
        apiVersion = "v1"
        kind       = "Secret"
        metadata = {
          name      = "in-cluster"
          namespace = "argocd"
          annotations = {
            account          = "123456789012"
            bucket_snapshots = "works-dev-snapshots-123456789012"
            cluster_endpoint = local.infrastructure.cluster_endpoint
            cluster_name     = "works-dev"
            env              = "dev"
            partition        = "aws"
            project          = "works"
            region           = "eu-west-1"
            vpc_id           = local.infrastructure.vpc_id
          }
          labels = { "argocd.argoproj.io/secret-type" = "cluster", env = "dev" }
        }
        stringData = { name = "in-cluster", server = "https://kubernetes.default.svc" }
      },
      {
        apiVersion = "argoproj.io/v1alpha1"
        kind       = "Application"
        metadata   = { name = "root", namespace = "argocd" }
        spec = {
          destination = { namespace = "argocd", server = "https://kubernetes.default.svc" }
          project     = "default"
          source = {
            path           = "."
            repoURL        = "https://git.example.com/works/gitops.git"
            targetRevision = "HEAD"
          }
          syncPolicy = { automated = { prune = true, selfHeal = true } }
        }
      },
    ]
  })]

  depends_on = [helm_release.argo_cd]
}
