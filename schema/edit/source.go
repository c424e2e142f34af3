package edit

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"gopkg.in/yaml.v3"
)

const (
	byteOrderMark = "\uFEFF"
	// The parser counts a line at each of these.
	breaks     = "\r\n\u0085\u2028\u2029"
	blanks     = " \t"
	whitespace = blanks + breaks
)

// source finds the bytes of nodes. The parser gives only where each starts, in lines and runes.
type source struct {
	text    string
	lines   []int  // the offset of each
	newline string // the one that the text uses
	// The last node found, since a flow document can be one long line.
	line, column, offset int
}

func newSource(text string) *source {
	s := &source{text: text, newline: "\n", lines: []int{len(text) - len(strings.TrimPrefix(text, byteOrderMark))}}
	for at := s.lineEnd(0); at < len(text); at = s.lineEnd(at) {
		next := s.pastBreak(at)
		if len(s.lines) == 1 && text[at] == '\r' {
			s.newline = text[at:next]
		}
		s.lines, at = append(s.lines, next), next
	}
	return s
}

func (s *source) pastBreak(at int) int {
	if s.has(at, "\r\n") {
		return at + 2
	}
	return s.next(at)
}

func (s *source) next(at int) int {
	_, size := utf8.DecodeRuneInString(s.text[at:])
	return at + size
}

func (s *source) has(at int, prefix string) bool { return strings.HasPrefix(s.text[at:], prefix) }

// skip passes any of the characters, and until stops at the first of them.
func (s *source) skip(at int, characters string) int {
	return len(s.text) - len(strings.TrimLeft(s.text[at:], characters))
}

func (s *source) until(at int, characters string) int {
	if i := strings.IndexAny(s.text[at:], characters); i >= 0 {
		return at + i
	}
	return len(s.text)
}

func (s *source) lineEnd(at int) int { return s.until(at, breaks) }

func (s *source) lineStart(at int) int {
	next, _ := slices.BinarySearch(s.lines, at+1)
	return s.lines[max(next-1, 0)]
}

// previousLineEnd is where the break before at's line starts.
func (s *source) previousLineEnd(at int) int { return s.lineEnd(s.lineStart(s.lineStart(at) - 1)) }

func (s *source) startsLine(at int) bool { return s.skip(s.lineStart(at), blanks) == at }

// token passes whitespace and comments.
func (s *source) token(at int) int {
	for at = s.skip(at, whitespace); s.has(at, "#"); {
		at = s.skip(s.lineEnd(at), whitespace)
	}
	return at
}

// start is the offset of a node, or of its anchor or tag if it has one.
func (s *source) start(node *yaml.Node) int {
	if node.Line > len(s.lines) {
		return len(s.text)
	}
	if node.Line != s.line || node.Column < s.column/2 {
		s.line, s.column, s.offset = node.Line, 1, s.lines[node.Line-1]
	}
	for ; s.column < node.Column && s.offset < len(s.text); s.column++ {
		s.offset = s.next(s.offset)
	}
	for ; s.column > node.Column; s.column-- {
		_, size := utf8.DecodeLastRuneInString(s.text[:s.offset])
		s.offset -= size
	}
	return s.offset
}

// pastProperties is where a node's anchor and tag end.
func (s *source) pastProperties(node *yaml.Node) int {
	at := s.start(node)
	anchor, tag := node.Anchor != "", node.Style&yaml.TaggedStyle != 0
	for anchor || tag {
		switch at = s.token(at); {
		case anchor && s.has(at, "&"+node.Anchor):
			at, anchor = at+len("&"+node.Anchor), false
		case s.has(at, "!"):
			at, tag = s.until(at, whitespace), false
		default:
			return at
		}
	}
	return at
}

// content is where a node's own text starts.
func (s *source) content(node *yaml.Node) int {
	if isBlank(node) {
		return s.pastProperties(node)
	}
	return s.token(s.pastProperties(node))
}

func isBlank(node *yaml.Node) bool {
	return node.Kind == yaml.ScalarNode && node.Value == "" && node.Style&^yaml.TaggedStyle == 0
}

func isBare(node *yaml.Node) bool { return isBlank(node) && node.Anchor == "" && node.Style == 0 }

func isBlockScalar(node *yaml.Node) bool { return node.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0 }

func isFlow(node *yaml.Node) bool { return node.Style&yaml.FlowStyle != 0 }

// bracketed is false for the one pair that a flow list may hold without braces.
func (s *source) bracketed(node *yaml.Node) bool {
	return isFlow(node) && (node.Kind == yaml.SequenceNode || s.has(s.content(node), "{"))
}

// end is the offset after a node's last character.
func (s *source) end(node *yaml.Node) int {
	switch {
	case node.Kind == yaml.AliasNode:
		return s.start(node) + len("*"+node.Value)
	case node.Kind == yaml.ScalarNode:
		return s.scalarEnd(node)
	case s.bracketed(node):
		return s.next(s.token(s.pastComma(s.lastEnd(node))))
	}
	return s.lastEnd(node)
}

// lastEnd is the end of a collection's last entry.
func (s *source) lastEnd(node *yaml.Node) int {
	last := len(node.Content) - 1
	switch {
	case last < 0:
		return s.next(s.content(node))
	case node.Kind == yaml.MappingNode:
		return s.pairEnd(node.Content[last-1], node.Content[last])
	}
	return s.end(node.Content[last])
}

func (s *source) pairEnd(key, value *yaml.Node) int {
	if isBare(value) {
		return s.past(s.end(key), ":")
	}
	return s.end(value)
}

func (s *source) pastComma(at int) int { return s.past(at, ",") }

// past passes the next token if it is mark.
func (s *source) past(at int, mark string) int {
	if next := s.token(at); s.has(next, mark) {
		return next + len(mark)
	}
	return at
}

func (s *source) scalarEnd(node *yaml.Node) int {
	at := s.content(node)
	switch {
	case node.Style&yaml.DoubleQuotedStyle != 0:
		for at = s.until(s.next(at), `"\`); s.has(at, `\`); {
			at = s.until(s.next(at+1), `"\`)
		}
		return s.next(at)
	case node.Style&yaml.SingleQuotedStyle != 0:
		for at = s.until(s.next(at), "'"); s.has(at, "''"); {
			at = s.until(at+2, "'")
		}
		return s.next(at)
	case isBlockScalar(node):
		at = s.lineEnd(at)
	}
	// Without quotes there are no escapes: the text differs from the value only in its whitespace.
	for word := range strings.FieldsFuncSeq(node.Value, func(r rune) bool { return strings.ContainsRune(whitespace, r) }) {
		at = min(s.skip(at, whitespace)+len(word), len(s.text))
	}
	return at
}

// comments lists the comments between two offsets, which span the nodes and no others.
func (s *source) comments(from, to int, nodes ...*yaml.Node) []string {
	var found []string
	scan := func(end int) {
		for from < end {
			hash := strings.IndexByte(s.text[from:end], '#')
			if hash < 0 {
				return
			}
			hash += from
			from = s.lineEnd(hash)
			found = append(found, s.text[hash:from])
		}
	}
	var visit func(nodes []*yaml.Node)
	visit = func(nodes []*yaml.Node) {
		for _, node := range nodes {
			if node.Kind == yaml.ScalarNode && strings.Contains(node.Value, "#") {
				start := s.content(node)
				if isBlockScalar(node) {
					start = s.lineEnd(start)
				}
				scan(start)
				from = s.end(node)
			}
			visit(node.Content)
		}
	}
	visit(nodes)
	scan(to)
	return found
}

// splice replaces the bytes between two offsets.
type splice struct {
	from, to int
	text     string
}

// spliced applies the splices; those at one offset keep their order. It fails if any overlap.
func (s *source) spliced(splices []splice) (string, bool) {
	slices.SortStableFunc(splices, func(a, b splice) int { return cmp.Or(a.from-b.from, a.to-b.to) })
	var edited strings.Builder
	at := 0
	for _, next := range splices {
		if next.from < at || next.to < next.from {
			return "", false
		}
		edited.WriteString(s.text[at:next.from])
		edited.WriteString(next.text)
		at = next.to
	}
	return edited.String() + s.text[at:], true
}
