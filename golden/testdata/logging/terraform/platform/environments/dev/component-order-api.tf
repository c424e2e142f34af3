resource "kubernetes_service_account_v1" "order_api" {
  metadata {
    name      = "order-api"
    namespace = kubernetes_namespace_v1.applications.metadata[0].name
  }
}

resource "helm_release" "order_api_manifests" {
  name      = "order-api-manifests"
  namespace = kubernetes_namespace_v1.applications.metadata[0].name
  chart     = "${path.module}/../../charts/objects"

  timeout     = 600
  max_history = 10

  # Its pods become Ready only after a later step of the deploy script, which waits for them.
  wait = false

  values = [yamlencode({
    objects = [
      {
        apiVersion = "apps/v1"
        kind       = "Deployment"
        metadata = {
          name      = "order-api"
          namespace = "applications"
          labels    = { "app.kubernetes.io/name" = "order-api" }
        }
        spec = {
          replicas = 1
          selector = { matchLabels = { "app.kubernetes.io/name" = "order-api" } }
          strategy = { rollingUpdate = { maxUnavailable = 0 } }
          template = {
            metadata = {
              annotations = {
                "eksgen/identity"                                             = "pod-identity"
                "vault.hashicorp.com/agent-inject"                            = "true"
                "vault.hashicorp.com/agent-inject-file-0"                     = "order-api/config.json"
                "vault.hashicorp.com/agent-inject-secret-0"                   = "secret/data/order-api/config"
                "vault.hashicorp.com/agent-inject-template-0"                 = "{{ with secret \"secret/data/order-api/config\" }}{{ .Data.data | toJSON }}{{ end }}"
                "vault.hashicorp.com/agent-service-account-token-volume-name" = "vault-token"
                "vault.hashicorp.com/ca-cert"                                 = "/vault/tls/ca.crt"
                "vault.hashicorp.com/role"                                    = "eksgen-order-api"
                "vault.hashicorp.com/tls-secret"                              = "vault-ca"
              }
              labels = {
                "app.kubernetes.io/name"           = "order-api"
                "vault.hashicorp.com/agent-inject" = "true"
              }
            }
            spec = {
              automountServiceAccountToken = false
              containers = [{
                name = "order-api"
                env = [
                  { name = "AWS_REGION", value = "eu-west-2" },
                  { name = "LOG_LEVEL", value = "debug" },
                ]
                image     = "123456789012.dkr.ecr.eu-west-2.amazonaws.com/logging-dev-order-api:v1.0.0"
                lifecycle = { preStop = { sleep = { seconds = 5 } } }
                livenessProbe = {
                  failureThreshold = 6
                  httpGet          = { path = "/healthz", port = "http" }
                  timeoutSeconds   = 3
                }
                ports          = [{ name = "http", containerPort = 8080 }]
                readinessProbe = { httpGet = { path = "/healthz", port = "http" }, timeoutSeconds = 3 }
                resources = {
                  limits   = { memory = "512Mi" }
                  requests = { cpu = "100m", memory = "128Mi" }
                }
                securityContext = {
                  allowPrivilegeEscalation = false
                  capabilities             = { drop = ["ALL"] }
                  readOnlyRootFilesystem   = true
                  runAsNonRoot             = true
                  seccompProfile           = { type = "RuntimeDefault" }
                }
                startupProbe = {
                  failureThreshold = 60
                  httpGet          = { path = "/healthz", port = "http" }
                  periodSeconds    = 5
                  timeoutSeconds   = 3
                }
                volumeMounts = [{ name = "tmp", mountPath = "/tmp" }]
              }]
              enableServiceLinks = false
              nodeSelector       = { "kubernetes.io/arch" = "amd64" }
              securityContext = {
                fsGroup        = 65532
                runAsGroup     = 65532
                runAsNonRoot   = true
                runAsUser      = 65532
                seccompProfile = { type = "RuntimeDefault" }
              }
              serviceAccountName = "order-api"
              topologySpreadConstraints = [
                {
                  labelSelector     = { matchLabels = { "app.kubernetes.io/name" = "order-api" } }
                  maxSkew           = 1
                  topologyKey       = "topology.kubernetes.io/zone"
                  whenUnsatisfiable = "ScheduleAnyway"
                },
                {
                  labelSelector     = { matchLabels = { "app.kubernetes.io/name" = "order-api" } }
                  maxSkew           = 1
                  topologyKey       = "kubernetes.io/hostname"
                  whenUnsatisfiable = "ScheduleAnyway"
                },
              ]
              volumes = [
                { name = "tmp", emptyDir = {} },
                {
                  name = "vault-token"
                  projected = {
                    sources = [{
                      serviceAccountToken = { audience = "vault", expirationSeconds = 3600, path = "token" }
                    }]
                  }
                },
              ]
            }
          }
        }
      },
      {
        apiVersion = "v1"
        kind       = "Service"
        metadata = {
          name      = "order-api"
          namespace = "applications"
          labels    = { "app.kubernetes.io/name" = "order-api" }
        }
        spec = {
          ports    = [{ name = "http", port = 8080 }]
          selector = { "app.kubernetes.io/name" = "order-api" }
        }
      },
      {
        apiVersion = "networking.k8s.io/v1"
        kind       = "Ingress"
        metadata = {
          name        = "order-api"
          namespace   = "applications"
          annotations = { "cert-manager.io/cluster-issuer" = "letsencrypt" }
        }
        spec = {
          ingressClassName = "nginx"
          rules = [{
            host = "orders.dev.logging.example.com"
            http = {
              paths = [{
                backend  = { service = { name = "order-api", port = { number = 8080 } } }
                path     = "/"
                pathType = "Prefix"
              }]
            }
          }]
          tls = [{
            hosts      = ["orders.dev.logging.example.com"]
            secretName = "order-api-ingress-tls"
          }]
        }
      },
      {
        apiVersion = "networking.k8s.io/v1"
        kind       = "NetworkPolicy"
        metadata   = { name = "order-api", namespace = "applications" }
        spec = {
          ingress = [{
            from = [{
              namespaceSelector = {
                matchExpressions = [{
                  key      = "kubernetes.io/metadata.name"
                  operator = "In"
                  values   = ["applications", "ingress-nginx"]
                }]
              }
            }]
            ports = [{ port = 8080, protocol = "TCP" }]
          }]
          podSelector = { matchLabels = { "app.kubernetes.io/name" = "order-api" } }
          policyTypes = ["Ingress"]
        }
      },
    ]
  })]

  depends_on = [
    helm_release.aws_load_balancer_controller,
    helm_release.ingress_nginx,
    helm_release.cert_manager_manifests,
    helm_release.external_dns,
    helm_release.vault_manifests,
    kubernetes_service_account_v1.order_api,
  ]
}
