package cycles_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/eksgen/eksgen/generator/cycles"
	"github.com/eksgen/eksgen/schema"
)

// A case in testdata is an archive. Its comment is the loop that is expected,
// or empty. generated.tf stands for what eksgen writes.
func TestCases(t *testing.T) {
	archives, _ := filepath.Glob("testdata/*.txtar")
	if len(archives) == 0 {
		t.Fatal("no cases")
	}
	for _, name := range archives {
		t.Run(filepath.Base(name), func(t *testing.T) {
			archive, err := txtar.ParseFile(name)
			if err != nil {
				t.Fatal(err)
			}
			var got string
			for _, found := range find(t, "tofu", archive) {
				_, loop, _ := strings.Cut(found.Message, "\n")
				got += loop + "\n"
				if found.Code != "dependency-cycle" {
					t.Errorf("got %+v", found)
				}
			}
			if want := string(archive.Comment); got != want {
				t.Errorf("got the loop\n%swant\n%s", got, want)
			}
		})
	}
}

func find(t *testing.T, engine string, archive *txtar.Archive) schema.Diagnostics {
	t.Helper()
	root := cycles.Root{Project: t.TempDir(), Dir: "root", Engine: engine}
	root.Generated = func() map[string][]byte {
		for _, file := range archive.Files {
			if file.Name == "generated.tf" {
				return map[string][]byte{file.Name: file.Data}
			}
		}
		t.Error("the generated files were parsed, though nothing overrides them")
		return nil
	}
	files, err := txtar.FS(archive)
	if err == nil {
		err = os.CopyFS(filepath.Join(root.Project, root.Dir), files)
	}
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range archive.Files {
		if file.Name != "generated.tf" && !strings.Contains(file.Name, "/") {
			root.Own = append(root.Own, file.Name)
		}
	}
	return cycles.Find(root)
}

func TestTerraformDoesNotReadTofuFiles(t *testing.T) {
	archive := txtar.Parse([]byte("-- mine.tofu --\nlocals { a = local.a }\n"))
	if len(find(t, "tofu", archive)) != 1 || len(find(t, "terraform", archive)) != 0 {
		t.Error("only OpenTofu should see the loop")
	}
}

func TestAFileThatDoesNotParseIsAWarning(t *testing.T) {
	found := find(t, "tofu", txtar.Parse([]byte("-- mine.tf --\n\nresource {{\n")))
	if len(found) != 1 || found.HasErrors() || found[0].Code != "unparsed-file" || found[0].File != "root/mine.tf" || found[0].Line != 2 {
		t.Errorf("got %+v", found)
	}
}
