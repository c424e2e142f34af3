package explain_test

import (
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/mitchellh/go-wordwrap"
	"golang.org/x/text/encoding/unicode"

	"github.com/eksgen/eksgen/generator/explain"
)

type sample struct{ code, text string }

// samples reads testdata/errors.txt, where "== CODE" starts each error.
func samples(t *testing.T) []sample {
	t.Helper()
	text, err := os.ReadFile("testdata/errors.txt")
	if err != nil {
		t.Fatal(err)
	}
	var all []sample
	for _, entry := range strings.Split("\n"+string(text), "\n== ")[1:] {
		code, text, _ := strings.Cut(entry, "\n")
		all = append(all, sample{code, text})
	}
	return all
}

func codesIn(t *testing.T, log string) []string {
	t.Helper()
	matches, err := explain.Log(strings.NewReader(log))
	if err != nil {
		t.Fatal(err)
	}
	var codes []string
	for _, match := range matches {
		codes = append(codes, match.Code)
	}
	return codes
}

func prefixed(prefix, text string) string {
	return prefix + strings.ReplaceAll(text, "\n", "\n"+prefix)
}

func boxed(text string, width uint) string {
	text = strings.Replace(wordwrap.WrapString(text, width), "Error: ", "\x1b[0m\x1b[1m\x1b[31mError: \x1b[0m\x1b[0m\x1b[1m", 1)
	return "\x1b[31m╷\x1b[0m\x1b[0m\n" + prefixed("\x1b[31m│\x1b[0m \x1b[0m", text) + "\n\x1b[31m╵\x1b[0m\x1b[0m\n"
}

// chopped breaks lines as a narrow terminal does, inside words.
func chopped(text string) string {
	var lines []string
	for line := range strings.SplitSeq(text, "\n") {
		for piece := range slices.Chunk([]rune(line), 23) {
			lines = append(lines, string(piece))
		}
	}
	return strings.Join(lines, "\n")
}

func TestErrorsAsTheyArePrinted(t *testing.T) {
	forms := map[string]func(string) string{
		"plain":      func(text string) string { return text },
		"wrapped":    func(text string) string { return wordwrap.WrapString(text, 40) },
		"chopped":    chopped,
		"boxed":      func(text string) string { return boxed(text, 76) },
		"narrow box": func(text string) string { return boxed(text, 20) },
		"in CI": func(text string) string {
			return prefixed("deploy\tApply\t2026-08-01T10:15:00.1234567Z ", wordwrap.WrapString(text, 30))
		},
		"boxed in CI": func(text string) string { return prefixed("[dev] 10:15:00 ", boxed(text, 30)) },
		"PowerShell": func(text string) string {
			encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(boxed(text, 50), "\n", "\r\n"))
			return encoded
		},
		"JSON": func(text string) string {
			var lines []string
			for message := range strings.SplitSeq(text, "\n\nError: ") {
				quoted, _ := json.Marshal(message)
				lines = append(lines, `{"@level":"error","@message":`+string(quoted)+"}")
			}
			return strings.Join(lines, "\n")
		},
	}
	for _, s := range samples(t) {
		want := []string{s.code}
		if s.code == "none" {
			want = nil
		}
		for name, form := range forms {
			if got := codesIn(t, form(s.text)); !slices.Equal(got, want) {
				t.Errorf("%s: got %v, want %v in:\n%s", name, got, want, form(s.text))
			}
		}
	}
}

func TestALogWithEveryError(t *testing.T) {
	var log strings.Builder
	var want []string
	for _, s := range samples(t) {
		log.WriteString("aws_eks_addon.coredns: Still creating... [10s elapsed]\n" + boxed(s.text, 76))
		if s.code != "none" && !slices.Contains(want, s.code) {
			want = append(want, s.code)
		}
	}
	if got := codesIn(t, log.String()); !slices.Equal(got, want) {
		t.Errorf("got  %v\nwant %v", got, want)
	}
	for _, failure := range explain.Failures() {
		if !slices.Contains(want, failure.Code) {
			t.Errorf("%s has no sample", failure.Code)
		}
		for _, hidden := range failure.Hides {
			if !slices.Contains(want, hidden) {
				t.Errorf("%s hides %s, which is no failure", failure.Code, hidden)
			}
		}
	}
}

func TestAnErrorAfterMuchElse(t *testing.T) {
	log := strings.Repeat("x", 1<<20) + "\n\xff\x00\n" + strings.Repeat("noise\n", 1000) + "Error: Saved plan is stale"
	matches, err := explain.Log(strings.NewReader(log))
	if err != nil || len(matches) != 1 || matches[0].Line != 1003 {
		t.Errorf("got %v, %v; want one match on line 1003", matches, err)
	}
}

func TestEveryCodeIsExplainedOnce(t *testing.T) {
	codes := explain.Codes()
	for i, code := range codes {
		text, err := explain.Code(code)
		if err != nil || !strings.HasPrefix(text, code) || strings.Count(text, "`")%2 != 0 || slices.Index(codes, code) != i {
			t.Errorf("%s: %v\n%s", code, err, text)
		}
	}
}
