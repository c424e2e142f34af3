// Package bootstrap generates the root that holds an account's roles for CI.
package bootstrap

import (
	"strings"

	"github.com/eksgen/eksgen/blueprints/terraform"
	"github.com/eksgen/eksgen/blueprints/tf"
	"github.com/eksgen/eksgen/schema"
	"github.com/eksgen/eksgen/schema/model"
)

// ApplySeconds is how long the apply role's session lasts. It cannot be renewed, and must outlast an upgrade of every pool.
const ApplySeconds = 6 * 60 * 60

// Parent is the folder that holds the root of each account.
const Parent = "terraform/bootstrap"

// Root builds the root for environments that share an account. Its state sits beside that of the first.
func Root(github *schema.GitHub, environments []*model.Environment) *tf.Root {
	first := environments[0]
	root := terraform.NewRoot(first, Parent+"/"+first.Account, first.Project.Project+"/bootstrap/"+first.Account+"/terraform.tfstate",
		terraform.WithLockFiles, terraform.Provider{Name: "aws", Version: first.Providers.AWS})
	root.File("providers.tf").Add(root.AWSProvider())
	for _, env := range environments {
		declareRoles(root.File("ci-"+env.Name+".tf"), github, env)
	}
	return root.Root
}

func declareRoles(file *tf.File, github *schema.GitHub, env *model.Environment) {
	iam := terraform.IAM{Env: env, File: file}
	tags := tf.Body{tf.Gap, tf.Attr("tags", file.Local(model.Label(env.Name+"_tags"), tf.TextMap(env.Tags)))}
	branch := "refs/heads/" + github.Branch

	file.Add(tf.Comment("Each role trusts two spellings of the repository: GitHub adds numeric ids after the names of one made since July 2026."))
	plan := iam.Role(env.CI.Plan, "Plans the infrastructure root of "+env.Prefix+" for pull requests.", iam.Document(trust(env, github, "pull_request")), tags)
	iam.Grant(plan, nil, readOnly(env, model.Infrastructure))

	review := iam.Role(env.CI.Review, "Plans both roots of "+env.Prefix+" for approval and for drift.", iam.Document(trust(env, github, "ref:"+branch)), tags)
	iam.Grant(review, nil, append(readOnly(env, model.Infrastructure, model.Platform), pullCharts(env)...))

	approved := trust(env, github, "environment:"+env.Name)
	if env.Region.Partition == "aws" { // elsewhere, STS is not known to pass this claim on
		approved.When("StringEquals", model.GitHubIssuer+":ref", branch)
	}
	apply := iam.Role(env.CI.Apply, "Deploys "+env.Prefix+" from its GitHub environment.", iam.Document(approved), tf.Num("max_session_duration", ApplySeconds), tags)
	if env.AssumeRole != "" {
		iam.Grant(apply, nil, []model.Statement{model.Allow("ActAsDeployer", "sts:AssumeRole").On(env.AssumeRole)})
		return
	}
	file.Add(tf.Comment("Whoever may make IAM roles may grant themselves anything, so a shorter list would only look safer. Set assume_role or iam.permissions_boundary to limit it."))
	iam.Grant(apply, []string{env.ManagedPolicy("AdministratorAccess")}, nil)
}

// trust admits the repository's jobs that run in one context.
func trust(env *model.Environment, github *schema.GitHub, context string) model.Statement {
	owner, name, _ := strings.Cut(github.Repository, "/")
	return model.Allow("", "sts:AssumeRoleWithWebIdentity").To("Federated", env.IAMARN("oidc-provider/"+model.GitHubIssuer)).
		When("StringEquals", model.GitHubIssuer+":aud", env.CI.Audience).
		When("StringLike", model.GitHubIssuer+":sub", "repo:"+github.Repository+":"+context, "repo:"+owner+"@*/"+name+"@*:"+context)
}
