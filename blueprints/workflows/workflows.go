// Package workflows generates the GitHub Actions workflows.
package workflows

import (
	"bytes"
	"embed"
	"strings"
	"sync"
	"text/template"

	"github.com/Masterminds/sprig/v3"

	"github.com/eksgen/eksgen/blueprints"
	"github.com/eksgen/eksgen/blueprints/bootstrap"
	"github.com/eksgen/eksgen/schema"
	"github.com/eksgen/eksgen/schema/model"
)

//go:embed templates
var sources embed.FS

// actions pins each action to the commit that its release tag names in its own repository.
var actions = map[string]string{
	"checkout":    "actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1",
	"go":          "actions/setup-go@b7ad1dad31e06c5925ef5d2fc7ad053ef454303e # v7.0.0",
	"credentials": "aws-actions/configure-aws-credentials@e6de054238d6b7531b4efff3b6587d9aade6a06c # v6.2.3",
	"kubectl":     "azure/setup-kubectl@829323503d1be3d00ca8346e5391ca0b07a9ab0d # v5.1.0",
	"tofu":        "opentofu/setup-opentofu@a1320f892987e89d278cc92dc5adc984fb93aca4 # v2.0.2",
	"terraform":   "hashicorp/setup-terraform@dfe3c3f87815947d99a8997f908cb6525fc44e9e # v4.0.1",
}

// tools pins the engines to the versions that the output is tested with.
var tools = map[string]string{"go": "1.26.8", "tofu": "1.11.5", "terraform": "1.15.5"}

// GitHub's own expressions use braces, so the templates use brackets.
var templates = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Delims("[[", "]]").Option("missingkey=error").Funcs(sprig.HermeticTxtFuncMap()).ParseFS(sources, "templates/*"))
})

type pipeline struct {
	*model.Project
	GitHub         *schema.GitHub
	BranchFilter   string
	Actions, Tools map[string]string
	ApplySeconds   int
}

// Files returns the workflows of a project that has ci.github.
func Files(project *model.Project) ([]blueprints.File, error) {
	github := project.GitHub()
	data := pipeline{project, github, strings.NewReplacer("+", `\+`, "!", `\!`).Replace(github.Branch), actions, tools, bootstrap.ApplySeconds}
	var files []blueprints.File
	for _, name := range []string{"pull-request", "deploy", "deploy-environment", "drift"} {
		var text bytes.Buffer
		if err := templates().ExecuteTemplate(&text, name+".yml.tmpl", data); err != nil {
			return nil, err
		}
		files = append(files, blueprints.File{Path: ".github/workflows/eksgen-" + name + ".yml", Body: text.Bytes()})
	}
	return files, nil
}
