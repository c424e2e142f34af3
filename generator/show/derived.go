package show

import (
	"slices"

	"github.com/eksgen/eksgen/schema"
	"github.com/eksgen/eksgen/schema/model"
	"github.com/eksgen/eksgen/schema/value"
)

// derivation collects what the model works out: the defaults that depend on other values, and names that have no key.
type derivation []Setting

func (d *derivation) text(at schema.Path, key, text string) {
	if text != "" {
		*d = append(*d, Setting{at.To(key), value.Text(text)})
	}
}

func (d *derivation) list(at schema.Path, key string, texts []string) {
	if len(texts) > 0 {
		*d = append(*d, Setting{at.To(key), value.Texts(texts...)})
	}
}

func derived(e *model.Environment) []Setting {
	var d derivation
	for _, key := range value.Keys(e.Tags) {
		d.text(schema.Path{"tags"}, key, e.Tags[key])
	}
	providers, state, cluster := schema.Path{"providers"}, schema.Path{"state"}, schema.Path{"cluster"}
	d.text(providers, "aws", e.Providers.AWS)
	d.text(providers, "kubernetes", e.Providers.Kubernetes)
	d.text(providers, "helm", e.Providers.Helm)
	d.text(state, "bucket", e.State.Bucket)
	d.text(state, "region", e.State.Region)
	d.list(state, "keys", []string{e.StateKey(model.Infrastructure), e.StateKey(model.Platform)})
	d.zones(schema.Path{"network"}, e.Spec.Network.Zones, e.Network.Zones)
	d.network(&e.Network)
	d.text(cluster, "name", e.Cluster.Name)
	d.text(cluster, "role_arn", e.Cluster.Role.ARN)
	d.text(cluster, "log_group", e.Cluster.LogGroup)
	d.list(cluster, "zones", model.ZoneNames(e.Cluster.Zones))
	for _, pool := range e.Pools {
		d.text(pool.Path, "ami_type", pool.AMIType)
		d.zones(pool.Path, pool.Spec.Zones, pool.Zones)
		d.text(pool.Path, "role_arn", pool.Role.ARN)
	}
	for _, w := range e.Workloads() {
		d.workload(w)
	}
	for _, c := range e.Components {
		d.component(c)
	}
	for _, bucket := range e.Buckets {
		d.text(bucket.Path, "name", bucket.Name)
	}
	for _, registry := range e.Registries {
		d.text(registry.Path, "name", registry.Name)
		d.text(registry.Path, "url", registry.URL)
	}
	for _, key := range e.Keys {
		d.text(schema.Path{"kms_keys"}, string(key.Purpose), key.Alias)
	}
	return d
}

// zones names the zones, beside the count if the spec gives one.
func (d *derivation) zones(at schema.Path, asked schema.Zones, zones []*model.Zone) {
	key := "zones"
	if asked.Count > 0 {
		key = "chosen_zones"
	}
	d.list(at, key, model.ZoneNames(zones))
}

func (d *derivation) network(n *model.Network) {
	at := schema.Path{"network"}
	if n.ExistingVPC != "" {
		return
	}
	for _, zone := range n.Zones {
		d.text(at.To("private_subnets"), zone.Name, zone.Private.String())
		if n.Public {
			d.text(at.To("public_subnets"), zone.Name, zone.Public.String())
		}
	}
	d.list(at, "endpoints", n.Endpoints)
}

func (d *derivation) workload(w *model.Workload) {
	d.text(w.Path, "namespace", w.Namespace)
	d.text(w.Path, "service_account", w.ServiceAccount)
	d.text(w.Path, "identity", string(w.Identity.Mode))
	switch {
	case w.Identity.UsesRole():
		d.text(w.Path, "role_arn", w.Identity.ARN)
	case w.Identity.Mode == schema.StaticKeys:
		d.text(w.Path, "user_arn", w.Identity.ARN)
		d.text(w.Path, "secret", w.Identity.Secret)
	}
}

func (d *derivation) component(c *model.Component) {
	if c.Chart != nil {
		d.text(c.Path, "chart", c.Chart.Chart)
		d.text(c.Path, "repository", c.Chart.Repository)
	}
	d.text(c.Path, "pod_security", c.PodSecurity)
	needs := make([]string, len(c.Needs))
	for i, need := range c.Needs {
		needs[i] = need.Name
	}
	d.list(c.Path, "installed_after", needs)
}

// idle reports whether a default has no bearing on the environment, so that showing it would mislead.
func idle(e *model.Environment, at schema.Path) bool {
	newVPCOnly := at.String() == "network.cidr" || at.String() == "network.nat"
	return at[len(at)-1] == "enabled" && at[len(at)-2] != "settings" || newVPCOnly && e.Network.ExistingVPC != ""
}

// takesReferences is false for what reaches the nodes as it was written.
func takesReferences(at schema.Path) bool {
	return at[0] != "node_pools" || !slices.Contains([]string{"user_data", "kubelet", "labels", "taints"}, at[2])
}
