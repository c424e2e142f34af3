package doctor

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/eks"
	"github.com/aws/aws-sdk-go-v2/service/eks/types"

	"github.com/eksgen/eksgen/generator/account"
	"github.com/eksgen/eksgen/generator/offers"
	"github.com/eksgen/eksgen/schema"
	"github.com/eksgen/eksgen/schema/catalog"
)

func checkKubernetes(ctx context.Context, e *exam) error {
	client, wanted, at := eks.NewFromConfig(e.cfg), e.env.Kubernetes, schema.Path{"kubernetes"}
	answer, err := client.DescribeCluster(ctx, &eks.DescribeClusterInput{Name: &e.env.Cluster.Name})
	if err != nil && !account.Answered(err, "ResourceNotFoundException") {
		return err
	}
	if err == nil {
		live, err := catalog.ParseMinor(aws.ToString(answer.Cluster.Version))
		runs := fmt.Sprintf("The cluster %s runs Kubernetes %s", e.env.Cluster.Name, live)
		switch {
		case err != nil || wanted == live:
			return err
		case wanted > live+1:
			e.Error("version-step", at, fmt.Sprintf("%s, and EKS moves one minor at a time, so it refuses %s.", runs, wanted),
				fmt.Sprintf("Go back to the spec that has %s, run eksgen bump --k8s %s, and deploy that first.", live, live+1))
		case wanted < live:
			e.Error("version-step", at, fmt.Sprintf("%s, which is newer than %s. EKS can only roll back a recent upgrade.", runs, wanted),
				fmt.Sprintf("Bring the spec up to %s with eksgen bump.", live))
		}
	}
	versions, err := account.Pages(
		func(token *string) (*eks.DescribeClusterVersionsOutput, error) {
			return client.DescribeClusterVersions(ctx, &eks.DescribeClusterVersionsInput{IncludeAll: new(true), NextToken: token})
		},
		func(page *eks.DescribeClusterVersionsOutput) ([]types.ClusterVersionInformation, *string) {
			return page.ClusterVersions, page.NextToken
		})
	var offered []string
	for _, version := range versions {
		if version.VersionStatus != types.VersionStatusUnsupported {
			offered = append(offered, aws.ToString(version.ClusterVersion))
		}
	}
	if slices.Sort(offered); err == nil && !slices.Contains(offered, wanted.String()) {
		e.Error("version-not-offered", at, fmt.Sprintf("EKS does not offer Kubernetes %s in %s.", wanted, e.env.Region.Name), "Use one of: "+strings.Join(offered, ", ")+".")
	}
	return err
}

func checkAddonVersions(ctx context.Context, e *exam) error {
	client, kubernetes := eks.NewFromConfig(e.cfg), e.env.Kubernetes
	for _, addon := range e.env.Addons {
		at := addon.Path.To("version")
		builds, err := offers.Builds(ctx, client, addon.Name, kubernetes)
		if e.skip(at, err) {
			continue
		}
		var offered []string
		for _, build := range builds {
			offered = append(offered, build.Version)
		}
		fix := "Check its name: EKS has no build of it for this version."
		if len(offered) > 0 {
			fix = "Pin one that it offers, such as " + strings.Join(offered[:min(3, len(offered))], ", ") + "."
		}
		if !slices.Contains(offered, addon.Spec.Version) {
			e.Error("addon-not-offered", at, fmt.Sprintf("EKS does not offer %s %s for Kubernetes %s in %s. The apply fails after the cluster is built.", addon.Name, addon.Spec.Version, kubernetes, e.env.Region.Name), fix)
		}
	}
	return nil
}
