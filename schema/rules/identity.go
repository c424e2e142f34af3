package rules

import (
	"fmt"

	"github.com/eksgen/eksgen/schema"
	"github.com/eksgen/eksgen/schema/catalog"
	"github.com/eksgen/eksgen/schema/model"
	"github.com/eksgen/eksgen/schema/prose"
	"github.com/eksgen/eksgen/schema/value"
)

func checkIdentities(e *model.Environment) {
	for _, a := range e.Addons {
		if checkAddonMode(e, a) {
			checkIdentity(e, &a.Workload, &a.Spec.Workload)
		}
	}
	for _, c := range e.Components {
		checkIdentity(e, &c.Workload, &c.Spec.Workload)
		checkChartAccount(e, c)
	}
	checkAgent(e)
	checkSharedAccounts(e)
}

// checkAddonMode reports a mode that EKS cannot give an add-on, and returns whether it can.
func checkAddonMode(e *model.Environment, a *model.Addon) bool {
	at := e.Source.Blame(a.Path.To("identity"), a.Path.To("role_arn"), a.Path.To("permissions"))
	switch id := &a.Identity; {
	case id.Mode == schema.StaticKeys:
		e.Source.Error("identity-unsupported", a.Path.To("identity"), fmt.Sprintf("EKS has no way to hand static keys to an add-on, so %s would run without credentials.", a.Name), "Use pod-identity or irsa.")
	case !id.UsesRole() || a.ServiceAccount != "":
		return true
	case a.Known != nil:
		e.Source.Error("identity-unsupported", at, fmt.Sprintf("%s takes no role of its own, so EKS would refuse one or never use it.", a.Name), "Remove identity, role_arn and permissions.")
	default:
		e.Source.Error("missing-key", a.Path.To("service_account"), fmt.Sprintf("%s is required: eksgen does not know which service account of %s the role should trust.", a.Path.To("service_account"), a.Name), "Add it; aws eks describe-addon-configuration prints it under podIdentityConfiguration.")
	}
	return false
}

func checkIdentity(e *model.Environment, w *model.Workload, keys *schema.Workload) {
	id, mode, role := &w.Identity, w.Path.To("identity"), w.Path.To("role_arn")
	asked := keys.Permissions
	switch {
	case !e.Source.Readable(mode):
		return
	case id.Mode == schema.NoIdentity && id.CallsAWS:
		e.Source.Error("identity-unsupported", mode, fmt.Sprintf("%s calls AWS, and pods cannot borrow the node's role. Without credentials it would fail until the install times out.", w.Name), "Use pod-identity or irsa.")
		return
	case id.Mode == schema.NoIdentity:
		refuseKeys(e, w.Path, "identity is none", "role_arn")
		if asked.Any() {
			refuseKeys(e, w.Path, "identity is none", "permissions")
		}
		return
	case id.Mode == schema.NodeIdentity && (w.Name != catalog.VPCCNI || w.Path[0] != "addons"):
		e.Source.Error("identity-unsupported", mode, fmt.Sprintf("Only vpc-cni may use the node's role. Nodes keep it from pods with a metadata hop limit of 1, so %s would get no credentials.", w.Name), "Use pod-identity or irsa.")
		return
	case id.External && !id.UsesRole():
		e.Source.Error("conflicting-keys", e.Source.Blame(role, mode), fmt.Sprintf("%s has a role_arn, and with identity %s it would never assume that role.", w.Name, id.Mode), "Use identity: pod-identity or irsa, or remove role_arn.")
		return
	case id.External && asked.Any():
		e.Source.Error("conflicting-keys", e.Source.Blame(w.Path.To("permissions"), role), fmt.Sprintf("%s has a role made elsewhere, which eksgen does not change, so its permissions would not be granted.", w.Name), "Grant them where the role is made, or remove role_arn.")
	case id.Mode == schema.NodeIdentity:
		refuseKeys(e, w.Path.To("permissions"), "with identity node, only policies reach the node roles", "buckets", "statements")
	}
	switch {
	case !id.External:
		checkPermissions(e, w, asked)
	case id.Mode == schema.IRSA: // which alone can reach into another account
		if fault := iamFault(e, id.ARN, "role"); fault != "" {
			invalid(e.Source, role, id.ARN, fault, arnFix("role"))
		}
	default:
		checkOwnARN(e, role, id.ARN, "role")
	}
}

func checkAgent(e *model.Environment) {
	if e.Addon(catalog.PodIdentityAgent) != nil || !readable(e, "addons") {
		return
	}
	var users []string
	blame := []schema.Path{{"addons", catalog.PodIdentityAgent, "enabled"}}
	for _, w := range e.Workloads() {
		if w.Identity.Mode == schema.PodIdentity && e.Source.Readable(w.Path) {
			users = append(users, w.Name)
			blame = append(blame, w.Path.To("identity"), w.Path)
		}
	}
	if len(users) > 0 {
		e.Source.Error("missing-addon", e.Source.Blame(blame...), fmt.Sprintf("Pod Identity needs the %s add-on. Without it, %s would get no credentials, and the install would time out.", catalog.PodIdentityAgent, prose.List(users)), "Run eksgen add "+catalog.PodIdentityAgent+", or use identity: irsa.")
	}
}

// checkSharedAccounts finds a service account that two workloads would each make or bind a role to.
func checkSharedAccounts(e *model.Environment) {
	holders := map[[2]string]*model.Workload{}
	claim := func(w *model.Workload) {
		key := [2]string{w.Namespace, w.ServiceAccount}
		first := holders[key]
		if first == nil {
			holders[key] = w
			return
		}
		at := e.Source.Blame(w.Path.To("service_account"), first.Path.To("service_account"), w.Path.To("namespace"), w.Path)
		e.Source.Error("shared-service-account", at, fmt.Sprintf("%s and %s both claim the service account %s/%s. It can be made once and hold one role, so the second would fail as already existing.", first.Path, w.Path, w.Namespace, w.ServiceAccount), "Give each its own service_account. To share one, name it in the second chart's values only.")
	}
	for _, a := range e.Addons {
		if a.ServiceAccount != "" {
			claim(&a.Workload)
		}
	}
	for _, c := range e.Components {
		if c.MakesServiceAccount || c.Builtin != nil {
			claim(&c.Workload)
		}
	}
}

// checkChartAccount looks for signs that the user's chart runs as the account that eksgen makes, and makes none of that name.
func checkChartAccount(e *model.Environment, c *model.Component) {
	if c.Builtin != nil || c.Chart == nil || !c.MakesServiceAccount || c.ServiceAccount == "default" {
		return
	}
	var named, declined bool
	walk(c.Values, nil, func(at schema.Path, v value.Value) {
		named = named || v == value.Text(c.ServiceAccount)
		declined = declined || v == value.Bool(false) && mentionsServiceAccount(at.String())
	})
	fix := fmt.Sprintf("In most charts, add to values: serviceAccount: { create: false, name: %s }.", c.ServiceAccount)
	at := e.Source.Blame(c.Path.To("values", "serviceAccount"), c.Path.To("service_account"), c.Path)
	switch ownName := c.Values.Text("serviceAccount.name"); {
	case c.Values.Get("serviceAccount.create") == value.Bool(true) && ownName == c.ServiceAccount:
		e.Source.Error("shared-service-account", c.Path.To("values", "serviceAccount", "create"), fmt.Sprintf("eksgen makes the service account %s, and the chart is told to make it too. Helm would refuse to take it over.", c.ServiceAccount), "Set create: false.")
	case !named:
		e.Source.Warn("service-account-unused", at, fmt.Sprintf("eksgen makes the service account %s, and no value names it. The chart would clash with it, or run as another account, without the identity.", c.ServiceAccount), fix)
	case !declined && (ownName != "" || c.ServiceAccount == c.Name):
		e.Source.Warn("service-account-unused", at, fmt.Sprintf("eksgen makes the service account %s, and no value stops the chart from making it too. Helm would refuse to take it over.", c.ServiceAccount), fix)
	}
}

var mentionsServiceAccount = pattern(`(?is).*(?:service_?account|rbac).*`)
