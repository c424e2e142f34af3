package main

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// A layer imports only itself and those after it.
func TestImportsPointOneWay(t *testing.T) {
	const module, top = `"github.com/eksgen/eksgen/`, "../.."
	layers := []string{"cmd", "generator", "blueprints", "schema"}
	crossings := 0
	for depth, layer := range layers {
		err := fs.WalkDir(os.DirFS(top), layer, func(file string, _ fs.DirEntry, err error) error {
			if err != nil || !strings.HasSuffix(file, ".go") || strings.HasSuffix(file, "_test.go") {
				return err
			}
			parsed, err := parser.ParseFile(token.NewFileSet(), filepath.Join(top, file), nil, parser.ImportsOnly)
			if err != nil {
				return err
			}
			for _, imported := range parsed.Imports {
				if path, ours := strings.CutPrefix(imported.Path.Value, module); ours {
					crossings++
					if target, _, _ := strings.Cut(strings.TrimSuffix(path, `"`), "/"); !slices.Contains(layers[depth:], target) {
						t.Errorf("%s imports %s", file, imported.Path.Value)
					}
				}
			}
			return nil
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	if crossings == 0 {
		t.Error("no import of the module was seen")
	}
}
