//go:build e2e

package e2e

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/google/go-cmp/cmp"

	"github.com/eksgen/eksgen/golden/e2e/rig"
)

const (
	deployDev         = "scripts/deploy-dev.sh"
	destroyDev        = "scripts/destroy-dev.sh"
	devInfrastructure = "terraform/infrastructure/environments/dev"
	nexusflowState    = "nexusflow-tfstate-" + rig.Account + "-us-east-1"
)

// scripted generates a project whose scripts poll briskly.
func scripted(r *rig.Rig, spec string) *rig.Shell {
	return r.Project(spec).With("EKSGEN_POLL_SECONDS=1", "EKSGEN_GATE_SECONDS=300", "EKSGEN_DNS_SECONDS=0")
}

func s3Client(r *rig.Rig) *s3.Client {
	return s3.NewFromConfig(r.Config("us-east-1"), func(options *s3.Options) { options.UsePathStyle = true })
}

// changesDuring returns the calls that changed something other than a state lock.
func changesDuring(r *rig.Rig, action func()) rig.Calls {
	mark := len(r.Calls())
	action()
	return slices.DeleteFunc(r.Calls()[mark:].Writes(), func(call rig.Call) bool { return strings.Contains(call.Path, ".tflock") })
}

// refuses fails the test unless the command fails with these words, having changed nothing.
func refuses(t *testing.T, r *rig.Rig, shell *rig.Shell, command []string, words ...string) {
	t.Helper()
	if changes := changesDuring(r, func() { rig.Contains(t, shell.For(t).Fails(command...), words...) }); len(changes) > 0 {
		t.Errorf("%v made changes before it stopped: %v", command, changes.Names())
	}
}

// inOrder fails the test unless the text holds the parts one after the other.
func inOrder(t *testing.T, text string, parts ...string) {
	t.Helper()
	rest := text
	for _, part := range parts {
		var found bool
		if _, rest, found = strings.Cut(rest, part); !found {
			t.Errorf("%q is missing or out of order in:\n%s", part, text)
			return
		}
	}
}

// eksEvents spells the changes that EKS accepted, one a line.
func eksEvents(r *rig.Rig, from int) string {
	var text strings.Builder
	for _, event := range r.EKS.Events()[from:] {
		text.WriteString(event.Action + " " + event.Name + "\n")
	}
	return text.String()
}

// onlyFoundationsLeft fails the test if the account holds more than a destroy may leave.
func onlyFoundationsLeft(t *testing.T, r *rig.Rig, others ...string) {
	t.Helper()
	got := slices.DeleteFunc(r.Inventory("us-east-1"), func(item string) bool {
		return strings.HasSuffix(item, " PendingDeletion") || strings.HasPrefix(item, "role AWSServiceRoleFor")
	})
	want := append([]string{"bucket " + nexusflowState, "role ops"}, others...)
	if diff := cmp.Diff(slices.Sorted(slices.Values(want)), slices.Sorted(slices.Values(got))); diff != "" {
		t.Errorf("left in the account (-want +got):\n%s", diff)
	}
}

func TestDeployUpgradeDestroy(t *testing.T) {
	t.Parallel()
	for _, engine := range rig.Engines {
		t.Run(engine, func(t *testing.T) {
			t.Parallel()
			r := rig.New(t)
			project := scripted(r, "engine: "+engine+"\n"+rig.GoldenSpec(t, "nexusflow"))

			project.Must("scripts/bootstrap.sh")
			settings := r.Calls().Writes().Named("s3:PutBucket*")
			var bodies string
			for _, call := range settings {
				bodies += call.Body
			}
			rig.Contains(t, bodies, "<BlockPublicPolicy>true", "AES256", "aws:SecureTransport", "<Status>Enabled")

			// The scripts run from any directory.
			output := project.In("docs").Must("../"+deployDev, "--yes")
			inOrder(t, output, "Checking that the generated files match", "before the first deploy", "Applying the infrastructure root",
				"2 of 2 nodes are Ready", "Applying the platform root", "Deployed dev")
			rig.Contains(t, project.Must(deployDev, "--plan", "--fail-on-change"), "Planning the platform root", "dev matches its code")

			project.Must("eksgen", "bump", "--k8s", "1.32")
			mark := len(r.EKS.Events())
			changes := changesDuring(r, func() { output = project.Must(deployDev, "--yes") })
			rig.Contains(t, output, "from Kubernetes 1.31 to 1.32", "every node is drained and replaced in turn")
			if replaced := changes.Named("*:Create*", "*:Delete*"); len(replaced) > 0 {
				t.Errorf("the upgrade replaced something: %v", replaced.Names())
			}
			upgrade := eksEvents(r, mark)
			inOrder(t, upgrade, "UpdateClusterVersion", "UpdateNodegroupVersion")
			inOrder(t, upgrade, "UpdateClusterVersion", "UpdateAddon kube-proxy")
			if !strings.HasPrefix(upgrade, "UpdateClusterVersion") {
				t.Errorf("something was upgraded before the control plane:\n%s", upgrade)
			}

			output = project.Input("dev\n").Must(destroyDev)
			inOrder(t, output, "Destroying the platform root", "kubernetes_storage_class_v1.gp3: Destruction complete", "Destroying the infrastructure root", "Left in the account")
			onlyFoundationsLeft(t, r)

			for _, litter := range []string{filepath.Join(project.Home, ".kube"), filepath.Join(project.Home, "../tmp/eksgen.*")} {
				if found, _ := filepath.Glob(litter); len(found) > 0 {
					t.Errorf("the scripts left %v behind", found)
				}
			}
		})
	}
}

func TestScriptsOnAnAccountWithNoCluster(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	project := scripted(r, rig.GoldenSpec(t, "nexusflow"))
	deploy, destroy := []string{deployDev, "--yes"}, []string{destroyDev, "--yes"}
	soon := time.Now().Add(40 * time.Minute).In(time.FixedZone("east", 2*60*60)).Format(time.RFC3339)

	for _, command := range [][]string{deploy, destroy} {
		refuses(t, r, project.As("arn:aws:iam::210987654321:role/ops"), command, "dev lives in account "+rig.Account, "AWS_PROFILE")
		refuses(t, r, project.As("arn:aws:iam::"+rig.Account+":role/intern"), command, "is not a cluster admin", rig.Operator)
		refuses(t, r, project.With("AWS_CREDENTIAL_EXPIRATION="+soon), command, "Your credentials expire at "+soon)
	}
	refuses(t, r, project.As("arn:aws:iam::210987654321:role/ops"), []string{"scripts/bootstrap.sh"}, "reach none of the project's accounts")

	unsaved := devInfrastructure + "/errored.tfstate"
	project.Write(unsaved, "{}")
	refuses(t, r, project, deploy, "state push errored.tfstate")
	refuses(t, r, project, destroy, "state push errored.tfstate")
	if err := os.Remove(project.Path(unsaved)); err != nil {
		t.Fatal(err)
	}

	refuses(t, r, project, []string{deployDev}, "There is no one to answer", "--yes")
	refuses(t, r, project.Input("no\n"), []string{deployDev}, "Cancelled")
	for _, flags := range [][]string{{"--force"}, {"--only"}, {"--only", "network"}, {"--allow-replace", "--yes"}, {"--fail-on-change"}, {"--delete-data"}} {
		if result := project.Run(append([]string{deployDev}, flags...)...); result.Code != 2 {
			t.Errorf("%v: exit %d, want 2:\n%s", flags, result.Code, result.Output)
		}
	}

	changes := changesDuring(r, func() {
		rig.Contains(t, project.Must(deployDev, "--plan"), "aws_eks_cluster.this will be created", "Platform: deferred")
		rig.Contains(t, project.Must(destroy...), "Found no state for dev")
	})
	if len(changes) > 0 {
		t.Errorf("a plan and a destroy with no state made changes: %v", changes.Names())
	}

	t.Run("bootstrap adds to a bucket and replaces nothing", func(t *testing.T) {
		project, policy := project.For(t).With("AWS_REGION=us-east-1"), `{"Statement": [{"Sid": "Theirs", "Effect": "Deny", "Principal": "*", "Action": "s3:DeleteBucket", "Resource": "*"}]}`
		project.Must("aws", "s3api", "create-bucket", "--bucket", nexusflowState)
		project.Must("aws", "s3api", "put-bucket-policy", "--bucket", nexusflowState, "--policy", policy)
		changes := changesDuring(r, func() { project.Must("scripts/bootstrap.sh", "--yes", "dev") })
		if len(changes.Named("s3:PutBucketPolicy")) != 0 || len(changes.Named("s3:PutBucketVersioning", "s3:PutBucketPublicAccessBlock")) != 2 {
			t.Errorf("bootstrap called %v", changes.Names())
		}
		if again := changesDuring(r, func() { project.Must("scripts/bootstrap.sh") }); len(again) > 0 {
			t.Errorf("a second bootstrap called %v", again.Names())
		}
	})

	t.Run("destroy forgets what ran in a cluster that is gone", func(t *testing.T) {
		site{r, project, t}.put(nexusflowState, "nexusflow/dev/platform/terraform.tfstate", `{"version": 4, "serial": 1, "lineage": "1", "resources": [
			{"mode": "managed", "type": "kubernetes_namespace_v1", "name": "shop", "provider": "provider[\"registry.opentofu.org/hashicorp/kubernetes\"]",
			 "instances": [{"attributes": {"id": "shop", "metadata": [{"name": "shop"}]}}]}]}`)
		rig.Contains(t, project.For(t).Must(destroyDev, "--yes", "--only", "platform"), "Removed kubernetes_namespace_v1.shop", "Destroyed the platform root of dev")
	})

	project.Edit("eksgen.yaml", "  dev:", "  dev: { protect: true }")
	refuses(t, r, project, deploy, "eksgen check failed")
	project.Must("eksgen", "generate")
	refuses(t, r, project, []string{destroyDev, "--yes", "--delete-data"}, "dev is protected")
}
