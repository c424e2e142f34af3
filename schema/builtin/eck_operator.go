package builtin

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/Masterminds/semver/v3"

	"github.com/eksgen/eksgen/schema"
	"github.com/eksgen/eksgen/schema/catalog"
	"github.com/eksgen/eksgen/schema/model"
	"github.com/eksgen/eksgen/schema/value"
)

const (
	eckOperatorName = "eck-operator"
	eckWebhookPort  = 9443
	// elasticUser is the user and the group of Elastic's images.
	elasticUser = 1000
)

func eckOperator() *model.Builtin {
	return &model.Builtin{
		Name:           eckOperatorName,
		Summary:        "Elastic's operator, which runs Elasticsearch, Kibana and Filebeat.",
		Namespace:      "elastic-system",
		ServiceAccount: "elastic-operator",
		PodSecurity:    "restricted",
		Expand: func(e *model.Environment, c *model.Component) {
			c.Chart.HoldsCRDs = true
			c.Chart.Values.Set("podSecurityContext.seccompProfile", defaultSeccomp())
			wireIdentity(e, c, identityKeys{ServiceAccount: "serviceAccount", PodAnnotations: "podAnnotations", Env: "env"})
			c.PodSets = []catalog.PodSet{chartPods("elastic-operator", "", "replicaCount", 1)}
			closeNamespace(e, c)
			c.Objects.Notes = append(c.Objects.Notes, webhookNote)
			restrictTraffic(e, c, c.Name, podsNamed("elastic-operator"), list{admit(eckWebhookPort)}, reachAs(c, elasticsearchPort, kibanaPort))
			awaitObject(c, "statefulset", fullname(c, "elastic-operator"), "")
		},
	}
}

// elasticResource adds the operator's resource for a built-in that has no chart.
// Its version is the product's, and the user's values go over its spec.
func elasticResource(e *model.Environment, c *model.Component, apiVersion, kind string, metadata, spec dict) {
	if version := stackVersion(c); version != nil && version.LessThan(semver.New(8, 12, 0, "", "")) {
		e.Source.Error("unsupported-version", c.Path.To("version"), fmt.Sprintf("eksgen's configuration of %s needs 8.12.0 or later.", c.Name), "Use a newer version.")
	}
	for _, key := range []string{"version", "nodeSets"} {
		if c.Values[key] != nil {
			e.Source.Error("conflicting-keys", c.Path.To("values", key), fmt.Sprintf("values.%s would replace what eksgen derives for %s, unchecked.", key, c.Name), "Use the component's version and settings.")
		}
	}
	spec["version"] = text(c.Spec.Version)
	c.Manifests = append(c.Manifests, object(apiVersion, kind, c.Namespace, c.Name, dict{"metadata": metadata, "spec": value.Merge(spec, c.Values)}))
}

// elasticImage is the image at a path of Elastic's registry, or of the mirror that repository names.
func elasticImage(e *model.Environment, c *model.Component, path string) value.Value {
	at := c.Path.To("repository")
	registry, isRegistry := strings.CutPrefix(cmp.Or(e.ExpandText(c.Spec.Repository, at), "oci://docker.elastic.co"), "oci://")
	if !isRegistry {
		e.Source.Reject("invalid-value", at, c.Name+" has no chart, so its repository can only be a mirror of docker.elastic.co.", "Write it as oci://HOST/PREFIX.")
	}
	if given := c.Values["image"]; given != nil {
		return given
	}
	return text(strings.TrimSuffix(registry, "/") + "/" + path + ":" + c.Spec.Version)
}

// stackVersion is nil for a version that is not exact, which the rule for pins reports.
func stackVersion(c *model.Component) *semver.Version {
	version, _ := semver.StrictNewVersion(c.Spec.Version)
	return version
}

// connectToElasticsearch returns the reference for which the operator makes a user, and how
// the component's minor version compares with Elasticsearch's.
func connectToElasticsearch(e *model.Environment, c *model.Component) (reference dict, order int) {
	cluster := e.Builtin(elasticsearchName)
	if own, theirs := stackVersion(c), stackVersion(cluster); own != nil && theirs != nil {
		order = cmp.Or(cmp.Compare(own.Major(), theirs.Major()), cmp.Compare(own.Minor(), theirs.Minor()))
	}
	if order > 0 {
		e.Source.Error("stack-version-ahead", e.Source.Blame(c.Path.To("version"), cluster.Path.To("version")),
			fmt.Sprintf("%s %s is newer than Elasticsearch %s, so the operator would never start it.", c.Name, c.Spec.Version, cluster.Spec.Version), "Give both the same version.")
	}
	return dict{"name": text(cluster.Name), "namespace": text(cluster.Namespace)}, order
}

// awaitStatus adds a gate on a field of the component's resource.
func awaitStatus(c *model.Component, kind, field string, want ...string) {
	c.Await(model.Gate{Gate: schema.Gate{Kind: kind, Name: c.Name}, JSONPath: ".status." + field, Want: want})
}
