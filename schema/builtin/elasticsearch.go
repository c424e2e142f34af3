package builtin

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"

	"github.com/eksgen/eksgen/schema"
	"github.com/eksgen/eksgen/schema/catalog"
	"github.com/eksgen/eksgen/schema/model"
	"github.com/eksgen/eksgen/schema/value"
)

const (
	elasticsearchName                             = "elasticsearch"
	elasticsearchPort, elasticsearchTransportPort = 9200, 9300
	// elasticsearchLabel starts the labels that the operator puts on nodes' pods.
	elasticsearchLabel = "elasticsearch.k8s.elastic.co/"
)

type elasticsearchSettings struct {
	NodeSets         map[string]*nodeSet `yaml:"node_sets" doc:"Groups of like nodes, by name. Without any, three nodes have every role."`
	LogRetentionDays int                 `yaml:"log_retention_days" default:"30" min:"1" doc:"How long Filebeat's logs are kept."`
	Snapshots        *snapshotSettings   `yaml:"snapshots" doc:"Nightly snapshots to S3."`
}

type nodeSet struct {
	schema.Entry
	Roles  []string  `yaml:"roles" required:"true" enum:"master,data,data_content,data_hot,data_warm,data_cold,data_frozen,ingest,ml,remote_cluster_client,transform,voting_only" doc:"The nodes' roles."`
	Count  int       `yaml:"count" default:"3" min:"0" max:"999" doc:"The number of nodes."`
	Pool   string    `yaml:"pool" doc:"The node pool to run on. Defaults to the component's."`
	Memory memory    `yaml:"memory" default:"2Gi" doc:"Each node's memory, from which Elasticsearch sizes its heap."`
	DiskGB int       `yaml:"disk_gb" default:"50" min:"1" max:"65536" doc:"Each node's volume, in GiB. It can grow, and never shrink."`
	Config value.Map `yaml:"config" doc:"More settings for elasticsearch.yml."`

	name string
	at   schema.Path
	pool *model.Pool
}

type snapshotSettings struct {
	Bucket   string `yaml:"bucket" required:"true" doc:"The entry of buckets that holds them."`
	KeepDays int    `yaml:"keep_days" default:"30" min:"1" doc:"How long a snapshot is kept. The newest always is."`

	bucket *model.Bucket
}

func elasticsearch() *model.Builtin {
	return &model.Builtin{
		Name:           elasticsearchName,
		Summary:        "An Elasticsearch cluster spread over zones, with log retention and nightly snapshots.",
		Namespace:      "elasticsearch",
		ServiceAccount: "elasticsearch",
		PodSecurity:    "restricted",
		Requires:       []string{eckOperatorName},
		Addons:         []string{catalog.EBSDriver},
		Settings:       reflect.TypeFor[elasticsearchSettings](),
		Single:         dict{"node_sets": dict{"default": dict{"roles": texts("master", "data", "ingest"), "count": number(1)}}},
		Prepare: func(e *model.Environment, c *model.Component) {
			snapshots := model.SettingsOf[elasticsearchSettings](c).Snapshots
			if snapshots == nil {
				return
			}
			at := c.Path.To("settings", "snapshots", "bucket")
			if snapshots.bucket = e.BucketNamed(e.ExpandText(snapshots.Bucket, at), at); snapshots.bucket != nil {
				c.Identity.Allow(e.BucketStatements(snapshots.bucket, true)...)
			}
		},
		Expand: expandElasticsearch,
	}
}

func expandElasticsearch(e *model.Environment, c *model.Component) {
	settings := model.SettingsOf[elasticsearchSettings](c)
	sets := resolveNodeSets(e, c, settings)
	checkNodeSets(e, c, sets)
	if settings.Snapshots != nil {
		checkSnapshots(e, c, settings.Snapshots.bucket)
	}

	nodes, image := dict{elasticsearchLabel + "cluster-name": text(c.Name)}, elasticImage(e, c, "elasticsearch/elasticsearch")
	specs := make(list, len(sets))
	for i, set := range sets {
		specs[i] = nodeSetSpec(e, c, set)
		c.RunsPods(catalog.PodSet{Name: set.statefulSet(), Replicas: set.Count, Stateful: true}, set.pool, set.at)
	}
	spec := dict{"image": image, "nodeSets": specs, "volumeClaimDeletePolicy": text("DeleteOnScaledownOnly")}
	if sets.count("master") == 1 || sets.count(dataRoles...) == 1 || sets.count("ingest") == 1 {
		c.Objects.Notes = append(c.Objects.Notes, "The operator's own budget never lets go of a role's only node, which would block every node roll.")
		spec.Set("podDisruptionBudget.spec", dict{"minAvailable": number(sets.count() - 1), "selector": dict{"matchLabels": nodes}})
	}
	if slices.ContainsFunc(sets, func(set *nodeSet) bool { return set.Count > 0 && slices.Equal(set.Roles, []string{"master"}) }) &&
		sets.count() > sets.count("master") {
		c.Objects.Notes = append(c.Objects.Notes, "The Service leaves out the masters, which are too small to take clients' requests.")
		spec.Set("http.service.spec.selector", value.Merge(nodes, dict{elasticsearchLabel + "node-master": text("false")}))
	}
	if c.Identity.Mode == schema.StaticKeys {
		spec["secureSettings"] = list{dict{"secretName": text(c.Identity.Secret), "entries": list{
			dict{"key": text(accessKeyID), "path": text("s3.client.default.access_key")},
			dict{"key": text(secretAccessKey), "path": text("s3.client.default.secret_key")},
		}}}
	}
	c.Objects.HoldsData = true
	elasticResource(e, c, "elasticsearch.k8s.elastic.co/v1", "Elasticsearch", dict{"annotations": dict{"eck.k8s.elastic.co/downward-node-labels": text(zoneLabel)}}, spec)

	closeNamespace(e, c)
	restrictTraffic(e, c, c.Name, nodes,
		list{admit(elasticsearchPort, clientsOf(e, c, e.Builtin(eckOperatorName).Namespace)), admit(elasticsearchTransportPort, podsLabelled(nodes))},
		reachAs(c, elasticsearchPort, elasticsearchTransportPort))

	const kind = "elasticsearches.elasticsearch.k8s.elastic.co"
	awaitObject(c, kind, c.Name, "ReconciliationComplete")
	// A single data node has nowhere to put an index's replica, which is yellow.
	awaitStatus(c, kind, "health", "green", "yellow")
	setUpElasticsearch(e, c, settings, image, cmp.Or(c.Pool, sets.roomiest().pool))
}

var dataRoles = []string{"data", "data_content", "data_hot", "data_warm", "data_cold", "data_frozen"}

type nodeSets []*nodeSet

func resolveNodeSets(e *model.Environment, c *model.Component, settings *elasticsearchSettings) nodeSets {
	if len(settings.NodeSets) == 0 {
		return nodeSets{{Roles: []string{"master", "data", "ingest"}, Count: 3, Memory: memory{2048}, DiskGB: 50, name: "default", at: c.Path, pool: c.Pool}}
	}
	var sets nodeSets
	for _, name := range value.Keys(settings.NodeSets) {
		set := settings.NodeSets[name]
		set.name, set.at = name, c.Path.To("settings", "node_sets", name)
		set.pool = cmp.Or(e.PoolNamed(e.ExpandText(set.Pool, set.at.To("pool")), set.at.To("pool")), c.Pool)
		sets = append(sets, set)
	}
	return sets
}

// count counts the nodes that have any of the roles, or without roles all nodes.
func (sets nodeSets) count(roles ...string) (nodes int) {
	for _, set := range sets {
		if len(roles) == 0 || slices.ContainsFunc(roles, func(role string) bool { return slices.Contains(set.Roles, role) }) {
			nodes += set.Count
		}
	}
	return nodes
}

// roomiest is the set with the most memory, whose pool is sure to have nodes.
func (sets nodeSets) roomiest() *nodeSet {
	return slices.MaxFunc(sets, func(a, b *nodeSet) int { return cmp.Compare(a.Count*a.Memory.MiB, b.Count*b.Memory.MiB) })
}

func (set *nodeSet) statefulSet() string { return elasticsearchName + "-es-" + set.name }

func nodeSetSpec(e *model.Environment, c *model.Component, set *nodeSet) dict {
	config := dict{
		"node.roles":     texts(set.Roles...),
		"node.attr.zone": text("${ZONE}"),
		"cluster.routing.allocation.awareness.attributes": text("k8s_node_name,zone"),
	}
	if c.Identity.Mode != schema.NoIdentity {
		config["s3.client.default.region"] = text(e.Region.Name)
		config["s3.client.default.endpoint"] = text("https://s3." + e.Region.Name + "." + e.Region.DNSSuffix)
	}
	// Elasticsearch sizes its thread pools by the CPU request, so that grows with the memory.
	cpu := fmt.Sprintf("%dm", max(250, set.Memory.MiB*1000/(8*1024)))
	container := dict{"name": text("elasticsearch"), "resources": capped(cpu, set.Memory.String())}
	// The operator hardens the containers itself, and both node images already raise vm.max_map_count.
	pod := dict{
		"securityContext":           value.Merge(restrictedPod(elasticUser, elasticUser), dict{"fsGroupChangePolicy": text("OnRootMismatch")}),
		"containers":                list{container},
		"topologySpreadConstraints": spreadOverZones(dict{elasticsearchLabel + "statefulset-name": text(set.statefulSet())}),
	}
	zone := dict{"name": text("ZONE"), "valueFrom": dict{"fieldRef": dict{"fieldPath": text("metadata.annotations['" + zoneLabel + "']")}}}
	container["env"] = slices.Concat(list{zone}, wireS3Token(e, c, pod, container))
	claim := dict{
		"metadata": dict{"name": text("elasticsearch-data")},
		"spec": dict{
			"accessModes": texts("ReadWriteOnce"), "storageClassName": text(model.StorageClass),
			"resources": dict{"requests": dict{"storage": text(fmt.Sprintf("%dGi", set.DiskGB))}},
		},
	}
	return dict{
		"name": text(set.name), "count": number(set.Count),
		"config":               value.Merge(config, e.ExpandMap(set.Config, set.at.To("config"))),
		"podTemplate":          podTemplate(c, nil, placed(pod, set.pool)),
		"volumeClaimTemplates": list{claim},
	}
}

// wireS3Token projects the role's token where Elasticsearch is allowed to read it, and returns
// the env that points there. EKS leaves alone a volume of its own name, and variables that are set.
func wireS3Token(e *model.Environment, c *model.Component, pod, container dict) list {
	const dir = "/usr/share/elasticsearch/config/repository-s3"
	project := func(volume, audience, file string) text {
		pod["volumes"], container["volumeMounts"] = list{tokenVolume(volume, audience, file, 86400)}, list{readOnlyMount(volume, dir)}
		return text(dir + "/" + file)
	}
	switch c.Identity.Mode {
	case schema.IRSA:
		return append(awsEnv(e, c),
			envVar("AWS_ROLE_ARN", text(c.Identity.ARN)),
			envVar("AWS_WEB_IDENTITY_TOKEN_FILE", project("aws-iam-token", model.WebIdentityAudience, "aws-web-identity-token-file")))
	case schema.PodIdentity:
		return append(awsEnv(e, c),
			envVar("AWS_CONTAINER_CREDENTIALS_FULL_URI", text("http://"+podIdentityAgent+"/v1/credentials")),
			envVar("AWS_CONTAINER_AUTHORIZATION_TOKEN_FILE", project("eks-pod-identity-token", "pods.eks.amazonaws.com", "eks-pod-identity-token")))
	}
	return nil
}
