package golden_test

import (
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
)

func isHCL(file string) bool { return path.Ext(file) == ".tf" || path.Ext(file) == ".hcl" }

func parseHCL(t *testing.T, file, text string) *hclsyntax.Body {
	t.Helper()
	parsed, diags := hclsyntax.ParseConfig([]byte(text), file, hcl.InitialPos)
	if diags.HasErrors() {
		t.Fatalf("%v in\n%s", diags, text)
	}
	return parsed.Body.(*hclsyntax.Body)
}

// graph maps "root: address" to the addresses that it refers to. It is read from the text, apart from the builder.
type graph map[string][]string

// checkRoots fails unless all HCL parses, is formatted, resolves every reference and has no cycle.
func checkRoots(t *testing.T, tree map[string]string) {
	t.Helper()
	g := graph{}
	for file, text := range tree {
		if !isHCL(file) {
			continue
		}
		if string(hclwrite.Format([]byte(text))) != text {
			t.Errorf("%s is not formatted", file)
		}
		for _, block := range parseHCL(t, file, text).Blocks {
			g.add(path.Dir(file), block)
		}
	}
	done := map[string]bool{}
	var visit func(trail []string, node string)
	visit = func(trail []string, node string) {
		switch _, declared := g[node]; {
		case !declared:
			t.Errorf("%v refers to %s, which is not declared", trail, node)
		case slices.Contains(trail, node):
			t.Errorf("cycle: %v", trail)
		case !done[node]:
			for _, next := range g[node] {
				visit(append(trail, node), next)
			}
			done[node] = true
		}
	}
	for node := range g {
		visit(nil, node)
	}
}

func (g graph) add(root string, block *hclsyntax.Block) {
	switch block.Type {
	case "terraform":
	case "locals":
		for name, attribute := range block.Body.Attributes {
			g[root+": local."+name] = references(root, attribute)
		}
	case "resource":
		g[root+": "+strings.Join(block.Labels, ".")] = references(root, block.Body)
	case "variable":
		g[root+": var."+block.Labels[0]] = nil
	default:
		g[root+": "+block.Type+"."+strings.Join(block.Labels, ".")] = references(root, block.Body)
	}
}

func references(root string, node hclsyntax.Node) []string {
	var found []string
	_ = hclsyntax.VisitAll(node, func(node hclsyntax.Node) hcl.Diagnostics {
		attribute, ok := node.(*hclsyntax.Attribute)
		if !ok || attribute.Name == "ignore_changes" {
			return nil
		}
		for _, traversal := range attribute.Expr.Variables() {
			names := []string{traversal.RootName()}
			for _, step := range traversal[1:] {
				if attr, ok := step.(hcl.TraverseAttr); ok {
					names = append(names, attr.Name)
				}
			}
			switch address := strings.Join(names[:2], "."); {
			case address == "path.module":
			case address == "local.infrastructure":
				found = append(found, root+": "+address, strings.Replace(root, "/platform/", "/infrastructure/", 1)+": output."+names[2])
			case names[0] == "data" || names[0] == "ephemeral":
				found = append(found, root+": "+address+"."+names[2])
			default:
				found = append(found, root+": "+address)
			}
		}
		return nil
	})
	return found
}
