package generator

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/aymanbagabas/go-udiff"

	"github.com/eksgen/eksgen/schema"
	"github.com/eksgen/eksgen/schema/model"
	"github.com/eksgen/eksgen/schema/rules"
)

// Plan is all that follows from a spec for a folder. Making one writes nothing.
type Plan struct {
	Spec        []byte
	Project     *model.Project
	Diagnostics schema.Diagnostics
	// Changes lists the generated files that differ, by path. It is empty if the spec alone has errors.
	Changes []Change
	// Stranded lists the changes that would cut live resources off from their root.
	Stranded schema.Diagnostics

	folder *Folder
	litter []string
	first  bool // nothing was generated here before
}

// Consent is what the user allows Apply to do beyond the safe.
type Consent struct {
	// Force lists the files and folders whose hand edits may be lost; "." is all.
	Force []string
	// Prune allows dropping or moving a root.
	Prune bool
}

// Validate checks the spec alone, for a command that only reads the model.
func (f *Folder) Validate(today time.Time) (*model.Project, schema.Diagnostics) {
	return validate(f.SpecName, f.Spec, today)
}

// Plan compiles spec, which is f.Spec or an edit of it, and compares the result with the folder.
func (f *Folder) Plan(spec []byte, today time.Time) (*Plan, error) {
	p := &Plan{Spec: spec, folder: f, first: true}
	if p.Project, p.Diagnostics = validate(f.SpecName, spec, today); p.Diagnostics.HasErrors() {
		return p, nil
	}
	listings, err := f.survey(p.Project)
	if err != nil {
		return nil, err
	}
	for _, l := range listings {
		p.Changes = append(p.Changes, l.changes...)
		p.litter = append(p.litter, l.litter...)
		p.first = p.first && !l.inUse
		l.reportCycles(p.Project)
	}
	slices.SortFunc(p.Changes, func(a, b Change) int { return cmp.Compare(a.Path, b.Path) })
	p.Stranded = compareWithPast(listings, f.SpecName)
	p.Diagnostics = rules.Findings(p.Project)
	return p, nil
}

// reportCycles puts a root's findings in a Source, where ignore applies to them.
func (l *listing) reportCycles(project *model.Project) {
	for _, found := range l.cycles {
		source := project.Source
		if e := l.environment; e != nil {
			source, found.Environments = e.Source, []string{e.Name}
		}
		source.Diagnostics = append(source.Diagnostics, found)
	}
}

// SpecDiff is a unified diff from the spec on disk to the planned one.
func (p *Plan) SpecDiff() string {
	name := p.folder.SpecName
	return udiff.Unified("a/"+name, "b/"+name, string(withoutCRLF(p.folder.Spec)), string(withoutCRLF(p.Spec)))
}

func (p *Plan) changesSpec() bool { return !bytes.Equal(p.Spec, p.folder.Spec) }

// Refusals lists what stands in the way of Apply, beside errors in Diagnostics.
func (p *Plan) Refusals(consent Consent) schema.Diagnostics {
	var refusals schema.Diagnostics
	if !consent.Prune {
		refusals = slices.Clone(p.Stranded)
	}
	for _, change := range p.Changes {
		if change.losesWork() && !slices.ContainsFunc(consent.Force, func(forced string) bool { return within(change.Path, forced) }) {
			refusals = append(refusals, change.diagnostic())
		}
	}
	return refusals
}

func within(file, dir string) bool {
	return dir == "." || file == dir || strings.HasPrefix(file, dir+"/")
}

// Apply writes the spec, if it is new, and the changes. It writes nothing unless it can write them all.
func (p *Plan) Apply(consent Consent) error {
	for _, found := range append(p.Refusals(consent), p.Diagnostics...) {
		if found.Severity == schema.Error {
			return Refuse("%s: %s", found.File, found.Message)
		}
	}
	for _, change := range p.Changes {
		if change.onDisk != nil && change.onDisk.IsDir() {
			return Refuse("%s is a folder, where eksgen generates a file; move it away", change.Path)
		}
	}
	// The order makes the tree repairable after a kill at any point: the spec, then what is written only once.
	var first []Change
	if p.changesSpec() {
		spec, err := p.folder.specChange(p.Spec)
		if err != nil {
			return err
		}
		first = append(first, spec)
	}
	if p.first {
		first = append(first, p.folder.missingGitFiles()...)
	}
	return p.folder.write(first, p.Changes, p.litter)
}
