//go:build e2e

package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/eksgen/eksgen/golden/e2e/rig"
)

// The cases that need no provider have the verdict that the engine gives.
func TestTheEngineAgreesOnCycles(t *testing.T) {
	t.Parallel()
	cases, _ := filepath.Glob("../../generator/cycles/testdata/*.txtar")
	if len(cases) == 0 {
		t.Fatal("no cases")
	}
	for _, name := range cases {
		if strings.HasPrefix(filepath.Base(name), "aws-") {
			continue
		}
		archive, err := txtar.ParseFile(name)
		if err != nil {
			t.Fatal(err)
		}
		shell := rig.NewShell(t)
		for _, file := range archive.Files {
			shell.Write(file.Name, string(file.Data))
		}
		shell.Must("tofu", "get")
		result := shell.Run("tofu", "validate", "-no-color")
		loops := strings.Contains(result.Output, "Error: Cycle") || strings.Contains(result.Output, "Error: Self-referenc")
		if expected := len(archive.Comment) > 0; loops != expected || (result.Code != 0) != expected {
			t.Errorf("%s:\n%s", name, result.Output)
		}
	}
}

// Each example in the manual opens with its path.
func TestTheExamplesOfExtendingARootAreValid(t *testing.T) {
	t.Parallel()
	page, _ := os.ReadFile("../../docs/extending.md")
	examples := regexp.MustCompile("(?s)```hcl\n# (terraform/\\S+)\n(.*?)```").FindAllStringSubmatch(string(page), -1)
	if len(examples) == 0 {
		t.Fatal("no examples")
	}
	shell := rig.NewShell(t)
	shell.Must("eksgen", "init", "--project", "shop", "--envs", "dev")
	for _, example := range examples {
		shell.Write(example[1], example[2])
	}
	shell.Must("eksgen", "check")
	shell.Validate("tofu")
}

func TestAnInstalledBinaryWorksAnywhere(t *testing.T) {
	t.Parallel()
	top, _ := filepath.Abs("../..")
	for name, install := range map[string]string{
		"archive": `DIST=$PWD VERSION=v9.8.7 TARGETS=$TARGET "$TOP/.ci/dist" && shasum -c checksums.txt && tar -xzf eksgen_9.8.7_*.tar.gz &&
			./eksgen version | grep -x 'eksgen 9.8.7'`,
		"clone": `git clone -q "file://$TOP" source && GOBIN=$PWD go -C source install ./cmd/eksgen && rm -rf source`,
	} {
		script := exec.Command("bash", "-euo", "pipefail", "-c", install+` && mkdir elsewhere && cd elsewhere && ../eksgen init demo && ../eksgen -C demo check`)
		script.Dir = t.TempDir()
		script.Env = append(os.Environ(), "TOP="+top, "TARGET="+runtime.GOOS+"/"+runtime.GOARCH)
		if output, err := script.CombinedOutput(); err != nil {
			t.Errorf("%s: %v\n%s", name, err, output)
		}
	}
}
