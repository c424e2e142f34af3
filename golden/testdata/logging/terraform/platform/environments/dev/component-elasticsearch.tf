resource "kubernetes_service_account_v1" "elasticsearch" {
  metadata {
    name      = "elasticsearch"
    namespace = kubernetes_namespace_v1.elasticsearch.metadata[0].name
  }
}

resource "helm_release" "elasticsearch_manifests" {
  name        = "elasticsearch-manifests"
  namespace   = kubernetes_namespace_v1.elasticsearch.metadata[0].name
  chart       = "${path.module}/../../charts/objects"
  description = "Holds data"

  timeout     = 600
  max_history = 10

  # The operator's own budget never lets go of a role's only node, which would block every node
  # roll.
  # The Service leaves out the masters, which are too small to take clients' requests.
  # A Job cannot be changed, so the setup Job's name ends in a hash of its input.
  # It never gives up, as Helm would not run a failed Job again; the deploy script shows its
  # error.
  values = [yamlencode({
    objects = [
      {
        apiVersion = "elasticsearch.k8s.elastic.co/v1"
        kind       = "Elasticsearch"
        metadata = {
          name      = "elasticsearch"
          namespace = "elasticsearch"
          annotations = {
            "eck.k8s.elastic.co/downward-node-labels" = "topology.kubernetes.io/zone"
          }
        }
        spec = {
          http = {
            service = {
              spec = {
                selector = {
                  "elasticsearch.k8s.elastic.co/cluster-name" = "elasticsearch"
                  "elasticsearch.k8s.elastic.co/node-master"  = "false"
                }
              }
            }
          }
          image = "docker.elastic.co/elasticsearch/elasticsearch:9.5.0"
          nodeSets = [
            {
              name = "data"
              config = {
                "cluster.routing.allocation.awareness.attributes" = "k8s_node_name,zone"
                "node.attr.zone"                                  = "$${ZONE}"
                "node.roles"                                      = ["data", "ingest"]
                "s3.client.default.endpoint"                      = "https://s3.eu-west-2.amazonaws.com"
                "s3.client.default.region"                        = "eu-west-2"
              }
              count = 1
              podTemplate = {
                metadata = { annotations = { "eksgen/identity" = "static" } }
                spec = {
                  containers = [{
                    name = "elasticsearch"
                    env = [{
                      name = "ZONE"
                      valueFrom = {
                        fieldRef = { fieldPath = "metadata.annotations['topology.kubernetes.io/zone']" }
                      }
                    }]
                    resources = {
                      limits   = { memory = "2Gi" }
                      requests = { cpu = "250m", memory = "2Gi" }
                    }
                  }]
                  nodeSelector = { "eksgen/pool" = "es-data" }
                  securityContext = {
                    fsGroup             = 1000
                    fsGroupChangePolicy = "OnRootMismatch"
                    runAsGroup          = 1000
                    runAsNonRoot        = true
                    runAsUser           = 1000
                    seccompProfile      = { type = "RuntimeDefault" }
                  }
                  serviceAccountName = "elasticsearch"
                  tolerations = [{
                    key      = "dedicated"
                    effect   = "NoSchedule"
                    operator = "Equal"
                    value    = "es-data"
                  }]
                  topologySpreadConstraints = [{
                    labelSelector = {
                      matchLabels = {
                        "elasticsearch.k8s.elastic.co/statefulset-name" = "elasticsearch-es-data"
                      }
                    }
                    maxSkew           = 1
                    nodeTaintsPolicy  = "Honor"
                    topologyKey       = "topology.kubernetes.io/zone"
                    whenUnsatisfiable = "DoNotSchedule"
                  }]
                }
              }
              volumeClaimTemplates = [{
                metadata = { name = "elasticsearch-data" }
                spec = {
                  accessModes      = ["ReadWriteOnce"]
                  resources        = { requests = { storage = "50Gi" } }
                  storageClassName = "gp3"
                }
              }]
            },
            {
              name = "master"
              config = {
                "cluster.routing.allocation.awareness.attributes" = "k8s_node_name,zone"
                "node.attr.zone"                                  = "$${ZONE}"
                "node.roles"                                      = ["master"]
                "s3.client.default.endpoint"                      = "https://s3.eu-west-2.amazonaws.com"
                "s3.client.default.region"                        = "eu-west-2"
              }
              count = 1
              podTemplate = {
                metadata = { annotations = { "eksgen/identity" = "static" } }
                spec = {
                  containers = [{
                    name = "elasticsearch"
                    env = [{
                      name = "ZONE"
                      valueFrom = {
                        fieldRef = { fieldPath = "metadata.annotations['topology.kubernetes.io/zone']" }
                      }
                    }]
                    resources = {
                      limits   = { memory = "2Gi" }
                      requests = { cpu = "250m", memory = "2Gi" }
                    }
                  }]
                  nodeSelector = { "eksgen/pool" = "es-master" }
                  securityContext = {
                    fsGroup             = 1000
                    fsGroupChangePolicy = "OnRootMismatch"
                    runAsGroup          = 1000
                    runAsNonRoot        = true
                    runAsUser           = 1000
                    seccompProfile      = { type = "RuntimeDefault" }
                  }
                  serviceAccountName = "elasticsearch"
                  tolerations = [{
                    key      = "dedicated"
                    effect   = "NoSchedule"
                    operator = "Equal"
                    value    = "es-master"
                  }]
                  topologySpreadConstraints = [{
                    labelSelector = {
                      matchLabels = {
                        "elasticsearch.k8s.elastic.co/statefulset-name" = "elasticsearch-es-master"
                      }
                    }
                    maxSkew           = 1
                    nodeTaintsPolicy  = "Honor"
                    topologyKey       = "topology.kubernetes.io/zone"
                    whenUnsatisfiable = "DoNotSchedule"
                  }]
                }
              }
              volumeClaimTemplates = [{
                metadata = { name = "elasticsearch-data" }
                spec = {
                  accessModes      = ["ReadWriteOnce"]
                  resources        = { requests = { storage = "10Gi" } }
                  storageClassName = "gp3"
                }
              }]
            },
          ]
          podDisruptionBudget = {
            spec = {
              minAvailable = 1
              selector = {
                matchLabels = { "elasticsearch.k8s.elastic.co/cluster-name" = "elasticsearch" }
              }
            }
          }
          secureSettings = [{
            entries = [
              { key = "AWS_ACCESS_KEY_ID", path = "s3.client.default.access_key" },
              {
                key  = "AWS_SECRET_ACCESS_KEY"
                path = "s3.client.default.secret_key"
              },
            ]
            secretName = "elasticsearch-aws-keys"
          }]
          version                 = "9.5.0"
          volumeClaimDeletePolicy = "DeleteOnScaledownOnly"
        }
      },
      {
        apiVersion = "networking.k8s.io/v1"
        kind       = "NetworkPolicy"
        metadata   = { name = "default-deny", namespace = "elasticsearch" }
        spec       = { podSelector = {}, policyTypes = ["Ingress"] }
      },
      {
        apiVersion = "networking.k8s.io/v1"
        kind       = "NetworkPolicy"
        metadata   = { name = "elasticsearch", namespace = "elasticsearch" }
        spec = {
          egress = [{
            ports = [
              { port = 53, protocol = "UDP" },
              { port = 53, protocol = "TCP" },
              { port = 443, protocol = "TCP" },
              { port = 9200, protocol = "TCP" },
              { port = 9300, protocol = "TCP" },
            ]
          }]
          ingress = [
            {
              from = [{
                namespaceSelector = {
                  matchExpressions = [{
                    key      = "kubernetes.io/metadata.name"
                    operator = "In"
                    values   = ["elastic-system", "elasticsearch", "filebeat", "kibana"]
                  }]
                }
              }]
              ports = [{ port = 9200, protocol = "TCP" }]
            },
            {
              from = [{
                podSelector = {
                  matchLabels = { "elasticsearch.k8s.elastic.co/cluster-name" = "elasticsearch" }
                }
              }]
              ports = [{ port = 9300, protocol = "TCP" }]
            },
          ]
          podSelector = {
            matchLabels = { "elasticsearch.k8s.elastic.co/cluster-name" = "elasticsearch" }
          }
          policyTypes = ["Ingress", "Egress"]
        }
      },
      {
        apiVersion = "batch/v1"
        kind       = "Job"
        metadata = {
          name      = "elasticsearch-setup-f3bd19ca3a"
          namespace = "elasticsearch"
        }
        spec = {
          backoffLimit = 1000000
          template = {
            metadata = {
              annotations = { "eksgen/identity" = "static" }
              labels      = { "app.kubernetes.io/name" = "elasticsearch-setup" }
            }
            spec = {
              automountServiceAccountToken = false
              containers = [{
                name = "setup"
                command = [
                  "bash",
                  "-c",
                  <<-EOT
                    set -euo pipefail

                    # call METHOD PATH [BODY [HARMLESS-STATUS]]
                    call() {
                      local answer status
                      for _ in $(seq 30); do
                        answer=$(printf 'user = "elastic:%s"\n' "$ELASTIC_PASSWORD" | curl --config - --silent --show-error \
                          --cacert "$CA_FILE" --max-time 120 --write-out '\n%%{http_code}' --header 'Content-Type: application/json' \
                          --request "$1" $${3:+--data "$3"} "$ELASTICSEARCH_URL/$2" 2>&1) || true
                        status=$(printf '%s\n' "$answer" | tail -n 1)
                        case $status in
                          2?? | "$${4:-200}") echo "$1 $2: $status" && return ;;
                          000 | 401 | 429 | 503) sleep 10 ;; # it is still starting
                          *) break ;;
                        esac
                      done
                      echo "$1 $2 failed: $answer" >&2
                      exit 1
                    }

                    call PUT _ilm/policy/kubernetes-logs "$LIFECYCLE_POLICY"
                    call PUT _index_template/kubernetes-logs "$INDEX_TEMPLATE"
                    # Filebeat waits for its role, so no log is written before the template exists.
                    call PUT "_security/role/$WRITER_ROLE_NAME" "$WRITER_ROLE"
                    if [ -n "$${SNAPSHOT_REPOSITORY:-}" ]; then
                      call PUT _snapshot/s3 "$SNAPSHOT_REPOSITORY"
                      call POST _snapshot/s3/_verify
                      call PUT _slm/policy/nightly "$SNAPSHOT_POLICY"
                    else
                      call DELETE _slm/policy/nightly '' 404
                    fi
                  EOT
                ]
                env = [
                  {
                    name  = "ELASTICSEARCH_URL"
                    value = "https://elasticsearch-es-http.elasticsearch.svc:9200"
                  },
                  { name = "CA_FILE", value = "/mnt/certificates/ca.crt" },
                  {
                    name = "ELASTIC_PASSWORD"
                    valueFrom = {
                      secretKeyRef = { key = "elastic", name = "elasticsearch-es-elastic-user" }
                    }
                  },
                  {
                    name = "LIFECYCLE_POLICY"
                    value = jsonencode({
                      policy = {
                        phases = {
                          delete = { actions = { delete = {} }, min_age = "30d" }
                          hot = {
                            actions = { rollover = { max_age = "1d", max_primary_shard_size = "50gb" } }
                          }
                        }
                      }
                    })
                  },
                  {
                    name = "INDEX_TEMPLATE"
                    value = jsonencode({
                      data_stream    = {}
                      index_patterns = ["logs-kubernetes-default"]
                      priority       = 500
                      template = {
                        mappings = {
                          date_detection = false
                          dynamic_templates = [{
                            keywords = {
                              mapping            = { ignore_above = 1024, type = "keyword" }
                              match_mapping_type = "string"
                            }
                          }]
                          properties = {
                            "@timestamp"        = { type = "date" }
                            json                = { depth_limit = 100, ignore_above = 1024, type = "flattened" }
                            "kubernetes.labels" = { depth_limit = 100, ignore_above = 1024, type = "flattened" }
                            message             = { type = "match_only_text" }
                          }
                        }
                        settings = {
                          "index.auto_expand_replicas" = "0-1"
                          "index.codec"                = "best_compression"
                          "index.lifecycle.name"       = "kubernetes-logs"
                        }
                      }
                    })
                  },
                  { name = "WRITER_ROLE_NAME", value = "eck_beat_es_log-writer_role" },
                  {
                    name = "WRITER_ROLE"
                    value = jsonencode({
                      cluster = ["monitor"]
                      indices = [{
                        names      = ["logs-kubernetes-default"]
                        privileges = ["create_doc", "auto_configure"]
                      }]
                    })
                  },
                  {
                    name = "SNAPSHOT_REPOSITORY"
                    value = jsonencode({
                      settings = {
                        base_path = "logging-dev"
                        bucket    = "logging-dev-snapshots-123456789012"
                      }
                      type = "s3"
                    })
                  },
                  {
                    name = "SNAPSHOT_POLICY"
                    value = jsonencode({
                      name       = "<nightly-{now/d}>"
                      repository = "s3"
                      retention  = { expire_after = "7d", min_count = 1 }
                      schedule   = "0 30 1 * * ?"
                    })
                  },
                ]
                image = "docker.elastic.co/elasticsearch/elasticsearch:9.5.0"
                resources = {
                  limits   = { memory = "64Mi" }
                  requests = { cpu = "10m", memory = "64Mi" }
                }
                securityContext = {
                  allowPrivilegeEscalation = false
                  capabilities             = { drop = ["ALL"] }
                  readOnlyRootFilesystem   = true
                  runAsNonRoot             = true
                  seccompProfile           = { type = "RuntimeDefault" }
                }
                terminationMessagePolicy = "FallbackToLogsOnError"
                volumeMounts = [{
                  name      = "certificates"
                  mountPath = "/mnt/certificates"
                  readOnly  = true
                }]
              }]
              nodeSelector  = { "eksgen/pool" = "es-data" }
              restartPolicy = "OnFailure"
              securityContext = {
                fsGroup        = 1000
                runAsGroup     = 1000
                runAsNonRoot   = true
                runAsUser      = 1000
                seccompProfile = { type = "RuntimeDefault" }
              }
              tolerations = [{
                key      = "dedicated"
                effect   = "NoSchedule"
                operator = "Equal"
                value    = "es-data"
              }]
              volumes = [{
                name   = "certificates"
                secret = { secretName = "elasticsearch-es-http-certs-public" }
              }]
            }
          }
        }
      },
      {
        apiVersion = "networking.k8s.io/v1"
        kind       = "NetworkPolicy"
        metadata   = { name = "elasticsearch-setup", namespace = "elasticsearch" }
        spec = {
          egress = [{
            ports = [
              { port = 53, protocol = "UDP" },
              { port = 53, protocol = "TCP" },
              { port = 9200, protocol = "TCP" },
            ]
          }]
          podSelector = { matchLabels = { "app.kubernetes.io/name" = "elasticsearch-setup" } }
          policyTypes = ["Ingress", "Egress"]
        }
      },
    ]
  })]

  depends_on = [
    helm_release.aws_load_balancer_controller,
    helm_release.eck_operator_manifests,
    kubernetes_service_account_v1.elasticsearch,
  ]
}
