package golden_test

import (
	"bytes"
	"encoding/json"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"gopkg.in/yaml.v3"

	"github.com/eksgen/eksgen/schema"
	"github.com/eksgen/eksgen/schema/builtin"
)

// keyUse notes, for each key of the spec types that it has met, whether a spec sets it.
type keyUse map[string]bool

func (use keyUse) note(t reflect.Type, node *yaml.Node) {
	switch {
	case t == reflect.TypeFor[schema.Layer]():
		use.note(reflect.TypeFor[schema.Environment](), node)
	case t.Kind() == reflect.Pointer:
		use.note(t.Elem(), node)
	case t.Kind() == reflect.Map:
		for i := 1; i < len(node.Content); i += 2 {
			use.note(t.Elem(), node.Content[i])
			if settings := builtin.Library().SettingsTypes()[node.Content[i-1].Value]; settings != nil && t.Elem() == reflect.TypeFor[*schema.Component]() {
				use.note(settings, child(node.Content[i], "settings"))
			}
		}
	case t.Kind() == reflect.Struct:
		for _, field := range schema.Fields(t) {
			owner := t
			if len(field.Index) > 1 { // a shared key counts once
				owner = t.Field(field.Index[0]).Type
			}
			written := child(node, field.Key)
			use[owner.Name()+"."+field.Key] = use[owner.Name()+"."+field.Key] || !written.IsZero()
			use.note(field.Type, written)
		}
	}
}

func child(mapping *yaml.Node, key string) *yaml.Node {
	for i := 1; i < len(mapping.Content); i += 2 {
		if mapping.Content[i-1].Value == key {
			return mapping.Content[i]
		}
	}
	return &yaml.Node{}
}

func TestTheGoldenSpecsUseEveryKey(t *testing.T) {
	use := keyUse{}
	for _, spec := range specs(t) {
		use.note(reflect.TypeFor[schema.Spec](), parseYAML(t, must[[]byte](t)(os.ReadFile(spec))).Content[0])
	}
	for key, used := range use {
		if !used {
			t.Errorf("no golden spec sets %s", key)
		}
	}
}

func TestTheJSONSchemaAgreesWithTheLoader(t *testing.T) {
	viaJSON := func(v any) any {
		return must[any](t)(jsonschema.UnmarshalJSON(bytes.NewReader(must[[]byte](t)(json.Marshal(v)))))
	}
	compiler := jsonschema.NewCompiler()
	if err := compiler.AddResource("schema.json", viaJSON(schema.JSONSchema(builtin.Library().SettingsTypes()))); err != nil {
		t.Fatal(err)
	}
	validate := func(spec string) error {
		var document any
		if err := yaml.Unmarshal([]byte(spec), &document); err != nil {
			t.Fatal(err)
		}
		return must[*jsonschema.Schema](t)(compiler.Compile("schema.json")).Validate(viaJSON(document))
	}
	for _, spec := range specs(t) {
		if err := validate(string(must[[]byte](t)(os.ReadFile(spec)))); err != nil {
			t.Errorf("%s: %v", spec, err)
		}
	}
	logging := string(must[[]byte](t)(os.ReadFile("testdata/logging/eksgen.yaml")))
	for right, wrong := range map[string]string{"instance_types:": "instance_type:", "nat: per-zone": "nat: two", "min: 3": "min: 2.7", "keep_days:": "keep:"} {
		if validate(strings.Replace(logging, right, wrong, 1)) == nil {
			t.Errorf("the schema accepts %s", wrong)
		}
	}
}
