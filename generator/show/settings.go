// Package show describes a resolved environment, and where each of its values came from.
package show

import (
	"fmt"
	"reflect"

	"github.com/eksgen/eksgen/schema"
	"github.com/eksgen/eksgen/schema/model"
	"github.com/eksgen/eksgen/schema/value"
)

// Setting is one value of a merged environment. A list is one value, as it is replaced whole.
type Setting struct {
	Path  schema.Path
	Value value.Value
}

// Settings lists what an environment's spec comes to, defaults and built-ins' settings included, references not expanded.
func Settings(e *model.Environment) []Setting {
	w := walker{env: e}
	w.walk(nil, reflect.ValueOf(e.Spec))
	return w.settings
}

type walker struct {
	env      *model.Environment
	settings []Setting
}

func (w *walker) walk(at schema.Path, v reflect.Value) {
	if v.Kind() == reflect.Pointer {
		if !v.IsNil() {
			w.walk(at, v.Elem())
		}
		return
	}
	switch typed := v.Interface().(type) {
	case schema.Settings:
		if c := w.env.Component(at[1]); c != nil && c.Settings.IsValid() {
			w.walk(at, c.Settings)
		}
	case value.Map:
		w.free(at, typed)
	default:
		below := children(v)
		for _, child := range below {
			w.walk(at.To(child.key), child.value)
		}
		if len(below) == 0 && (!v.IsZero() || v.Kind() == reflect.Bool || w.env.Source.Written(at)) && v.Kind() != reflect.Map {
			w.settings = append(w.settings, Setting{at, valueOf(v)})
		}
	}
}

func (w *walker) free(at schema.Path, m value.Map) {
	for _, key := range value.Keys(m) {
		if inner, _ := m[key].(value.Map); len(inner) > 0 {
			w.free(at.To(key), inner)
		} else {
			w.settings = append(w.settings, Setting{at.To(key), m[key]})
		}
	}
}

type child struct {
	key   string
	value reflect.Value
}

// children lists a spec struct's keys in their declared order, or a map's by name.
func children(v reflect.Value) []child {
	var list []child
	switch v.Kind() {
	case reflect.Struct:
		for _, field := range schema.Fields(v.Type()) {
			list = append(list, child{field.Key, v.FieldByIndex(field.Index)})
		}
	case reflect.Map:
		byKey := map[string]reflect.Value{}
		for key, item := range v.Seq2() {
			byKey[key.String()] = item
		}
		for _, key := range value.Keys(byKey) {
			list = append(list, child{key, byKey[key]})
		}
	}
	return list
}

// valueOf gives a decoded value back in the spec's spelling.
func valueOf(v reflect.Value) value.Value {
	if v = reflect.Indirect(v); !v.IsValid() {
		return nil
	}
	switch typed := v.Interface().(type) {
	case value.Value:
		return typed
	case schema.Zones:
		if typed.Names == nil {
			return value.Int(typed.Count)
		}
		return value.Texts(typed.Names...)
	case schema.Unavailable:
		if !typed.Percent {
			return value.Int(typed.Amount)
		}
	case bool:
		return value.Bool(typed)
	case int:
		return value.Int(typed)
	}
	if v.Kind() == reflect.Slice {
		list := make(value.List, v.Len())
		for i := range list {
			list[i] = valueOf(v.Index(i))
		}
		return list
	}
	if below := children(v); below != nil {
		fields := value.Map{}
		for _, child := range below {
			fields[child.key] = valueOf(child.value)
		}
		return fields
	}
	return value.Text(fmt.Sprint(v.Interface()))
}
