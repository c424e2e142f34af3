//go:build e2e

package rig_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/eksgen/eksgen/golden/e2e/rig"
)

// Scenarios prove that nothing changed by finding no write in the log, so it must miss none.
func TestTheLogTellsWritesFromReads(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	r.Shell().With("AWS_REGION=us-east-1").Must("bash", "-ec", `
		aws s3api create-bucket --bucket data
		aws s3api put-bucket-versioning --bucket data --versioning-configuration Status=Enabled
		aws s3api put-object --bucket data --key a
		aws s3api list-object-versions --bucket data
		aws ecr create-repository --repository-name images
		aws iam get-role --role-name ops
		aws eks list-clusters
		aws eks delete-cluster --name missing || true
		aws ec2 allocate-address`)
	want := []string{"s3:CreateBucket", "s3:PutBucketVersioning", "s3:PutObject", "ecr:CreateRepository", "eks:DeleteCluster", "ec2:AllocateAddress"}
	if diff := cmp.Diff(want, r.Calls().Writes().Names()); diff != "" {
		t.Error(diff)
	}
	inventory := r.Inventory("us-east-1")
	if len(inventory) != 4 {
		t.Errorf("the inventory is %v", inventory)
	}
	rig.Contains(t, strings.Join(inventory, "\n"), "address eipalloc-", "bucket data", "registry images", "role ops")
}

func TestCallsCanBeDeniedAnsweredAndHeld(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	shell := r.Shell().With("AWS_REGION=us-east-1")
	aws := func(arguments string) []string { return strings.Fields("aws " + arguments) }

	undo := r.Deny("*")
	for arguments, code := range map[string]string{
		"ec2 describe-vpcs":  "(UnauthorizedOperation)",
		"iam list-roles":     "(AccessDenied)",
		"s3api list-buckets": "(AccessDenied)",
		"eks list-clusters":  "(AccessDeniedException)",
		"kms list-keys":      "(AccessDeniedException)",
	} {
		rig.Contains(t, shell.Fails(aws(arguments)...), code)
	}
	undo()

	r.Answer("freetier:GetAccountPlanState", rig.JSON(http.StatusOK, `{"accountPlanType": "FREE"}`))
	rig.Contains(t, shell.Must(aws("freetier get-account-plan-state")...), "FREE")

	for bucket, hold := range map[string]func(string) *rig.Hold{"never-made": r.Hold, "made": r.HoldReply} {
		held := hold("s3:CreateBucket")
		process := shell.Start(aws("s3api create-bucket --bucket " + bucket)...)
		held.Await(process)
		process.Kill()
		held.Release()
	}
	if got := shell.Must(aws("s3api list-buckets --query Buckets[].Name --output text")...); got != "made\n" {
		t.Errorf("the buckets are %q", got)
	}
}
