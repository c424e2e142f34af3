package doctor

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
	"github.com/aws/aws-sdk-go-v2/service/servicequotas"

	"github.com/eksgen/eksgen/generator/account"
	"github.com/eksgen/eksgen/schema"
	"github.com/eksgen/eksgen/schema/model"
)

// quota is one of Service Quotas' limits.
type quota struct{ service, id, counts string }

// usage splits what counts against a quota. The environment's own share is part of what it needs, not an addition to it.
type usage struct{ own, others int }

func (u *usage) add(amount int, own bool) {
	if own {
		u.own += amount
	} else {
		u.others += amount
	}
}

// lacks reports whether a quota stops the environment from reaching what it needs.
func (u usage) lacks(need, limit int) bool { return need > u.own && u.others+need > limit }

func (e *exam) limit(ctx context.Context, q quota) (int, error) {
	client := servicequotas.NewFromConfig(e.cfg)
	applied, err := client.GetServiceQuota(ctx, &servicequotas.GetServiceQuotaInput{ServiceCode: &q.service, QuotaCode: &q.id})
	if account.Answered(err, "NoSuchResourceException") { // a quota that was never changed may have only its default
		usual, err := client.GetAWSDefaultServiceQuota(ctx, &servicequotas.GetAWSDefaultServiceQuotaInput{ServiceCode: &q.service, QuotaCode: &q.id})
		if err != nil {
			return 0, err
		}
		applied = &servicequotas.GetServiceQuotaOutput{Quota: usual.Quota}
	} else if err != nil {
		return 0, err
	}
	if applied.Quota == nil || applied.Quota.Value == nil {
		return 0, errors.New("the quota " + q.id + " has no value")
	}
	return int(*applied.Quota.Value), nil
}

func (e *exam) shortage(q quota, u usage, need, limit int) (facts, fix string) {
	return fmt.Sprintf("%d %s, but the quota in %s is %d, of which others use %d", need, q.counts, e.env.Region.Name, limit, u.others),
		fmt.Sprintf("Free some, or ask for more: aws service-quotas request-service-quota-increase --region %s --service-code %s --quota-code %s --desired-value %d",
			e.env.Region.Name, q.service, q.id, u.others+need)
}

func hasTag(tags []types.Tag, key, value string) bool {
	return slices.ContainsFunc(tags, func(tag types.Tag) bool { return aws.ToString(tag.Key) == key && aws.ToString(tag.Value) == value })
}

func (e *exam) owns(tags []types.Tag) bool {
	return hasTag(tags, model.ProjectTag, e.env.Project.Project) && hasTag(tags, model.EnvironmentTag, e.env.Name)
}

func natGateways(e *model.Environment) (count int) {
	for _, zone := range e.Network.Zones {
		if zone.NAT == zone {
			count++
		}
	}
	return count
}

func makesNAT(e *model.Environment) bool { return natGateways(e) > 0 }

func checkAddresses(ctx context.Context, e *exam) error {
	answer, err := e.ec2().DescribeAddresses(ctx, nil)
	if err != nil {
		return err
	}
	var used usage
	for _, address := range answer.Addresses {
		// Addresses that a service manages, or that come from the account's own pool, are outside the quota.
		if pool := aws.ToString(address.PublicIpv4Pool); address.ServiceManaged == "" && (pool == "" || pool == "amazon") {
			used.add(1, e.owns(address.Tags))
		}
	}
	return e.checkCount(ctx, quota{"ec2", "L-0263D0A3", "Elastic IPs"}, used, natGateways(e.env), schema.Path{"network", "nat"}, "AddressLimitExceeded")
}

func checkVPCQuota(ctx context.Context, e *exam) error {
	vpcs, err := account.VPCs(ctx, e.ec2(), account.Filter("owner-id", e.env.Account))
	if err != nil {
		return err
	}
	var used usage
	for _, vpc := range vpcs {
		used.add(1, e.owns(vpc.Tags))
	}
	return e.checkCount(ctx, quota{"vpc", "L-F678F1CE", "VPC"}, used, 1, schema.Path{"network"}, "VpcLimitExceeded")
}

func (e *exam) checkCount(ctx context.Context, q quota, used usage, need int, at schema.Path, failure string) error {
	limit, err := e.limit(ctx, q)
	if err == nil && used.lacks(need, limit) {
		facts, fix := e.shortage(q, used, need, limit)
		e.Error("quota-exceeded", at, fmt.Sprintf("The network needs %s. The apply fails with %s.", facts, failure), fix)
	}
	return err
}
