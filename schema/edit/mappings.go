package edit

import (
	"slices"
	"strings"

	"gopkg.in/yaml.v3"
)

// lineAt starts a new line.
func (s *source) lineAt(indent int) string { return s.newline + strings.Repeat(" ", indent) }

// keptComments is what must stay of deleted text that others may follow on its line.
func (s *source) keptComments(from, to, indent int, nodes ...*yaml.Node) string {
	var kept strings.Builder
	for _, comment := range s.comments(from, to, nodes...) {
		kept.WriteString(" " + comment + s.lineAt(indent))
	}
	return kept.String()
}

// editBlock deletes and appends whole lines.
func (r *rewriter) editBlock(pairs []pair, added []entry, step int) {
	indent := pairs[0].key.Column - 1
	for _, p := range pairs {
		if !p.dropped {
			continue
		}
		from, to := r.previousLineEnd(r.start(p.key)), r.lineEnd(r.pairEnd(p.key, p.value))
		var kept strings.Builder
		for _, comment := range r.comments(from, to, p.key, p.value) {
			kept.WriteString(r.lineAt(indent) + comment)
		}
		r.splice(from, to, kept.String())
	}
	if len(added) == 0 {
		return
	}
	last := pairs[len(pairs)-1]
	at := r.lineEnd(r.pairEnd(last.key, last.value))
	if !last.dropped && r.endsOpenly(last.value) {
		at = r.previousLineEnd(r.start(pairs[0].key))
	} else {
		// Comments that are indented further belong to the last entry.
		for next := r.skip(at, whitespace); r.has(next, "#") && next-r.lineStart(next) > indent; next = r.skip(at, whitespace) {
			at = r.lineEnd(next)
		}
	}
	r.splice(at, at, r.block(added, indent, step, r.valueColumn(pairs)))
}

// endsOpenly reports whether a node ends in a block scalar whose value a line after it would change.
func (r *rewriter) endsOpenly(node *yaml.Node) bool {
	for len(node.Content) > 0 {
		node = node.Content[len(node.Content)-1]
	}
	if !isBlockScalar(node) {
		return false
	}
	trailing := node.Value[len(strings.TrimRight(node.Value, whitespace)):]
	return r.lineEnd(r.end(node)) == len(r.text) || trailing != "" && trailing != "\n"
}

// valueColumn is where a mapping's values line up, or zero if they were not padded to.
func (r *rewriter) valueColumn(pairs []pair) int {
	column, padded := 0, false
	for _, p := range pairs {
		if p.value.Line != p.key.Line || isBare(p.value) {
			continue
		}
		if column != 0 && column != p.value.Column {
			return 0
		}
		column = p.value.Column
		padded = padded || r.start(p.value)-r.end(p.key) > len(": ")
	}
	if !padded {
		return 0
	}
	return column
}

// empty deletes every line of a block mapping. A blank would be null, which often means something else.
func (r *rewriter) empty(p place, pairs []pair, want *tree) {
	switch {
	case p.node.Anchor != "" || p.node.Style&yaml.TaggedStyle != 0:
		at := r.pastProperties(p.node)
		r.splice(at, at, " {}")
	case p.key != nil && !want.mayBeBlank:
		at := r.past(r.end(p.key), ":")
		r.splice(at, at, " {}")
	}
	r.editBlock(pairs, nil, 0)
}

// editFlow deletes and appends entries between braces.
func (r *rewriter) editFlow(node *yaml.Node, pairs []pair, added []entry) {
	kept := len(pairs)
	for kept > 0 && pairs[kept-1].dropped {
		kept--
	}
	if kept == 0 {
		from, to := r.content(node), r.end(node)
		if comments := r.keptComments(from, to, node.Column, node.Content...); comments != "" {
			r.splice(from, to, "{"+comments+joined(added)+" }")
		} else {
			r.splice(from, to, braced(added))
		}
		return
	}
	for i, p := range pairs[:kept] {
		if p.dropped {
			from, to := r.start(p.key), r.start(pairs[i+1].key)
			r.splice(from, to, strings.TrimPrefix(r.keptComments(from, to, p.key.Column-1, p.key, p.value), " "))
		}
	}
	last := pairs[kept-1]
	at, indent := r.pairEnd(last.key, last.value), last.key.Column-1
	gap := ""
	if isBare(last.value) {
		gap = " " // a comma straight after the colon would be read as part of the key
	}
	if kept < len(pairs) {
		to := r.lastEnd(node)
		r.splice(at, to, gap+r.keptComments(at, to, indent, node.Content[2*kept:]...))
		at = to
	}
	switch end := r.lineEnd(at); {
	case len(added) == 0:
	case r.startsLine(r.start(last.key)) && r.end(node) > end && r.pastComma(at) <= end:
		r.appendLines(at, end, indent, gap, added)
	default:
		r.splice(at, at, gap+", "+joined(added))
	}
}

// appendLines continues a flow mapping that has one entry a line, with or without a last comma.
func (r *rewriter) appendLines(at, end, indent int, gap string, added []entry) {
	var lines strings.Builder
	for entry := range slices.Chunk(added, 1) {
		lines.WriteString(r.lineAt(indent) + joined(entry) + ",")
	}
	text := lines.String()
	if r.pastComma(at) == at {
		r.splice(at, at, gap+",")
		text = strings.TrimSuffix(text, ",")
	}
	r.splice(end, end, text)
}
