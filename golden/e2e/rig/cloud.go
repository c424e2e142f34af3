//go:build e2e || charts

package rig

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
	ekstypes "github.com/aws/aws-sdk-go-v2/service/eks/types"
	"github.com/aws/aws-sdk-go-v2/service/iam"
	"github.com/aws/aws-sdk-go-v2/service/kms"
	"github.com/aws/smithy-go"

	"github.com/eksgen/eksgen/golden/e2e/fakeeks"
)

// cloud answers the EKS stand-in's questions from moto.
type cloud struct{ *Rig }

func hasCode(err error, parts ...string) bool {
	answer, ok := errors.AsType[smithy.APIError](err)
	return ok && slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(answer.ErrorCode(), part) })
}

// unlessMissing drops an error that only says that something does not exist.
func unlessMissing(err error) error {
	if hasCode(err, "NotFound", "NoSuchEntity") {
		return nil
	}
	return err
}

func filter(name string, values ...string) []ec2types.Filter {
	return []ec2types.Filter{{Name: &name, Values: values}}
}

func (c cloud) Principal(ctx context.Context, arn string) (*fakeeks.Principal, error) {
	client, name := c.iam(arn), new(path.Base(arn))
	if strings.Contains(arn, ":user/") {
		if _, err := client.GetUser(ctx, &iam.GetUserInput{UserName: name}); err != nil {
			return nil, unlessMissing(err)
		}
		return &fakeeks.Principal{}, nil
	}
	role, err := client.GetRole(ctx, &iam.GetRoleInput{RoleName: name})
	if err != nil || *role.Role.Arn != arn {
		return nil, unlessMissing(err)
	}
	attached, err := client.ListAttachedRolePolicies(ctx, &iam.ListAttachedRolePoliciesInput{RoleName: name})
	if err != nil {
		return nil, err
	}
	principal := &fakeeks.Principal{}
	for _, policy := range attached.AttachedPolicies {
		principal.Policies = append(principal.Policies, *policy.PolicyName)
	}
	principal.TrustPolicy, err = url.PathUnescape(*role.Role.AssumeRolePolicyDocument)
	return principal, err
}

func (c cloud) Subnet(ctx context.Context, scope fakeeks.Scope, id string) (*fakeeks.Subnet, error) {
	client := ec2.NewFromConfig(c.config(scope))
	found, err := client.DescribeSubnets(ctx, &ec2.DescribeSubnetsInput{SubnetIds: []string{id}})
	if err != nil {
		return nil, unlessMissing(err)
	}
	subnet := &fakeeks.Subnet{VPC: *found.Subnets[0].VpcId, Zone: *found.Subnets[0].AvailabilityZone}
	tables, err := client.DescribeRouteTables(ctx, &ec2.DescribeRouteTablesInput{Filters: filter("association.subnet-id", id)})
	if err == nil && len(tables.RouteTables) == 0 {
		tables, err = client.DescribeRouteTables(ctx, &ec2.DescribeRouteTablesInput{Filters: append(filter("vpc-id", subnet.VPC), filter("association.main", "true")...)})
	}
	if err != nil {
		return nil, err
	}
	for _, table := range tables.RouteTables {
		if slices.ContainsFunc(table.Routes, func(route ec2types.Route) bool { return aws.ToString(route.DestinationCidrBlock) == "0.0.0.0/0" }) {
			subnet.ReachesAWS = true
			return subnet, nil
		}
	}
	endpoints, err := client.DescribeVpcEndpoints(ctx, &ec2.DescribeVpcEndpointsInput{Filters: filter("vpc-id", subnet.VPC)})
	if err != nil {
		return nil, err
	}
	missing := map[string]bool{"ec2": true, "ecr.api": true, "ecr.dkr": true, "s3": true}
	for _, endpoint := range endpoints.VpcEndpoints {
		_, service, _ := strings.Cut(*endpoint.ServiceName, scope.Region+".")
		delete(missing, service)
	}
	subnet.ReachesAWS = len(missing) == 0
	return subnet, nil
}

func (c cloud) LaunchTemplate(ctx context.Context, scope fakeeks.Scope, wanted ekstypes.LaunchTemplateSpecification) (*fakeeks.LaunchTemplate, error) {
	input := &ec2.DescribeLaunchTemplateVersionsInput{LaunchTemplateId: wanted.Id, Versions: []string{*cmp.Or(wanted.Version, new("$Default"))}}
	if wanted.Id == nil {
		input.LaunchTemplateName = wanted.Name
	}
	found, err := ec2.NewFromConfig(c.config(scope)).DescribeLaunchTemplateVersions(ctx, input)
	if err != nil || len(found.LaunchTemplateVersions) == 0 {
		return nil, unlessMissing(err)
	}
	version := found.LaunchTemplateVersions[0]
	template := &fakeeks.LaunchTemplate{
		ID:           *version.LaunchTemplateId,
		Name:         *version.LaunchTemplateName,
		Version:      strconv.FormatInt(*version.VersionNumber, 10),
		InstanceType: string(version.LaunchTemplateData.InstanceType),
	}
	for _, device := range version.LaunchTemplateData.BlockDeviceMappings {
		if device.Ebs != nil && aws.ToString(device.Ebs.KmsKeyId) != "" {
			template.VolumeKeys = append(template.VolumeKeys, *device.Ebs.KmsKeyId)
		}
	}
	return template, nil
}

func (c cloud) Key(ctx context.Context, scope fakeeks.Scope, arn string) (*fakeeks.Key, error) {
	client := kms.NewFromConfig(c.config(scope))
	key, err := client.DescribeKey(ctx, &kms.DescribeKeyInput{KeyId: &arn})
	if err != nil {
		return nil, unlessMissing(err)
	}
	policy, err := client.GetKeyPolicy(ctx, &kms.GetKeyPolicyInput{KeyId: key.KeyMetadata.KeyId, PolicyName: new("default")})
	if err != nil {
		return nil, err
	}
	return &fakeeks.Key{Enabled: key.KeyMetadata.Enabled, Policy: *policy.Policy}, nil
}

func (c cloud) CreateSecurityGroup(ctx context.Context, scope fakeeks.Scope, vpc, name string, tags map[string]string) (string, error) {
	tagging := ec2types.TagSpecification{ResourceType: ec2types.ResourceTypeSecurityGroup}
	for key, value := range tags {
		tagging.Tags = append(tagging.Tags, ec2types.Tag{Key: &key, Value: &value})
	}
	group, err := ec2.NewFromConfig(c.config(scope)).CreateSecurityGroup(ctx, &ec2.CreateSecurityGroupInput{
		VpcId: &vpc, GroupName: &name, Description: new("EKS created security group"), TagSpecifications: []ec2types.TagSpecification{tagging},
	})
	if err != nil {
		return "", err
	}
	return *group.GroupId, nil
}

func (c cloud) DeleteSecurityGroup(ctx context.Context, scope fakeeks.Scope, id string) error {
	_, err := ec2.NewFromConfig(c.config(scope)).DeleteSecurityGroup(ctx, &ec2.DeleteSecurityGroupInput{GroupId: &id})
	return err
}
