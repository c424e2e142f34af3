// Package platform generates the root that holds what runs in an environment's cluster.
package platform

import (
	"slices"

	"github.com/eksgen/eksgen/blueprints/terraform"
	"github.com/eksgen/eksgen/blueprints/tf"
	"github.com/eksgen/eksgen/schema/catalog"
	"github.com/eksgen/eksgen/schema/model"
	"github.com/eksgen/eksgen/schema/value"
)

type builder struct {
	env   *model.Environment
	root  *terraform.Root
	lates tf.Lates

	storageClass *tf.Handle
	namespaces   map[string]*tf.Handle
	// installed holds what stands for each component being in place.
	installed map[*model.Component][]*tf.Handle
}

// Root builds the platform root.
func Root(env *model.Environment) *tf.Root {
	engines, registries := terraform.WithLockFiles, env.ChartRegistries()
	providers := []terraform.Provider{{Name: "helm", Version: env.Providers.Helm}, {Name: "kubernetes", Version: env.Providers.Kubernetes}}
	if len(registries) > 0 {
		engines, providers = terraform.WithEphemerals, slices.Insert(providers, 0, terraform.Provider{Name: "aws", Version: env.Providers.AWS})
	}
	b := &builder{env: env, namespaces: map[string]*tf.Handle{}, installed: map[*model.Component][]*tf.Handle{}}
	b.root = terraform.NewRoot(env, env.Dir(model.Platform), env.StateKey(model.Platform), engines, providers...)
	b.readInfrastructure()
	b.providers(registries)
	b.storage()
	b.declareNamespaces()
	for _, component := range env.Components {
		b.component(component)
	}
	b.root.Deployment()
	return b.root.Root
}

func (b *builder) readInfrastructure() {
	file := b.root.File("remote-state.tf")
	state := file.Data("terraform_remote_state", "infrastructure",
		tf.Str("backend", "s3"), tf.Gap, tf.Attr("config", b.root.RemoteState(b.env.StateKey(model.Infrastructure))))
	outputs := file.Local("infrastructure", state.Attr("outputs"))
	b.lates = func(late value.Late) tf.Expr {
		if late.Key != "" {
			return outputs.Attr(late.Output).Key(late.Key)
		}
		return outputs.Attr(late.Output)
	}
}

func (b *builder) storage() {
	if b.env.Addon(catalog.EBSDriver) == nil {
		return
	}
	b.storageClass = b.root.File("storage.tf").Resource("kubernetes_storage_class_v1", model.StorageClass,
		tf.Nested("metadata", tf.Str("name", model.StorageClass), tf.Attr("annotations", tf.Object{tf.Str("storageclass.kubernetes.io/is-default-class", "true")})),
		tf.Str("storage_provisioner", "ebs.csi.aws.com"),
		tf.Flag("allow_volume_expansion", true),
		tf.Comment("A volume is made in the zone where its pod lands, and outlives its claim."),
		tf.Str("volume_binding_mode", "WaitForFirstConsumer"),
		tf.Str("reclaim_policy", "Retain"),
		tf.Gap, tf.Attr("parameters", tf.Object{
			tf.Str("type", "gp3"), tf.Str("encrypted", "true"), tf.Attr("kmsKeyId", b.lates(b.env.Key(model.VolumesKey).ARN)),
		}))
}

func (b *builder) declareNamespaces() {
	const prefix = "pod-security.kubernetes.io/"
	file := b.root.File("namespaces.tf")
	for _, namespace := range b.env.Namespaces {
		labels := tf.Object{tf.Str(prefix+"enforce", namespace.PodSecurity)}
		if namespace.PodSecurity == "" {
			file.Add(tf.Comment("Nothing is enforced until every component here states its pod_security."))
			labels = tf.Object{tf.Str(prefix+"audit", "baseline"), tf.Str(prefix+"warn", "baseline")}
		}
		b.namespaces[namespace.Name] = file.Resource("kubernetes_namespace_v1", namespace.Label,
			tf.Nested("metadata", tf.Str("name", namespace.Name), tf.Gap, tf.Attr("labels", labels)))
	}
}
