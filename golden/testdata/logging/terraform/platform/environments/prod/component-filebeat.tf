resource "kubernetes_service_account_v1" "filebeat" {
  metadata {
    name      = "filebeat"
    namespace = kubernetes_namespace_v1.filebeat.metadata[0].name
  }
}

resource "helm_release" "filebeat_manifests" {
  name      = "filebeat-manifests"
  namespace = kubernetes_namespace_v1.filebeat.metadata[0].name
  chart     = "${path.module}/../../charts/objects"

  timeout     = 600
  max_history = 10
  atomic      = true

  # The type is not filebeat, to which the operator would give kibana_admin and ingest_admin.
  # This one may only write logs.
  values = [yamlencode({
    objects = [
      {
        apiVersion = "beat.k8s.elastic.co/v1beta1"
        kind       = "Beat"
        metadata   = { name = "filebeat", namespace = "filebeat" }
        spec = {
          config = {
            "filebeat.inputs" = [{
              "file_identity.fingerprint" = {}
              id                          = "containers"
              parsers                     = [{ container = { stream = "all" } }]
              paths                       = ["/var/log/containers/*.log"]
              "prospector.scanner" = {
                exclude_files = ["_filebeat_log-writer-"]
                fingerprint   = { enabled = true, length = 64 }
                symlinks      = true
              }
              type = "filestream"
            }]
            "output.elasticsearch.index" = "logs-kubernetes-default"
            processors = [
              {
                add_kubernetes_metadata = {
                  matchers = [{ logs_path = { logs_path = "/var/log/containers/" } }]
                  node     = "$${NODE_NAME}"
                }
              },
              {
                decode_json_fields = { fields = ["message"], target = "json", "when.regexp.message" = "^\\{" }
              },
            ]
            "setup.ilm.enabled"      = false
            "setup.template.enabled" = false
          }
          daemonSet = {
            podTemplate = {
              metadata = { annotations = { "eksgen/identity" = "none" } }
              spec = {
                automountServiceAccountToken = true
                containers = [{
                  name = "log-writer"
                  env = [{
                    name      = "NODE_NAME"
                    valueFrom = { fieldRef = { fieldPath = "spec.nodeName" } }
                  }]
                  resources = {
                    limits   = { memory = "400Mi" }
                    requests = { cpu = "50m", memory = "400Mi" }
                  }
                  securityContext = {
                    allowPrivilegeEscalation = false
                    capabilities             = { add = ["DAC_READ_SEARCH"], drop = ["ALL"] }
                    readOnlyRootFilesystem   = true
                    runAsUser                = 0
                  }
                  volumeMounts = [
                    { name = "beat-data", mountPath = "/usr/share/filebeat/data" },
                    {
                      name      = "container-logs"
                      mountPath = "/var/log/containers"
                      readOnly  = true
                    },
                    { name = "pod-logs", mountPath = "/var/log/pods", readOnly = true },
                  ]
                }]
                priorityClassName  = "system-node-critical"
                securityContext    = { seccompProfile = { type = "RuntimeDefault" } }
                serviceAccountName = "filebeat"
                tolerations        = [{ operator = "Exists" }]
                volumes = [
                  {
                    name     = "container-logs"
                    hostPath = { path = "/var/log/containers" }
                  },
                  { name = "pod-logs", hostPath = { path = "/var/log/pods" } },
                ]
              }
            }
          }
          elasticsearchRef = { name = "elasticsearch", namespace = "elasticsearch" }
          image            = "docker.elastic.co/beats/filebeat:9.5.0"
          type             = "log-writer"
          version          = "9.5.0"
        }
      },
      {
        apiVersion = "rbac.authorization.k8s.io/v1"
        kind       = "ClusterRole"
        metadata   = { name = "filebeat" }
        rules = [
          {
            apiGroups = [""]
            resources = ["namespaces", "nodes", "pods"]
            verbs     = ["get", "list", "watch"]
          },
          {
            apiGroups = ["apps"]
            resources = ["replicasets"]
            verbs     = ["get", "list", "watch"]
          },
          {
            apiGroups = ["batch"]
            resources = ["jobs"]
            verbs     = ["get", "list", "watch"]
          },
        ]
      },
      {
        apiVersion = "rbac.authorization.k8s.io/v1"
        kind       = "ClusterRoleBinding"
        metadata   = { name = "filebeat" }
        roleRef = {
          kind     = "ClusterRole"
          name     = "filebeat"
          apiGroup = "rbac.authorization.k8s.io"
        }
        subjects = [{ kind = "ServiceAccount", name = "filebeat", namespace = "filebeat" }]
      },
      {
        apiVersion = "networking.k8s.io/v1"
        kind       = "NetworkPolicy"
        metadata   = { name = "default-deny", namespace = "filebeat" }
        spec       = { podSelector = {}, policyTypes = ["Ingress"] }
      },
      {
        apiVersion = "networking.k8s.io/v1"
        kind       = "NetworkPolicy"
        metadata   = { name = "filebeat", namespace = "filebeat" }
        spec = {
          egress = [{
            ports = [
              { port = 53, protocol = "UDP" },
              { port = 53, protocol = "TCP" },
              { port = 443, protocol = "TCP" },
              { port = 9200, protocol = "TCP" },
            ]
          }]
          podSelector = { matchLabels = { "beat.k8s.elastic.co/name" = "filebeat" } }
          policyTypes = ["Ingress", "Egress"]
        }
      },
    ]
  })]

  depends_on = [
    helm_release.aws_load_balancer_controller,
    helm_release.elasticsearch_manifests,
    kubernetes_service_account_v1.filebeat,
  ]
}
