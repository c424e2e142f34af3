package scaffold_test

import (
	"slices"
	"testing"
	"time"

	"github.com/eksgen/eksgen/generator"
	"github.com/eksgen/eksgen/generator/scaffold"
	"github.com/eksgen/eksgen/schema"
	"github.com/eksgen/eksgen/schema/catalog"
)

func compile(t *testing.T, options scaffold.Options) schema.Diagnostics {
	t.Helper()
	options.Engine = "tofu"
	spec, _, err := scaffold.Spec(options)
	if err != nil {
		t.Fatal(err)
	}
	today, _ := time.Parse(time.DateOnly, catalog.Kubernetes().AsOf)
	project, found := generator.Validate(spec, today)
	if found.HasErrors() {
		t.Fatalf("%+v is refused: %+v", options, found)
	}
	if _, err := generator.Render(project); err != nil {
		t.Fatal(err)
	}
	return found
}

func TestEveryTemplateCompilesOnEveryVersion(t *testing.T) {
	for _, template := range scaffold.Templates() {
		t.Run(template, func(t *testing.T) {
			for _, release := range catalog.Kubernetes().Releases {
				compile(t, scaffold.Options{Template: template, Project: "shop", Kubernetes: release.Version})
			}
		})
	}
}

func TestANewProjectWarnsOnlyOfItsExamples(t *testing.T) {
	for _, template := range scaffold.Templates() {
		t.Run(template, func(t *testing.T) {
			found := compile(t, scaffold.Options{Template: template, Project: "shop", Kubernetes: catalog.DefaultKubernetes})
			if found = slices.DeleteFunc(found, func(d schema.Diagnostic) bool { return d.Code == "example-value" }); len(found) > 0 {
				t.Errorf("got %+v", found)
			}
		})
	}
}

func TestAnyFolderGivesAProjectName(t *testing.T) {
	for folder, want := range map[string]string{
		"demo": "demo", "My Shop_v2.0": "my-shop-v2-0", "Ünïcödé": "unicode", "日本": "platform", "/": "platform", ".infra": "infra",
		"2048": "k8s-2048", "null": "null", "sthree": "k8s-sthree",
		"acme-corporation-infrastructure": "acme-corporation", "abcdefghijklmnopqrstuvwxyz": "abcdefghijklmnopqrst",
	} {
		got := scaffold.ProjectName(folder)
		if got != want {
			t.Errorf("%q gives %q, want %q", folder, got, want)
		}
		for _, template := range scaffold.Templates() {
			t.Run(template, func(t *testing.T) {
				compile(t, scaffold.Options{Template: template, Project: got, Kubernetes: catalog.DefaultKubernetes, Region: "ap-southeast-2", Environments: []string{"staging", "production"}})
			})
		}
	}
}
