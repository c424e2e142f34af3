package rules

import "github.com/eksgen/eksgen/schema"

var specRules = []Rule{
	{
		Code: "invalid-yaml", Severity: schema.Error,
		Summary: "The spec is not one well-formed YAML document.",
		Outcome: "Nothing can be read from it.",
		Fix:     "Correct the indentation, brackets or quotes at the line named.",
	},
	{
		Code: "spec-too-large", Severity: schema.Error,
		Summary: "The spec passes a limit on its size, its depth or the length of a list or mapping.",
		Outcome: "Expanding it could exhaust memory.",
		Fix:     "Move shared values to defaults, or split the project.",
	},
	{
		Code: "unknown-key", Severity: schema.Error,
		Summary: "A key is not one that eksgen knows at this place.",
		Outcome: "The setting would have no effect, and nobody would be told.",
		Fix:     "Use the key that the message suggests.",
	},
	{
		Code: "duplicate-key", Severity: schema.Error,
		Summary: "A key is written twice in one mapping.",
		Outcome: "One of the two values would be lost.",
		Fix:     "Keep one of them.",
	},
	{
		Code: "missing-key", Severity: schema.Error,
		Summary: "A required key has no value in defaults or in the environment.",
		Outcome: "There is no safe value to assume.",
		Fix:     "Add the key.",
	},
	{
		Code: "invalid-value", Severity: schema.Error,
		Summary: "A value has the wrong type, form or range.",
		Outcome: "AWS, a provider, Helm or Kubernetes would refuse it, often after the cluster is built.",
		Fix:     "Use the form that the message gives.",
	},
	{
		Code: "conflicting-keys", Severity: schema.Error,
		Summary: "Two keys ask for things that exclude each other.",
		Outcome: "One of them would lose.",
		Fix:     "Keep one. Set an inherited key to null to unset it.",
	},
	{
		Code: "ignored-key", Severity: schema.Error,
		Summary: "A key has nothing to apply to, such as cidr beside an existing vpc.",
		Outcome: "The setting would have no effect, and nobody would be told.",
		Fix:     "Remove the key, or set it to null where it is inherited.",
	},
	{
		Code: "nothing-dropped", Severity: schema.Warning,
		Summary: "enabled: false stands under a name that defaults lacks, and that looks like a slip for another.",
		Outcome: "The entry that was meant would still be made, and billed.",
		Fix:     "Spell the name as defaults does, or remove the entry.",
	},
	{
		Code: "unknown-reference", Severity: schema.Error,
		Summary: "A name or a ${eksgen:...} reference points at nothing in this environment.",
		Outcome: "The output would refer to something that is never made.",
		Fix:     "Correct the name, or define what it names.",
	},
	{
		Code: "ambiguous-value", Severity: schema.Warning,
		Summary: "An unquoted yes, no, on, off or 1.30 stands in free-form data.",
		Outcome: "The words arrive as text, which a chart takes for true even when it says no. The number arrives as 1.3.",
		Fix:     "Write true or false, or put the value in quotes.",
	},
	{
		Code: "example-value", Severity: schema.Warning,
		Summary: "The spec still holds an example from AWS's documentation, as eksgen init writes them.",
		Outcome: "The deploy script would stop at the account check, or EKS would refuse the range.",
		Fix:     "Put in your own account id and address.",
	},
	{
		Code: "secret-in-spec", Severity: schema.Warning,
		Summary: "The spec seems to hold a credential.",
		Outcome: "It would be copied into the output, every plan and the state.",
		Fix:     "Use an identity for AWS, and Vault or external-secrets for the rest.",
	},
}

var nameRules = []Rule{
	{
		Code: "invalid-name", Severity: schema.Error,
		Summary: "A name holds characters that AWS or Kubernetes does not allow, in itself or in a name derived from it.",
		Outcome: "The apply would fail when it reaches that resource. Renaming then can mean rebuilding.",
		Fix:     "Use lowercase letters, digits and inner hyphens.",
	},
	{
		Code: "name-too-long", Severity: schema.Error,
		Summary: "A name, or one derived from it, passes its limit.",
		Outcome: "The apply would fail when it reaches that resource.",
		Fix:     "Shorten the entry, the environment or the project, or give an explicit name.",
	},
	{
		Code: "name-collision", Severity: schema.Error,
		Summary: "Two resources would get one name or one Terraform address.",
		Outcome: "The second apply would fail with AlreadyExists, or two environments would manage one resource.",
		Fix:     "Rename one, or put ${eksgen:env} in the name.",
	},
}

var versionRules = []Rule{
	{
		Code: "unpinned-version", Severity: schema.Error,
		Summary: "An add-on, chart or provider version is not exact.",
		Outcome: "The same plan would mean something else next month.",
		Fix:     "Pin one version; eksgen add and eksgen bump pick them.",
	},
	{
		Code: "unsupported-version", Severity: schema.Error,
		Summary: "The version is one that EKS no longer has, or a provider major that the output is not written for.",
		Outcome: "CreateCluster, or the engine's validate, would fail.",
		Fix:     "Use a version out of the range in the message.",
	},
	{
		Code: "addon-incompatible", Severity: schema.Error,
		Summary: "AWS does not offer this add-on build for the cluster's Kubernetes version.",
		Outcome: "CreateAddon would fail, after the control plane is built or upgraded.",
		Fix:     "Pin the build that the message names, or run eksgen bump.",
	},
	{
		Code: "chart-incompatible", Severity: schema.Error,
		Summary: "The chart is older than upstream allows on this Kubernetes version, or needs a newer Kubernetes.",
		Outcome: "Helm would refuse it, or its controller would crash.",
		Fix:     "Pin the version that the message names, or run eksgen bump.",
	},
	{
		Code: "unknown-version", Severity: schema.Warning,
		Summary: "A Kubernetes version, an add-on, its build or a built-in's version is not in the catalog.",
		Outcome: "It may be newer than this eksgen. If AWS does not offer it, the apply fails.",
		Fix:     "Check it with eksgen doctor.",
	},
	{
		Code: "untested-version", Severity: schema.Warning,
		Summary: "A chart is outside the Kubernetes range that upstream tests or supports, or a provider is older than the output was tested with.",
		Outcome: "It often works, but upstream does not promise it.",
		Fix:     "Pin a release whose range includes the cluster's version.",
	},
	{
		Code: "known-bad-version", Severity: schema.Warning,
		Summary: "The add-on build has a known defect.",
		Outcome: "AWS installs it, and the defect shows at run time.",
		Fix:     "Pin another build.",
	},
	{
		Code: "support-ending", Severity: schema.Warning,
		Summary: "Standard support for the Kubernetes version ends within 60 days.",
		Outcome: "EKS then charges the extended-support price: $0.60 an hour for the cluster instead of $0.10.",
		Fix:     "Upgrade with eksgen bump.",
	},
	{
		Code: "extended-support", Severity: schema.Warning,
		Summary: "The Kubernetes version is past standard support.",
		Outcome: "EKS charges $0.60 an hour for the cluster instead of $0.10, and upgrades it unasked when extended support ends.",
		Fix:     "Upgrade with eksgen bump.",
	},
	{
		Code: "end-of-support", Severity: schema.Warning,
		Summary: "The Kubernetes version is past extended support.",
		Outcome: "EKS creates no cluster on it, and upgrades existing ones unasked.",
		Fix:     "Upgrade with eksgen bump.",
	},
}
