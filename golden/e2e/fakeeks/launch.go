package fakeeks

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/eks/types"
)

// launchTemplate resolves a group's template. A group without one gets the zero value.
func (s *Server) launchTemplate(c *call, given *types.LaunchTemplateSpecification) (*LaunchTemplate, error) {
	if given == nil {
		return &LaunchTemplate{}, nil
	}
	if s.config.Cloud == nil {
		return &LaunchTemplate{ID: aws.ToString(given.Id), Name: aws.ToString(given.Name), Version: *cmp.Or(given.Version, new("1"))}, nil
	}
	template, err := s.config.Cloud.LaunchTemplate(c.Context(), c.Scope, *given)
	if err == nil && template == nil {
		err = invalid("Launch template could not be found")
	}
	return template, err
}

func (t *LaunchTemplate) specification() *types.LaunchTemplateSpecification {
	if t.Version == "" {
		return nil
	}
	return &types.LaunchTemplateSpecification{Id: &t.ID, Name: &t.Name, Version: &t.Version}
}

// launch returns the health issue that stops a group's instances from becoming nodes, if any. AWS
// would keep trying for many minutes. Judging at once is stricter: it shows a missing dependency
// that AWS's patience usually hides.
func (s *Server) launch(c *call, g *nodegroup, template *LaunchTemplate) (*types.Issue, error) {
	g.launchFailure = ""
	if aws.ToInt32(g.ScalingConfig.DesiredSize) == 0 {
		return nil, nil
	}
	issue := func(code types.NodegroupIssueCode, message string) *types.Issue {
		return &types.Issue{Code: code, Message: &message, ResourceIds: []string{*g.Resources.AutoScalingGroups[0].Name}}
	}
	for _, key := range template.VolumeKeys {
		reason, err := s.volumeKeyFault(c, key)
		if err != nil {
			return nil, err
		}
		if reason != "" {
			g.launchFailure = fmt.Sprintf("Client.InvalidKMSKey.InvalidState: The KMS key provided is in an incorrect state (%s)", reason)
			return issue(types.NodegroupIssueCodeAsgInstanceLaunchFailures, "Instance became unhealthy while waiting for instance to be in InService state. Termination Reason: "+g.launchFailure), nil
		}
	}
	if slices.ContainsFunc(g.subnets, func(subnet Subnet) bool { return !subnet.ReachesAWS }) {
		return issue(types.NodegroupIssueCodeNodeCreationFailure, "Instances failed to join the kubernetes cluster (a subnet has no route to AWS's APIs)"), nil
	}
	if reason := s.networkFault(c, g); reason != "" {
		return issue(types.NodegroupIssueCodeNodeCreationFailure, fmt.Sprintf("Unhealthy nodes in the kubernetes cluster (%s)", reason)), nil
	}
	return nil, nil
}

// networkFault says why the CNI would not come up on the group's nodes.
func (s *Server) networkFault(c *call, g *nodegroup) string {
	cl := c.cluster
	cni := cl.addons["vpc-cni"]
	role, trusts := *g.NodeRole, "ec2.amazonaws.com"
	switch {
	case cni == nil && !cl.selfManaged:
		return "no CNI is installed"
	case cni == nil:
	case len(cni.PodIdentityAssociations) > 0 && cl.addons["eks-pod-identity-agent"] == nil:
		return "the CNI uses Pod Identity, and the agent is not installed"
	case len(cni.PodIdentityAssociations) > 0:
		role, trusts = *cl.associations[path.Base(cni.PodIdentityAssociations[0])].RoleArn, "pods.eks.amazonaws.com"
	case cni.ServiceAccountRoleArn != nil:
		role, trusts = *cni.ServiceAccountRoleArn, strings.TrimPrefix(*cl.Identity.Oidc.Issuer, "https://")
	}
	if err := s.checkRole(c, role, trusts, "AmazonEKS_CNI_Policy"); err != nil {
		return "the CNI has no credentials: " + err.Error()
	}
	return ""
}

// volumeKeyFault says why Auto Scaling could not encrypt a volume with the key.
func (s *Server) volumeKeyFault(c *call, keyARN string) (string, error) {
	roleARN := c.serviceLinkedRole("autoscaling.amazonaws.com", "AWSServiceRoleForAutoScaling")
	role, err := s.config.Cloud.Principal(c.Context(), roleARN)
	if err != nil || role == nil {
		return roleARN + " does not exist", err
	}
	key, err := s.config.Cloud.Key(c.Context(), c.Scope, keyARN)
	if err != nil || key == nil || !key.Enabled {
		return "the key is not enabled", err
	}
	policy, err := ParseKeyPolicy(key.Policy)
	if err != nil {
		return "", err
	}
	for _, action := range []string{"kms:Encrypt", "kms:Decrypt", "kms:ReEncryptFrom", "kms:GenerateDataKeyWithoutPlaintext", "kms:DescribeKey", "kms:CreateGrant"} {
		request := map[string]string{
			"aws:principalarn":  roleARN,
			"kms:calleraccount": c.Account,
			"kms:viaservice":    "ec2." + c.Region + ".amazonaws.com",
		}
		if action == "kms:CreateGrant" {
			request["kms:grantisforawsresource"] = "true"
		}
		if !policy.allows(roleARN, action, request) {
			return fmt.Sprintf("the key policy does not allow %s to AWSServiceRoleForAutoScaling", action), nil
		}
	}
	return "", nil
}

// KeyPolicy is a KMS key policy.
type KeyPolicy struct{ Statement []keyStatement }

type keyStatement struct {
	Effect           string
	Principal        keyPrincipal
	Action, Resource oneOrMany
	Condition        map[string]map[string]oneOrMany
}

// ParseKeyPolicy reads a key policy's JSON.
func ParseKeyPolicy(text string) (policy KeyPolicy, err error) {
	err = json.Unmarshal([]byte(text), &policy)
	return policy, err
}

// Principals returns the AWS principals that the policy names.
func (p KeyPolicy) Principals() (all []string) {
	for _, statement := range p.Statement {
		all = append(all, statement.Principal.AWS...)
	}
	return all
}

// allows judges a request by a principal that has no KMS permission in IAM, so that naming the
// account's root, which only delegates to IAM, does nothing for it.
func (p KeyPolicy) allows(principal, action string, request map[string]string) (allowed bool) {
	for _, statement := range p.Statement {
		named := slices.Contains(statement.Principal.AWS, principal) || slices.Contains(statement.Principal.AWS, "*")
		if !named || !statement.Action.match(action) || len(statement.Resource) == 0 || !statement.holds(request) {
			continue
		}
		if statement.Effect == "Deny" {
			return false
		}
		allowed = true
	}
	return allowed
}

// holds evaluates the equality and wildcard operators. Any other operator does not hold.
func (s keyStatement) holds(request map[string]string) bool {
	for operator, tests := range s.Condition {
		known := slices.Contains([]string{"Bool", "StringEquals", "StringLike", "ArnEquals", "ArnLike"}, operator)
		for key, wanted := range tests {
			if value, present := request[strings.ToLower(key)]; !known || !present || !wanted.match(value) {
				return false
			}
		}
	}
	return true
}

type keyPrincipal struct{ AWS oneOrMany }

func (p *keyPrincipal) UnmarshalJSON(data []byte) error {
	if string(data) == `"*"` {
		data = []byte(`{"AWS": "*"}`)
	}
	type fields keyPrincipal
	return json.Unmarshal(data, (*fields)(p))
}

// oneOrMany is a policy's scalar or list of scalars.
type oneOrMany []string

func (o *oneOrMany) UnmarshalJSON(data []byte) error {
	if data[0] != '[' {
		data = slices.Concat([]byte("["), data, []byte("]"))
	}
	var scalars []any
	err := json.Unmarshal(data, &scalars)
	for _, scalar := range scalars {
		*o = append(*o, fmt.Sprint(scalar))
	}
	return err
}

func (o oneOrMany) match(value string) bool {
	// IAM's * crosses slashes, and path.Match's does not.
	flat := strings.NewReplacer("/", " ").Replace
	return slices.ContainsFunc(o, func(pattern string) bool {
		matched, _ := path.Match(flat(pattern), flat(value))
		return matched
	})
}
