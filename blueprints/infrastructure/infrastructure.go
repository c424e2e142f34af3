// Package infrastructure generates the root that holds an environment's AWS resources.
package infrastructure

import (
	"github.com/eksgen/eksgen/blueprints/terraform"
	"github.com/eksgen/eksgen/blueprints/tf"
	"github.com/eksgen/eksgen/schema/model"
	"github.com/eksgen/eksgen/schema/value"
)

// builder holds the handles that later topics refer to.
type builder struct {
	env  *model.Environment
	root *terraform.Root
	// published holds the expression behind each output that data may refer to.
	published map[value.Late]tf.Expr
	lates     tf.Lates

	tags    tf.Ref
	kmsKeys map[model.KeyPurpose]*tf.Handle
	egress  []*tf.Handle // what nodes need in order to reach AWS
	cluster *tf.Handle
	oidc    *tf.Handle
	// grants lists, by principal's ARN, the role or user and then what it needs in order to act.
	grants map[string][]*tf.Handle
}

// Root builds the infrastructure root. The order of the steps is the order of the graph.
func Root(env *model.Environment) *tf.Root {
	b := &builder{env: env, published: map[value.Late]tf.Expr{}, kmsKeys: map[model.KeyPurpose]*tf.Handle{}, grants: map[string][]*tf.Handle{}}
	b.lates = b.late
	b.root = terraform.NewRoot(env, env.Dir(model.Infrastructure), env.StateKey(model.Infrastructure), terraform.WithLockFiles, terraform.Provider{Name: "aws", Version: env.Providers.AWS})
	providers := b.root.File("providers.tf")
	b.tags = providers.Local("tags", tf.TextMap(env.Tags))
	providers.Add(b.root.AWSProvider(tf.Nested("default_tags", tf.Attr("tags", b.tags))))
	b.root.Deployment()

	b.keys()
	b.network()
	b.controlPlane()
	b.storage()
	b.identities()
	b.interruptionQueue()
	b.nodeRoles()
	b.addonsAfterNodes(b.nodeGroups(b.addonsBeforeNodes()))
	b.access()
	return b.root.Root
}

// publish declares the output behind a late value, and lets this root's own data refer to it.
func (b *builder) publish(late value.Late, description string, expr tf.Expr) {
	b.published[late] = expr
	b.output(late.Output, description, expr)
}

func (b *builder) output(name, description string, expr tf.Expr) {
	b.root.File("outputs.tf").Output(name, description, expr)
}

func (b *builder) late(late value.Late) tf.Expr {
	expr, declared := b.published[late]
	if !declared {
		panic("infrastructure: " + late.String() + " is used before it is declared")
	}
	return expr
}

func (b *builder) iam(file *tf.File) terraform.IAM {
	return terraform.IAM{Env: b.env, File: file, Lates: b.lates}
}

func (b *builder) clusterName() tf.Attribute { return tf.Attr("cluster_name", b.cluster.Attr("name")) }

// named tags a resource that has no name of its own with <project>-<env>-<suffix>.
func (b *builder) named(suffix string, more ...tf.Attribute) tf.Body {
	name := b.env.Prefix
	if suffix != "" {
		name += "-" + suffix
	}
	return tf.Body{tf.Gap, tf.Attr("tags", append(tf.Object{tf.Str("Name", name)}, more...))}
}

// trustService lets an AWS service assume a role.
func (b *builder) trustService(service string) model.Statement {
	return model.Allow("", "sts:AssumeRole").To("Service", service+"."+b.env.ServiceDomain(service))
}

// requireTLS denies everyone a service's actions on the resources, unless over TLS.
func requireTLS(service string, resources ...string) model.Statement {
	statement := model.Deny("RequireTLS", service+":*").On(resources...).When("Bool", "aws:SecureTransport", "false")
	statement["Principal"] = value.Text("*")
	return statement
}

func (b *builder) logGroup(file *tf.File, label, name string) *tf.Handle {
	return file.Resource("aws_cloudwatch_log_group", label,
		tf.Str("name", name),
		tf.Num("retention_in_days", b.env.Spec.Cluster.LogRetentionDays),
		tf.Attr("kms_key_id", b.keyARN(model.LogsKey)))
}
