package tf

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/eksgen/eksgen/schema/value"
)

// Expr is an expression. No type here takes HCL from outside, so users' text stays text.
type Expr interface{ isExpr() }

type (
	// Text is a string.
	Text string
	// Ref is a reference to a declared block, or to Path within it.
	Ref struct {
		Of   *Handle
		Path string
	}
	// Template is a string joined from Text and other expressions.
	Template []Expr
	// List is a tuple.
	List []Expr
	// Object keeps its attributes in order.
	Object []Attribute
	// ComputedKeys is an object whose keys are known only at apply time.
	ComputedKeys []struct {
		Key   Template
		Value Expr
	}
	// Function is a call.
	Function struct {
		Name string
		Args []Expr
	}
	// symbol is written as it is.
	symbol string
)

func (Text) isExpr()         {}
func (Ref) isExpr()          {}
func (Template) isExpr()     {}
func (List) isExpr()         {}
func (Object) isExpr()       {}
func (ComputedKeys) isExpr() {}
func (Function) isExpr()     {}
func (symbol) isExpr()       {}

var (
	// ModulePath is the root's own folder.
	ModulePath Expr = symbol("path.module")
	// Null is the absence of a value.
	Null Expr = symbol("null")
)

// Int is a whole number.
func Int(n int) Expr { return symbol(strconv.Itoa(n)) }

// Bool is true or false.
func Bool(b bool) Expr { return symbol(strconv.FormatBool(b)) }

// Call calls a function.
func Call(name string, args ...Expr) Function { return Function{name, args} }

// IfEmpty is then where text is empty, and otherwise elsewhere. Both must fit on a line.
func IfEmpty(text Ref, then, otherwise Expr) Expr {
	return symbol(text.String() + ` == "" ? ` + oneLine(then) + " : " + oneLine(otherwise))
}

// Attr refers to an attribute of the value.
func (r Ref) Attr(name string) Ref {
	if r.Path != "" {
		name = r.Path + "." + name
	}
	return Ref{r.Of, name}
}

// Key refers to an entry of a map attribute.
func (r Ref) Key(key string) Ref { return Ref{r.Of, r.Path + `["` + escape(key) + `"]`} }

func (r Ref) String() string {
	if r.Path == "" {
		return r.Of.Address
	}
	return r.Of.Address + "." + r.Path
}

// Texts is a list of strings.
func Texts(texts ...string) List {
	list := make(List, len(texts))
	for i, text := range texts {
		list[i] = Text(text)
	}
	return list
}

// TextMap is an object of strings, in key order.
func TextMap(texts map[string]string) Object {
	object := make(Object, 0, len(texts))
	for _, key := range value.Keys(texts) {
		object = append(object, Str(key, texts[key]))
	}
	return object
}

// Lates says how one root refers to what only AWS knows. Asking for what is not yet declared is a bug, and panics.
type Lates func(value.Late) Expr

// Expr converts free-form data.
func (lates Lates) Expr(v value.Value) Expr {
	switch v := v.(type) {
	case value.Text:
		return Text(v)
	case value.Number:
		return symbol(v)
	case value.Bool:
		return Bool(bool(v))
	case value.Late:
		return lates(v)
	case value.Template:
		return Template(lates.each(v))
	case value.JSON:
		return lates.JSON(v.Of)
	case value.List:
		return List(lates.each(v))
	case value.Map:
		object := make(Object, 0, len(v))
		for key, item := range v {
			object = append(object, Attr(key, lates.Expr(item)))
		}
		slices.SortFunc(object, func(a, b Attribute) int {
			return cmp.Or(cmp.Compare(readingOrder(a.Name), readingOrder(b.Name)), cmp.Compare(a.Name, b.Name))
		})
		return object
	}
	return Null
}

// JSON is data passed as a JSON string.
func (lates Lates) JSON(v value.Value) Expr { return Call("jsonencode", lates.Expr(v)) }

func (lates Lates) each(values []value.Value) []Expr {
	exprs := make([]Expr, len(values))
	for i, v := range values {
		exprs[i] = lates.Expr(v)
	}
	return exprs
}

// readingOrder puts the keys of IAM statements and Kubernetes objects where readers look for them; the rest go by name.
func readingOrder(key string) int {
	switch key {
	case "Version", "Sid", "apiVersion":
		return -5
	case "Effect", "kind":
		return -4
	case "Principal", "metadata":
		return -3
	case "Action", "NotAction", "name", "key":
		return -2
	case "Resource", "NotResource", "namespace":
		return -1
	}
	return 0
}
