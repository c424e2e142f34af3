// Package generator is the pipeline (load, resolve, check, render) and what acts on a project's files.
package generator

import (
	"encoding/json"
	"slices"
	"time"

	"github.com/eksgen/eksgen/blueprints"
	"github.com/eksgen/eksgen/blueprints/bootstrap"
	"github.com/eksgen/eksgen/blueprints/infrastructure"
	"github.com/eksgen/eksgen/blueprints/pages"
	"github.com/eksgen/eksgen/blueprints/platform"
	"github.com/eksgen/eksgen/blueprints/scripts"
	"github.com/eksgen/eksgen/blueprints/workflows"
	"github.com/eksgen/eksgen/schema"
	"github.com/eksgen/eksgen/schema/builtin"
	"github.com/eksgen/eksgen/schema/model"
	"github.com/eksgen/eksgen/schema/rules"
)

// SchemaFile is the JSON Schema that editors read.
const SchemaFile = "eksgen.schema.json"

// Validate resolves a spec and applies every rule. The date decides warnings only.
func Validate(spec []byte, today time.Time) (*model.Project, schema.Diagnostics) {
	return validate(schema.FileName, spec, today)
}

func validate(file string, spec []byte, today time.Time) (*model.Project, schema.Diagnostics) {
	doc := schema.Parse(file, spec)
	checkRequires(&doc.Spec, doc.Source, Version())
	project := &model.Project{Spec: &doc.Spec, Source: doc.Source}
	project.Environments, _ = mapParallel(doc.Environments, func(name string) (*model.Environment, error) {
		env := model.Resolve(doc, name, builtin.Library())
		rules.Check(env, today)
		return env, nil
	})
	rules.CheckProject(project)
	return project, rules.Findings(project)
}

// Render returns every generated file of a project that has no errors.
func Render(project *model.Project) ([]blueprints.File, error) {
	shared, err := renderShared(project)
	if err != nil {
		return nil, err
	}
	own, err := mapParallel(project.Environments, renderEnvironment)
	return append(shared, slices.Concat(own...)...), err
}

func renderShared(project *model.Project) ([]blueprints.File, error) {
	jsonSchema, err := json.MarshalIndent(schema.JSONSchema(builtin.Library().SettingsTypes()), "", "  ")
	if err != nil {
		return nil, err
	}
	pipelines, err := renderPipelines(project)
	return slices.Concat(
		[]blueprints.File{{Path: SchemaFile, Body: append(jsonSchema, '\n')}},
		scripts.Shared(project),
		platform.Charts(project),
		pipelines,
	), err
}

func renderPipelines(project *model.Project) ([]blueprints.File, error) {
	if project.GitHub() == nil {
		return nil, nil
	}
	roots, err := mapParallel(project.ByAccount(), func(environments []*model.Environment) ([]blueprints.File, error) {
		return bootstrap.Root(project.GitHub(), environments).Files()
	})
	if err != nil {
		return nil, err
	}
	files, err := workflows.Files(project)
	return append(files, slices.Concat(roots...)...), err
}

func renderEnvironment(env *model.Environment) ([]blueprints.File, error) {
	aws, err := infrastructure.Root(env).Files()
	if err != nil {
		return nil, Refuse("%w", err)
	}
	cluster, err := platform.Root(env).Files()
	if err != nil {
		return nil, Refuse("%w", err)
	}
	page, err := pages.Environment(env)
	return slices.Concat(aws, cluster, scripts.Environment(env), []blueprints.File{page}), err
}
