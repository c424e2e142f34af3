package explain

var awsFailures = []Failure{
	{
		Code: "key-policy-principal", Title: "A key policy names a principal that does not exist.",
		Signs:  []string{"invalid principals"},
		Cause:  "KMS checks that every principal exists. A fresh account lacks the service-linked role AWSServiceRoleForAutoScaling until its first node group, which needs the key first.",
		Remedy: "Run the deploy script, which creates the role, or run `aws iam create-service-linked-role --aws-service-name autoscaling.amazonaws.com` and apply again. Do not put the role in an environment's state: the whole account shares it.",
	},
	{
		Code: "cluster-exists", Title: "A cluster of this name already exists.",
		Signs:  []string{"Cluster already exists with name", "Exception: Cluster already exists", "Error: Cluster already exists"},
		Cause:  "Either this state does not know the cluster (an interrupted apply, a lost or unsaved state, another backend), or the plan replaces a cluster that is tainted or had a create-only setting changed, and builds the new one first.",
		Remedy: "Do not delete the cluster. Push any errored.tfstate, and check that backend.hcl names the right state. If the plan says \"must be replaced\", undo that change, or run `tofu untaint aws_eks_cluster.this`. If the state lacks it, `eksgen adopt ENV` writes the import blocks.",
		Hides:  []string{"already-exists"},
	},
	{
		Code: "bucket-name-taken", Title: "Another account has a bucket of this name.",
		Signs:  []string{"BucketAlreadyExists"},
		Cause:  "Bucket names are shared by all accounts. In us-east-1 the provider also says this of a bucket of your own that the state does not know.",
		Remedy: "Give the bucket another name in the spec. If it is yours, `eksgen adopt ENV` imports it.",
		Hides:  []string{"already-exists"},
	},
	{
		Code: "already-exists", Title: "A resource exists in AWS, but not in this state.",
		Signs:  []string{"AlreadyExists", "BucketAlreadyOwnedByYou", "ResourceInUseException ... already", "operation error ... already exists", "has been taken in this account", "InvalidPermission.Duplicate", "InvalidGroup.Duplicate"},
		Cause:  "An earlier apply made it and did not save its state, or a destroy left it behind (EKS can write its log group again just after one), or another environment has the same name.",
		Remedy: "Push any errored.tfstate first. Then `eksgen adopt ENV` writes import blocks for all that exists, and the next deploy imports it in one plan. Delete a leftover only when you know that it holds nothing.",
	},
	{
		Code: "invalid-token", Title: "AWS does not accept the credentials.",
		Signs:  []string{"security token included in the request is invalid", "InvalidClientTokenId", "UnrecognizedClientException", "InvalidAccessKeyId", "SignatureDoesNotMatch"},
		Cause:  "The access key is wrong, deleted or inactive, or a stale AWS_SESSION_TOKEN goes with it. Variables in the environment win over the profile. A region that the account has not enabled gives the same error.",
		Remedy: "Run `unset AWS_ACCESS_KEY_ID AWS_SECRET_ACCESS_KEY AWS_SESSION_TOKEN`, sign in again, and check with `aws sts get-caller-identity --region REGION`. `aws configure list` shows where the credentials come from.",
		Hides:  []string{"no-credentials"},
	},
	{
		Code: "expired-token", Title: "The credentials have expired.",
		Signs:  []string{"ExpiredToken", "security token included in the request is expired", "SSO session ... expired", "Token has expired"},
		Cause:  "The session ended, perhaps in the middle of an apply, which then cannot save its state either.",
		Remedy: "Sign in again, with a profile that refreshes itself rather than exported keys. Push any errored.tfstate before the next deploy.",
		Hides:  []string{"no-credentials"},
	},
	{
		Code: "no-credentials", Title: "No AWS credentials were found.",
		Signs:  []string{"No valid credential sources found", "Unable to locate credentials"},
		Cause:  "Neither the environment nor a profile gives any.",
		Remedy: "Set AWS_PROFILE and sign in, such as with `aws sso login`.",
	},
	{
		Code: "account-not-allowed", Title: "The credentials are for another account.",
		Signs:  []string{"AWS account ID not allowed"},
		Cause:  "Each root accepts only its environment's account, so that it cannot be applied to another by mistake.",
		Remedy: "Switch AWS_PROFILE, or correct account in the spec.",
	},
	{
		Code: "quota-reached", Title: "A quota of the account is used up.",
		Signs:  []string{"VcpuLimitExceeded", "AddressLimitExceeded", "VpcLimitExceeded", "NatGatewayLimitExceeded", "InternetGatewayLimitExceeded", "MaxSpotInstanceCountExceeded", "You've reached your quota"},
		Cause:  "New accounts start low: five Elastic IPs and five VPCs a region, and often no vCPUs for GPUs. A missing NAT gateway then also keeps nodes from joining.",
		Remedy: "Free what is unused, use nat: single, or ask for more in Service Quotas. `eksgen doctor ENV` compares the spec with the quotas.",
		Hides:  []string{"nodes-not-joining"},
	},
	{
		Code: "zone-refused", Title: "EKS places no control plane in one of the zones.",
		Signs:  []string{"UnsupportedAvailabilityZoneException"},
		Cause:  "use1-az3, usw1-az2 and cac1-az3 take no cluster, and the letter that stands for each differs by account.",
		Remedy: "List network.zones by id, without that zone.",
	},
	{
		Code: "vpc-in-use", Title: "Something outside the state holds the network.",
		Signs:  []string{"DependencyViolation"},
		Cause:  "A load balancer, a network interface or a security group that a controller made is still in the VPC.",
		Remedy: "Use the destroy script, which removes those first and lists what is left. By hand: `aws ec2 describe-network-interfaces --filters Name=vpc-id,Values=VPC`.",
	},
}
