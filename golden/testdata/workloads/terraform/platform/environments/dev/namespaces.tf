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

resource "kubernetes_namespace_v1" "elastic_system" {
  metadata {
    name = "elastic-system"

    labels = { "pod-security.kubernetes.io/enforce" = "restricted" }
  }
}

resource "kubernetes_namespace_v1" "elasticsearch" {
  metadata {
    name = "elasticsearch"

    labels = { "pod-security.kubernetes.io/enforce" = "restricted" }
  }
}

resource "kubernetes_namespace_v1" "kibana" {
  metadata {
    name = "kibana"

    labels = { "pod-security.kubernetes.io/enforce" = "restricted" }
  }
}

resource "kubernetes_namespace_v1" "reports" {
  metadata {
    name = "reports"

    labels = { "pod-security.kubernetes.io/enforce" = "restricted" }
  }
}

resource "kubernetes_namespace_v1" "vault" {
  metadata {
    name = "vault"

    labels = { "pod-security.kubernetes.io/enforce" = "restricted" }
  }
}
