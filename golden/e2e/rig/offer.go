//go:build e2e || charts

package rig

import (
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/eks/types"

	"github.com/eksgen/eksgen/schema/catalog"
)

// offerCatalog has the stand-in offer the versions that AWS was seen to offer. Every Kubernetes
// version is in standard support, so that no test depends on the date.
func (r *Rig) offerCatalog() {
	for _, release := range catalog.Kubernetes().Releases {
		r.EKS.AddClusterVersion(types.ClusterVersionInformation{ClusterVersion: new(release.Version.String())})
	}
	for addon, builds := range catalog.AddonBuilds() {
		for _, build := range builds {
			offer := types.AddonVersionInfo{AddonVersion: &build.Version, Architecture: []string{"amd64", "arm64"}}
			for _, minor := range slices.Concat(build.Offered, build.Reported) {
				offer.Compatibilities = append(offer.Compatibilities, types.Compatibility{
					ClusterVersion: new(minor.String()),
					DefaultVersion: slices.Contains(build.Recommended, minor),
				})
			}
			r.EKS.AddAddon(types.AddonInfo{AddonName: &addon, AddonVersions: []types.AddonVersionInfo{offer}})
		}
	}
}
