package platform

import (
	"github.com/eksgen/eksgen/blueprints/tf"
	"github.com/eksgen/eksgen/schema/model"
)

func (b *builder) providers(registries []model.ECRHost) {
	env, file := b.env, b.root.File("providers.tf")
	args := tf.Expr(tf.Texts("eks", "get-token", "--cluster-name", env.Cluster.Name, "--region", env.Region.Name, "--output", "json"))
	if role := b.root.AssumeRole; role != nil {
		args = tf.Call("concat", args, tf.IfEmpty(*role, tf.List{}, tf.List{tf.Text("--role-arn"), *role}))
	}
	file.Add(tf.Comment("A token lasts 15 minutes, so the providers fetch their own as they need them."))
	token := file.Local("token_arguments", args)
	server := tf.Object{
		tf.Attr("host", b.lates(model.ClusterEndpoint)),
		tf.Attr("cluster_ca_certificate", tf.Call("base64decode", b.lates(model.ClusterCA))),
	}
	exec := tf.Object{tf.Str("api_version", "client.authentication.k8s.io/v1beta1"), tf.Str("command", "aws"), tf.Attr("args", token)}
	file.Add(tf.Labelled("provider", "kubernetes", server.Body(), tf.Nested("exec", exec.Body())))

	logins := b.registryLogins(file, registries)
	file.Add(tf.Labelled("provider", "helm",
		tf.Attr("kubernetes", append(server, tf.Attr("exec", exec))),
		tf.If(len(logins) > 0, tf.Gap, tf.Attr("registries", logins))))
}

func (b *builder) registryLogins(file *tf.File, registries []model.ECRHost) tf.List {
	if len(registries) == 0 {
		return nil
	}
	file.Add(b.root.AWSProvider())
	var logins tf.List
	tokens := map[string]*tf.Handle{}
	for _, registry := range registries {
		if tokens[registry.Region] == nil {
			file.Add(tf.Comment("Ephemeral, so that the password is in no plan or state."))
			tokens[registry.Region] = file.Ephemeral("aws_ecr_authorization_token", model.Label(registry.Region), tf.Str("region", registry.Region))
		}
		token := tokens[registry.Region]
		logins = append(logins, tf.Object{tf.Str("url", "oci://"+registry.Host), tf.Attr("username", token.Attr("user_name")), tf.Attr("password", token.Attr("password"))})
	}
	return logins
}
