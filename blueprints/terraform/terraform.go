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

// Provider is one of HashiCorp's providers, at an exact version.
type Provider struct{ Name, Version string }

// NewRoot starts a root with its versions.tf, and the backend.hcl for its state at key.
func NewRoot(env *model.Environment, dir, key, engines string, providers ...Provider) *tf.Root {
	var required tf.Body
	for _, provider := range providers {
		required = append(required, tf.Attr(provider.Name, tf.Object{tf.Str("source", "hashicorp/"+provider.Name), tf.Str("version", provider.Version)}))
	}
	root := &tf.Root{Dir: dir}
	root.File("versions.tf").Add(tf.Nested("terraform",
		tf.Str("required_version", engines),
		tf.Nested("required_providers", required),
		tf.Comment("Configured with: init -backend-config=backend.hcl"),
		tf.Labelled("backend", "s3"),
	))

	backend := root.File("backend.hcl")
	for _, setting := range StateLocation(env, key) {
		backend.Add(setting)
	}
	backend.Add(tf.Gap, tf.Flag("encrypt", true), tf.If(env.State.LockTable == "", tf.Flag("use_lockfile", true)), tf.StrIfSet("dynamodb_table", env.State.LockTable))
	return root
}

// StateLocation says where a state is, and as whom it is read.
func StateLocation(env *model.Environment, key string) tf.Object {
	location := tf.Object{
		tf.Str("bucket", env.State.Bucket),
		tf.Str("key", key),
		tf.Str("region", env.State.Region),
		tf.Attr("allowed_account_ids", tf.Texts(env.Account)),
	}
	if env.AssumeRole != "" {
		location = append(location, tf.Attr("assume_role", tf.Object{tf.Str("role_arn", env.AssumeRole)}))
	}
	return location
}

// AWSProvider configures the provider so that it refuses any other account.
func AWSProvider(env *model.Environment, more ...tf.Item) tf.Block {
	return tf.Labelled("provider", "aws",
		tf.Str("region", env.Region.Name),
		tf.Attr("allowed_account_ids", tf.Texts(env.Account)),
		tf.If(env.AssumeRole != "", tf.Nested("assume_role", tf.Str("role_arn", env.AssumeRole))),
		tf.Body(more),
	)
}

// Deployment declares the output by which the scripts tell whose state they have.
func Deployment(file *tf.File, env *model.Environment) {
	file.Output("deployment", "Whose state this is. The scripts stop if it is not theirs.", tf.Object{
		tf.Str("project", env.Project.Project), tf.Str("environment", env.Name), tf.Str("account", env.Account), tf.Str("region", env.Region.Name),
	})
}
