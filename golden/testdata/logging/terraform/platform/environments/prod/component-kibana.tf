resource "kubernetes_service_account_v1" "kibana" {
  metadata {
    name      = "kibana"
    namespace = kubernetes_namespace_v1.kibana.metadata[0].name
  }
}

resource "helm_release" "kibana_manifests" {
  name      = "kibana-manifests"
  namespace = kubernetes_namespace_v1.kibana.metadata[0].name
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
          name      = "kibana"
          namespace = "kibana"
          annotations = {
            "cert-manager.io/cluster-issuer"               = "letsencrypt"
            "nginx.ingress.kubernetes.io/backend-protocol" = "HTTPS"
          }
        }
        spec = {
          ingressClassName = "nginx"
          rules = [{
            host = "kibana.logging.example.com"
            http = {
              paths = [{
                backend  = { service = { name = "kibana-kb-http", port = { number = 5601 } } }
                path     = "/"
                pathType = "Prefix"
              }]
            }
          }]
          tls = [{
            hosts      = ["kibana.logging.example.com"]
            secretName = "kibana-ingress-tls"
          }]
        }
      },
      {
        apiVersion = "kibana.k8s.elastic.co/v1"
        kind       = "Kibana"
        metadata   = { name = "kibana", namespace = "kibana" }
        spec = {
          config           = { "server.publicBaseUrl" = "https://kibana.logging.example.com" }
          count            = 2
          elasticsearchRef = { name = "elasticsearch", namespace = "elasticsearch" }
          image            = "docker.elastic.co/kibana/kibana:9.5.0"
          podTemplate = {
            metadata = { annotations = { "eksgen/identity" = "none" } }
            spec = {
              containers = [{
                name = "kibana"
                resources = {
                  limits   = { memory = "2Gi" }
                  requests = { cpu = "200m", memory = "2Gi" }
                }
              }]
              securityContext = {
                fsGroup        = 1000
                runAsGroup     = 1000
                runAsNonRoot   = true
                runAsUser      = 1000
                seccompProfile = { type = "RuntimeDefault" }
              }
              serviceAccountName = "kibana"
              topologySpreadConstraints = [
                {
                  labelSelector     = { matchLabels = { "kibana.k8s.elastic.co/name" = "kibana" } }
                  maxSkew           = 1
                  topologyKey       = "topology.kubernetes.io/zone"
                  whenUnsatisfiable = "ScheduleAnyway"
                },
                {
                  labelSelector     = { matchLabels = { "kibana.k8s.elastic.co/name" = "kibana" } }
                  maxSkew           = 1
                  topologyKey       = "kubernetes.io/hostname"
                  whenUnsatisfiable = "ScheduleAnyway"
                },
              ]
            }
          }
          version = "9.5.0"
        }
      },
      {
        apiVersion = "policy/v1"
        kind       = "PodDisruptionBudget"
        metadata   = { name = "kibana", namespace = "kibana" }
        spec = {
          maxUnavailable             = 1
          selector                   = { matchLabels = { "kibana.k8s.elastic.co/name" = "kibana" } }
          unhealthyPodEvictionPolicy = "AlwaysAllow"
        }
      },
      {
        apiVersion = "networking.k8s.io/v1"
        kind       = "NetworkPolicy"
        metadata   = { name = "default-deny", namespace = "kibana" }
        spec       = { podSelector = {}, policyTypes = ["Ingress"] }
      },
      {
        apiVersion = "networking.k8s.io/v1"
        kind       = "NetworkPolicy"
        metadata   = { name = "kibana", namespace = "kibana" }
        spec = {
          egress = [{
            ports = [
              { port = 53, protocol = "UDP" },
              { port = 53, protocol = "TCP" },
              { port = 443, protocol = "TCP" },
              { port = 9200, protocol = "TCP" },
            ]
          }]
          ingress = [{
            from = [{
              namespaceSelector = {
                matchExpressions = [{
                  key      = "kubernetes.io/metadata.name"
                  operator = "In"
                  values   = ["ingress-nginx", "kibana"]
                }]
              }
            }]
            ports = [{ port = 5601, protocol = "TCP" }]
          }]
          podSelector = { matchLabels = { "kibana.k8s.elastic.co/name" = "kibana" } }
          policyTypes = ["Ingress", "Egress"]
        }
      },
    ]
  })]

  depends_on = [
    helm_release.aws_load_balancer_controller,
    helm_release.elasticsearch_manifests,
    helm_release.ingress_nginx,
    helm_release.cert_manager_manifests,
    helm_release.external_dns,
    kubernetes_service_account_v1.kibana,
  ]
}
