package model

import (
	"cmp"

	"github.com/eksgen/eksgen/schema"
	"github.com/eksgen/eksgen/schema/catalog"
	"github.com/eksgen/eksgen/schema/value"
)

// Addon is an EKS add-on.
type Addon struct {
	Workload
	Spec  *schema.Addon
	Known *catalog.Addon // nil outside the catalog
	// Config holds eksgen's own settings while components expand, and then the user's over them.
	Config value.Map
}

// BeforeNodes reports whether nodes need the add-on in order to become Ready.
func (a *Addon) BeforeNodes() bool { return a.Known != nil && a.Known.BeforeNodes }

// Addon returns an add-on by name, or nil.
func (e *Environment) Addon(name string) *Addon {
	return find(e.Addons, func(a *Addon) bool { return a.Name == name })
}

// CNIHas reports whether the spec turns on a switch in the CNI's env. An unquoted true counts, though a rule refuses it.
func (e *Environment) CNIHas(name string) bool {
	cni := e.Addon(catalog.VPCCNI)
	if cni == nil {
		return false
	}
	setting := cni.Spec.Config.Get("env." + name)
	return setting == value.Text("true") || setting == value.Bool(true)
}

// DelegatesPrefixes reports whether the CNI gives nodes address prefixes in place of single addresses.
func (e *Environment) DelegatesPrefixes() bool { return e.CNIHas("ENABLE_PREFIX_DELEGATION") }

// addonEndpoints are the services that an add-on calls, beyond those that every node does.
var addonEndpoints = map[string][]string{
	"aws-efs-csi-driver":              {"elasticfilesystem"},
	"amazon-cloudwatch-observability": {"logs", "monitoring"},
}

func (e *Environment) declareAddons() {
	for _, name := range value.Keys(e.Spec.Addons) {
		a := &Addon{Spec: e.Spec.Addons[name], Known: catalog.Addons()[name], Config: value.Map{}}
		facts := cmp.Or(a.Known, &catalog.Addon{Namespace: "kube-system"})
		a.Workload = e.newWorkload(schema.Path{"addons", name}, &a.Spec.Workload, facts.Namespace, facts.ServiceAccount)
		if facts.Policy != "" {
			a.Identity.CallsAWS, a.Identity.Policies = true, []string{e.ManagedPolicy(facts.Policy)}
		}
		usual := schema.PodIdentity
		switch name {
		case catalog.VPCCNI:
			// With its own role, the CNI would make every node's start depend on STS or the agent.
			usual = schema.NodeIdentity
		case catalog.EBSDriver:
			a.Identity.Allow(VolumeKeyStatements(e.Key(VolumesKey).ARN)...)
			a.Config.Set("controller.extraVolumeTags", value.TextMap(e.Tags))
		}
		e.declareIdentity(&a.Workload, usual)
		e.Network.Calls(addonEndpoints[name]...)
		e.Addons = append(e.Addons, a)
	}
}

func (e *Environment) configureAddons() {
	for _, a := range e.Addons {
		e.grantPermissions(&a.Workload)
		var sets []catalog.PodSet
		if a.Known != nil {
			sets = a.Known.Workloads
		}
		a.Config = a.configure(a.Config, e.ExpandMap(a.Spec.Config, a.Path.To("config")), sets)
		if a.Identity.Mode == schema.NodeIdentity {
			for _, pool := range e.Pools {
				pool.Policies = distinct(pool.Policies, a.Identity.Policies)
			}
		}
	}
}
