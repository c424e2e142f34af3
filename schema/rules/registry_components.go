package rules

import "github.com/eksgen/eksgen/schema"

var componentRules = []Rule{
	{
		Code: "missing-addon", Severity: schema.Error,
		Summary: "An add-on that the cluster or a workload needs is absent.",
		Outcome: "Nodes would never become Ready, or pods would get no DNS, credentials or volumes.",
		Fix:     "Run eksgen add with its name.",
	},
	{
		Code: "missing-component", Severity: schema.Error,
		Summary: "A built-in needs another that is absent.",
		Outcome: "Its release would fail on a missing CRD, or time out.",
		Fix:     "Run eksgen add with its name.",
	},
	{
		Code: "dependency-cycle", Severity: schema.Error,
		Summary: "Components, or blocks in a root, depend on each other.",
		Outcome: "The engine would stop with \"Error: Cycle\", without saying which line closes the loop.",
		Fix:     "Remove one link of the loop that the message prints.",
	},
	{
		Code: "invalid-addon-config", Severity: schema.Error,
		Summary: "An add-on's config has a key or a type that its schema does not.",
		Outcome: "CreateAddon would fail, after the control plane is built.",
		Fix:     "See aws eks describe-addon-configuration.",
	},
	{
		Code: "invalid-manifest", Severity: schema.Error,
		Summary: "An inline manifest is not a Kubernetes object that the cluster takes.",
		Outcome: "Helm would refuse the release, after everything else is built.",
		Fix:     "Give it a current apiVersion, a kind and a metadata.name.",
	},
	{
		Code: "unknown-addon-config", Severity: schema.Warning,
		Summary: "An add-on's config has a key that the catalog does not know, on a build whose schema it has not seen.",
		Outcome: "If the build lacks the key too, CreateAddon fails.",
		Fix:     "See aws eks describe-addon-configuration.",
	},
	{
		Code: "missing-needs", Severity: schema.Warning,
		Summary: "A manifest is a custom resource of a component that may be installed later.",
		Outcome: "The first deploy would race, and fail with \"no matches for kind\" when it loses.",
		Fix:     "List that component in needs.",
	},
}
