package builtin

import (
	"fmt"
	"strings"

	"github.com/eksgen/eksgen/schema"
	"github.com/eksgen/eksgen/schema/catalog"
	"github.com/eksgen/eksgen/schema/model"
	"github.com/eksgen/eksgen/schema/value"
)

func loadBalancerController() *model.Builtin {
	return &model.Builtin{
		Name: model.LoadBalancerController, Summary: "Makes load balancers for Services and Ingresses.",
		Namespace: systemNamespace, PodSecurity: "restricted",
		Prepare: func(e *model.Environment, c *model.Component) {
			c.Identity.Allow(loadBalancerStatements(e)...)
			e.Network.Calls("elasticloadbalancing")
		},
		Expand: expandLoadBalancerController,
	}
}

func expandLoadBalancerController(e *model.Environment, c *model.Component) {
	setValues(c, dict{
		"clusterName": text(e.Cluster.Name), "region": text(e.Region.Name), "vpcId": e.Network.ID(),
		"defaultTargetType":   text("ip"),
		"defaultTags":         loadBalancerTags(e),
		"keepTLSSecret":       yes,
		"podDisruptionBudget": dict{"maxUnavailable": number(1)},
		"securityContext":     restrictedContainer(),
		"resources":           requests("50m", "128Mi"),
	})
	warnOfUnfitTags(e)
	if e.Network.Isolated {
		setValues(c, dict{"enableWaf": no, "enableWafv2": no})
	}
	if !reachesShield(e) {
		c.Chart.Values["enableShield"] = no
	}
	c.Chart.Notes = append(c.Chart.Notes,
		"region, vpcId: pods cannot reach instance metadata.",
		"keepTLSSecret: an upgrade would make a new CA, and the webhook would refuse Services until it reloaded.",
	)
	wireIdentity(e, c, identityKeys{ServiceAccount: "serviceAccount", PodAnnotations: "podAnnotations"})
	if c.Identity.Mode == schema.StaticKeys {
		c.Chart.Values["envFrom"] = list{dict{"secretRef": dict{"name": text(c.Identity.Secret)}}}
	}
	// Its finalizers would hold every load balancer's Service for ever.
	c.Chart.HoldsCRDs = true
	name := fullname(c, c.Name)
	pods := chartPods(name, "", "replicaCount", 2)
	pods.ManagedOnly = true // it is installed before Karpenter
	c.PodSets = []catalog.PodSet{pods}
	awaitObject(c, "deployment", name, "")
}

func reachesShield(e *model.Environment) bool {
	return e.Region.Partition == "aws" && !e.Network.Isolated
}

// loadBalancerTags are the environment's tags that fit in a comma-separated list of key=value, unquoted in YAML.
func loadBalancerTags(e *model.Environment) dict {
	tags := dict{}
	for key, content := range e.Tags {
		if fitsTagList(key, content) {
			tags[key] = text(content)
		}
	}
	return tags
}

func fitsTagList(key, content string) bool {
	pair := key + "=" + content + " "
	return !strings.Contains(key, "=") && !strings.ContainsAny(pair, ",\"\n") && !strings.Contains(pair, ": ") && !strings.Contains(pair, " #")
}

func warnOfUnfitTags(e *model.Environment) {
	for _, key := range value.Keys(e.Tags) {
		if !fitsTagList(key, e.Tags[key]) {
			e.Source.Warn("untagged-load-balancer", schema.Path{"tags", key},
				fmt.Sprintf("Load balancers will lack the tag %q: their controller takes tags as one unquoted list, which this one would break.", key),
				"Leave out commas, quotes, a colon before a space or at the end, a # after a space, and = in the key.")
		}
	}
}

// loadBalancerStatements follow upstream's policy. Where that accepts any cluster's
// tag, these accept only this cluster's, since environments may share an account.
func loadBalancerStatements(e *model.Environment) []model.Statement {
	const requested, carried = "aws:RequestTag/elbv2.k8s.aws/cluster", "aws:ResourceTag/elbv2.k8s.aws/cluster"
	const service = "elasticloadbalancing"
	cluster := e.Cluster.Name
	elb := func(names ...string) []string { return actions(service, names...) }
	groups, targetGroups := e.ARN("ec2", "security-group/*"), e.ARN(service, "targetgroup/*")
	balancers := []string{targetGroups, e.ARN(service, "loadbalancer/*")}

	// The nodes' group carries no tag of the controller's, so the VPC is the bound. A shared VPC is another account's.
	openNodes := model.Allow("OpenNodePorts", "ec2:AuthorizeSecurityGroupIngress", "ec2:RevokeSecurityGroupIngress").On("*")
	openNodes["Condition"] = dict{"ArnLike": dict{"ec2:Vpc": value.Join(text(e.ARNIn("ec2", e.Region.Name, "*", "vpc/")), e.Network.ID())}}

	statements := []model.Statement{
		model.Allow("CreateServiceLinkedRole", "iam:CreateServiceLinkedRole").On("*").When("StringEquals", "iam:AWSServiceName", service+".amazonaws.com"),
		model.Allow("ReadNetwork", actions("ec2",
			"DescribeAccountAttributes", "DescribeAddresses", "DescribeAvailabilityZones", "DescribeCoipPools", "DescribeInstances",
			"DescribeInternetGateways", "DescribeIpamPools", "DescribeNetworkInterfaces", "DescribeRouteTables", "DescribeSecurityGroups",
			"DescribeSubnets", "DescribeTags", "DescribeVpcPeeringConnections", "DescribeVpcs", "GetCoipPoolUsage", "GetSecurityGroupsForVpc")...).On("*"),
		model.Allow("ReadLoadBalancers", elb(
			"DescribeCapacityReservation", "DescribeListenerAttributes", "DescribeListenerCertificates", "DescribeListeners",
			"DescribeLoadBalancerAttributes", "DescribeLoadBalancers", "DescribeRules", "DescribeSSLPolicies", "DescribeTags",
			"DescribeTargetGroupAttributes", "DescribeTargetGroups", "DescribeTargetHealth", "DescribeTrustStores")...).On("*"),
		model.Allow("ReadCertificates", "acm:DescribeCertificate", "acm:ListCertificates", "cognito-idp:DescribeUserPoolClient",
			"iam:GetServerCertificate", "iam:ListServerCertificates").On("*"),
		openNodes,
		model.Allow("CreateGroups", "ec2:CreateSecurityGroup").On("*"),
		model.Allow("TagNewGroups", "ec2:CreateTags").On(groups).
			When("StringEquals", "ec2:CreateAction", "CreateSecurityGroup").When("StringEquals", requested, cluster),
		model.Allow("RetagOwnGroups", "ec2:CreateTags", "ec2:DeleteTags").On(groups).When("Null", requested, "true").When("StringEquals", carried, cluster),
		model.Allow("ChangeOwnGroups", "ec2:AuthorizeSecurityGroupIngress", "ec2:DeleteSecurityGroup", "ec2:RevokeSecurityGroupIngress").On("*").
			When("StringEquals", carried, cluster),
		model.Allow("CreateLoadBalancers", elb("CreateLoadBalancer", "CreateTargetGroup")...).On("*").When("StringEquals", requested, cluster),
		model.Allow("TagNewLoadBalancers", elb("AddTags")...).On(balancers...).
			When("StringEquals", service+":CreateAction", "CreateLoadBalancer", "CreateTargetGroup").When("StringEquals", requested, cluster),
		model.Allow("RetagOwnLoadBalancers", elb("AddTags", "RemoveTags")...).On(balancers...).When("Null", requested, "true").When("StringEquals", carried, cluster),
		model.Allow("ChangeOwnLoadBalancers", elb(
			"DeleteLoadBalancer", "DeleteTargetGroup", "ModifyCapacityReservation", "ModifyIpPools", "ModifyListenerAttributes",
			"ModifyLoadBalancerAttributes", "ModifyTargetGroup", "ModifyTargetGroupAttributes", "SetIpAddressType", "SetSecurityGroups", "SetSubnets")...).On("*").
			When("StringEquals", carried, cluster),
		model.Allow("ChangeListeners", elb(
			"AddListenerCertificates", "CreateListener", "CreateRule", "DeleteListener", "DeleteRule", "ModifyListener", "ModifyRule",
			"RemoveListenerCertificates", "SetRulePriorities", "SetWebAcl")...).On("*").When("StringEquals", "aws:RequestedRegion", e.Region.Name),
		model.Allow("TagListeners", elb("AddTags", "RemoveTags")...).On(e.ARN(service, "listener/*"), e.ARN(service, "listener-rule/*")),
		// A TargetGroupBinding may name a group made elsewhere.
		model.Allow("RegisterTargets", elb("DeregisterTargets", "RegisterTargets")...).On(targetGroups),
	}
	if !e.Network.Isolated {
		firewall := []string{"AssociateWebACL", "DisassociateWebACL", "GetWebACL", "GetWebACLForResource"}
		statements = append(statements, model.Allow("AttachFirewalls", append(actions("waf-regional", firewall...), actions("wafv2", firewall...)...)...).On("*"))
	}
	if reachesShield(e) {
		statements = append(statements, model.Allow("Shield", actions("shield", "CreateProtection", "DeleteProtection", "DescribeProtection", "GetSubscriptionState")...).On("*"))
	}
	return statements
}
