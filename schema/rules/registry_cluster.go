package rules

import "github.com/eksgen/eksgen/schema"

var networkRules = []Rule{
	{
		Code: "invalid-cidr", Severity: schema.Error,
		Summary: "An address range is malformed, or is one that AWS refuses in this place.",
		Outcome: "CreateVpc or CreateCluster would fail.",
		Fix:     "A VPC is /16 to /28. Services take /12 to /24 of a private range. public_cidrs takes public addresses.",
	},
	{
		Code: "cidr-overlap", Severity: schema.Error,
		Summary: "The service range overlaps the VPC.",
		Outcome: "CreateCluster would fail, after the network is built.",
		Fix:     "Move cluster.service_cidr out of the VPC, or leave it to EKS.",
	},
	{
		Code: "subnet-capacity", Severity: schema.Error,
		Summary: "The subnets cannot hold the minimum number of nodes.",
		Outcome: "Launches would fail with InsufficientFreeAddresses, and the node group with them.",
		Fix:     "Use a larger network.cidr. It cannot be changed later.",
	},
	{
		Code: "invalid-zones", Severity: schema.Error,
		Summary: "The zones are too few, not in the region, or ones where EKS places no control plane.",
		Outcome: "CreateSubnet or CreateCluster would fail.",
		Fix:     "Use two or more of the region's zones.",
	},
	{
		Code: "no-route", Severity: schema.Error,
		Summary: "The VPC has no route to the internet, and something needs one.",
		Outcome: "Pods would sit in ImagePullBackOff until Helm times out.",
		Fix:     "Mirror the image to private ECR, or use nat: single.",
	},
	{
		Code: "needs-mirror", Severity: schema.Warning,
		Summary: "The VPC has no route to the internet, and a chart may pull public images.",
		Outcome: "Pods would sit in ImagePullBackOff until Helm times out.",
		Fix:     "Point every image in values at private ECR, or use nat: single.",
	},
	{
		Code: "address-pressure", Severity: schema.Warning,
		Summary: "At their largest, the pools need more addresses than the subnets have.",
		Outcome: "Pods would hang in ContainerCreating, and a control-plane upgrade needs five free addresses.",
		Fix:     "Use a larger network.cidr, or lower max.",
	},
	{
		Code: "risky-cidr", Severity: schema.Warning,
		Summary: "An address range is legal, but clashes with something.",
		Outcome: "Traffic to part of the range would go to the wrong place.",
		Fix:     "Pick another range before the first apply.",
	},
	{
		Code: "unknown-region", Severity: schema.Warning,
		Summary: "The region is not in the catalog.",
		Outcome: "It may be newer than this eksgen. If it does not exist, the first call to AWS fails.",
		Fix:     "Check the spelling, and list network.zones yourself.",
	},
	{
		Code: "unknown-zone", Severity: schema.Warning,
		Summary: "The zone is not one that the catalog has for the region, or may be one that EKS refuses.",
		Outcome: "If the account cannot use it, CreateSubnet or CreateCluster fails.",
		Fix:     "Use zone ids, and check them with eksgen doctor.",
	},
	{
		Code: "open-endpoint", Severity: schema.Warning,
		Summary: "The whole internet may reach the Kubernetes API.",
		Outcome: "Only authentication stands between anyone and the cluster.",
		Fix:     "List your own addresses in cluster.public_cidrs.",
	},
	{
		Code: "unreachable-endpoint", Severity: schema.Warning,
		Summary: "No public endpoint, and no network let in to the private one.",
		Outcome: "The cluster would be built, and the platform root would then time out.",
		Fix:     "Set cluster.public_cidrs or cluster.private_cidrs.",
	},
}

var accessRules = []Rule{
	{
		Code: "no-admin", Severity: schema.Error,
		Summary: "Nobody is a cluster admin.",
		Outcome: "The cluster would be built, and every call to it refused: its creator gets no access.",
		Fix:     "Give an access entry role: cluster-admin without namespaces, or set assume_role.",
	},
	{
		Code: "invalid-principal", Severity: schema.Error,
		Summary: "A principal is not an IAM role or user that EKS takes.",
		Outcome: "CreateAccessEntry would fail, after the control plane is built.",
		Fix:     "Use the ARN that aws iam get-role prints, with its path.",
	},
	{
		Code: "duplicate-principal", Severity: schema.Error,
		Summary: "A principal would get two access entries.",
		Outcome: "The second CreateAccessEntry would fail with ResourceInUseException.",
		Fix:     "Merge the entries.",
	},
	{
		Code: "identity-unsupported", Severity: schema.Error,
		Summary: "The workload cannot get its credentials in the chosen mode.",
		Outcome: "Its pods would start, fail to call AWS, and time out the install.",
		Fix:     "Use the mode that the message names.",
	},
	{
		Code: "shared-service-account", Severity: schema.Error,
		Summary: "Two workloads claim one service account.",
		Outcome: "EKS allows one association for each, and Kubernetes one object of a name.",
		Fix:     "Give each its own service_account.",
	},
	{
		Code: "invalid-policy", Severity: schema.Error,
		Summary: "An IAM statement is malformed.",
		Outcome: "IAM would refuse it with MalformedPolicyDocument.",
		Fix:     "Give each statement Effect, Action and Resource, spelled as in IAM.",
	},
	{
		Code: "policy-too-large", Severity: schema.Error,
		Summary: "A policy passes IAM's size limit, or an identity has more policies than IAM attaches.",
		Outcome: "IAM would refuse it with LimitExceeded.",
		Fix:     "Move statements to managed policies, or merge policies.",
	},
	{
		Code: "doubtful-access", Severity: schema.Warning,
		Summary: "An access entry grants nothing, or every admin is in another account.",
		Outcome: "EKS accepts it, and then refuses the principal's calls, or those of whoever deploys.",
		Fix:     "Give the entry a role or groups. Keep one cluster admin in the cluster's own account.",
	},
	{
		Code: "policy-quota", Severity: schema.Warning,
		Summary: "A role has more than ten managed policies.",
		Outcome: "IAM refuses the eleventh unless the account's quota was raised.",
		Fix:     "Merge policies, or raise the quota.",
	},
	{
		Code: "service-account-unused", Severity: schema.Warning,
		Summary: "eksgen makes the service account of your chart, and the values do not tell the chart to use it.",
		Outcome: "Helm would refuse to take the account over, or the pods would run under another, without credentials.",
		Fix:     "In most charts, set serviceAccount: { create: false, name: ... }.",
	},
}

var nodeRules = []Rule{
	{
		Code: "pool-size", Severity: schema.Error,
		Summary: "min is above max, or max is zero.",
		Outcome: "CreateNodegroup would fail, after the control plane is built.",
		Fix:     "Keep 0 <= min <= max, with max at least 1.",
	},
	{
		Code: "mixed-architecture", Severity: schema.Error,
		Summary: "A pool's instance types need different node images.",
		Outcome: "CreateNodegroup would fail, after the control plane is built.",
		Fix:     "Split the pool.",
	},
	{
		Code: "disk-too-small", Severity: schema.Error,
		Summary: "The disk is smaller than the node image.",
		Outcome: "EC2 would refuse every launch, and the node group would fail.",
		Fix:     "Raise disk_gb.",
	},
	{
		Code: "reserved-label", Severity: schema.Error,
		Summary: "A node label is in a namespace that Kubernetes, EKS, Karpenter or eksgen keeps.",
		Outcome: "EKS would refuse it, or the kubelet would not start and the group would fail with no word of why.",
		Fix:     "Use a key of your own, such as role or example.com/role.",
	},
	{
		Code: "invalid-user-data", Severity: schema.Error,
		Summary: "The user data is not in a form that the node image runs, or is too large.",
		Outcome: "EKS or EC2 would refuse it, or the node would skip it.",
		Fix:     "Use a script, cloud-config or NodeConfig for AL2023, and TOML for Bottlerocket.",
	},
	{
		Code: "pod-capacity", Severity: schema.Error,
		Summary: "The nodes have fewer pod slots than the add-ons and components need.",
		Outcome: "Pods would stay Pending, and the add-on would time out after 20 minutes.",
		Fix:     "Use larger instance types, more nodes, or prefix delegation.",
	},
	{
		Code: "unschedulable", Severity: schema.Error,
		Summary: "Some pods have no node that they may run on.",
		Outcome: "They would stay Pending, and the install would time out.",
		Fix:     "Keep a node in a pool that they tolerate, or set their pool.",
	},
	{
		Code: "unknown-instance-type", Severity: schema.Warning,
		Summary: "An instance type is not in the catalog.",
		Outcome: "It may be newer than this eksgen. If it does not exist, the node group fails.",
		Fix:     "Check the spelling, or run eksgen doctor.",
	},
	{
		Code: "doubtful-node-setting", Severity: schema.Warning,
		Summary: "A node setting may not do what it says.",
		Outcome: "The node would ignore it, or fail to launch in some accounts.",
		Fix:     "See the message.",
	},
	{
		Code: "unused-max", Severity: schema.Warning,
		Summary: "max is above min, and no autoscaler is installed.",
		Outcome: "The pool stays at min however many pods are Pending.",
		Fix:     "Run eksgen add cluster-autoscaler, or set max to min.",
	},
	{
		Code: "no-device-plugin", Severity: schema.Warning,
		Summary: "A pool has accelerators, and nothing advertises them.",
		Outcome: "The nodes are billed, and pods that ask for a GPU stay Pending.",
		Fix:     "Add the device plugin.",
	},
	{
		Code: "stranded-volume", Severity: schema.Warning,
		Summary: "Pods with volumes run on a pool that may leave a zone without nodes.",
		Outcome: "An EBS volume stays in its zone, so after a node roll its pod may stay Pending.",
		Fix:     "Give the pool one zone, or at least a node for each.",
	},
}
