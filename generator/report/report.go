// Package report prints diagnostics and diffs: for people, as JSON, or as GitHub's workflow annotations.
package report

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"

	"github.com/eksgen/eksgen/schema"
)

// Format is a way to print. It is a flag's value.
type Format int

// The formats.
const (
	Text Format = iota
	JSON
	GitHub
)

// FormatNames lists the formats as the flag spells them.
func FormatNames() []string { return []string{"text", "json", "github"} }

func (f *Format) String() string { return FormatNames()[*f] }

// Type names the flag's value in help.
func (f *Format) Type() string { return "FORMAT" }

// Set parses the flag.
func (f *Format) Set(name string) error {
	i := slices.Index(FormatNames(), name)
	if i < 0 {
		return errors.New("use text, json or github")
	}
	*f = Format(i)
	return nil
}

// Drift is a generated file that differs from what the spec gives.
type Drift struct {
	schema.Diagnostic
	Diff string `json:"-"`
}

// Printer prints findings. Only diagnostics as text go to Err.
type Printer struct {
	Format    Format
	Out, Err  Stream
	Dir       string // the project, as the user named it
	Workspace string // what GitHub's paths are relative to; the working directory if empty
	Spec      []byte // the text that the findings are about, which need not be on disk yet
}

// Print prints everything that one run found.
func (p Printer) Print(found schema.Diagnostics, drift []Drift) error {
	all := make([]Drift, 0, len(found)+len(drift))
	for _, diagnostic := range found {
		all = append(all, Drift{Diagnostic: diagnostic})
	}
	all = append(all, drift...)
	switch p.Format {
	case JSON:
		return p.printJSON(all)
	case GitHub:
		return p.printAnnotations(all)
	}
	return errors.Join(p.printText(p.Err, all[:len(found)]), p.printText(p.Out, drift))
}

func (p Printer) printJSON(all []Drift) error {
	for i := range all {
		if all[i].Environments == nil {
			all[i].Environments = []string{}
		}
	}
	var document bytes.Buffer
	encoder := json.NewEncoder(&document)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(map[string][]Drift{"diagnostics": all}); err != nil {
		return err
	}
	_, err := io.WriteString(p.Out, Printable(document.String()))
	return err
}

// Printable spells out the characters by which text could drive a terminal or
// reorder what it shows, as JSON would. Newlines and tabs stay.
func Printable(text string) string {
	text = strings.ToValidUTF8(text, string(unicode.ReplacementChar))
	if !strings.ContainsFunc(text, drivesTerminal) {
		return text
	}
	var safe strings.Builder
	for _, r := range text {
		if drivesTerminal(r) {
			fmt.Fprintf(&safe, `\u%04x`, r)
		} else {
			safe.WriteRune(r)
		}
	}
	return safe.String()
}

func drivesTerminal(r rune) bool {
	return unicode.IsControl(r) && r != '\n' && r != '\t' || r > unicode.MaxLatin1 && unicode.Is(unicode.Bidi_Control, r)
}
