package edit

import (
	"maps"
	"slices"
	"strconv"

	"gopkg.in/yaml.v3"

	"github.com/eksgen/eksgen/schema"
	"github.com/eksgen/eksgen/schema/value"
)

const (
	nullTag  = "!!null"
	textTag  = "!!str"
	mergeTag = "!!merge"
)

// tree is what a piece of YAML means, with aliases and merge keys expanded.
// Trees that were read are shared between an anchor and its aliases, and never change.
type tree struct {
	kind      yaml.Kind
	tag, text string
	keys      []string
	fields    map[string]*tree
	items     []*tree

	// The rest describes what is wanted.
	draft      bool // it has one parent, so it can be changed
	anyTag     bool // the spec reads this scalar from its source text, so the quoting can stay
	optional   bool // leaving it out means the same
	mayBeBlank bool // when empty, null means the same
}

func newMapping() *tree { return &tree{kind: yaml.MappingNode, fields: map[string]*tree{}} }

func (t *tree) isNull() bool { return t.kind == yaml.ScalarNode && t.tag == nullTag }

func (t *tree) put(key string, field *tree) {
	if t.fields[key] == nil {
		t.keys = append(t.keys, key)
	}
	t.fields[key] = field
}

// inherit adds the keys of a merged mapping that t lacks.
func (t *tree) inherit(from *tree) {
	for _, merged := range append([]*tree{from}, from.items...) {
		for _, key := range merged.keys {
			if t.fields[key] == nil {
				t.put(key, merged.fields[key])
			}
		}
	}
}

func (t *tree) at(path schema.Path) *tree {
	for _, key := range path {
		if t = t.fields[key]; t == nil {
			break
		}
	}
	return t
}

// editable returns a mapping that can be changed, with t's keys if it has any.
func (t *tree) editable() *tree {
	if t != nil && t.draft {
		return t
	}
	draft := newMapping()
	draft.draft, draft.optional = true, t == nil || t.optional
	if t != nil {
		draft.keys, draft.mayBeBlank = slices.Clone(t.keys), t.isNull()
		maps.Copy(draft.fields, t.fields)
	}
	return draft
}

func (t *tree) with(path schema.Path, leaf *tree) *tree {
	if len(path) == 0 {
		return leaf
	}
	t = t.editable()
	t.optional = t.optional && leaf.optional
	t.put(path[0], t.fields[path[0]].with(path[1:], leaf))
	return t
}

func (t *tree) without(path schema.Path) *tree {
	t = t.editable()
	key := path[0]
	if len(path) > 1 {
		rest := t.fields[key].without(path[1:])
		t.fields[key], rest.optional = rest, len(rest.required()) == 0
		if len(rest.keys) > 0 {
			return t
		}
	}
	delete(t.fields, key)
	t.keys = slices.DeleteFunc(t.keys, func(k string) bool { return k == key })
	return t
}

// required lists the keys that must be written.
func (t *tree) required() []string {
	return slices.DeleteFunc(slices.Clone(t.keys), func(key string) bool { return t.fields[key].optional })
}

// satisfies reports whether t, which is nil for an absent key, is what is wanted.
func (t *tree) satisfies(want *tree) bool {
	switch {
	case t == want:
		return true
	case want == nil:
		return false
	case t == nil:
		return want.optional
	case t.isNull():
		return want.isNull() || want.mayBeBlank && len(want.required()) == 0
	case t.kind != want.kind || t.text != want.text || t.tag != want.tag && !want.anyTag:
		return false
	}
	return t.within(want) && slices.EqualFunc(t.items, want.items, (*tree).satisfies) &&
		!slices.ContainsFunc(want.keys, func(key string) bool { return !t.fields[key].satisfies(want.fields[key]) })
}

// within reports whether want has each of t's keys. If not, t cannot be merged into it.
func (t *tree) within(want *tree) bool {
	return !slices.ContainsFunc(t.keys, func(key string) bool { return want.fields[key] == nil })
}

// trees remembers what each node of a document means.
type trees map[*yaml.Node]*tree

func (known trees) of(node *yaml.Node) *tree {
	if node.Kind == yaml.AliasNode {
		node = node.Alias
	}
	if t := known[node]; t != nil {
		return t
	}
	t := &tree{kind: node.Kind}
	switch node.Kind {
	case yaml.ScalarNode:
		t.tag, t.text = node.Tag, node.Value
	case yaml.SequenceNode:
		for _, item := range node.Content {
			t.items = append(t.items, known.of(item))
		}
	default:
		t = newMapping()
		merged := newMapping()
		for pair := range slices.Chunk(node.Content, 2) {
			if key := known.of(pair[0]); key.tag == mergeTag {
				merged.inherit(known.of(pair[1]))
			} else {
				t.put(key.text, known.of(pair[1]))
			}
		}
		t.inherit(merged)
	}
	known[node] = t
	return t
}

func treeOf(v value.Value) *tree {
	switch v := v.(type) {
	case value.Text:
		return &tree{kind: yaml.ScalarNode, tag: textTag, text: string(v), anyTag: true}
	case value.Number:
		return &tree{kind: yaml.ScalarNode, tag: impliedTag(string(v)), text: string(v), anyTag: true}
	case value.Bool:
		return &tree{kind: yaml.ScalarNode, tag: "!!bool", text: strconv.FormatBool(bool(v)), anyTag: true}
	case value.List:
		list := &tree{kind: yaml.SequenceNode}
		for _, item := range v {
			list.items = append(list.items, treeOf(item))
		}
		return list
	case value.Map:
		mapping := newMapping()
		for _, key := range value.Keys(v) {
			mapping.put(key, treeOf(v[key]))
		}
		return mapping
	}
	return &tree{kind: yaml.ScalarNode, tag: nullTag}
}

// impliedTag is the type that text has when written without quotes.
func impliedTag(text string) string {
	return (&yaml.Node{Kind: yaml.ScalarNode, Value: text}).ShortTag()
}
