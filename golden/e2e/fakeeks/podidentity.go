package fakeeks

import (
	"cmp"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/eks"
	"github.com/aws/aws-sdk-go-v2/service/eks/types"
)

type association = types.PodIdentityAssociation

// associationOutput is the answer to every action on one association.
type associationOutput struct{ Association *association }

func (s *Server) routePodIdentity() {
	const associations = "/clusters/{cluster}/pod-identity-associations"
	route(s, "CreatePodIdentityAssociation", "POST "+associations, s.createAssociation)
	route(s, "ListPodIdentityAssociations", "GET "+associations, s.listAssociations)
	route(s, "DescribePodIdentityAssociation", "GET "+associations+"/{name}", onAssociation(func(_ *call, a *association, _ *noBody) (*associationOutput, error) {
		return &associationOutput{a}, nil
	}))
	route(s, "UpdatePodIdentityAssociation", "POST "+associations+"/{name}", onAssociation(s.updateAssociation))
	route(s, "DeletePodIdentityAssociation", "DELETE "+associations+"/{name}", onAssociation(s.deleteAssociation))
}

func onAssociation[In, Out any](handle func(*call, *association, *In) (*Out, error)) func(*call, *In) (*Out, error) {
	return onMember("association", func(cl *cluster) map[string]*association { return cl.associations }, handle)
}

func serviceAccount(a *association) string {
	return aws.ToString(a.Namespace) + "/" + aws.ToString(a.ServiceAccount)
}

func (s *Server) associate(c *call, a association) (*association, error) {
	for id, other := range c.cluster.associations {
		if serviceAccount(other) == serviceAccount(&a) {
			return nil, inUse("Association already exists: %s", id)
		}
	}
	if err := s.checkRole(c, aws.ToString(a.RoleArn), "pods.eks.amazonaws.com"); err != nil {
		return nil, err
	}
	a.AssociationId = new("a-" + s.nextID())
	a.AssociationArn = new(c.arn("podidentityassociation", *c.cluster.Name, *a.AssociationId))
	a.ClusterName, a.CreatedAt, a.ModifiedAt = c.cluster.Name, now(), now()
	a.DisableSessionTags = cmp.Or(a.DisableSessionTags, new(false))
	c.cluster.associations[*a.AssociationId] = &a
	return &a, nil
}

func (s *Server) changedAssociation(c *call, a *association) *associationOutput {
	s.record(c, new(serviceAccount(a)), nil)
	return &associationOutput{a}
}

// createAssociation reads its input as an association, whose fields have the same names.
func (s *Server) createAssociation(c *call, in *association) (*associationOutput, error) {
	a, err := s.associate(c, *in)
	if err != nil {
		return nil, err
	}
	return s.changedAssociation(c, a), nil
}

func (s *Server) listAssociations(c *call, _ *noBody) (*eks.ListPodIdentityAssociationsOutput, error) {
	var all []types.PodIdentityAssociationSummary
	for _, id := range sortedKeys(c.cluster.associations) {
		if a := c.cluster.associations[id]; c.admits("namespace", *a.Namespace) && c.admits("serviceAccount", *a.ServiceAccount) {
			all = append(all, types.PodIdentityAssociationSummary{
				AssociationArn: a.AssociationArn, AssociationId: a.AssociationId, ClusterName: a.ClusterName,
				Namespace: a.Namespace, ServiceAccount: a.ServiceAccount, OwnerArn: a.OwnerArn,
			})
		}
	}
	all, next := page(s, c, all)
	return &eks.ListPodIdentityAssociationsOutput{Associations: all, NextToken: next}, nil
}

func checkUnowned(a *association) error {
	if a.OwnerArn != nil {
		return refuse("InvalidRequestException", "The association is owned by %s, and can only be changed through it", *a.OwnerArn)
	}
	return nil
}

func (s *Server) updateAssociation(c *call, a *association, in *eks.UpdatePodIdentityAssociationInput) (*associationOutput, error) {
	role := cmp.Or(in.RoleArn, a.RoleArn)
	if err := cmp.Or(checkUnowned(a), s.checkRole(c, *role, "pods.eks.amazonaws.com")); err != nil {
		return nil, err
	}
	a.RoleArn, a.DisableSessionTags = role, cmp.Or(in.DisableSessionTags, a.DisableSessionTags)
	return s.changedAssociation(c, a), nil
}

func (s *Server) deleteAssociation(c *call, a *association, _ *noBody) (*associationOutput, error) {
	if err := checkUnowned(a); err != nil {
		return nil, err
	}
	delete(c.cluster.associations, *a.AssociationId)
	return s.changedAssociation(c, a), nil
}
