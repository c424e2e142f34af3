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

resource "kubernetes_namespace_v1" "nvidia_device_plugin" {
  metadata {
    name = "nvidia-device-plugin"

    labels = { "pod-security.kubernetes.io/enforce" = "privileged" }
  }
}

resource "kubernetes_namespace_v1" "render" {
  metadata {
    name = "render"

    labels = { "pod-security.kubernetes.io/enforce" = "baseline" }
  }
}

resource "kubernetes_namespace_v1" "traefik" {
  metadata {
    name = "traefik"

    labels = { "pod-security.kubernetes.io/enforce" = "restricted" }
  }
}
