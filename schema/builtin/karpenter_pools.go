package builtin

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/eksgen/eksgen/schema/catalog"
	"github.com/eksgen/eksgen/schema/model"
	"github.com/eksgen/eksgen/schema/value"
)

func nodePool(e *model.Environment, c *model.Component, pool *model.Pool) dict {
	template := dict{
		"nodeClassRef": dict{"group": text("karpenter.k8s.aws"), "kind": text("EC2NodeClass"), "name": text(pool.Name)},
		"requirements": list{instanceRequirement(e, pool), requirement("karpenter.sh/capacity-type", texts(pool.Spec.Capacity...))},
	}
	for _, taint := range pool.Spec.Taints {
		fields := dict{"key": text(taint.Key), "effect": text(taint.Effect)}
		if taint.Value != "" {
			fields["value"] = text(taint.Value)
		}
		taints, _ := template["taints"].(list)
		template["taints"] = append(taints, fields)
	}
	users := e.ExpandMap(pool.Spec.Karpenter.NodePool, pool.Path.To("karpenter", "node_pool"))
	// Replacing these lists would drop the pool's own types, capacity and taints without a word.
	for _, key := range []string{"requirements", "taints"} {
		if more, ok := users.Get("template.spec." + key).(list); ok {
			own, _ := template[key].(list)
			users.Set("template.spec."+key, joinBy("key", own, more))
		}
	}
	spec := dict{
		"template": dict{"metadata": dict{"labels": value.TextMap(pool.Labels)}, "spec": template},
		"limits":   nodeLimits(e, c, pool, users),
		"disruption": dict{
			"consolidationPolicy": text("WhenEmptyOrUnderutilized"), "consolidateAfter": text("10m"),
			"budgets": list{dict{"nodes": text(pool.Spec.MaxUnavailable.String())}},
		},
	}
	return object("karpenter.sh/v1", "NodePool", "", pool.Name, dict{"spec": value.Merge(spec, users)})
}

func isFamily(name string) bool { return !strings.Contains(name, ".") }

// instanceRequirement is a single one, since a node must meet them all: beside exact types, a family is spelled out.
func instanceRequirement(e *model.Environment, pool *model.Pool) dict {
	names := pool.Spec.InstanceTypes
	if !slices.ContainsFunc(names, func(name string) bool { return !isFamily(name) }) {
		return requirement("karpenter.k8s.aws/instance-family", texts(names...))
	}
	var types []string
	for i, name := range names {
		switch {
		case !isFamily(name):
			types = append(types, name)
		case catalog.Families()[name] == nil:
			e.Source.Error("invalid-value", pool.Path.To("instance_types").Item(i),
				fmt.Sprintf("Beside exact types a family has to be spelled out, and eksgen does not know the sizes of %s.", name), "List only families, or only types.")
		default:
			for member := range catalog.InstanceTypes() {
				if catalog.Covers(name, member) {
					types = append(types, member)
				}
			}
		}
	}
	slices.Sort(types)
	return requirement("node.kubernetes.io/instance-type", texts(slices.Compact(types)...))
}

// nodeLimits bounds a pool by max. Karpenter counts nodes only between batches of
// pods, but processors within one too, so those are bounded where the sizes are known.
func nodeLimits(e *model.Environment, c *model.Component, pool *model.Pool, users dict) dict {
	limits := dict{"nodes": number(pool.Max)}
	if users["replicas"] != nil { // a pool of fixed size takes no other limit
		return limits
	}
	largest := 0
	for _, instanceType := range pool.Types {
		if !instanceType.Known {
			if catalog.Older(c.Spec.Version, "1.11.0") && users.Get("limits.cpu") == nil {
				e.Source.Warn("unused-max", pool.Path.To("max"), "Karpenter counts nodes against a limit only from 1.11, so nothing bounds this pool.",
					"Use a newer Karpenter, or set karpenter.node_pool.limits.cpu.")
			}
			return limits
		}
		largest = max(largest, instanceType.VCPUs)
	}
	limits["cpu"] = number(largest * pool.Max)
	return limits
}

func nodeClass(e *model.Environment, pool *model.Pool) dict {
	var subnets, disks list
	for _, zone := range pool.Zones {
		subnets = append(subnets, dict{"id": zone.SubnetID()})
	}
	groups := list{dict{"id": model.ClusterSecurityGroup}}
	for _, id := range pool.Spec.SecurityGroups {
		groups = append(groups, dict{"id": text(id)})
	}
	for _, disk := range pool.Disks() {
		const bottlerocketOSGiB = 4 // Karpenter cannot take the size from the image
		mapping, size := dict{"deviceName": text(disk.Device)}, bottlerocketOSGiB
		if disk.SizeGB > 0 {
			mapping["rootVolume"], size = yes, disk.SizeGB // the kubelet's, by which Karpenter reckons a node's storage
		}
		mapping["ebs"] = dict{
			"volumeSize": text(strconv.Itoa(size) + "Gi"), "volumeType": text("gp3"),
			"encrypted": yes, "kmsKeyID": e.Key(model.VolumesKey).ARN, "deleteOnTermination": yes,
		}
		disks = append(disks, mapping)
	}
	family := "AL2023"
	if pool.Bottlerocket() {
		family = "Bottlerocket"
	}
	spec := dict{
		"amiFamily":                  text(family),
		"amiSelectorTerms":           list{dict{"alias": text(pool.Spec.OS + "@" + imageVersion(pool))}},
		"instanceProfile":            text(pool.Role.Name),
		"subnetSelectorTerms":        subnets,
		"securityGroupSelectorTerms": groups,
		"associatePublicIPAddress":   no,
		"blockDeviceMappings":        disks,
		"metadataOptions":            dict{"httpEndpoint": text("enabled"), "httpTokens": text("required"), "httpPutResponseHopLimit": number(1)},
		"tags":                       value.TextMap(e.TagsWith(map[string]string{model.PoolTag: pool.Name})),
	}
	kubelet, userData := e.KarpenterBoot(pool)
	if kubelet["maxPods"] == nil && e.DelegatesPrefixes() {
		kubelet["maxPods"] = number(prefixMaxPods(pool))
	}
	if len(kubelet) > 0 {
		spec["kubelet"] = kubelet
	}
	if userData != "" {
		spec["userData"] = text(userData)
	}
	at := pool.Path.To("karpenter", "node_class")
	users := e.ExpandMap(pool.Spec.Karpenter.NodeClass, at)
	if e.Spec.Protect && pool.Spec.AMI == "" && users["amiSelectorTerms"] == nil {
		e.Source.Warn("unpinned-image", pool.Path, "Without ami, Karpenter replaces this pool's nodes whenever AWS publishes an image, with no deploy and no trial in another environment.",
			"Set ami to a release that another environment has run.")
	}
	if users["role"] != nil {
		e.Source.Error("conflicting-keys", at.To("role"), "The pool has an instance profile of its own, and an EC2NodeClass takes a role or a profile.", "Remove role, and give the pool policies instead.")
	}
	return object("karpenter.k8s.aws/v1", "EC2NodeClass", "", pool.Name, dict{"spec": value.Merge(spec, users)})
}

// imageVersion turns a release as node groups spell it (1.35.2-20260801, or 1.50.0-0a1b2c3d for Bottlerocket) into an alias's version.
func imageVersion(pool *model.Pool) string {
	if pool.Spec.AMI == "" {
		return "latest"
	}
	version, date, both := strings.Cut(pool.Spec.AMI, "-")
	if both && !pool.Bottlerocket() {
		version = date
	}
	return "v" + strings.TrimPrefix(version, "v")
}

// prefixMaxPods is what a node group would work out, and Karpenter does not: it counts single addresses.
func prefixMaxPods(pool *model.Pool) int {
	pods := catalog.SmallNodePods
	for _, t := range pool.Types {
		switch {
		case !t.Known:
		case t.TakesPrefixes():
			pods = min(pods, t.PrefixPods())
		default:
			pods = min(pods, t.MaxPods)
		}
	}
	return pods
}
