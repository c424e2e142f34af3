package rules

import "github.com/eksgen/eksgen/schema"

var pipelineRules = []Rule{
	{
		Code: "unreachable-from-ci", Severity: schema.Warning,
		Summary: "The workflows run on GitHub's hosted runners, which the cluster's endpoint does not let in.",
		Outcome: "Pull requests are planned, but a deploy or a drift check times out on the Kubernetes API.",
		Fix:     "Use runners inside the network, or ones with fixed addresses that cluster.public_cidrs lists.",
	},
}
