package model

import (
	"reflect"

	"github.com/eksgen/eksgen/schema"
	"github.com/eksgen/eksgen/schema/value"
)

// Builtin is a component that eksgen knows. It expands into what a user could
// have written: a chart, values, permissions, manifests and gates.
type Builtin struct {
	Name           string
	Summary        string
	Namespace      string
	ServiceAccount string
	PodSecurity    string // the level that its pods meet
	// Requires names components that must be in the spec, and After those that merely come first if they are.
	Requires, After []string
	// Addons names the add-ons that it cannot run without.
	Addons []string
	// Settings is the spec struct for its settings key, if it has one.
	Settings reflect.Type
	// Single holds the settings for one replica, which add writes where the usual number does not fit.
	Single value.Map
	// Prepare, if set, runs before the identity mode is settled. It grants what the
	// component needs in AWS, and may add to Needs. Every component is declared by then.
	Prepare func(*Environment, *Component)
	// Expand fills in the rest. The components that it needs are expanded by then.
	Expand func(*Environment, *Component)
}

// Library is the set of built-ins.
type Library struct {
	Builtins map[string]*Builtin
	// Application expands any component that has an app.
	Application *Builtin
}

// LoadBalancerController comes before every other release: its webhook refuses Services until its pods are Ready.
const LoadBalancerController = "aws-load-balancer-controller"

// SettingsTypes gives the settings of each built-in that has any.
func (l *Library) SettingsTypes() map[string]reflect.Type {
	types := map[string]reflect.Type{}
	for name, builtin := range l.Builtins {
		if builtin.Settings != nil {
			types[name] = builtin.Settings
		}
	}
	return types
}

// choose returns what expands a component; a chart or an app of the user's own wins over a built-in's name.
func (l *Library) choose(name string, spec *schema.Component) *Builtin {
	switch {
	case spec.App != nil:
		return l.Application
	case spec.Chart != "":
		return nil
	}
	return l.Builtins[name]
}

// SettingsOf returns a built-in's settings, of the type that it declared.
func SettingsOf[T any](c *Component) *T { return c.Settings.Interface().(*T) }
