package rules

import "github.com/eksgen/eksgen/schema"

var loggingRules = []Rule{
	{
		Code: "snapshot-bucket-lifecycle", Severity: schema.Error,
		Summary: "The bucket for Elasticsearch snapshots archives or expires objects.",
		Outcome: "Snapshots share files, so the repository would be corrupted, possibly for good.",
		Fix:     "Remove archive_after_days and expire_after_days; snapshots.keep_days does the pruning.",
	},
	{
		Code: "missing-node-role", Severity: schema.Error,
		Summary: "No Elasticsearch node has a role that the cluster needs.",
		Outcome: "Without a master it would never form, and without a data node no index could be allocated.",
		Fix:     "Add the role to a node set.",
	},
	{
		Code: "memory-capacity", Severity: schema.Error,
		Summary: "Elasticsearch's or Kibana's pods ask for more memory than their nodes have.",
		Outcome: "They would stay Pending until the gate gave up.",
		Fix:     "Lower memory, or use larger or more nodes.",
	},
	{
		Code: "stack-version-ahead", Severity: schema.Error,
		Summary: "Kibana or Filebeat is a newer minor version than Elasticsearch.",
		Outcome: "The operator would hold it back until Elasticsearch caught up.",
		Fix:     "Give them the same version.",
	},
	{
		Code: "kibana-version-behind", Severity: schema.Warning,
		Summary: "Kibana is an older minor version than Elasticsearch.",
		Outcome: "Elastic supports that only during an upgrade, and a Kibana that is too old does not start.",
		Fix:     "Give them the same version.",
	},
	{
		Code: "even-quorum", Severity: schema.Warning,
		Summary: "There is an even number of Vault servers or Elasticsearch masters.",
		Outcome: "The last one adds cost and no tolerance of failure; of two, losing one can stop the cluster.",
		Fix:     "Use an odd number.",
	},
}
