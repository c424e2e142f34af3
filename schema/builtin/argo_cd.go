package builtin

import (
	"cmp"
	"fmt"
	"net/url"
	"reflect"
	"strings"

	"github.com/eksgen/eksgen/schema/model"
	"github.com/eksgen/eksgen/schema/value"
)

type argoCDSettings struct {
	Repository string `yaml:"repository" doc:"The git repository that the root Application follows. Without one there is none."`
	Path       string `yaml:"path" default:"." doc:"The folder in that repository."`
	Revision   string `yaml:"revision" default:"HEAD" doc:"A branch, tag or commit."`
	Prune      bool   `yaml:"prune" doc:"Lets the root Application delete what leaves the folder."`
	Host       string `yaml:"host" doc:"A host name under dns.domain. With one, the server gets an Ingress."`
}

// thisCluster is the address by which Argo CD knows the cluster that it runs in.
const thisCluster = "https://kubernetes.default.svc"

func argoCD() *model.Builtin {
	return &model.Builtin{
		Name: "argo-cd", Summary: "Hands the cluster over to GitOps, starting from a root Application.",
		Namespace: "argocd", ServiceAccount: "argocd-server", PodSecurity: "restricted",
		After: afterIngress, Settings: reflect.TypeFor[argoCDSettings](),
		Expand: expandArgoCD,
	}
}

func expandArgoCD(e *model.Environment, c *model.Component) {
	settings, at := model.SettingsOf[argoCDSettings](c), c.Path.To("settings")
	name := fullname(c, "argocd")
	for _, part := range []struct{ key, name, cpu, memory string }{
		{"controller", "application-controller", "100m", "512Mi"},
		{"server", "server", "25m", "128Mi"},
		{"repoServer", "repo-server", "50m", "256Mi"},
		{"applicationSet", "applicationset-controller", "10m", "64Mi"},
		{"notifications", "notifications-controller", "10m", "64Mi"},
		{"dex", "dex-server", "10m", "32Mi"},
		{"redis", "redis", "10m", "64Mi"},
	} {
		if !turnedOff(c, part.key+".enabled") {
			c.Chart.Values.Set(part.key+".resources", requests(part.cpu, part.memory))
			c.PodSets = append(c.PodSets, chartPods(name+"-"+part.name, "global.", part.key+".replicas", 1))
		}
	}
	wireIdentity(e, c, identityKeys{ServiceAccount: "server.serviceAccount", PodAnnotations: "server.podAnnotations", Env: "server.env"})
	c.Chart.HoldsCRDs = true
	if c.Values.Get("controller.dynamicClusterDistribution") != yes {
		awaitObject(c, "statefulset", name+"-application-controller", "")
	}
	awaitObject(c, "deployment", name+"-repo-server", "")
	awaitObject(c, "deployment", name+"-server", "")

	const httpPort = 80
	if exposed, ok := exposeHost(e, c, route{Host: settings.Host, At: at.To("host"), Service: name + "-server", Port: httpPort}); ok {
		c.Chart.Notes = append(c.Chart.Notes,
			"server.insecure: TLS ends at the ingress, which the server would otherwise redirect for ever.",
		)
		setValues(c, dict{"global": dict{"domain": text(exposed.Host)}, "configs": dict{"params": dict{"server.insecure": yes}}})
	}
	c.Manifests = append(c.Manifests, clusterSecret(e, c))
	if settings.Repository != "" {
		c.Manifests = append(c.Manifests, rootApplication(e, c, settings))
		return
	}
	for _, key := range []string{"path", "revision", "prune"} {
		if e.Source.Written(at.To(key)) {
			e.Source.Error("ignored-key", at.To(key), key+" belongs to the root Application, which needs a repository.", "Add settings.repository, or remove "+key+".")
		}
	}
}

// rootApplication has no finalizer, so that removing it leaves what it deployed running.
func rootApplication(e *model.Environment, c *model.Component, settings *argoCDSettings) dict {
	at := c.Path.To("settings")
	repository := e.ExpandText(settings.Repository, at.To("repository"))
	if address, err := url.Parse(repository); err == nil && address.User != nil {
		if _, hasPassword := address.User.Password(); hasPassword {
			e.Source.Error("invalid-value", at.To("repository"), "The repository's address holds a password, which would end up in the output and the state.",
				"Remove it, and give Argo CD a repository Secret, for example through external-secrets.")
		}
	}
	path := e.ExpandText(settings.Path, at.To("path"))
	if strings.HasPrefix(path, "/") {
		e.Source.Error("invalid-value", at.To("path"), "Argo CD refuses an absolute path.", "Write it from the repository's root, without the first slash.")
	}
	return object("argoproj.io/v1alpha1", "Application", c.Namespace, "root", dict{"spec": dict{
		"project":     text("default"),
		"source":      dict{"repoURL": text(repository), "path": text(cmp.Or(path, ".")), "targetRevision": e.Expand(text(settings.Revision), at.To("revision"))},
		"destination": dict{"server": text(thisCluster), "namespace": text(c.Namespace)},
		"syncPolicy":  dict{"automated": dict{"prune": value.Bool(settings.Prune), "selfHeal": yes}},
	}})
}

// clusterSecret registers this cluster, with the environment's values where an ApplicationSet's cluster generator reads them. It holds no secret.
func clusterSecret(e *model.Environment, c *model.Component) dict {
	annotations := dict{
		"project": text(e.Project.Project), "env": text(e.Name), "account": text(e.Account),
		"region": text(e.Region.Name), "partition": text(e.Region.Partition),
		"cluster_name": text(e.Cluster.Name), "cluster_endpoint": model.ClusterEndpoint, "vpc_id": e.Network.ID(),
	}
	if e.Domain() != "" {
		annotations["dns_domain"] = text(e.Domain())
	}
	annotate := func(kind, name, content string) {
		const longestKey = 63
		key := kind + "_" + strings.ReplaceAll(name, "-", "_") // so that a Go template can name it
		if len(key) > longestKey {
			e.Source.Error("name-too-long", c.Path, fmt.Sprintf("Argo CD's cluster Secret would get the annotation %s, and Kubernetes takes %d characters at most.", key, longestKey), "Shorten "+name+".")
		}
		annotations[key] = text(content)
	}
	for _, bucket := range e.Buckets {
		annotate("bucket", bucket.Entry, bucket.Name)
	}
	for _, registry := range e.Registries {
		annotate("registry", registry.Entry, registry.URL)
	}
	for _, component := range e.Components {
		if component.Builtin == nil && component.Identity.UsesRole() {
			annotate("role", component.Name, component.Identity.ARN)
		}
	}
	return object("v1", "Secret", c.Namespace, "in-cluster", dict{
		"metadata":   dict{"labels": dict{"argocd.argoproj.io/secret-type": text("cluster"), "env": text(e.Name)}, "annotations": annotations},
		"stringData": dict{"name": text("in-cluster"), "server": text(thisCluster)},
	})
}
