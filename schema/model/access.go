package model

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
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
		e.Access = append(e.Access, &Access{Name: name, Path: at, Principal: e.ExpandText(spec.Principal, at), Role: spec.Role, Namespaces: spec.Namespaces, Groups: spec.Groups})
	}
	if e.AssumeRole != "" {
		e.admit("assume_role", e.AssumeRole, ClusterAdmin, schema.Path{"assume_role"})
	}
	e.resolveCI()
	for _, entry := range e.Access {
		entry.Label = e.principalLabel(entry.Principal)
		if policy := accessPolicies[entry.Role]; policy != "" {
			entry.PolicyARN = "arn:" + e.Region.Partition + ":eks::aws:cluster-access-policy/" + policy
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
	fields := strings.SplitN(arn, ":", 6)
	if len(fields) < 6 {
		return Label(arn)
	}
	account, resource := fields[4], fields[5]
	label, _, _ := strings.Cut(resource, "/")
	if account != e.Account {
		label = "account_" + account + "_" + label
	}
	name := resource[strings.LastIndex(resource, "/")+1:]
	if strings.ContainsFunc(name, func(r rune) bool { return !isWordCharacter(r) && r != '-' }) {
		sum := sha256.Sum256([]byte(name))
		return Label(label + "_" + name + "_" + hex.EncodeToString(sum[:3]))
	}
	return Label(label) + "_" + name
}
