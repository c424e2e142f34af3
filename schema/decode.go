package schema

import (
	"cmp"
	"encoding"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/eksgen/eksgen/schema/value"
)

// Settings holds a built-in's own keys until the built-in says what type they have.
type Settings struct{ layers []*yaml.Node }

// Decode merges the settings, found at path, into a spec struct of type t, and returns a pointer to it.
func (s Settings) Decode(source *Source, path Path, t reflect.Type) reflect.Value {
	target := reflect.New(t)
	decodeLayers(source, path, target.Elem(), s.layers...)
	return target
}

// decoder lays YAML nodes over a struct, one layer at a time. Merging needs the
// types, since null means one thing on an entry, another on a field and a third in values.
type decoder struct {
	source *Source
	path   Path
}

func decodeLayers(source *Source, path Path, target reflect.Value, layers ...*yaml.Node) {
	d := &decoder{source, append(make(Path, 0, 16), path...)}
	d.reset(target, &Field{})
	for _, layer := range layers {
		if !isNull(layer) {
			d.decode(layer, target, &Field{})
		}
	}
	d.finish(target)
}

func (d *decoder) within(key string, do func()) {
	d.path = append(d.path, key)
	do()
	d.path = d.path[:len(d.path)-1]
}

func (d *decoder) reject(node *yaml.Node, code, message, fix string) {
	d.source.add(Error, code, node.Line, node.Column, d.path, message, fix)
	d.source.Skip(d.path)
}

func (d *decoder) name() string { return cmp.Or(d.path.String(), "This block") }

// is checks a node's kind, and reports a mismatch.
func (d *decoder) is(kind yaml.Kind, node *yaml.Node) bool {
	if node.Kind == kind && !isNull(node) {
		return d.knownTag(node)
	}
	shapes := map[yaml.Kind]string{yaml.ScalarNode: "a single value", yaml.SequenceNode: "a list", yaml.MappingNode: "a mapping"}
	examples := map[yaml.Kind]string{yaml.ScalarNode: "Write one value, in quotes if it holds brackets or a colon and a space.", yaml.SequenceNode: "Write it as [first, second].", yaml.MappingNode: "Write it as { key: value }."}
	found := shapes[node.Kind]
	if isNull(node) {
		found = "empty"
	}
	d.reject(node, "invalid-value", fmt.Sprintf("%s must be %s, but is %s.", d.name(), shapes[kind], found), examples[kind])
	return false
}

func (d *decoder) knownTag(node *yaml.Node) bool {
	if node.Tag != "" && !strings.HasPrefix(node.Tag, "!!") {
		d.reject(node, "invalid-value", fmt.Sprintf("%s has the YAML tag %s, which means nothing here and would be lost.", d.name(), node.Tag), "Remove the tag, or put the value in quotes.")
		return false
	}
	return true
}

// reset gives target its default.
func (d *decoder) reset(target reflect.Value, field *Field) {
	target.SetZero()
	if field.Default != "" {
		d.decode(&yaml.Node{Kind: yaml.ScalarNode, Value: field.Default}, target, field)
	} else if target.Kind() == reflect.Struct {
		fields := Fields(target.Type())
		for i := range fields {
			d.reset(target.FieldByIndex(fields[i].Index), &fields[i])
		}
	}
}

func (d *decoder) decode(node *yaml.Node, target reflect.Value, field *Field) {
	switch typed := target.Addr().Interface().(type) {
	case *Layer:
	case *Settings:
		if d.is(yaml.MappingNode, node) {
			typed.layers = append(typed.layers, node)
		}
	case *value.Map:
		if d.is(yaml.MappingNode, node) {
			*typed = d.freeMap(node, *typed, field.keepNulls)
		}
	case *Zones:
		d.zones(node, typed)
	case encoding.TextUnmarshaler:
		if !d.is(yaml.ScalarNode, node) {
			return
		}
		if err := typed.UnmarshalText([]byte(node.Value)); err != nil {
			fix := "Write it in that form."
			if expert, ok := typed.(adviser); ok {
				fix = expert.Advise(node.Value)
			}
			d.reject(node, cmp.Or(field.code, "invalid-value"), fmt.Sprintf("%s cannot be %q: %v.", d.name(), node.Value, err), fix)
		}
	default:
		d.decodeByKind(node, target, field)
	}
}

func (d *decoder) decodeByKind(node *yaml.Node, target reflect.Value, field *Field) {
	switch target.Kind() {
	case reflect.Pointer:
		d.allocate(target)
		d.decode(node, target.Elem(), field)
	case reflect.Struct:
		d.fields(node, target)
	case reflect.Map:
		d.entries(node, target, field)
	case reflect.Slice:
		d.list(node, target, field)
	default:
		d.scalar(node, target, field)
	}
}

func (d *decoder) allocate(pointer reflect.Value) {
	if pointer.IsNil() {
		pointer.Set(reflect.New(pointer.Type().Elem()))
		d.reset(pointer.Elem(), &Field{})
	}
}

func (d *decoder) fields(node *yaml.Node, target reflect.Value) {
	if !d.is(yaml.MappingNode, node) {
		return
	}
	fields := Fields(target.Type())
	for pair := range pairs(node) {
		i := slices.IndexFunc(fields, func(f Field) bool { return f.Key == pair.key.Value })
		d.within(pair.key.Value, func() {
			switch {
			case i < 0:
				d.unknownKey(pair.key, fields)
			case isNull(pair.value):
				d.reset(target.FieldByIndex(fields[i].Index), &fields[i])
			default:
				d.decode(pair.value, target.FieldByIndex(fields[i].Index), &fields[i])
			}
		})
	}
}

// fits checks the length of a list, or of a mapping of names. Rules compare items with each other.
func (d *decoder) fits(node *yaml.Node, items int) bool {
	if items > MaxItems {
		d.reject(node, "spec-too-large", fmt.Sprintf("%s has %d items, and a spec holds at most %d in one place.", d.name(), items, MaxItems), "Split the project.")
	}
	return items <= MaxItems
}

func (d *decoder) entries(node *yaml.Node, target reflect.Value, field *Field) {
	if !d.is(yaml.MappingNode, node) || !d.fits(node, len(node.Content)/2) {
		return
	}
	if target.IsNil() {
		target.Set(reflect.MakeMap(target.Type()))
	}
	for pair := range pairs(node) {
		key := reflect.ValueOf(pair.key.Value)
		item := reflect.New(target.Type().Elem()).Elem()
		if inherited := target.MapIndex(key); inherited.IsValid() {
			item.Set(inherited)
		}
		switch {
		case !isNull(pair.value):
			d.within(pair.key.Value, func() { d.decode(pair.value, item, field) })
		case item.Kind() == reflect.Pointer: // a named entry, with its defaults
			d.allocate(item)
		case item.Kind() != reflect.Struct: // a tag or a label, unset
			item = reflect.Value{}
		}
		target.SetMapIndex(key, item)
	}
}

func (d *decoder) list(node *yaml.Node, target reflect.Value, field *Field) {
	items := []*yaml.Node{node}
	if !field.Single || node.Kind != yaml.ScalarNode {
		if !d.is(yaml.SequenceNode, node) || !d.fits(node, len(node.Content)) {
			return
		}
		items = node.Content
	}
	// Nothing is inherited inside a list, so a null there has nothing to unset.
	itemField := *field
	itemField.keepNulls = true
	target.Set(reflect.MakeSlice(target.Type(), len(items), len(items)))
	for i, item := range items {
		d.reset(target.Index(i), &Field{})
		d.within(strconv.Itoa(i), func() { d.decode(item, target.Index(i), &itemField) })
	}
}

func (d *decoder) zones(node *yaml.Node, zones *Zones) {
	*zones = Zones{}
	if node.Kind == yaml.ScalarNode {
		d.scalar(node, reflect.ValueOf(&zones.Count).Elem(), &Field{})
	} else {
		d.list(node, reflect.ValueOf(&zones.Names).Elem(), &Field{})
	}
	if zones.Count < 1 && len(zones.Names) == 0 && d.source.Readable(d.path) {
		d.reject(node, "invalid-zones", d.name()+" selects no zone.", "Give a count of one or more, or a list of zones.")
	}
}

func (d *decoder) scalar(node *yaml.Node, target reflect.Value, field *Field) {
	if !d.is(yaml.ScalarNode, node) {
		return
	}
	refuse := func(want string) {
		d.reject(node, cmp.Or(field.code, "invalid-value"), fmt.Sprintf("%s cannot be %q.", d.name(), node.Value), "Use "+want+".")
	}
	if len(field.Enum) > 0 && !slices.Contains(field.Enum, node.Value) {
		want := strings.Join(field.Enum, ", ")
		if len(field.Enum) > 1 {
			want = "one of " + want
		}
		refuse(want)
		return
	}
	switch target.Kind() {
	case reflect.Bool:
		var truth bool
		// Without its style, a quoted "true" reads as the plain one.
		if (&yaml.Node{Kind: yaml.ScalarNode, Value: node.Value}).Decode(&truth) != nil || node.Value == "" {
			refuse("true or false")
			return
		}
		target.SetBool(truth)
	case reflect.Int:
		n, err := strconv.ParseInt(node.Value, 10, 32)
		switch {
		case err != nil:
			refuse("a whole number")
		case field.Min != nil && int(n) < *field.Min:
			d.reject(node, cmp.Or(field.lowCode, "invalid-value"), fmt.Sprintf("%s cannot be as low as %d.", d.name(), n), fmt.Sprintf("Use %d or more.", *field.Min))
		case field.Max != nil && int(n) > *field.Max:
			refuse(fmt.Sprintf("%d or less", *field.Max))
		default:
			target.SetInt(n)
		}
	default:
		target.SetString(node.Value)
	}
}

// finish runs once all layers are in: it drops disabled entries and reports missing keys.
func (d *decoder) finish(target reflect.Value) {
	switch target.Kind() {
	case reflect.Pointer:
		if !target.IsNil() {
			d.finish(target.Elem())
		}
	case reflect.Map:
		if target.Type().Elem().Kind() != reflect.Pointer {
			return
		}
		keys := target.MapKeys()
		slices.SortFunc(keys, func(a, b reflect.Value) int { return cmp.Compare(a.String(), b.String()) })
		for _, key := range keys {
			item := target.MapIndex(key)
			if entry, ok := item.Interface().(interface{ dropped() bool }); ok && entry.dropped() {
				d.within(key.String(), func() { d.warnOfIdleDrop(keys) })
				target.SetMapIndex(key, reflect.Value{})
				continue
			}
			d.within(key.String(), func() { d.finish(item) })
		}
	case reflect.Struct:
		for _, field := range Fields(target.Type()) {
			d.within(field.Key, func() {
				inner := target.FieldByIndex(field.Index)
				d.finish(inner)
				if field.Required && isEmpty(inner) {
					d.source.Reject("missing-key", d.path, d.name()+" is required.", cmp.Or(field.missing, fmt.Sprintf("Add %s. %s", field.Key, field.Doc)))
				}
			})
		}
	}
}

func isEmpty(v reflect.Value) bool {
	return v.IsZero() || (v.Kind() == reflect.Map || v.Kind() == reflect.Slice) && v.Len() == 0
}
