package catalog

import "sync"

// Chart is where a built-in component comes from. Repository and Chart are
// empty for one that an operator installs, whose versions are its own.
type Chart struct {
	Repository string         `json:"repository"`
	Chart      string         `json:"chart"`
	Versions   []ChartVersion `json:"versions"` // newest first
	// MinimumByKubernetes is the oldest chart that upstream allows on each version.
	MinimumByKubernetes map[Minor]string `json:"minimum_by_kubernetes"`
	ImageByKubernetes   map[Minor]string `json:"image_by_kubernetes"`
}

// ChartVersion is a release and the Kubernetes versions that upstream gives for it; zero is no bound.
type ChartVersion struct {
	Version string `json:"version"`
	Min     Minor  `json:"min"`
	Max     Minor  `json:"max"`
	// Range says what the bounds mean: supported, tested, minimum or none.
	Range string `json:"range"`
	// Rendered marks a version whose source the built-in's values were checked against.
	Rendered bool `json:"rendered"`
}

// Charts returns the charts by built-in name.
var Charts = sync.OnceValue(func() map[string]Chart { return readJSON[map[string]Chart]("charts.json") })

// Minimum is the oldest chart that runs on a version, if upstream gives one. It only rises, so the last one holds for later versions too.
func (c Chart) Minimum(version Minor) string {
	return c.MinimumByKubernetes[min(version, Kubernetes().Newest())]
}

// Fits reports whether a Kubernetes version is within the release's bounds.
func (v ChartVersion) Fits(version Minor) bool {
	return v.Min <= version && (v.Max == 0 || version <= v.Max)
}
