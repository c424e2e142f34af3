package rules

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/eksgen/eksgen/schema"
	"github.com/eksgen/eksgen/schema/catalog"
	"github.com/eksgen/eksgen/schema/model"
	"github.com/eksgen/eksgen/schema/value"
)

func checkAddons(e *model.Environment) {
	if readable(e, "addons") {
		requireAddon(e, catalog.VPCCNI, "Without a CNI no node becomes Ready, and the node groups fail after about half an hour.")
		requireAddon(e, catalog.KubeProxy, "Without it no Service works, so neither the CNI nor CoreDNS reaches the API, and the apply times out.")
		// DNS alone can come from elsewhere, as nodes do not wait for it.
		if !slices.ContainsFunc(e.Workloads(), func(w *model.Workload) bool { return strings.Contains(w.Name, catalog.CoreDNS) }) {
			requireAddon(e, catalog.CoreDNS, "Without it no pod resolves a name, so whatever calls AWS or a Service fails.")
		}
	}
	for _, a := range e.Addons {
		checkAddonKeys(e, a)
		if len(a.Spec.Config) > 0 && a.Known != nil && isAddonBuild(a.Spec.Version) {
			if known := catalog.AddonConfigs()[a.Name]; known != nil {
				release, _, _ := strings.Cut(a.Spec.Version, "-")
				configCheck{e, a, release, !catalog.Older(known.Newest, release)}.check(a.Path.To("config"), a.Spec.Config, &known.ConfigKey)
			}
		}
	}
}

func requireAddon(e *model.Environment, name, outcome string) {
	if e.Addon(name) == nil {
		e.Source.Error("missing-addon", schema.Path{"addons", name, "enabled"}, fmt.Sprintf("The cluster has no %s add-on, and EKS installs none by itself. %s", name, outcome), "Run eksgen add "+name+", or remove enabled: false.")
	}
}

func checkAddonKeys(e *model.Environment, a *model.Addon) {
	if a.Known == nil {
		refuseKeys(e, a.Path, "eksgen does not know which key of this add-on's config places its pods; set a nodeSelector for the label "+model.PoolLabel+" there", "pool")
		if a.Identity.Mode == schema.NoIdentity {
			refuseKeys(e, a.Path, "the add-on has no identity to give to it", "service_account")
		}
		return
	}
	if !slices.ContainsFunc(a.Pods, func(pods model.Pods) bool { return pods.NodeSelectorKey != "" }) {
		refuseKeys(e, a.Path, a.Name+" runs on every node", "pool")
	}
	if a.Namespace != a.Known.Namespace {
		refuseKeys(e, a.Path, "EKS installs "+a.Name+" in "+a.Known.Namespace, "namespace")
	}
	switch own := a.Known.ServiceAccount; {
	case a.ServiceAccount == own:
	case own == "":
		refuseKeys(e, a.Path, a.Name+" takes no identity", "service_account")
	default:
		refuseKeys(e, a.Path, a.Name+" runs as "+own+", which would be left without credentials", "service_account")
	}
}

// configCheck compares an add-on's config with what is known of its schema.
type configCheck struct {
	env     *model.Environment
	addon   *model.Addon
	release string // the pin without its build number
	covered bool   // the catalog read schemas up to this release
}

func (c configCheck) fix() string {
	return fmt.Sprintf("The schema: aws eks describe-addon-configuration --addon-name %s --addon-version %s", c.addon.Name, c.addon.Spec.Version)
}

func (c configCheck) refuse(at schema.Path, fault, hint string) {
	c.env.Source.Error("invalid-addon-config", at, fmt.Sprintf("%s %s. CreateAddon would fail, after the control plane is built.", at, fault), hint+c.fix())
}

// doubt reports what is absent from the known schemas: certainly wrong, unless the build is newer than they are.
func (c configCheck) doubt(at schema.Path, fault, hint string) {
	if c.covered {
		c.refuse(at, fault, hint)
		return
	}
	c.env.Source.Warn("unknown-addon-config", at, fmt.Sprintf("%s %s, as far as eksgen knows it. Unless %s added it, CreateAddon fails.", at, fault, c.release), hint+c.fix())
}

func (c configCheck) check(at schema.Path, setting value.Value, known *catalog.ConfigKey) {
	got := jsonType(setting)
	if len(known.Types) > 0 && !slices.Contains(known.Types, got) && (got != "integer" || !slices.Contains(known.Types, "number")) {
		var hint string
		if slices.Contains(known.Types, "string") && got != "object" && got != "array" {
			hint = "Put it in quotes. "
		}
		c.refuse(at, fmt.Sprintf("has the type %s, and the add-on's schema wants %s", got, strings.Join(known.Types, " or ")), hint)
		return
	}
	if known.First != "" && catalog.Older(c.release, known.First) {
		c.env.Source.Warn("unknown-addon-config", at, fmt.Sprintf("%s first appears in %s %s. If %s lacks it, CreateAddon fails.", at, c.addon.Name, known.First, c.addon.Spec.Version), c.fix())
		return
	}
	switch setting := setting.(type) {
	case value.Number:
		if n, _ := strconv.ParseFloat(string(setting), 64); known.Minimum != nil && n < float64(*known.Minimum) {
			c.refuse(at, fmt.Sprintf("is below the schema's minimum of %d", *known.Minimum), "")
		}
	case value.Text:
		if len(known.Enum) > 0 && !slices.Contains(known.Enum, string(setting)) && !strings.Contains(string(setting), "${eksgen:") {
			c.doubt(at, "is not a value in the add-on's schema", "Use one of "+strings.Join(known.Enum, ", ")+". ")
		}
	case value.Map:
		for _, key := range value.Keys(setting) {
			if inner := known.Keys[key]; inner != nil {
				c.check(at.To(key), setting[key], inner)
			} else if known.Closed {
				c.doubt(at.To(key), "is not a key in the add-on's schema", suggestConfigKey(key, known))
			}
		}
	}
}

func suggestConfigKey(key string, known *catalog.ConfigKey) string {
	for _, outer := range value.Keys(known.Keys) {
		if known.Keys[outer].Keys[key] != nil {
			return fmt.Sprintf("Did you mean it under %s? ", outer)
		}
	}
	if nearest, near := schema.Nearest(key, value.Keys(known.Keys)); near {
		return fmt.Sprintf("Did you mean %q? ", nearest)
	}
	return ""
}
