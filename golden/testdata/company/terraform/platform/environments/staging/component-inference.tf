resource "kubernetes_service_account_v1" "inference" {
  metadata {
    name      = "inference"
    namespace = kubernetes_namespace_v1.ml.metadata[0].name
  }
}
