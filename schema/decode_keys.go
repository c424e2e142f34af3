package schema

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"
)

func (d *decoder) unknownKey(key *yaml.Node, fields []Field) {
	if d.source.full() {
		return
	}
	known := keysOf(fields)
	fix := "Remove it; no keys are taken here."
	nearest, near := Nearest(key.Value, known)
	switch place := d.rightPlace(key.Value, fields); {
	case near:
		fix = fmt.Sprintf("Did you mean %q?", nearest)
		if place != "" {
			fix += " If not, move it " + place + "."
		}
		// The intended key is not also missing.
		d.source.Skip(d.path[:len(d.path)-1].To(nearest))
	case place != "":
		fix = "Move it " + place + "."
	case nearest != "":
		fix = fmt.Sprintf("The nearest known key is %q; the keys here are %s.", nearest, strings.Join(known, ", "))
	}
	d.source.add(Error, "unknown-key", key.Line, key.Column, d.path, fmt.Sprintf("%s is not a known key, and would have no effect.", d.name()), fix)
}

// rightPlace says where a key belongs that is written one level too high or too low, or nothing.
func (d *decoder) rightPlace(key string, fields []Field) string {
	takes := func(t reflect.Type) bool {
		return t.Kind() == reflect.Struct && slices.Contains(keysOf(Fields(t)), key)
	}
	switch top := len(d.path) == 1; {
	case top && d.source.environment == "" && takes(reflect.TypeFor[Environment]()):
		return "under defaults, or under an environment"
	case top && d.source.environment != "" && takes(reflect.TypeFor[Spec]()):
		return "to the top level, as it holds for every environment"
	}
	var parents []string
	for _, field := range fields {
		if takes(field.Type) {
			parents = append(parents, field.Key)
		}
	}
	if len(parents) == 0 {
		return ""
	}
	return "under " + strings.Join(parents, " or ")
}

// warnOfIdleDrop finds enabled: false on a name that nothing defines. If the name is misspelt, the entry that was meant stays.
func (d *decoder) warnOfIdleDrop(siblings []reflect.Value) {
	at := d.path.To("enabled")
	if own, _, _ := d.source.layers[len(d.source.layers)-1].descend(d.path); !d.source.Locate(at).Override || len(own.value.Content) > 2 {
		return
	}
	if _, depth, _ := d.source.layers[0].descend(d.path); depth == len(d.path) {
		return
	}
	name := d.path[len(d.path)-1]
	var others []string
	for _, sibling := range siblings {
		if sibling.String() != name {
			others = append(others, sibling.String())
		}
	}
	// Dropping what was never there is harmless in itself, so only a likely slip is reported.
	if nearest, near := Nearest(name, others); near {
		d.source.Warn("nothing-dropped", at, fmt.Sprintf("defaults has no %s, so this drops nothing.", d.name()), fmt.Sprintf("Did you mean %q? If not, remove the entry.", nearest))
	}
}
