package golden_test

import (
	"encoding/json"
	"html"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/pelletier/go-toml/v2"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"gopkg.in/yaml.v3"
	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"github.com/eksgen/eksgen/generator"
)

// marker starts each awkward text, so that it can be found in the output.
const marker = "zq"

// awkwardTexts run from what every language trips over to what strict fields still accept.
var awkwardTexts = []string{
	marker + ` "a" 'b' \n ${c} %{d} $${e} $(f) ` + "`g` {{ h }} <i> | * é\nEOT\n# j: [k",
	marker + `'a'"b"\${c}$(d)` + "`e`{{f}}<g>|*;é",
	marker + " a=b:c+d@e/f",
}

// eachScalar visits the values below node, with their paths; the last environment stands for all.
func eachScalar(node *yaml.Node, at string, visit func(at string, scalar *yaml.Node)) {
	if node.Kind == yaml.ScalarNode && node.Tag != "!!null" {
		visit(at, node)
	}
	for i, child := range node.Content {
		switch {
		case node.Kind != yaml.MappingNode:
			eachScalar(child, at, visit)
		case i%2 == 1 && node.Content[i-1].Value == "environments":
			child.Content = child.Content[len(child.Content)-2:]
			fallthrough
		case i%2 == 1:
			eachScalar(child, at+"."+node.Content[i-1].Value, visit)
		}
	}
}

// TestTextStaysText appends awkward text to each value of the golden specs. Where
// that is accepted, every file must still parse, and hold the text whole wherever it holds its start.
func TestTextStaysText(t *testing.T) {
	for _, spec := range specs(t) {
		t.Run(filepath.Base(filepath.Dir(spec)), func(t *testing.T) {
			t.Parallel()
			document := parseYAML(t, must[[]byte](t)(os.ReadFile(spec)))
			eachScalar(document, "", func(string, *yaml.Node) {})
			eachScalar(document, "", func(at string, scalar *yaml.Node) {
				original := *scalar
				defer func() { *scalar = original }()
				for _, text := range awkwardTexts {
					scalar.SetString(original.Value + text)
					edited := encodeYAML(t, document)
					if _, found := generator.Validate(edited, today); found.HasErrors() {
						continue
					}
					for file, body := range generate(t, edited) {
						if strings.Contains(body, marker) {
							checkText(t, at, file, body, text)
						}
					}
					return
				}
			})
		})
	}
}

func checkText(t *testing.T, at, file, body, text string) {
	var texts []string
	switch path.Ext(file) {
	case ".tf", ".hcl":
		texts = hclTexts(t, file, body)
	case ".sh":
		texts = shellTexts(t, file, body)
	case ".md":
		texts, text = markdownTexts(t, body), strings.ReplaceAll(text, "\n", " ")
	default:
		texts = yamlTexts(body)
	}
	for _, found := range texts {
		if strings.Contains(found, marker) && !holds(found, text, 2) {
			t.Errorf("%s arrives in %s as %q", at, file, found)
		}
	}
}

// holds also looks inside a string that is itself JSON, YAML or TOML.
func holds(found, text string, depth int) bool {
	if strings.Contains(found, text) {
		return true
	}
	inner := yamlTexts(found)
	var table map[string]any
	if toml.Unmarshal([]byte(found), &table) == nil {
		asJSON, _ := json.Marshal(table)
		inner = yamlTexts(string(asJSON))
	}
	if _, config, isMIME := strings.Cut(found, "application/node.eks.aws\n"); isMIME {
		config, _, _ = strings.Cut(config, "\n--BOUNDARY")
		inner = yamlTexts(config)
	}
	for _, part := range inner {
		if depth > 0 && holds(part, text, depth-1) {
			return true
		}
	}
	return false
}

func yamlTexts(body string) (texts []string) {
	var document yaml.Node
	if yaml.Unmarshal([]byte(body), &document) != nil {
		return []string{body}
	}
	eachScalar(&document, "", func(_ string, scalar *yaml.Node) { texts = append(texts, scalar.Value) })
	return texts
}

func hclTexts(t *testing.T, file, body string) (texts []string) {
	_ = hclsyntax.VisitAll(parseHCL(t, file, body), func(node hclsyntax.Node) hcl.Diagnostics {
		if template, ok := node.(*hclsyntax.TemplateExpr); ok {
			var joined string
			for _, part := range template.Parts {
				if literal, ok := part.(*hclsyntax.LiteralValueExpr); ok {
					joined += literal.Val.AsString()
				} else {
					joined += "<interpolated>"
				}
			}
			texts = append(texts, joined)
		}
		return nil
	})
	return texts
}

func shellTexts(t *testing.T, file, body string) (texts []string) {
	script := must[*syntax.File](t)(syntax.NewParser().Parse(strings.NewReader(body), file))
	syntax.Walk(script, func(node syntax.Node) bool {
		if word, ok := node.(*syntax.Word); ok {
			literal, err := expand.Literal(nil, word)
			if err != nil { // it would run a command
				literal = body[word.Pos().Offset():word.End().Offset()]
				literal = literal[:min(len(literal), strings.Index(literal, marker)+len(marker))]
			}
			texts = append(texts, literal)
		}
		return true
	})
	return texts
}

func markdownTexts(t *testing.T, body string) (texts []string) {
	var page strings.Builder
	if err := goldmark.New(goldmark.WithExtensions(extension.Table)).Convert([]byte(body), &page); err != nil {
		t.Fatal(err)
	}
	for element := range strings.SplitSeq(page.String(), "<") {
		texts = append(texts, html.UnescapeString(element))
	}
	return texts
}
