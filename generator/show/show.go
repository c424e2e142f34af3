package show

import (
	"fmt"
	"reflect"
	"strings"
	"unicode"
	"unicode/utf8"

	"gopkg.in/yaml.v3"

	"github.com/eksgen/eksgen/schema"
	"github.com/eksgen/eksgen/schema/model"
	"github.com/eksgen/eksgen/schema/value"
)

const originColumn = 64

// outline is a key with either a value or keys below it.
type outline struct {
	key    string
	value  value.Value
	origin string // empty where there is no value
	below  []*outline
	byKey  map[string]*outline
}

// Environment spells a resolved environment as YAML, with each value's origin in a comment.
func Environment(e *model.Environment) (string, error) {
	var top outline
	for _, field := range schema.Fields(reflect.TypeFor[schema.Environment]()) {
		top.at(schema.Path{field.Key})
	}
	for _, setting := range Settings(e) {
		position := e.Source.Locate(setting.Path)
		origin := fmt.Sprintf("defaults, line %d", position.Line)
		switch {
		case !position.Written && setting.Value != nil && idle(e, setting.Path):
			continue
		case !position.Written && setting.Value != nil:
			origin = "default"
		case position.Override:
			origin = fmt.Sprintf("%s, line %d", e.Name, position.Line)
		}
		if takesReferences(setting.Path) {
			setting.Value = e.Expand(setting.Value, setting.Path)
		}
		line := top.at(setting.Path)
		line.value, line.origin = setting.Value, origin
	}
	for _, setting := range derived(e) {
		if line := top.at(setting.Path); line.origin == "" {
			line.value, line.origin = setting.Value, "derived"
		}
	}
	var text strings.Builder
	err := top.write(&text, "")
	return text.String(), err
}

func (o *outline) at(path schema.Path) *outline {
	for _, key := range path {
		if o.byKey[key] == nil {
			if o.byKey == nil {
				o.byKey = map[string]*outline{}
			}
			o.byKey[key] = &outline{key: key}
			o.below = append(o.below, o.byKey[key])
		}
		o = o.byKey[key]
	}
	return o
}

func (o *outline) write(text *strings.Builder, indent string) error {
	for _, inner := range o.below {
		key, err := spell(value.Text(inner.key))
		if err != nil {
			return err
		}
		if len(inner.below) > 0 {
			text.WriteString(indent + key + ":\n")
			err = inner.write(text, indent+"  ")
		} else if inner.origin != "" {
			var spelled string
			spelled, err = spell(inner.value)
			line := indent + key + ": " + spelled
			fmt.Fprintf(text, "%s%s# %s\n", line, strings.Repeat(" ", max(originColumn-utf8.RuneCountInString(line), 2)), inner.origin)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// spell writes a value on one line.
func spell(v value.Value) (string, error) {
	text, err := yaml.Marshal(node(v))
	return strings.TrimSuffix(string(text), "\n"), err
}

func node(v value.Value) *yaml.Node {
	switch v := v.(type) {
	case nil:
		return &yaml.Node{Kind: yaml.ScalarNode, Value: "null"}
	case value.Number, value.Bool:
		return &yaml.Node{Kind: yaml.ScalarNode, Value: fmt.Sprint(v)}
	case value.List:
		list := &yaml.Node{Kind: yaml.SequenceNode, Style: yaml.FlowStyle}
		for _, item := range v {
			list.Content = append(list.Content, node(item))
		}
		return list
	case value.Map:
		mapping := &yaml.Node{Kind: yaml.MappingNode, Style: yaml.FlowStyle}
		for _, key := range value.Keys(v) {
			mapping.Content = append(mapping.Content, node(value.Text(key)), node(v[key]))
		}
		return mapping
	}
	text := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: fmt.Sprint(value.Plain(v, value.Late.String))}
	if strings.ContainsFunc(text.Value, func(r rune) bool { return !unicode.IsPrint(r) }) {
		text.Style = yaml.DoubleQuotedStyle
	}
	return text
}
