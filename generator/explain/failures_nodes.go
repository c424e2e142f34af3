package explain

var nodeFailures = []Failure{
	{
		Code: "free-tier", Title: "The account's Free plan refuses the instance type.",
		Signs:  []string{"not eligible for Free Tier"},
		Cause:  "The message is literal, and is not about the disk or the launch template. The account is on AWS's Free plan, which launches only a few small types, and t3.medium is not one.",
		Remedy: "Upgrade the account to the paid plan, or use an eligible type such as m7i-flex.large or t3.small (a micro holds too few pods). `eksgen doctor ENV` checks the plan and the types.",
		Hides:  []string{"nodes-not-joining"},
	},
	{
		Code: "volume-key-denied", Title: "Auto Scaling may not use the KMS key of the nodes' disks.",
		Signs:  []string{"InvalidKMSKey.InvalidState", "KMS key provided is in an incorrect state", "AsgInstanceLaunchFailures ... Client.InternalError: Client error on launch"},
		Cause:  "The key is usually enabled. Its policy does not let the service-linked role AWSServiceRoleForAutoScaling use it and create grants, so each instance dies at launch. The node role plays no part.",
		Remedy: "Give that role use of the key, and kms:CreateGrant in a statement of its own, in the key policy; eksgen's volume key has both, so deploy again to undo any edit. Check that the key is not disabled or pending deletion, and check the account's default EBS key with `eksgen doctor ENV`.",
		Hides:  []string{"nodes-not-joining"},
	},
	{
		Code: "no-ec2-capacity", Title: "EC2 cannot supply the instance type in a zone.",
		Signs:  []string{"InsufficientInstanceCapacity", "UnfulfillableCapacity", "no Spot capacity available", "is not supported in your requested Availability Zone"},
		Cause:  "The type is sold out for now, or is not sold in one of the pool's zones.",
		Remedy: "List several instance types of one size in the pool, or change its zones. `eksgen doctor ENV` shows where each type is offered.",
		Hides:  []string{"nodes-not-joining"},
	},
	{
		Code: "nodes-not-joining", Title: "Instances started, but did not join the cluster.",
		Signs:  []string{"failed to join the kubernetes cluster", "NodeCreationFailure"},
		Cause:  "The nodes cannot reach the API, EC2 or ECR (no NAT route or VPC endpoints, or the VPC's DNS is off), or the kubelet did not start (user data, a reserved label), or the CNI is missing or has no credentials. An earlier error, such as a NAT gateway that was not made, is often the real one.",
		Remedy: "Fix any earlier error first. Then run `eksgen validate` and `eksgen doctor ENV`, read `aws ec2 get-console-output --latest --instance-id ID`, and, if nodes are listed but NotReady, `kubectl -n kube-system logs daemonset/aws-node`.",
	},
	{
		Code: "addon-not-active", Title: "An add-on timed out in CREATING or DEGRADED.",
		Signs:  []string{"Add-On ... last state: 'CREATING'", "Add-On ... DEGRADED", "addon ... DEGRADED", "addon ... is CREATING", "addon ... timed out ... CREATING", "Add-On ... timeout while waiting for state", "InsufficientNumberOfReplicas"},
		Cause:  "Its pods are not running, and a longer timeout will not help. Count pod slots first: a t3.micro holds 4 pods, and the DaemonSets take them all. Otherwise no node is Ready yet, every node is tainted, or the EBS driver has no credentials.",
		Remedy: "`kubectl -n kube-system describe pods` gives the reason, such as \"Too many pods\". Use larger instance types or prefix delegation, keep an untainted pool, or give the add-on an identity; `eksgen validate` does the arithmetic. Then deploy again.",
	},
	{
		Code: "addon-build-refused", Title: "EKS does not offer the add-on's build.",
		Signs:  []string{"Addon version specified is not supported", "Addon ... specified is not supported in"},
		Cause:  "The pin does not exist, or is not for this Kubernetes version.",
		Remedy: "`eksgen doctor ENV` checks each pin, and `eksgen bump --k8s VERSION --online` takes pins from AWS.",
	},
	{
		Code: "pod-eviction", Title: "A node could not be drained in 15 minutes.",
		Signs:  []string{"PodEvictionFailure", "Reached max retries while trying to evict pods"},
		Cause:  "A PodDisruptionBudget allows no disruption, often because it guards a single replica or pods that are already unhealthy. A Deployment that tolerates every taint can also keep returning to the node.",
		Remedy: "Find the budget with 0 allowed disruptions in `kubectl get pdb -A`. Add a replica, heal its pods or loosen it, then deploy again. Forcing the update kills those pods regardless.",
	},
	{
		Code: "min-above-live-size", Title: "A pool's new min is above its live size.",
		Signs:  []string{"Minimum capacity ... can't be greater than desired size"},
		Cause:  "An autoscaler owns the live size, so the engine leaves it alone, and EKS refuses a minimum above it.",
		Remedy: "Raise it first with `aws eks update-nodegroup-config --cluster-name CLUSTER --nodegroup-name GROUP --scaling-config desiredSize=N`, then deploy again.",
	},
}
