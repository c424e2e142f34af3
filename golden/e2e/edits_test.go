//go:build e2e

package e2e

import (
	"strings"
	"testing"

	"github.com/eksgen/eksgen/golden/e2e/rig"
)

// The calls are checked one by one, as AWS minds an order or a value that the stand-ins may not.
func TestEditsReachAWSInASafeOrder(t *testing.T) {
	t.Parallel()
	base := rig.GoldenSpec(t, "base")
	r := rig.New(t)
	project := scripted(r, base+`    network: { zones: 2 }
    addons: { aws-ebs-csi-driver: { identity: irsa } }
    node_pools: { spare: { instance_types: [m6i.large], min: 1, max: 1 } }
`).With("EKSGEN_BIN=")
	deploy := func(flags ...string) string {
		var calls strings.Builder
		for _, call := range changesDuring(r, func() { project.Must(append([]string{deployDev, "--yes", "--only", "infrastructure"}, flags...)...) }) {
			if !strings.HasPrefix(call.Name, "s3:") {
				calls.WriteString(call.Name + " " + call.Path + " " + call.Body + "\n")
			}
		}
		return calls.String()
	}
	deploy()

	t.Log("Two add-ons move to Pod Identity, a zone is added, and a pool is removed.")
	project.Generate(base + "    addons: { vpc-cni: { identity: pod-identity } }\n")
	calls := deploy("--allow-replace", "aws_eks_node_group.spare")
	if strings.Contains(calls, `"serviceAccountRoleArn":""`) {
		t.Errorf("an add-on was sent an empty role, which EKS refuses:\n%s", calls)
	}
	inOrder(t, calls, "/addons/vpc-cni/update", "AmazonEKS_CNI_Policy&RoleName=shop-dev-general-node")
	inOrder(t, calls, "eks:DeleteNodegroup /clusters/shop-dev/node-groups/spare-", "Action=DeleteRole&RoleName=shop-dev-spare-node")
	project.EmptyPlan("tofu", devInfrastructure)

	t.Log("The CNI goes back to the nodes' role, and the pool returns.")
	project.Generate(base + "    node_pools: { spare: { instance_types: [m6i.large], min: 1, max: 1 } }\n")
	calls = deploy()
	inOrder(t, calls, "eks:DeleteAccessEntry", "shop-dev-spare-node", "Action=CreateRole", "eks:CreateNodegroup")
	inOrder(t, calls, "AmazonEKS_CNI_Policy&RoleName=shop-dev-general-node", "/addons/vpc-cni/update", "Action=DeleteRole&RoleName=shop-dev-vpc-cni")
}
