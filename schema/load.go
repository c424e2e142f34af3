package schema

import (
	"errors"
	"fmt"
	"io"
	"reflect"
	"strings"

	"gopkg.in/yaml.v3"
)

// Limits on a spec, far above real use, so that a runaway one is refused at once.
const (
	MaxBytes        = 1 << 20
	MaxDepth        = 64
	MaxEnvironments = 1000
	// MaxItems bounds each list and each mapping of names, outside free-form data.
	MaxItems = MaxEnvironments
	// MaxValues counts keys and values with aliases expanded, and defaults once per environment.
	MaxValues = 2_000_000

	bytesPerValue = 64 // long text counts as several values
	maxFindings   = 200
	maxNameLength = 100
)

// Layer is defaults or one environment's block, not yet decoded.
type Layer struct{}

// Document is a parsed spec.
type Document struct {
	Spec Spec
	// Environments lists the names in the spec's order.
	Environments []string
	// Source locates and reports on the top-level keys.
	Source *Source

	defaults  entry
	overrides map[string]entry
}

// Parse reads the spec named file. Its faults are in Source.Diagnostics; a
// document too broken to read has no environments.
func Parse(file string, text []byte) *Document {
	doc := &Document{Source: &Source{file: file}, overrides: map[string]entry{}}
	root := doc.parse(text)
	if root == nil {
		doc.Source.unreadable = []Path{{}}
		return doc
	}
	top := entry{root, root}
	doc.Source.layers = []entry{top}
	decodeLayers(doc.Source, nil, reflect.ValueOf(&doc.Spec).Elem(), root)
	doc.checkName("project", Path{"project"}, doc.Spec.Project)

	environments, _ := top.child("environments")
	if environments.value == nil || !doc.Source.Readable(Path{"defaults"}) { // misspelt, it would leave everything missing
		return doc
	}
	if doc.defaults, _ = top.child("defaults"); doc.defaults.value == nil {
		doc.defaults = entry{environments.key, &yaml.Node{Kind: yaml.MappingNode}}
	}
	count := len(environments.value.Content) / 2
	if count > MaxEnvironments { // reported as too many items
		return doc
	}
	if count*weight(doc.defaults.value) > MaxValues {
		doc.Source.Error("spec-too-large", Path{"environments"}, fmt.Sprintf("A spec holds at most %d values, with defaults counted once for each of its environments.", MaxValues), "Split the project.")
		return doc
	}
	for pair := range pairs(environments.value) {
		if name := pair.key.Value; doc.checkName("environment", Path{"environments", name}, name) {
			doc.Environments = append(doc.Environments, name)
			doc.overrides[name] = pair
		}
	}
	return doc
}

// Syntax returns a spec's nodes as written, aliases and merge keys included, if it is sound YAML within the limits.
func Syntax(text []byte) (*yaml.Node, error) {
	doc := &Document{Source: &Source{}}
	if doc.parse(text); doc.Source.Diagnostics.HasErrors() {
		first := doc.Source.Diagnostics[0]
		return nil, fmt.Errorf("line %d: %s", first.Line, first.Message)
	}
	// Parsing expands the nodes in place, so they are read again.
	for decoder := newDecoder(text); ; {
		var document yaml.Node
		if err := decoder.Decode(&document); err != nil {
			return nil, err
		}
		if root := document.Content[0]; !isNull(root) {
			return root, nil
		}
	}
}

// Environment merges and decodes one of d.Environments. It may be called concurrently.
func (d *Document) Environment(name string) (*Environment, *Source) {
	own := d.overrides[name]
	source := &Source{file: d.Source.file, environment: name, layers: []entry{d.defaults, own}}
	env := new(Environment)
	decodeLayers(source, nil, reflect.ValueOf(env).Elem(), d.defaults.value, own.value)
	return env, source
}

// checkName guards the two names that become paths and start every AWS name.
func (d *Document) checkName(what string, at Path, name string) bool {
	if name != "" && len(name) <= maxNameLength && strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789-") == "" && strings.Trim(name, "-") == name {
		return true
	}
	d.Source.Reject("invalid-name", at, fmt.Sprintf("The %s name %q becomes part of folder, bucket and registry names, which S3 and ECR would refuse.", what, name), "Use lowercase letters, digits and inner hyphens.")
	return false
}

func (d *Document) parse(text []byte) *yaml.Node {
	refuse := func(code string, line int, message, fix string) *yaml.Node {
		d.Source.add(Error, code, line, 1, nil, message, fix)
		return nil
	}
	if len(text) > MaxBytes {
		return refuse("spec-too-large", 1, fmt.Sprintf("The spec is larger than %d bytes.", MaxBytes), "Move shared values to defaults, or split the project.")
	}
	var root *yaml.Node
	for decoder := newDecoder(text); ; {
		var document yaml.Node
		err := decoder.Decode(&document)
		switch {
		case errors.Is(err, io.EOF) && root == nil:
			return refuse("missing-key", 1, "The spec is empty.", "Give it version, project and environments; eksgen init writes an example.")
		case errors.Is(err, io.EOF):
			f := flattener{source: d.Source, anchored: map[*yaml.Node]flat{}}
			if root = f.flatten(root).node; f.refused {
				return nil
			}
			return root
		case err != nil:
			line, message, fix := describeSyntaxError(err, text)
			return refuse("invalid-yaml", line, message, fix)
		case isNull(document.Content[0]):
		case root != nil:
			return refuse("invalid-yaml", document.Line, "A second YAML document starts here, and would be ignored.", "Remove the --- line; environments go under the environments key.")
		default:
			root = document.Content[0]
		}
	}
}
