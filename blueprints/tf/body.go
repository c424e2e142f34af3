package tf

import "slices"

// Item is an Attribute, a Block, a Comment, Gap, or a Body spliced in.
type Item interface{ isItem() }

type (
	// Body is a run of items.
	Body []Item
	// Attribute is name = value, in a body or an object.
	Attribute struct {
		Name  string
		Value Expr
	}
	// Block is a block, set apart by blank lines.
	Block struct {
		Type   string
		Labels []string
		Body   Body
	}
	// Comment is the reason for the next item, wrapped to fit.
	Comment string
	gap     struct{}
)

func (Body) isItem()      {}
func (Attribute) isItem() {}
func (Block) isItem()     {}
func (Comment) isItem()   {}
func (gap) isItem()       {}

// Gap is a blank line between two items.
var Gap Item = gap{}

// Attr is an attribute.
func Attr(name string, value Expr) Attribute { return Attribute{name, value} }

// Str is an attribute that holds text.
func Str(name, text string) Attribute { return Attribute{name, Text(text)} }

// Num is an attribute that holds a whole number.
func Num(name string, n int) Attribute { return Attribute{name, Int(n)} }

// Flag is an attribute that holds true or false.
func Flag(name string, on bool) Attribute { return Attribute{name, Bool(on)} }

// Nested is a block without labels.
func Nested(kind string, items ...Item) Block { return Block{Type: kind, Body: items} }

// Labelled is a block with one label.
func Labelled(kind, label string, items ...Item) Block { return Block{kind, []string{label}, items} }

// If includes items only when a condition holds.
func If(condition bool, items ...Item) Body {
	if !condition {
		return nil
	}
	return items
}

// StrIfSet is Str, left out where the text is empty.
func StrIfSet(name, text string) Body { return If(text != "", Str(name, text)) }

// DependsOn orders a block after others that it does not refer to. Nil handles are skipped, and the reason may be empty.
func DependsOn(reason string, handles ...*Handle) Body {
	var refs List
	for i, handle := range handles {
		if handle != nil && !slices.Contains(handles[:i], handle) {
			refs = append(refs, Ref{Of: handle})
		}
	}
	return If(len(refs) > 0, Gap, If(reason != "", Comment(reason)), Attr("depends_on", refs))
}

// IgnoreChanges lists traversals of the resource's own attributes, for its lifecycle block.
func IgnoreChanges(paths ...string) Attribute {
	list := make(List, len(paths))
	for i, path := range paths {
		list[i] = symbol(path)
	}
	return Attr("ignore_changes", list)
}

// Body returns an object's attributes for use in a block.
func (o Object) Body() Body {
	body := make(Body, len(o))
	for i, attribute := range o {
		body[i] = attribute
	}
	return body
}
