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
