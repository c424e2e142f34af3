package infrastructure

import (
	"slices"

	"github.com/eksgen/eksgen/blueprints/tf"
	"github.com/eksgen/eksgen/schema/model"
)

var taintEffects = map[string]string{"NoSchedule": "NO_SCHEDULE", "PreferNoSchedule": "PREFER_NO_SCHEDULE", "NoExecute": "NO_EXECUTE"}

// rollTimeout bounds the replacement of a group's nodes. EKS gives up by itself on a node that is stuck.
const rollTimeout = "6h"

// nodeRoles declares who each pool's nodes are, to AWS and to the cluster.
func (b *builder) nodeRoles() {
	file := b.root.File("nodes.tf")
	iam := b.iam(file)
	for _, pool := range b.env.Pools {
		role := iam.Role(pool.Role, "The nodes of the pool "+pool.Name+" of "+b.env.Prefix+".", iam.Document(b.trustService("ec2")))
		grants := append([]*tf.Handle{role}, iam.Grant(role, pool.Policies, nil)...)
		if pool.Karpenter {
			file.Resource("aws_iam_instance_profile", role.Label, tf.Str("name", pool.Role.Name), tf.Str("path", b.env.IAM.Path), tf.Attr("role", role.Attr("name")))
			// For a managed group's role, EKS makes this entry itself.
			file.Resource("aws_eks_access_entry", role.Label, b.clusterName(), tf.Attr("principal_arn", role.ARN()), tf.Str("type", "EC2_LINUX"))
		}
		b.grants[pool.Role.ARN] = grants
	}
}

// nodeAttachments lists the attachments of some managed policies to the pools' roles.
func (b *builder) nodeAttachments(policies []string) []*tf.Handle {
	var attachments []*tf.Handle
	for _, pool := range b.env.Pools {
		for _, grant := range b.grants[pool.Role.ARN] {
			if arn, attaches := grant.Body.Find("policy_arn").(tf.Text); attaches && slices.Contains(policies, string(arn)) {
				attachments = append(attachments, grant)
			}
		}
	}
	return attachments
}

// nodeGroups declares the managed pools.
func (b *builder) nodeGroups(addons []*tf.Handle) []*tf.Handle {
	var groups []*tf.Handle
	for _, pool := range b.env.Pools {
		if pool.Karpenter {
			continue
		}
		own := b.grants[pool.Role.ARN]
		group := b.nodeGroup(b.root.File("nodes.tf"), pool, own[0], slices.Concat(own[1:], addons, b.egress))
		b.output("node_group_"+pool.Label, "The name of the node group of the pool "+pool.Name+".", group.Attr("node_group_name"))
		groups = append(groups, group)
	}
	return groups
}

func (b *builder) nodeGroup(file *tf.File, pool *model.Pool, role *tf.Handle, prerequisites []*tf.Handle) *tf.Handle {
	template := b.launchTemplate(file, pool)
	capacity := "ON_DEMAND"
	if pool.Spot() {
		capacity = "SPOT"
	}
	unavailable := "max_unavailable"
	if pool.Spec.MaxUnavailable.Percent {
		unavailable += "_percentage"
	}
	var taints tf.Body
	for _, taint := range pool.Spec.Taints {
		taints = append(taints, tf.Nested("taint", tf.Str("key", taint.Key), tf.StrIfSet("value", taint.Value), tf.Str("effect", taintEffects[taint.Effect])))
	}
	return file.Resource("aws_eks_node_group", pool.Label,
		b.clusterName(),
		tf.Str("node_group_name_prefix", pool.GroupPrefix),
		tf.Attr("node_role_arn", role.ARN()),
		tf.Gap, b.subnetIDs(pool.Zones),
		tf.Comment("The reference upgrades the nodes with the control plane, and after it."),
		tf.Attr("version", b.cluster.Attr("version")),
		tf.If(pool.Spec.AMI != "",
			tf.Comment("The provider sends this only when it changes. Move it with any roll of the nodes, or EKS takes the latest image."),
			tf.Str("release_version", pool.Spec.AMI)),
		tf.Gap, tf.Str("ami_type", pool.AMIType),
		tf.Str("capacity_type", capacity),
		tf.Attr("instance_types", tf.Texts(pool.Spec.InstanceTypes...)),
		tf.Gap, tf.Attr("labels", tf.TextMap(pool.Labels)),
		taints,
		tf.Nested("launch_template", tf.Attr("id", template.ID()), tf.Attr("version", template.Attr("latest_version"))),
		tf.Nested("scaling_config", tf.Num("min_size", pool.Min), tf.Num("desired_size", pool.Min), tf.Num("max_size", pool.Max)),
		tf.Nested("update_config", tf.Num(unavailable, pool.Spec.MaxUnavailable.Amount)),
		tf.Comment("Nodes are replaced in turn, so a large pool outlasts the default hour."),
		tf.Nested("timeouts", tf.Str("update", rollTimeout)),
		tf.Attr("tags", tf.Object{tf.Str(model.PoolTag, pool.Name)}),
		tf.DependsOn("A node joins only with its policies, its access entry, a CNI and a route to AWS.", prerequisites...),
		tf.Nested("lifecycle",
			tf.Flag("create_before_destroy", true),
			tf.If(pool.Autoscaled, tf.Comment("The autoscaler owns the live size."), tf.IgnoreChanges("scaling_config[0].desired_size"))))
}

func (b *builder) launchTemplate(file *tf.File, pool *model.Pool) *tf.Handle {
	var groups, disks, tags tf.Body
	if len(pool.Spec.SecurityGroups) > 0 {
		groups = tf.Body{
			tf.Comment("Once a template names any group, EKS no longer adds the cluster's."),
			tf.Attr("vpc_security_group_ids", append(tf.List{b.late(model.ClusterSecurityGroup)}, tf.Texts(pool.Spec.SecurityGroups...)...)),
		}
	}
	for _, disk := range pool.Disks() {
		disks = append(disks, tf.Nested("block_device_mappings", tf.Str("device_name", disk.Device), tf.Nested("ebs",
			tf.Str("volume_type", "gp3"),
			tf.If(disk.SizeGB > 0, tf.Num("volume_size", disk.SizeGB)),
			tf.Flag("encrypted", true),
			tf.Attr("kms_key_id", b.keyARN(model.VolumesKey)),
			tf.Flag("delete_on_termination", true))))
	}
	for _, kind := range []string{"instance", "volume", "network-interface"} {
		tags = append(tags, tf.Nested("tag_specifications",
			tf.Str("resource_type", kind), tf.Attr("tags", tf.Call("merge", b.tags, tf.Object{tf.Str("Name", pool.LaunchTemplate)}))))
	}
	return file.Resource("aws_launch_template", pool.Label,
		tf.Str("name", pool.LaunchTemplate),
		tf.Flag("update_default_version", true),
		groups,
		tf.If(pool.UserData != "", tf.Gap, tf.Attr("user_data", tf.Call("base64encode", tf.Text(pool.UserData)))),
		disks,
		tf.Comment("One hop keeps pods from taking the node's role."),
		tf.Nested("metadata_options", tf.Str("http_endpoint", "enabled"), tf.Str("http_tokens", "required"), tf.Num("http_put_response_hop_limit", 1)),
		tf.Comment("The provider's default tags do not reach what Auto Scaling launches."),
		tags)
}
