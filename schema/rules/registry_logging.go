package rules

import "github.com/eksgen/eksgen/schema"

var loggingRules = []Rule{
	{
		Code: "snapshot-bucket-lifecycle", Severity: schema.Error,
		Summary: "The bucket for Elasticsearch snapshots archives or expires objects.",
		Outcome: "Snapshots share files, so the repository would be corrupted, possibly for good.",
		Fix:     "Remove archive_after_days and expire_after_days; snapshots.keep_days does the pruning.",
	},
}
