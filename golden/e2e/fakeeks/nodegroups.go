package fakeeks

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/eks"
	"github.com/aws/aws-sdk-go-v2/service/eks/types"
)

type nodegroup struct {
	types.Nodegroup
	id            string
	subnets       []Subnet
	launchFailure string // what Auto Scaling's activity says
}

// nodegroupOutput is the answer to creating, describing and deleting a node group.
type nodegroupOutput struct{ Nodegroup types.Nodegroup }

func (g *nodegroup) showing(status types.NodegroupStatus) *nodegroupOutput {
	out := &nodegroupOutput{g.Nodegroup}
	out.Nodegroup.Status = status
	return out
}

func (s *Server) routeNodegroups() {
	const groups = "/clusters/{cluster}/node-groups"
	route(s, "CreateNodegroup", "POST "+groups, s.createNodegroup)
	route(s, "ListNodegroups", "GET "+groups, func(c *call, _ *noBody) (*eks.ListNodegroupsOutput, error) {
		names, next := page(s, c, sortedKeys(c.cluster.nodegroups))
		return &eks.ListNodegroupsOutput{Nodegroups: names, NextToken: next}, nil
	})
	route(s, "DescribeNodegroup", "GET "+groups+"/{name}", onNodegroup(func(_ *call, g *nodegroup, _ *noBody) (*nodegroupOutput, error) {
		return g.showing(g.Status), nil
	}))
	route(s, "UpdateNodegroupConfig", "POST "+groups+"/{name}/update-config", onNodegroup(s.updateNodegroupConfig))
	route(s, "UpdateNodegroupVersion", "POST "+groups+"/{name}/update-version", onNodegroup(s.updateNodegroupVersion))
	route(s, "DeleteNodegroup", "DELETE "+groups+"/{name}", onNodegroup(s.deleteNodegroup))
}

// onMember makes a handler of one that acts on the cluster's member that the path names.
func onMember[Member, In, Out any](kind string, members func(*cluster) map[string]*Member, handle func(*call, *Member, *In) (*Out, error)) func(*call, *In) (*Out, error) {
	return func(c *call, in *In) (*Out, error) {
		member := members(c.cluster)[c.PathValue("name")]
		if member == nil {
			return nil, notFound("No %s found for name: %s.", kind, c.PathValue("name"))
		}
		return handle(c, member, in)
	}
}

func onNodegroup[In, Out any](handle func(*call, *nodegroup, *In) (*Out, error)) func(*call, *In) (*Out, error) {
	return onMember("node group", func(cl *cluster) map[string]*nodegroup { return cl.nodegroups }, handle)
}

func (s *Server) createNodegroup(c *call, in *eks.CreateNodegroupInput) (*nodegroupOutput, error) {
	cl, name := c.cluster, aws.ToString(in.NodegroupName)
	version := cmp.Or(in.Version, cl.Version)
	scaling := cmp.Or(in.ScalingConfig, &types.NodegroupScalingConfig{MinSize: new(int32(1)), DesiredSize: new(int32(2)), MaxSize: new(int32(2))})
	switch {
	case name == "" || len(name) > 63 || in.NodeRole == nil:
		return nil, invalid("nodeRole and a nodegroupName of at most 63 characters are required")
	case cl.nodegroups[name] != nil:
		return nil, inUse("NodeGroup already exists with name %s and cluster name %s", name, *cl.Name)
	case *version != *cl.Version:
		return nil, invalid("Nodegroup Kubernetes version should be equal to Cluster kubernetes version %s or NodeGroup Kubernetes version should be null", *cl.Version)
	case in.LaunchTemplate != nil && in.DiskSize != nil:
		return nil, invalid("Disk size must be specified within the launch template.")
	}
	if err := cmp.Or(checkScaling(scaling), checkLabels(in.Labels), s.checkRole(c, *in.NodeRole, "ec2.amazonaws.com", "AmazonEKSWorkerNodePolicy")); err != nil {
		return nil, err
	}
	subnets, err := s.subnets(c, in.Subnets)
	if err != nil {
		return nil, err
	}
	template, err := s.launchTemplate(c, in.LaunchTemplate)
	if err != nil {
		return nil, err
	}
	if template.InstanceType != "" && len(in.InstanceTypes) > 0 {
		return nil, refuse("InvalidRequestException", "Cannot specify instance types in both the launch template and the node group")
	}

	id := s.nextID()
	g := &nodegroup{id: id, subnets: subnets, Nodegroup: types.Nodegroup{
		NodegroupName:    &name,
		NodegroupArn:     new(c.arn("nodegroup", *cl.Name, name, id)),
		ClusterName:      cl.Name,
		Status:           types.NodegroupStatusActive,
		CreatedAt:        now(),
		Version:          version,
		ReleaseVersion:   cmp.Or(in.ReleaseVersion, latestRelease(*version)),
		AmiType:          cmp.Or(in.AmiType, types.AMITypesAl2023X8664Standard),
		CapacityType:     cmp.Or(in.CapacityType, types.CapacityTypesOnDemand),
		InstanceTypes:    in.InstanceTypes,
		LaunchTemplate:   template.specification(),
		NodeRole:         in.NodeRole,
		Subnets:          in.Subnets,
		ScalingConfig:    scaling,
		UpdateConfig:     cmp.Or(in.UpdateConfig, &types.NodegroupUpdateConfig{MaxUnavailable: new(int32(1))}),
		NodeRepairConfig: in.NodeRepairConfig,
		Labels:           in.Labels,
		Taints:           in.Taints,
		Tags:             in.Tags,
		Health:           &types.NodegroupHealth{Issues: []types.Issue{}},
		Resources:        &types.NodegroupResources{AutoScalingGroups: []types.AutoScalingGroup{{Name: new("eks-" + name + "-" + id)}}},
	}}
	if in.LaunchTemplate == nil {
		g.DiskSize = cmp.Or(in.DiskSize, new(int32(20)))
	}
	if len(g.InstanceTypes) == 0 && template.InstanceType == "" {
		g.InstanceTypes = []string{"t3.medium"}
	}
	issue, err := s.launch(c, g, template)
	if err != nil {
		return nil, err
	}
	if issue != nil {
		g.Status, g.Health.Issues = types.NodegroupStatusCreateFailed, []types.Issue{*issue}
	}
	cl.nodegroups[name] = g
	if cl.entries[*g.NodeRole] == nil {
		s.addEntry(cl, types.AccessEntry{PrincipalArn: g.NodeRole, Type: new("EC2_LINUX")})
	}
	s.record(c, &name, version)
	return g.showing(types.NodegroupStatusCreating), s.registerNodes(cl, g)
}

func latestRelease(version string) *string { return new(version + ".0-20270101") }

func checkScaling(scaling *types.NodegroupScalingConfig) error {
	least, desired, most := aws.ToInt32(scaling.MinSize), aws.ToInt32(scaling.DesiredSize), aws.ToInt32(scaling.MaxSize)
	if least > desired {
		return invalid("Minimum capacity %d can't be greater than desired size %d", least, desired)
	}
	if desired > most {
		return invalid("desired capacity %d can't be greater than max size %d", desired, most)
	}
	return nil
}

func checkLabels(labels map[string]string) error {
	for key, value := range labels {
		if value == "" {
			return invalid("The value of label %s must not be empty", key)
		}
		for _, reserved := range []string{"kubernetes.io/", "k8s.io/", "eks.amazonaws.com/"} {
			if strings.HasPrefix(key, reserved) {
				return invalid("Label cannot start with reserved prefixes [kubernetes.io/, k8s.io/, eks.amazonaws.com/]")
			}
		}
	}
	return nil
}

func (s *Server) updateNodegroupConfig(c *call, g *nodegroup, in *eks.UpdateNodegroupConfigInput) (*updateOutput, error) {
	given := cmp.Or(in.ScalingConfig, g.ScalingConfig)
	scaling := &types.NodegroupScalingConfig{
		MinSize:     cmp.Or(given.MinSize, g.ScalingConfig.MinSize),
		DesiredSize: cmp.Or(given.DesiredSize, g.ScalingConfig.DesiredSize),
		MaxSize:     cmp.Or(given.MaxSize, g.ScalingConfig.MaxSize),
	}
	labels := cmp.Or(in.Labels, &types.UpdateLabelsPayload{})
	if err := cmp.Or(checkScaling(scaling), checkLabels(labels.AddOrUpdateLabels)); err != nil {
		return nil, err
	}
	g.ScalingConfig = scaling
	g.UpdateConfig = cmp.Or(in.UpdateConfig, g.UpdateConfig)
	g.NodeRepairConfig = cmp.Or(in.NodeRepairConfig, g.NodeRepairConfig)
	g.Labels = amended(g.Labels, labels.AddOrUpdateLabels, labels.RemoveLabels)
	if taints := in.Taints; taints != nil {
		for _, gone := range slices.Concat(taints.RemoveTaints, taints.AddOrUpdateTaints) {
			g.Taints = slices.DeleteFunc(g.Taints, func(t types.Taint) bool { return *t.Key == *gone.Key && t.Effect == gone.Effect })
		}
		g.Taints = append(g.Taints, taints.AddOrUpdateTaints...)
	}
	return s.updated(c, types.UpdateTypeConfigUpdate, g.NodegroupName, g.Version), s.registerNodes(c.cluster, g)
}

func (s *Server) updateNodegroupVersion(c *call, g *nodegroup, in *eks.UpdateNodegroupVersionInput) (*updateOutput, error) {
	version := cmp.Or(in.Version, c.cluster.Version)
	if minor(*version) > minor(*c.cluster.Version) || minor(*version) < minor(*g.Version) {
		return nil, invalid("Requested Nodegroup Kubernetes version %s is invalid for a nodegroup at %s in a cluster at %s", *version, *g.Version, *c.cluster.Version)
	}
	template, err := s.launchTemplate(c, cmp.Or(in.LaunchTemplate, g.LaunchTemplate))
	if err != nil {
		return nil, err
	}
	issue, err := s.launch(c, g, template)
	if err != nil {
		return nil, err
	}
	if issue != nil {
		failure := types.ErrorDetail{ErrorCode: types.ErrorCodeNodeCreationFailure, ErrorMessage: issue.Message, ResourceIds: issue.ResourceIds}
		return s.updated(c, types.UpdateTypeVersionUpdate, g.NodegroupName, g.Version, failure), nil
	}
	g.Version, g.ReleaseVersion = version, cmp.Or(in.ReleaseVersion, latestRelease(*version))
	g.LaunchTemplate = template.specification()
	return s.updated(c, types.UpdateTypeVersionUpdate, g.NodegroupName, g.Version), s.registerNodes(c.cluster, g)
}

func (s *Server) deleteNodegroup(c *call, g *nodegroup, _ *noBody) (*nodegroupOutput, error) {
	cl := c.cluster
	delete(cl.nodegroups, *g.NodegroupName)
	// The role's access entry stays, as users of EKS report.
	s.record(c, g.NodegroupName, g.Version)
	return g.showing(types.NodegroupStatusDeleting), cl.controlPlane.SetNodes(*g.NodegroupName, nil)
}

func (s *Server) nodes(g *nodegroup) []Node {
	if g.Status != types.NodegroupStatusActive {
		return nil
	}
	nodes := make([]Node, aws.ToInt32(g.ScalingConfig.DesiredSize))
	for i := range nodes {
		name := fmt.Sprintf("node-%s-%d", strings.TrimLeft(g.id, "0"), i)
		labels := map[string]string{
			"eks.amazonaws.com/nodegroup":    *g.NodegroupName,
			"eks.amazonaws.com/capacityType": string(g.CapacityType),
			"kubernetes.io/hostname":         name,
			"kubernetes.io/os":               "linux",
			"topology.kubernetes.io/zone":    g.subnets[i%len(g.subnets)].Zone,
		}
		maps.Copy(labels, g.Labels)
		nodes[i] = Node{Name: name, Version: "v" + *g.Version + ".0-eks", Labels: labels, Taints: g.Taints, Ready: s.readyLimit < 0 || i < s.readyLimit}
	}
	return nodes
}

func (s *Server) registerNodes(cl *cluster, g *nodegroup) error {
	return cl.controlPlane.SetNodes(*g.NodegroupName, s.nodes(g))
}

func (s *Server) hasReadyNode(cl *cluster) bool {
	for _, g := range cl.nodegroups {
		if slices.ContainsFunc(s.nodes(g), func(n Node) bool { return n.Ready }) {
			return true
		}
	}
	return false
}
