package model

import (
	"cmp"
	"slices"
	"strings"

	"github.com/eksgen/eksgen/schema"
	"github.com/eksgen/eksgen/schema/value"
)

// ClusterAdmin is the role that may do anything in the cluster.
const ClusterAdmin = "cluster-admin"

var accessPolicies = map[string]string{
	ClusterAdmin: "AmazonEKSClusterAdminPolicy",
	"admin":      "AmazonEKSAdminPolicy",
	adminView:    "AmazonEKSAdminViewPolicy",
	"edit":       "AmazonEKSEditPolicy",
	"view":       "AmazonEKSViewPolicy",
}

// Access is an EKS access entry.
type Access struct {
	Name       string
	Path       schema.Path // where the principal was written
	Label      string      // from the principal, so that renaming an entry locks no one out
	Principal  string
	Role       string // empty where only groups are given
	PolicyARN  string
	Namespaces []string
	Groups     []string
}

// IsAdmin reports whether the principal can run the platform root.
func (a *Access) IsAdmin() bool { return a.Role == ClusterAdmin && len(a.Namespaces) == 0 }

func (e *Environment) resolveAccess() {
	for _, name := range value.Keys(e.Spec.Access) {
		spec, at := e.Spec.Access[name], schema.Path{"access", name, "principal"}
		groups := e.expandTexts(spec.Groups, schema.Path{"access", name, "groups"})
		e.Access = append(e.Access, &Access{Name: name, Path: at, Principal: e.ExpandText(spec.Principal, at), Role: spec.Role, Namespaces: spec.Namespaces, Groups: groups})
	}
	if e.AssumeRole != "" {
		e.admit("assume_role", e.AssumeRole, ClusterAdmin, schema.Path{"assume_role"})
	}
	e.resolveCI()
	for _, entry := range e.Access {
		entry.Label = e.principalLabel(entry.Principal)
		if policy := accessPolicies[entry.Role]; policy != "" {
			entry.PolicyARN = e.ARNIn("eks", "", "aws", "cluster-access-policy/"+policy)
		}
	}
	slices.SortStableFunc(e.Access, func(a, b *Access) int { return cmp.Compare(a.Label, b.Label) })
}

// admit gives a principal a role in the whole cluster, in the entry that it already has if there is one.
func (e *Environment) admit(name, principal, role string, at schema.Path) {
	entry := find(e.Access, func(a *Access) bool { return a.Principal == principal })
	if entry == nil {
		entry = &Access{Name: name, Path: at, Principal: principal}
		e.Access = append(e.Access, entry)
	}
	entry.Role, entry.Namespaces = role, nil
}

// principalLabel is kind_name, with the account if it is another. Users cannot
// rename a principal to dodge a clash, so two different ones never share a label.
func (e *Environment) principalLabel(arn string) string {
	principal, ok := ParseARN(arn)
	if !ok {
		return Label(arn)
	}
	label, name := principal.Kind(), principal.Name()
	if principal.Account != e.Account {
		label = "account_" + principal.Account + "_" + label
	}
	if strings.ContainsFunc(name, func(r rune) bool { return !isWordCharacter(r) && r != '-' }) {
		return Label(label + "_" + name + "_" + shortHash(name))
	}
	return Label(label) + "_" + name
}
