// Package model resolves a spec into environments. It alone derives names,
// subnets, images, identities and order; rules, blueprints and docs only read it.
//
// Resolving tolerates a faulty spec, so that one run can report every fault.
// Only an environment without errors may be rendered.
package model

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/eksgen/eksgen/schema"
	"github.com/eksgen/eksgen/schema/catalog"
	"github.com/eksgen/eksgen/schema/value"
)

// The tags and the label by which eksgen finds what it made.
const (
	ProjectTag     = "eksgen:project"
	EnvironmentTag = "eksgen:environment"
	PoolTag        = "eksgen:pool"
	PoolLabel      = "eksgen/pool"
)

// ExampleAccount is the account of AWS's documentation, where nothing can be deployed.
const ExampleAccount = "111122223333"

// Project is a resolved spec.
type Project struct {
	Spec         *schema.Spec
	Source       *schema.Source // of the top-level keys
	Environments []*Environment // in the spec's order
}

// Environment returns the environment that a user named, or an error that lists those there are.
func (p *Project) Environment(name string) (*Environment, error) {
	names := make([]string, len(p.Environments))
	for i, e := range p.Environments {
		if names[i] = e.Name; e.Name == name {
			return e, nil
		}
	}
	return nil, fmt.Errorf("the spec has no environment %q; it has %s", name, strings.Join(names, ", "))
}

// ByAccount groups the environments by account, in the spec's order.
func (p *Project) ByAccount() [][]*Environment {
	var groups [][]*Environment
	index := map[string]int{}
	for _, e := range p.Environments {
		if _, seen := index[e.Account]; !seen {
			index[e.Account], groups = len(groups), append(groups, nil)
		}
		groups[index[e.Account]] = append(groups[index[e.Account]], e)
	}
	return groups
}

// Environment is one cluster and everything around it. Its lists are in name order, unless they say otherwise.
type Environment struct {
	Name    string
	Project *schema.Spec
	Spec    *schema.Environment // merged, with references not yet expanded
	Source  *schema.Source

	Prefix     string // <project>-<env>, which starts every derived name
	Account    string
	Region     catalog.Region
	Kubernetes catalog.Minor
	AssumeRole string
	ACMEEmail  string
	Tags       map[string]string
	IAM        schema.IAM
	Providers  schema.Providers
	State      State

	Network    Network
	Cluster    Cluster
	Keys       []*Key
	Access     []*Access
	Pools      []*Pool
	Buckets    []*Bucket
	Registries []*Registry
	Addons     []*Addon
	Components []*Component // each after those it needs
	Namespaces []Namespace
	CI         *CI // nil without ci.github

	references map[string]value.Value
}

// Root is one of an environment's two Terraform roots.
type Root string

// The roots, in the order of deployment.
const (
	Infrastructure Root = "infrastructure"
	Platform       Root = "platform"
)

// Parent is the folder that holds this root of every environment.
func (r Root) Parent() string { return "terraform/" + string(r) + "/environments" }

// State is the S3 backend.
type State struct{ Bucket, Region, LockTable string }

// Resolve builds one of doc's environments; its faults are in Source.Diagnostics. It may be called concurrently.
func Resolve(doc *schema.Document, name string, library *Library) *Environment {
	spec, source := doc.Environment(name)
	e := &Environment{
		Name: name, Project: &doc.Spec, Spec: spec, Source: source,
		Prefix:     doc.Spec.Project + "-" + name,
		Account:    cmp.Or(string(spec.Account), ExampleAccount),
		Region:     catalog.LookupRegion(spec.Region),
		Kubernetes: spec.Kubernetes,
	}
	e.resolveSettings()
	e.resolveNetwork()
	e.resolveCluster()
	e.resolveStorage()
	e.resolvePools()
	// Every identity is declared before any value is expanded, as values refer to roles.
	e.declareAddons()
	e.declareComponents(library)
	e.orderComponents()
	e.expandComponents()
	e.configureAddons()
	e.resolveAccess()
	e.finishNetwork()
	slices.SortFunc(e.Keys, func(a, b *Key) int { return cmp.Compare(a.Purpose, b.Purpose) })
	return e
}

func (e *Environment) resolveSettings() {
	spec := e.Spec
	e.references = map[string]value.Value{
		"project": value.Text(e.Project.Project), "env": value.Text(e.Name), "account": value.Text(e.Account),
		"region": value.Text(e.Region.Name), "partition": value.Text(e.Region.Partition),
	}
	if spec.DNS.Domain != "" {
		e.references["dns.domain"] = value.Text(e.ExpandText(spec.DNS.Domain, schema.Path{"dns", "domain"}))
	}
	e.ACMEEmail = e.ExpandText(spec.DNS.ACMEEmail, schema.Path{"dns", "acme_email"})
	e.AssumeRole = e.ExpandText(spec.AssumeRole, schema.Path{"assume_role"})
	e.IAM = schema.IAM{Path: spec.IAM.Path, PermissionsBoundary: e.ExpandText(spec.IAM.PermissionsBoundary, schema.Path{"iam", "permissions_boundary"})}
	e.Tags = map[string]string{ProjectTag: e.Project.Project, EnvironmentTag: e.Name}
	for _, key := range value.Keys(spec.Tags) {
		e.Tags[key] = e.ExpandText(spec.Tags[key], schema.Path{"tags", key})
	}
	e.Providers = schema.Providers{
		AWS:        cmp.Or(spec.Providers.AWS, catalog.Providers["aws"]),
		Kubernetes: cmp.Or(spec.Providers.Kubernetes, catalog.Providers["kubernetes"]),
		Helm:       cmp.Or(spec.Providers.Helm, catalog.Providers["helm"]),
	}
	e.State.Region = cmp.Or(spec.State.Region, e.Region.Name)
	e.State.Bucket = cmp.Or(e.ExpandText(spec.State.Bucket, schema.Path{"state", "bucket"}), e.Project.Project+"-tfstate-"+e.Account+"-"+e.State.Region)
	e.State.LockTable = e.ExpandText(spec.State.LockTable, schema.Path{"state", "lock_table"})
}

// Domain is dns.domain, or empty.
func (e *Environment) Domain() string {
	domain, _ := e.references["dns.domain"].(value.Text)
	return string(domain)
}

// StateKey is where a root's state lives in the bucket.
func (e *Environment) StateKey(root Root) string {
	return e.Project.Project + "/" + e.Name + "/" + string(root) + "/terraform.tfstate"
}

// Dir is a root's folder in the project.
func (e *Environment) Dir(root Root) string {
	return root.Parent() + "/" + e.Name
}

// TagsWith returns the environment's tags and more.
func (e *Environment) TagsWith(more map[string]string) map[string]string {
	tags := maps.Clone(e.Tags)
	maps.Copy(tags, more)
	return tags
}

// find returns the first item that matches, or nil.
func find[T any](items []*T, match func(*T) bool) *T {
	if i := slices.IndexFunc(items, match); i >= 0 {
		return items[i]
	}
	return nil
}
