//go:build e2e

package e2e

import (
	"encoding/json"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"gopkg.in/yaml.v3"

	"github.com/eksgen/eksgen/blueprints/scripts"
	"github.com/eksgen/eksgen/golden/e2e/rig"
)

// withLibrary returns a command that runs shell code after lib.sh, as a deploy of dev by role/ops would.
func withLibrary(shell *rig.Shell, code string, arguments ...string) []string {
	shell.Write("scripts/lib.sh", string(scripts.Library()))
	const setting = `. scripts/lib.sh; PROJECT=shop ENVIRONMENT=dev ACCOUNT=123456789012 REGION=eu-west-1 CLUSTER=shop-dev ENGINE=tofu ASSUME_ROLE=
		CALLER=arn:aws:sts::123456789012:assumed-role/ops/me; start_deploy "$@"; `
	return append([]string{"bash", "-c", setting + code, "deploy-dev.sh"}, arguments...)
}

func TestGuardJudgesPlans(t *testing.T) {
	t.Parallel()
	text, err := os.ReadFile("testdata/guard.yaml")
	if err != nil {
		t.Fatal(err)
	}
	var fixtures map[string]struct {
		Changes map[string]map[string]any
		Facts   map[string]any
		Flags   []string
		Want    []string
	}
	if err := yaml.Unmarshal(text, &fixtures); err != nil {
		t.Fatal(err)
	}
	for name, fixture := range fixtures {
		t.Run(name, func(t *testing.T) {
			shell := rig.NewShell(t)
			shell.Write("plan.json", planJSON(t, fixture.Changes))
			shell.Write("facts.json", encode(t, fixture.Facts))
			output := shell.Must(withLibrary(shell, `cp plan.json "$WORK/platform.plan.json"; cp facts.json "$WORK"; judge platform
				findings platform 'to_entries[0] | "\(.key): \(.value)"'`, fixture.Flags...)...)
			var got []string
			for line := range strings.Lines(output) {
				got = append(got, strings.TrimSpace(line))
			}
			if diff := cmp.Diff(fixture.Want, got); diff != "" {
				t.Errorf("findings (-want +got):\n%s", diff)
			}
		})
	}
}

// planJSON spells changes, keyed by address, as `show -json` does.
func planJSON(t *testing.T, changes map[string]map[string]any) string {
	t.Helper()
	var resources []map[string]any
	for _, address := range slices.Sorted(maps.Keys(changes)) {
		kind, name, _ := strings.Cut(address, ".")
		change := changes[address]
		resources = append(resources, map[string]any{
			"address": address, "mode": "managed", "type": kind, "name": name,
			"action_reason": change["action_reason"], "deposed": change["deposed"], "expressions": change["expressions"], "change": change,
		})
	}
	configuration := map[string]any{"root_module": map[string]any{"resources": resources}}
	return encode(t, map[string]any{"resource_changes": resources, "configuration": configuration})
}

func encode[T any](t *testing.T, value T) string {
	t.Helper()
	text, err := json.Marshal(value)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestPlanDigestCoversWhatIsWritten(t *testing.T) {
	t.Parallel()
	shell := rig.NewShell(t)
	digest := func(live, minimum int, version string) string {
		group := func(minimum int, version string) map[string]any {
			return map[string]any{"version": version, "scaling_config": []map[string]int{{"desired_size": live, "min_size": minimum}}}
		}
		shell.Write("plan.json", planJSON(t, map[string]map[string]any{
			"aws_eks_node_group.general": {"actions": []string{"update"}, "before": group(1, "1.35"), "after": group(minimum, version)},
		}))
		return shell.Must(withLibrary(shell, `cp plan.json "$WORK/infrastructure.plan.json"; plan_digest infrastructure`)...)
	}
	approved := digest(3, 2, "1.35")
	if digest(4, 2, "1.35") != approved {
		t.Error("an autoscaler's work changed the digest")
	}
	if digest(3, 3, "1.35") == approved || digest(3, 2, "1.36") == approved {
		t.Error("another plan has the same digest")
	}
}

func TestGuardKeepsABucketWithItsSettings(t *testing.T) {
	t.Parallel()
	deleted := func(bucket string) map[string]any {
		return map[string]any{"actions": []string{"delete"}, "before": map[string]string{"bucket": bucket}}
	}
	shell := rig.NewShell(t)
	shell.Write("plan.json", planJSON(t, map[string]map[string]any{
		"aws_s3_bucket.logs": deleted("logs"), "aws_s3_bucket_policy.logs": deleted("logs"), "aws_s3_bucket_policy.other": deleted("other"),
	}))
	output := shell.Fails(withLibrary(shell, `cp plan.json "$WORK/infrastructure.plan.json"; guard infrastructure`)...)
	rig.Contains(t, output, "state rm 'aws_s3_bucket.logs' 'aws_s3_bucket_policy.logs'\n")
}
