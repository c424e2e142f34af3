package rules

import "github.com/eksgen/eksgen/schema"

var controllerRules = []Rule{
	{
		Code: "unpinned-image", Severity: schema.Warning,
		Summary: "A Karpenter pool in a protected environment follows the latest node image.",
		Outcome: "Its nodes are replaced whenever AWS publishes one, untried.",
		Fix:     "Set the pool's ami.",
	},
	{
		Code: "no-public-subnets", Severity: schema.Error,
		Summary: "An ingress controller is internet-facing in an existing VPC that names no public subnets.",
		Outcome: "No load balancer would be made, and Helm would time out waiting for its address.",
		Fix:     "Add network.public_subnets, or use scheme: internal.",
	},
	{
		Code: "no-certificate", Severity: schema.Warning,
		Summary: "A host is served, but nothing issues its certificate.",
		Outcome: "The ingress controller would answer with a self-signed certificate.",
		Fix:     "Add cert-manager and dns.zone_id, or put your own certificate in the Secret that the message names.",
	},
	{
		Code: "unreachable-service", Severity: schema.Warning,
		Summary: "In a VPC with nat: none, a built-in calls a service that has no endpoint there.",
		Outcome: "Its pods would start, but write no record and issue no certificate.",
		Fix:     "Give the network a NAT gateway, or a route or proxy of your own.",
	},
	{
		Code: "retired-component", Severity: schema.Warning,
		Summary: "A built-in is no longer maintained upstream.",
		Outcome: "It would keep running, without security fixes.",
		Fix:     "Move to the successor that the message names.",
	},
	{
		Code: "idle-component", Severity: schema.Warning,
		Summary: "An autoscaler or the device plugin has no pool to work on.",
		Outcome: "It would be installed and do nothing.",
		Fix:     "Add such a pool, or remove the component.",
	},
	{
		Code: "two-autoscalers", Severity: schema.Warning,
		Summary: "cluster-autoscaler and Karpenter both have pools to scale.",
		Outcome: "Each would add a node for a pending pod that fits the pools of both.",
		Fix:     "Keep one of them, or keep their pools apart with taints.",
	},
	{
		Code: "untagged-load-balancer", Severity: schema.Warning,
		Summary: "A tag cannot be passed to the controller that makes load balancers.",
		Outcome: "The controller takes tags as one unquoted list and would not start, so load balancers go without this one.",
		Fix:     "Leave out the characters that the message names.",
	},
}
