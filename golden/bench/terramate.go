//go:build unix

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// timeTerramate has Terramate emit the .tf files and backend.hcl of project the
// way its users would: one set of templates for each root, and a stack with a global for each environment.
func timeTerramate(project, dir string, environments int) (first, again timing) {
	config := dir + ".rc"
	write(config, "disable_checkpoint = true\ndisable_checkpoint_signature = true\ndisable_telemetry = true\n")
	check(os.Setenv("TM_CLI_CONFIG_FILE", config))

	sources := map[string]string{"terramate.tm.hcl": "terramate {\n  required_version = \">= 0.17\"\n  config {\n    telemetry {\n      enabled = false\n    }\n  }\n}\n"}
	for _, root := range []string{"infrastructure", "platform"} {
		parent := filepath.Join("terraform", root, "environments")
		for _, file := range must(filepath.Glob(filepath.Join(project, parent, environmentName(0), "*"))) {
			content := strings.ReplaceAll(string(must(os.ReadFile(file))), environmentName(0), "${global.env}")
			sources[filepath.Join(parent, "generate.tm.hcl")] += fmt.Sprintf("generate_hcl %q {\n  content {\n%s  }\n}\n", filepath.Base(file), content)
		}
		for i := range environments {
			sources[filepath.Join(parent, environmentName(i), "stack.tm.hcl")] = fmt.Sprintf("stack {}\nglobals {\n  env = %q\n}\n", environmentName(i))
		}
	}
	first = median(func() {
		check(os.RemoveAll(dir))
		for path, text := range sources {
			write(filepath.Join(dir, path), text)
		}
	}, dir, *terramate, "generate")
	must(os.Stat(filepath.Join(dir, "terraform", "infrastructure", "environments", environmentName(environments-1), "cluster.tf")))
	return first, median(nil, dir, *terramate, "generate")
}
