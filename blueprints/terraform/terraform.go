// Package terraform holds what every generated root shares: version
// constraints, the backend, the AWS provider and IAM roles.
package terraform

import (
	"github.com/eksgen/eksgen/blueprints/tf"
	"github.com/eksgen/eksgen/schema/model"
)

// The first versions of both engines that have a feature.
const (
	WithLockFiles  = ">= 1.10"
	WithEphemerals = ">= 1.11"
)

// BackendFile says where a root keeps its state.
const BackendFile = "backend.hcl"

// Provider is one of HashiCorp's providers, at an exact version.
type Provider struct{ Name, Version string }

// Root is a root in an environment's account.
type Root struct {
	*tf.Root
	env *model.Environment
	// AssumeRole is the role to act as, where the spec has one. It is a variable so that CI can plan as a read-only role.
	AssumeRole *tf.Ref
}

// NewRoot starts a root with its versions.tf, and the backend.hcl for its state at key.
func NewRoot(env *model.Environment, dir, key, engines string, providers ...Provider) *Root {
	var required tf.Body
	for _, provider := range providers {
		required = append(required, tf.Attr(provider.Name, tf.Object{tf.Str("source", "hashicorp/"+provider.Name), tf.Str("version", provider.Version)}))
	}
	root := &Root{Root: &tf.Root{Dir: dir}, env: env}
	root.File("versions.tf").Add(tf.Nested("terraform",
		tf.Str("required_version", engines),
		tf.Nested("required_providers", required),
		tf.Comment("Configured with: init -backend-config=backend.hcl"),
		tf.Labelled("backend", "s3"),
	))
	root.File(BackendFile).Add(
		root.location(key).Body(),
		tf.If(env.AssumeRole != "", tf.Attr("assume_role", tf.Object{tf.Str("role_arn", env.AssumeRole)})),
		tf.Gap, tf.Flag("encrypt", true),
		tf.If(env.State.LockTable == "", tf.Flag("use_lockfile", true)), tf.StrIfSet("dynamodb_table", env.State.LockTable))
	if env.AssumeRole != "" {
		role := root.File("providers.tf").Variable("assume_role", "The role to act as. Empty uses the caller's own credentials.", env.AssumeRole)
		root.AssumeRole = &role
	}
	return root
}

func (r *Root) location(key string) tf.Object {
	return tf.Object{
		tf.Str("bucket", r.env.State.Bucket),
		tf.Str("key", key),
		tf.Str("region", r.env.State.Region),
		tf.Attr("allowed_account_ids", tf.Texts(r.env.Account)),
	}
}

// RemoteState is the config for reading the state at key.
func (r *Root) RemoteState(key string) tf.Object {
	config := r.location(key)
	if role := r.AssumeRole; role != nil {
		config = append(config, tf.Attr("assume_role", tf.IfEmpty(*role, tf.Null, tf.Object{tf.Attr("role_arn", *role)})))
	}
	return config
}

// AWSProvider configures the provider so that it refuses any other account.
func (r *Root) AWSProvider(more ...tf.Item) tf.Block {
	body := tf.Body{tf.Str("region", r.env.Region.Name), tf.Attr("allowed_account_ids", tf.Texts(r.env.Account))}
	if role := r.AssumeRole; role != nil {
		body = append(body, tf.Labelled("dynamic", "assume_role",
			tf.Attr("for_each", tf.Call("compact", tf.List{*role})), tf.Nested("content", tf.Attr("role_arn", *role))))
	}
	return tf.Labelled("provider", "aws", body, tf.Body(more))
}

// Deployment declares the output by which the scripts tell whose state they have.
func (r *Root) Deployment() {
	env := r.env
	r.File("outputs.tf").Output("deployment", "Whose state this is. The scripts stop if it is not theirs.", tf.Object{
		tf.Str("project", env.Project.Project), tf.Str("environment", env.Name), tf.Str("account", env.Account), tf.Str("region", env.Region.Name),
	})
}
