package upgrade

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/eksgen/eksgen/generator"
	"github.com/eksgen/eksgen/schema/catalog"
)

// choice is a pin, why it is that one, and anything that the user should check.
type choice struct{ pin, reason, note string }

// skips reports whether going from one pin to another passes over a minor version, or to another major.
func skips(from, to string) bool {
	a, _ := catalog.LineOf(from)
	b, _ := catalog.LineOf(to)
	return b.Major != a.Major || b.Minor > a.Minor+1
}

// shelf is the builds of an add-on, seen from one Kubernetes version.
type shelf struct {
	addon   string
	version catalog.Minor
	builds  catalog.Builds
	// complete says that AWS was asked, so that a build that is not listed does not run there.
	complete bool
}

func (s shelf) facts() *catalog.Addon { return cmp.Or(catalog.Addons()[s.addon], &catalog.Addon{}) }

// sound says that a build has no known fault and, for kube-proxy, matches the control plane.
func (s shelf) sound(pin string) bool {
	return s.facts().KnownBad[pin] == "" && (s.addon != catalog.KubeProxy || catalog.SameLine(pin, s.version.String()))
}

// offered lists the sound builds that run on the version, newest first.
func (s shelf) offered() []string {
	var pins []string
	for _, build := range s.builds {
		if build.RunsOn(s.version) && s.sound(build.Version) {
			pins = append(pins, build.Version)
		}
	}
	return pins
}

// fresh is the build for an add-on that has none yet.
func (s shelf) fresh() (choice, bool) {
	if usual, ok := s.builds.Recommended(s.version); ok && s.sound(usual.Version) {
		return choice{pin: usual.Version, reason: "recommended"}, true
	}
	if offered := s.offered(); len(offered) > 0 {
		return choice{pin: offered[0], reason: "newest offered"}, true
	}
	return choice{}, false
}

// next chooses what follows current: a pin that another environment has proven,
// else the recommended one, else the smallest step that runs on the version.
func (s shelf) next(current string, proven choice) (choice, error) {
	if _, ok := catalog.LineOf(current); !ok {
		return choice{pin: current}, nil // validation reports it
	}
	stepwise := s.facts().OneMinorAtATime
	reachable := func(pin string) bool { return !catalog.Older(pin, current) && (!stepwise || !skips(current, pin)) }
	offered := s.offered()
	steps := slices.DeleteFunc(slices.Clone(offered), func(pin string) bool { return !reachable(pin) })
	usual, hasUsual := s.builds.Recommended(s.version)
	_, known := s.builds.Find(current)
	lagging := hasUsual && catalog.Older(current, usual.Version)
	switch {
	case proven.pin != "" && reachable(proven.pin) && s.sound(proven.pin) && (!s.complete || slices.Contains(offered, proven.pin)):
		return proven, nil
	case hasUsual && slices.Contains(steps, usual.Version):
		return s.step(current, usual.Version, "recommended"), nil
	case lagging && stepwise && len(steps) > 0 && !catalog.SameLine(steps[0], usual.Version):
		note := fmt.Sprintf("%s moves one minor version at a time, so it stops at %s. %s is recommended: move on to it a minor at a time, deploying each.", s.addon, steps[0], usual.Version)
		return choice{steps[0], "one minor at a time", note}, nil
	case slices.Contains(steps, current):
		return choice{pin: current}, nil
	case !known && !s.complete && s.sound(current) && (!lagging || len(steps) == 0):
		return choice{pin: current, note: fmt.Sprintf("%s stays at %s, which the catalog does not know. --online or eksgen doctor checks it against %s.", s.addon, current, s.version)}, nil
	case len(steps) > 0:
		lowest := steps[len(steps)-1]
		newestOfIt := steps[slices.IndexFunc(steps, func(pin string) bool { return catalog.SameLine(pin, lowest) })]
		return s.step(current, newestOfIt, "nearest offered"), nil
	}
	return s.stuck(current, offered)
}

func (s shelf) step(from, to, reason string) choice {
	chosen := choice{pin: to, reason: reason}
	a, _ := catalog.LineOf(from)
	if b, _ := catalog.LineOf(to); a.Major != b.Major {
		chosen.note = fmt.Sprintf("%s moves to another major version, from %s to %s: read its release notes first.", s.addon, from, to)
	}
	return chosen
}

// stuck is for a pin that does not run on the version, with no build in reach that does.
func (s shelf) stuck(current string, offered []string) (choice, error) {
	switch {
	case len(offered) > 0 && catalog.Older(current, offered[len(offered)-1]):
		return choice{}, generator.Refuse("%s %s does not run on Kubernetes %s, and it moves one minor version at a time; bring it up to %s first, deploying each minor", s.addon, current, s.version, offered[len(offered)-1])
	case !s.complete && s.addon != catalog.KubeProxy:
		return choice{pin: current, note: fmt.Sprintf("%s stays at %s: the catalog lists neither it nor a newer build for %s. --online asks AWS.", s.addon, current, s.version)}, nil
	case len(offered) == 0:
		return choice{}, generator.Refuse("EKS offers no build of %s for Kubernetes %s; wait for one, or remove the add-on", s.addon, s.version)
	}
	return choice{}, generator.Refuse("%s %s is not offered for Kubernetes %s, and bump never lowers a pin; the newest on offer is %s", s.addon, current, s.version, offered[0])
}
