package tf_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"

	"github.com/eksgen/eksgen/blueprints/tf"
	"github.com/eksgen/eksgen/schema/value"
)

// evaluate renders an expression inside a block, and reads it back as the engine would.
func evaluate(t *testing.T, expr tf.Expr) cty.Value {
	t.Helper()
	text := tf.Render(tf.Body{tf.Nested("block", tf.Str("before", ""), tf.Attr("v", expr), tf.Str("after_it", ""))})
	if formatted := hclwrite.Format(text); string(formatted) != string(text) {
		t.Fatalf("not formatted:\n%s", cmp.Diff(string(formatted), string(text)))
	}
	file, diags := hclsyntax.ParseConfig(text, "test.tf", hcl.InitialPos)
	if diags.HasErrors() {
		t.Fatalf("%v in\n%s", diags, text)
	}
	got, diags := file.Body.(*hclsyntax.Body).Blocks[0].Body.Attributes["v"].Expr.Value(&hcl.EvalContext{
		Variables: map[string]cty.Value{"local": cty.ObjectVal(map[string]cty.Value{"late": cty.StringVal("LATE")})},
		Functions: map[string]function.Function{"coalesce": stdlib.CoalesceFunc},
	})
	if diags.HasErrors() {
		t.Fatalf("%v in\n%s", diags, text)
	}
	return got
}

func checkText(t *testing.T, text string) {
	t.Helper()
	late := new(tf.Root).File("a.tf").Local("late", tf.Text(""))
	whole := cty.StringVal(text)
	for name, c := range map[string]struct {
		expr tf.Expr
		want cty.Value
	}{
		"string":   {tf.Text(text), whole},
		"argument": {tf.Call("coalesce", tf.Text(text)), whole},
		"list":     {tf.Texts(text, text), cty.TupleVal([]cty.Value{whole, whole})},
		"object":   {tf.Object{tf.Str(text, text)}, cty.ObjectVal(map[string]cty.Value{text: whole})},
		"template": {tf.Template{tf.Text(text), late, tf.Text(text)}, cty.StringVal(text + "LATE" + text)},
	} {
		if got := evaluate(t, c.expr); !got.RawEquals(c.want) {
			t.Fatalf("%s: %q arrived as %#v", name, text, got)
		}
	}
}

func TestTextArrivesUnchanged(t *testing.T) {
	pieces := []string{"$", "%", "{", "}", "${", "%{", "$${", "~", "\n", "\n", "\r", "\t", " ", "  ", `"`, `\`, "EOT", "for", "null", "a", "é", "日本", "😀", "\u00a0", "\u2028", "\x00", "#", "<<"}
	random := rand.New(rand.NewPCG(1, 2))
	for _, piece := range pieces {
		checkText(t, piece)
	}
	for range 2500 {
		var text strings.Builder
		for range random.IntN(9) {
			text.WriteString(pieces[random.IntN(len(pieces))])
		}
		checkText(t, text.String())
		checkText(t, "a"+text.String()+"\n"+text.String()+"\n")
	}
}

func TestLayout(t *testing.T) {
	root := &tf.Root{Dir: "root"}
	file := root.File("main.tf")
	root.File("empty.tf")
	first := file.Resource("kind", "first", tf.Gap, tf.Str("name", "one"), tf.If(false, tf.Str("absent", "")), tf.Nested("empty"), tf.Gap)
	var lates tf.Lates = func(value.Late) tf.Expr { return first.ARN() }
	file.Resource("kind", "second",
		tf.Attr("data", lates.Expr(value.Map{"for": value.Late{}, "Sid": value.Number("1.50"), "a-b": nil, "list": value.Texts("x")})),
		tf.Comment("A reason."), tf.Str("script", "one\n  two\n"),
		tf.DependsOn("", first, nil, first))
	files, err := root.Files()
	if err != nil || len(files) != 1 || files[0].Path != "root/main.tf" {
		t.Fatalf("got %v, %v; want only root/main.tf", files, err)
	}
	want := `resource "kind" "first" {
  name = "one"

  empty {}
}

resource "kind" "second" {
  data = {
    Sid   = 1.50
    "a-b" = null
    "for" = kind.first.arn
    list  = ["x"]
  }

  # A reason.
  script = <<-EOT
    one
      two
  EOT

  depends_on = [kind.first]
}
`
	if diff := cmp.Diff(want, string(files[0].Body)); diff != "" {
		t.Error(diff)
	}
}

func TestAnAddressIsDeclaredOnce(t *testing.T) {
	root := new(tf.Root)
	root.File("a.tf").Resource("kind", "same")
	root.File("b.tf").Resource("kind", "same")
	if _, err := root.Files(); err == nil || !strings.Contains(err.Error(), "kind.same") {
		t.Errorf("got %v, want the address named", err)
	}
}
