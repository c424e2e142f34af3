package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/eksgen/eksgen/schema"
	"github.com/eksgen/eksgen/schema/catalog"
	"github.com/eksgen/eksgen/schema/model"
	"github.com/eksgen/eksgen/schema/value"
)

var isAPIVersion = pattern(`(?:` + dnsLabel + `(?:\.` + dnsLabel + `)*/)?[a-z][a-z0-9-]*`)

// removedIn gives the Kubernetes version that stopped serving an API version, or zero.
func removedIn(apiVersion string) catalog.Minor {
	switch apiVersion {
	case "apps/v1beta1", "apps/v1beta2":
		return 16
	case "extensions/v1beta1", "networking.k8s.io/v1beta1", "rbac.authorization.k8s.io/v1beta1", "apiextensions.k8s.io/v1beta1",
		"apiregistration.k8s.io/v1beta1", "scheduling.k8s.io/v1beta1":
		return 22
	case "batch/v1beta1", "policy/v1beta1", "autoscaling/v2beta1", "discovery.k8s.io/v1beta1", "events.k8s.io/v1beta1", "node.k8s.io/v1beta1":
		return 25
	case "autoscaling/v2beta2", "flowcontrol.apiserver.k8s.io/v1beta1":
		return 26
	case "flowcontrol.apiserver.k8s.io/v1beta2":
		return 29
	case "flowcontrol.apiserver.k8s.io/v1beta3":
		return 32
	}
	return 0
}

// homeOf gives the API version of a common kind, whose name no custom resource is likely to borrow without a domain.
func homeOf(kind string) string {
	switch kind {
	case "Deployment", "StatefulSet", "DaemonSet":
		return "apps/v1"
	case "Job", "CronJob":
		return "batch/v1"
	case "ConfigMap", "Secret", "Service", "ServiceAccount", "Namespace", "Pod", "PersistentVolumeClaim":
		return "v1"
	case "Ingress", "NetworkPolicy":
		return "networking.k8s.io/v1"
	case "Role", "RoleBinding", "ClusterRole", "ClusterRoleBinding":
		return "rbac.authorization.k8s.io/v1"
	}
	return ""
}

// operatorOf gives the built-in that brings the CRDs of an API group.
func operatorOf(group string) string {
	switch {
	case group == "cert-manager.io":
		return "cert-manager"
	case strings.HasSuffix(group, "external-secrets.io"):
		return "external-secrets"
	case strings.HasSuffix(group, ".k8s.elastic.co"):
		return "eck-operator"
	case group == "karpenter.sh" || group == "karpenter.k8s.aws":
		return model.Karpenter
	case group == "traefik.io":
		return "traefik"
	}
	return ""
}

// object identifies a Kubernetes object.
type object struct{ group, kind, namespace, name string }

func identify(manifest value.Map, namespace string) object {
	o := object{kind: manifest.Text("kind"), namespace: namespace, name: manifest.Text("metadata.name")}
	if group, _, grouped := strings.Cut(manifest.Text("apiVersion"), "/"); grouped {
		o.group = group
	}
	if own := manifest.Text("metadata.namespace"); own != "" {
		o.namespace = own
	}
	if strings.HasPrefix(o.kind, "Cluster") && o.kind != "Cluster" || slices.Contains([]string{"Namespace", "StorageClass", "PriorityClass", "CustomResourceDefinition"}, o.kind) {
		o.namespace = ""
	}
	return o
}

// builtinManifests returns those that a built-in made, which come first.
func builtinManifests(c *model.Component) []value.Map {
	return c.Manifests[:max(0, len(c.Manifests)-len(c.Spec.Manifests))]
}

// usersManifests returns those that the spec gives a component, with their references expanded.
func usersManifests(c *model.Component) []value.Map {
	return c.Manifests[len(builtinManifests(c)):]
}

func checkManifests(e *model.Environment) {
	if !slices.ContainsFunc(e.Components, func(c *model.Component) bool { return len(c.Spec.Manifests) > 0 }) {
		return
	}
	makers := ownObjects(e)
	for _, c := range e.Components {
		for i, manifest := range usersManifests(c) {
			at := c.Path.To("manifests").Item(i)
			if !checkManifestShape(e, at, manifest) {
				continue
			}
			o := identify(manifest, c.Namespace)
			if maker := makers[o]; maker != "" && o.name != "" {
				e.Source.Error("name-collision", at, fmt.Sprintf("The %s %s is also made by %s, and Helm refuses an object that it does not own.", o.kind, o.name, maker), "Remove this one, or rename it.")
			}
			makers[o] = at.String()
			checkManifestText(e, at, manifest)
			checkDefinition(e, c, at, o)
		}
	}
}

// ownObjects lists what eksgen makes in the cluster, apart from the contents of charts.
func ownObjects(e *model.Environment) map[object]string {
	makers := map[object]string{}
	for _, namespace := range e.Namespaces {
		makers[object{kind: "Namespace", name: namespace.Name}] = "eksgen, for the components in it"
	}
	if e.Addon(catalog.EBSDriver) != nil {
		makers[object{group: "storage.k8s.io", kind: "StorageClass", name: model.StorageClass}] = "eksgen, for the EBS driver"
	}
	for _, c := range e.Components {
		if c.MakesServiceAccount {
			makers[object{kind: "ServiceAccount", namespace: c.Namespace, name: c.ServiceAccount}] = "eksgen, for " + c.Name
		}
		for _, manifest := range builtinManifests(c) {
			makers[identify(manifest, c.Namespace)] = "eksgen, for " + c.Name
		}
	}
	return makers
}

func refuseManifest(e *model.Environment, at schema.Path, fault, fix string) {
	e.Source.Error("invalid-manifest", at, fault+". The release would fail, after the cluster is built.", fix)
}

// checkManifestShape reports what keeps a manifest from being an object at all, and returns whether it is one.
func checkManifestShape(e *model.Environment, at schema.Path, manifest value.Map) bool {
	apiVersion, kind, name := manifest.Text("apiVersion"), manifest.Text("kind"), manifest.Text("metadata.name")
	home, removed := homeOf(kind), removedIn(apiVersion)
	isCore := home != "" && !strings.Contains(apiVersion, ".")
	switch {
	case !isAPIVersion(apiVersion):
		refuseManifest(e, at.To("apiVersion"), "The manifest has no valid apiVersion", "Add one, such as v1 or apps/v1.")
	case kind == "" || kind[0] >= 'a':
		refuseManifest(e, at.To("kind"), "The manifest has no valid kind", "Add one with its capital letter, such as ConfigMap.")
	case removed != 0 && e.Kubernetes >= removed && !stillServed(apiVersion, kind):
		refuseManifest(e, at.To("apiVersion"), fmt.Sprintf("Kubernetes has not served %s since %s", apiVersion, removed), "Use the kind's current version.")
	case isCore && apiVersion != home:
		refuseManifest(e, at.To("apiVersion"), fmt.Sprintf("%s has no kind %s", apiVersion, kind), "Use "+home+".")
	case strings.HasSuffix(kind, "List") && manifest["items"] != nil:
		return false
	case jsonType(manifest.Get("metadata.name")) != "string" || manifest.Get("metadata.name") == value.Text(""):
		refuseManifest(e, at.To("metadata", "name"), "The manifest has no metadata.name in text, by which Helm tracks an object", "Add one; generateName does not do.")
	case isCore && name != "" && (!isDNSName(name) || len(name) > maxDNSNameLength):
		refuseManifest(e, at.To("metadata", "name"), fmt.Sprintf("A %s cannot be named %q", kind, name), "Use "+lowercaseAlphabet+".")
	default:
		return true
	}
	return false
}

// stillServed covers the kinds that were born later into a version whose first kinds are gone.
func stillServed(apiVersion, kind string) bool {
	return apiVersion == "networking.k8s.io/v1beta1" && !strings.HasPrefix(kind, "Ingress") || apiVersion == "scheduling.k8s.io/v1beta1" && kind != "PriorityClass"
}

// checkManifestText finds numbers and booleans where Kubernetes takes only text.
func checkManifestText(e *model.Environment, root schema.Path, manifest value.Map) {
	apiVersion := manifest.Text("apiVersion")
	isCore := !strings.Contains(apiVersion, ".")
	refuse := func(at schema.Path) {
		refuseManifest(e, at, fmt.Sprintf("%s is not text, and Kubernetes takes nothing else there", at[len(root):]), "Put it in quotes.")
	}
	walk(manifest, root, func(at schema.Path, v value.Value) {
		fields, _ := v.(value.Map)
		switch inner := at[len(root):].String(); {
		case fields == nil:
		case inner == "metadata.labels", inner == "metadata.annotations",
			apiVersion == "v1" && (inner == "data" || inner == "stringData"),
			isCore && (strings.HasSuffix(inner, ".metadata.labels") || strings.HasSuffix(inner, ".metadata.annotations") || strings.HasSuffix(inner, ".nodeSelector")):
			if key := firstNonText(fields); key != "" {
				refuse(at.To(key))
			}
		case isCore && at[len(at)-2] == "env":
			if kind := jsonType(fields["value"]); kind != "string" && kind != "null" {
				refuse(at.To("value"))
			}
		}
	})
}

// checkDefinition checks that a custom resource's CRD is there before its release starts.
func checkDefinition(e *model.Environment, c *model.Component, at schema.Path, o object) {
	for _, other := range e.Components {
		defines := other.Builtin != nil && other != c && operatorOf(o.group) != "" && other.Builtin.Name == operatorOf(o.group) ||
			slices.ContainsFunc(usersManifests(other), func(crd value.Map) bool {
				return crd.Text("kind") == "CustomResourceDefinition" && crd.Text("spec.group") == o.group && crd.Text("spec.names.kind") == o.kind
			})
		switch {
		case !defines:
		case other == c:
			refuseManifest(e, at, fmt.Sprintf("The definition of %s is in the same release, and Helm looks every kind up before it creates any", o.kind), "Move the definition to a component that this one needs.")
		case !prerequisites(c)[other]:
			e.Source.Warn("missing-needs", at, fmt.Sprintf("%s comes with %s, which %s does not wait for. The first deploy may fail with \"no matches for kind\".", o.kind, other.Name, c.Name), fmt.Sprintf("Add %s to its needs.", other.Name))
		}
	}
}
