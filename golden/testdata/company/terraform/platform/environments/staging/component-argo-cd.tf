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
    global = {
      domain       = "argocd.staging.example.com"
      nodeSelector = { "eksgen/pool" = "system" }
    }
    notifications = { resources = { requests = { cpu = "10m", memory = "64Mi" } } }
    redis         = { resources = { requests = { cpu = "10m", memory = "64Mi" } } }
    repoServer    = { resources = { requests = { cpu = "50m", memory = "256Mi" } } }
    server = {
      resources      = { requests = { cpu = "25m", memory = "128Mi" } }
      serviceAccount = { name = "argocd-server", create = true }
    }
  })]

  depends_on = [
    helm_release.karpenter_manifests,
    helm_release.aws_load_balancer_controller,
    helm_release.external_secrets,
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
        apiVersion = "v1"
        kind       = "Secret"
        metadata = {
          name      = "in-cluster"
          namespace = "argocd"
          annotations = {
            account          = "222222222222"
            bucket_logs      = "acme-staging-logs-222222222222"
            bucket_models    = "acme-ml-models"
            cluster_endpoint = local.infrastructure.cluster_endpoint
            cluster_name     = "acme-staging"
            dns_domain       = "staging.example.com"
            env              = "staging"
            partition        = "aws"
            project          = "acme"
            region           = "eu-west-1"
            role_checkout    = "arn:aws:iam::222222222222:role/security/checkout"
            role_inference   = "arn:aws:iam::222222222222:role/platform/acme-staging-inference"
            role_loki        = "arn:aws:iam::222222222222:role/platform/acme-staging-loki"
            vpc_id           = "vpc-0b000000000000001"
          }
          labels = { "argocd.argoproj.io/secret-type" = "cluster", env = "staging" }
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
            path           = "clusters/staging"
            repoURL        = "https://git.example.com/acme/gitops.git"
            targetRevision = "main"
          }
          syncPolicy = { automated = { prune = false, selfHeal = true } }
        }
      },
    ]
  })]

  depends_on = [helm_release.argo_cd]
}
