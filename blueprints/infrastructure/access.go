package infrastructure

import "github.com/eksgen/eksgen/blueprints/tf"

func (b *builder) access() {
	file := b.root.File("access.tf")
	for _, access := range b.env.Access {
		entry := file.Resource("aws_eks_access_entry", access.Label,
			b.clusterName(), tf.Str("principal_arn", access.Principal),
			// Always written: the provider keeps the old groups when the line is left out.
			tf.Attr("kubernetes_groups", tf.Texts(access.Groups...)),
			tf.DependsOn("", b.grants[access.Principal]...))
		if access.PolicyARN == "" {
			continue
		}
		scope := tf.Body{tf.Str("type", "cluster")}
		if len(access.Namespaces) > 0 {
			scope = tf.Body{tf.Str("type", "namespace"), tf.Attr("namespaces", tf.Texts(access.Namespaces...))}
		}
		file.Resource("aws_eks_access_policy_association", access.Label,
			b.clusterName(), tf.Attr("principal_arn", entry.Attr("principal_arn")), tf.Str("policy_arn", access.PolicyARN),
			tf.Nested("access_scope", scope))
	}
}
