package infrastructure

import (
	"slices"

	"github.com/eksgen/eksgen/blueprints/tf"
	"github.com/eksgen/eksgen/schema"
	"github.com/eksgen/eksgen/schema/model"
)

func (b *builder) controlPlane() {
	env, spec, file := b.env, b.env.Spec.Cluster, b.root.File("cluster.tf")
	keyARN := tf.Expr(tf.Text(env.Cluster.ExistingKey))
	if env.Cluster.Key != nil {
		keyARN = b.keyARN(model.ClusterKey)
	}
	roleARN, grants := b.clusterRole(file)
	logs := b.logGroup(file, "cluster", env.Cluster.LogGroup)
	order, vaultKey := "EKS would otherwise make the log group itself, without retention or key.", b.kmsKeys[model.VaultKey]
	if vaultKey != nil {
		order += " Vault's key must outlast the cluster that it runs in."
	}

	group := b.securityGroup(file, "api", "Networks let in to the private API endpoint", tf.Attr("vpc_id", b.late(model.VPCID)))
	for _, cidr := range cidrTexts(spec.PrivateCIDRs) {
		allowHTTPS(file, model.Label("api_"+cidr), group, cidr)
	}

	b.cluster = file.Resource("aws_eks_cluster", "this",
		tf.Str("name", env.Cluster.Name),
		tf.Str("version", env.Kubernetes.String()),
		tf.Attr("role_arn", roleARN),
		tf.Flag("deletion_protection", env.Spec.Protect),
		tf.Gap, tf.Attr("enabled_cluster_log_types", tf.Texts("api", "audit", "authenticator", "controllerManager", "scheduler")),
		tf.Comment("The CNI, kube-proxy and CoreDNS are pinned in addons.tf."),
		tf.Flag("bootstrap_self_managed_addons", false),
		tf.Nested("access_config",
			tf.Str("authentication_mode", "API"),
			tf.Flag("bootstrap_cluster_creator_admin_permissions", false)),
		tf.Nested("vpc_config",
			b.subnetIDs(env.Cluster.Zones),
			tf.Attr("security_group_ids", append(tf.List{group.ID()}, tf.Texts(spec.SecurityGroups...)...)),
			tf.Gap, tf.Flag("endpoint_private_access", true),
			tf.Flag("endpoint_public_access", len(spec.PublicCIDRs) > 0),
			tf.If(len(spec.PublicCIDRs) > 0, tf.Attr("public_access_cidrs", tf.Texts(cidrTexts(spec.PublicCIDRs)...)))),
		tf.If(spec.ServiceCIDR.IsValid(), tf.Nested("kubernetes_network_config", tf.Str("service_ipv4_cidr", spec.ServiceCIDR.String()))),
		tf.Nested("encryption_config",
			tf.Attr("resources", tf.Texts("secrets")),
			tf.Nested("provider", tf.Attr("key_arn", keyARN))),
		tf.DependsOn(order, append(grants, logs, vaultKey)...),
		tf.Nested("lifecycle",
			tf.Comment("The two flags count only at creation, and a change to them replaces the cluster. EKS refuses to move a control plane to other zones."),
			tf.IgnoreChanges("bootstrap_self_managed_addons", "access_config[0].bootstrap_cluster_creator_admin_permissions", "vpc_config[0].subnet_ids")))

	b.output("cluster_name", "The cluster's name.", b.cluster.Attr("name"))
	b.publish(model.ClusterEndpoint, "The URL of the Kubernetes API.", b.cluster.Attr("endpoint"))
	b.publish(model.ClusterCA, "The API's certificate authority, in base64.", b.cluster.Attr("certificate_authority[0].data"))
	b.publish(model.ClusterSecurityGroup, "The security group that the control plane and the nodes share.", b.cluster.Attr("vpc_config[0].cluster_security_group_id"))
}

func (b *builder) clusterRole(file *tf.File) (arn tf.Expr, grants []*tf.Handle) {
	env, iam := b.env, b.iam(file)
	if env.Cluster.ExistingRole != "" {
		return tf.Text(env.Cluster.ExistingRole), nil
	}
	useKey := model.Allow("EnvelopeEncryption", "kms:Encrypt", "kms:Decrypt", "kms:ListGrants", "kms:DescribeKey").On(env.Cluster.ExistingKey)
	if env.Cluster.Key != nil {
		useKey.OnValue(env.Cluster.Key.ARN)
	}
	role := iam.Role(env.Cluster.Role, "The control plane of "+env.Prefix+".", iam.Document(b.trustService("eks")))
	return role.ARN(), iam.Grant(role, []string{env.ManagedPolicy("AmazonEKSClusterPolicy")}, []model.Statement{useKey})
}

// cidrTexts is a set: sorted, and without repeats.
func cidrTexts(cidrs []schema.CIDR) []string {
	texts := make([]string, len(cidrs))
	for i, cidr := range cidrs {
		texts[i] = cidr.String()
	}
	slices.Sort(texts)
	return slices.Compact(texts)
}
