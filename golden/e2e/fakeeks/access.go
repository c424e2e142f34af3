package fakeeks

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/eks"
	"github.com/aws/aws-sdk-go-v2/service/eks/types"
)

const (
	clusterAdminPolicy = "AmazonEKSClusterAdminPolicy"
	adminViewPolicy    = "AmazonEKSAdminViewPolicy"
	adminPolicy        = "AmazonEKSAdminPolicy"
	editPolicy         = "AmazonEKSEditPolicy"
	viewPolicy         = "AmazonEKSViewPolicy"
)

type accessEntry struct {
	types.AccessEntry
	policies map[string]types.AssociatedAccessPolicy // by ARN
}

// entryOutput is the answer to creating, describing and updating an entry.
type entryOutput struct{ AccessEntry types.AccessEntry }

func (s *Server) routeAccess() {
	const entries = "/clusters/{cluster}/access-entries"
	const policies = entries + "/{name}/access-policies"
	route(s, "CreateAccessEntry", "POST "+entries, s.createEntry)
	route(s, "ListAccessEntries", "GET "+entries, s.listEntries)
	route(s, "DescribeAccessEntry", "GET "+entries+"/{name}", onEntry(func(_ *call, e *accessEntry, _ *noBody) (*entryOutput, error) {
		return &entryOutput{e.AccessEntry}, nil
	}))
	route(s, "UpdateAccessEntry", "POST "+entries+"/{name}", onEntry(func(c *call, e *accessEntry, in *eks.UpdateAccessEntryInput) (*entryOutput, error) {
		e.KubernetesGroups, e.Username = append([]string{}, in.KubernetesGroups...), cmp.Or(in.Username, e.Username)
		s.record(c, e.PrincipalArn, nil)
		return &entryOutput{e.AccessEntry}, nil
	}))
	route(s, "DeleteAccessEntry", "DELETE "+entries+"/{name}", onEntry(func(c *call, e *accessEntry, _ *noBody) (*noBody, error) {
		delete(c.cluster.entries, *e.PrincipalArn)
		s.record(c, e.PrincipalArn, nil)
		return &noBody{}, nil
	}))
	route(s, "AssociateAccessPolicy", "POST "+policies, onEntry(s.associatePolicy))
	route(s, "ListAssociatedAccessPolicies", "GET "+policies, onEntry(s.listPolicies))
	route(s, "DisassociateAccessPolicy", "DELETE "+policies+"/{policy}", onEntry(func(c *call, e *accessEntry, _ *noBody) (*noBody, error) {
		delete(e.policies, c.PathValue("policy"))
		s.record(c, e.PrincipalArn, nil)
		return &noBody{}, nil
	}))
}

func onEntry[In, Out any](handle func(*call, *accessEntry, *In) (*Out, error)) func(*call, *In) (*Out, error) {
	return onMember("access entry", func(cl *cluster) map[string]*accessEntry { return cl.entries }, handle)
}

func (s *Server) addEntry(cl *cluster, given types.AccessEntry) *accessEntry {
	principal := *given.PrincipalArn
	given.AccessEntryArn = new(cl.scope.arn("access-entry", *cl.Name, path.Base(principal), s.nextID()))
	given.ClusterName, given.CreatedAt, given.ModifiedAt = cl.Name, now(), now()
	given.Type = cmp.Or(given.Type, new("STANDARD"))
	given.KubernetesGroups = append([]string{}, given.KubernetesGroups...)
	if *given.Type != "STANDARD" {
		given.Username, given.KubernetesGroups = new("system:node:{{EC2PrivateDNSName}}"), []string{"system:nodes"}
	}
	given.Username = cmp.Or(given.Username, &principal)
	cl.entries[principal] = &accessEntry{given, map[string]types.AssociatedAccessPolicy{}}
	return cl.entries[principal]
}

// createEntry reads its input as an entry, whose fields have the same names.
func (s *Server) createEntry(c *call, in *types.AccessEntry) (*entryOutput, error) {
	principal := aws.ToString(in.PrincipalArn)
	switch access := c.cluster.AccessConfig; {
	case access != nil && access.AuthenticationMode == types.AuthenticationModeConfigMap:
		return nil, refuse("InvalidRequestException", "The cluster's authentication mode must be set to one of [API, API_AND_CONFIG_MAP] to perform this operation.")
	case c.cluster.entries[principal] != nil:
		return nil, inUse("The specified access entry resource is already in use on this cluster.")
	case !strings.Contains(principal, ":iam::") || strings.Contains(principal, ":role/aws-service-role/"):
		return nil, invalid("The principalArn parameter format is not valid")
	case slices.ContainsFunc(in.KubernetesGroups, func(group string) bool { return strings.HasPrefix(group, "system:") }):
		return nil, invalid("The kubernetes group name is invalid, it cannot start with system:")
	}
	if s.config.Cloud != nil {
		found, err := s.config.Cloud.Principal(c.Context(), principal)
		if err != nil {
			return nil, err
		}
		if found == nil {
			// AWS says "invalid principal", which the provider retries for minutes in case IAM lags.
			return nil, invalid("The principalArn %s cannot be found in IAM", principal)
		}
	}
	s.record(c, &principal, nil)
	return &entryOutput{s.addEntry(c.cluster, *in).AccessEntry}, nil
}

func (s *Server) listEntries(c *call, _ *noBody) (*eks.ListAccessEntriesOutput, error) {
	policy := c.FormValue("associatedPolicyArn")
	principals, next := page(s, c, slices.DeleteFunc(sortedKeys(c.cluster.entries), func(principal string) bool {
		_, associated := c.cluster.entries[principal].policies[policy]
		return policy != "" && !associated
	}))
	return &eks.ListAccessEntriesOutput{AccessEntries: principals, NextToken: next}, nil
}

func (e *accessEntry) associate(policyARN string, scope types.AccessScope) *types.AssociatedAccessPolicy {
	scope.Namespaces = append([]string{}, scope.Namespaces...)
	policy := types.AssociatedAccessPolicy{PolicyArn: &policyARN, AccessScope: &scope, AssociatedAt: now(), ModifiedAt: now()}
	e.policies[policyARN] = policy
	return &policy
}

func (s *Server) associatePolicy(c *call, e *accessEntry, in *eks.AssociateAccessPolicyInput) (*eks.AssociateAccessPolicyOutput, error) {
	name, wellFormed := strings.CutPrefix(aws.ToString(in.PolicyArn), "arn:"+c.Partition+":eks::aws:cluster-access-policy/")
	switch {
	case !wellFormed || !slices.Contains([]string{clusterAdminPolicy, adminViewPolicy, adminPolicy, editPolicy, viewPolicy}, name):
		return nil, invalid("The specified policyArn could not be found: %s", aws.ToString(in.PolicyArn))
	case *e.Type != "STANDARD":
		return nil, invalid(`This operation can only be performed on Access Entries with a type of "STANDARD".`)
	case in.AccessScope == nil || (in.AccessScope.Type == types.AccessScopeTypeNamespace) != (len(in.AccessScope.Namespaces) > 0):
		return nil, invalid("An access scope lists namespaces if and only if its type is namespace")
	}
	s.record(c, e.PrincipalArn, nil)
	return &eks.AssociateAccessPolicyOutput{ClusterName: e.ClusterName, PrincipalArn: e.PrincipalArn, AssociatedAccessPolicy: e.associate(*in.PolicyArn, *in.AccessScope)}, nil
}

func (s *Server) listPolicies(c *call, e *accessEntry, _ *noBody) (*eks.ListAssociatedAccessPoliciesOutput, error) {
	var policies []types.AssociatedAccessPolicy
	for _, key := range sortedKeys(e.policies) {
		policies = append(policies, e.policies[key])
	}
	policies, next := page(s, c, policies)
	return &eks.ListAssociatedAccessPoliciesOutput{ClusterName: e.ClusterName, PrincipalArn: e.PrincipalArn, AssociatedAccessPolicies: policies, NextToken: next}, nil
}
