package builtin

import (
	"github.com/eksgen/eksgen/schema/catalog"
	"github.com/eksgen/eksgen/schema/model"
	"github.com/eksgen/eksgen/schema/value"
)

func karpenter() *model.Builtin {
	return &model.Builtin{
		Name: model.Karpenter, Summary: "Launches the nodes of pools with provisioner: karpenter.",
		Namespace: systemNamespace, PodSecurity: "restricted",
		Prepare: func(e *model.Environment, c *model.Component) {
			c.Identity.Allow(karpenterStatements(e)...)
			e.Network.Calls("eks", "sqs", "ssm")
		},
		Expand: expandKarpenter,
	}
}

func expandKarpenter(e *model.Environment, c *model.Component) {
	if catalog.Older(c.Spec.Version, "1.0.0") {
		e.Source.Error("chart-incompatible", c.Path.To("version"), "eksgen writes Karpenter's v1 objects, which need 1.0 or later.", "Use a newer version.")
	}
	// Helm never upgrades the CRDs in the main chart, but skips those that exist.
	crds := c.NewRelease("-crd")
	crds.Repository, crds.Chart, crds.Version, crds.HoldsCRDs = c.Chart.Repository, "karpenter-crd", c.Chart.Version, true
	c.Before = []*model.Release{crds}

	replicas := min(2, max(1, managedNodesFor(e, c)))
	setValues(c, dict{
		"replicas": number(replicas),
		"settings": dict{
			"clusterName": text(e.Cluster.Name), "interruptionQueue": text(e.InterruptionQueue().Name),
			"eksControlPlane": yes, "isolatedVPC": value.Bool(e.Network.Isolated),
		},
		"topologySpreadConstraints": spreadOut(podsOf(c)),
		"controller":                dict{"resources": requests("250m", "512Mi")},
	})
	if e.CNIHas("AWS_VPC_K8S_CNI_CUSTOM_NETWORK_CFG") { // pods then get no address from a node's first interface
		c.Chart.Values.Set("settings.reservedENIs", text("1"))
	}
	c.Chart.Notes = append(c.Chart.Notes,
		"topologySpreadConstraints: the chart's own can leave a replica Pending when a zone has no node for it.",
	)
	wireIdentity(e, c, identityKeys{ServiceAccount: "serviceAccount", PodAnnotations: "podAnnotations", Env: "controller.env"})
	name := fullname(c, c.Name)
	pods := chartPods(name, "", "replicas", replicas)
	pods.OnePerNode, pods.ManagedOnly = true, true
	pods.Tolerations = []catalog.Toleration{{Key: criticalAddonsOnly, Operator: "Exists"}}
	c.PodSets = []catalog.PodSet{pods}
	awaitObject(c, "deployment", name, "")

	pools := e.KarpenterPools()
	if len(pools) == 0 {
		e.Source.Warn("idle-component", c.Path, "Karpenter has no pool, and so no node role that it may launch instances with.", "Add a pool with provisioner: karpenter, or remove the component.")
	}
	for _, pool := range pools {
		c.Manifests = append(c.Manifests, nodeClass(e, pool), nodePool(e, c, pool))
		awaitObject(c, "ec2nodeclass.karpenter.k8s.aws", pool.Name, "Ready")
		awaitObject(c, "nodepool.karpenter.sh", pool.Name, "Ready")
	}
}

const criticalAddonsOnly = "CriticalAddonsOnly"

// managedNodesFor counts the nodes that are sure to take Karpenter's pods, which keep to one a node.
func managedNodesFor(e *model.Environment, c *model.Component) (nodes int) {
	if c.Pool != nil {
		return c.Pool.Min
	}
	for _, pool := range e.Pools {
		open := true
		for _, taint := range pool.Spec.Taints {
			open = open && (taint.Key == criticalAddonsOnly || !taint.Repels())
		}
		if open && !pool.Karpenter {
			nodes += pool.Min
		}
	}
	return nodes
}

// karpenterStatements follow upstream's policy, less the right to write instance profiles: each pool has its own already.
func karpenterStatements(e *model.Environment) []model.Statement {
	ec2 := func(kinds ...string) (arns []string) {
		for _, kind := range kinds {
			arns = append(arns, e.ARNIn("ec2", e.Region.Name, "*", kind+"/*"))
		}
		return arns
	}
	owned := func(tags string, s model.Statement) model.Statement {
		return s.When("StringEquals", tags+e.Cluster.Tag(), "owned").When("StringLike", tags+"karpenter.sh/nodepool", "*")
	}
	const carried, requested, clusterTag = "aws:ResourceTag/", "aws:RequestTag/", "eks:eks-cluster-name"
	launch := []string{"ec2:CreateFleet", "ec2:RunInstances"}
	made := ec2("fleet", "instance", "launch-template", "network-interface", "spot-instances-request", "volume")
	statements := []model.Statement{
		model.Allow("LaunchFrom", launch...).On(append(ec2("capacity-reservation", "placement-group", "security-group", "subnet"),
			e.ARNIn("ec2", e.Region.Name, "", "image/*"), e.ARNIn("ec2", e.Region.Name, "", "snapshot/*"))...),
		owned(carried, model.Allow("LaunchFromOwnTemplates", launch...).On(ec2("launch-template")...)),
		owned(requested, model.Allow("CreateTagged", "ec2:CreateFleet", "ec2:CreateLaunchTemplate", "ec2:RunInstances").On(made...)).
			When("StringEquals", requested+clusterTag, e.Cluster.Name),
		owned(requested, model.Allow("TagOnCreation", "ec2:CreateTags").On(made...)).
			When("StringEquals", requested+clusterTag, e.Cluster.Name).When("StringEquals", "ec2:CreateAction", "CreateFleet", "CreateLaunchTemplate", "RunInstances"),
		owned(carried, model.Allow("NameOwnInstances", "ec2:CreateTags").On(ec2("instance")...)).
			When("StringEqualsIfExists", requested+clusterTag, e.Cluster.Name).When("ForAllValues:StringEquals", "aws:TagKeys", "Name", clusterTag, "karpenter.sh/nodeclaim"),
		owned(carried, model.Allow("DeleteOwn", "ec2:DeleteLaunchTemplate", "ec2:TerminateInstances").On(ec2("instance", "launch-template")...)),
		model.Allow("ReadRegion", actions("ec2",
			"DescribeCapacityReservations", "DescribeImages", "DescribeInstanceStatus", "DescribeInstanceTypeOfferings", "DescribeInstanceTypes", "DescribeInstances",
			"DescribeLaunchTemplates", "DescribePlacementGroups", "DescribeSecurityGroups", "DescribeSpotPriceHistory", "DescribeSubnets")...).On("*").
			When("StringEquals", "aws:RequestedRegion", e.Region.Name),
		model.Allow("FindImages", "ssm:GetParameter").On(e.ARNIn("ssm", e.Region.Name, "", "parameter/aws/service/*")),
		model.Allow("ReadPrices", "pricing:GetProducts").On("*"),
		// It looks for profiles of its own making before it lets an EC2NodeClass go.
		model.Allow("ListProfiles", "iam:ListInstanceProfiles").On("*"),
		model.Allow("ReadProfiles", "iam:GetInstanceProfile").On(e.IAMARN("instance-profile/*")),
		model.Allow("ReadCluster", "eks:DescribeCluster").On(e.Cluster.ARN),
		model.Allow("ReadInterruptions", "sqs:DeleteMessage", "sqs:GetQueueUrl", "sqs:ReceiveMessage").On(e.InterruptionQueue().ARN),
	}
	var roles []string
	for _, pool := range e.KarpenterPools() {
		roles = append(roles, pool.Role.ARN)
	}
	if roles != nil {
		services := []string{"ec2.amazonaws.com"}
		if domain := e.ServiceDomain("ec2"); domain != "amazonaws.com" {
			services = append(services, "ec2."+domain)
		}
		statements = append(statements, model.Allow("PassNodeRoles", "iam:PassRole").On(roles...).When("StringEquals", "iam:PassedToService", services...))
	}
	// It launches without Auto Scaling, so the key is used in its own name.
	return append(statements, model.VolumeKeyStatements(e.Key(model.VolumesKey).ARN)...)
}
