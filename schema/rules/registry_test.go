package rules_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/eksgen/eksgen/schema"
	"github.com/eksgen/eksgen/schema/rules"
)

const moduleRoot = "../.."

var codeForm = regexp.MustCompile(`^[a-z0-9]+(-[a-z0-9]+)+$|^unschedulable$`)

func TestEveryRuleIsDescribedOnce(t *testing.T) {
	seen := map[string]bool{}
	for _, rule := range rules.All() {
		if seen[rule.Code] {
			t.Errorf("%s is registered twice", rule.Code)
		}
		seen[rule.Code] = true
		if rule.Severity != schema.Error && rule.Severity != schema.Warning {
			t.Errorf("%s has the severity %q", rule.Code, rule.Severity)
		}
		for _, text := range []string{rule.Summary, rule.Outcome, rule.Fix} {
			if !strings.HasSuffix(text, ".") {
				t.Errorf("%s: %q is not a sentence", rule.Code, text)
			}
		}
	}
}

func TestEveryEmittedCodeIsRegistered(t *testing.T) {
	emitted := emittedCodes(t)
	if len(emitted) == 0 {
		t.Fatal("the scan found no code")
	}
	for _, site := range emitted {
		switch rule, known := rules.Lookup(site.code); {
		case !known:
			t.Errorf("%s: %s is not in the registry", site.at, site.code)
		case site.severity != "" && site.severity != rule.Severity:
			t.Errorf("%s: %s is reported as %s but registered as %s", site.at, site.code, site.severity, rule.Severity)
		}
	}
}

type emission struct {
	code     string
	severity schema.Severity // empty where the site does not show it
	at       token.Position
}

// emittedCodes finds each literal that the product passes as a parameter named
// code, assigns to a variable or field of that name, or gives in a code tag.
func emittedCodes(t *testing.T) []emission {
	t.Helper()
	positions := token.NewFileSet()
	files := productFiles(t, positions)
	takesCode := codeParameters(files)
	severities := map[string]schema.Severity{"Error": schema.Error, "Reject": schema.Error, "Warn": schema.Warning}
	var found []emission
	note := func(value ast.Node, severity schema.Severity) {
		ast.Inspect(value, func(node ast.Node) bool {
			if literal, ok := node.(*ast.BasicLit); ok {
				if text, _ := strconv.Unquote(literal.Value); codeForm.MatchString(text) {
					found = append(found, emission{text, severity, positions.Position(literal.Pos())})
				}
			}
			return true
		})
	}
	for _, file := range files {
		ast.Inspect(file, func(node ast.Node) bool {
			switch node := node.(type) {
			case *ast.CallExpr:
				for _, i := range takesCode[lastName(node.Fun)] {
					if i < len(node.Args) {
						note(node.Args[i], severities[lastName(node.Fun)])
					}
				}
			case *ast.KeyValueExpr:
				if strings.EqualFold(lastName(node.Key), "code") {
					note(node.Value, "")
				}
			case *ast.AssignStmt:
				for i, target := range node.Lhs {
					if strings.EqualFold(lastName(target), "code") && i < len(node.Rhs) {
						note(node.Rhs[i], "")
					}
				}
			case *ast.Field:
				if node.Tag != nil {
					if _, rest, tagged := strings.Cut(node.Tag.Value, ` code:"`); tagged {
						code, _, _ := strings.Cut(rest, `"`)
						found = append(found, emission{code, schema.Error, positions.Position(node.Pos())})
					}
				}
			}
			return true
		})
	}
	return found
}

// codeParameters gives, by function name, the places of parameters named code.
func codeParameters(files []*ast.File) map[string][]int {
	places := map[string][]int{}
	note := func(name string, signature *ast.FuncType) {
		i := 0
		for _, field := range signature.Params.List {
			for _, parameter := range field.Names {
				if parameter.Name == "code" {
					places[name] = append(places[name], i)
				}
				i++
			}
		}
	}
	for _, file := range files {
		ast.Inspect(file, func(node ast.Node) bool {
			switch node := node.(type) {
			case *ast.FuncDecl:
				note(node.Name.Name, node.Type)
			case *ast.AssignStmt:
				if closure, ok := node.Rhs[0].(*ast.FuncLit); ok {
					note(lastName(node.Lhs[0]), closure.Type)
				}
			}
			return true
		})
	}
	return places
}

func lastName(expression ast.Expr) string {
	switch expression := expression.(type) {
	case *ast.Ident:
		return expression.Name
	case *ast.SelectorExpr:
		return expression.Sel.Name
	}
	return ""
}

func productFiles(t *testing.T, positions *token.FileSet) []*ast.File {
	t.Helper()
	var files []*ast.File
	for _, folder := range []string{"cmd", "generator", "blueprints", "schema"} {
		_ = filepath.WalkDir(filepath.Join(moduleRoot, folder), func(path string, entry fs.DirEntry, err error) error {
			if err != nil {
				t.Fatal(err)
			}
			isRegistry := strings.HasPrefix(entry.Name(), "registry_") || strings.HasPrefix(entry.Name(), "failures_")
			if isRegistry || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
				return nil
			}
			file, err := parser.ParseFile(positions, path, nil, parser.SkipObjectResolution)
			if err != nil {
				t.Fatal(err)
			}
			files = append(files, file)
			return nil
		})
	}
	return files
}
