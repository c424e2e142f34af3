// Package value holds the free-form data of a spec, such as Helm values,
// Kubernetes objects and IAM statements, as a closed set of types.
package value

import (
	"maps"
	"slices"
	"strconv"
	"strings"
)

// Value is one of the types in this package, or nil for null.
type Value interface{ isValue() }

type (
	// Text is a string.
	Text string
	// Number is a number in JSON's spelling, so that no digit is lost.
	Number string
	// Bool is true or false.
	Bool bool
	// List is a sequence.
	List []Value
	// Map is an object. It is always written in key order.
	Map map[string]Value
	// Late is a string that only AWS knows, named by the infrastructure output that carries it.
	Late struct {
		Output string
		Key    string // the entry, where the output is a map
	}
	// Template is a string joined from Text and Late parts.
	Template []Value
	// JSON is a string that holds data as JSON. It is written as the data, so that it can be read.
	JSON struct{ Of Value }
)

func (Text) isValue()     {}
func (Number) isValue()   {}
func (Bool) isValue()     {}
func (List) isValue()     {}
func (Map) isValue()      {}
func (Late) isValue()     {}
func (Template) isValue() {}
func (JSON) isValue()     {}

// Int returns n as a Number.
func Int(n int) Number { return Number(strconv.Itoa(n)) }

// Texts returns the strings as a List.
func Texts[S ~string](texts ...S) List {
	list := make(List, len(texts))
	for i, text := range texts {
		list[i] = Text(text)
	}
	return list
}

// TextMap returns the strings as a Map.
func TextMap(texts map[string]string) Map {
	m := make(Map, len(texts))
	for key, text := range texts {
		m[key] = Text(text)
	}
	return m
}

// Keys returns a map's keys in the order that output uses.
func Keys[M ~map[string]V, V any](m M) []string {
	keys := slices.AppendSeq(make([]string, 0, len(m)), maps.Keys(m))
	slices.Sort(keys)
	return keys
}

// Get returns the value at a dotted path, or nil.
func (m Map) Get(path string) Value {
	key, rest, nested := strings.Cut(path, ".")
	if !nested {
		return m[key]
	}
	inner, _ := m[key].(Map)
	return inner.Get(rest)
}

// Text returns the text at a dotted path, or nothing if anything else is there.
func (m Map) Text(path string) string {
	text, _ := m.Get(path).(Text)
	return string(text)
}

// Set stores v at a dotted path, making the maps on the way.
func (m Map) Set(path string, v Value) {
	key, rest, nested := strings.Cut(path, ".")
	if !nested {
		m[key] = v
		return
	}
	inner, ok := m[key].(Map)
	if !ok {
		inner = Map{}
		m[key] = inner
	}
	inner.Set(rest, v)
}

// Merge lays over on base and changes neither: maps merge, everything else replaces.
func Merge(base, over Map) Map {
	merged := make(Map, len(base)+len(over))
	maps.Copy(merged, base)
	for key, v := range over {
		below, belowIsMap := merged[key].(Map)
		if above, ok := v.(Map); ok && belowIsMap {
			v = Merge(below, above)
		}
		merged[key] = v
	}
	return merged
}

// Join concatenates Text, Late and Template parts into the simplest value that holds them.
func Join(parts ...Value) Value {
	var joined Template
	var pending strings.Builder
	flush := func() {
		if pending.Len() > 0 {
			joined = append(joined, Text(pending.String()))
			pending.Reset()
		}
	}
	var add func(parts []Value)
	add = func(parts []Value) {
		for _, part := range parts {
			switch part := part.(type) {
			case Text:
				pending.WriteString(string(part))
			case Template:
				add(part)
			default:
				flush()
				joined = append(joined, part)
			}
		}
	}
	add(parts)
	flush()
	switch len(joined) {
	case 0:
		return Text("")
	case 1:
		return joined[0]
	}
	return joined
}
