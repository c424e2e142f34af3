package adopt

import (
	"cmp"
	"context"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/iam"
	"github.com/aws/aws-sdk-go-v2/service/iam/types"

	"github.com/eksgen/eksgen/schema/model"
)

func (c *cloud) identityFinders() map[string]finder {
	i := identities{iam.NewFromConfig(c.cfg), c.env}
	return map[string]finder{
		"aws_iam_role":                    i.role,
		"aws_iam_role_policy":             i.rolePolicy,
		"aws_iam_role_policy_attachment":  c.shared("role attachments", "role", i.roleAttachments),
		"aws_iam_user":                    i.user,
		"aws_iam_user_policy_attachment":  c.shared("user attachments", "user", i.userAttachments),
		"aws_iam_policy":                  i.policy,
		"aws_iam_instance_profile":        i.instanceProfile,
		"aws_iam_openid_connect_provider": i.issuer,
	}
}

type identities struct {
	client *iam.Client
	env    *model.Environment
}

func iamObject(name, arn, path *string, tags []types.Tag) []*object {
	o := newObject(name, pair{"name", name}, pair{"arn", arn}, pair{"path", path})
	for _, tag := range tags {
		o.tag(tag.Key, tag.Value)
	}
	return []*object{o}
}

func (i identities) role(ctx context.Context, want attributes) ([]*object, error) {
	answer, err := i.client.GetRole(ctx, &iam.GetRoleInput{RoleName: new(want.one("name"))})
	if err != nil {
		return nil, err
	}
	return iamObject(answer.Role.RoleName, answer.Role.Arn, answer.Role.Path, answer.Role.Tags), nil
}

func (i identities) user(ctx context.Context, want attributes) ([]*object, error) {
	answer, err := i.client.GetUser(ctx, &iam.GetUserInput{UserName: new(want.one("name"))})
	if err != nil {
		return nil, err
	}
	return iamObject(answer.User.UserName, answer.User.Arn, answer.User.Path, answer.User.Tags), nil
}

func (i identities) instanceProfile(ctx context.Context, want attributes) ([]*object, error) {
	answer, err := i.client.GetInstanceProfile(ctx, &iam.GetInstanceProfileInput{InstanceProfileName: new(want.one("name"))})
	if err != nil {
		return nil, err
	}
	profile := answer.InstanceProfile
	return iamObject(profile.InstanceProfileName, profile.Arn, profile.Path, profile.Tags), nil
}

func (i identities) policy(ctx context.Context, want attributes) ([]*object, error) {
	arn := i.env.IAMARN("policy" + cmp.Or(want.one("path"), "/") + want.one("name"))
	answer, err := i.client.GetPolicy(ctx, &iam.GetPolicyInput{PolicyArn: &arn})
	if err != nil {
		return nil, err
	}
	return iamObject(answer.Policy.PolicyName, answer.Policy.Arn, answer.Policy.Path, answer.Policy.Tags), nil
}

func (i identities) rolePolicy(ctx context.Context, want attributes) ([]*object, error) {
	_, err := i.client.GetRolePolicy(ctx, &iam.GetRolePolicyInput{RoleName: new(want.one("role")), PolicyName: new(want.one("name"))})
	return exists("", want, err)
}

func attachedTo(holder pair) func(types.AttachedPolicy) *object {
	return func(policy types.AttachedPolicy) *object {
		return newObject(nil, holder, pair{"policy_arn", policy.PolicyArn})
	}
}

func (i identities) roleAttachments(ctx context.Context, want attributes) ([]*object, error) {
	role := new(want.one("role"))
	return listed(
		func(token *string) (*iam.ListAttachedRolePoliciesOutput, error) {
			return i.client.ListAttachedRolePolicies(ctx, &iam.ListAttachedRolePoliciesInput{RoleName: role, Marker: token})
		},
		func(page *iam.ListAttachedRolePoliciesOutput) ([]types.AttachedPolicy, *string) {
			return page.AttachedPolicies, page.Marker
		},
		attachedTo(pair{"role", role}))
}

func (i identities) userAttachments(ctx context.Context, want attributes) ([]*object, error) {
	user := new(want.one("user"))
	return listed(
		func(token *string) (*iam.ListAttachedUserPoliciesOutput, error) {
			return i.client.ListAttachedUserPolicies(ctx, &iam.ListAttachedUserPoliciesInput{UserName: user, Marker: token})
		},
		func(page *iam.ListAttachedUserPoliciesOutput) ([]types.AttachedPolicy, *string) {
			return page.AttachedPolicies, page.Marker
		},
		attachedTo(pair{"user", user}))
}

func (i identities) issuer(ctx context.Context, want attributes) ([]*object, error) {
	url := strings.TrimPrefix(want.one("url"), "https://")
	arn := i.env.IAMARN("oidc-provider/" + url)
	if _, err := i.client.GetOpenIDConnectProvider(ctx, &iam.GetOpenIDConnectProviderInput{OpenIDConnectProviderArn: &arn}); err != nil {
		return nil, err
	}
	return []*object{newObject(&arn, pair{"arn", &arn}, pair{"url", &url})}, nil
}
