package fakeeks

import (
	"cmp"
	"path"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/eks"
	"github.com/aws/aws-sdk-go-v2/service/eks/types"
)

// addonOutput is the answer to creating, describing and deleting an addon.
type addonOutput struct{ Addon types.Addon }

func addonShowing(addon *types.Addon, status types.AddonStatus) *addonOutput {
	out := &addonOutput{*addon}
	out.Addon.Status = status
	return out
}

func (s *Server) routeAddons() {
	const addons = "/clusters/{cluster}/addons"
	route(s, "CreateAddon", "POST "+addons, s.createAddon)
	route(s, "ListAddons", "GET "+addons, func(c *call, _ *noBody) (*eks.ListAddonsOutput, error) {
		names, next := page(s, c, sortedKeys(c.cluster.addons))
		return &eks.ListAddonsOutput{Addons: names, NextToken: next}, nil
	})
	route(s, "DescribeAddon", "GET "+addons+"/{name}", onAddon(s.describeAddon))
	route(s, "UpdateAddon", "POST "+addons+"/{name}/update", onAddon(s.updateAddon))
	route(s, "DeleteAddon", "DELETE "+addons+"/{name}", onAddon(s.deleteAddon))
}

func onAddon[In, Out any](handle func(*call, *types.Addon, *In) (*Out, error)) func(*call, *In) (*Out, error) {
	return onMember("addon", func(cl *cluster) map[string]*types.Addon { return cl.addons }, handle)
}

func (s *Server) createAddon(c *call, in *eks.CreateAddonInput) (*addonOutput, error) {
	cl, name := c.cluster, aws.ToString(in.AddonName)
	if cl.addons[name] != nil {
		return nil, inUse("Addon already exists.")
	}
	addon := &types.Addon{
		AddonName:       &name,
		AddonArn:        new(c.arn("addon", *cl.Name, name, s.nextID())),
		AddonVersion:    s.defaultBuild(name, *cl.Version),
		ClusterName:     cl.Name,
		CreatedAt:       now(),
		Tags:            in.Tags,
		Health:          &types.AddonHealth{Issues: []types.AddonIssue{}},
		NamespaceConfig: &types.AddonNamespaceConfigResponse{Namespace: new("kube-system")},
	}
	if in.NamespaceConfig != nil {
		addon.NamespaceConfig.Namespace = in.NamespaceConfig.Namespace
	}
	err := s.configureAddon(c, addon, &eks.UpdateAddonInput{
		AddonVersion:            in.AddonVersion,
		ConfigurationValues:     in.ConfigurationValues,
		ServiceAccountRoleArn:   in.ServiceAccountRoleArn,
		PodIdentityAssociations: in.PodIdentityAssociations,
	})
	if err != nil {
		return nil, err
	}
	cl.addons[name] = addon
	s.record(c, &name, addon.AddonVersion)
	return addonShowing(addon, types.AddonStatusCreating), cl.controlPlane.SetAddon(name, true)
}

// configureAddon applies the settings that are present. An empty role or list clears one.
func (s *Server) configureAddon(c *call, addon *types.Addon, in *eks.UpdateAddonInput) error {
	version := cmp.Or(in.AddonVersion, addon.AddonVersion)
	if !s.offersBuild(*addon.AddonName, *version, *c.cluster.Version) {
		return invalid("Addon version specified is not supported")
	}
	if in.PodIdentityAssociations != nil {
		c.cluster.dropAssociations(addon)
	}
	for _, wanted := range in.PodIdentityAssociations {
		association, err := s.associate(c, types.PodIdentityAssociation{
			Namespace:      addon.NamespaceConfig.Namespace,
			ServiceAccount: wanted.ServiceAccount,
			RoleArn:        wanted.RoleArn,
			OwnerArn:       addon.AddonArn,
		})
		if err != nil {
			return err
		}
		addon.PodIdentityAssociations = append(addon.PodIdentityAssociations, *association.AssociationArn)
	}
	addon.AddonVersion, addon.ModifiedAt = version, now()
	addon.ConfigurationValues = cmp.Or(in.ConfigurationValues, addon.ConfigurationValues)
	addon.ServiceAccountRoleArn = cmp.Or(in.ServiceAccountRoleArn, addon.ServiceAccountRoleArn)
	if aws.ToString(addon.ServiceAccountRoleArn) == "" {
		addon.ServiceAccountRoleArn = nil
	}
	return nil
}

func (cl *cluster) dropAssociations(addon *types.Addon) {
	for _, association := range addon.PodIdentityAssociations {
		delete(cl.associations, path.Base(association))
	}
	addon.PodIdentityAssociations = nil
}

func (s *Server) describeAddon(c *call, addon *types.Addon, _ *noBody) (*addonOutput, error) {
	name := *addon.AddonName
	// A DaemonSet wants no pod where there is no node, and so is healthy.
	onlyDaemons := slices.Contains([]string{"vpc-cni", "kube-proxy", "eks-pod-identity-agent", "eks-node-monitoring-agent"}, name)
	message := "The add-on is unhealthy because it doesn't have the desired number of replicas."
	switch {
	case s.degraded[name] != 0:
		s.degraded[name]--
	case !onlyDaemons && !s.hasReadyNode(c.cluster):
		message = "The add-on is unhealthy because all deployments have all pods unscheduled no nodes available to schedule pods"
	default:
		return addonShowing(addon, types.AddonStatusActive), nil
	}
	out := addonShowing(addon, types.AddonStatusDegraded)
	out.Addon.Health = &types.AddonHealth{Issues: []types.AddonIssue{{Code: types.AddonIssueCodeInsufficientNumberOfReplicas, Message: &message}}}
	return out, nil
}

func (s *Server) updateAddon(c *call, addon *types.Addon, in *eks.UpdateAddonInput) (*updateOutput, error) {
	if err := s.configureAddon(c, addon, in); err != nil {
		return nil, err
	}
	return s.updated(c, types.UpdateTypeAddonUpdate, addon.AddonName, addon.AddonVersion), nil
}

func (s *Server) deleteAddon(c *call, addon *types.Addon, _ *noBody) (*addonOutput, error) {
	delete(c.cluster.addons, *addon.AddonName)
	c.cluster.dropAssociations(addon)
	s.record(c, addon.AddonName, addon.AddonVersion)
	return addonShowing(addon, types.AddonStatusDeleting), c.cluster.controlPlane.SetAddon(*addon.AddonName, c.FormValue("preserve") == "true")
}
