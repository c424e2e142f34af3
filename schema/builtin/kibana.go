package builtin

import (
	"fmt"
	"reflect"

	"github.com/eksgen/eksgen/schema/catalog"
	"github.com/eksgen/eksgen/schema/model"
)

const kibanaPort = 5601

type kibanaSettings struct {
	Replicas int    `yaml:"replicas" default:"1" min:"1" doc:"The number of pods."`
	Host     string `yaml:"host" doc:"A host name under dns.domain. With one, Kibana gets an Ingress."`
	Memory   memory `yaml:"memory" default:"2Gi" doc:"Each pod's memory."`
}

func kibana() *model.Builtin {
	return &model.Builtin{
		Name:           "kibana",
		Summary:        "Kibana for the Elasticsearch cluster, behind the ingress controller.",
		Namespace:      "kibana",
		ServiceAccount: "kibana",
		PodSecurity:    "restricted",
		Requires:       []string{elasticsearchName},
		After:          afterIngress,
		Settings:       reflect.TypeFor[kibanaSettings](),
		Expand:         expandKibana,
	}
}

func expandKibana(e *model.Environment, c *model.Component) {
	settings, at := model.SettingsOf[kibanaSettings](c), c.Path.To("settings")
	replicas, pods := replicasAt(c, "count", settings.Replicas), dict{"kibana.k8s.elastic.co/name": text(c.Name)}
	checkMemory(e, at, c.Pool, replicas, settings.Memory)
	cluster, order := connectToElasticsearch(e, c)
	if order < 0 {
		e.Source.Warn("kibana-version-behind", c.Path.To("version"),
			fmt.Sprintf("Kibana %s is older than Elasticsearch, which Elastic supports only during an upgrade.", c.Spec.Version), "Give both the same version.")
	}
	spec := dict{
		"image": elasticImage(e, c, "kibana/kibana"), "count": number(replicas), "elasticsearchRef": cluster,
		// The operator hardens the containers itself.
		"podTemplate": podTemplate(c, nil, placed(dict{
			"securityContext":           restrictedPod(elasticUser, elasticUser),
			"containers":                list{withEnv(e, c, dict{"name": text("kibana"), "resources": capped("200m", settings.Memory.String())})},
			"topologySpreadConstraints": spreadOut(pods),
		}, c.Pool)),
	}
	var callers []string
	service := c.Name + "-kb-http"
	if exposed, ok := exposeHost(e, c, route{Host: settings.Host, At: at.To("host"), Service: service, Port: kibanaPort, CASecret: service + "-certs-public"}); ok {
		callers = []string{exposed.Namespace}
		spec["config"] = dict{"server.publicBaseUrl": text("https://" + exposed.Host)}
		if len(exposed.ServiceAnnotations) > 0 {
			spec.Set("http.service.metadata.annotations", exposed.ServiceAnnotations)
		}
	}
	elasticResource(e, c, "kibana.k8s.elastic.co/v1", "Kibana", dict{}, spec)
	oneAtATime(c, replicas, pods)
	c.RunsPods(catalog.PodSet{Name: "kibana", Replicas: replicas}, c.Pool, c.Path)
	closeNamespace(e, c)
	restrictTraffic(e, c, c.Name, pods, list{admit(kibanaPort, clientsOf(e, c, callers...))}, reachAs(c, elasticsearchPort))

	const kind = "kibanas.kibana.k8s.elastic.co"
	awaitStatus(c, kind, "version", c.Spec.Version)
	awaitStatus(c, kind, "health", "green")
}
