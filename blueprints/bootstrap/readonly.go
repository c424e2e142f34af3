package bootstrap

import (
	"github.com/eksgen/eksgen/schema/model"
)

// describeActions are the calls that a plan makes. They are spelled out, as wildcards and
// AWS's ReadOnlyAccess would take in other instances' user data, VPN keys, parameters and objects.
var describeActions = []string{
	"ec2:DescribeAddresses", "ec2:DescribeAddressesAttribute", "ec2:DescribeAvailabilityZones", "ec2:DescribeFlowLogs",
	"ec2:DescribeInstanceTypes", "ec2:DescribeInternetGateways", "ec2:DescribeLaunchTemplates", "ec2:DescribeLaunchTemplateVersions",
	"ec2:DescribeNatGateways", "ec2:DescribeNetworkAcls", "ec2:DescribeNetworkInterfaces", "ec2:DescribePrefixLists",
	"ec2:DescribeRouteTables", "ec2:DescribeSecurityGroupRules", "ec2:DescribeSecurityGroups", "ec2:DescribeSubnets", "ec2:DescribeTags",
	"ec2:DescribeVpcAttribute", "ec2:DescribeVpcEndpoints", "ec2:DescribeVpcEndpointServices", "ec2:DescribeVpcs",
	"ecr:DescribeRepositories", "ecr:GetLifecyclePolicy", "ecr:ListTagsForResource",
	"eks:Describe*", "eks:List*",
	"events:DescribeRule", "events:ListTagsForResource", "events:ListTargetsByRule",
	"iam:GetInstanceProfile", "iam:GetOpenIDConnectProvider", "iam:GetPolicy", "iam:GetPolicyVersion", "iam:GetRole", "iam:GetRolePolicy", "iam:GetUser",
	"iam:ListAttachedRolePolicies", "iam:ListAttachedUserPolicies", "iam:ListRolePolicies",
	"kms:DescribeKey", "kms:GetKeyPolicy", "kms:GetKeyRotationStatus", "kms:ListAliases", "kms:ListResourceTags",
	"logs:DescribeLogGroups", "logs:ListTagsForResource",
	"sqs:GetQueueAttributes", "sqs:ListQueueTags",
}

// readOnly allows a plan, without a lock, of the given roots. It gives no object but their states, which hold no secret.
func readOnly(env *model.Environment, roots ...model.Root) []model.Statement {
	// The pattern covers a bucket that is added later, unless it is given a name of its own.
	buckets := []string{env.GlobalARN("s3", env.Prefix+"-*-"+env.Account)}
	for _, bucket := range env.Buckets {
		if !bucket.Spec.Existing && bucket.Spec.Name != "" {
			buckets = append(buckets, bucket.ARN)
		}
	}
	stateBucket := env.GlobalARN("s3", env.State.Bucket)
	var states []string
	for _, root := range roots {
		states = append(states, stateBucket+"/"+env.StateKey(root))
	}
	statements := []model.Statement{
		model.Allow("Describe", describeActions...).On("*"),
		model.Allow("DescribeBuckets", "s3:GetAccelerateConfiguration", "s3:GetBucket*", "s3:GetEncryptionConfiguration", "s3:GetLifecycleConfiguration",
			"s3:GetReplicationConfiguration", "s3:ListBucket", "s3:ListTagsForResource").On(buckets...),
		model.Allow("FindState", "s3:ListBucket").On(stateBucket),
		model.Allow("ReadState", "s3:GetObject").On(states...),
	}
	if table := env.State.LockTable; table != "" {
		arn := env.ARNIn("dynamodb", env.State.Region, env.Account, "table/"+table)
		statements = append(statements, model.Allow("ReadStateChecksum", "dynamodb:GetItem").On(arn))
	}
	return statements
}

// pullCharts is for charts in private ECR, which Helm fetches while planning.
func pullCharts(env *model.Environment) []model.Statement {
	var repositories []string
	for _, registry := range env.ChartRegistries() {
		repositories = append(repositories, env.ARNIn("ecr", registry.Region, registry.Account, "repository/*"))
	}
	if repositories == nil {
		return nil
	}
	return []model.Statement{
		model.Allow("SignInToECR", "ecr:GetAuthorizationToken").On("*"),
		model.Allow("PullCharts", "ecr:BatchGetImage", "ecr:GetDownloadUrlForLayer", "ecr:ListImages").On(repositories...),
	}
}
