package generator

import (
	"cmp"
	"fmt"
	"runtime/debug"
	"strings"

	"github.com/Masterminds/semver/v3"

	"github.com/eksgen/eksgen/schema"
)

// sourceVersion is the version of a build that is neither stamped nor made at a tag.
const sourceVersion = "0.1.0"

// stampedVersion is set by `make dist`.
var stampedVersion string

// Version is this build's version, without a leading v.
func Version() string {
	return strings.TrimPrefix(cmp.Or(stampedVersion, taggedVersion(), sourceVersion), "v")
}

// taggedVersion is the release that go install recorded, if it built one.
func taggedVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		if version, err := semver.NewVersion(info.Main.Version); err == nil && version.Prerelease() == "" {
			return version.String()
		}
	}
	return ""
}

// checkRequires stops a version that would rewrite the tree differently from the rest of the team's.
func checkRequires(spec *schema.Spec, source *schema.Source, version string) {
	if spec.Requires == "" {
		return
	}
	at := schema.Path{"requires"}
	allowed, err := semver.NewConstraint(spec.Requires)
	if err != nil {
		source.Error("invalid-value", at, fmt.Sprintf("%q is not a range of versions.", spec.Requires), `Write it like ">= 0.1, < 0.2".`)
		return
	}
	allowed.IncludePrerelease = true
	if own, err := semver.NewVersion(version); err != nil || !allowed.Check(own) {
		source.Error("eksgen-version", at,
			fmt.Sprintf("This is eksgen %s, and the project requires %s. Another version may generate other files.", version, spec.Requires),
			"Install a version in that range, or change requires and review what eksgen check then shows.")
	}
}
