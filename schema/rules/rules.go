// Package rules refuses what AWS, the providers, Helm or Kubernetes would refuse
// later. Rules only read the model, and report into its Sources.
//
// An error is for what is certain to fail or to lose data. What the catalog does
// not know, and what depends on the date, is a warning.
package rules

import (
	"fmt"
	"slices"
	"time"

	"github.com/eksgen/eksgen/schema"
	"github.com/eksgen/eksgen/schema/model"
)

// Check applies the rules about one environment. Environments may be checked concurrently.
func Check(e *model.Environment, today time.Time) {
	checkIgnore(e)
	checkSettings(e)
	checkVersions(e, today)
	checkNames(e)
	checkNetwork(e)
	checkAccess(e)
	checkStorage(e)
	checkPools(e)
	checkAddons(e)
	checkComponents(e)
	checkIdentities(e)
	checkFreeForm(e)
	checkIsolation(e)
	checkScheduling(e)
}

// CheckProject applies the rules about the top level, and those that compare environments.
func CheckProject(p *model.Project) {
	checkPipelines(p)
	checkCollisions(p)
	checkStateBuckets(p)
}

// Findings returns all that was reported, less the warnings that each environment ignores.
// A warning about the top level is silenced when every environment ignores it.
func Findings(p *model.Project) schema.Diagnostics {
	lists := []schema.Diagnostics{unsilenced(p.Source.Diagnostics, p.Environments...)}
	for _, e := range p.Environments {
		lists = append(lists, unsilenced(e.Source.Diagnostics, e))
	}
	return schema.Combine(lists...)
}

func unsilenced(found schema.Diagnostics, environments ...*model.Environment) schema.Diagnostics {
	return slices.DeleteFunc(slices.Clone(found), func(d schema.Diagnostic) bool {
		heeded := slices.ContainsFunc(environments, func(e *model.Environment) bool { return !Ignores(e, d) })
		return len(environments) > 0 && !heeded
	})
}

// Ignores reports whether the environment silences a finding. It cannot silence an error.
func Ignores(e *model.Environment, found schema.Diagnostic) bool {
	return found.Severity == schema.Warning && slices.Contains(e.Spec.Ignore, found.Code)
}

func checkIgnore(e *model.Environment) {
	for i, code := range e.Spec.Ignore {
		at := schema.Path{"ignore"}.Item(i)
		switch rule, known := Lookup(code); {
		case !known:
			nearest, _ := schema.Nearest(code, Codes(schema.Warning))
			e.Source.Error("invalid-value", at, fmt.Sprintf("%q is not a rule code, so it would silence nothing.", code), fmt.Sprintf("The nearest warning is %s; eksgen explain --list shows them all.", nearest))
		case rule.Severity == schema.Error:
			e.Source.Error("invalid-value", at, fmt.Sprintf("%s is an error, and only warnings can be ignored.", code), "Remove it from the list; eksgen explain "+code+" gives the fix.")
		}
	}
}

// readable reports whether the keys that a conclusion rests on could all be read.
func readable(e *model.Environment, keys ...string) bool {
	return !slices.ContainsFunc(keys, func(key string) bool { return !e.Source.Readable(schema.Path{key}) })
}

// invalid reports a value that its receiver would refuse.
func invalid(source *schema.Source, at schema.Path, got, why, fix string) {
	source.Error("invalid-value", at, fmt.Sprintf("%s cannot be %q: %s.", at, got, why), fix)
}

// refuseKeys reports each of the keys below parent that is written, although it has nothing to apply to.
func refuseKeys(e *model.Environment, parent schema.Path, why string, keys ...string) {
	for _, key := range keys {
		if at := parent.To(key); e.Source.Written(at) {
			e.Source.Error("ignored-key", at, fmt.Sprintf("%s would have no effect: %s.", at, why), "Remove it, or set it to null where it is inherited.")
		}
	}
}
