package schema

import (
	"reflect"
	"strconv"
	"strings"
	"sync"
)

// Field is one key of a spec struct, as its tags describe it.
type Field struct {
	Key      string
	Doc      string
	Default  string
	Required bool
	Enum     []string
	Min, Max *int
	Single   bool
	Type     reflect.Type
	Index    []int

	code      string
	lowCode   string
	missing   string
	keepNulls bool
}

var fieldsByType sync.Map

// Fields lists the keys of a spec struct in declaration order, embedded ones included.
func Fields(t reflect.Type) []Field {
	if cached, ok := fieldsByType.Load(t); ok {
		return cached.([]Field)
	}
	var fields []Field
	for _, f := range reflect.VisibleFields(t) {
		key := f.Tag.Get("yaml")
		if key == "" {
			continue
		}
		fields = append(fields, Field{
			Key: key, Doc: f.Tag.Get("doc"), Default: f.Tag.Get("default"), Required: f.Tag.Get("required") != "",
			Enum: strings.FieldsFunc(f.Tag.Get("enum"), func(r rune) bool { return r == ',' }),
			Min:  bound(f.Tag.Get("min")), Max: bound(f.Tag.Get("max")), Single: f.Tag.Get("single") != "",
			Type: f.Type, Index: f.Index, code: f.Tag.Get("code"), lowCode: f.Tag.Get("low"),
			missing: f.Tag.Get("missing"), keepNulls: f.Tag.Get("nulls") == "keep",
		})
	}
	fieldsByType.Store(t, fields)
	return fields
}

func bound(tag string) *int {
	n, err := strconv.Atoi(tag)
	if err != nil {
		return nil
	}
	return &n
}

func keysOf(fields []Field) []string {
	keys := make([]string, len(fields))
	for i, field := range fields {
		keys[i] = field.Key
	}
	return keys
}
