//go:build e2e

package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/eksgen/eksgen/golden/e2e/rig"
)

// An existing VPC, an assumed role, a boundary, every controller's identity and Karpenter's queue.
func TestCompanyInfrastructureAppliesAndPlansEmpty(t *testing.T) {
	t.Parallel()
	const iam = "arn:aws:iam::" + rig.Account + ":"
	r := rig.New(t)
	aws := func(words ...string) string {
		return strings.TrimSpace(r.Shell().Must(append([]string{"aws", "--region=eu-west-1", "--output=text"}, words...)...))
	}
	vpc := aws("ec2", "create-vpc", "--cidr-block=10.0.0.0/16", "--query=Vpc.VpcId")
	routes := aws("ec2", "describe-route-tables", "--filters=Name=vpc-id,Values="+vpc, "--query=RouteTables[0].RouteTableId")
	hub := aws("ec2", "create-transit-gateway", "--query=TransitGateway.TransitGatewayId")
	aws("ec2", "create-route", "--route-table-id="+routes, "--destination-cidr-block=0.0.0.0/0", "--transit-gateway-id="+hub)
	actual := []string{"111111111111", rig.Account, "vpc-0a000000000000001", vpc}
	for zone := 1; zone <= 3; zone++ {
		subnet := aws("ec2", "create-subnet", "--vpc-id="+vpc, fmt.Sprintf("--cidr-block=10.0.%d.0/24", zone), fmt.Sprint("--availability-zone-id=euw1-az", zone), "--query=Subnet.SubnetId")
		aws("ec2", "associate-route-table", "--route-table-id="+routes, "--subnet-id="+subnet)
		actual = append(actual, fmt.Sprint("subnet-0a00000000000001", zone), subnet)
	}
	aws("iam", "create-policy", "--policy-name=corp-boundary",
		`--policy-document={"Version": "2012-10-17", "Statement": [{"Effect": "Allow", "Action": "*", "Resource": "*"}]}`)
	aws("iam", "create-role", "--role-name=checkout", "--path=/security/", `--assume-role-policy-document={"Version": "2012-10-17",
		"Statement": [{"Effect": "Allow", "Principal": {"Service": "pods.eks.amazonaws.com"}, "Action": ["sts:AssumeRole", "sts:TagSession"]}]}`)
	for _, role := range []string{"platform/deployer", "aws-reserved/sso.amazonaws.com/eu-west-1/AWSReservedSSO_Platform_0123456789abcde1"} {
		r.CreateRole(iam + "role/" + role)
	}

	// Without eksgen, the script does not have doctor look for this VPC's routes.
	project := scripted(r, strings.NewReplacer(actual...).Replace(rig.GoldenSpec(t, "company"))).WithoutEksgen()
	project.Must(deployDev, "--yes", "--only", "infrastructure")
	project.EmptyPlan("tofu", devInfrastructure)

	rig.Contains(t, aws("events", "list-targets-by-rule", "--rule=acme-dev-karpenter"), "arn:aws:sqs:eu-west-1:"+rig.Account+":acme-dev-karpenter")
	rig.Contains(t, aws("iam", "get-instance-profile", "--instance-profile-name=acme-dev-apps-karpenter"), iam+"role/platform/acme-dev-apps-karpenter")
	rig.Contains(t, aws("iam", "get-role", "--role-name=acme-dev-karpenter"), iam+"policy/corp-boundary")
}
