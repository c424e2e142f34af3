// Package offers asks EKS which versions it offers, and answers in the catalog's terms.
package offers

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/eks"
	"github.com/aws/aws-sdk-go-v2/service/eks/types"

	"github.com/eksgen/eksgen/schema/catalog"
)

// Releases lists the Kubernetes versions, ended ones too, oldest first.
func Releases(ctx context.Context, client *eks.Client) ([]catalog.Release, error) {
	var releases []catalog.Release
	for pages := eks.NewDescribeClusterVersionsPaginator(client, &eks.DescribeClusterVersionsInput{IncludeAll: new(true)}); pages.HasMorePages(); {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return nil, fmt.Errorf("asking EKS for its Kubernetes versions: %w", err)
		}
		for _, info := range page.ClusterVersions {
			if version, err := catalog.ParseMinor(aws.ToString(info.ClusterVersion)); err == nil {
				releases = append(releases, catalog.Release{Version: version, StandardUntil: day(info.EndOfStandardSupportDate), ExtendedUntil: day(info.EndOfExtendedSupportDate)})
			}
		}
	}
	slices.SortFunc(releases, func(a, b catalog.Release) int { return int(a.Version - b.Version) })
	return releases, nil
}

func day(moment *time.Time) string {
	if moment == nil {
		return ""
	}
	return moment.UTC().Format(time.DateOnly)
}

// Builds lists an add-on's builds, newest first: those for one Kubernetes version, or for all if it is zero.
func Builds(ctx context.Context, client *eks.Client, addon string, version catalog.Minor) (catalog.Builds, error) {
	input := &eks.DescribeAddonVersionsInput{AddonName: &addon}
	if version != 0 {
		input.KubernetesVersion = new(version.String())
	}
	var builds catalog.Builds
	for pages := eks.NewDescribeAddonVersionsPaginator(client, input); pages.HasMorePages(); {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return nil, fmt.Errorf("asking EKS for the builds of %s: %w", addon, err)
		}
		for _, info := range page.Addons {
			if aws.ToString(info.AddonName) != addon {
				continue
			}
			for _, build := range info.AddonVersions {
				builds = append(builds, convert(build))
			}
		}
	}
	slices.SortStableFunc(builds, func(a, b catalog.Build) int { return catalog.CompareVersions(b.Version, a.Version) })
	return builds, nil
}

func convert(info types.AddonVersionInfo) catalog.Build {
	build := catalog.Build{Version: aws.ToString(info.AddonVersion)}
	for _, fit := range info.Compatibilities {
		version, err := catalog.ParseMinor(aws.ToString(fit.ClusterVersion))
		if err != nil {
			continue
		}
		build.Offered = append(build.Offered, version)
		if fit.DefaultVersion {
			build.Recommended = append(build.Recommended, version)
		}
	}
	slices.Sort(build.Offered)
	slices.Sort(build.Recommended)
	return build
}
