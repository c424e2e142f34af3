package report

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"

	"github.com/eksgen/eksgen/schema"
	"github.com/eksgen/eksgen/schema/prose"
)

// Stream is a writer, and whether it shows colour.
type Stream struct {
	io.Writer
	Colour bool
}

type style string

const (
	bold   style = "1"
	red    style = "31"
	green  style = "32"
	yellow style = "33"
	cyan   style = "36"
)

func (s Stream) paint(with style, text string) string {
	if !s.Colour {
		return text
	}
	return "\x1b[" + string(with) + "m" + text + "\x1b[0m"
}

// Diff makes a unified diff ready to print on the stream.
func (s Stream) Diff(diff string) string {
	if diff = Printable(diff); !s.Colour {
		return diff
	}
	styles := map[byte]style{'-': red, '+': green, '@': cyan}
	var painted strings.Builder
	for line := range strings.Lines(diff) {
		if with, marked := styles[line[0]]; marked {
			line = s.paint(with, strings.TrimSuffix(line, "\n")) + "\n"
		}
		painted.WriteString(line)
	}
	return painted.String()
}

func (p Printer) printText(to Stream, findings []Drift) error {
	out := bufio.NewWriter(to)
	sources := map[string][]string{}
	for _, found := range findings {
		tone := red
		if found.Severity == schema.Warning {
			tone = yellow
		}
		label := to.paint(tone, fmt.Sprintf("%s[%s]:", found.Severity, found.Code))
		fmt.Fprintf(out, "%s %s %s\n", to.paint(bold, p.place(found.Diagnostic)+":"), label, indented(found.Message))
		if found.Line > 0 && found.Column > 0 {
			if _, read := sources[found.File]; !read {
				sources[found.File] = p.sourceLines(found.File)
			}
			if lines := sources[found.File]; found.Line <= len(lines) && utf8.ValidString(lines[found.Line-1]) {
				shown, offset := excerpt(lines[found.Line-1], found.Column)
				number := strconv.Itoa(found.Line)
				fmt.Fprintf(out, "  %s | %s\n  %*s | %*s%s\n", number, shown, len(number), "", offset, "", to.paint(tone, "^"))
			}
		}
		if len(found.Environments) > 0 {
			fmt.Fprintf(out, "  %s %s\n", to.paint(bold, "In:"), Printable(prose.Abridged(found.Environments)))
		}
		if found.Fix != "" {
			fmt.Fprintf(out, "  %s %s\n", to.paint(bold, "Fix:"), indented(found.Fix))
		}
		fmt.Fprintln(out, to.Diff(found.Diff))
	}
	return out.Flush()
}

// place is a position that a terminal or an editor can open from the working directory.
func (p Printer) place(found schema.Diagnostic) string {
	place := filepath.Join(p.Dir, found.File)
	if found.File == "" {
		return "eksgen"
	}
	for _, n := range []int{found.Line, found.Column} {
		if n > 0 {
			place += ":" + strconv.Itoa(n)
		}
	}
	return Printable(place)
}

func indented(text string) string { return strings.ReplaceAll(Printable(text), "\n", "\n    ") }

// sourceLines returns a file's lines. A file that cannot be read only costs the finding its excerpt.
func (p Printer) sourceLines(file string) []string {
	text := p.Spec
	if isSpec := path.Dir(file) == "." && strings.HasPrefix(file, "eksgen.y"); !isSpec {
		text, _ = os.ReadFile(filepath.Join(p.Dir, file))
	}
	if len(text) == 0 {
		return nil
	}
	return strings.Split(strings.TrimPrefix(string(text), "\ufeff"), "\n")
}

// excerpt returns the part of a line around a column, and the cells that come before the column in it.
func excerpt(line string, column int) (shown string, offset int) {
	const mostBefore, mostAfter = 100, 80
	runes := []rune(strings.ReplaceAll(strings.TrimSuffix(line, "\r"), "\t", " "))
	at := min(column-1, len(runes))
	before, after := string(runes[:at]), string(runes[at:])
	if at > mostBefore {
		before = "..." + string(runes[at-mostBefore/2:at])
	}
	if len(runes)-at > mostAfter {
		after = string(runes[at:at+mostAfter]) + "..."
	}
	before = Printable(before)
	for _, r := range before {
		offset += cells(r)
	}
	return before + Printable(after), offset
}

func cells(r rune) int {
	switch kind := width.LookupRune(r).Kind(); {
	case unicode.In(r, unicode.Mn, unicode.Me, unicode.Cf):
		return 0
	case kind == width.EastAsianWide || kind == width.EastAsianFullwidth:
		return 2
	}
	return 1
}
