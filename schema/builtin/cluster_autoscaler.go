package builtin

import (
	"fmt"
	"slices"

	"github.com/eksgen/eksgen/schema"
	"github.com/eksgen/eksgen/schema/catalog"
	"github.com/eksgen/eksgen/schema/model"
)

func clusterAutoscaler() *model.Builtin {
	return &model.Builtin{
		Name: model.ClusterAutoscaler, Summary: "Scales managed pools between their min and max.",
		Namespace: systemNamespace, PodSecurity: "restricted",
		Prepare: prepareClusterAutoscaler, Expand: expandClusterAutoscaler,
	}
}

func prepareClusterAutoscaler(e *model.Environment, c *model.Component) {
	// A pool of fixed size stays the spec's to size, so that raising min and max together works.
	scalable := func(p *model.Pool) bool { return !p.Karpenter && p.Max > p.Min }
	for _, pool := range e.Pools {
		pool.Autoscaled = pool.Autoscaled || scalable(pool)
	}
	if !slices.ContainsFunc(e.Pools, scalable) {
		e.Source.Warn("idle-component", c.Path, "cluster-autoscaler has nothing to scale: no managed pool's max is above its min.", "Raise a pool's max, or remove the component.")
	} else if len(e.KarpenterPools()) > 0 {
		e.Source.Warn("two-autoscalers", c.Path, "cluster-autoscaler and Karpenter will each add a node for a pending pod that fits the pools of both.",
			"Keep one of them, or keep their pools apart with taints.")
	}
	c.Identity.Allow(
		model.Allow("ReadGroups", slices.Concat(
			actions("autoscaling", "DescribeAutoScalingGroups", "DescribeAutoScalingInstances", "DescribeLaunchConfigurations", "DescribeScalingActivities", "DescribeTags"),
			actions("ec2", "DescribeImages", "DescribeInstanceTypes", "DescribeLaunchTemplateVersions", "GetInstanceTypesFromInstanceRequirements"))...).On("*"),
		// It learns the labels and taints of an empty pool from its node group.
		model.Allow("ReadNodeGroups", "eks:DescribeNodegroup").On(e.ARN("eks", "nodegroup/"+e.Cluster.Name+"/*")),
		model.Allow("ScaleOwnGroups", "autoscaling:SetDesiredCapacity", "autoscaling:TerminateInstanceInAutoScalingGroup").On(e.ARN("autoscaling", "autoScalingGroup:*")).
			When("StringEquals", "autoscaling:ResourceTag/"+e.Cluster.Tag(), "owned"),
	)
	e.Network.Calls("autoscaling", "eks")
}

func expandClusterAutoscaler(e *model.Environment, c *model.Component) {
	const nobody = 65534
	setValues(c, dict{
		"autoDiscovery":            dict{"clusterName": text(e.Cluster.Name)},
		"awsRegion":                text(e.Region.Name),
		"image":                    dict{"tag": text(autoscalerImage(e, c))},
		"extraArgs":                dict{"balance-similar-node-groups": yes, "expander": text("least-waste"), "v": number(2)},
		"securityContext":          dict{"runAsUser": number(nobody), "runAsGroup": number(nobody)},
		"containerSecurityContext": restrictedContainer(),
		"resources":                requests("100m", "300Mi"),
	})
	c.Chart.Notes = append(c.Chart.Notes,
		"image.tag follows the cluster's version, as each release embeds that version's scheduler.",
	)
	wireIdentity(e, c, identityKeys{ServiceAccount: "rbac.serviceAccount", PodAnnotations: "podAnnotations"})
	if c.Identity.Mode == schema.StaticKeys {
		for _, key := range []string{accessKeyID, secretAccessKey} {
			c.Chart.Values.Set("extraEnvSecrets."+key, dict{"name": text(c.Identity.Secret), "key": text(key)})
		}
	}
	name := fullname(c, c.Name)
	c.PodSets = []catalog.PodSet{chartPods(name, "", "replicaCount", 1)}
	awaitObject(c, "deployment", name, "")
}

func autoscalerImage(e *model.Environment, c *model.Component) string {
	if tag, known := catalog.Charts()[c.Name].ImageByKubernetes[e.Kubernetes]; known {
		return tag
	}
	tag := "v" + e.Kubernetes.String() + ".0"
	if c.Values.Get("image.tag") == nil {
		e.Source.Warn("unknown-version", c.Path, fmt.Sprintf("eksgen knows no cluster-autoscaler image for Kubernetes %s, and takes %s, which may not exist yet.", e.Kubernetes, tag),
			"Set values.image.tag.")
	}
	return tag
}
