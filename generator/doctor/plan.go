package doctor

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	v4 "github.com/aws/aws-sdk-go-v2/aws/signer/v4"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/eksgen/eksgen/generator/account"
	"github.com/eksgen/eksgen/schema/catalog"
)

func checkPlan(ctx context.Context, e *exam) error {
	if e.env.Region.Partition != "aws" {
		return nil // the only partition with a Free plan
	}
	plan, err := accountPlan(ctx, e.cfg)
	if err != nil || plan != "FREE" {
		return err
	}
	described, err := describeTypes(ctx, e.ec2(), account.Filter("free-tier-eligible", "true"))
	if err != nil {
		return err
	}
	var eligible []string
	for _, info := range described {
		if aws.ToBool(info.FreeTierEligible) {
			eligible = append(eligible, string(info.InstanceType))
		}
	}
	slices.Sort(eligible)
	for _, pool := range e.env.Pools {
		for i, name := range pool.Spec.InstanceTypes {
			if !slices.ContainsFunc(eligible, func(offered string) bool { return catalog.Covers(name, offered) }) {
				e.Error("free-plan", pool.Path.To("instance_types").Item(i),
					fmt.Sprintf("Account %s is on the Free plan, where EC2 refuses to launch %s. A node group waits half an hour, and then fails with AsgInstanceLaunchFailures.", e.env.Account, name),
					"Upgrade the account to the paid plan, or use one of: "+strings.Join(eligible, ", ")+".")
			}
		}
	}
	return nil
}

func describeTypes(ctx context.Context, client *ec2.Client, filters []types.Filter) ([]types.InstanceTypeInfo, error) {
	return account.Pages(
		func(token *string) (*ec2.DescribeInstanceTypesOutput, error) {
			return client.DescribeInstanceTypes(ctx, &ec2.DescribeInstanceTypesInput{Filters: filters, NextToken: token})
		},
		func(page *ec2.DescribeInstanceTypesOutput) ([]types.InstanceTypeInfo, *string) {
			return page.InstanceTypes, page.NextToken
		})
}

// accountPlan makes the one call to the Free Tier API, which has a single endpoint for all regions.
func accountPlan(ctx context.Context, cfg aws.Config) (string, error) {
	const body, region = "{}", "us-east-1"
	endpoint := cmp.Or(aws.ToString(cfg.BaseEndpoint), "https://freetier."+region+".api.aws")
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, strings.TrimSuffix(endpoint, "/")+"/", strings.NewReader(body))
	if err != nil {
		return "", err
	}
	request.Header.Set("Content-Type", "application/x-amz-json-1.0")
	request.Header.Set("X-Amz-Target", "AWSFreeTierService.GetAccountPlanState")
	credentials, err := cfg.Credentials.Retrieve(ctx)
	if err != nil {
		return "", err
	}
	if err := v4.NewSigner().SignHTTP(ctx, credentials, request, fmt.Sprintf("%x", sha256.Sum256([]byte(body))), "freetier", region, time.Now()); err != nil {
		return "", err
	}
	response, err := cfg.HTTPClient.Do(request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	var answer struct {
		AccountPlanType string
		Fault           string `json:"__type"`
	}
	_ = json.NewDecoder(response.Body).Decode(&answer) // an unreadable answer has no plan, which is reported below
	fault := answer.Fault[strings.LastIndex(answer.Fault, "#")+1:]
	switch {
	case fault == "ResourceNotFoundException":
		return "PAID", nil // an account from before there were plans
	case answer.AccountPlanType == "":
		return "", fmt.Errorf("FreeTier GetAccountPlanState answered %s", cmp.Or(fault, response.Status))
	}
	return answer.AccountPlanType, nil
}
