resource "helm_release" "vault" {
  name        = "vault"
  namespace   = kubernetes_namespace_v1.vault.metadata[0].name
  repository  = "https://helm.releases.hashicorp.com"
  chart       = "vault"
  version     = "0.34.1"
  description = "Holds data"

  timeout     = 600
  max_history = 10

  # Its pods become Ready only after a later step of the deploy script, which waits for them.
  wait = false

  # Vault reads a renewed certificate only on SIGHUP. The liveness probe sends one daily, and
  # never fails.
  # The webhook refuses a pod rather than start it without its secrets, so it sees only pods
  # with its label.
  # The injector's own anti-affinity would leave a rolling update no node to start on.
  values = [yamlencode({
    global = { tlsDisable = false }
    injector = {
      affinity            = ""
      agentDefaults       = { cpuRequest = "25m" }
      podDisruptionBudget = { maxUnavailable = 1 }
      replicas            = 2
      resources           = { requests = { cpu = "50m", memory = "64Mi" } }
      securityContext = {
        container = {
          allowPrivilegeEscalation = false
          capabilities             = { drop = ["ALL"] }
          runAsNonRoot             = true
          seccompProfile           = { type = "RuntimeDefault" }
        }
        pod = {
          fsGroup        = 1000
          runAsGroup     = 1000
          runAsNonRoot   = true
          runAsUser      = 100
          seccompProfile = { type = "RuntimeDefault" }
        }
      }
      topologySpreadConstraints = [
        {
          labelSelector     = { matchLabels = { "app.kubernetes.io/name" = "vault-agent-injector" } }
          maxSkew           = 1
          topologyKey       = "topology.kubernetes.io/zone"
          whenUnsatisfiable = "ScheduleAnyway"
        },
        {
          labelSelector     = { matchLabels = { "app.kubernetes.io/name" = "vault-agent-injector" } }
          maxSkew           = 1
          topologyKey       = "kubernetes.io/hostname"
          whenUnsatisfiable = "ScheduleAnyway"
        },
      ]
      webhook = {
        failurePolicy  = "Fail"
        objectSelector = <<-EOT
          matchLabels:
            vault.hashicorp.com/agent-inject: "true"
        EOT
      }
    }
    server = {
      annotations = { "eksgen/identity" = "pod-identity" }
      dataStorage = { size = "10Gi", storageClass = "gp3" }
      extraEnvironmentVars = {
        AWS_REGION               = "eu-west-2"
        VAULT_AWSKMS_SEAL_KEY_ID = local.infrastructure.vault_key_arn
        VAULT_CACERT             = "/vault/tls/ca.crt"
      }
      ha = {
        apiAddr          = "https://$(VAULT_K8S_POD_NAME).vault-internal.vault.svc:8200"
        disruptionBudget = { enabled = true, maxUnavailable = 1 }
        enabled          = true
        raft = {
          config    = <<-EOT
            ui            = true
            disable_mlock = true

            listener "tcp" {
              address         = "[::]:8200"
              cluster_address = "[::]:8201"
              tls_cert_file   = "/vault/tls/tls.crt"
              tls_key_file    = "/vault/tls/tls.key"
            }

            storage "raft" {
              path = "/vault/data"
              retry_join {
                leader_api_addr     = "https://vault-0.vault-internal:8200"
                leader_ca_cert_file = "/vault/tls/ca.crt"
              }
              retry_join {
                leader_api_addr     = "https://vault-1.vault-internal:8200"
                leader_ca_cert_file = "/vault/tls/ca.crt"
              }
              retry_join {
                leader_api_addr     = "https://vault-2.vault-internal:8200"
                leader_ca_cert_file = "/vault/tls/ca.crt"
              }
            }

            seal "awskms" {
              region = "eu-west-2"
            }

            service_registration "kubernetes" {}
          EOT
          enabled   = true
          setNodeId = true
        }
        replicas = 3
      }
      includeConfigAnnotation = true
      livenessProbe = {
        enabled             = true
        execCommand         = ["/bin/sh", "-c", "kill -HUP $(pidof vault) || true"]
        initialDelaySeconds = 3600
        periodSeconds       = 86400
      }
      resources      = { requests = { cpu = "100m", memory = "256Mi" } }
      service        = { publishNotReadyAddresses = false }
      serviceAccount = { name = "vault", create = true }
      statefulSet = {
        securityContext = {
          container = {
            allowPrivilegeEscalation = false
            capabilities             = { drop = ["ALL"] }
            runAsNonRoot             = true
            seccompProfile           = { type = "RuntimeDefault" }
          }
          pod = {
            fsGroup        = 1000
            runAsGroup     = 1000
            runAsNonRoot   = true
            runAsUser      = 100
            seccompProfile = { type = "RuntimeDefault" }
          }
        }
      }
      topologySpreadConstraints = [{
        labelSelector     = { matchLabels = { "app.kubernetes.io/name" = "vault" } }
        maxSkew           = 1
        nodeTaintsPolicy  = "Honor"
        topologyKey       = "topology.kubernetes.io/zone"
        whenUnsatisfiable = "DoNotSchedule"
      }]
      volumeMounts = [{ name = "tls", mountPath = "/vault/tls", readOnly = true }]
      volumes      = [{ name = "tls", secret = { secretName = "vault-tls" } }]
    }
  })]

  depends_on = [
    helm_release.aws_load_balancer_controller,
    helm_release.cert_manager_manifests,
  ]
}

resource "helm_release" "vault_manifests" {
  name      = "vault-manifests"
  namespace = kubernetes_namespace_v1.vault.metadata[0].name
  chart     = "${path.module}/../../charts/objects"

  timeout     = 600
  max_history = 10
  atomic      = true

  # The webhook's port admits any address: the control plane calls it from ones that EKS may
  # change.
  values = [yamlencode({
    objects = [
      {
        apiVersion = "cert-manager.io/v1"
        kind       = "Issuer"
        metadata   = { name = "vault-self-signed", namespace = "vault" }
        spec       = { selfSigned = {} }
      },
      {
        apiVersion = "cert-manager.io/v1"
        kind       = "Certificate"
        metadata   = { name = "vault-authority", namespace = "vault" }
        spec = {
          commonName = "vault-authority"
          duration   = "87600h"
          isCA       = true
          issuerRef  = { name = "vault-self-signed" }
          privateKey = { algorithm = "ECDSA", rotationPolicy = "Never", size = 256 }
          secretName = "vault-authority"
        }
      },
      {
        apiVersion = "cert-manager.io/v1"
        kind       = "Issuer"
        metadata   = { name = "vault-authority", namespace = "vault" }
        spec       = { ca = { secretName = "vault-authority" } }
      },
      {
        apiVersion = "cert-manager.io/v1"
        kind       = "Certificate"
        metadata   = { name = "vault-tls", namespace = "vault" }
        spec = {
          commonName = "vault"
          dnsNames = [
            "localhost",
            "vault",
            "vault.vault.svc",
            "vault.vault.svc.cluster.local",
            "vault-active",
            "vault-active.vault.svc",
            "vault-active.vault.svc.cluster.local",
            "*.vault-internal",
            "*.vault-internal.vault.svc",
            "*.vault-internal.vault.svc.cluster.local",
          ]
          duration    = "8760h"
          ipAddresses = ["127.0.0.1"]
          issuerRef   = { name = "vault-authority" }
          privateKey  = { algorithm = "ECDSA", rotationPolicy = "Always", size = 256 }
          secretName  = "vault-tls"
        }
      },
      {
        apiVersion = "networking.k8s.io/v1"
        kind       = "NetworkPolicy"
        metadata   = { name = "default-deny", namespace = "vault" }
        spec       = { podSelector = {}, policyTypes = ["Ingress"] }
      },
      {
        apiVersion = "networking.k8s.io/v1"
        kind       = "NetworkPolicy"
        metadata   = { name = "vault", namespace = "vault" }
        spec = {
          egress = [
            {
              ports = [
                { port = 53, protocol = "UDP" },
                { port = 53, protocol = "TCP" },
                { port = 443, protocol = "TCP" },
                { port = 8200, protocol = "TCP" },
                { port = 8201, protocol = "TCP" },
              ]
            },
            {
              ports = [{ port = 80, protocol = "TCP" }]
              to    = [{ ipBlock = { cidr = "169.254.170.23/32" } }]
            },
          ]
          ingress = [
            {
              from = [
                {
                  namespaceSelector = {
                    matchExpressions = [{
                      key      = "kubernetes.io/metadata.name"
                      operator = "In"
                      values   = ["applications", "vault"]
                    }]
                  }
                },
                {
                  namespaceSelector = {}
                  podSelector       = { matchLabels = { "vault.hashicorp.com/agent-inject" = "true" } }
                },
              ]
              ports = [{ port = 8200, protocol = "TCP" }]
            },
            {
              from = [{
                podSelector = { matchLabels = { "app.kubernetes.io/name" = "vault" } }
              }]
              ports = [{ port = 8201, protocol = "TCP" }]
            },
          ]
          podSelector = { matchLabels = { "app.kubernetes.io/name" = "vault" } }
          policyTypes = ["Ingress", "Egress"]
        }
      },
      {
        apiVersion = "networking.k8s.io/v1"
        kind       = "NetworkPolicy"
        metadata   = { name = "vault-agent-injector", namespace = "vault" }
        spec = {
          egress = [{
            ports = [
              { port = 53, protocol = "UDP" },
              { port = 53, protocol = "TCP" },
              { port = 443, protocol = "TCP" },
            ]
          }]
          ingress     = [{ ports = [{ port = 8080, protocol = "TCP" }] }]
          podSelector = { matchLabels = { "app.kubernetes.io/name" = "vault-agent-injector" } }
          policyTypes = ["Ingress", "Egress"]
        }
      },
    ]
  })]

  depends_on = [helm_release.vault]
}
