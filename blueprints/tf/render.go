package tf

import (
	"bytes"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
)

const commentWidth = 96

// printer lays out one flat run of tokens for hclwrite to write. Whatever fits on a line is a
// single token. It spaces them itself, as hclwrite's formatter would double the time of a
// whole run; the tests hold that the formatter finds nothing to change.
type printer struct {
	tokens []hclwrite.Token
	text   []byte // backs the tokens
	depth  int
	// atLineStart and spaced say what goes before the next token.
	atLineStart, spaced bool
	// fresh holds at the start of a body and after a comment, where no blank line goes; owed says that one is due.
	fresh, owed bool
	lines       int   // how many have ended
	run         []int // the tokens that name the attributes of consecutive lines
	runEnd      int   // the token after the last of those lines

	order  hclwrite.Tokens
	output bytes.Buffer
}

var printers = sync.Pool{New: func() any { return new(printer) }}

// Render returns a body as formatted HCL.
func Render(body Body) []byte {
	p := printers.Get().(*printer)
	defer printers.Put(p)
	p.tokens, p.text, p.order, p.fresh = p.tokens[:0], p.text[:0], p.order[:0], true
	p.body(body)
	p.align()

	for i := range p.tokens {
		p.order = append(p.order, &p.tokens[i])
	}
	p.output.Reset()
	_, _ = p.order.WriteTo(&p.output) // a buffer takes every write
	return bytes.Clone(p.output.Bytes())
}

func (p *printer) emit(kind hclsyntax.TokenType, text string) {
	spaces := 0
	if p.spaced {
		spaces = 1
	} else if p.atLineStart && kind != hclsyntax.TokenNewline {
		spaces = 2 * p.depth
	}
	start := len(p.text)
	p.text = append(p.text, text...)
	p.tokens = append(p.tokens, hclwrite.Token{Type: kind, Bytes: p.text[start:], SpacesBefore: spaces})
	p.atLineStart, p.spaced = kind == hclsyntax.TokenNewline, false
}

func (p *printer) word(text string) { p.emit(hclsyntax.TokenIdent, text) }

func (p *printer) space() { p.spaced = true }

func (p *printer) newline() {
	p.emit(hclsyntax.TokenNewline, "\n")
	p.lines++
}

// mark emits punctuation, whose token type is the character itself.
func (p *printer) mark(kind hclsyntax.TokenType) { p.emit(kind, string(rune(kind))) }

// indented prints what inside does on lines of its own, between two marks.
func (p *printer) indented(opening, closing hclsyntax.TokenType, inside func()) {
	p.mark(opening)
	p.newline()
	p.depth++
	inside()
	p.depth--
	p.mark(closing)
}

func (p *printer) startItem(setApart bool) {
	if (p.owed || setApart) && !p.fresh {
		p.newline()
	}
	p.fresh, p.owed = false, false
}

func (p *printer) body(body Body) {
	for _, item := range body {
		switch item := item.(type) {
		case Body:
			p.body(item)
		case gap:
			p.owed = true
		case Comment:
			p.startItem(true)
			p.comment(string(item))
			p.fresh = true
		case Attribute:
			p.startItem(false)
			if object, ok := item.Value.(Object); ok && len(object) > 1 {
				item.Value = tall{object}
			}
			p.attribute(item.Name, item.Value)
		case Block:
			p.startItem(true)
			p.block(item)
			p.fresh, p.owed = false, true
		}
	}
}

func (p *printer) comment(text string) {
	line := "#"
	for word := range strings.FieldsSeq(text) {
		if len(line) > 1 && 2*p.depth+len(line)+len(word) >= commentWidth {
			p.emit(hclsyntax.TokenComment, line)
			p.newline()
			line = "#"
		}
		line += " " + word
	}
	p.emit(hclsyntax.TokenComment, line)
	p.newline()
}

func (p *printer) block(block Block) {
	p.word(block.Type)
	for _, label := range block.Labels {
		p.space()
		p.word(oneLine(Text(label)))
	}
	p.space()
	if len(block.Body) == 0 {
		p.word("{}")
	} else {
		p.fresh = true
		p.indented(hclsyntax.TokenOBrace, hclsyntax.TokenCBrace, func() { p.body(block.Body) })
	}
	p.newline()
}

func (p *printer) attribute(name string, value Expr) {
	start, line := len(p.tokens), p.lines
	p.word(name)
	p.space()
	p.mark(hclsyntax.TokenEqual)
	p.space()
	if !p.heredoc(value) {
		p.expr(value)
	}
	if p.lines == line {
		if start != p.runEnd {
			p.align()
		}
		p.run, p.runEnd = append(p.run, start), len(p.tokens)+1
	}
	p.newline()
}

// align pads the equals signs of a run to one column, as fmt does.
func (p *printer) align() {
	widest := 0
	for _, name := range p.run {
		widest = max(widest, columns(&p.tokens[name]))
	}
	for _, name := range p.run {
		p.tokens[name+1].SpacesBefore += widest - columns(&p.tokens[name])
	}
	p.run = p.run[:0]
}

func columns(token *hclwrite.Token) int {
	if utf8.RuneCount(token.Bytes) == len(token.Bytes) {
		return len(token.Bytes)
	}
	return hclwrite.Tokens{token}.Columns() - token.SpacesBefore
}

// heredoc prints text of several lines, where the caller will end the line after it.
func (p *printer) heredoc(expr Expr) bool {
	template, _ := expr.(Template)
	if text, ok := expr.(Text); ok && strings.HasSuffix(string(text), "\n") {
		template = Template{text}
	}
	if len(template) == 0 {
		return false
	}
	document, ok := heredoc(template, strings.Repeat("  ", p.depth))
	if ok {
		p.emit(hclsyntax.TokenOHeredoc, document)
	}
	return ok
}

func (p *printer) expr(expr Expr) {
	if width(expr) <= widestInline {
		p.word(oneLine(expr))
		return
	}
	switch expr := expr.(type) {
	case Object:
		p.object(expr)
	case tall:
		p.object(expr.Object)
	case ComputedKeys:
		p.indented(hclsyntax.TokenOBrace, hclsyntax.TokenCBrace, func() {
			for _, field := range expr {
				p.attribute(quote(field.Key), field.Value)
			}
		})
	case List:
		p.list(expr)
	case Function:
		p.call(expr)
	default:
		p.word(oneLine(expr))
	}
}

// tall is an object that takes a line for each attribute even if it would fit on one, as a block's own tags do.
type tall struct{ Object }

func (p *printer) object(object Object) {
	p.indented(hclsyntax.TokenOBrace, hclsyntax.TokenCBrace, func() {
		for _, field := range object {
			p.attribute(objectKey(field.Name), field.Value)
		}
	})
}

func (p *printer) list(list List) {
	if len(list) == 1 {
		p.mark(hclsyntax.TokenOBrack)
		p.expr(list[0])
		p.mark(hclsyntax.TokenCBrack)
		return
	}
	p.indented(hclsyntax.TokenOBrack, hclsyntax.TokenCBrack, func() {
		for i, item := range list {
			// Nothing may follow a heredoc on its last line, so only the last item can be one.
			if i < len(list)-1 || !p.heredoc(item) {
				p.expr(item)
				p.mark(hclsyntax.TokenComma)
			}
			p.newline()
		}
	})
}

func (p *printer) call(call Function) {
	p.word(call.Name)
	p.mark(hclsyntax.TokenOParen)
	for i, arg := range call.Args {
		if i > 0 {
			p.mark(hclsyntax.TokenComma)
			p.space()
		}
		if len(call.Args) == 1 && p.heredoc(arg) {
			p.newline()
		} else {
			p.expr(arg)
		}
	}
	p.mark(hclsyntax.TokenCParen)
}
