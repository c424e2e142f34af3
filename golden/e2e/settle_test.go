//go:build e2e

package e2e

import (
	"strings"
	"testing"

	"github.com/eksgen/eksgen/golden/e2e/rig"
)

// The golden projects that no scenario deploys hold the other partitions and the rarer keys.
func TestRarerKeysDeployAndPlanEmpty(t *testing.T) {
	t.Parallel()
	const (
		anyPolicy = `'{"Version": "2012-10-17", "Statement": [{"Effect": "Allow", "Action": "s3:GetObject", "Resource": "*"}]}'`
		// Prints "OLD NEW" for each id in the spec that AWS chooses.
		existingNetwork = `
			vpc=$(aws ec2 create-vpc --cidr-block 10.0.0.0/16 --query Vpc.VpcId)
			gateway=$(aws ec2 create-internet-gateway --query InternetGateway.InternetGatewayId)
			table=$(aws ec2 describe-route-tables --filters Name=vpc-id,Values=$vpc --query 'RouteTables[0].RouteTableId')
			aws ec2 create-route --route-table-id $table --destination-cidr-block 0.0.0.0/0 --gateway-id $gateway >&2
			echo vpc-0123456789abcdef0 $vpc
			for subnet in a:1:a a:2:b a:3:c b:1:a b:2:b; do
				IFS=: read -r kind number zone <<<$subnet
				cidr=10.0.$((++n)).0/24
				id=$(aws ec2 create-subnet --vpc-id $vpc --cidr-block $cidr --availability-zone $AWS_REGION$zone --query Subnet.SubnetId)
				echo subnet-0${kind}00000000000000$number $id
			done
			echo sg-0123456789abcdef0 $(aws ec2 create-security-group --vpc-id $vpc --group-name extra --description extra --query GroupId)
			echo 1234abcd-12ab-34cd-56ef-1234567890ab $(aws kms create-key --query KeyMetadata.KeyId)
			role() {
				aws iam create-role --role-name $1 --assume-role-policy-document \
					'{"Version": "2012-10-17", "Statement": [{"Effect": "Allow", "Action": "sts:AssumeRole", "Principal": '"$2"'}]}'
				aws iam attach-role-policy --role-name $1 --policy-arn arn:aws-us-gov:iam::aws:policy/$3
			} >&2
			role eks-cluster '{"Service": "eks.amazonaws.com"}' AmazonEKSClusterPolicy
			role cni '{"Federated": "oidc.eks.us-gov-west-1.amazonaws.com/id/00000000000000000000000000000001"}' AmazonEKS_CNI_Policy
			aws iam create-policy --policy-name boundary --policy-document ` + anyPolicy + ` >&2`
	)
	for _, golden := range []struct{ name, env, engine, region, admin, prepare string }{
		{"isolated", "cn", "tofu", "cn-northwest-1", "arn:aws-cn:iam::123456789012:role/ops", ""},
		{"existing", "gov", "tofu", "us-gov-west-1", "arn:aws-us-gov:iam::123456789012:role/deployer", existingNetwork},
		{"pools", "prod", "terraform", "us-west-2", "arn:aws:iam::012345678901:role/ops", `
			aws iam create-policy --policy-name node-extras --policy-document ` + anyPolicy + ` >&2`},
	} {
		t.Run(golden.name, func(t *testing.T) {
			t.Parallel()
			r := rig.New(t)
			r.CreateRole("arn:aws:iam::012345678901:role/teams/ml-team")
			r.Shell().As("arn:aws:iam::210987654321:role/owner").Must("aws", "--region", "us-east-1", "iam", "create-user", "--user-name", "audit@example.com")
			admin := r.Shell().As(golden.admin)
			ids := admin.With("AWS_REGION="+golden.region, "AWS_DEFAULT_OUTPUT=text").Must("bash", "-ec", golden.prepare)

			// Without eksgen the deploy leaves out doctor, which would ask more of these bare accounts.
			project := admin.Generate(strings.NewReplacer(strings.Fields(ids)...).Replace(rig.GoldenSpec(t, golden.name))).WithoutEksgen()
			project.Must("scripts/deploy-"+golden.env+".sh", "--yes")
			for _, root := range []string{"infrastructure", "platform"} {
				project.EmptyPlan(golden.engine, "terraform/"+root+"/environments/"+golden.env)
			}
		})
	}
}
