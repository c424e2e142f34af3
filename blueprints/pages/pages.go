// Package pages generates docs/<env>.md, an environment's description for people.
package pages

import (
	_ "embed"
	"fmt"
	"strings"
	"sync"
	"text/template"
	"unicode"

	"github.com/eksgen/eksgen/blueprints"
	"github.com/eksgen/eksgen/schema"
	"github.com/eksgen/eksgen/schema/model"
)

//go:embed environment.md.tmpl
var source string

var page = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("environment").Funcs(template.FuncMap{
		"code": code, "codes": codes, "label": label, "zoneNames": model.ZoneNames, "taints": taints, "cidrs": cidrs, "needs": needs, "size": size,
	}).Parse(source))
})

// Environment returns an environment's page.
func Environment(env *model.Environment) (blueprints.File, error) {
	var text strings.Builder
	err := page().Execute(&text, env)
	return blueprints.File{Path: "docs/" + env.Name + ".md", Body: []byte(text.String())}, err
}

// code shows text as it is, in a table's cell. Empty text is a dash.
func code(text string) string {
	if text == "" {
		return "–"
	}
	text = strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, strings.ReplaceAll(text, "|", `\|`))
	fence := "`"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	if len(fence) > 1 {
		text = " " + text + " "
	}
	return fence + text + fence
}

func codes(texts []string) string { return each(texts, func(text string) string { return text }) }

func each[T any](items []T, text func(T) string) string {
	if len(items) == 0 {
		return code("")
	}
	cells := make([]string, len(items))
	for i, item := range items {
		cells[i] = code(text(item))
	}
	return strings.Join(cells, ", ")
}

func size(pool *model.Pool) string {
	if pool.MostNodes() > pool.Min {
		return fmt.Sprintf("%d to %d", pool.Min, pool.Max)
	}
	return fmt.Sprint(pool.Min)
}

func taints(pool *model.Pool) string { return each(pool.Spec.Taints, schema.Taint.String) }

func cidrs(ranges []schema.CIDR) string { return each(ranges, schema.CIDR.String) }

func needs(c *model.Component) string {
	return each(c.Needs, func(needed *model.Component) string { return needed.Name })
}

// label spells text for a quoted label in Mermaid, which reads #n; as a character.
func label(text string) string {
	var escaped strings.Builder
	for _, r := range text {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune(" ./-", r) {
			escaped.WriteRune(r)
		} else {
			fmt.Fprintf(&escaped, "#%d;", r)
		}
	}
	return escaped.String()
}
