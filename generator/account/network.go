package account

import (
	"context"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
)

// Filter narrows an EC2 listing. Unlike a list of ids, it does not fail on one that is missing.
func Filter(name string, values ...string) []types.Filter {
	return []types.Filter{{Name: &name, Values: values}}
}

// VPCs lists the region's VPCs.
func VPCs(ctx context.Context, client *ec2.Client, filters []types.Filter) ([]types.Vpc, error) {
	return Pages(
		func(token *string) (*ec2.DescribeVpcsOutput, error) {
			return client.DescribeVpcs(ctx, &ec2.DescribeVpcsInput{Filters: filters, NextToken: token})
		},
		func(page *ec2.DescribeVpcsOutput) ([]types.Vpc, *string) { return page.Vpcs, page.NextToken })
}

// Subnets lists the region's subnets.
func Subnets(ctx context.Context, client *ec2.Client, filters []types.Filter) ([]types.Subnet, error) {
	return Pages(
		func(token *string) (*ec2.DescribeSubnetsOutput, error) {
			return client.DescribeSubnets(ctx, &ec2.DescribeSubnetsInput{Filters: filters, NextToken: token})
		},
		func(page *ec2.DescribeSubnetsOutput) ([]types.Subnet, *string) { return page.Subnets, page.NextToken })
}

// RouteTables lists the region's route tables.
func RouteTables(ctx context.Context, client *ec2.Client, filters []types.Filter) ([]types.RouteTable, error) {
	return Pages(
		func(token *string) (*ec2.DescribeRouteTablesOutput, error) {
			return client.DescribeRouteTables(ctx, &ec2.DescribeRouteTablesInput{Filters: filters, NextToken: token})
		},
		func(page *ec2.DescribeRouteTablesOutput) ([]types.RouteTable, *string) {
			return page.RouteTables, page.NextToken
		})
}

// Endpoints lists a VPC's endpoints that work, or soon will.
func Endpoints(ctx context.Context, client *ec2.Client, vpc string) ([]types.VpcEndpoint, error) {
	endpoints, err := Pages(
		func(token *string) (*ec2.DescribeVpcEndpointsOutput, error) {
			return client.DescribeVpcEndpoints(ctx, &ec2.DescribeVpcEndpointsInput{Filters: Filter("vpc-id", vpc), NextToken: token})
		},
		func(page *ec2.DescribeVpcEndpointsOutput) ([]types.VpcEndpoint, *string) {
			return page.VpcEndpoints, page.NextToken
		})
	return slices.DeleteFunc(endpoints, func(e types.VpcEndpoint) bool {
		state := strings.ToLower(string(e.State)) // EC2 answers in lower case, against its own model
		return state != "available" && state != "pending"
	}), err
}
