package adopt

import (
	"cmp"
	"context"
	"strconv"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/eks"
	"github.com/aws/aws-sdk-go-v2/service/eks/types"
	"github.com/aws/aws-sdk-go-v2/service/eventbridge"
	events "github.com/aws/aws-sdk-go-v2/service/eventbridge/types"
	"github.com/aws/aws-sdk-go-v2/service/sqs"
	queues "github.com/aws/aws-sdk-go-v2/service/sqs/types"

	"github.com/eksgen/eksgen/generator/account"
)

// generatedSuffix is the length of what the provider appends to a name prefix.
const generatedSuffix = 26

func (c *cloud) clusterFinders() map[string]finder {
	k := controlPlane{eks.NewFromConfig(c.cfg)}
	i := interruptions{sqs.NewFromConfig(c.cfg), eventbridge.NewFromConfig(c.cfg)}
	return map[string]finder{
		clusterType:                         k.cluster,
		nodeGroupType:                       c.shared("node groups", "cluster_name", k.nodeGroups),
		"aws_eks_addon":                     k.addon,
		"aws_eks_access_entry":              k.accessEntry,
		"aws_eks_access_policy_association": k.accessPolicies,
		"aws_eks_pod_identity_association":  c.shared("associations", "cluster_name", k.podIdentities),
		"aws_sqs_queue":                     i.queue,
		"aws_sqs_queue_policy":              i.queuePolicy,
		"aws_cloudwatch_event_rule":         i.rule,
		"aws_cloudwatch_event_target":       i.targets,
	}
}

type controlPlane struct{ client *eks.Client }

func (k controlPlane) cluster(ctx context.Context, want attributes) ([]*object, error) {
	answer, err := k.client.DescribeCluster(ctx, &eks.DescribeClusterInput{Name: new(want.one("name"))})
	if err != nil || answer.Cluster.Status == types.ClusterStatusDeleting {
		return nil, err
	}
	cluster := answer.Cluster
	o := newObject(cluster.Name, pair{"name", cluster.Name}, pair{"arn", cluster.Arn}, pair{"role_arn", cluster.RoleArn},
		pair{"version", cluster.Version}, pair{"endpoint", cluster.Endpoint}).withTags(cluster.Tags)
	if vpc := cluster.ResourcesVpcConfig; vpc != nil {
		o.add("vpc_config.vpc_id", aws.ToString(vpc.VpcId))
		o.add("vpc_config.security_group_ids", vpc.SecurityGroupIds...)
		o.add("vpc_config.subnet_ids", vpc.SubnetIds...)
		o.add("vpc_config.cluster_security_group_id", aws.ToString(vpc.ClusterSecurityGroupId))
	}
	if network := cluster.KubernetesNetworkConfig; network != nil {
		o.add("kubernetes_network_config.service_ipv4_cidr", aws.ToString(network.ServiceIpv4Cidr))
		o.add("kubernetes_network_config.ip_family", string(network.IpFamily))
	}
	if cluster.AccessConfig != nil {
		o.add("access_config.authentication_mode", string(cluster.AccessConfig.AuthenticationMode))
	}
	if cluster.ComputeConfig != nil {
		o.add("compute_config.enabled", strconv.FormatBool(aws.ToBool(cluster.ComputeConfig.Enabled)))
	}
	if cluster.CertificateAuthority != nil {
		o.add("certificate_authority.data", aws.ToString(cluster.CertificateAuthority.Data))
	}
	if cluster.Identity != nil && cluster.Identity.Oidc != nil {
		o.add("identity.oidc.issuer", aws.ToString(cluster.Identity.Oidc.Issuer))
	}
	for _, encryption := range cluster.EncryptionConfig {
		o.add("encryption_config.provider.key_arn", aws.ToString(cmp.Or(encryption.Provider, &types.Provider{}).KeyArn))
	}
	return []*object{o}, nil
}

func (k controlPlane) nodeGroups(ctx context.Context, want attributes) (objects []*object, err error) {
	cluster := new(want.one("cluster_name"))
	names, err := account.Pages(
		func(token *string) (*eks.ListNodegroupsOutput, error) {
			return k.client.ListNodegroups(ctx, &eks.ListNodegroupsInput{ClusterName: cluster, NextToken: token})
		},
		func(page *eks.ListNodegroupsOutput) ([]string, *string) { return page.Nodegroups, page.NextToken })
	for _, name := range names {
		answer, err := k.client.DescribeNodegroup(ctx, &eks.DescribeNodegroupInput{ClusterName: cluster, NodegroupName: &name})
		switch {
		case account.Answered(err, absences...) || err == nil && answer.Nodegroup.Status == types.NodegroupStatusDeleting:
			continue
		case err != nil:
			return nil, err
		}
		group := answer.Nodegroup
		o := newObject(nil, pair{"cluster_name", cluster}, pair{"node_group_name", &name}, pair{"node_role_arn", group.NodeRole}).withTags(group.Tags)
		o.add("node_group_name_prefix", name[:max(0, len(name)-generatedSuffix)])
		o.add("status", string(group.Status))
		o.add("ami_type", string(group.AmiType))
		o.add("capacity_type", string(group.CapacityType))
		o.add("instance_types", group.InstanceTypes...)
		o.add("subnet_ids", group.Subnets...)
		if group.LaunchTemplate != nil {
			o.add("launch_template.id", aws.ToString(group.LaunchTemplate.Id))
		}
		objects = append(objects, o)
	}
	return objects, err
}

func (k controlPlane) addon(ctx context.Context, want attributes) ([]*object, error) {
	_, err := k.client.DescribeAddon(ctx, &eks.DescribeAddonInput{ClusterName: new(want.one("cluster_name")), AddonName: new(want.one("addon_name"))})
	return exists("", want, err)
}

func (k controlPlane) accessEntry(ctx context.Context, want attributes) ([]*object, error) {
	answer, err := k.client.DescribeAccessEntry(ctx, &eks.DescribeAccessEntryInput{ClusterName: new(want.one("cluster_name")), PrincipalArn: new(want.one("principal_arn"))})
	if err != nil {
		return nil, err
	}
	o := echo("", want)
	o.add("type", aws.ToString(answer.AccessEntry.Type))
	return []*object{o}, nil
}

func (k controlPlane) accessPolicies(ctx context.Context, want attributes) ([]*object, error) {
	cluster, principal := new(want.one("cluster_name")), new(want.one("principal_arn"))
	return listed(
		func(token *string) (*eks.ListAssociatedAccessPoliciesOutput, error) {
			return k.client.ListAssociatedAccessPolicies(ctx, &eks.ListAssociatedAccessPoliciesInput{ClusterName: cluster, PrincipalArn: principal, NextToken: token})
		},
		func(page *eks.ListAssociatedAccessPoliciesOutput) ([]types.AssociatedAccessPolicy, *string) {
			return page.AssociatedAccessPolicies, page.NextToken
		},
		func(policy types.AssociatedAccessPolicy) *object {
			o := newObject(nil, pair{"cluster_name", cluster}, pair{"principal_arn", principal}, pair{"policy_arn", policy.PolicyArn})
			if scope := policy.AccessScope; scope != nil {
				o.add("access_scope.type", string(scope.Type))
				o.add("access_scope.namespaces", scope.Namespaces...)
			}
			return o
		})
}

func (k controlPlane) podIdentities(ctx context.Context, want attributes) ([]*object, error) {
	cluster := new(want.one("cluster_name"))
	return listed(
		func(token *string) (*eks.ListPodIdentityAssociationsOutput, error) {
			return k.client.ListPodIdentityAssociations(ctx, &eks.ListPodIdentityAssociationsInput{ClusterName: cluster, NextToken: token})
		},
		func(page *eks.ListPodIdentityAssociationsOutput) ([]types.PodIdentityAssociationSummary, *string) {
			return page.Associations, page.NextToken
		},
		func(a types.PodIdentityAssociationSummary) *object {
			return newObject(nil, pair{"cluster_name", cluster}, pair{"association_id", a.AssociationId}, pair{"namespace", a.Namespace}, pair{"service_account", a.ServiceAccount})
		})
}

// interruptions finds the queue and the rules that tell Karpenter of instances about to go.
type interruptions struct {
	queues *sqs.Client
	events *eventbridge.Client
}

func (i interruptions) queueAttribute(ctx context.Context, url *string, name queues.QueueAttributeName) (string, error) {
	answer, err := i.queues.GetQueueAttributes(ctx, &sqs.GetQueueAttributesInput{QueueUrl: url, AttributeNames: []queues.QueueAttributeName{name}})
	if err != nil {
		return "", err
	}
	return answer.Attributes[string(name)], nil
}

func (i interruptions) queue(ctx context.Context, want attributes) ([]*object, error) {
	name := new(want.one("name"))
	answer, err := i.queues.GetQueueUrl(ctx, &sqs.GetQueueUrlInput{QueueName: name})
	if err != nil {
		return nil, err
	}
	arn, err := i.queueAttribute(ctx, answer.QueueUrl, queues.QueueAttributeNameQueueArn)
	if err != nil {
		return nil, err
	}
	return []*object{newObject(answer.QueueUrl, pair{"name", name}, pair{"url", answer.QueueUrl}, pair{"arn", &arn})}, nil
}

func (i interruptions) queuePolicy(ctx context.Context, want attributes) ([]*object, error) {
	policy, err := i.queueAttribute(ctx, new(want.one("queue_url")), queues.QueueAttributeNamePolicy)
	if policy == "" {
		return nil, err
	}
	return exists("", want, nil)
}

func (i interruptions) rule(ctx context.Context, want attributes) ([]*object, error) {
	_, err := i.events.DescribeRule(ctx, &eventbridge.DescribeRuleInput{Name: new(want.one("name"))})
	return exists(want.one("name"), want, err)
}

func (i interruptions) targets(ctx context.Context, want attributes) ([]*object, error) {
	rule := new(want.one("rule"))
	return listed(
		func(token *string) (*eventbridge.ListTargetsByRuleOutput, error) {
			return i.events.ListTargetsByRule(ctx, &eventbridge.ListTargetsByRuleInput{Rule: rule, NextToken: token})
		},
		func(page *eventbridge.ListTargetsByRuleOutput) ([]events.Target, *string) {
			return page.Targets, page.NextToken
		},
		func(target events.Target) *object {
			return newObject(nil, pair{"rule", rule}, pair{"target_id", target.Id}, pair{"arn", target.Arn})
		})
}
