package generator

import (
	"bytes"
	"cmp"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/eksgen/eksgen/blueprints/bootstrap"
	"github.com/eksgen/eksgen/blueprints/terraform"
	"github.com/eksgen/eksgen/schema"
	"github.com/eksgen/eksgen/schema/catalog"
	"github.com/eksgen/eksgen/schema/model"
)

// setting is an attribute in a generated root. The tree on disk is the only
// record of the previous spec, and these are the lines of it that matter.
type setting struct {
	block     string // how its block opens; empty for the backend file
	attribute string
}

var (
	stateBucket     = setting{"", "bucket"}
	stateKey        = setting{"", "key"}
	stateRegion     = setting{"", "region"}
	stateAccount    = setting{"", "allowed_account_ids"}
	providerAccount = setting{`provider "aws"`, "allowed_account_ids"}
	providerRegion  = setting{`provider "aws"`, "region"}
	clusterVersion  = setting{clusterBlock, "version"}
)

const (
	clusterBlock     = `resource "aws_eks_cluster" "this"`
	clusterRoleBlock = `resource "aws_iam_role" "cluster"`
)

// createOnly lists what AWS cannot change in place.
var createOnly = []struct {
	setting
	what  string
	at    schema.Path
	unset string // what leaving the attribute out means; if empty, it keeps the live value
}{
	{setting{clusterBlock, "name"}, "The cluster's name", schema.Path{"cluster", "name"}, ""},
	{setting{clusterBlock, "role_arn"}, "The cluster's role", schema.Path{"cluster", "role_arn"}, ""},
	{setting{clusterRoleBlock, "path"}, "The path of the cluster's role", schema.Path{"iam", "path"}, "/"},
	{setting{clusterBlock, "key_arn"}, "The cluster's encryption key", schema.Path{"cluster", "kms_key"}, ""},
	{setting{clusterBlock, "service_ipv4_cidr"}, "The cluster's service range", schema.Path{"cluster", "service_cidr"}, ""},
	{setting{`resource "aws_vpc" "this"`, "cidr_block"}, "The VPC's range", schema.Path{"network", "cidr"}, ""},
	{setting{`output "vpc_id"`, "value"}, "The cluster's VPC", schema.Path{"network", "vpc"}, ""},
}

// values reads the setting from one file. It goes by lines, not by parsing,
// so that a file with conflict markers gives the values of both sides.
func (s setting) values(file string, text []byte) (values []string, hasBlock bool) {
	if isBackend := path.Base(file) == terraform.BackendFile; isBackend != (s.block == "") || len(text) == 0 {
		return nil, false
	}
	if s.block != "" {
		if _, text, hasBlock = bytes.Cut(text, []byte("\n"+s.block+" {\n")); !hasBlock {
			return nil, false
		}
		text, _, _ = bytes.Cut(text, []byte("\n}\n"))
	}
	for line := range bytes.Lines(text) {
		if name, value, _ := bytes.Cut(line, []byte("=")); string(bytes.TrimSpace(name)) == s.attribute {
			expression := strings.TrimLeft(strings.TrimSpace(string(value)), "[")
			if quoted, err := strconv.QuotedPrefix(expression); err == nil {
				expression = strings.Trim(quoted, `"`)
			}
			values = append(values, expression)
		}
	}
	return values, true
}

// past is the files of one root that are about to change.
type past []Change

// before returns the setting's values on disk, if the file that holds it changes.
func (p past) before(s setting) (values []string, hasBlock bool) {
	for _, change := range p {
		if values, hasBlock = s.values(change.Path, change.Have); hasBlock {
			break
		}
	}
	return values, hasBlock
}

// moved reports whether the setting gets a value that it did not have.
func (p past) moved(s setting, unset string) (from, to string, moved bool) {
	old, recorded := p.before(s)
	if !recorded {
		return "", "", false
	}
	if len(old) == 0 {
		old = []string{unset}
	}
	for _, change := range p {
		if values, hasBlock := s.values(change.Path, change.Want); hasBlock {
			to = append(values, unset)[0]
			return old[0], to, to != "" && !slices.Contains(old, to)
		}
	}
	return "", "", false
}

// neverDeployed reports whether the root was generated for the account of AWS's examples.
func (p past) neverDeployed(e *model.Environment) bool {
	for _, s := range []setting{stateAccount, providerAccount} {
		if accounts, _ := p.before(s); len(accounts) > 0 {
			return !slices.ContainsFunc(accounts, func(account string) bool { return account != model.ExampleAccount })
		}
	}
	return e != nil && e.Account == model.ExampleAccount
}

// compareWithPast returns the changes that would strand live resources, and
// reports into each environment's Source those that the deploy guard would stop.
func compareWithPast(listings []*listing, specName string) schema.Diagnostics {
	var stranded []schema.Diagnostics
	told := map[string]bool{}
	for _, l := range listings {
		root, e := past(l.changes), l.environment
		if !isRoot(l.dir) || len(root) == 0 || told[path.Base(l.dir)] || root.neverDeployed(e) {
			continue
		}
		found, strands := root.strands(l, specName)
		if strands {
			stranded = append(stranded, schema.Diagnostics{found})
			told[path.Base(l.dir)] = true
		} else if e != nil {
			root.warn(e)
		}
	}
	return schema.Combine(stranded...)
}

func (p past) strands(l *listing, specName string) (schema.Diagnostic, bool) {
	found := schema.Diagnostic{Severity: schema.Error, File: l.dir}
	name := path.Base(l.dir)
	isBootstrap := path.Dir(l.dir) == bootstrap.Parent
	if l.unwanted {
		found.Code = "root-dropped"
		found.Message = fmt.Sprintf("The spec no longer has the environment %s. Without its roots, whatever is deployed would run on, and be billed, with nothing to destroy it.", name)
		found.Fix = fmt.Sprintf("If it is deployed, run scripts/destroy-%s.sh first. Then run eksgen generate --prune.", name)
		if isBootstrap {
			found.Message = fmt.Sprintf("The spec no longer gives the CI roles of account %s. Without their root they would stay, and could still be assumed.", name)
			found.Fix = "If they are deployed, destroy that root first. Then run eksgen generate --prune."
		}
		return found, true
	}

	const destroy = "If it is deployed, run scripts/destroy-<env>.sh first, while the old roots are there. Then run eksgen generate --prune."
	const migrate = "Run eksgen generate --prune. If it is deployed, run scripts/bootstrap.sh to make the bucket, and copy each root's state from the old bucket to the same key (aws s3 cp) before any deploy."
	for _, move := range []struct {
		setting
		what, fix string
		at        schema.Path
	}{
		{stateAccount, "account", destroy, schema.Path{"account"}},
		{providerAccount, "account", destroy, schema.Path{"account"}},
		{providerRegion, "region", destroy, schema.Path{"region"}},
		{stateKey, "state key", destroy, nil},
		{stateBucket, "state bucket", migrate, schema.Path{"state", "bucket"}},
		{stateRegion, "state's region", migrate, schema.Path{"state", "region"}},
	} {
		from, to, moved := p.moved(move.setting, "")
		// IAM is global, so the bootstrap root's region strands nothing.
		if !moved || from == "" || isBootstrap && move.setting == providerRegion {
			continue
		}
		found.Code, found.Subject, found.Fix = "root-moved", from, move.fix
		found.Message = fmt.Sprintf("The %s changes from %s to %s. Whatever is deployed would be stranded, and the next deploy would build a second copy.", move.what, from, to)
		if isBootstrap {
			found.Fix = "If its roles are deployed, copy the root's state to the new place (aws s3 cp). Then run eksgen generate --prune."
		}
		if e := l.environment; e != nil {
			at := e.Source.Locate(move.at)
			found.File, found.Line, found.Column, found.Environments = specName, at.Line, at.Column, []string{e.Name}
		}
		return found, true
	}
	return found, false
}

func (p past) warn(e *model.Environment) {
	if from, to, moved := p.moved(clusterVersion, ""); moved {
		at := schema.Path{"kubernetes"}
		switch old, err := catalog.ParseMinor(from); {
		case err != nil:
		case e.Kubernetes > old+1:
			e.Source.Warn("kubernetes-skipped", at,
				fmt.Sprintf("Kubernetes goes from %s to %s, and EKS upgrades one minor version at a time. If the environment is live, the deploy script will stop.", from, to),
				fmt.Sprintf("Put %s back, run eksgen bump --k8s %s, deploy, and repeat.", from, old+1))
		case e.Kubernetes < old:
			e.Source.Warn("kubernetes-lowered", at,
				fmt.Sprintf("Kubernetes goes down from %s to %s. If %s is live, the deploy script will stop.", from, to, from),
				fmt.Sprintf("Put %s back, unless it was never deployed.", from))
		}
	}
	for _, fixed := range createOnly {
		if from, to, moved := p.moved(fixed.setting, fixed.unset); moved {
			e.Source.Warn("create-only-change", fixed.at,
				fmt.Sprintf("%s changes from %s to %s, which AWS cannot do in place: the cluster would be replaced. If the environment is live, the deploy script will stop.", fixed.what, cmp.Or(from, "the default"), to),
				"Put it back, or add a new environment and move the workloads there.")
		}
	}
}
