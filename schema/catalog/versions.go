package catalog

import (
	"fmt"

	"github.com/Masterminds/semver/v3"
)

// CompareVersions orders two pins of an add-on or a chart. One that is no version is level with any other.
func CompareVersions(a, b string) int {
	first, firstErr := semver.NewVersion(a)
	second, secondErr := semver.NewVersion(b)
	if firstErr != nil || secondErr != nil {
		return 0
	}
	return first.Compare(second)
}

// Older reports whether one pin is certainly below another.
func Older(pin, than string) bool { return CompareVersions(pin, than) < 0 }

// Line is a version's major and minor numbers.
type Line struct{ Major, Minor uint64 }

// LineOf reads a pin's line, and reports whether the pin is a version.
func LineOf(pin string) (Line, bool) {
	version, err := semver.NewVersion(pin)
	if err != nil {
		return Line{}, false
	}
	return Line{version.Major(), version.Minor()}, true
}

func (l Line) String() string { return fmt.Sprintf("%d.%d", l.Major, l.Minor) }

// SameLine reports whether two pins differ at most from the patch on.
func SameLine(a, b string) bool {
	first, _ := LineOf(a)
	second, _ := LineOf(b)
	return first == second
}

// MinorOf returns the Kubernetes version in a fuller one, such as v1.35.2-eksbuild.4.
func MinorOf(pin string) (Minor, error) {
	line, _ := LineOf(pin)
	return ParseMinor(line.String())
}
