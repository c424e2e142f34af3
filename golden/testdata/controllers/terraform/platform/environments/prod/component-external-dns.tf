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
    domainFilters = ["studio.example.com"]
    env = [
      { name = "AWS_REGION", value = "us-west-2" },
      {
        name = "AWS_ACCESS_KEY_ID"
        valueFrom = {
          secretKeyRef = { key = "AWS_ACCESS_KEY_ID", name = "external-dns-aws-keys" }
        }
      },
      {
        name = "AWS_SECRET_ACCESS_KEY"
        valueFrom = {
          secretKeyRef = { key = "AWS_SECRET_ACCESS_KEY", name = "external-dns-aws-keys" }
        }
      },
    ]
    extraArgs = {
      "aws-zone-match-parent" = true
      "zone-id-filter"        = "Z0123456789ABCDEFGHIJ"
    }
    fullnameOverride = "external-dns"
    podAnnotations   = { "eksgen/identity" = "static" }
    policy           = "sync"
    provider         = { name = "aws" }
    resources        = { requests = { cpu = "10m", memory = "64Mi" } }
    serviceAccount   = { name = "external-dns", create = true }
    txtOwnerId       = "studio-prod"
    txtPrefix        = "_owner-%%{record_type}."
  })]

  depends_on = [helm_release.cluster_autoscaler]
}
