package model

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"time"

	"github.com/eksgen/eksgen/schema"
	"github.com/eksgen/eksgen/schema/catalog"
	"github.com/eksgen/eksgen/schema/value"
)

// Component is something that the platform root installs.
type Component struct {
	Workload
	Steps
	Spec     *schema.Component
	Builtin  *Builtin      // nil for the user's own chart, manifests or identity
	Settings reflect.Value // a pointer to the built-in's settings; see SettingsOf
	Values   value.Map     // the user's, with references expanded

	PodSecurity string // empty where nothing is known of its pods
	// MakesServiceAccount says that the platform root makes it, as no chart is told to.
	MakesServiceAccount bool
	Needs               []*Component
	Gates               []Gate

	// A built-in fills these in. Values go over Chart's, after PodSets are placed on the pool.
	Before    []*Release
	Chart     *Release
	PodSets   []catalog.PodSet
	Manifests []value.Map
	// Objects is the release that will carry Manifests, and the user's after them.
	Objects *Release

	// Releases is what all that comes to, in the order of installation.
	Releases []*Release
}

// Release is a Helm release in its component's namespace.
type Release struct {
	Name, Label string
	// Repository, Chart and Version are empty for the local chart, which installs the list in Values under "objects".
	Repository, Chart, Version string
	Values                     value.Map
	// Notes give the reasons for values that would puzzle a reader.
	Notes []string
	// NoWait is for pods that become Ready only after a later step of the deploy script.
	NoWait bool
	// HoldsData and HoldsCRDs make the plan guard stop its removal.
	HoldsData, HoldsCRDs bool
}

// Gate is an object that the deploy script waits for: until it has Condition,
// or until the value at JSONPath is one of Want, or else until it has rolled out.
type Gate struct {
	schema.Gate
	Namespace string
	JSONPath  string
	Want      []string
	Timeout   time.Duration
}

// Await adds a gate in the component's namespace.
func (c *Component) Await(gate Gate) {
	gate.Namespace = cmp.Or(gate.Namespace, c.Namespace)
	gate.Timeout = c.Spec.Timeout.Duration
	c.Gates = append(c.Gates, gate)
}

// NewRelease starts a release named after the component and a suffix. Without a chart it uses the local one.
func (c *Component) NewRelease(suffix string, objects ...value.Map) *Release {
	release := &Release{Name: c.Name + suffix, Label: Label(c.Name + suffix), Values: value.Map{}}
	release.carry(objects)
	return release
}

func (r *Release) carry(objects []value.Map) {
	for _, object := range objects {
		list, _ := r.Values["objects"].(value.List)
		r.Values["objects"] = append(list, object)
	}
}

// Component returns a component by name, or nil.
func (e *Environment) Component(name string) *Component {
	return find(e.Components, func(c *Component) bool { return c.Name == name })
}

// Builtin returns the component of that name if it is the built-in, and not the user's own chart or app.
func (e *Environment) Builtin(name string) *Component {
	return find(e.Components, func(c *Component) bool { return c.Builtin != nil && c.Builtin.Name == name })
}

func (e *Environment) declareComponents(library *Library) {
	for _, name := range value.Keys(e.Spec.Components) {
		e.Components = append(e.Components, e.declareComponent(name, library))
	}
	for _, c := range e.Components {
		if c.Builtin != nil {
			e.checkRequirements(c)
			if c.Builtin.Prepare != nil && e.Source.Readable(c.Path) {
				c.Builtin.Prepare(e, c)
			}
		}
		e.declareIdentity(&c.Workload, schema.PodIdentity)
		if c.Identity.UsesRole() {
			e.references["components."+c.Name+".role_arn"] = value.Text(c.Identity.ARN)
		}
	}
}

func (e *Environment) declareComponent(name string, library *Library) *Component {
	spec, at := e.Spec.Components[name], schema.Path{"components", name}
	c := &Component{Spec: spec, Builtin: library.choose(name, spec)}
	known := cmp.Or(c.Builtin, &Builtin{})
	c.Workload = e.newWorkload(at, &spec.Workload, cmp.Or(known.Namespace, name), cmp.Or(known.ServiceAccount, name))
	c.PodSecurity = cmp.Or(spec.PodSecurity, known.PodSecurity)
	c.Objects = c.NewRelease("-manifests")
	if known.Settings != nil {
		c.Settings = spec.Settings.Decode(e.Source, at.To("settings"), known.Settings)
	}
	source := catalog.Charts()[known.Name]
	if chart := cmp.Or(spec.Chart, source.Chart); chart != "" {
		c.Chart = c.NewRelease("")
		c.Chart.Chart, c.Chart.Version = chart, spec.Version
		c.Chart.Repository = cmp.Or(e.ExpandText(spec.Repository, at.To("repository")), source.Repository)
		// Nothing is known of the user's own chart, so removing it takes a confirmation.
		c.Chart.HoldsData = c.Builtin == nil
	}
	switch takesVersion := c.Chart != nil || len(source.Versions) > 0; {
	case takesVersion && spec.Version == "":
		e.Source.Reject("missing-key", at.To("version"), at.To("version").String()+" is required: without a pin, the same plan would mean something else next month.", "Add the exact version.")
	case !takesVersion && spec.App == nil && spec.Version != "":
		if _, isAddon := catalog.Addons()[name]; isAddon && spec.Repository == "" {
			e.Source.Reject("missing-key", at, name+" is an EKS add-on, not a built-in, so nothing would be installed.", "Move it under addons, or add chart and repository.")
		} else if nearest, near := schema.Nearest(name, value.Keys(library.Builtins)); near && spec.Repository == "" {
			e.Source.Reject("missing-key", at, fmt.Sprintf("%s has a version but no chart, and is not a built-in, so nothing would be installed.", name), fmt.Sprintf("Did you mean %q? If not, add chart and repository.", nearest))
		} else {
			e.Source.Reject("missing-key", at.To("chart"), fmt.Sprintf("%s has a version but no chart, and is not a built-in, so nothing would be installed.", name), "Add chart and repository.")
		}
	}
	return c
}

func (e *Environment) checkRequirements(c *Component) {
	for _, name := range c.Builtin.Addons {
		if e.Addon(name) == nil && e.Source.Readable(schema.Path{"addons", name}) {
			e.Source.Error("missing-addon", c.Path, fmt.Sprintf("%s cannot start without the %s add-on.", c.Name, name), "Run eksgen add "+name+".")
		}
	}
	for _, name := range c.Builtin.Requires {
		if e.Builtin(name) == nil {
			e.Source.Error("missing-component", c.Path, fmt.Sprintf("%s cannot be installed without the built-in %s.", c.Name, name), "Run eksgen add "+name+".")
		}
	}
}

func (e *Environment) hasAll(builtins []string) bool {
	return !slices.ContainsFunc(builtins, func(name string) bool { return e.Builtin(name) == nil })
}

func (e *Environment) expandComponents() {
	for _, c := range e.Components {
		spec := c.Spec
		c.Values = e.ExpandMap(spec.Values, c.Path.To("values"))
		chartless := c.Chart == nil && (len(spec.Manifests) == 0 || c.Identity.Mode != schema.NoIdentity)
		// An unasked-for account would clash with the one that most charts make under the release's name.
		c.MakesServiceAccount = c.Builtin == nil && (chartless || c.Identity.UsesRole() || spec.ServiceAccount != "")
		if c.Builtin != nil && e.Source.Readable(c.Path) && e.hasAll(c.Builtin.Requires) {
			c.Builtin.Expand(e, c)
		}
		e.grantPermissions(&c.Workload)
		for i, object := range spec.Manifests {
			c.Manifests = append(c.Manifests, e.ExpandMap(object, c.Path.To("manifests").Item(i)))
		}
		for i, gate := range spec.Ready {
			gate.Name = e.ExpandText(gate.Name, c.Path.To("ready").Item(i))
			c.Await(Gate{Gate: gate})
		}
	}
	// Releases are assembled last, as a built-in may add to a component that it needs.
	for _, c := range e.Components {
		c.Releases = slices.Clone(c.Before)
		if c.Chart != nil {
			c.Chart.Values = c.configure(c.Chart.Values, c.Values, c.PodSets)
			c.Releases = append(c.Releases, c.Chart)
		}
		if len(c.Manifests) > 0 {
			c.Objects.carry(c.Manifests)
			c.Objects.HoldsData = c.Objects.HoldsData || slices.ContainsFunc(c.Manifests, holdsData)
			c.Releases = append(c.Releases, c.Objects)
		}
	}
	e.leaveWaitsToScript()
	e.resolveNamespaces()
}

func holdsData(object value.Map) bool {
	return slices.Contains([]string{"CustomResourceDefinition", "Namespace", "PersistentVolume", "PersistentVolumeClaim", "StatefulSet"}, object.Text("kind"))
}

// ChartRegistries lists the private ECR registries that charts come from.
func (e *Environment) ChartRegistries() []ECRHost {
	var hosts []ECRHost
	for _, component := range e.Components {
		for _, release := range component.Releases {
			if host, private := ParseECRHost(release.Repository); private && !slices.Contains(hosts, host) {
				hosts = append(hosts, host)
			}
		}
	}
	return hosts
}
