package schema

import (
	"encoding"
	"reflect"

	"github.com/eksgen/eksgen/schema/value"
)

// JSONSchema describes a spec to editors, given each built-in's settings type by name.
// Below the top level nothing is required and anything may be null, as a layer
// holds only part of an environment; and text may be an unquoted number.
func JSONSchema(settings map[string]reflect.Type) value.Map {
	environment := describe(reflect.TypeFor[Environment](), Field{})
	component := environment.Get("properties.components.additionalProperties")
	environment.Set("properties.components.additionalProperties", definition("component"))
	for name, t := range settings {
		environment.Set("properties.components.properties."+name, value.Map{
			"allOf":      value.List{definition("component")},
			"properties": value.Map{"settings": describe(t, Field{})},
		})
	}
	root := describe(reflect.TypeFor[Spec](), Field{})
	root["$schema"] = value.Text("http://json-schema.org/draft-07/schema#")
	root["title"] = value.Text(FileName)
	root["type"] = value.Text("object")
	root["required"] = value.Texts("version", "project", "environments")
	root["definitions"] = value.Map{"environment": environment, "component": component}
	return root
}

func definition(name string) value.Map { return value.Map{"$ref": value.Text("#/definitions/" + name)} }

// IsText reports whether a spec type is written as one scalar that it parses itself.
func IsText(t reflect.Type) bool {
	return reflect.PointerTo(t).Implements(reflect.TypeFor[encoding.TextUnmarshaler]())
}

func describe(t reflect.Type, field Field) value.Map {
	of := func(types ...string) value.Map { return value.Map{"type": value.Texts(append(types, "null")...)} }
	switch {
	case t == reflect.TypeFor[Layer]():
		return value.Map{"allOf": value.List{definition("environment")}}
	case t == reflect.TypeFor[value.Map]() || t == reflect.TypeFor[Settings]():
		return of("object")
	case t == reflect.TypeFor[Zones]():
		return value.Merge(of("integer", "array"), value.Map{"items": of("string")})
	case IsText(t):
		return of("string", "number")
	}
	switch t.Kind() {
	case reflect.Pointer:
		return describe(t.Elem(), field)
	case reflect.Struct:
		properties := value.Map{}
		for _, inner := range Fields(t) {
			property := describe(inner.Type, inner)
			property["description"] = value.Text(inner.Doc)
			if inner.Default != "" {
				property["default"] = literal(inner.Type, inner.Default)
			}
			properties[inner.Key] = property
		}
		return value.Merge(of("object"), value.Map{"properties": properties, "additionalProperties": value.Bool(false)})
	case reflect.Map:
		return value.Merge(of("object"), value.Map{"additionalProperties": describe(t.Elem(), field)})
	case reflect.Slice:
		list := value.Merge(of("array"), value.Map{"items": describe(t.Elem(), field)})
		if field.Single {
			return value.Map{"anyOf": value.List{list["items"], list}}
		}
		return list
	case reflect.Bool:
		return of("boolean")
	case reflect.Int:
		return value.Merge(of("integer"), constraints(t, field))
	}
	return value.Merge(of("string", "number", "boolean"), constraints(t, field))
}

func constraints(t reflect.Type, field Field) value.Map {
	limits := value.Map{}
	if len(field.Enum) > 0 {
		var choices value.List
		for _, choice := range field.Enum {
			choices = append(choices, literal(t, choice))
		}
		limits["enum"] = append(choices, nil)
	}
	if field.Min != nil {
		limits["minimum"] = value.Int(*field.Min)
	}
	if field.Max != nil {
		limits["maximum"] = value.Int(*field.Max)
	}
	return limits
}

// literal types the text of a tag.
func literal(t reflect.Type, text string) value.Value {
	switch t.Kind() {
	case reflect.Int:
		return value.Number(text)
	case reflect.Bool:
		return value.Bool(text == "true")
	}
	return value.Text(text)
}
