package upgrade

import (
	"fmt"
	"slices"

	"github.com/eksgen/eksgen/schema/catalog"
)

// chart is a built-in's releases, seen from one Kubernetes version.
type chart struct {
	catalog.Chart
	name    string
	version catalog.Minor
}

func chartOf(name string, version catalog.Minor) chart {
	return chart{catalog.Charts()[name], name, version}
}

// ChartPin is the version that a built-in starts with on a Kubernetes version.
func ChartPin(name string, version catalog.Minor) string { return chartOf(name, version).fresh().pin }

// covers reports whether upstream, or a check of the built-in's values, speaks for the release on this version.
func (c chart) covers(release catalog.ChartVersion) bool {
	vouched := release.Rendered || release.Min != 0 || release.Max != 0
	return vouched && release.Fits(c.version) && !c.belowMinimum(release.Version)
}

// outgrown reports whether a pin is known to be too old. What a later release does not reach, it does not either.
func (c chart) outgrown(pin string) bool {
	return c.belowMinimum(pin) || slices.ContainsFunc(c.Versions, func(release catalog.ChartVersion) bool {
		return release.Max != 0 && release.Max < c.version && (catalog.Older(pin, release.Version) || catalog.SameLine(pin, release.Version))
	})
}

// fresh is the release for a built-in that has none yet. Those whose values were checked come first.
func (c chart) fresh() choice {
	for _, wanted := range []func(catalog.ChartVersion) bool{
		func(release catalog.ChartVersion) bool { return release.Rendered && c.covers(release) },
		c.covers,
		func(release catalog.ChartVersion) bool { return release.Rendered && release.Min <= c.version },
	} {
		if i := slices.IndexFunc(c.Versions, wanted); i >= 0 {
			return choice{pin: c.Versions[i].Version, reason: "recommended"}
		}
	}
	return choice{pin: c.Versions[len(c.Versions)-1].Version, reason: "oldest known"}
}

// next moves a chart only when it has to, and then as little as it can: charts change their values between releases.
func (c chart) next(current string, proven choice) choice {
	if proven.pin != "" && !catalog.Older(proven.pin, current) && !c.belowMinimum(proven.pin) {
		return proven
	}
	if !c.outgrown(current) {
		return choice{pin: current}
	}
	for _, release := range slices.Backward(c.Versions) {
		if !catalog.Older(current, release.Version) || !c.covers(release) {
			continue
		}
		chosen := choice{pin: release.Version, reason: "supports " + c.version.String()}
		chosen.note = fmt.Sprintf("Read the upgrade notes of %s from %s to %s.", c.name, current, release.Version)
		if skips(current, release.Version) {
			chosen.note += " They may ask for steps in between."
		}
		if !release.Rendered {
			chosen.note += " The values that eksgen sets were checked against another release."
		}
		return chosen
	}
	return choice{pin: current, note: fmt.Sprintf("%s stays at %s: the catalog knows no release that upstream supports on %s.", c.name, current, c.version)}
}

func (c chart) belowMinimum(pin string) bool { return catalog.Older(pin, c.Minimum(c.version)) }
