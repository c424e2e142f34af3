package infrastructure

import (
	"github.com/eksgen/eksgen/blueprints/tf"
	"github.com/eksgen/eksgen/schema"
	"github.com/eksgen/eksgen/schema/model"
)

// identities declares the roles and users of add-ons and components alike.
func (b *builder) identities() {
	file := b.root.File("identities.tf")
	iam := b.iam(file)
	if b.env.Uses(schema.IRSA) {
		b.oidc = file.Resource("aws_iam_openid_connect_provider", "this",
			tf.Attr("url", b.cluster.Attr("identity[0].oidc[0].issuer")), tf.Attr("client_id_list", tf.Texts(model.WebIdentityAudience)))
		b.output("oidc_provider_arn", "The provider that IRSA roles trust.", b.oidc.ARN())
	}
	for _, w := range b.env.Workloads() {
		id := &w.Identity
		switch {
		case id.Mode == schema.StaticKeys:
			b.grants[id.ARN] = b.user(file, id)
		case id.UsesRole() && !id.External:
			trust := iam.Document(b.trustPod(w))
			if id.Mode == schema.IRSA {
				trust = trustWebIdentity(b.oidc, w)
			}
			role := iam.Role(id.Role, "The service account "+w.Namespace+"/"+w.ServiceAccount+" of "+b.env.Prefix+".", trust)
			b.grants[id.ARN] = append([]*tf.Handle{role}, iam.Grant(role, id.Policies, id.Statements)...)
		}
	}
	// An add-on holds its own association. A component's is made here, well before its first pod.
	for _, c := range b.env.Components {
		if c.Identity.Mode == schema.PodIdentity {
			arn, grants := b.roleOf(&c.Identity)
			file.Resource("aws_eks_pod_identity_association", c.Label,
				b.clusterName(), tf.Str("namespace", c.Namespace), tf.Str("service_account", c.ServiceAccount), tf.Attr("role_arn", arn),
				tf.DependsOn("", grants...))
		}
	}
}

// roleOf returns a role's ARN, and what else must exist before it is used.
func (b *builder) roleOf(id *model.Identity) (arn tf.Expr, grants []*tf.Handle) {
	if own := b.grants[id.ARN]; len(own) > 0 {
		return own[0].ARN(), own[1:]
	}
	if id.Mode == schema.IRSA {
		grants = []*tf.Handle{b.oidc}
	}
	return tf.Text(id.ARN), grants
}

func (b *builder) trustPod(w *model.Workload) model.Statement {
	return model.Allow("", "sts:AssumeRole", "sts:TagSession").To("Service", "pods.eks.amazonaws.com").
		When("StringEquals", "aws:RequestTag/eks-cluster-arn", b.env.Cluster.ARN).
		When("StringEquals", "aws:RequestTag/kubernetes-namespace", w.Namespace).
		When("StringEquals", "aws:RequestTag/kubernetes-service-account", w.ServiceAccount)
}

// trustWebIdentity is built by hand, as its condition keys hold the issuer, which only AWS knows.
func trustWebIdentity(provider *tf.Handle, w *model.Workload) tf.Expr {
	issuer := tf.Call("trimprefix", provider.Attr("url"), tf.Text("https://"))
	claims := tf.ComputedKeys{
		{Key: tf.Template{issuer, tf.Text(":aud")}, Value: tf.Text(model.WebIdentityAudience)},
		{Key: tf.Template{issuer, tf.Text(":sub")}, Value: tf.Text("system:serviceaccount:" + w.Namespace + ":" + w.ServiceAccount)},
	}
	return tf.Call("jsonencode", tf.Object{
		tf.Str("Version", model.PolicyVersion),
		tf.Attr("Statement", tf.List{tf.Object{
			tf.Str("Effect", "Allow"),
			tf.Attr("Principal", tf.Object{tf.Attr("Federated", provider.ARN())}),
			tf.Str("Action", "sts:AssumeRoleWithWebIdentity"),
			tf.Attr("Condition", tf.Object{tf.Attr("StringEquals", claims)}),
		}}),
	})
}

func (b *builder) user(file *tf.File, id *model.Identity) []*tf.Handle {
	iam := b.iam(file)
	file.Add(tf.Comment("The deploy script makes the access key and pipes it into the Secret " + id.Secret + ", so that no state holds it."))
	user := file.Resource("aws_iam_user", id.Label, tf.Str("name", id.Name), iam.Placement(),
		tf.Comment("Deletes that key with the user."), tf.Flag("force_destroy", true))
	iam.Attach("user", user, id.Policies)
	if len(id.Statements) > 0 {
		// A user's inline policies may hold only 2,048 characters.
		policy := file.Resource("aws_iam_policy", id.Label,
			tf.Str("name", id.Name), tf.Str("path", b.env.IAM.Path), tf.Gap, tf.Attr("policy", iam.Document(id.Statements...)))
		file.Resource("aws_iam_user_policy_attachment", id.Label, tf.Attr("user", user.Attr("name")), tf.Attr("policy_arn", policy.ARN()))
	}
	return []*tf.Handle{user}
}
