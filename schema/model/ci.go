package model

import (
	"github.com/eksgen/eksgen/schema"
)

// GitHubIssuer is the host of GitHub's OIDC provider, which the whole account shares, so the scripts create it.
const GitHubIssuer = "token.actions.githubusercontent.com"

// adminView reads everything in a cluster. Helm keeps its releases in Secrets, so a plan of the platform root needs no less.
const adminView = "admin-view"

// CI holds the roles under which an environment's workflows run.
type CI struct {
	// Plan plans the infrastructure root for any pull request. Review plans both roots, for merged code only.
	Plan, Review, Apply Role
	Audience            string
}

// Roles lists the three; there are none without CI.
func (c *CI) Roles() []Role {
	if c == nil {
		return nil
	}
	return []Role{c.Plan, c.Review, c.Apply}
}

// GitHub returns the settings for GitHub Actions, or nil.
func (p *Project) GitHub() *schema.GitHub { return gitHubOf(p.Spec) }

func gitHubOf(spec *schema.Spec) *schema.GitHub {
	if spec.CI == nil {
		return nil
	}
	return spec.CI.GitHub
}

func (e *Environment) resolveCI() {
	if gitHubOf(e.Project) == nil {
		return
	}
	role := func(job string) Role { return e.Role(Label(e.Name+"_"+job), "ci-"+job) }
	e.CI = &CI{Plan: role("plan"), Review: role("review"), Apply: role("apply"), Audience: "sts.amazonaws.com"}
	if e.Region.Partition == "aws-cn" {
		e.CI.Audience += ".cn"
	}
	at := schema.Path{"ci"}
	e.admit("ci-apply", e.CI.Apply.ARN, ClusterAdmin, at)
	e.admit("ci-review", e.CI.Review.ARN, adminView, at)
}
