package catalog_test

import (
	"slices"
	"testing"

	"github.com/eksgen/eksgen/schema/catalog"
)

func TestEveryAddonHasASoundPinForEveryRelease(t *testing.T) {
	for name, addon := range catalog.Addons() {
		for _, release := range catalog.Kubernetes().Releases {
			build, found := catalog.AddonBuilds()[name].Recommended(release.Version)
			if !found || !build.RunsOn(release.Version) || addon.KnownBad[build.Version] != "" {
				t.Errorf("%s on %s: got %+v", name, release.Version, build)
			}
		}
	}
}

func TestNoRegionDefaultsToAZoneThatEKSRefuses(t *testing.T) {
	for name := range catalog.Regions() {
		region := catalog.LookupRegion(name)
		if len(region.DefaultZones) < 2 || slices.ContainsFunc(region.DefaultZones, func(zone string) bool { return slices.Contains(region.RefusedZones, zone) }) {
			t.Errorf("%s: got %v", name, region.DefaultZones)
		}
	}
}

func TestPodSlotsFollowFromTheInterfaces(t *testing.T) {
	for name, known := range catalog.InstanceTypes() {
		if want := known.ENIs*(known.IPv4PerENI-1) + 2; known.MaxPods != want {
			t.Errorf("%s: got %d, want %d", name, known.MaxPods, want)
		}
	}
}
