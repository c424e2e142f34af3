resource "kubernetes_namespace_v1" "argocd" {
  metadata {
    name = "argocd"

    labels = { "pod-security.kubernetes.io/enforce" = "restricted" }
  }
}

resource "kubernetes_namespace_v1" "cert_manager" {
  metadata {
    name = "cert-manager"

    labels = { "pod-security.kubernetes.io/enforce" = "restricted" }
  }
}

resource "kubernetes_namespace_v1" "external_dns" {
  metadata {
    name = "external-dns"

    labels = { "pod-security.kubernetes.io/enforce" = "restricted" }
  }
}

resource "kubernetes_namespace_v1" "external_secrets" {
  metadata {
    name = "external-secrets"

    labels = { "pod-security.kubernetes.io/enforce" = "restricted" }
  }
}

# Nothing is enforced until every component here states its pod_security.
resource "kubernetes_namespace_v1" "ml" {
  metadata {
    name = "ml"

    labels = {
      "pod-security.kubernetes.io/audit" = "baseline"
      "pod-security.kubernetes.io/warn"  = "baseline"
    }
  }
}

# Nothing is enforced until every component here states its pod_security.
resource "kubernetes_namespace_v1" "observability" {
  metadata {
    name = "observability"

    labels = {
      "pod-security.kubernetes.io/audit" = "baseline"
      "pod-security.kubernetes.io/warn"  = "baseline"
    }
  }
}

# Nothing is enforced until every component here states its pod_security.
resource "kubernetes_namespace_v1" "shop" {
  metadata {
    name = "shop"

    labels = {
      "pod-security.kubernetes.io/audit" = "baseline"
      "pod-security.kubernetes.io/warn"  = "baseline"
    }
  }
}

resource "kubernetes_namespace_v1" "traefik" {
  metadata {
    name = "traefik"

    labels = { "pod-security.kubernetes.io/enforce" = "restricted" }
  }
}
