//go:build e2e

package e2e

import (
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/eks/types"
	"github.com/aws/aws-sdk-go-v2/service/s3"

	"github.com/eksgen/eksgen/golden/e2e/rig"
)

const devStateKey = "nexusflow/dev/infrastructure/terraform.tfstate"

// site is one deployed environment, which a chain of stages shares to save the cost of deploying.
type site struct {
	*rig.Rig
	project *rig.Shell
	t       *testing.T
}

// stage runs a subtest, and ends the chain when it fails.
func (s site) stage(name string, run func(site)) {
	s.t.Helper()
	if !s.t.Run(name, func(t *testing.T) { run(site{s.Rig, s.project.For(t), t}) }) {
		s.t.FailNow()
	}
}

// respec edits the spec, by pairs of old and new text, and generates.
func (s site) respec(pairs ...string) {
	s.t.Helper()
	for i := 0; i < len(pairs); i += 2 {
		s.project.Edit("eksgen.yaml", pairs[i], pairs[i+1])
	}
	s.project.Must("eksgen", "generate")
}

func (s site) refuses(command []string, words ...string) {
	s.t.Helper()
	refuses(s.t, s.Rig, s.project, command, words...)
}

func (s site) kubectl(arguments ...string) string {
	s.t.Helper()
	return s.Kubectl("nexusflow").For(s.t).Must(append([]string{"kubectl"}, arguments...)...)
}

func (s site) apply(manifest string) {
	s.t.Helper()
	s.Kubectl("nexusflow").For(s.t).Input(manifest).Must("kubectl", "apply", "--filename", "-")
}

func (s site) put(bucket, key, text string) {
	s.t.Helper()
	_, err := s3Client(s.Rig).PutObject(s.t.Context(), &s3.PutObjectInput{Bucket: &bucket, Key: &key, Body: strings.NewReader(text)})
	s.check(err)
}

func (s site) check(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

func (s site) setClusterStatus(status types.ClusterStatus) {
	s.EKS.EditCluster("nexusflow", func(cluster *types.Cluster) { cluster.Status = status })
}

// slowCluster keeps a new cluster CREATING, as the real one is for ten minutes.
func (s site) slowCluster() (undo func()) {
	return s.Intercept("eks:CreateCluster", func(_ rig.Call, next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
			next.ServeHTTP(w, request)
			s.setClusterStatus(types.ClusterStatusCreating)
		})
	})
}

// awaitOnlyTheCluster waits until an apply has finished all that it can do without the cluster.
func awaitOnlyTheCluster(deploy *rig.Process) {
	deploy.AwaitOutput(func(output string) bool {
		since := output[strings.LastIndex(output, ": Creation complete")+1:]
		return strings.Contains(since, "aws_eks_cluster.this: Still creating") &&
			strings.Count(output, ": Creating...") == strings.Count(output, ": Creation complete")+1
	})
}

func deployInfrastructure(flags ...string) []string {
	return append([]string{deployDev, "--yes", "--only", "infrastructure"}, flags...)
}

func TestDeploySurvivesBadDays(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	s := site{r, scripted(r, strings.Replace(rig.GoldenSpec(t, "nexusflow"), "min: 2", "min: 3", 1)+"    buckets: { logs: }\n"), t}

	s.stage("Ctrl-C while the cluster is being created", interruptedCreate)
	s.stage("gates", gatesHold)
	s.stage("a lost or foreign state", lostState)
	s.stage("a replaced cluster and a deleted bucket", guardStops)
	s.stage("a moved pin and a changed instance type", changedInstanceType)
	s.stage("a minimum above the live size", raisedMinimum)
	s.stage("a state that cannot be saved", unsavedState)
	s.stage("destroy with data and a slow load balancer", destroyWithData)
}

func interruptedCreate(s site) {
	defer s.slowCluster()()
	deploy := s.project.Start(deployDev, "--yes")
	awaitOnlyTheCluster(deploy)
	deploy.Interrupt()
	result := deploy.Wait()
	if result.Code != 130 {
		s.t.Fatalf("exit %d, want 130:\n%s", result.Code, result.Output)
	}
}

func gatesHold(s site) {
	s.check(s.EKS.LimitReadyNodes(1))
	again := s.project.With("EKSGEN_GATE_SECONDS=20").Start(deployDev, "--yes")
	again.Await("nexusflow is CREATING")
	s.setClusterStatus(types.ClusterStatusActive)
	deploy := again.Wait()
	inOrder(s.t, deploy.Output, "Keeping aws_eks_cluster.this", "Apply complete", "1 of 3 nodes are Ready", "Auto Scaling activity",
		"is not Ready: container runtime network not ready", "Gave up waiting for the nodes of the pool nodes")
	if deploy.Code != 1 || strings.Contains(deploy.Output, "Planning the platform root") {
		s.t.Fatalf("the gate let one node of three through:\n%s", deploy.Output)
	}
	if created := s.Calls().Named("eks:CreateCluster", "ec2:CreateVpc"); len(created) != 2 {
		s.t.Errorf("the second run built something again: %v", created.Names())
	}

	s.check(s.EKS.LimitReadyNodes(-1))
	s.EKS.DegradeAddon("coredns", 3)
	inOrder(s.t, s.project.Must(deployDev, "--yes", "--only", "platform"), "3 of 3 nodes are Ready", "coredns is DEGRADED", "coredns is ACTIVE", "Deployed")
}

func lostState(s site) {
	state := s.project.Must("aws", "s3", "cp", "--region", "us-east-1", "s3://"+nexusflowState+"/"+devStateKey, "-")
	defer s.put(nexusflowState, devStateKey, state)

	s.put(nexusflowState, devStateKey, strings.ReplaceAll(state, `"us-east-1"`, `"us-west-2"`))
	s.refuses(deployInfrastructure(), "The infrastructure state belongs to nexusflow/dev in "+rig.Account+", us-west-2")

	_, err := s3Client(s.Rig).DeleteObject(s.t.Context(), &s3.DeleteObjectInput{Bucket: new(nexusflowState), Key: new(devStateKey)})
	s.check(err)
	s.refuses(deployInfrastructure(), "Stop: aws_vpc.this", "Stop: aws_eks_cluster.this", "Stop: aws_ecr_repository.worker",
		"Stop: aws_cloudwatch_log_group.cluster", "eksgen adopt dev")
	s.refuses([]string{destroyDev, "--yes"}, "no state of dev knows it")
}

func guardStops(s site) {
	const bucket, cidr = "    buckets: { logs: }\n", "    cluster: { service_cidr: 172.30.0.0/16 }\n"
	s.respec(bucket, cidr)
	s.refuses(deployInfrastructure(), "Stop: aws_eks_cluster.this: the plan replaces this cluster", "service_ipv4_cidr",
		"Stop: aws_s3_bucket.logs: the plan deletes this bucket", "--allow-replace 'aws_s3_bucket.logs'")
	s.respec(cidr, bucket)
}

const unevictable = `
{apiVersion: v1, kind: List, items: [
  {apiVersion: v1, kind: Pod, metadata: {name: db, labels: {app: db}}, spec: {containers: [{name: db, image: db}]}},
  {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: db}, spec: {minAvailable: 1, selector: {matchLabels: {app: db}}}}]}`

var planDigest = regexp.MustCompile(`Plan digest: (infrastructure:[0-9a-f]{64})`)

func changedInstanceType(s site) {
	s.respec("[t3.medium]", "[t3.large]", "  dev:\n", "  dev:\n    providers: { aws: 6.46.1 }\n")
	s.apply("---" + unevictable)
	s.kubectl("wait", "pdb/db", "--for", "jsonpath={.status.currentHealthy}=1")
	mark := len(s.Calls())
	plan := s.project.Run(deployDev, "--plan", "--only", "infrastructure")
	inOrder(s.t, plan.Output, "A provider pin has moved", "a new group is created", "allow no eviction: default/db")
	if writes := s.Calls()[mark:].Writes(); plan.Code != 1 || len(writes) > 0 {
		s.t.Fatalf("--plan exited %d and wrote %v:\n%s", plan.Code, writes.Names(), plan.Output)
	}
	rig.Contains(s.t, s.project.Read(devInfrastructure+"/.terraform.lock.hcl"), `"6.46.1"`)
	s.kubectl("delete", "pdb/db")

	s.refuses(deployInfrastructure("--expect-plan", "infrastructure:0123"), "not the infrastructure plan that was approved")
	events := len(s.EKS.Events())
	s.project.Must(deployInfrastructure("--expect-plan", planDigest.FindStringSubmatch(plan.Output)[1])...)
	inOrder(s.t, eksEvents(s.Rig, events), "CreateNodegroup", "DeleteNodegroup")
}

func raisedMinimum(s site) {
	// As for a pool whose size an autoscaler owns.
	s.project.Write(devInfrastructure+"/size_override.tf", `resource "aws_eks_node_group" "nodes" {
  lifecycle {
    create_before_destroy = true
    ignore_changes        = [scaling_config[0].desired_size]
  }
}
`)
	s.respec("min: 3", "min: 4", "max: 3", "max: 5")
	inOrder(s.t, s.project.Must(deployInfrastructure()...), "first goes from 3 to 4 nodes", "Apply complete", "4 of 4 nodes are Ready")
}

func unsavedState(s site) {
	s.respec("keep_images: 10", "keep_images: 20")
	undo := s.Intercept("s3:PutObject", func(call rig.Call, next http.Handler) http.Handler {
		if strings.Contains(call.Path, ".tflock") {
			return next
		}
		return rig.Error(http.StatusForbidden, "AccessDenied", "Access Denied")
	})
	output := s.project.Fails(deployInfrastructure()...)
	undo()
	recovery := regexp.MustCompile(`Save it: +(.*)\n +Then remove it: (.*)`).FindStringSubmatch(output)
	if recovery == nil {
		s.t.Fatalf("no way out in:\n%s", output)
	}
	s.project.Must("bash", "-c", recovery[1]+" && "+recovery[2])
}

func destroyWithData(s site) {
	bucket := "nexusflow-dev-logs-" + rig.Account
	s.put(bucket, "a b/ü.log", "one")
	_, err := s3Client(s.Rig).DeleteObject(s.t.Context(), &s3.DeleteObjectInput{Bucket: &bucket, Key: new("a b/ü.log")})
	s.check(err)
	aws := s.project.With("AWS_REGION=us-east-1")
	aws.Must("aws", "ecr", "put-image", "--repository-name", "nexusflow-worker", "--image-tag", "v1", "--image-manifest",
		`{"schemaVersion": 2, "mediaType": "application/vnd.docker.distribution.manifest.v2+json", "config": {"digest": "sha256:00"}, "layers": []}`)
	s.refuses([]string{destroyDev, "--yes"}, "the bucket "+bucket+" holds objects or old versions", "the registry nexusflow-worker holds images", "--delete-data")

	s.kubectl("create", "service", "loadbalancer", "web", "--tcp", "80")
	subnets := aws.Must("aws", "eks", "describe-cluster", "--name", "nexusflow", "--query", "cluster.resourcesVpcConfig.subnetIds")
	balancer := aws.Must("aws", "elbv2", "create-load-balancer", "--name", "web", "--type", "network", "--subnets", subnets,
		"--tags", "Key=elbv2.k8s.aws/cluster,Value=nexusflow", "--query", "LoadBalancers[0].LoadBalancerArn", "--output", "text")

	destroy := s.project.Start(destroyDev, "--yes", "--delete-data")
	destroy.Await("still there: " + balancer)
	if services := s.kubectl("get", "services", "--output", "name"); strings.Contains(services, "web") || strings.Contains(destroy.Output(), "Destroying") {
		s.t.Fatalf("the Service should be gone, and nothing else yet:\n%s\n%s", services, destroy.Output())
	}
	aws.Must("aws", "elbv2", "delete-load-balancer", "--load-balancer-arn", strings.TrimSpace(balancer))
	if result := destroy.Wait(); result.Code != 0 {
		s.t.Fatal(result.Output)
	}
	onlyFoundationsLeft(s.t, s.Rig)
}

// The environment has an assume_role and a lock table, so this also shows that the scripts honour both.
func TestHalfBuiltEnvironment(t *testing.T) {
	t.Parallel()
	const deployer, laptop = "arn:aws:iam::" + rig.Account + ":role/ci/deployer", "arn:aws:iam::210987654321:role/laptop"
	r := rig.New(t)
	r.CreateRole(deployer)
	spec := rig.GoldenSpec(t, "nexusflow") + "    assume_role: " + deployer + "\n    state: { lock_table: locks }\n"
	s := site{r, scripted(r, spec).As(laptop), t}
	// The provider would otherwise retry a held subnet for twenty minutes.
	s.project.Write(devInfrastructure+"/hurry_override.tf", "resource \"aws_subnet\" \"private_use1_az1\" {\n  timeouts {\n    delete = \"5s\"\n  }\n}\n")

	s.stage("an apply that fails is explained", func(s site) {
		s.project.Write(devInfrastructure+"/key_override.tf", `resource "aws_kms_key" "volumes" {
  policy = jsonencode({ Statement = [{ Effect = "Allow", Principal = { AWS = "arn:aws:iam::`+rig.Account+`:root" }, Action = "kms:*", Resource = "*" }] })
}
`)
		inOrder(s.t, s.project.Fails(deployDev, "--yes"), "Creating the lock table locks", "is CREATE_FAILED", "Auto Scaling activity",
			"Failed: Client.InvalidKMSKey", "The apply of the infrastructure root failed", "volume-key-denied")
	})
	s.stage("a killed apply leaves a lock", killDeploy)
	s.stage("a reader plans without the role", func(s site) {
		const reader = "arn:aws:iam::" + rig.Account + ":role/reader"
		mark := len(s.Calls())
		plan := s.project.As(reader).With("EKSGEN_ASSUME_ROLE=").Run(deployDev, "--plan", "--only", "infrastructure", "--fail-on-change")
		if plan.Code != 3 {
			s.t.Errorf("exit %d, want 3:\n%s", plan.Code, plan.Output)
		}
		calls := s.Calls()[mark:]
		if unwanted := append(calls.Writes(), calls.Named("sts:AssumeRole")...); len(unwanted) > 0 {
			s.t.Errorf("a read-only plan called %v", unwanted.Names())
		}
	})
	s.stage("destroy finishes", func(s site) {
		rig.Contains(s.t, s.project.Input("prod\n").Fails(destroyDev), "Nothing was deleted")
		leakInterface(s)
		inOrder(s.t, s.project.Must(destroyDev, "--yes"), "DependencyViolation", "Deleting the leaked interface", "Destroy complete")
		onlyFoundationsLeft(s.t, s.Rig, "role deployer", "role reader", "table locks")
	})
	for _, call := range r.Calls() {
		if call.Caller == laptop && call.Name != "sts:AssumeRole" && call.Name != "sts:GetCallerIdentity" {
			t.Errorf("%s was called without the role", call.Name)
		}
	}
}

// leakInterface leaves an interface behind as the CNI can, and has it hold its subnet as in AWS.
func leakInterface(s site) {
	aws := s.Shell().For(s.t).With("AWS_REGION=us-east-1", "AWS_DEFAULT_OUTPUT=text")
	subnet := strings.TrimSpace(aws.Must("aws", "ec2", "describe-subnets", "--query", "Subnets[0].SubnetId",
		"--filters", "Name=availability-zone-id,Values=use1-az1", "Name=tag-key,Values=kubernetes.io/role/internal-elb"))
	aws.Must("aws", "ec2", "create-network-interface", "--subnet-id", subnet,
		"--tag-specifications", "ResourceType=network-interface,Tags=[{Key=cluster.k8s.amazonaws.com/name,Value=nexusflow}]")
	s.Intercept("ec2:DeleteSubnet", func(call rig.Call, next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
			handler := next
			if call.Param("SubnetId") == subnet && len(s.Calls().Named("ec2:DeleteNetworkInterface")) == 0 {
				handler = rig.Error(http.StatusBadRequest, "DependencyViolation", "The subnet has dependencies and cannot be deleted.")
			}
			handler.ServeHTTP(w, request)
		})
	})
}

// killDeploy kills a deploy just before it creates the nodes, and lifts its lock as the next run says.
func killDeploy(s site) {
	creating := s.Hold("eks:CreateNodegroup")
	defer creating.Release()
	deploy := s.project.Start(deployInfrastructure()...)
	creating.Await(deploy)
	deploy.Kill()

	output := s.project.Fails(deployInfrastructure()...)
	unlock := regexp.MustCompile(`tofu -chdir=\S+ force-unlock \S+`).FindString(output)
	if unlock == "" {
		s.t.Fatalf("no force-unlock command in:\n%s", output)
	}
	s.project.Input("yes\n").Must("bash", "-c", unlock)
}
