package scripts

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/eksgen/eksgen/schema"
	"github.com/eksgen/eksgen/schema/model"
)

// Joining the topic files would let a second definition replace the first in silence.
func TestEachStepIsDefinedOnce(t *testing.T) {
	seen := map[string]bool{}
	for _, name := range regexp.MustCompile(`(?m)^\w+\(\)`).FindAllString(string(Library()), -1) {
		if seen[name] {
			t.Errorf("%s is defined twice", name)
		}
		seen[name] = true
	}
	if !seen["guard()"] {
		t.Error("the library has no guard")
	}
}

// macOS ships Bash 3.2 and BSD's tools.
func TestLibraryAvoidsNewerBashAndGNUTools(t *testing.T) {
	newer := regexp.MustCompile(`(declare|local) -[a-z]*[Ang]|\b(mapfile|readarray|coproc|wait -n|sed -i|readlink -f|date -d|grep -P|xargs -r)\b|\$\{\w+(,|\^|@[QEPAa])|\|&|&>>|;;&|\[\[ -v|\$\{@\}`)
	for line := range strings.Lines(string(Library())) {
		if found := newer.FindString(line); found != "" {
			t.Errorf("%s is not portable: %s", found, line)
		}
	}
}

func TestValuesReachTheStepsUnchanged(t *testing.T) {
	const text = `it's $(exit 1) "a" *`
	doc := schema.Parse("eksgen.yaml", []byte(`{version: 1, project: shop, environments: {dev: {region: eu-west-1, kubernetes: "1.36"}}}`))
	e := model.Resolve(doc, "dev", &model.Library{})
	e.Cluster.Name, e.AssumeRole, e.State.Bucket = text, text, text
	e.Access = []*model.Access{{Principal: text, Role: model.ClusterAdmin}}

	dir, deploy := t.TempDir(), Environment(e)[0]
	const library = `ensure_state_bucket() { printf '%s\n' "$1" "$CLUSTER" "$ASSUME_ROLE" "${ADMINS[@]}"; exit; }`
	for name, body := range map[string][]byte{"lib.sh": []byte(library), "deploy.sh": deploy.Body} {
		if err := os.WriteFile(filepath.Join(dir, name), body, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	got, err := exec.Command("bash", filepath.Join(dir, "deploy.sh")).Output()
	if want := strings.Repeat(text+"\n", 4); err != nil || string(got) != want {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}
