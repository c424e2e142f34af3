package tf

import "strconv"

// Literal returns the text of a string or a whole number that is written out.
func Literal(e Expr) (text string, ok bool) {
	switch e := e.(type) {
	case Text:
		return string(e), true
	case symbol:
		_, err := strconv.Atoi(string(e))
		return string(e), err == nil
	}
	return "", false
}

// Find returns the value of one of a body's own attributes, or nil.
func (b Body) Find(name string) Expr {
	for _, item := range b {
		if attribute, ok := item.(Attribute); ok && attribute.Name == name {
			return attribute.Value
		}
	}
	return nil
}
