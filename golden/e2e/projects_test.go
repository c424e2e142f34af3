//go:build e2e || charts

package e2e

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/eksgen/eksgen/generator"
	"github.com/eksgen/eksgen/schema"
	"github.com/eksgen/eksgen/schema/model"
)

// resolvedProjects returns every golden project, and one that holds every built-in in every identity mode.
func resolvedProjects(t *testing.T) []*model.Project {
	t.Helper()
	specs, _ := filepath.Glob("../testdata/*/" + schema.FileName) // the pattern is well formed
	var projects []*model.Project
	for _, path := range append(specs, "testdata/builtins.yaml") {
		spec, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		project, found := generator.Validate(spec, time.Time{})
		if found.HasErrors() {
			t.Fatalf("%s is refused: %+v", path, found)
		}
		projects = append(projects, project)
	}
	return projects
}
