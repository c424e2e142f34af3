//go:build e2e || charts

package rig

import (
	_ "embed"
	"slices"
	"strings"
)

//go:embed inventory.py
var inventory string

// Inventory lists what the account holds in a region, sorted, one "KIND NAME" each: for example
// "vpc vpc-1", "role ops", "bucket state" and "key ID PendingDeletion". What AWS provides in a new
// account, such as the default VPC, is left out.
func (r *Rig) Inventory(region string) []string {
	r.t.Helper()
	key, err := r.Config(region).Credentials.Retrieve(r.t.Context())
	check(r.t, err)
	shell := r.Shell().With("AWS_ACCESS_KEY_ID="+key.AccessKeyID, "AWS_DEFAULT_REGION="+region)
	items := strings.Split(strings.TrimSpace(shell.Input(inventory).Must(Tool(r.t, "python"), "-")), "\n")
	slices.Sort(items)
	return items
}
