package rules

import "github.com/eksgen/eksgen/schema"

var fileRules = []Rule{
	{
		Code: "eksgen-version", Severity: schema.Error,
		Summary: "This eksgen is outside the range that the spec's requires key gives.",
		Outcome: "Two versions would keep rewriting each other's output, and an older one could undo a fix.",
		Fix:     "Install a version in the range, or change requires and review what eksgen check then shows.",
	},
	{
		Code: "missing-file", Severity: schema.Error,
		Summary: "A file that the spec gives is not there.",
		Outcome: "The engine would plan to destroy whatever the file declares.",
		Fix:     "Run eksgen generate.",
	},
	{
		Code: "stale-file", Severity: schema.Error,
		Summary: "The spec, or eksgen, has changed since the file was generated.",
		Outcome: "A deploy would apply the previous spec.",
		Fix:     "Run eksgen generate.",
	},
	{
		Code: "orphaned-file", Severity: schema.Error,
		Summary: "The spec no longer gives a file that eksgen generated.",
		Outcome: "A deploy would keep resources that have left the spec.",
		Fix:     "Run eksgen generate, which deletes it.",
	},
	{
		Code: "conflicted-file", Severity: schema.Error,
		Summary: "A generated file holds git conflict markers.",
		Outcome: "The engine or the shell would fail to parse it.",
		Fix:     "Resolve the conflict in the spec alone, then run eksgen generate.",
	},
	{
		Code: "not-executable", Severity: schema.Error,
		Summary: "A generated script has lost its executable bit.",
		Outcome: "Running it would fail with \"Permission denied\".",
		Fix:     "Run eksgen generate. For a commit made on Windows, run git update-index --chmod=+x on the script.",
	},
	{
		Code: "edited-file", Severity: schema.Error,
		Summary: "A generated file was edited by hand.",
		Outcome: "Generating it again would lose the edit.",
		Fix:     "Move the edit to the spec or to a *_override.tf file of your own, then run eksgen generate --force PATH.",
	},
	{
		Code: "foreign-file", Severity: schema.Error,
		Summary: "A file that eksgen did not write is at a path that it generates.",
		Outcome: "Generating would overwrite it.",
		Fix:     "Give the file another name, or replace it with eksgen generate --force PATH.",
	},
	{
		Code: "root-dropped", Severity: schema.Error,
		Summary: "An environment, or an account's CI roles, has left the spec while its roots are still there.",
		Outcome: "Whatever is deployed would run on, and be billed, with nothing to destroy it.",
		Fix:     "Run the destroy script first, then eksgen generate --prune.",
	},
	{
		Code: "root-moved", Severity: schema.Error,
		Summary: "The account, the region or the place of the state differs from that of the generated roots.",
		Outcome: "Whatever is deployed would be stranded, and the next deploy would build a second copy.",
		Fix:     "Destroy the environment first, or copy its state to the new bucket, and run eksgen generate --prune.",
	},
	{
		Code: "kubernetes-skipped", Severity: schema.Warning,
		Summary: "The Kubernetes version is more than one minor above that of the generated roots.",
		Outcome: "EKS upgrades one minor at a time, so the deploy script would stop on a live cluster.",
		Fix:     "Run eksgen bump for each minor, and deploy after each.",
	},
	{
		Code: "kubernetes-lowered", Severity: schema.Warning,
		Summary: "The Kubernetes version is below that of the generated roots.",
		Outcome: "The deploy script would stop on a cluster that already runs the higher one.",
		Fix:     "Put the version back, unless it was never deployed.",
	},
	{
		Code: "create-only-change", Severity: schema.Warning,
		Summary: "The cluster's name, role, key, service range or VPC differs from that of the generated roots.",
		Outcome: "AWS cannot change it in place, so the plan would replace a live cluster, and the deploy script would stop.",
		Fix:     "Put it back, or add a new environment and move the workloads there.",
	},
	{
		Code: "unparsed-file", Severity: schema.Warning,
		Summary: "One of your own files in a root does not parse, so the root was not checked for cycles.",
		Outcome: "The engine would most likely refuse the file too.",
		Fix:     "Correct the syntax at the line shown.",
	},
}
