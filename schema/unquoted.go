package schema

import (
	"slices"

	"gopkg.in/yaml.v3"
)

// Unquoted reports whether the value at path is a scalar written bare, with no quotes or tag to say that it is text.
func (s *Source) Unquoted(path Path) bool {
	for _, layer := range slices.Backward(s.layers) {
		if found, depth, _ := layer.descend(path); depth == len(path) {
			return found.value.Kind == yaml.ScalarNode && found.value.Style == 0
		}
	}
	return false
}
