package terraform

import (
	"github.com/eksgen/eksgen/blueprints/tf"
	"github.com/eksgen/eksgen/schema/model"
)

// IAM declares roles and their policies in one file.
type IAM struct {
	Env   *model.Environment
	File  *tf.File
	Lates tf.Lates
}

// Placement is the path and boundary of every role and user.
func (i IAM) Placement() tf.Body {
	return tf.Body{tf.If(i.Env.IAM.Path != "/", tf.Str("path", i.Env.IAM.Path)), tf.StrIfSet("permissions_boundary", i.Env.IAM.PermissionsBoundary)}
}

// Document is a policy as the provider takes it.
func (i IAM) Document(statements ...model.Statement) tf.Expr {
	return i.Lates.JSON(model.Policy(statements...))
}

// Role declares a role that trust, a policy document, lets be assumed.
func (i IAM) Role(role model.Role, description string, trust tf.Expr, more ...tf.Item) *tf.Handle {
	return i.File.Resource("aws_iam_role", role.Label,
		tf.Str("name", role.Name), tf.Str("description", description), i.Placement(), tf.Body(more),
		tf.Gap, tf.Attr("assume_role_policy", trust))
}

// Grant gives a role managed policies and statements. Whatever runs as the role
// must depend on the result, or it could start before them and outlive them.
func (i IAM) Grant(role *tf.Handle, policies []string, statements []model.Statement) []*tf.Handle {
	grants := i.Attach("role", role, policies)
	if len(statements) > 0 {
		grants = append(grants, i.File.Resource("aws_iam_role_policy", role.Label,
			tf.Str("name", "eksgen"), tf.Attr("role", role.Attr("name")), tf.Gap, tf.Attr("policy", i.Document(statements...))))
	}
	return grants
}

// Attach attaches managed policies to a principal of a kind, role or user.
func (i IAM) Attach(kind string, principal *tf.Handle, policies []string) []*tf.Handle {
	attachments := make([]*tf.Handle, len(policies))
	for n, arn := range policies {
		attachments[n] = i.File.Resource("aws_iam_"+kind+"_policy_attachment", principal.Label+"_"+model.PolicyLabel(arn),
			tf.Attr(kind, principal.Attr("name")), tf.Str("policy_arn", arn))
	}
	return attachments
}
