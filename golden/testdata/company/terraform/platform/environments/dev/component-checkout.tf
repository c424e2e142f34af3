resource "kubernetes_service_account_v1" "checkout" {
  metadata {
    name      = "checkout"
    namespace = kubernetes_namespace_v1.shop.metadata[0].name
  }
}
