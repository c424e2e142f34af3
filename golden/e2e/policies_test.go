//go:build e2e

package e2e

import (
	"encoding/json"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"

	"github.com/eksgen/eksgen/blueprints"
	"github.com/eksgen/eksgen/generator"
	"github.com/eksgen/eksgen/golden/e2e/rig"
	"github.com/eksgen/eksgen/schema/value"
)

// policyLimits are AWS's default limits in characters, by resource type. A role's inline policies share theirs.
var policyLimits = map[string]int{
	"aws_iam_role":         2048,
	"aws_iam_role_policy":  10240,
	"aws_iam_policy":       6144,
	"aws_kms_key":          32768,
	"aws_s3_bucket_policy": 20480,
	"aws_sqs_queue_policy": 8192,
	"aws_vpc_endpoint":     20480,
}

func TestPoliciesNameRealActionsAndFit(t *testing.T) {
	t.Parallel()
	known := awsActions(t)
	if known.has("s3:GetObjects") || !known.has("kms:ReEncrypt*") {
		t.Fatal("the list of actions does not tell right from wrong")
	}
	kinds, actions := map[string]bool{}, map[string]bool{}
	for _, project := range resolvedProjects(t) {
		files, err := generator.Render(project)
		if err != nil {
			t.Fatal(err)
		}
		sizes := map[string]int{}
		for _, file := range files {
			for _, p := range policiesIn(t, file) {
				kinds[p.kind] = true
				if sizes[p.holder] += p.size; sizes[p.holder] > policyLimits[p.kind] {
					t.Errorf("%s: %s has %d characters of policy; the limit is %d", project.Spec.Project, p.holder, sizes[p.holder], policyLimits[p.kind])
				}
				sids := map[string]bool{}
				for _, statement := range p.Statement {
					if statement.Sid != "" && sids[statement.Sid] {
						t.Errorf("%s: %s repeats the Sid %s", project.Spec.Project, p.holder, statement.Sid)
					}
					sids[statement.Sid] = true
					for _, action := range slices.Concat(statement.Action, statement.NotAction) {
						actions[action] = true
					}
				}
			}
		}
	}
	for _, action := range value.Keys(actions) {
		if !known.has(action) {
			t.Errorf("AWS has no action %s", action)
		}
	}
	for _, kind := range []string{"aws_iam_role", "aws_iam_role_policy", "aws_iam_policy", "aws_kms_key", "aws_sqs_queue_policy"} {
		if !kinds[kind] {
			t.Errorf("no policy of an %s was found to check", kind)
		}
	}
	t.Logf("%d actions", len(actions))
}

// actionList holds lowercase action names by service.
type actionList map[string]struct{ Actions map[string]json.RawMessage }

// awsActions reads the copy of AWS's Service Authorization Reference that cfn-lint ships.
func awsActions(t *testing.T) actionList {
	found, _ := filepath.Glob(filepath.Join(rig.Tool(t, "cfn-lint"), "../../lib/python3.*/site-packages/cfnlint/data/AdditionalSpecs/Policies.json"))
	if len(found) == 0 {
		t.Fatal("cfn-lint has no Policies.json")
	}
	var list actionList
	text, err := os.ReadFile(found[0])
	if err == nil {
		err = json.Unmarshal(text, &list)
	}
	if err != nil {
		t.Fatal(err)
	}
	return list
}

func (l actionList) has(action string) bool {
	service, pattern, _ := strings.Cut(strings.ToLower(action), ":")
	for name := range l[service].Actions {
		if matched, _ := path.Match(pattern, name); matched {
			return true
		}
	}
	return action == "*"
}

type policy struct {
	Statement []struct {
		Sid               string
		Action, NotAction oneOrMany
	}
	kind, holder string
	size         int
}

type oneOrMany []string

func (o *oneOrMany) UnmarshalJSON(text []byte) error {
	if text[0] == '"' {
		text = slices.Concat([]byte("["), text, []byte("]"))
	}
	return json.Unmarshal(text, (*[]string)(o))
}

// policiesIn finds the policy documents among the arguments of a file's resources.
func policiesIn(t *testing.T, file blueprints.File) (policies []policy) {
	if path.Ext(file.Path) != ".tf" {
		return nil
	}
	parsed, problems := hclsyntax.ParseConfig(file.Body, file.Path, hcl.InitialPos)
	if problems.HasErrors() {
		t.Fatal(problems)
	}
	for _, block := range parsed.Body.(*hclsyntax.Body).Blocks {
		for name, argument := range block.Body.Attributes {
			if block.Type != "resource" || name != "policy" && name != "assume_role_policy" {
				continue
			}
			document := evaluatePolicy(t, file, argument.Expr)
			p := policy{kind: block.Labels[0], holder: block.Labels[1], size: len(document)}
			if role := block.Body.Attributes["role"]; role != nil {
				p.holder = string(role.Expr.Range().SliceBytes(file.Body))
			}
			p.holder = path.Dir(file.Path) + " " + p.kind + " " + p.holder
			if err := json.Unmarshal([]byte(document), &p); err != nil {
				t.Fatalf("%s: %v", p.holder, err)
			}
			if len(p.Statement) > 0 { // a registry's lifecycle rules are a "policy" too
				policies = append(policies, p)
			}
		}
	}
	return policies
}

// evaluatePolicy gives each reference a value as long as a key's ARN can be.
func evaluatePolicy(t *testing.T, file blueprints.File, expr hcl.Expression) string {
	const longestReference = 100
	var source strings.Builder
	next := expr.Range().Start.Byte
	references := expr.Variables()
	slices.SortFunc(references, func(a, b hcl.Traversal) int { return a.SourceRange().Start.Byte - b.SourceRange().Start.Byte })
	for _, reference := range references {
		source.Write(file.Body[next:reference.SourceRange().Start.Byte])
		source.WriteString(strconv.Quote(strings.Repeat("x", longestReference)))
		next = reference.SourceRange().End.Byte
	}
	source.Write(file.Body[next:expr.Range().End.Byte])
	closed, problems := hclsyntax.ParseExpression([]byte(source.String()), file.Path, hcl.InitialPos)
	if problems.HasErrors() {
		t.Fatal(problems)
	}
	document, problems := closed.Value(&hcl.EvalContext{Functions: map[string]function.Function{"jsonencode": stdlib.JSONEncodeFunc, "trimprefix": stdlib.TrimPrefixFunc}})
	if problems.HasErrors() {
		t.Fatal(problems)
	}
	return document.AsString()
}
