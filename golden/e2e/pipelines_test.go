//go:build e2e

package e2e

import (
	"cmp"
	"encoding/json"
	"net/url"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/iam"
	"gopkg.in/yaml.v3"

	"github.com/eksgen/eksgen/golden/e2e/rig"
)

// runner runs the shell steps of the generated workflows as GitHub would.
type runner struct {
	t       *testing.T
	project *rig.Shell
}

// step runs the step of a job whose name starts with name, and returns its result and its outputs.
func (r runner) step(workflow, job, name string, env ...string) (rig.Result, string) {
	r.t.Helper()
	var parsed struct {
		Jobs map[string]struct {
			Steps []struct {
				Name, Run string
				Env       map[string]string
			}
		}
	}
	if err := yaml.Unmarshal([]byte(r.project.Read(".github/workflows/eksgen-"+workflow+".yml")), &parsed); err != nil {
		r.t.Fatal(err)
	}
	for _, step := range parsed.Jobs[job].Steps {
		if !strings.HasPrefix(step.Name, name) {
			continue
		}
		r.project.Write("runner/output", "")
		shell := r.project.With("ENVIRONMENT=dev", "RUNNER_TEMP="+r.project.Path("runner"),
			"GITHUB_OUTPUT="+r.project.Path("runner/output"), "GITHUB_STEP_SUMMARY="+r.project.Path("runner/summary"))
		for key, text := range step.Env {
			shell = shell.With(key + "=" + text)
		}
		return shell.With(env...).Run("bash", "-eo", "pipefail", "-c", step.Run), r.project.Read("runner/output")
	}
	r.t.Fatalf("%s has no step %s in %s", workflow, name, job)
	return rig.Result{}, ""
}

func (r runner) must(workflow, job, name string, env ...string) (output string) {
	r.t.Helper()
	result, outputs := r.step(workflow, job, name, env...)
	if result.Code != 0 {
		r.t.Fatalf("%s, %s: exit %d\n%s", workflow, job, result.Code, result.Output)
	}
	_, output, _ = strings.Cut(strings.TrimSpace(outputs), "=")
	return output
}

func TestWorkflows(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	project := scripted(r, rig.GoldenSpec(t, "pipelines")).WithoutEksgen()
	roleARN := func(job string) string { return "arn:aws:iam::" + rig.Account + ":role/store-dev-ci-" + job }
	as := func(job string) runner { return runner{t, project.As(roleARN(job))} }

	project.Must("bash", "-ec", `git init -q; commit() { git add -A; git -c user.name=t -c user.email=t@example.com commit -qm change; }
		commit; echo '# mine' >terraform/infrastructure/environments/dev/mine.tf; commit`)
	var changed []struct{ Environment, Role string }
	if err := json.Unmarshal([]byte(runner{t, project}.must("pull-request", "check", "Find")), &changed); err != nil || len(changed) != 1 || changed[0].Role != roleARN("plan") {
		t.Errorf("got %v, %v; want dev alone, with its plan role", changed, err)
	}

	refuses(t, r, project, []string{deployDev, "--yes"}, "scripts/bootstrap.sh dev")
	rig.Contains(t, project.Must("scripts/bootstrap.sh", "--yes"), "Creating the OIDC provider", "aws_iam_role.dev_apply: Creation complete", "Skipped")

	approved := as("review").must("deploy-environment", "plan", "Plan")
	if !strings.HasPrefix(approved, "infrastructure:") || strings.Contains(approved, "platform:") {
		t.Fatalf("got the digests %q; want the platform deferred", approved)
	}
	as("apply").must("deploy-environment", "apply", "Apply", "DIGESTS="+approved)

	approved = as("review").must("deploy-environment", "plan-platform", "Plan")
	project.Write("terraform/platform/environments/dev/mine.tf", `resource "terraform_data" "slipped_in" {}`)
	result, _ := as("apply").step("deploy-environment", "apply-platform", "Apply", "DIGESTS="+approved)
	if result.Code == 0 || !strings.Contains(result.Output, "not the platform plan that was approved") {
		t.Errorf("a plan that changed after its approval: exit %d\n%s", result.Code, result.Output)
	}
	if result, _ = as("review").step("drift", "plan", "Plan"); result.Code != 3 || !strings.Contains(result.Output, "slipped_in") {
		t.Errorf("drift: exit %d\n%s", result.Code, result.Output)
	}

	as("plan").must("pull-request", "plan", "Plan")
	as("plan").must("pull-request", "plan", "Show")
	rig.Contains(t, project.Read("runner/summary"), "### dev", "dev matches its code")

	for _, job := range []string{"plan", "review"} {
		checkCallsAllowed(t, r, roleARN(job))
	}
}

// actionsOfCalls gives the IAM action for each call that is not named after its own.
var actionsOfCalls = map[string]string{
	"s3:HeadBucket": "s3:ListBucket", "s3:ListObjectsV2": "s3:ListBucket", "s3:HeadObject": "s3:GetObject",
	"s3:GetBucketAccelerate": "s3:GetAccelerateConfiguration", "s3:GetBucketEncryption": "s3:GetEncryptionConfiguration",
	"s3:GetBucketLifecycle": "s3:GetLifecycleConfiguration", "s3:GetBucketReplication": "s3:GetReplicationConfiguration",
}

// checkCallsAllowed stands in for IAM, which the rig does not enforce: the role's policy must name every call that it made.
func checkCallsAllowed(t *testing.T, r *rig.Rig, role string) {
	t.Helper()
	stored, err := iam.NewFromConfig(r.Config("eu-west-1")).GetRolePolicy(t.Context(), &iam.GetRolePolicyInput{RoleName: aws.String(path.Base(role)), PolicyName: aws.String("eksgen")})
	if err != nil {
		t.Fatal(err)
	}
	document, _ := url.QueryUnescape(aws.ToString(stored.PolicyDocument))
	allowed := append(strings.Split(document, `"`), "sts:GetCallerIdentity")
	allowed = slices.DeleteFunc(allowed, func(word string) bool { return strings.Count(word, ":") != 1 })
	calls := slices.DeleteFunc(r.Calls(), func(call rig.Call) bool { return call.Caller != role })
	if len(calls) == 0 || len(calls.Writes()) > 0 {
		t.Errorf("%s made %d calls, and the changes %v", role, len(calls), calls.Writes().Names())
	}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(calls.Names()))) {
		if action := cmp.Or(actionsOfCalls[name], name); len(rig.Calls{{Name: action}}.Named(allowed...)) == 0 {
			t.Errorf("%s needs %s", role, action)
		}
	}
}
