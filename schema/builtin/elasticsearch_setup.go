package builtin

import (
	"crypto/sha256"
	_ "embed"
	"encoding/json"
	"fmt"

	"github.com/eksgen/eksgen/schema/model"
	"github.com/eksgen/eksgen/schema/value"
)

// logStream is the data stream that Filebeat writes.
const logStream = "logs-kubernetes-default"

//go:embed elasticsearch_setup.sh
var elasticsearchSetupScript string

// setUpElasticsearch adds the Job that makes what only Elasticsearch's API can: log retention, Filebeat's role and snapshots.
func setUpElasticsearch(e *model.Environment, c *model.Component, settings *elasticsearchSettings, image value.Value, pool *model.Pool) {
	const certificates = "/mnt/certificates"
	env := list{
		envVar("ELASTICSEARCH_URL", text(fmt.Sprintf("https://%s-es-http.%s.svc:%d", c.Name, c.Namespace, elasticsearchPort))),
		envVar("CA_FILE", text(certificates+"/ca.crt")),
		secretEnvVar("ELASTIC_PASSWORD", c.Name+"-es-elastic-user", "elastic"),
		envVar("LIFECYCLE_POLICY", asJSON(lifecyclePolicy(settings.LogRetentionDays))),
		envVar("INDEX_TEMPLATE", asJSON(logIndexTemplate())),
		envVar("WRITER_ROLE_NAME", text(filebeatRole)),
		envVar("WRITER_ROLE", asJSON(dict{
			"cluster": texts("monitor"),
			"indices": list{dict{"names": texts(logStream), "privileges": texts("create_doc", "auto_configure")}},
		})),
	}
	if snapshots := settings.Snapshots; snapshots != nil {
		env = append(env,
			// Two clusters that write to one path corrupt it, and an existing bucket may be shared.
			envVar("SNAPSHOT_REPOSITORY", asJSON(dict{"type": text("s3"), "settings": dict{"bucket": text(snapshots.bucket.Name), "base_path": text(e.Prefix)}})),
			envVar("SNAPSHOT_POLICY", asJSON(dict{
				"schedule": text("0 30 1 * * ?"), "name": text("<nightly-{now/d}>"), "repository": text("s3"),
				"retention": dict{"expire_after": days(snapshots.KeepDays), "min_count": number(1)},
			})))
	}
	labels := podsNamed(c.Name + "-setup")
	template := dict{
		// With the identity in it, the repository is verified again after a change of mode.
		"metadata": dict{"labels": labels, "annotations": identityPodAnnotations(c)},
		"spec": placed(dict{
			"restartPolicy": text("OnFailure"), "automountServiceAccountToken": no,
			"securityContext": restrictedPod(elasticUser, elasticUser),
			"volumes":         list{secretVolume("certificates", c.Name+"-es-http-certs-public")},
			"containers": list{dict{
				"name": text("setup"), "image": image, "command": texts("bash", "-c", elasticsearchSetupScript), "env": env,
				"resources": capped("10m", "64Mi"), "securityContext": readOnlyContainer(),
				"volumeMounts":             list{readOnlyMount("certificates", certificates)},
				"terminationMessagePolicy": text("FallbackToLogsOnError"),
			}},
		}, pool),
	}
	input, _ := json.Marshal(template) // every Value has a JSON form
	name := fmt.Sprintf("%s-setup-%.5x", c.Name, sha256.Sum256(input))
	c.Objects.Notes = append(c.Objects.Notes,
		"A Job cannot be changed, so the setup Job's name ends in a hash of its input.",
		"It never gives up, as Helm would not run a failed Job again; the deploy script shows its error.")
	c.Manifests = append(c.Manifests, object("batch/v1", "Job", c.Namespace, name, dict{"spec": dict{"backoffLimit": number(1_000_000), "template": template}}))
	restrictTraffic(e, c, c.Name+"-setup", labels, nil, reach(elasticsearchPort))
	awaitObject(c, "job", name, "")
}

func lifecyclePolicy(retentionDays int) dict {
	// About thirty indices cover any retention, which keeps the number of shards small.
	rollover := dict{"max_age": days(max(1, retentionDays/30)), "max_primary_shard_size": text("50gb")}
	return dict{"policy": dict{"phases": dict{
		"hot":    dict{"actions": dict{"rollover": rollover}},
		"delete": dict{"min_age": days(retentionDays), "actions": dict{"delete": dict{}}},
	}}}
}

func logIndexTemplate() dict {
	// Two pods may give one key different types, for which a field of its own would reject the later log.
	anyKeys := dict{"type": text("flattened"), "ignore_above": number(1024), "depth_limit": number(100)}
	keywords := dict{"match_mapping_type": text("string"), "mapping": dict{"type": text("keyword"), "ignore_above": number(1024)}}
	return dict{
		"index_patterns": texts(logStream), "data_stream": dict{},
		"priority": number(500), // above the built-in template for logs-*-*
		"template": dict{
			"settings": dict{"index.lifecycle.name": text("kubernetes-logs"), "index.auto_expand_replicas": text("0-1"), "index.codec": text("best_compression")},
			"mappings": dict{
				"date_detection":    no,
				"dynamic_templates": list{dict{"keywords": keywords}},
				"properties": dict{
					"@timestamp": dict{"type": text("date")}, "message": dict{"type": text("match_only_text")},
					"json": anyKeys, "kubernetes.labels": anyKeys,
				},
			},
		},
	}
}

func days(n int) text { return text(fmt.Sprintf("%dd", n)) }

func asJSON(v value.Value) value.JSON { return value.JSON{Of: v} }
