package platform

import (
	"slices"
	"strings"

	"github.com/eksgen/eksgen/blueprints"
	"github.com/eksgen/eksgen/blueprints/tf"
	"github.com/eksgen/eksgen/schema/model"
)

const (
	objectsChart   = "charts/objects"
	releaseHistory = 10
)

func (b *builder) component(c *model.Component) {
	// With the prefix and without underscores, no name can be a topic's or an override file's.
	file := b.root.File("component-" + strings.ReplaceAll(strings.TrimPrefix(c.Label, "_"), "_", "-") + ".tf")
	namespace := tf.Str("namespace", c.Namespace)
	if made := b.namespaces[c.Namespace]; made != nil {
		namespace.Value = made.Attr("metadata[0].name")
	}
	var after []*tf.Handle
	for _, needed := range c.Needs {
		after = append(after, b.installed[needed]...)
	}
	if len(after) == 0 { // otherwise what it needs already waits for the class
		after = []*tf.Handle{b.storageClass}
	}
	if c.MakesServiceAccount {
		after = append(after, b.serviceAccount(file, c, namespace))
	}
	for _, release := range c.Releases {
		after = []*tf.Handle{b.release(file, c, release, namespace, after)}
	}
	b.installed[c] = after
}

func (b *builder) serviceAccount(file *tf.File, c *model.Component, namespace tf.Attribute) *tf.Handle {
	kind := "kubernetes_service_account_v1"
	if c.ServiceAccount == "default" { // Kubernetes makes this one itself
		kind = "kubernetes_default_service_account_v1"
	}
	annotations := c.Identity.ServiceAccountAnnotations()
	return file.Resource(kind, c.Label, tf.Nested("metadata",
		tf.Str("name", c.ServiceAccount), namespace,
		tf.If(len(annotations) > 0, tf.Gap, tf.Attr("annotations", b.lates.Expr(annotations)))))
}

func (b *builder) release(file *tf.File, c *model.Component, release *model.Release, namespace tf.Attribute, after []*tf.Handle) *tf.Handle {
	source := tf.Body{tf.Str("repository", release.Repository), tf.Str("chart", release.Chart), tf.Str("version", release.Version)}
	if release.Chart == "" {
		source = tf.Body{tf.Attr("chart", tf.Template{tf.ModulePath, tf.Text("/../../" + objectsChart)})}
	}
	var waiting, notes tf.Body
	for _, note := range release.Notes {
		notes = append(notes, tf.Comment(note))
	}
	switch {
	case release.NoWait:
		waiting = tf.Body{tf.Comment("Its pods become Ready only after a later step of the deploy script, which waits for them."), tf.Flag("wait", false)}
	case !release.HoldsData: // undoing a first install would delete what it made
		waiting = tf.Body{tf.Flag("atomic", true)}
	}
	return file.Resource("helm_release", release.Label,
		tf.Str("name", release.Name), namespace, source, tf.StrIfSet("description", contents(release)),
		tf.Gap, tf.Num("timeout", int(c.Spec.Timeout.Seconds())), tf.Num("max_history", releaseHistory),
		waiting,
		tf.If(len(release.Values) > 0, tf.Gap, notes, tf.Attr("values", tf.List{tf.Call("yamlencode", b.lates.Expr(release.Values))})),
		tf.DependsOn("", after...))
}

// contents goes into the state, where the plan guard reads it once the release has left the spec.
func contents(release *model.Release) string {
	switch {
	case release.HoldsData && release.HoldsCRDs:
		return "Holds data and CRDs"
	case release.HoldsData:
		return "Holds data"
	case release.HoldsCRDs:
		return "Holds CRDs"
	}
	return ""
}

// Charts returns the local chart, if any environment needs it. Objects go through
// Helm because kubernetes_manifest cannot plan one whose CRD is not yet installed.
func Charts(project *model.Project) []blueprints.File {
	local := func(r *model.Release) bool { return r.Chart == "" }
	for _, env := range project.Environments {
		for _, c := range env.Components {
			if slices.ContainsFunc(c.Releases, local) {
				const dir = "terraform/" + string(model.Platform) + "/" + objectsChart
				return []blueprints.File{
					{Path: dir + "/Chart.yaml", Body: []byte("apiVersion: v2\nname: objects\ndescription: Installs the Kubernetes objects in its values, as they are.\nversion: 1.0.0\n")},
					{Path: dir + "/templates/objects.yaml", Body: []byte("{{- range .Values.objects }}\n---\n{{ toJson . }}\n{{- end }}\n")},
				}
			}
		}
	}
	return nil
}
