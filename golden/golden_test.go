// Package golden_test compares what each spec under testdata generates with the tree beside it.
package golden_test

import (
	"flag"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/eksgen/eksgen/generator"
	"github.com/eksgen/eksgen/schema"
	"github.com/eksgen/eksgen/schema/value"
)

var update = flag.Bool("update", false, "rewrite the expected trees")

var today = time.Date(2027, 1, 2, 0, 0, 0, 0, time.UTC)

// sameEverywhere are left out of the trees: one is a copy of its source, and the other has tests of its own.
var sameEverywhere = []string{"scripts/lib.sh", generator.SchemaFile}

func must[T any](t *testing.T) func(T, error) T {
	return func(v T, err error) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return v
	}
}

func specs(t *testing.T) []string {
	return must[[]string](t)(filepath.Glob("testdata/*/" + schema.FileName))
}

// generate returns the bodies of a spec's files by path.
func generate(t *testing.T, spec []byte) map[string]string {
	t.Helper()
	project, found := generator.Validate(spec, today)
	if found.HasErrors() {
		t.Fatalf("the spec is refused: %+v", found)
	}
	files, err := generator.Render(project)
	if err != nil {
		t.Fatal(err)
	}
	tree := map[string]string{}
	for _, file := range files {
		if !slices.Contains(sameEverywhere, file.Path) {
			tree[file.Path] = string(file.Body)
		}
	}
	return tree
}

func TestGolden(t *testing.T) {
	for _, spec := range specs(t) {
		dir := filepath.Dir(spec)
		t.Run(filepath.Base(dir), func(t *testing.T) {
			got := generate(t, must[[]byte](t)(os.ReadFile(spec)))
			if *update {
				writeTree(t, dir, got)
			}
			want := readTree(t, dir)
			if diff := cmp.Diff(value.Keys(want), value.Keys(got)); diff != "" {
				t.Errorf("the list of files differs (-want +got):\n%s", diff)
			}
			for _, path := range value.Keys(want) {
				if diff := cmp.Diff(want[path], got[path]); diff != "" {
					t.Errorf("%s differs (-want +got); read this, then run with -update:\n%s", path, diff)
				}
			}
		})
	}
}

func readTree(t *testing.T, dir string) map[string]string {
	tree, root := map[string]string{}, os.DirFS(dir)
	err := fs.WalkDir(root, ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && path != schema.FileName {
			tree[path] = string(must[[]byte](t)(fs.ReadFile(root, path)))
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return tree
}

func writeTree(t *testing.T, dir string, tree map[string]string) {
	for path := range readTree(t, dir) {
		if err := os.Remove(filepath.Join(dir, path)); err != nil {
			t.Fatal(err)
		}
	}
	for path, body := range tree {
		path = filepath.Join(dir, path)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(body), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}
