package rules

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/eksgen/eksgen/schema"
	"github.com/eksgen/eksgen/schema/catalog"
	"github.com/eksgen/eksgen/schema/model"
	"github.com/eksgen/eksgen/schema/value"
)

const (
	supportNoticeDays = 60
	extendedPrice     = "$0.60 an hour for the cluster instead of $0.10, about $365 more a month"
	// kubeProxySkew is how many minor versions kube-proxy may be behind the control plane.
	kubeProxySkew = 3
	// firstFitAWSProvider is the first release that accepts S3's own block on SSE-C. The cluster's deletion_protection needs 6.9.
	firstFitAWSProvider = "6.40.0"
)

var (
	isAddonBuild   = pattern(`v\d+\.\d+\.\d+-eksbuild\.\d+`)
	isVersionRange = pattern(`(?i)\D+|v?\d+(?:\.\d+)?|v?[\d.]*[x*][.x*]*|.*[<>=~^*|,].*|.* - .*`)
)

func checkVersions(e *model.Environment, today time.Time) {
	checkProvider(e, "aws", e.Spec.Providers.AWS)
	checkProvider(e, "kubernetes", e.Spec.Providers.Kubernetes)
	checkProvider(e, "helm", e.Spec.Providers.Helm)
	checkKubernetes(e, today)
	for _, a := range e.Addons {
		if checkBuildForm(e, a) && readable(e, "kubernetes") {
			checkBuild(e, a)
		}
	}
	for _, c := range e.Components {
		if c.Spec.Version == "" || c.Spec.App != nil || !checkPinned(e, c.Path.To("version"), c.Spec.Version) {
			continue
		}
		if c.Builtin != nil && readable(e, "kubernetes") {
			checkChartRange(e, c)
		}
	}
}

// checkPinned reports a version that is not exact, and returns whether it is.
func checkPinned(e *model.Environment, at schema.Path, version string) bool {
	switch {
	case isExactVersion(version):
		return true
	case isVersionRange(version):
		e.Source.Error("unpinned-version", at, fmt.Sprintf("%s is %q, which names no one release: the same plan would mean something else next month.", at, version), "Pin an exact version, with all three numbers.")
	default:
		invalid(e.Source, at, version, "it is not a version", "Pin an exact version, with all three numbers.")
	}
	return false
}

func checkProvider(e *model.Environment, name, version string) {
	at, usual := schema.Path{"providers", name}, catalog.Providers[name]
	if version == "" || !checkPinned(e, at, version) {
		return
	}
	switch major, _, _ := strings.Cut(usual, "."); {
	case strings.HasPrefix(version, "v"):
		invalid(e.Source, at, version, "a provider's version has no v", "Write "+version[1:]+".")
	case !strings.HasPrefix(version, major+"."):
		e.Source.Error("unsupported-version", at, fmt.Sprintf("The output is written for major version %s of the %s provider, and %s has another syntax or other resources.", major, name, version), "Use a release such as "+usual+".")
	case name == "aws" && catalog.Older(version, firstFitAWSProvider):
		e.Source.Warn("untested-version", at, fmt.Sprintf("The aws provider %s may lack arguments that the output uses, and plans a change to the encryption of new buckets on every run.", version), "Use a release such as "+usual+".")
	}
}

func checkKubernetes(e *model.Environment, today time.Time) {
	at, calendar, version := schema.Path{"kubernetes"}, catalog.Kubernetes(), e.Kubernetes
	release, known := calendar.Release(version)
	day := func(daysAhead int) string { return today.UTC().AddDate(0, 0, daysAhead).Format(time.DateOnly) }
	upgrade := fmt.Sprintf("Run eksgen bump --k8s %s.", version+1)
	switch {
	case version < calendar.Oldest():
		e.Source.Reject("unsupported-version", at, fmt.Sprintf("EKS does not have Kubernetes %s; CreateCluster would refuse it.", version), fmt.Sprintf("Use a current version, such as %s.", catalog.DefaultKubernetes))
	case !known:
		e.Source.Warn("unknown-version", at, fmt.Sprintf("Kubernetes %s is newer than eksgen's catalog, which ends at %s. If EKS does not offer it yet, CreateCluster fails.", version, calendar.Newest()), "Check it with eksgen doctor.")
	case day(0) >= release.ExtendedUntil:
		e.Source.Warn("end-of-support", at, fmt.Sprintf("Extended support for Kubernetes %s ended on %s. EKS creates no cluster on it, and upgrades existing ones unasked.", version, release.ExtendedUntil), upgrade)
	case day(0) >= release.StandardUntil:
		e.Source.Warn("extended-support", at, fmt.Sprintf("Standard support for Kubernetes %s ended on %s. EKS charges %s, and upgrades it unasked after %s.", version, release.StandardUntil, extendedPrice, release.ExtendedUntil), upgrade)
	case day(supportNoticeDays) >= release.StandardUntil:
		e.Source.Warn("support-ending", at, fmt.Sprintf("Standard support for Kubernetes %s ends on %s. From then EKS charges %s.", version, release.StandardUntil, extendedPrice), upgrade)
	}
}

func buildFix(e *model.Environment, a *model.Addon) string {
	if build, ok := catalog.AddonBuilds()[a.Name].Recommended(e.Kubernetes); ok {
		return fmt.Sprintf("For Kubernetes %s, pin %s.", e.Kubernetes, build.Version)
	}
	if len(catalog.Charts()[a.Name].Versions) > 0 && !isAddonBuild(a.Spec.Version) {
		return fmt.Sprintf("%s is a built-in, which takes its chart's version: move it under components.", a.Name)
	}
	return fmt.Sprintf("Pin a build out of: aws eks describe-addon-versions --addon-name %s --kubernetes-version %s", a.Name, e.Kubernetes)
}

func checkBuildForm(e *model.Environment, a *model.Addon) bool {
	at, version := a.Path.To("version"), a.Spec.Version
	exact := isExactVersion(version)
	switch {
	case isAddonBuild(version), exact && a.Known == nil && version[0] == 'v':
		return true
	case exact && !strings.Contains(version, "-"), !exact && isVersionRange(version):
		e.Source.Error("unpinned-version", at, fmt.Sprintf("%s is %q, which names no one build. EKS takes only an exact one, so that a plan means the same next month.", at, version), buildFix(e, a))
	default:
		invalid(e.Source, at, version, "EKS spells a build as v1.2.3-eksbuild.4", buildFix(e, a))
	}
	return false
}

func checkBuild(e *model.Environment, a *model.Addon) {
	at, version := a.Path.To("version"), a.Spec.Version
	if a.Known == nil {
		fix := "Check it with eksgen doctor."
		if nearest, near := schema.Nearest(a.Name, value.Keys(catalog.Addons())); near && e.Addon(nearest) == nil {
			fix += " The nearest known add-on is " + nearest + "."
		}
		e.Source.Warn("unknown-version", at, fmt.Sprintf("The add-on %s is not in eksgen's catalog. If AWS does not offer %s for Kubernetes %s, CreateAddon fails.", a.Name, version, e.Kubernetes), fix)
		return
	}
	build, listed := catalog.AddonBuilds()[a.Name].Find(version)
	if why := incompatibility(a.Name, version, build, e.Kubernetes); why != "" {
		e.Source.Error("addon-incompatible", e.Source.Blame(at, schema.Path{"kubernetes"}), fmt.Sprintf("%s %s %s. EKS would refuse it, after the control plane is built or upgraded.", a.Name, version, why), buildFix(e, a))
		return
	}
	if defect := a.Known.KnownBad[version]; defect != "" {
		e.Source.Warn("known-bad-version", at, fmt.Sprintf("%s %s has a known defect. %s", a.Name, version, defect), buildFix(e, a))
	}
	// Past the catalog no build is known, which the warning about the Kubernetes version has said.
	if (!listed || !build.RunsOn(e.Kubernetes)) && e.Kubernetes <= catalog.Kubernetes().Newest() {
		e.Source.Warn("unknown-version", at, fmt.Sprintf("eksgen's catalog does not list %s %s for Kubernetes %s. If it is not simply newer, CreateAddon fails.", a.Name, version, e.Kubernetes), "Check it with eksgen doctor. "+buildFix(e, a))
	}
}

// incompatibility says why a build is certain to be refused on a Kubernetes version, or nothing.
func incompatibility(addon, version string, build catalog.Build, cluster catalog.Minor) string {
	if addon == catalog.KubeProxy {
		own, err := catalog.MinorOf(version)
		switch {
		case err == nil && own > cluster:
			return fmt.Sprintf("is newer than the control plane, %s", cluster)
		case err == nil && own < cluster-kubeProxySkew:
			return fmt.Sprintf("is more than %d minor versions behind the control plane, %s", kubeProxySkew, cluster)
		}
	}
	if builds := catalog.AddonBuilds()[addon]; build.Version == "" && len(builds) > 0 && cluster >= catalog.Kubernetes().Oldest() &&
		!slices.ContainsFunc(builds, func(known catalog.Build) bool { return !catalog.Older(version, known.Version) }) {
		return fmt.Sprintf("is older than every build that AWS offers for Kubernetes %s", cluster)
	}
	if len(build.Offered) == 0 || build.RunsOn(cluster) {
		return ""
	}
	// The lists for the newest release are partial, so a build that reached the one before may go on.
	lastComplete := catalog.Kubernetes().Newest() - 1
	first, last := slices.Min(build.Offered), slices.Max(build.Offered)
	switch {
	case cluster > lastComplete && last >= lastComplete:
		return ""
	case first < cluster && cluster < last:
		return fmt.Sprintf("is not offered for Kubernetes %s", cluster)
	case first == last:
		return fmt.Sprintf("is offered for Kubernetes %s, not for %s", first, cluster)
	}
	return fmt.Sprintf("is offered for Kubernetes %s to %s, not for %s", first, last, cluster)
}

func checkChartRange(e *model.Environment, c *model.Component) {
	chart, at, version, cluster := catalog.Charts()[c.Builtin.Name], c.Path.To("version"), c.Spec.Version, e.Kubernetes
	if len(chart.Versions) == 0 {
		return
	}
	fits := func(v catalog.ChartVersion) bool { return v.Fits(cluster) }
	fix := fmt.Sprintf("Look upstream for a release that lists Kubernetes %s.", cluster)
	if i := slices.IndexFunc(chart.Versions, fits); i >= 0 {
		fix = fmt.Sprintf("For Kubernetes %s, pin %s.", cluster, chart.Versions[i].Version)
	}
	blamed := e.Source.Blame(at, schema.Path{"kubernetes"})
	if minimum := chart.Minimum(cluster); catalog.Older(version, minimum) {
		e.Source.Error("chart-incompatible", blamed, fmt.Sprintf("Kubernetes %s needs %s %s or later; %s would crash on it.", cluster, c.Name, minimum, version), fix)
		return
	}
	known, ok := nearestRelease(chart.Versions, version)
	switch {
	case !ok:
		e.Source.Warn("unknown-version", at, fmt.Sprintf("eksgen's catalog does not list %s %s, so neither its Kubernetes range nor the values that eksgen sets were checked.", c.Name, version), fix)
	case known.Range == "minimum" && cluster < known.Min:
		e.Source.Error("chart-incompatible", blamed, fmt.Sprintf("%s %s needs Kubernetes %s or later, and would not install on %s.", c.Name, version, known.Min, cluster), fix)
	case cluster < known.Min:
		e.Source.Warn("untested-version", at, fmt.Sprintf("%s %s is %s from Kubernetes %s on, and this cluster is %s.", c.Name, version, known.Range, known.Min, cluster), fix)
	case !fits(known):
		e.Source.Warn("untested-version", at, fmt.Sprintf("%s %s is %s up to Kubernetes %s, and this cluster is %s.", c.Name, version, known.Range, known.Max, cluster), fix)
	}
}

// nearestRelease finds the version, or else another patch of its minor, as upstreams state ranges by minor.
func nearestRelease(releases []catalog.ChartVersion, version string) (nearest catalog.ChartVersion, found bool) {
	for _, release := range releases {
		if catalog.SameLine(release.Version, version) && (!found || catalog.CompareVersions(release.Version, version) == 0) {
			nearest, found = release, true
		}
	}
	return nearest, found
}
