package docs_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"gopkg.in/yaml.v3"

	"github.com/eksgen/eksgen/generator"
	"github.com/eksgen/eksgen/schema"
)

const readme = "../README.md"

var today = time.Date(2027, 1, 2, 0, 0, 0, 0, time.UTC)

func pages(t *testing.T) []string {
	found, err := filepath.Glob("*.md")
	if err != nil {
		t.Fatal(err)
	}
	return append(found, readme, "../CHANGELOG.md")
}

func blocks(t *testing.T, page, language string) (texts []string) {
	for _, match := range regexp.MustCompile("(?ms)^```"+language+"\n(.*?)^```").FindAllStringSubmatch(read(t, page), -1) {
		texts = append(texts, match[1])
	}
	return texts
}

func mapping(t *testing.T, text string) *yaml.Node {
	var document yaml.Node
	if err := yaml.Unmarshal([]byte(text), &document); err != nil {
		t.Fatalf("%v in\n%s", err, text)
	}
	return document.Content[0]
}

func overlay(base, over *yaml.Node) {
	if base.Kind != yaml.MappingNode || over.Kind != yaml.MappingNode {
		*base = *over
		return
	}
	base.Style = 0
next:
	for i := 0; i < len(over.Content); i += 2 {
		for j := 0; j < len(base.Content); j += 2 {
			if base.Content[j].Value == over.Content[i].Value {
				overlay(base.Content[j+1], over.Content[i+1])
				continue next
			}
		}
		base.Content = append(base.Content, over.Content[i], over.Content[i+1])
	}
}

// An example is part of a spec, at the top level or within an environment. It is laid over testdata/context.yaml.
func TestSpecExamplesGenerate(t *testing.T) {
	topLevel := schema.Fields(reflect.TypeFor[schema.Spec]())
	for _, page := range pages(t) {
		for _, example := range blocks(t, page, "yaml") {
			spec, part := mapping(t, read(t, "testdata/context.yaml")), mapping(t, example)
			switch first := part.Content[0].Value; {
			case first == "repos": // pre-commit's configuration
				continue
			case first == "version":
				spec = part
			case slices.ContainsFunc(topLevel, func(f schema.Field) bool { return f.Key == first }):
				overlay(spec, part)
			default:
				within := mapping(t, "defaults: {}")
				within.Content[1] = part
				overlay(spec, within)
			}
			text, err := yaml.Marshal(spec)
			if err != nil {
				t.Fatal(err)
			}
			project, found := generator.Validate(text, today)
			if found.HasErrors() {
				t.Errorf("%s:\n%s%+v", page, example, slices.DeleteFunc(found, func(d schema.Diagnostic) bool { return d.Severity != schema.Error }))
			} else if _, err := generator.Render(project); err != nil {
				t.Errorf("%s:\n%s%v", page, example, err)
			}
		}
	}
}

func TestTheREADMEShowsARealDiagnostic(t *testing.T) {
	spec := []byte(strings.Replace(blocks(t, readme, "yaml")[0], "m6i.large", "t3.micro", 1))
	_, found := generator.Validate(spec, today)
	if len(found) != 1 {
		t.Fatalf("got %+v, want one finding", found)
	}
	shown := strings.Join(strings.Fields(blocks(t, readme, "text")[0]), " ")
	for _, part := range []string{found[0].Code, found[0].Message, found[0].Fix} {
		if !strings.Contains(shown, part) {
			t.Errorf("the README lacks %q", part)
		}
	}
}

// The steps that need AWS are run by the end-to-end tests.
func TestGettingStarted(t *testing.T) {
	dir := t.TempDir()
	if output, err := exec.Command("go", "build", "-o", dir, "../cmd/eksgen").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	script := "aws() { :; }\n" + strings.ReplaceAll(strings.Join(blocks(t, "getting-started.md", "sh"), ""), "\nscripts/", "\ntest -x scripts/")
	script = regexp.MustCompile(`(test -x \S+).*`).ReplaceAllString(script, "$1")
	shell := exec.Command("bash", "-exc", script+"eksgen check")
	shell.Dir, shell.Env = dir, append(os.Environ(), "PATH="+dir+string(os.PathListSeparator)+os.Getenv("PATH"))
	if output, err := shell.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
}

func TestLinksLeadSomewhere(t *testing.T) {
	anchorOf := func(heading string) string {
		return strings.ReplaceAll(regexp.MustCompile(`[^\w -]`).ReplaceAllString(strings.ToLower(heading), ""), " ", "-")
	}
	for _, page := range pages(t) {
		for _, link := range regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`).FindAllStringSubmatch(read(t, page), -1) {
			target := page
			if link[1] != "" {
				target = filepath.Join(filepath.Dir(page), link[1])
			}
			text, err := os.ReadFile(target)
			headings := regexp.MustCompile(`(?m)^#+ (.*)`).FindAllStringSubmatch(string(text), -1)
			if err != nil || link[2] != "" && !slices.ContainsFunc(headings, func(h []string) bool { return anchorOf(h[1]) == link[2] }) {
				t.Errorf("%s: %s leads nowhere", page, link[0])
			}
		}
	}
}
