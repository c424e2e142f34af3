package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/eksgen/eksgen/schema"
	"github.com/eksgen/eksgen/schema/model"
)

var isNamespacePattern = pattern(`[a-z0-9*](?:[a-z0-9*-]{0,61}[a-z0-9*])?`)

func checkAccess(e *model.Environment) {
	if e.AssumeRole != "" {
		if fault := ownIAMFault(e, e.AssumeRole, "role"); fault != "" {
			e.Source.Reject("invalid-principal", schema.Path{"assume_role"}, fmt.Sprintf("assume_role cannot be %q: %s. The backend and the providers would refuse it.", e.AssumeRole, fault), arnFix("role"))
		}
	}
	// IAM names are unique whatever their path or case.
	holders := map[[3]string]*model.Access{}
	for _, entry := range e.Access {
		if entry.Path[0] == "ci" { // eksgen's own
			continue
		}
		if spec := e.Spec.Access[entry.Name]; spec != nil && entry.Path[0] == "access" {
			checkGrant(e, schema.Path{"access", entry.Name}, spec)
		}
		if !checkPrincipal(e, entry) {
			continue
		}
		principal, _ := model.ParseARN(entry.Principal)
		key := [3]string{principal.Account, principal.Kind(), strings.ToLower(principal.Name())}
		if first := holders[key]; first != nil {
			e.Source.Error("duplicate-principal", e.Source.Blame(entry.Path, first.Path), fmt.Sprintf("%s and %s name the same %s, and EKS allows one access entry for each. The second would fail, after the control plane is built.", first.Path, entry.Path, principal.Kind()), "Merge them into one entry, spelled as IAM spells it.")
		}
		holders[key] = entry
	}
	for _, p := range e.Pools {
		if entry := holders[[3]string{e.Account, "role", strings.ToLower(p.Role.Name)}]; entry != nil {
			e.Source.Error("duplicate-principal", entry.Path, fmt.Sprintf("%s is the node role of the pool %s, which has an access entry of its own. With this one, the nodes could not join.", p.Role.Name, p.Name), "Remove the entry.")
		}
	}
	if readable(e, "access", "assume_role") {
		checkAdmins(e)
	}
}

// checkPrincipal reports a principal that EKS would refuse, and returns whether it is sound.
func checkPrincipal(e *model.Environment, entry *model.Access) bool {
	principal, _ := model.ParseARN(entry.Principal)
	fault := iamFault(e, entry.Principal, "role", "user")
	fix := "Use the ARN that aws iam get-role prints, with its path: " + e.IAMARN("role/NAME") + "."
	switch {
	case principal.Service == "iam" && principal.Resource == "root" && isAccountID(principal.Account):
		fault = partitionFault(e, principal)
	case fault != "":
	case strings.HasPrefix(principal.Resource, "role/aws-service-role/"):
		fault = "it is a service-linked role"
	case strings.HasPrefix(principal.Resource, "role/AWSReservedSSO_"):
		fault = "an SSO role without its path names no role"
		fix = "Keep role/aws-reserved/sso.amazonaws.com/ and any region after it, as aws iam get-role prints them."
	}
	if fault != "" {
		e.Source.Error("invalid-principal", entry.Path, fmt.Sprintf("%q cannot have an access entry: %s. EKS would refuse it, after the control plane is built.", entry.Principal, fault), fix)
		return false
	}
	if principal.Account == model.ExampleAccount && entry.Path[0] == "access" {
		e.Source.Warn("example-value", entry.Path, entry.Principal+" is in the example account of AWS's documentation, and EKS refuses a principal that does not exist.", "Put in the role or user that will run the deploy script.")
	}
	return true
}

func checkGrant(e *model.Environment, at schema.Path, spec *schema.Access) {
	for i, group := range spec.Groups {
		if group == "" || strings.HasPrefix(group, "system:") {
			invalid(e.Source, at.To("groups").Item(i), group, "EKS refuses an empty group, and any that starts with system:", "For system:masters, use role: cluster-admin.")
		}
	}
	for i, namespace := range spec.Namespaces {
		if !isNamespacePattern(namespace) {
			e.Source.Error("invalid-name", at.To("namespaces").Item(i), fmt.Sprintf("No namespace can be named %q, so the role would apply nowhere.", namespace), "Use "+lowercaseAlphabet+"; * matches any run of them.")
		}
	}
	switch {
	case spec.Role != "" || !e.Source.Readable(at):
	case len(spec.Namespaces) > 0:
		refuseKeys(e, at, "it limits a role, and the entry has none", "namespaces")
	case len(spec.Groups) == 0 && e.ExpandText(spec.Principal, at.To("principal")) != e.AssumeRole:
		e.Source.Warn("doubtful-access", at, at.String()+" has neither a role nor groups, so its principal could sign in and do nothing.", "Add role or groups.")
	}
}

func checkAdmins(e *model.Environment) {
	admins := slices.DeleteFunc(slices.Clone(e.Access), func(a *model.Access) bool { return !a.IsAdmin() })
	if len(admins) == 0 {
		blame := []schema.Path{{"access"}}
		for _, entry := range e.Access {
			blame = slices.Insert(blame, 0, schema.Path{"access", entry.Name, "role"})
			if entry.Role == model.ClusterAdmin {
				blame = slices.Insert(blame, 0, schema.Path{"access", entry.Name, "namespaces"})
			}
		}
		if len(e.Access) > 0 && e.Source.Locate(schema.Path{"access"}).Override {
			blame = slices.DeleteFunc(blame, func(at schema.Path) bool { return !e.Source.Locate(at).Override })
		}
		e.Source.Error("no-admin", e.Source.Blame(blame...), "No principal is a cluster admin, and the cluster's creator gets no access of its own. The cluster would be built, and the platform root then refused as Unauthorized.", "Give an access entry role: cluster-admin without namespaces, or set assume_role.")
		return
	}
	mayBeLocal := func(a *model.Access) bool {
		principal, _ := model.ParseARN(a.Principal)
		return principal.Account == e.Account || principal.Account == model.ExampleAccount || !isAccountID(principal.Account)
	}
	if !slices.ContainsFunc(admins, mayBeLocal) && e.Account != model.ExampleAccount && readable(e, "account") {
		e.Source.Warn("doubtful-access", e.Source.Blame(admins[0].Path, schema.Path{"account"}), fmt.Sprintf("No cluster admin is in account %s, whose credentials the deploy script needs, so it would refuse every caller.", e.Account), "Add an admin from this account, or set assume_role; an ARN may hold ${eksgen:account}.")
	}
}
