//go:build e2e

package e2e

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
	"github.com/aws/aws-sdk-go-v2/service/s3"

	"github.com/eksgen/eksgen/golden/e2e/rig"
)

const (
	adoptedPlatform = "terraform/platform/environments/dev"
	importsFile     = "/eksgen_imports.tf"
)

// What nexusflow lacks of the platform root's types.
const platformExtras = `    components:
      shop:
        manifests: [{ apiVersion: v1, kind: ConfigMap, metadata: { name: settings }, data: { colour: blue } }]
      batch: { service_account: default }
`

// What it lacks of the infrastructure root's. The platform root is not deployed with these, as that needs Karpenter's chart.
const infrastructureExtras = `      karpenter: { version: 1.14.1, pool: nodes }
      reports: { identity: static, permissions: { buckets: { files: read } } }
    buckets: { files: }
    addons: { eks-pod-identity-agent: { version: v1.3.10-eksbuild.3 } }
    cluster: { private_cidrs: [10.200.0.0/16] }
    node_pools:
      nodes: { instance_types: [m6i.large] }
      burst: { provisioner: karpenter, instance_types: [m6i], max: 4 }
`

func TestAdoptRecoversALostState(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	project := scripted(r, rig.GoldenSpec(t, "nexusflow")+platformExtras)
	project.Must(deployDev, "--yes")
	rig.Contains(t, onlyReads(t, r, project, 0, "adopt", "dev"), "There is nothing to import.")
	if report := onlyReads(t, r, project, 0, "doctor", "dev"); strings.Contains(report, "warning") {
		t.Errorf("doctor has doubts about a fresh deploy:\n%s", report)
	}

	t.Log("Only the registries and the log group are missing from the state.")
	project.In(devInfrastructure).Must("tofu", "state", "rm", "aws_ecr_repository.gateway", "aws_ecr_repository.worker", "aws_cloudwatch_log_group.cluster")
	rig.Contains(t, onlyReads(t, r, project, 1, "doctor", "dev"), "error[not-in-state]", "registry nexusflow-gateway", "log group /aws/eks/nexusflow/cluster")
	rig.Contains(t, onlyReads(t, r, project, 0, "adopt", "dev"), "3 resources to import")
	onlyReads(t, r, project, 0, "doctor", "dev")
	deployImports(t, r, project, devInfrastructure)

	t.Log("Both states are gone, and a repeated apply has left a second VPC.")
	loseState(t, r, "infrastructure", "platform")
	twin := makeVPC(t, ec2.NewFromConfig(r.Config("us-east-1")), "Name", "nexusflow-dev", "eksgen:project", "nexusflow", "eksgen:environment", "dev")
	allow := r.Deny("iam:GetRolePolicy")
	rig.Contains(t, onlyReads(t, r, project, 2, "adopt", "dev"), "GetRolePolicy answered AccessDenied", "nothing was written")
	allow()
	expectImports(t, project, false, devInfrastructure)
	outsider := project.As("arn:aws:iam::" + rig.Account + ":role/auditor")
	rig.Contains(t, onlyReads(t, r, outsider, 1, "adopt", "dev"), "error[platform-not-adopted]", "aws_eks_cluster.this = nexusflow")
	rig.Contains(t, onlyReads(t, r, project, 0, "adopt", "dev"), "which the live cluster uses. Left in no state: "+twin, "helm_release.shop_manifests = shop/shop-manifests")
	project.Must("eksgen", "check")
	committed := project.Read(devInfrastructure + importsFile)
	deployImports(t, r, project, devInfrastructure, adoptedPlatform)

	t.Log("A committed import file is in no one's way when its node group is replaced.")
	project.Write(devInfrastructure+importsFile, committed)
	project.Generate(project.Read("eksgen.yaml") + infrastructureExtras)
	rig.Contains(t, project.Must(deployDev, "--yes", "--only", "infrastructure"), "which has done its job", "a new group is created")

	t.Log("Every other type of the infrastructure root is found too.")
	loseState(t, r, "infrastructure")
	rig.Contains(t, onlyReads(t, r, project, 0, "adopt", "dev"), "aws_sqs_queue.karpenter", "aws_iam_instance_profile.", "aws_iam_user.", "aws_s3_bucket.files")
	committed = project.Read(devInfrastructure + importsFile)
	deployImports(t, r, project, devInfrastructure)

	t.Log("Nor is it after a destroy.")
	// The provider would wait two minutes for the queue to go.
	project.In(devInfrastructure).Must("tofu", "state", "rm", "aws_sqs_queue.karpenter", "aws_sqs_queue_policy.karpenter")
	project.Generate(rig.GoldenSpec(t, "nexusflow") + platformExtras)
	project.Write(devInfrastructure+importsFile, committed)
	project.Must(destroyDev, "--yes", "--delete-data")
	expectImports(t, project, false, devInfrastructure, adoptedPlatform)
	project.Write(devInfrastructure+importsFile, committed)
	rig.Contains(t, project.Fails(deployDev, "--plan"), "names something that is gone", "eksgen adopt dev")
	// The keys that wait for deletion are not found. The twin is, as nothing else is left to be the VPC.
	rig.Contains(t, onlyReads(t, r, project, 0, "adopt", "dev"), "aws_vpc.this = "+twin, "2 resources to import")
}

// onlyReads runs eksgen, and fails the test on another exit code or on any call that could write, a lock included.
func onlyReads(t *testing.T, r *rig.Rig, shell *rig.Shell, code int, arguments ...string) string {
	t.Helper()
	mark := len(r.Calls())
	result := shell.Run(append([]string{"eksgen"}, arguments...)...)
	if result.Code != code {
		t.Fatalf("eksgen %v exited %d, not %d:\n%s", arguments, result.Code, code, result.Output)
	}
	if writes := r.Calls()[mark:].Writes(); len(writes) > 0 {
		t.Errorf("eksgen %v wrote: %v", arguments, writes.Names())
	}
	return result.Output
}

var appliedImports = regexp.MustCompile(`Apply complete! Resources: [1-9]\d* imported, 0 added, \d+ changed, 0 destroyed`)

// deployImports deploys the roots, which must import without creating, replacing or rolling anything, and then be settled.
func deployImports(t *testing.T, r *rig.Rig, project *rig.Shell, roots ...string) {
	t.Helper()
	expectImports(t, project, true, roots...)
	command, events := []string{deployDev, "--yes"}, len(r.EKS.Events())
	if len(roots) == 1 {
		command = append(command, "--only", "infrastructure")
	}
	if output := project.Must(command...); len(appliedImports.FindAllString(output, -1)) != len(roots) {
		t.Fatalf("the deploy did more than import:\n%s", output)
	}
	for _, event := range r.EKS.Events()[events:] {
		if event.Action != "UpdateAddon" { // for resolve_conflicts, which an import cannot read
			t.Errorf("the deploy made the call %s for %s", event.Action, event.Name)
		}
	}
	expectImports(t, project, false, roots...)
	for _, root := range roots {
		project.EmptyPlan("tofu", root)
	}
}

func expectImports(t *testing.T, project *rig.Shell, want bool, roots ...string) {
	t.Helper()
	for _, root := range roots {
		if _, err := os.Stat(project.Path(root + importsFile)); (err == nil) != want {
			t.Fatalf("%s has an import file: %v, want %v", root, err == nil, want)
		}
	}
}

func loseState(t *testing.T, r *rig.Rig, roots ...string) {
	t.Helper()
	for _, root := range roots {
		answered(s3Client(r).DeleteObject(t.Context(), &s3.DeleteObjectInput{Bucket: new(nexusflowState), Key: new("nexusflow/dev/" + root + "/terraform.tfstate")}))(t)
	}
}

// answered takes the two results of a call that arranges the account, and fails the test on its error.
func answered[T any](output T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return output
	}
}

// tagging takes keys and values in turn.
func tagging(kind ec2types.ResourceType, tags ...string) []ec2types.TagSpecification {
	if len(tags) == 0 {
		return nil
	}
	specification := ec2types.TagSpecification{ResourceType: kind}
	for i := 0; i < len(tags); i += 2 {
		specification.Tags = append(specification.Tags, ec2types.Tag{Key: &tags[i], Value: &tags[i+1]})
	}
	return []ec2types.TagSpecification{specification}
}

func makeVPC(t *testing.T, client *ec2.Client, tags ...string) string {
	t.Helper()
	return *answered(client.CreateVpc(t.Context(), &ec2.CreateVpcInput{CidrBlock: new("10.0.0.0/16"), TagSpecifications: tagging(ec2types.ResourceTypeVpc, tags...)}))(t).Vpc.VpcId
}
