package catalog

import "github.com/Masterminds/semver/v3"

// CompareVersions orders two pins of an add-on or a chart. One that is no version is level with any other.
func CompareVersions(a, b string) int {
	first, firstErr := semver.NewVersion(a)
	second, secondErr := semver.NewVersion(b)
	if firstErr != nil || secondErr != nil {
		return 0
	}
	return first.Compare(second)
}
