// Package edit changes a spec in place. It rewrites only the bytes that a change
// needs, since serialising the YAML again would lose its comments and layout.
//
// Changes are stated on the spec as it reads with aliases and merge keys
// expanded. An anchor is edited where it stands, and any user of it that is not
// meant to follow gets its old value written out.
package edit

import (
	"errors"
	"fmt"
	"slices"
	"unicode/utf8"

	"gopkg.in/yaml.v3"

	"github.com/eksgen/eksgen/schema"
	"github.com/eksgen/eksgen/schema/value"
)

// ErrUnsafe means that the edited text would not have read as intended.
var ErrUnsafe = errors.New("the spec cannot be edited in place without changing something else")

// Spec is a spec's text, and the changes asked of it so far. Paths start at the top level.
type Spec struct {
	text       *source
	root       *yaml.Node
	trees      trees
	have, want *tree
}

// Open reads a spec. Its keys need not be valid, but its YAML must be.
func Open(text []byte) (*Spec, error) {
	if !utf8.Valid(text) {
		return nil, errors.New("the spec can only be edited as UTF-8; save it as that")
	}
	root, err := schema.Syntax(text)
	if err != nil {
		return nil, err
	}
	s := &Spec{text: newSource(string(text)), root: root, trees: trees{}}
	s.have = s.trees.of(root)
	s.want = s.have
	return s, nil
}

// Text returns the single value that was written at path, if there is one.
func (s *Spec) Text(path schema.Path) (string, bool) {
	if found := s.have.at(path); found != nil && found.kind == yaml.ScalarNode && !found.isNull() {
		return found.text, true
	}
	return "", false
}

// Has reports whether the key at path was written, even if left blank.
func (s *Spec) Has(path schema.Path) bool { return s.have.at(path) != nil }

// Keys lists the keys that were written at path, in order.
func (s *Spec) Keys(path schema.Path) []string {
	if found := s.have.at(path); found != nil {
		return slices.Clone(found.keys)
	}
	return nil
}

// Set gives path a value, and makes the mappings on the way.
func (s *Spec) Set(path schema.Path, v value.Value) { s.want = s.want.with(path, treeOf(v)) }

// Hold says what the absence of path means. The value is written only where
// path would otherwise pick up another from an edited anchor, which keeps the alias.
func (s *Spec) Hold(path schema.Path, v value.Value) {
	if s.want.at(path) == nil {
		implied := treeOf(v)
		implied.optional = true
		s.want = s.want.with(path, implied)
	}
}

// Delete removes the key at path below base, and the mappings between them that this empties.
func (s *Spec) Delete(base, path schema.Path) {
	if s.want.at(base.To(path...)) == nil {
		return
	}
	rest := s.want.at(base).without(path)
	rest.mayBeBlank = true
	s.want = s.want.with(base, rest)
}

// Result is an edited spec.
type Result struct {
	Text []byte
	// Detached lists the lines, of the old text, whose alias had to give way to a copy.
	Detached []int
}

// Apply makes the changes, and proves by reading the new text that they and no others were made.
func (s *Spec) Apply() (Result, error) {
	r := &rewriter{source: s.text, old: s.trees, anchors: map[*yaml.Node]*tree{}, named: map[string]*tree{}, origins: map[*tree]*yaml.Node{}}
	r.value(place{node: s.root}, s.want)
	text, ok := s.text.spliced(r.splices)
	if !ok {
		return Result{}, ErrUnsafe
	}
	after, err := Open([]byte(text))
	if err != nil {
		return Result{}, fmt.Errorf("%w (%w)", ErrUnsafe, err)
	}
	if !after.have.satisfies(s.want) || !slices.Equal(s.comments(), after.comments()) {
		return Result{}, ErrUnsafe
	}
	return Result{[]byte(text), slices.Compact(r.detached)}, nil
}

func (s *Spec) comments() []string { return s.text.comments(0, len(s.text.text), s.root) }
