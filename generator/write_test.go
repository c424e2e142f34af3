package generator

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/eksgen/eksgen/schema"
)

var planDay = time.Date(2027, 1, 2, 0, 0, 0, 0, time.UTC)

func noError(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// newProject returns a folder with a golden spec, whose last line opens the environment dev.
func newProject(t testing.TB) (dir string, spec []byte) {
	spec, err := os.ReadFile("../golden/testdata/base/eksgen.yaml")
	noError(t, err)
	dir = t.TempDir()
	noError(t, os.WriteFile(filepath.Join(dir, schema.FileName), spec, 0o666))
	return dir, spec
}

// planWith plans the spec with more text at its end, and hands the plan to use.
func planWith(dir, more string, use func(*Plan) error) error {
	folder, err := Open(dir)
	if err != nil {
		return err
	}
	defer folder.Close()
	plan, err := folder.Plan(slices.Concat(folder.Spec, []byte(more)), planDay)
	if err != nil {
		return err
	}
	return use(plan)
}

func apply(p *Plan) error { return p.Apply(Consent{}) }

func expectClean(t *testing.T, dir string) {
	t.Helper()
	noError(t, planWith(dir, "", func(p *Plan) error {
		if len(p.Changes) > 0 || len(p.litter) > 0 || p.Diagnostics.HasErrors() {
			t.Errorf("%d changes, the litter %v and the findings %v are left", len(p.Changes), p.litter, p.Diagnostics)
		}
		return nil
	}))
}

// A kill leaves each file untouched, half staged or renamed; a power cut may also leave it empty.
func TestTheNextRunRepairsAnInterruptedOne(t *testing.T) {
	for seed := range uint64(8) {
		random := rand.New(rand.NewPCG(seed, 0))
		dir, spec := newProject(t)
		noError(t, planWith(dir, "    buckets: { logs: }\n", apply))
		noError(t, os.WriteFile(filepath.Join(dir, schema.FileName), append(spec, "    tags: { a: b }\n  qa:\n"...), 0o666))
		noError(t, planWith(dir, "", func(p *Plan) error {
			for _, change := range p.Changes {
				file := filepath.Join(dir, change.Path)
				noError(t, os.MkdirAll(filepath.Dir(file), 0o777))
				switch random.IntN(4) {
				case 0:
					noError(t, os.WriteFile(filepath.Join(filepath.Dir(file), ".x.1"+temporarySuffix), change.Want[:len(change.Want)/2], 0o666))
				case 1:
					if change.Want != nil {
						noError(t, os.WriteFile(file, make([]byte, random.IntN(2)*len(change.Want)), 0o666))
					}
				case 2:
					if noError(t, os.WriteFile(file, change.Want, 0o777)); change.Want == nil {
						noError(t, os.Remove(file))
					}
				}
			}
			return nil
		}))
		noError(t, planWith(dir, "", apply))
		expectClean(t, dir)
	}
}

func TestRunsAtOnceLoseNoEditAndLeaveNoLock(t *testing.T) {
	const runs = 6
	dir, _ := newProject(t)
	var group sync.WaitGroup
	for i := range runs {
		group.Go(func() {
			if err := planWith(dir, fmt.Sprintf("  env%d:\n", i), apply); err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	expectClean(t, dir)
	if pages, _ := filepath.Glob(filepath.Join(dir, "docs", "env*.md")); len(pages) != runs {
		t.Errorf("of %d new environments, there are %v", runs, pages)
	}
	top, _ := fs.Glob(os.DirFS(dir), "*")
	if want := []string{".gitattributes", ".gitignore", "docs", SchemaFile, schema.FileName, "scripts", "terraform"}; !slices.Equal(top, want) {
		t.Errorf("the project holds %v", top)
	}
}

func TestTheSpecIsReplacedOnlyWhenThatIsSafe(t *testing.T) {
	link := func(t *testing.T, file, target string) {
		noError(t, os.Rename(file, target))
		relative, _ := filepath.Rel(filepath.Dir(file), target)
		noError(t, os.Symlink(relative, file))
	}
	for name, test := range map[string]struct {
		before, meanwhile func(t *testing.T, file string)
		written           bool
	}{
		"read-only":      {before: func(t *testing.T, file string) { noError(t, os.Chmod(file, 0o444)) }, written: os.Geteuid() == 0},
		"a link outside": {before: func(t *testing.T, file string) { link(t, file, filepath.Join(t.TempDir(), "spec")) }},
		"a link inside":  {before: func(t *testing.T, file string) { link(t, file, file+".real") }, written: true},
		"saved by an editor meanwhile": {meanwhile: func(t *testing.T, file string) {
			noError(t, os.WriteFile(file, []byte("# newer"), 0o666))
		}},
	} {
		t.Run(name, func(t *testing.T) {
			dir, _ := newProject(t)
			file := filepath.Join(dir, schema.FileName)
			if test.before != nil {
				test.before(t, file)
			}
			was, _ := os.Lstat(file)
			err := planWith(dir, "  qa:\n", func(p *Plan) error {
				if test.meanwhile != nil {
					test.meanwhile(t, file)
				}
				return apply(p)
			})
			text, _ := os.ReadFile(file)
			_, noTree := os.Stat(filepath.Join(dir, "terraform"))
			if (err == nil) != test.written || bytes.Contains(text, []byte("qa:")) != test.written || (noTree == nil) != test.written {
				t.Errorf("the error is %v, the tree's %v, and the spec\n%s", err, noTree, text)
			}
			if is, _ := os.Lstat(file); is.Mode() != was.Mode() {
				t.Errorf("the mode went from %v to %v", was.Mode(), is.Mode())
			}
		})
	}
}

func TestApplyRefusesWithoutBeingAsked(t *testing.T) {
	dir, _ := newProject(t)
	noError(t, os.WriteFile(filepath.Join(dir, SchemaFile), []byte("{}"), 0o666))
	for _, more := range []string{"", "    nope: 1\n"} {
		if err := planWith(dir, more, apply); !errors.Is(err, ErrRefused) {
			t.Errorf("with %q, got %v", more, err)
		}
	}
}

// A file outside the known folders and types would never be found once it is orphaned.
func TestEveryGeneratedFileHasAHome(t *testing.T) {
	specs, _ := filepath.Glob("../golden/testdata/*/" + schema.FileName)
	for _, name := range specs {
		spec, err := os.ReadFile(name)
		noError(t, err)
		project, _ := Validate(spec, planDay)
		files, err := Render(project)
		noError(t, err)
		for _, file := range files {
			if dir := path.Dir(file.Path); !isRoot(dir) && !slices.Contains(flatHomes, dir) || !slices.Contains(generatedTypes, path.Ext(file.Path)) {
				t.Errorf("%s: %s", name, file.Path)
			}
		}
	}
}

func benchmarkProject(b *testing.B) string {
	dir, _ := newProject(b)
	noError(b, planWith(dir, "  staging:\n", apply))
	b.ReportAllocs()
	return dir
}

// BenchmarkGenerate writes three environments into an empty folder.
func BenchmarkGenerate(b *testing.B) {
	dir := benchmarkProject(b)
	for b.Loop() {
		b.StopTimer()
		for _, generated := range []string{"terraform", "scripts", "docs", SchemaFile} {
			noError(b, os.RemoveAll(filepath.Join(dir, generated)))
		}
		b.StartTimer()
		noError(b, planWith(dir, "", apply))
	}
}

// BenchmarkCheck compares three environments that are up to date.
func BenchmarkCheck(b *testing.B) {
	dir := benchmarkProject(b)
	for b.Loop() {
		noError(b, planWith(dir, "", func(p *Plan) error {
			if len(p.Drift()) > 0 {
				b.Fatal("there is drift")
			}
			return nil
		}))
	}
}
