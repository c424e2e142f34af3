package rules

import (
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/eksgen/eksgen/schema/model"
)

var isChartName = pattern(`\w[\w.-]*(?:/\w[\w.-]*)*`)

func checkComponents(e *model.Environment) {
	for _, c := range e.Components {
		if e.Source.Readable(c.Path) {
			checkComponentKeys(e, c)
		}
		if c.Chart != nil {
			checkChartSource(e, c)
		}
	}
	checkManifests(e)
}

func checkComponentKeys(e *model.Environment, c *model.Component) {
	switch {
	case c.Spec.App != nil && c.Spec.Chart != "":
		e.Source.Error("conflicting-keys", e.Source.Blame(c.Path.To("chart"), c.Path.To("app")), c.Name+" has both a chart and an app, and a component installs one thing.", "Split it into two components.")
		return
	case c.Spec.App != nil:
		refuseKeys(e, c.Path, "an application has no chart, and its version is its image's tag", "version", "repository", "values")
	case c.Builtin == nil && c.Chart != nil:
		refuseKeys(e, c.Path, "eksgen cannot know which of this chart's values place its pods; set a nodeSelector for the label "+model.PoolLabel+" there", "pool")
	case c.Builtin == nil:
		refuseKeys(e, c.Path, c.Name+" has no chart, and is not a built-in", "repository", "values", "pool")
		if len(c.Releases)+len(c.Gates) == 0 {
			refuseKeys(e, c.Path, c.Name+" installs nothing to wait for", "timeout")
		}
	}
	if c.Builtin == nil || c.Builtin.Settings == nil {
		refuseKeys(e, c.Path, c.Name+" has no settings of its own; a chart's keys go under values", "settings")
	}
}

func checkChartSource(e *model.Environment, c *model.Component) {
	chart, repository, at := c.Chart.Chart, c.Chart.Repository, c.Path.To("repository")
	if strings.Contains(chart, "://") {
		cut := strings.LastIndex(chart, "/")
		invalid(e.Source, c.Path.To("chart"), chart, "it takes the chart's name alone", fmt.Sprintf("Write repository: %s and chart: %s.", chart[:cut], chart[cut+1:]))
		return
	}
	if repository == "" {
		e.Source.Error("missing-key", at, at.String()+" is required: without it, Helm would look for the chart on whichever machine runs the plan.", "Add the chart's https:// or oci:// repository.")
		return
	}
	address, err := url.Parse(repository)
	switch {
	case err != nil || address.Host == "" || !slices.Contains([]string{"https", "http", "oci"}, address.Scheme):
		invalid(e.Source, at, repository, "the Helm provider reads only https://, http:// and oci:// repositories", "Give the repository's whole address.")
	case address.User != nil:
		e.Source.Error("invalid-value", at, at.String()+" holds credentials, which would be copied into the output, every plan and the state.", "Remove them. A private ECR needs none; for another, use an override file.")
	case !isChartName(chart) || address.Scheme != "oci" && strings.Contains(chart, "/"):
		invalid(e.Source, c.Path.To("chart"), chart, "Helm would find no chart of that name in the repository", "Use the name alone, without the alias from helm repo add.")
	}
}

// prerequisites lists a component and all that is installed before it.
func prerequisites(c *model.Component) map[*model.Component]bool {
	found := map[*model.Component]bool{}
	var visit func(c *model.Component)
	visit = func(c *model.Component) {
		if !found[c] {
			found[c] = true
			for _, needed := range c.Needs {
				visit(needed)
			}
		}
	}
	visit(c)
	return found
}
