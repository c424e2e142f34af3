// Package upgrade works out the edits of bump and add. It writes no file.
package upgrade

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"time"

	"github.com/eksgen/eksgen/generator"
	"github.com/eksgen/eksgen/generator/show"
	"github.com/eksgen/eksgen/schema"
	"github.com/eksgen/eksgen/schema/builtin"
	"github.com/eksgen/eksgen/schema/edit"
	"github.com/eksgen/eksgen/schema/model"
	"github.com/eksgen/eksgen/schema/rules"
	"github.com/eksgen/eksgen/schema/value"
)

// ErrUnreadable means that the spec has faults that must be mended before it can be edited. Validating it lists them.
var ErrUnreadable = errors.New("the spec cannot be read")

// Outcome is an edited spec, and what the user should hear about it.
type Outcome struct {
	Spec  []byte
	Moves []Move
	Notes []string
}

// Move is a value that changes in the same way in some environments. From is empty for a new one.
type Move struct {
	Subject, From, To, Reason string
	Environments              []string // none for a pin that no environment uses
}

func (o *Outcome) move(move Move, environment ...string) {
	for i := range o.Moves {
		if m := &o.Moves[i]; m.Subject == move.Subject && m.From == move.From && m.To == move.To && m.Reason == move.Reason {
			m.Environments = append(m.Environments, environment...)
			return
		}
	}
	move.Environments = environment
	o.Moves = append(o.Moves, move)
}

func (o *Outcome) note(text string) {
	if text != "" && !slices.Contains(o.Notes, text) {
		o.Notes = append(o.Notes, text)
	}
}

// project is a spec, both resolved and open for editing.
type project struct {
	*edit.Spec
	environments []*model.Environment
}

var defaults = schema.Path{"defaults"}

func blockOf(e *model.Environment) schema.Path { return schema.Path{"environments", e.Name} }

// open tolerates faults beyond the version, since an edit may be what mends them.
func open(text []byte) (*project, error) {
	doc := schema.Parse(schema.FileName, text)
	if doc.Source.Diagnostics.HasErrors() {
		return nil, ErrUnreadable
	}
	p := &project{}
	for _, name := range doc.Environments {
		e := model.Resolve(doc, name, builtin.Library())
		if e.Kubernetes == 0 {
			return nil, ErrUnreadable
		}
		p.environments = append(p.environments, e)
	}
	var err error
	if p.Spec, err = edit.Open(text); err != nil {
		return nil, generator.Refuse("%w", err)
	}
	return p, nil
}

// named returns the environments with those names, or all if there are none.
func (p *project) named(names []string) ([]*model.Environment, error) {
	for _, name := range names {
		if _, err := (&model.Project{Environments: p.environments}).Environment(name); err != nil {
			return nil, err
		}
	}
	return slices.DeleteFunc(slices.Clone(p.environments), func(e *model.Environment) bool {
		return len(names) > 0 && !slices.Contains(names, e.Name)
	}), nil
}

// commit applies the edits, and opens the result.
func (p *project) commit(outcome *Outcome) (*project, error) {
	result, err := p.Apply()
	if err != nil {
		return nil, generator.Refuse("%w; make the change by hand", err)
	}
	for _, line := range result.Detached {
		outcome.note(fmt.Sprintf("The alias on line %d would no longer have given the right value, so the value is now written out.", line))
	}
	outcome.Spec = result.Text
	return open(result.Text)
}

// breaks reports whether an environment breaks any of the rules.
func breaks(e *model.Environment, codes ...string) bool {
	rules.Check(e, time.Time{}) // the date decides warnings only
	return slices.ContainsFunc(e.Source.Diagnostics, func(found schema.Diagnostic) bool { return slices.Contains(codes, found.Code) })
}

// prove refuses unless each difference between two resolved specs was meant. Absent is nil.
func prove(before, after *project, meant func(environment string, at schema.Path, now value.Value) bool) error {
	for i, e := range before.environments {
		old := map[string]show.Setting{}
		for _, setting := range show.Settings(e) {
			old[setting.Path.String()] = setting
		}
		var changed []show.Setting
		for _, setting := range show.Settings(after.environments[i]) {
			if !reflect.DeepEqual(setting, old[setting.Path.String()]) {
				changed = append(changed, setting)
			}
			delete(old, setting.Path.String())
		}
		for _, key := range value.Keys(old) {
			changed = append(changed, show.Setting{Path: old[key].Path})
		}
		for _, setting := range changed {
			if !meant(e.Name, setting.Path, setting.Value) {
				return generator.Refuse("%w: %s would change in %s; make the change by hand", edit.ErrUnsafe, setting.Path, e.Name)
			}
		}
	}
	return nil
}
