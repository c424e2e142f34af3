package tf

import (
	"strings"
	"unicode"

	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"
)

const heredocMarker = "EOT"

// escape spells text for the inside of a quoted string.
func escape(text string) string {
	for i := range len(text) {
		if c := text[i]; c < ' ' || c > '~' || c == '"' || c == '\\' || c == '{' {
			return string(hclwrite.TokensForValue(cty.StringVal(text))[1].Bytes)
		}
	}
	return text
}

// quote spells a template as a quoted string.
func quote(template Template) string {
	quoted := `"`
	for _, part := range template {
		if text, ok := part.(Text); ok {
			quoted += escape(string(text))
			continue
		}
		// A dollar sign just before would turn the interpolation into an escape.
		if before, ok := strings.CutSuffix(quoted, "$"); ok {
			quoted = before + `\u0024`
		}
		quoted += "${" + oneLine(part) + "}"
	}
	return quoted + `"`
}

// heredoc spells a template of several lines as an indented heredoc, if that can hold it exactly.
func heredoc(template Template, indent string) (string, bool) {
	if last, _ := template[len(template)-1].(Text); !strings.HasSuffix(string(last), "\n") {
		return "", false
	}
	var body string
	for _, part := range template {
		text, isText := part.(Text)
		switch {
		case !isText && strings.HasSuffix(body, "$"):
			return "", false
		case !isText:
			body += "${" + oneLine(part) + "}"
		case strings.ContainsFunc(string(text), func(r rune) bool { return r != '\n' && !unicode.IsPrint(r) }):
			return "", false
		default:
			body += strings.ReplaceAll(strings.ReplaceAll(string(text), "${", "$${"), "%{", "%%{")
		}
	}
	// The engine strips the indentation that all lines share, so the first must have none of its own.
	if strings.Count(body, "\n") < 2 || body[0] == ' ' || body[0] == '\n' {
		return "", false
	}
	var document strings.Builder
	document.WriteString("<<-" + heredocMarker + "\n")
	for line := range strings.Lines(body) {
		if strings.HasSuffix(line, " \n") || strings.TrimSpace(line) == heredocMarker {
			return "", false
		}
		if line != "\n" {
			document.WriteString(indent + "  ")
		}
		document.WriteString(line)
	}
	return document.String() + indent + heredocMarker, true
}

// objectKey quotes all but plain words. A first key "for" would start a for expression.
func objectKey(key string) string {
	plain := key != "" && key != "for" && key != "null" && key != "true" && key != "false" && (key[0] < '0' || key[0] > '9')
	for i := 0; plain && i < len(key); i++ {
		c := key[i]
		plain = c >= 'a' && c <= 'z' || c >= 'A' && c <= 'Z' || c >= '0' && c <= '9' || c == '_'
	}
	if plain {
		return key
	}
	return `"` + escape(key) + `"`
}

// oneLine spells an expression that fits on a line; see width.
func oneLine(expr Expr) string {
	switch expr := expr.(type) {
	case Text:
		return `"` + escape(string(expr)) + `"`
	case symbol:
		return string(expr)
	case Ref:
		return expr.String()
	case Template:
		return quote(expr)
	case List:
		return "[" + commaSeparated(expr) + "]"
	case Function:
		return expr.Name + "(" + commaSeparated(expr.Args) + ")"
	case Object:
		fields := make([]string, len(expr))
		for i, field := range expr {
			fields[i] = objectKey(field.Name) + " = " + oneLine(field.Value)
		}
		if len(fields) > 0 {
			return "{ " + strings.Join(fields, ", ") + " }"
		}
	}
	return "{}"
}

func commaSeparated(exprs []Expr) string {
	parts := make([]string, len(exprs))
	for i, expr := range exprs {
		parts[i] = oneLine(expr)
	}
	return strings.Join(parts, ", ")
}

const (
	mostInline   = 3
	widestInline = 72
	tooWide      = widestInline + 1
)

// width estimates an expression's length on one line. Only an object of a few attributes can fit.
func width(expr Expr) int {
	switch expr := expr.(type) {
	case Text:
		if strings.Contains(string(expr), "\n") {
			return tooWide
		}
		return len(expr) + 2
	case symbol:
		return len(expr)
	case Ref:
		return len(expr.Of.Address) + len(expr.Path) + 1
	case Template:
		return totalWidth(expr)
	case List:
		return totalWidth(expr)
	case Function:
		return len(expr.Name) + totalWidth(expr.Args)
	case Object:
		if len(expr) <= mostInline {
			total := len("{ }")
			for i := 0; i < len(expr) && total <= widestInline; i++ {
				total += len(expr[i].Name) + width(expr[i].Value) + len(" = , ")
			}
			return total
		}
	}
	return tooWide
}

func totalWidth(exprs []Expr) int {
	total := 0
	for i := 0; i < len(exprs) && total <= widestInline; i++ {
		total += width(exprs[i]) + 2
	}
	return total
}
