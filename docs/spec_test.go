package docs_test

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/eksgen/eksgen/schema"
	"github.com/eksgen/eksgen/schema/builtin"
	"github.com/eksgen/eksgen/schema/value"
)

func TestSpecReference(t *testing.T) {
	const heading = "\n## Reference\n"
	prose, _, _ := strings.Cut(read(t, "spec.md"), heading)
	var page strings.Builder
	page.WriteString(prose + heading + "\nGenerated from the spec's types.\n")
	section := func(title, prefix string, of reflect.Type) {
		fmt.Fprintf(&page, "\n### %s\n\n| Key | Takes | Default | Meaning |\n|---|---|---|---|\n", title)
		writeKeys(&page, prefix, of)
	}
	section("Top level", "", reflect.TypeFor[schema.Spec]())
	section("`defaults` and each environment", "", reflect.TypeFor[schema.Environment]())
	for _, field := range schema.Fields(reflect.TypeFor[schema.Environment]()) {
		if entry := namedEntry(field.Type); entry != nil {
			section("`"+field.Key+".NAME`", "", entry)
		}
	}
	settings := builtin.Library().SettingsTypes()
	for _, name := range value.Keys(settings) {
		section("`components."+name+".settings`", "", settings[name])
	}
	compare(t, "spec.md", page.String())
}

func namedEntry(t reflect.Type) reflect.Type {
	if t.Kind() == reflect.Map && t.Elem().Kind() == reflect.Pointer {
		return t.Elem().Elem()
	}
	return nil
}

func writeKeys(page *strings.Builder, prefix string, of reflect.Type) {
	for _, field := range schema.Fields(of) {
		fallback := ""
		if field.Required {
			fallback = "required"
		} else if field.Default != "" {
			fallback = "`" + field.Default + "`"
		}
		doc := strings.NewReplacer("<", "&lt;", "|", `\|`).Replace(field.Doc)
		fmt.Fprintf(page, "| `%s%s` | %s | %s | %s |\n", prefix, field.Key, takes(field.Type, field), fallback, doc)
		switch entry := namedEntry(field.Type); {
		case field.Type.Kind() == reflect.Struct:
			writeKeys(page, prefix+field.Key+".", field.Type)
		case field.Type.Kind() == reflect.Pointer && field.Type.Elem().Kind() == reflect.Struct:
			writeKeys(page, prefix+field.Key+".", field.Type.Elem())
		case entry != nil && of != reflect.TypeFor[schema.Environment](): // those have sections of their own
			writeKeys(page, prefix+field.Key+".NAME.", entry)
		}
	}
}

func takes(t reflect.Type, field schema.Field) string {
	switch {
	case t == reflect.TypeFor[schema.Zones]():
		return "count or list"
	case schema.IsText(t):
		return "text"
	case t.Kind() == reflect.Pointer:
		return takes(t.Elem(), field)
	case t.Kind() == reflect.Slice && field.Single:
		return takes(t.Elem(), field) + ", or a list"
	case t.Kind() == reflect.Slice:
		return "list of " + takes(t.Elem(), field)
	case t.Kind() == reflect.Map && t.Elem().Kind() == reflect.String:
		return "mapping to " + takes(t.Elem(), field)
	case t.Kind() == reflect.Map || t.Kind() == reflect.Struct:
		return "mapping"
	case len(field.Enum) > 0:
		return "`" + strings.Join(field.Enum, "`, `") + "`"
	case t.Kind() == reflect.Int:
		return "number"
	case t.Kind() == reflect.Bool:
		return "`true`, `false`"
	}
	return "text"
}
