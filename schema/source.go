package schema

import (
	"slices"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"
)

// Path names a value by its keys, below an environment or the top level. A list index is a key in decimal.
type Path []string

// To returns the path extended by keys.
func (p Path) To(keys ...string) Path { return append(slices.Clip(p), keys...) }

// Item returns the path of a list's item.
func (p Path) Item(index int) Path { return p.To(strconv.Itoa(index)) }

func (p Path) String() string { return strings.Join(p, ".") }

func (p Path) overlaps(other Path) bool {
	shared := min(len(p), len(other))
	return slices.Equal(p[:shared], other[:shared])
}

// Position is where a value, or the nearest thing above it, was written.
type Position struct {
	Line, Column int
	Written      bool // the value itself is there, and not null
	Override     bool // it is in the environment's own block, not in defaults
}

// Source ties the values of one environment, or of the top level, to the lines
// that gave them, and collects what is found wrong with them. It is not safe for concurrent use.
type Source struct {
	Diagnostics Diagnostics

	file        string
	environment string
	layers      []entry // defaults first
	unreadable  []Path
}

// Locate finds the layer that decides a value.
func (s *Source) Locate(path Path) Position {
	var best Position
	deepest := -1
	for i, layer := range s.layers {
		found, depth, final := layer.descend(path)
		if depth < deepest && !final {
			continue
		}
		at := found.position()
		best = Position{at.Line, at.Column, depth == len(path) && !isNull(found.value), i > 0}
		deepest = depth
	}
	return best
}

// Written reports whether the user gave the value, as opposed to its default.
func (s *Source) Written(path Path) bool { return s.Locate(path).Written }

// Unquoted reports whether the value at path is a scalar written bare, with no quotes or tag to say that it is text.
func (s *Source) Unquoted(path Path) bool {
	for _, layer := range slices.Backward(s.layers) {
		if found, depth, _ := layer.descend(path); depth == len(path) {
			return found.value.Kind == yaml.ScalarNode && found.value.Style == 0
		}
	}
	return false
}

// Blame picks, of several values that are wrong together, the one to point at:
// the first that the environment overrides, else the first that is written.
func (s *Source) Blame(paths ...Path) Path {
	for _, override := range []bool{true, false} {
		for _, path := range paths {
			if at := s.Locate(path); at.Written && at.Override == override {
				return path
			}
		}
	}
	return paths[0]
}

// Complete reports whether every value could be read. If not, conclusions
// about the environment as a whole would rest on guesses.
func (s *Source) Complete() bool { return len(s.unreadable) == 0 }

// Readable reports whether nothing at, above or below path is missing or malformed.
func (s *Source) Readable(path Path) bool { return !slices.ContainsFunc(s.unreadable, path.overlaps) }

// EntriesReadable is Readable for a mapping of named entries, but passes over these keys of each entry.
func (s *Source) EntriesReadable(section string, except ...string) bool {
	return !slices.ContainsFunc(s.unreadable, func(at Path) bool {
		return at.overlaps(Path{section}) && (len(at) < 3 || !slices.Contains(except, at[2]))
	})
}

// Error reports a fault that stops generation.
func (s *Source) Error(code string, at Path, message, fix string) {
	s.Report(Error, code, at, message, fix)
}

// Warn reports a doubt.
func (s *Source) Warn(code string, at Path, message, fix string) {
	s.Report(Warning, code, at, message, fix)
}

// Report adds a finding, unless it only follows from a value that is already reported as unreadable.
func (s *Source) Report(severity Severity, code string, at Path, message, fix string) {
	if s.Readable(at) {
		position := s.Locate(at)
		s.add(severity, code, position.Line, position.Column, at, message, fix)
	}
}

// Reject reports an error after which the value cannot be used, and silences what would follow from it.
func (s *Source) Reject(code string, at Path, message, fix string) {
	s.Error(code, at, message, fix)
	s.Skip(at)
}

// Skip marks a value as unusable without a finding of its own.
func (s *Source) Skip(at Path) {
	if s.full() { // nothing more is reported, so the list need not grow
		s.unreadable = []Path{{}}
		return
	}
	s.unreadable = append(s.unreadable, slices.Clone(at))
}

func (s *Source) full() bool { return len(s.Diagnostics) >= maxFindings && s.Diagnostics.HasErrors() }

func (s *Source) add(severity Severity, code string, line, column int, at Path, message, fix string) {
	if s.full() {
		return
	}
	found := Diagnostic{Severity: severity, Code: code, Message: message, Fix: fix, File: s.file, Line: line, Column: column, Subject: at.String()}
	if s.environment != "" {
		found.Environments = []string{s.environment}
	}
	s.Diagnostics = append(s.Diagnostics, found)
}

// entry is a value with its key; a list's item and the document are their own keys.
type entry struct{ key, value *yaml.Node }

func (e entry) position() *yaml.Node {
	if e.value.Kind == yaml.ScalarNode && !isNull(e.value) {
		return e.value
	}
	return e.key
}

// descend follows path as far as it goes. final says that it met a list or an unset field, which hide every earlier layer.
func (e entry) descend(path Path) (found entry, depth int, final bool) {
	for _, key := range path {
		final = final || e.value.Kind == yaml.SequenceNode || depth == 1 && isNull(e.value)
		next, ok := e.child(key)
		if !ok {
			break
		}
		e = next
		depth++
	}
	return e, depth, final
}

func (e entry) child(key string) (entry, bool) {
	if e.value.Kind == yaml.SequenceNode {
		if i, err := strconv.Atoi(key); err == nil && i >= 0 && i < len(e.value.Content) {
			return entry{e.value.Content[i], e.value.Content[i]}, true
		}
		return entry{}, false
	}
	for pair := range pairs(e.value) {
		if pair.key.Value == key {
			return pair, true
		}
	}
	return entry{}, false
}
