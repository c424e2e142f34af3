package builtin

import (
	"github.com/eksgen/eksgen/schema/catalog"
	"github.com/eksgen/eksgen/schema/model"
)

// The operator gives a type of Beat that it does not know one role, which the setup Job defines.
const (
	filebeatType = "log-writer"
	filebeatRole = "eck_beat_es_" + filebeatType + "_role"
)

func filebeat() *model.Builtin {
	return &model.Builtin{
		Name:           "filebeat",
		Summary:        "Filebeat on every node, shipping containers' logs to Elasticsearch.",
		Namespace:      "filebeat",
		ServiceAccount: "filebeat",
		PodSecurity:    "privileged", // no other level allows hostPath
		Requires:       []string{elasticsearchName},
		Expand:         expandFilebeat,
	}
}

func expandFilebeat(e *model.Environment, c *model.Component) {
	if c.Pool != nil {
		e.Source.Error("ignored-key", c.Path.To("pool"), "Filebeat runs on every node, so pool would have no effect.", "Remove it.")
	}
	cluster, _ := connectToElasticsearch(e, c)
	c.Objects.Notes = append(c.Objects.Notes,
		"The type is not filebeat, to which the operator would give kibana_admin and ingest_admin. This one may only write logs.")
	everywhere := []catalog.Toleration{{Operator: "Exists"}}
	elasticResource(e, c, "beat.k8s.elastic.co/v1beta1", "Beat", dict{}, dict{
		"type": text(filebeatType), "image": elasticImage(e, c, "beats/filebeat"), "elasticsearchRef": cluster,
		"config": filebeatConfig(c),
		"daemonSet": dict{"podTemplate": podTemplate(c, nil, dict{
			"automountServiceAccountToken": yes,
			"priorityClassName":            text("system-node-critical"), // a full node makes room for it
			"tolerations":                  model.TolerationList(everywhere),
			"securityContext":              dict{"seccompProfile": defaultSeccomp()},
			"containers":                   list{filebeatContainer(e, c)},
			"volumes": list{
				dict{"name": text("container-logs"), "hostPath": dict{"path": text("/var/log/containers")}},
				dict{"name": text("pod-logs"), "hostPath": dict{"path": text("/var/log/pods")}},
			},
		})},
	})
	c.Manifests = append(c.Manifests, filebeatAccess(c)...)
	c.RunsPods(catalog.PodSet{Name: "filebeat", DaemonSet: true, Tolerations: everywhere}, nil, c.Path)
	closeNamespace(e, c)
	restrictTraffic(e, c, c.Name, dict{"beat.k8s.elastic.co/name": text(c.Name)}, nil, reachAs(c, elasticsearchPort))

	const kind = "beats.beat.k8s.elastic.co"
	awaitStatus(c, kind, "version", c.Spec.Version)
	awaitStatus(c, kind, "health", "green")
}

func filebeatContainer(e *model.Environment, c *model.Component) dict {
	node := dict{"name": text("NODE_NAME"), "valueFrom": dict{"fieldRef": dict{"fieldPath": text("spec.nodeName")}}}
	return withEnv(e, c, dict{
		"name":      text(filebeatType),
		"resources": capped("50m", "400Mi"),
		"securityContext": dict{
			"runAsUser": number(0), "allowPrivilegeEscalation": no, "readOnlyRootFilesystem": yes,
			"capabilities": dict{"drop": texts("ALL"), "add": texts("DAC_READ_SEARCH")},
		},
		"volumeMounts": list{
			// The operator's volume for read positions, which it would mount at a path named after the type.
			mount("beat-data", "/usr/share/filebeat/data"),
			readOnlyMount("container-logs", "/var/log/containers"),
			readOnlyMount("pod-logs", "/var/log/pods"),
		},
	}, node)
}

// filebeatConfig takes no hints from pods' annotations, with which any pod could make Filebeat read any file.
func filebeatConfig(c *model.Component) dict {
	return dict{
		"filebeat.inputs": list{dict{
			"type": text("filestream"), "id": text("containers"), "paths": texts("/var/log/containers/*.log"),
			"parsers":                   list{dict{"container": dict{"stream": text("all")}}},
			"file_identity.fingerprint": dict{},
			"prospector.scanner": dict{
				"symlinks": yes,
				// A file is not read until it is this long; the default of 1024 would miss a quick crash.
				"fingerprint": dict{"enabled": yes, "length": number(64)},
				// Its own complaints about a rejected log would be rejected in turn.
				"exclude_files": texts("_" + c.Namespace + "_" + filebeatType + "-"),
			},
		}},
		"processors": list{
			dict{"add_kubernetes_metadata": dict{
				"node":     text("${NODE_NAME}"),
				"matchers": list{dict{"logs_path": dict{"logs_path": text("/var/log/containers/")}}},
			}},
			dict{"decode_json_fields": dict{"fields": texts("message"), "target": text("json"), "when.regexp.message": text(`^\{`)}},
		},
		"output.elasticsearch.index": text(logStream),
		"setup.ilm.enabled":          no,
		"setup.template.enabled":     no,
	}
}

// filebeatAccess lets Filebeat label a log with its pod and that pod's owners.
func filebeatAccess(c *model.Component) []dict {
	const rbac = "rbac.authorization.k8s.io"
	read := func(group string, resources ...string) dict {
		return dict{"apiGroups": texts(group), "resources": texts(resources...), "verbs": texts("get", "list", "watch")}
	}
	return []dict{
		object(rbac+"/v1", "ClusterRole", "", c.Name, dict{
			"rules": list{read("", "namespaces", "nodes", "pods"), read("apps", "replicasets"), read("batch", "jobs")},
		}),
		object(rbac+"/v1", "ClusterRoleBinding", "", c.Name, dict{
			"roleRef":  dict{"apiGroup": text(rbac), "kind": text("ClusterRole"), "name": text(c.Name)},
			"subjects": list{dict{"kind": text("ServiceAccount"), "name": text(c.ServiceAccount), "namespace": text(c.Namespace)}},
		}),
	}
}
