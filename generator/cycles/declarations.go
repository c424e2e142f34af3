package cycles

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// declaration is a block, or a local value.
type declaration struct {
	at hcl.Range
	// arguments holds references by the unit that an override replaces: an attribute, or all nested blocks of a type.
	arguments map[string][]hcl.Traversal
	provider  string // the address of a resource's provider configuration
	source    string // of a module
}

// declarations is a module's contents by address.
type declarations map[string]*declaration

// fileSchema leaves out moved, import, removed and check: nothing can refer to them.
var fileSchema = &hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{
	{Type: "resource", LabelNames: []string{"type", "name"}},
	{Type: "data", LabelNames: []string{"type", "name"}},
	{Type: "ephemeral", LabelNames: []string{"type", "name"}},
	{Type: "module", LabelNames: []string{"name"}},
	{Type: "provider", LabelNames: []string{"name"}},
	{Type: "output", LabelNames: []string{"name"}},
	{Type: "variable", LabelNames: []string{"name"}},
	{Type: "locals"},
}}

// metaSchema is what the engine reads itself, where a bare name need not be a reference.
var metaSchema = &hcl.BodySchema{
	Attributes: []hcl.AttributeSchema{{Name: "depends_on"}, {Name: "provider"}, {Name: "providers"}},
	Blocks:     []hcl.BlockHeaderSchema{{Type: "lifecycle"}},
}

func (all declarations) add(file hcl.Body, override bool) {
	content, _, _ := file.PartialContent(fileSchema)
	for _, block := range content.Blocks {
		address := strings.Join(block.Labels, ".")
		switch block.Type {
		case "locals":
			values, _ := block.Body.JustAttributes()
			for name, local := range values {
				all.declare("local."+name, &declaration{at: local.NameRange, arguments: map[string][]hcl.Traversal{"value": local.Expr.Variables()}}, override)
			}
		case "variable":
			all.declare("var."+address, &declaration{at: block.DefRange, arguments: map[string][]hcl.Traversal{}}, override)
		case "provider":
			if alias := literal(block.Body, "alias"); alias != "" {
				address += "." + alias
			}
			all.declare("provider."+address, readBlock(block), override)
		case "module", "output":
			all.declare(block.Type+"."+address, readBlock(block), override)
		default:
			declared := readBlock(block)
			if !override {
				implied, _, _ := strings.Cut(block.Labels[0], "_")
				declared.provider = cmp.Or(declared.provider, "provider."+implied)
			}
			all.declare(strings.TrimPrefix(block.Type+"."+address, "resource."), declared, override)
		}
	}
}

func (all declarations) declare(address string, declared *declaration, override bool) {
	switch base := all[address]; {
	case base == nil && !override:
		all[address] = declared
	case base != nil && override:
		maps.Copy(base.arguments, declared.arguments)
		base.provider, base.source = cmp.Or(declared.provider, base.provider), cmp.Or(declared.source, base.source)
	}
}

func readBlock(block *hcl.Block) *declaration {
	meta, rest, _ := block.Body.PartialContent(metaSchema)
	declared := &declaration{at: block.DefRange, arguments: references(rest, nil)}
	for _, name := range []string{"provider", "providers", "lifecycle"} {
		delete(declared.arguments, name)
	}
	if block.Type == "module" {
		declared.source = literal(block.Body, "source")
	}
	if list := meta.Attributes["depends_on"]; list != nil {
		declared.arguments["depends_on"] = bareReferences(list.Expr)
	}
	if provider := meta.Attributes["provider"]; provider != nil {
		// A provider chosen by a computed key is unknown, and so gets an address that matches nothing.
		declared.provider = "provider"
		steps, _ := hcl.AbsTraversalForExpr(provider.Expr)
		for _, step := range steps {
			switch step := step.(type) {
			case hcl.TraverseRoot:
				declared.provider += "." + step.Name
			case hcl.TraverseAttr:
				declared.provider += "." + step.Name
			}
		}
	}
	// An override merges lifecycle argument by argument. ignore_changes names attributes, not blocks.
	for _, lifecycle := range meta.Blocks {
		for name, found := range references(lifecycle.Body, nil) {
			if name != "ignore_changes" {
				declared.arguments["lifecycle."+name] = found
			}
		}
		if triggers := attribute(lifecycle.Body, "replace_triggered_by"); triggers != nil {
			declared.arguments["lifecycle.replace_triggered_by"] = bareReferences(triggers.Expr)
		}
	}
	return declared
}

// references returns a body's references by argument, less those to the iterators of enclosing dynamic blocks.
func references(body hcl.Body, iterators []string) map[string][]hcl.Traversal {
	found := map[string][]hcl.Traversal{}
	note := func(name string, expression hcl.Expression) {
		found[name] = slices.DeleteFunc(expression.Variables(), func(t hcl.Traversal) bool { return slices.Contains(iterators, t.RootName()) })
	}
	native, isNative := body.(*hclsyntax.Body)
	if !isNative {
		// Without the provider's schema, JSON's nested blocks are objects, which hold the same references.
		attributes, _ := body.JustAttributes()
		for name, attribute := range attributes {
			note(name, attribute.Expr)
		}
		if dynamic := attributes["dynamic"]; dynamic != nil {
			delete(found, "dynamic")
			blocks, _ := hcl.ExprMap(dynamic.Expr)
			for _, block := range blocks {
				name := text(block.Key)
				note(name, block.Value)
			}
		}
		return found
	}
	for name, attribute := range native.Attributes {
		note(name, attribute.Expr)
	}
	for _, block := range native.Blocks {
		name, inScope := block.Type, iterators
		if name == "dynamic" && len(block.Labels) == 1 {
			name = block.Labels[0]
			iterator := name
			if named := block.Body.Attributes["iterator"]; named != nil {
				iterator = hcl.ExprAsKeyword(named.Expr)
			}
			inScope = append(slices.Clip(iterators), iterator)
		}
		inner, all := references(block.Body, inScope), found[name]
		for _, argument := range slices.Sorted(maps.Keys(inner)) {
			all = append(all, inner[argument]...)
		}
		found[name] = all
	}
	return found
}

// bareReferences reads a list such as depends_on, whose items JSON writes without ${ }.
func bareReferences(list hcl.Expression) (found []hcl.Traversal) {
	items, _ := hcl.ExprList(list)
	for _, item := range items {
		if reference, faults := hcl.AbsTraversalForExpr(item); !faults.HasErrors() {
			found = append(found, reference)
		} else {
			found = append(found, item.Variables()...)
		}
	}
	return found
}

func attribute(body hcl.Body, name string) *hcl.Attribute {
	content, _, _ := body.PartialContent(&hcl.BodySchema{Attributes: []hcl.AttributeSchema{{Name: name}}})
	return content.Attributes[name]
}

func literal(body hcl.Body, name string) string {
	if found := attribute(body, name); found != nil {
		return text(found.Expr)
	}
	return ""
}

// text is an expression's value if that is a constant string.
func text(expression hcl.Expression) string {
	if value, faults := expression.Value(nil); !faults.HasErrors() && value.Type() == cty.String && value.IsKnown() && !value.IsNull() {
		return value.AsString()
	}
	return ""
}
