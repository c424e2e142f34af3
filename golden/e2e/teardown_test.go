//go:build e2e

package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/eksgen/eksgen/golden/e2e/rig"
)

const reporter = `      reporter:
        namespace: shop
        identity: irsa
        permissions: { statements: [{ Effect: Allow, Action: ["s3:ListAllMyBuckets"], Resource: "*" }] }
        manifests: [{ apiVersion: v1, kind: ConfigMap, metadata: { name: reporter } }]
`

const database = `      db:
        namespace: shop
        ready: [deployment/web, statefulset/db]
        manifests:
          - apiVersion: apps/v1
            kind: Deployment
            metadata: { name: web }
            spec: { selector: { matchLabels: &web { app: web } }, template: { metadata: { labels: *web }, spec: &pod { containers: [{ name: it, image: it }] } } }
          - apiVersion: apps/v1
            kind: StatefulSet
            metadata: { name: db }
            spec: { selector: { matchLabels: &db { app: db } }, template: { metadata: { labels: *db }, spec: *pod } }
`

func TestComponentsComeAndGo(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	s := site{r, scripted(r, rig.GoldenSpec(t, "nexusflow")+"    components:\n"+reporter+database), t}

	s.stage("a killed deploy is finished", func(s site) {
		killDeploy(s)
		s.project.Must("eksgen", "adopt", "dev")
		// What the infrastructure root has of a Karpenter pool.
		s.project.Write(devInfrastructure+"/batch.tf", `resource "aws_iam_instance_profile" "karpenter_batch" {}`)
		inOrder(s.t, s.project.WithoutEksgen().Must(deployDev, "--yes"), "Applying the platform root", "deployment/web: ready", "statefulset/db: ready")
		if created := s.Calls().Named("eks:CreateCluster", "ec2:CreateVpc"); len(created) != 2 {
			s.t.Errorf("the second run built something again: %v", created.Names())
		}
	})
	s.stage("a gate that times out says why", gatesDiagnose)
	s.stage("an interrupted install", func(s site) {
		const record = "secret/sh.helm.release.v1.db-manifests.v1"
		s.kubectl("label", "--namespace", "shop", record, "--overwrite", "status=pending-install")
		s.respec("image: it", "image: newer")
		s.refuses([]string{deployDev, "--yes", "--only", "platform"}, "Helm has this release as pending-install", "kubectl -n shop delete secret sh.helm.release.v1.db-manifests.v1")
		s.respec("image: newer", "image: it")
		s.kubectl("label", "--namespace", "shop", record, "--overwrite", "status=deployed")
	})
	s.stage("a component and a pool leave before their roles", leave)
	s.stage("the guard keeps data", func(s site) {
		s.apply(claim("shop", "data", "gp3") + claim("default", "archive", "archive"))
		s.respec("    components:\n"+database, "")
		s.refuses([]string{deployDev, "--yes", "--only", "platform"}, "Stop: kubernetes_namespace_v1.shop", "Stop: helm_release.db_manifests", "the claim data")
		s.respec("  dev:\n", "  dev:\n    components:\n"+database)
	})
	s.stage("teardown waits for each controller", teardown)
}

func leave(s site) {
	s.apply(customType("Application", "applications", "argoproj.io", "Namespaced") + customType("Queue", "queues", "example.com", "Namespaced") +
		customType("NodePool", "nodepools", "karpenter.sh", "Cluster") + customType("NodeClaim", "nodeclaims", "karpenter.sh", "Cluster") +
		customType("EC2NodeClass", "ec2nodeclasses", "karpenter.k8s.aws", "Cluster"))
	s.kubectl("wait", "crd", "--all", "--for", "condition=Established")
	s.apply(`---
{apiVersion: v1, kind: List, items: [{apiVersion: karpenter.sh/v1, kind: NodePool, metadata: {name: batch}},
  {apiVersion: karpenter.sh/v1, kind: NodeClaim, metadata: {name: batch-1, labels: {karpenter.sh/nodepool: batch}}}]}`)
	s.project.Write(devInfrastructure+"/batch.tf", "")
	s.respec(reporter, "")

	deploy := s.project.Start(deployDev, "--yes", "--allow-replace", "aws_iam_instance_profile.karpenter_batch")
	deploy.Await("still there: nodeclaim.karpenter.sh/batch-1")
	if pools := s.kubectl("get", "nodepools", "--output", "name"); pools != "" {
		s.t.Errorf("Karpenter was not told to drain %s", pools)
	}
	s.kubectl("delete", "nodeclaim/batch-1")
	inOrder(s.t, deploy.Wait().Output, "still there", "helm_release.reporter_manifests: Destruction complete", "aws_iam_role.workload_reporter: Destroying", "Deployed dev")
}

func gatesDiagnose(s site) {
	shell := s.Shell().For(s.t).With("EKSGEN_GATE_SECONDS=0").WithoutEksgen()
	gate := func(code string) []string { return withLibrary(shell, "CLUSTER=nexusflow REGION=us-east-1; "+code) }

	s.apply(`---
{apiVersion: apps/v1, kind: Deployment, metadata: {name: homeless}, spec: {selector: {matchLabels: &it {app: homeless}},
 template: {metadata: {labels: *it}, spec: {nodeSelector: {pool: none}, containers: [{name: it, image: it}]}}}}`)
	s.kubectl("wait", "pod", "--selector", "app=homeless", "--for", "create")
	s.kubectl("wait", "pod", "--selector", "app=homeless", "--for", "condition=PodScheduled=False")
	rig.Contains(s.t, shell.Fails(gate("wait_for_object homeless 600 default deployment/homeless")...), "0 of 1 pods", "Pod default/homeless-", "node affinity/selector")

	shell.Must(gate("wait_for_object web 600 shop deployment/web Available; wait_for_value web 600 shop deployment/web {.status.readyReplicas} 0 1")...)
	rig.Contains(s.t, shell.Fails(gate("wait_for_value web 600 shop deployment/web {.status.readyReplicas} 2")...), "is 1")

	s.EKS.DegradeAddon("coredns", -1)
	defer s.EKS.DegradeAddon("coredns", 0)
	rig.Contains(s.t, shell.Fails(gate("wait_for_addon coredns")...), "Addon coredns is DEGRADED", "InsufficientNumberOfReplicas")
}

// claim is a claim and its volume, as the EBS CSI driver would have bound them.
func claim(namespace, name, class string) string {
	return fmt.Sprintf(`---
{apiVersion: v1, kind: PersistentVolume, metadata: {name: %[2]s, annotations: {pv.kubernetes.io/provisioned-by: ebs.csi.aws.com}},
 spec: {storageClassName: %[3]s, persistentVolumeReclaimPolicy: Retain, accessModes: [ReadWriteOnce], capacity: {storage: 1Gi},
  csi: {driver: ebs.csi.aws.com, volumeHandle: vol-1}, claimRef: {namespace: %[1]s, name: %[2]s}}}
---
{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {namespace: %[1]s, name: %[2]s},
 spec: {storageClassName: %[3]s, volumeName: %[2]s, accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}
`, namespace, name, class)
}

func customType(kind, plural, group, scope string) string {
	return fmt.Sprintf(`---
{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: %[2]s.%[3]s},
 spec: {group: %[3]s, scope: %[4]s, names: {kind: %[1]s, plural: %[2]s},
  versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]}}
`, kind, plural, group, scope)
}

const madeByControllers = `---
{apiVersion: v1, kind: List, items: [
  {apiVersion: apps/v1, kind: Deployment, metadata: {namespace: shop, name: argocd, labels: &argo {app.kubernetes.io/part-of: argocd}},
   spec: {selector: {matchLabels: *argo}, template: {metadata: {labels: *argo}, spec: {containers: [{name: it, image: it}]}}}},
  {apiVersion: argoproj.io/v1, kind: Application, metadata: {namespace: shop, name: root, finalizers: [argoproj.io/resources]}},
  {apiVersion: v1, kind: Service, metadata: {namespace: shop, name: web, finalizers: [service.k8s.aws/resources]}, spec: {type: LoadBalancer, ports: [{port: 80}]}},
  {apiVersion: example.com/v1, kind: Queue, metadata: {namespace: shop, name: orders, finalizers: [example.com/drain]}},
  {apiVersion: example.com/v1, kind: Queue, metadata: {namespace: default, name: foreign, finalizers: [example.com/drain]}},
  {apiVersion: karpenter.sh/v1, kind: NodePool, metadata: {name: apps}},
  {apiVersion: karpenter.sh/v1, kind: NodeClaim, metadata: {name: apps-1, finalizers: [karpenter.sh/termination]}},
  {apiVersion: karpenter.k8s.aws/v1, kind: EC2NodeClass, metadata: {name: apps}}]}
`

// teardown plays each controller, and checks that destroy does not go on until it has done its part.
func teardown(s site) {
	s.apply(madeByControllers)
	s.refuses([]string{destroyDev, "--yes", "--only", "platform"}, "the claim shop/data holds a volume", "--delete-data")

	destroy := s.project.Start(destroyDev, "--yes", "--delete-data")
	waitsFor := func(object, next string) {
		s.t.Helper()
		destroy.Await("still there: " + object)
		if strings.Contains(destroy.Output(), next) {
			s.t.Fatalf("it got to %q before %s had gone:\n%s", next, object, destroy.Output())
		}
	}
	release := func(object string) {
		s.kubectl("patch", "--namespace", "shop", object, "--type", "merge", "--patch", `{"metadata": {"finalizers": null}}`)
	}

	waitsFor("service shop/web (finalizers: service.k8s.aws/resources)", "custom resources")
	if replicas := s.kubectl("get", "--namespace", "shop", "deployment/argocd", "--output", "jsonpath={.spec.replicas}"); replicas != "0" {
		s.t.Errorf("Argo CD still has %s replicas", replicas)
	}
	release("service/web")

	waitsFor("queue shop/orders", "claims and the workloads")
	release("queue/orders")

	waitsFor("persistentvolume data", "Karpenter")
	policies := s.kubectl("get", "pv", "--output", "jsonpath={range .items[*]}{.metadata.name}={.spec.persistentVolumeReclaimPolicy} {end}")
	rig.Contains(s.t, policies, "archive=Retain", "data=Delete")
	s.kubectl("delete", "pv/data")

	waitsFor("nodeclaim apps-1", "Destroying the platform root")
	rig.Contains(s.t, s.kubectl("get", "ec2nodeclasses,queues", "--all-namespaces", "--output", "name"), "/apps", "/foreign")
	release("nodeclaim/apps-1")

	if result := destroy.Wait(); result.Code != 0 {
		s.t.Fatal(result.Output)
	}
	onlyFoundationsLeft(s.t, s.Rig)
}
