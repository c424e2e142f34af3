resource "helm_release" "external_dns" {
  name       = "external-dns"
  namespace  = kubernetes_namespace_v1.external_dns.metadata[0].name
  repository = "https://kubernetes-sigs.github.io/external-dns/"
  chart      = "external-dns"
  version    = "1.21.1"

  timeout     = 600
  max_history = 10
  atomic      = true

  # policy: a record that outlives its load balancer could be taken over. Only this owner's are
  # deleted.
  # txtPrefix: the dot keeps the owner record of the domain's own name inside the domain.
  # aws-zone-match-parent: the domain may lie below the zone's own name.
  values = [yamlencode({
    domainFilters = ["staging.example.com"]
    env           = [{ name = "AWS_REGION", value = "eu-west-1" }]
    extraArgs = {
      "aws-zone-match-parent" = true
      "zone-id-filter"        = "Z0STG000000000000001"
    }
    fullnameOverride = "external-dns"
    podAnnotations   = { "eksgen/identity" = "pod-identity" }
    policy           = "sync"
    provider         = { name = "aws" }
    resources        = { requests = { cpu = "10m", memory = "64Mi" } }
    serviceAccount   = { name = "external-dns", create = true }
    txtOwnerId       = "acme-staging"
    txtPrefix        = "_owner-%%{record_type}."
  })]

  depends_on = [
    helm_release.karpenter_manifests,
    helm_release.aws_load_balancer_controller,
  ]
}
