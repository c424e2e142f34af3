package builtin

import (
	"fmt"
	"regexp"
	"slices"
	"sync"

	"github.com/Masterminds/semver/v3"

	"github.com/eksgen/eksgen/schema"
	"github.com/eksgen/eksgen/schema/model"
)

// The operator allows 27 characters after the cluster's name, and "-es-" takes four.
var nodeSetName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[a-z0-9]([-a-z0-9]{0,21}[a-z0-9])?$`) })

func checkNodeSets(e *model.Environment, c *model.Component, sets nodeSets) {
	at := c.Path.To("settings", "node_sets")
	if sets.count("master") <= sets.count("voting_only") {
		e.Source.Error("missing-node-role", at, "No Elasticsearch node can be master, so the cluster would never form.", "Add master to the roles of a node set.")
	}
	for _, tier := range []string{"data_content", "data_hot"} {
		if sets.count("data", tier) == 0 {
			e.Source.Error("missing-node-role", at, fmt.Sprintf("No Elasticsearch node has the role data or %s, so new indices could not be allocated.", tier), "Add data to the roles of a node set.")
			break
		}
	}
	if i := slices.IndexFunc(sets, func(set *nodeSet) bool { return slices.Contains(set.Roles, "master") }); i >= 0 {
		checkQuorum(e, sets[i].at.To("count"), sets.count("master"), "Elasticsearch masters")
	}
	for _, set := range sets {
		if !nodeSetName().MatchString(set.name) {
			e.Source.Error("invalid-name", set.at, fmt.Sprintf("The operator would refuse the node set name %q.", set.name), "Use at most 23 lower-case letters, digits and inner hyphens.")
		}
		if slices.Contains(set.Roles, "voting_only") && !slices.Contains(set.Roles, "master") {
			e.Source.Error("missing-node-role", set.at.To("roles"), "A voting_only node does not start without the role master.", "Add master.")
		}
		checkMemory(e, set.at, set.pool, set.Count, set.Memory)
	}
}

func checkSnapshots(e *model.Environment, c *model.Component, bucket *model.Bucket) {
	for _, rule := range []struct {
		key  string
		days int
	}{{"archive_after_days", bucket.Spec.ArchiveAfterDays}, {"expire_after_days", bucket.Spec.ExpireAfterDays}} {
		if rule.days > 0 {
			e.Source.Error("snapshot-bucket-lifecycle", bucket.Path.To(rule.key),
				fmt.Sprintf("The bucket %s holds Elasticsearch snapshots. New ones reuse the files of old ones, so %s would corrupt the repository, possibly for good.", bucket.Entry, rule.key),
				"Remove it; snapshots.keep_days does the pruning.")
		}
	}
	version := stackVersion(c)
	if c.Identity.Mode == schema.PodIdentity && version != nil && version.LessThan(semver.New(9, 6, 0, "", "")) {
		e.Source.Error("identity-unsupported", e.Source.Blame(c.Path.To("identity"), c.Path.To("version")),
			fmt.Sprintf("Elasticsearch %s cannot read a Pod Identity token, so every snapshot would fail. That needs 9.6.", c.Spec.Version), "Set identity to irsa or static.")
	}
}
