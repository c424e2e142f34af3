//go:build e2e

package e2e

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/eksgen/eksgen/golden/e2e/rig"
	"github.com/eksgen/eksgen/golden/specgen"
)

func TestStaticChecksOfGoldenProjects(t *testing.T) {
	t.Parallel()
	specs, _ := filepath.Glob(rig.Repository("golden", "testdata", "*", "eksgen.yaml"))
	if len(specs) == 0 {
		t.Fatal("there is no golden project")
	}
	for _, spec := range specs {
		name := filepath.Base(filepath.Dir(spec))
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			project := rig.NewShell(t).Generate(rig.GoldenSpec(t, name))
			for _, engine := range rig.Engines {
				t.Run(engine, func(t *testing.T) { project.For(t).Validate(engine) })
			}
			t.Run("tflint", func(t *testing.T) {
				for _, root := range project.Roots() {
					project.For(t).In(root).Must("tflint", "--no-color")
				}
			})
			t.Run("shellcheck", func(t *testing.T) {
				// lib.sh is the same everywhere, and shellcheck takes seconds over it for each script that it follows there.
				scripts := "scripts/{bootstrap,deploy-*,destroy-*}.sh"
				if name == "workloads" {
					scripts = "scripts/*.sh"
				}
				project.For(t).Must("bash", "-c", "shellcheck "+scripts)
			})
			if workflows, _ := filepath.Glob(project.Path(".github/workflows/*")); len(workflows) > 0 {
				t.Run("actionlint", func(t *testing.T) {
					// actionlint finds local actions and workflows from the root of a repository.
					project.For(t).Must("git", "init", "--quiet")
					project.For(t).Must("actionlint", "-no-color")
				})
			}
		})
	}
}

func TestRandomSpecsValidate(t *testing.T) {
	t.Parallel()
	for seed := range uint64(6) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			// One environment is enough, as the two differ only in protect.
			spec := strings.Replace(string(specgen.Spec(seed)), "  prod: { protect: true }\n", "", 1)
			rig.NewShell(t).Generate(spec).Validate(rig.Engines[int(seed)%len(rig.Engines)])
		})
	}
}

func TestTrivyFindsNothingSeriousInCompany(t *testing.T) {
	t.Parallel()
	project := rig.NewShell(t).Generate(rig.GoldenSpec(t, "company"))
	scan := []string{
		"trivy", "config", "--skip-check-update", "--skip-version-check", "--disable-telemetry", "--quiet",
		"--misconfig-scanners", "terraform", "--severity", "HIGH,CRITICAL", "--exit-code", "1", "terraform",
	}
	project.Must(scan...)

	// Offline, a scanner that loaded no checks would pass too.
	project.Edit("terraform/infrastructure/environments/prod/nodes.tf", `"required"`, `"optional"`)
	rig.Contains(t, project.Fails(scan...), "AWS-0130")
}
