package infrastructure

import (
	"github.com/eksgen/eksgen/blueprints/tf"
	"github.com/eksgen/eksgen/schema/model"
	"github.com/eksgen/eksgen/schema/value"
)

const keyDeletionDays = 30

func (b *builder) keys() {
	file := b.root.File("kms.tf")
	for _, key := range b.env.Keys {
		reason, statements := b.keyUsers(key.Purpose)
		root := model.Allow("DelegateToIAM", "kms:*").To("AWS", b.env.IAMARN("root")).On("*")
		handle := file.Resource("aws_kms_key", string(key.Purpose),
			tf.Str("description", b.env.Prefix+": "+key.Encrypts),
			tf.Flag("enable_key_rotation", true),
			tf.Num("deletion_window_in_days", keyDeletionDays),
			tf.Comment(reason),
			tf.Attr("policy", b.iam(file).Document(append([]model.Statement{root}, statements...)...)),
			b.named(string(key.Purpose)))
		file.Resource("aws_kms_alias", string(key.Purpose), tf.Str("name", key.Alias), tf.Attr("target_key_id", handle.Attr("key_id")))
		b.kmsKeys[key.Purpose] = handle
		b.publish(key.ARN, "The ARN of the key for "+key.Encrypts+".", handle.ARN())
	}
}

func (b *builder) keyARN(purpose model.KeyPurpose) tf.Expr { return b.late(b.env.Key(purpose).ARN) }

// keyUsers are the principals that IAM cannot give the key to. They are named by plain strings, so no key waits for what it encrypts.
func (b *builder) keyUsers(purpose model.KeyPurpose) (reason string, statements []model.Statement) {
	env := b.env
	switch purpose {
	case model.VolumesKey:
		statements = model.VolumeKeyStatements(value.Text("*"))
		for _, statement := range statements {
			statement.To("AWS", env.ServiceLinkedARN(model.AutoScalingRole))
		}
		return "Auto Scaling launches the nodes, and its service-linked role can get the key only here. The role must already exist; the deploy script sees to that.", statements
	case model.LogsKey:
		groups := []string{env.ARN("logs", "log-group:"+env.Cluster.LogGroup)}
		if env.Network.FlowLogGroup != "" {
			groups = append(groups, env.ARN("logs", "log-group:"+env.Network.FlowLogGroup))
		}
		return "The log groups' ARNs are written out, since references to them would be a cycle.", []model.Statement{
			model.Allow("EncryptLogGroups", "kms:Encrypt", "kms:Decrypt", "kms:ReEncrypt*", "kms:GenerateDataKey*", "kms:Describe*").
				To("Service", "logs."+env.Region.Name+"."+env.ServiceDomain("logs")).On("*").
				When("ArnEquals", "kms:EncryptionContext:aws:logs:arn", groups...),
		}
	}
	return "Roles get the key through their own IAM policies.", nil
}
