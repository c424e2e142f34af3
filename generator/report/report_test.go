package report_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/eksgen/eksgen/generator/report"
	"github.com/eksgen/eksgen/schema"
)

func render(t *testing.T, p report.Printer, colour bool, found ...schema.Diagnostic) string {
	t.Helper()
	var out strings.Builder
	p.Out = report.Stream{Writer: &out, Colour: colour}
	p.Err = p.Out
	if err := p.Print(found, nil); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func finding(column int, message string) schema.Diagnostic {
	return schema.Diagnostic{Severity: schema.Error, Code: "invalid-value", Message: message, Fix: "Mend it.", File: schema.FileName, Line: 1, Column: column}
}

func TestTheCaretIsUnderTheValue(t *testing.T) {
	for spec, test := range map[string]struct {
		column int
		want   string
	}{
		"a: b\r\n":      {4, "  1 | a: b\n    |    ^\n"},
		"\ufeffa: b":    {4, "  1 | a: b\n    |    ^\n"},
		"日本: b":         {5, "  1 | 日本: b\n    |       ^\n"},
		"e\u0301:\tb":   {5, "  1 | e\u0301: b\n    |    ^\n"},
		"\x1b: b":       {4, "  1 | \\u001b: b\n    |         ^\n"},
		"past the end:": {99, "  1 | past the end:\n    |              ^\n"},
		strings.Repeat("a", 500) + strings.Repeat("b", 500): {501, "  1 | ..." + strings.Repeat("a", 50) + strings.Repeat("b", 80) + "...\n    | " + strings.Repeat(" ", 53) + "^\n"},
	} {
		if got := render(t, report.Printer{Spec: []byte(spec)}, false, finding(test.column, "Wrong.")); !strings.Contains(got, test.want) {
			t.Errorf("for %q, got\n%s", spec, got)
		}
	}
}

func TestNoFormatPassesControlCharactersOn(t *testing.T) {
	const controls = "\x1b\r\a\x7f\u009b\u202e"
	for _, format := range []report.Format{report.Text, report.JSON, report.GitHub} {
		found := finding(1, controls)
		found.Fix, found.Environments = controls, []string{controls}
		got := render(t, report.Printer{Format: format, Dir: controls, Spec: []byte(controls)}, false, found)
		if strings.ContainsAny(got, controls) {
			t.Errorf("%s: got %q", &format, got)
		}
		var document struct{ Diagnostics schema.Diagnostics }
		if format == report.JSON && (json.Unmarshal([]byte(got), &document) != nil || document.Diagnostics[0].Message != controls) {
			t.Errorf("the message did not survive in %s", got)
		}
	}
}

func TestJSONHasListsWhereThereIsNothing(t *testing.T) {
	p := report.Printer{Format: report.JSON}
	if got := render(t, p, false) + render(t, p, false, finding(1, "Wrong.")); strings.Contains(got, "null") || !strings.Contains(got, `"diagnostics": []`) {
		t.Errorf("got %s", got)
	}
}

func TestAnnotationsAreEscaped(t *testing.T) {
	got := render(t, report.Printer{Format: report.GitHub, Dir: "a,b:c%"}, false, finding(2, "50%\n::stop"))
	if want := "::error file=a%2Cb%3Ac%25/eksgen.yaml,line=1,col=2,title=invalid-value::50%25%0A::stop%0AFix: Mend it.\n"; got != want {
		t.Errorf("got %q", got)
	}
}

func TestColour(t *testing.T) {
	if got := render(t, report.Printer{}, true, finding(1, "Wrong.")); !strings.Contains(got, "\x1b[31merror[invalid-value]:\x1b[0m") {
		t.Errorf("got %q", got)
	}
	if got := (report.Stream{Colour: true}).Diff(" a\n+b\x1b\n"); got != " a\n\x1b[32m+b\\u001b\x1b[0m\n" {
		t.Errorf("got %q", got)
	}
}
