package infrastructure

import (
	"slices"

	"github.com/eksgen/eksgen/blueprints/tf"
	"github.com/eksgen/eksgen/schema"
	"github.com/eksgen/eksgen/schema/catalog"
	"github.com/eksgen/eksgen/schema/model"
)

// addonsBeforeNodes declares what a node needs in order to become Ready.
func (b *builder) addonsBeforeNodes() []*tf.Handle {
	var agent *tf.Handle
	if addon := b.env.Addon(catalog.PodIdentityAgent); addon != nil {
		agent = b.addon(addon, "")
	}
	early := []*tf.Handle{agent}
	for _, addon := range b.env.Addons {
		switch {
		case !addon.BeforeNodes() || addon.Name == catalog.PodIdentityAgent:
		case addon.Identity.Mode == schema.PodIdentity:
			early = append(early, b.addon(addon, "Its credentials come from the agent, and no node is Ready without it.", agent))
		case addon.Identity.Mode == schema.NodeIdentity:
			early = append(early, b.addon(addon, "It runs as the nodes, so they keep its policy until it has moved to a role of its own.", b.nodeAttachments(addon.Identity.Policies)...))
		default:
			early = append(early, b.addon(addon, ""))
		}
	}
	return early
}

func (b *builder) addonsAfterNodes(groups []*tf.Handle) {
	for _, addon := range b.env.Addons {
		if !addon.BeforeNodes() {
			b.addon(addon, "Without nodes it would stay DEGRADED until the apply times out.", groups...)
		}
	}
}

func (b *builder) addon(addon *model.Addon, reason string, after ...*tf.Handle) *tf.Handle {
	var irsa, podIdentity tf.Body
	var grants []*tf.Handle
	if addon.Identity.UsesRole() {
		var arn tf.Expr
		arn, grants = b.roleOf(&addon.Identity)
		irsa = tf.If(addon.Identity.Mode == schema.IRSA, tf.Attr("service_account_role_arn", arn))
		podIdentity = tf.If(addon.Identity.Mode == schema.PodIdentity,
			tf.Nested("pod_identity_association", tf.Str("service_account", addon.ServiceAccount), tf.Attr("role_arn", arn)))
	}
	return b.root.File("addons.tf").Resource("aws_eks_addon", addon.Label,
		b.clusterName(), tf.Str("addon_name", addon.Name), tf.Str("addon_version", addon.Spec.Version), irsa,
		tf.Gap, tf.Str("resolve_conflicts_on_create", "OVERWRITE"), tf.Str("resolve_conflicts_on_update", "OVERWRITE"),
		// Written even when empty, as leaving it out keeps the old values. An unknown add-on may take none at all.
		tf.If(addon.Known != nil || len(addon.Config) > 0, tf.Gap, tf.Attr("configuration_values", b.lates.JSON(addon.Config))),
		podIdentity,
		tf.DependsOn(reason, slices.Concat(after, grants)...),
		tf.If(addon.Identity.Mode == schema.PodIdentity, tf.Nested("lifecycle",
			tf.Comment("The provider cannot clear a role left from IRSA: EKS refuses its empty ARN. Beside an association, EKS ignores that role."),
			tf.IgnoreChanges("service_account_role_arn"))))
}
