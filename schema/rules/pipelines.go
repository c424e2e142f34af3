package rules

import (
	"net/url"
	"slices"
	"strings"

	"github.com/eksgen/eksgen/schema"
	"github.com/eksgen/eksgen/schema/model"
)

var (
	isRepository = pattern(`[\w-]+/[\w.-]+`)
	isRevision   = pattern(`[^\x00-\x20~^:?*\[\\/-][^\x00-\x20~^:?*\[\\]*`)
	isHosted     = pattern(`(?:ubuntu|macos|windows)-(?:latest|slim|[\d.]+)(?:-arm|-large|-xlarge)?`)
)

func checkPipelines(p *model.Project) {
	github, at := p.GitHub(), schema.Path{"ci", "github"}
	if github == nil {
		if p.Spec.CI != nil && len(p.Source.Diagnostics) == 0 {
			p.Source.Error("missing-key", at, "ci names no system, so nothing would be generated.", "Add github, or remove ci.")
		}
		return
	}
	if !isRepository(github.Repository) || strings.HasSuffix(github.Repository, ".git") {
		invalid(p.Source, at.To("repository"), github.Repository, "the CI roles would trust no repository, or too many", "Write it as owner/name.")
	}
	// Neither IAM nor GitHub has an escape for this that works everywhere.
	plain := func(text string, at schema.Path) {
		if text == "" || strings.Contains(text, "${") || strings.ContainsAny(text, "\r\n") {
			invalid(p.Source, at, text, "a workflow needs one line of plain text here, and would evaluate ${", "Write the value out.")
		}
	}
	for key, name := range map[string]string{"branch": github.Branch, "eksgen.ref": github.Eksgen.Ref} {
		if at := at.To(strings.Split(key, ".")...); !isRevision(name) || strings.Contains(name, "..") {
			invalid(p.Source, at, name, "git allows no such name", "Name one branch, tag or commit.")
		} else {
			plain(name, at)
		}
	}
	plain(github.Eksgen.Git, at.To("eksgen", "git"))
	if address, err := url.Parse(github.Eksgen.Git); err == nil {
		if _, hasPassword := address.User.Password(); hasPassword {
			p.Source.Warn("secret-in-spec", at.To("eksgen", "git"), "This URL holds a password, which would be committed in the workflows.", "Let the runner's own git configuration supply it.")
		}
	}
	if len(github.RunsOn) == 0 {
		invalid(p.Source, at.To("runs_on"), "[]", "no runner would take the jobs", "Give at least one label.")
	}
	for i, label := range github.RunsOn {
		plain(label, at.To("runs_on").Item(i))
	}
	if len(github.RunsOn) == 1 && isHosted(github.RunsOn[0]) {
		for _, e := range p.Environments {
			checkHostedRunners(e)
		}
	}
}

func checkHostedRunners(e *model.Environment) {
	if !slices.ContainsFunc(e.Spec.Cluster.PublicCIDRs, func(cidr schema.CIDR) bool { return cidr.Bits() == 0 }) {
		e.Source.Warn("unreachable-from-ci", schema.Path{"cluster", "public_cidrs"},
			"GitHub's hosted runners have no fixed addresses, and the cluster's endpoint does not let them in. A deploy would build the cluster and time out on its API.",
			"Set ci.github.runs_on to runners inside the network, or to larger runners with fixed addresses that public_cidrs lists.")
	}
}
