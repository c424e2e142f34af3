package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/eksgen/eksgen/schema"
	"github.com/eksgen/eksgen/schema/catalog"
	"github.com/eksgen/eksgen/schema/model"
	"github.com/eksgen/eksgen/schema/prose"
	"github.com/eksgen/eksgen/schema/value"
)

const (
	maxInstanceTypes = 20
	imageDiskGB      = 20
	// The default quotas of an account.
	usualGroupSize      = 450
	usualSecurityGroups = 5
)

var (
	isInstanceType        = pattern(`[a-z][a-z0-9-]*\d[a-z0-9-]*\.[a-z0-9-]+`)
	isInstanceFamily      = pattern(`[a-z][a-z0-9-]*\d[a-z0-9-]*`)
	isAL2023Release       = pattern(`1\.\d+\.\d+-\d{8}`)
	isAL2023Alias         = pattern(`v?\d{8}`)
	isBottlerocketAlias   = pattern(`v?\d+\.\d+\.\d+`)
	isBottlerocketRelease = pattern(`\d+\.\d+\.\d+-[0-9a-f]{8}`)
)

func checkPools(e *model.Environment) {
	for _, p := range e.Pools {
		if e.Source.Readable(p.Path.To("provisioner")) {
			checkProvisioner(e, p)
			checkInstanceTypes(e, p)
		}
		checkPoolSize(e, p)
		checkImage(e, p)
		checkNodeLabels(e, p)
		checkTaints(e, p)
		checkUserData(e, p)
		checkKubelet(e, p)
		checkSecurityGroups(e, p)
		checkAttachments(e, p.Path.To("policies"), p.Spec.Policies, p.Policies)
		checkDevicePlugin(e, p)
	}
}

func checkProvisioner(e *model.Environment, p *model.Pool) {
	if len(p.Spec.Capacity) == 0 || !p.Karpenter && len(p.Spec.Capacity) > 1 {
		e.Source.Error("invalid-value", p.Path.To("capacity"), fmt.Sprintf("%s lists %d kinds of capacity. A managed node group has exactly one, and a Karpenter pool one or both.", p.Path.To("capacity"), len(p.Spec.Capacity)), "Use on-demand or spot, with a pool for each.")
	}
	if !p.Karpenter {
		refuseKeys(e, p.Path, "this pool is a managed node group, not provisioner: karpenter", "karpenter")
		return
	}
	refuseKeys(e, p.Path, "Karpenter keeps no minimum, and starts nodes only for Pending pods", "min")
	if e.Builtin(model.Karpenter) == nil && readable(e, "components") {
		e.Source.Reject("missing-component", p.Path.To("provisioner"), fmt.Sprintf("The pool %s is Karpenter's, and the built-in karpenter is not installed, so it would never have a node.", p.Name), "Run eksgen add karpenter.")
	}
}

func checkPoolSize(e *model.Environment, p *model.Pool) {
	lower, upper := p.Path.To("min"), p.Path.To("max")
	switch {
	case !e.Source.Readable(lower) || !e.Source.Readable(upper):
	case p.Max == 0 && !p.Karpenter:
		e.Source.Error("pool-size", upper, fmt.Sprintf("The pool %s has max 0. CreateNodegroup needs at least 1, and would fail after the control plane is built.", p.Name), "For an empty pool use min: 0 and max: 1, or drop it with enabled: false.")
	case p.Karpenter:
	case p.Min > p.Max:
		e.Source.Error("pool-size", e.Source.Blame(lower, upper), fmt.Sprintf("The pool %s has min %d above max %d. CreateNodegroup would fail, after the control plane is built.", p.Name, p.Min, p.Max), "Lower min, or raise max.")
	case p.Max > usualGroupSize:
		e.Source.Warn("doubtful-node-setting", upper, fmt.Sprintf("EKS refuses a node group of more than %d nodes unless the account's quota was raised.", usualGroupSize), "Split the pool, or raise the quota.")
	case p.Max > p.Min && !p.Autoscaled && readable(e, "components"):
		fix := "Run eksgen add cluster-autoscaler, or set max to min."
		if p.Min == 0 { // max cannot be
			fix = "Run eksgen add cluster-autoscaler, or raise min."
		}
		e.Source.Warn("unused-max", upper, fmt.Sprintf("The pool %s stays at %s however many pods are Pending: no autoscaler is installed to take it to %d.", p.Name, prose.Count(p.Min, "node"), p.Max), fix)
	}
	if roll := p.Spec.MaxUnavailable; !roll.Percent && p.Max > 0 && roll.Amount > p.Max {
		e.Source.Warn("doubtful-node-setting", p.Path.To("max_unavailable"), fmt.Sprintf("max_unavailable is %d and the pool has %s at most, so a roll would take them all at once.", roll.Amount, prose.Count(p.Max, "node")), "Lower it.")
	}
}

func checkInstanceTypes(e *model.Environment, p *model.Pool) {
	list := p.Path.To("instance_types")
	if len(p.Types) > maxInstanceTypes && !p.Karpenter {
		e.Source.Error("invalid-value", list, fmt.Sprintf("The pool lists %d instance types, and CreateNodegroup takes %d at most.", len(p.Types), maxInstanceTypes), "Drop some.")
	}
	var sure []*catalog.InstanceType // whose architecture is not a guess
	for i, t := range p.Types {
		at := list.Item(i)
		family, _, sized := strings.Cut(t.Name, ".")
		familyKnown := t.Known || catalog.Families()[family] != nil
		switch {
		case !t.Known && !isInstanceType(t.Name) && !isInstanceFamily(t.Name):
			invalid(e.Source, at, t.Name, "EC2 has no type of that form", "Use family.size in lowercase, such as "+nearestType(t.Name)+".")
			continue
		case !sized && !p.Karpenter:
			invalid(e.Source, at, t.Name, "it is a family, which only a Karpenter pool takes", "Add a size, such as "+t.Name+".large.")
		case !p.Karpenter && slices.Index(p.Spec.InstanceTypes, t.Name) < i:
			invalid(e.Source, at, t.Name, "it is listed twice, which Auto Scaling refuses", "List each type once.")
		case !familyKnown || sized && !t.Known:
			e.Source.Warn("unknown-instance-type", at, fmt.Sprintf("%s is not in eksgen's catalog, so its pods are not counted, and its name decides that it is %s. If it is not simply newer, its nodes never launch.", t.Name, t.Arch), fmt.Sprintf("The nearest known type is %s. eksgen doctor asks EC2.", nearestType(t.Name)))
		case t.Known && !t.Spot && !p.OnDemand() && p.Spot():
			e.Source.Warn("doubtful-node-setting", at, fmt.Sprintf("By eksgen's catalog, %s is not sold as Spot, so its launches would fail.", t.Name), "Use another type, or capacity: on-demand.")
		}
		if familyKnown {
			sure = append(sure, t)
		}
	}
	if len(sure) > 0 && !p.Karpenter {
		checkOneImage(e, p, sure)
	}
}

func nearestType(name string) string {
	nearest, _ := schema.Nearest(strings.ToLower(name), value.Keys(catalog.InstanceTypes()))
	return nearest
}

// checkOneImage checks that one image can boot all of a node group's types.
func checkOneImage(e *model.Environment, p *model.Pool, types []*catalog.InstanceType) {
	at, first := p.Path.To("instance_types"), types[0]
	if i := slices.IndexFunc(types, func(t *catalog.InstanceType) bool { return t.Arch != first.Arch }); i >= 0 {
		e.Source.Error("mixed-architecture", at, fmt.Sprintf("%s is %s and %s is %s, and a node group has one image. CreateNodegroup would fail, after the control plane is built.", first.Name, first.Arch, types[i].Name, types[i].Arch), "Use a pool for each architecture.")
		return
	}
	switch nvidia, neuron := p.Has(catalog.Nvidia), p.Has(catalog.Neuron); {
	case nvidia && neuron:
		e.Source.Error("mixed-architecture", at, "The pool mixes NVIDIA and Neuron types, and no image has the drivers of both.", "Use a pool for each.")
	case (nvidia || neuron) && slices.ContainsFunc(types, func(t *catalog.InstanceType) bool { return t.Accelerator == "" }):
		e.Source.Warn("doubtful-node-setting", at, fmt.Sprintf("The pool mixes types with and without accelerators under the image %s. EKS may refuse that, and any node may come up without one.", p.AMIType), "Use a pool for each.")
	}
}

func checkImage(e *model.Environment, p *model.Pool) {
	if !e.Source.Readable(p.Path.To("os")) {
		return
	}
	switch at := p.Path.To("disk_gb"); {
	case p.Spec.DiskGB >= imageDiskGB:
	case p.Bottlerocket():
		e.Source.Warn("doubtful-node-setting", at, fmt.Sprintf("%d GiB is less than Bottlerocket's own data volume of %d. EC2 may refuse it, and a few images would fill it.", p.Spec.DiskGB, imageDiskGB), fmt.Sprintf("Use %d or more.", imageDiskGB))
	default:
		e.Source.Error("disk-too-small", at, fmt.Sprintf("%d GiB is smaller than the AL2023 image, which is %d. EC2 would refuse every launch, and the node group would fail.", p.Spec.DiskGB, imageDiskGB), fmt.Sprintf("Use %d or more.", imageDiskGB))
	}
	switch at, release := p.Path.To("ami"), p.Spec.AMI; {
	case release == "":
	case release == "latest":
		e.Source.Error("unpinned-version", at, "ami is latest, which names no one release.", "Leave ami out, and nodes take the latest image when they are made or upgraded; or pin a release.")
	case p.Karpenter && (p.Bottlerocket() && isBottlerocketAlias(release) || !p.Bottlerocket() && isAL2023Alias(release)):
	case p.Bottlerocket() && !isBottlerocketRelease(release):
		invalid(e.Source, at, release, "it names no release of Bottlerocket, so no image would be found", "Use the form 1.50.0-1a2b3c4d, as in the SSM parameter image_version.")
	case p.Bottlerocket():
	case !isAL2023Release(release):
		invalid(e.Source, at, release, "it names no release of AL2023, so no image would be found", fmt.Sprintf("Use the form %s.0-20260801, as in the SSM parameter release_version.", e.Kubernetes))
	case !strings.HasPrefix(release, e.Kubernetes.String()+".") && readable(e, "kubernetes"):
		invalid(e.Source, at, release, fmt.Sprintf("EKS refuses a release for another version than the cluster's %s", e.Kubernetes), fmt.Sprintf("Pin a release that starts with %s., or remove the pin.", e.Kubernetes))
	}
}

func checkSecurityGroups(e *model.Environment, p *model.Pool) {
	at, groups := p.Path.To("security_groups"), p.Spec.SecurityGroups
	for i, id := range groups {
		checkID(e, at.Item(i), id, "sg")
	}
	switch {
	case len(groups) >= usualSecurityGroups:
		e.Source.Warn("doubtful-node-setting", at, fmt.Sprintf("With the cluster's own, nodes get %d security groups. EC2 refuses more than %d unless the account's quota was raised.", len(groups)+1, usualSecurityGroups), "Merge groups, or raise the quota.")
	case len(groups) > 0 && e.Network.ExistingVPC == "" && readable(e, "network"):
		e.Source.Warn("doubtful-node-setting", at, "A security group belongs to one VPC, and eksgen makes this one. Until it exists, these groups are another VPC's, and nodes would not launch.", "Add them after the first deploy.")
	}
}

func checkDevicePlugin(e *model.Environment, p *model.Pool) {
	// Bottlerocket's images bring their own plugins.
	if p.Bottlerocket() || !p.Has(catalog.Nvidia) && !p.Has(catalog.Neuron) || !readable(e, "addons", "components") {
		return
	}
	what, words, fix := "NVIDIA GPUs", []string{"nvidia", "gpu-operator"}, "Run eksgen add nvidia-device-plugin, or use os: bottlerocket, which has it built in."
	if !p.Has(catalog.Nvidia) {
		what, words, fix = "Neuron devices", []string{"neuron"}, "Add AWS's neuron-helm-chart as a component."
	}
	for _, c := range e.Components {
		if slices.ContainsFunc(words, func(word string) bool { return strings.Contains(c.Name+" "+c.Spec.Chart, word) }) {
			return
		}
	}
	e.Source.Warn("no-device-plugin", p.Path.To("instance_types"), fmt.Sprintf("The pool %s has %s, and no device plugin advertises them. Its nodes would be billed while pods that ask for one stay Pending.", p.Name, what), fix)
}
