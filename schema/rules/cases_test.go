package rules_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/eksgen/eksgen/generator"
	"github.com/eksgen/eksgen/schema"
	"github.com/eksgen/eksgen/schema/rules"
)

var today = time.Date(2026, 11, 27, 12, 0, 0, 0, time.UTC)

// ruleCase is one entry of testdata/*.cases, whose text is appended to base.yaml as dev's overrides:
//
//	== CODE: why       starts a case; the code ok means that it only has to pass
//	~ TEXT             the message or the fix says this
//	@ TEXT             the finding points at where this text starts; by default, anywhere in the overrides
//	^TEXT              a line that is not indented below dev
//	«failing¦passing»  the only difference between the two specs that a case stands for
//	⟦40×text⟧          text repeated, with # as a counter
type ruleCase struct {
	name, code, at string
	says           []string
	overrides      string
}

var (
	alternatives = regexp.MustCompile(`«([^¦]*)¦([^»]*)»`)
	repetition   = regexp.MustCompile(`⟦(\d+)×([^⟧]*)⟧`)
)

func read(t testing.TB, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func readCases(t testing.TB) []*ruleCase {
	t.Helper()
	files, _ := filepath.Glob("testdata/*.cases")
	var cases []*ruleCase
	for _, file := range files {
		for line := range strings.Lines(read(t, file)) {
			text := strings.TrimSpace(line)
			if header, starts := strings.CutPrefix(text, "== "); starts {
				code, _, _ := strings.Cut(header, ":")
				cases = append(cases, &ruleCase{name: header, code: code})
				continue
			}
			switch c := cases[len(cases)-1]; {
			case text == "":
			case text[0] == '~':
				c.says = append(c.says, text[2:])
			case text[0] == '@':
				c.at = text[2:]
			case text[0] == '^':
				c.overrides += line[1:]
			default:
				c.overrides += "    " + line
			}
		}
	}
	return cases
}

// spec takes $1 for the failing spec and $2 for the passing one.
func (c *ruleCase) spec(base, side string) string {
	return base + repetition.ReplaceAllStringFunc(alternatives.ReplaceAllString(c.overrides, side), func(match string) string {
		parts := repetition.FindStringSubmatch(match)
		times, _ := strconv.Atoi(parts[1])
		var repeated strings.Builder
		for i := range times {
			repeated.WriteString(strings.ReplaceAll(parts[2], "#", strconv.Itoa(i)))
		}
		return repeated.String()
	})
}

func describe(found schema.Diagnostics) string {
	var text strings.Builder
	for _, d := range found {
		fmt.Fprintf(&text, "\n  %d:%d %s %v: %s %s", d.Line, d.Column, d.Code, d.Environments, d.Message, d.Fix)
	}
	return text.String()
}

func withCode(found schema.Diagnostics, code string) schema.Diagnostics {
	return slices.DeleteFunc(slices.Clone(found), func(d schema.Diagnostic) bool { return d.Code != code })
}

// ownFindings leaves out what the base spec draws in prod.
func ownFindings(found schema.Diagnostics) schema.Diagnostics {
	return slices.DeleteFunc(found, func(d schema.Diagnostic) bool {
		return d.Code == "unused-max" && slices.Contains(d.Environments, "prod")
	})
}

func TestCases(t *testing.T) {
	base := read(t, "testdata/base.yaml")
	for _, c := range readCases(t) {
		t.Run(c.name, func(t *testing.T) {
			project, found := generator.Validate([]byte(c.spec(base, "$2")), today)
			if found = ownFindings(found); found.HasErrors() || len(withCode(found, c.code)) > 0 {
				t.Errorf("the passing spec is refused:%s", describe(found))
			} else if _, err := generator.Render(project); err != nil {
				t.Errorf("the passing spec does not render: %v", err)
			}
			if c.code != "ok" {
				c.expectFinding(t, base)
			}
		})
	}
}

func (c *ruleCase) expectFinding(t *testing.T, base string) {
	t.Helper()
	spec := c.spec(base, "$1")
	_, found := generator.Validate([]byte(spec), today)
	found = ownFindings(found)
	own := withCode(found, c.code)
	others := slices.DeleteFunc(slices.Clone(found), func(d schema.Diagnostic) bool { return d.Code == c.code })
	if len(own) != 1 || others.HasErrors() {
		t.Fatalf("want one %s and no other error, got:%s", c.code, describe(found))
	}
	d := own[0]
	t.Log(describe(own))
	if rule, _ := rules.Lookup(c.code); d.Severity != rule.Severity || d.Fix == "" {
		t.Errorf("severity %s, fix %q", d.Severity, d.Fix)
	}
	for _, text := range c.says {
		if !strings.Contains(d.Message+" "+d.Fix, text) {
			t.Errorf("does not say %q", text)
		}
	}
	pointed := string([]rune(strings.Split(spec, "\n")[d.Line-1])[d.Column-1:])
	if !strings.HasPrefix(pointed, c.at) || c.at == "" && d.Line <= strings.Count(base, "\n") {
		t.Errorf("points at line %d: %s", d.Line, pointed)
	}
}

// A code that only its own package can provoke, such as drift or a check of the account, is tested there.
func TestEveryRuleIsTested(t *testing.T) {
	var elsewhere strings.Builder
	err := filepath.WalkDir(moduleRoot, func(path string, _ os.DirEntry, err error) error {
		if strings.HasSuffix(path, "_test.go") || strings.HasSuffix(path, ".txtar") || strings.Contains(path, "testdata") && strings.HasSuffix(path, ".txt") {
			elsewhere.WriteString(read(t, path))
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	cases := readCases(t)
	for _, rule := range rules.All() {
		hasCase := slices.ContainsFunc(cases, func(c *ruleCase) bool { return c.code == rule.Code })
		if !hasCase && !regexp.MustCompile(`["'\[ ]`+rule.Code+`[^\w-]`).MatchString(elsewhere.String()) {
			t.Errorf("%s has no case in testdata, and no other test names it", rule.Code)
		}
	}
}

func TestAMissingRequirementHidesNoOtherFault(t *testing.T) {
	base, err := os.ReadFile("testdata/base.yaml")
	if err != nil {
		t.Fatal(err)
	}
	_, found := generator.Validate(append(base, "    components: { vault: { version: 0.34.1, identity: none } }\n"...), today)
	for _, code := range []string{"missing-component", "identity-unsupported"} {
		if !slices.ContainsFunc(found, func(d schema.Diagnostic) bool { return d.Code == code }) {
			t.Errorf("no %s in %+v", code, found)
		}
	}
}
