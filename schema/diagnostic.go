package schema

import (
	"cmp"
	"slices"

	"github.com/agext/levenshtein"
)

// Severity says whether a diagnostic stops generation.
type Severity string

// The severities.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
)

// Diagnostic is one finding. Its JSON form is a public contract.
type Diagnostic struct {
	Severity     Severity `json:"severity"`
	Code         string   `json:"code"`
	Message      string   `json:"message"` // what is wrong, and what would have happened
	Fix          string   `json:"fix"`
	File         string   `json:"file"` // relative to the project, with forward slashes
	Line         int      `json:"line"`
	Column       int      `json:"column"` // in runes
	Environments []string `json:"environments"`

	// Subject tells apart findings at one position, such as two missing keys.
	Subject string `json:"-"`
}

// Diagnostics is a list of findings.
type Diagnostics []Diagnostic

// HasErrors reports whether any finding is an error.
func (d Diagnostics) HasErrors() bool {
	return slices.ContainsFunc(d, func(found Diagnostic) bool { return found.Severity == Error })
}

// Errors returns the findings that are errors.
func (d Diagnostics) Errors() Diagnostics {
	return slices.DeleteFunc(slices.Clone(d), func(found Diagnostic) bool { return found.Severity != Error })
}

// Has reports whether the same fault is among the findings, on whichever line.
func (d Diagnostics) Has(fault Diagnostic) bool {
	return slices.ContainsFunc(d, func(found Diagnostic) bool { return found.Code == fault.Code && found.Subject == fault.Subject })
}

// Combine joins the findings of several environments in source order. A fault
// that they share is kept once, in the first one's words, and names them all.
func Combine(lists ...Diagnostics) Diagnostics {
	type fault struct {
		severity            Severity
		code, file, subject string
		line, column, nth   int
	}
	var combined Diagnostics
	index := map[fault]int{}
	for _, list := range lists {
		seen := map[fault]bool{}
		for _, found := range list {
			key := fault{found.Severity, found.Code, found.File, found.Subject, found.Line, found.Column, 0}
			for seen[key] {
				key.nth++
			}
			seen[key] = true
			if at, shared := index[key]; shared {
				combined[at].Environments = append(combined[at].Environments, found.Environments...)
				continue
			}
			index[key] = len(combined)
			found.Environments = append([]string{}, found.Environments...)
			combined = append(combined, found)
		}
	}
	slices.SortStableFunc(combined, func(a, b Diagnostic) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column))
	})
	return combined
}

// Nearest returns the known word most like word, and whether it is near enough to be a slip of the hand.
func Nearest(word string, known []string) (nearest string, near bool) {
	const longestWord = 256 // the comparison is quadratic
	word = word[:min(len(word), longestWord)]
	best := -1.0
	for _, candidate := range known {
		if score := levenshtein.Match(word, candidate, nil); score > best {
			nearest, best = candidate, score
		}
	}
	return nearest, best >= 0.5
}
