package edit

import (
	"slices"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"
)

// entry is a key and its value, spelled for writing.
type entry struct {
	key, text string
	isMapping bool
	below     []entry
}

// nests reports whether entries read better as a block than on one line.
func nests(entries []entry) bool {
	return slices.ContainsFunc(entries, func(e entry) bool { return e.isMapping })
}

// written is want without the keys that may be left out.
func written(want *tree) *tree {
	if !want.draft {
		return want
	}
	got := newMapping()
	for _, key := range want.required() {
		got.put(key, written(want.fields[key]))
	}
	return got
}

func (r *rewriter) entry(key string, t *tree) entry {
	e := entry{key: scalar(textTag, key), text: r.anchorOf(t)}
	switch {
	case e.text != "":
	case t.kind == yaml.MappingNode:
		e.isMapping, e.below = true, r.entries(t)
		e.text = braced(e.below)
	default:
		e.text = r.flow(t)
	}
	return e
}

func (r *rewriter) entries(t *tree) []entry {
	entries := make([]entry, len(t.keys))
	for i, key := range t.keys {
		entries[i] = r.entry(key, t.fields[key])
	}
	return entries
}

// anchorOf returns an alias for a value that is being copied, if its anchor still holds it.
func (r *rewriter) anchorOf(t *tree) string {
	if anchor := r.origins[t]; anchor != nil && r.named[anchor.Anchor] == r.anchors[anchor] && r.anchors[anchor].satisfies(t) {
		return "*" + anchor.Anchor
	}
	return ""
}

// flow spells a value on one line.
func (r *rewriter) flow(t *tree) string {
	switch t.kind {
	case yaml.MappingNode:
		return braced(r.entries(t))
	case yaml.SequenceNode:
		items := make([]string, len(t.items))
		for i, item := range t.items {
			items[i] = r.entry("", item).text
		}
		return "[" + strings.Join(items, ", ") + "]"
	}
	return scalar(t.tag, t.text)
}

// block spells entries as lines, each starting with its break. Values start at column if they can.
func (s *source) block(entries []entry, indent, step, column int) string {
	var lines strings.Builder
	for _, e := range entries {
		lines.WriteString(s.lineAt(indent) + e.key + ":")
		if nests(e.below) {
			lines.WriteString(s.block(e.below, indent+step, step, 0))
		} else {
			lines.WriteString(strings.Repeat(" ", max(column-1-indent-len(e.key+":"), 1)) + e.text)
		}
	}
	return lines.String()
}

func joined(entries []entry) string {
	texts := make([]string, len(entries))
	for i, e := range entries {
		texts[i] = e.key + ": " + e.text
	}
	return strings.Join(texts, ", ")
}

func braced(entries []entry) string {
	if len(entries) == 0 {
		return "{}"
	}
	return "{ " + joined(entries) + " }"
}

// scalar spells a value so that it reads the same in block and in flow style. Go's escapes are a subset of YAML's.
func scalar(tag, text string) string {
	switch {
	case tag == nullTag:
		return "null"
	case canBePlain(text) && impliedTag(text) == tag:
		return text
	case tag == textTag:
		return strconv.Quote(text)
	}
	return tag + " " + strconv.Quote(text)
}

func canBePlain(text string) bool {
	const harmless = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._/+-"
	return strings.Trim(text, ".-") != "" && strings.Trim(text, harmless) == ""
}

// restyled spells a new value with the quoting of the old, and returns the type that it then has.
func restyled(t *tree, old *yaml.Node) (text, tag string) {
	switch {
	case !t.anyTag || old.Tag == nullTag:
	case old.Style&yaml.SingleQuotedStyle != 0 && canBePlain(t.text):
		return "'" + t.text + "'", textTag
	case old.Style&(yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) != 0:
		return strconv.Quote(t.text), textTag
	case old.Style&yaml.TaggedStyle != 0 && canBePlain(t.text):
		return t.text, old.Tag
	case canBePlain(t.text) && impliedTag(t.text) == old.Tag:
		return t.text, old.Tag
	}
	return scalar(t.tag, t.text), t.tag
}
