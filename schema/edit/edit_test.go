package edit

import (
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/eksgen/eksgen/schema"
	"github.com/eksgen/eksgen/schema/value"
)

// run applies steps such as "a.b=text" (set), "a.b?text" (hold) and "-a/b.c" (delete b.c below a).
func run(text, steps string) (Result, error) {
	spec, err := Open([]byte(text))
	if err != nil {
		return Result{}, err
	}
	path := func(dotted string) schema.Path {
		return strings.FieldsFunc(dotted, func(r rune) bool { return r == '.' })
	}
	for step := range strings.FieldsSeq(steps) {
		if at, text, ok := strings.Cut(step, "="); ok {
			spec.Set(path(at), value.Text(text))
		} else if at, text, ok := strings.Cut(step, "?"); ok {
			spec.Hold(path(at), value.Text(text))
		} else {
			base, below, _ := strings.Cut(step[1:], "/")
			spec.Delete(path(base), path(below))
		}
	}
	return spec.Apply()
}

var cases = []struct{ name, text, steps, want string }{
	{"quoting stays", "a: 1.31 # c\nb: '1.31'\nc:   \"1.31\"\nd: !!str 1.31\n", "a=1.40 b=1.40 c=1.40 d=1.40", "a: 1.40 # c\nb: '1.40'\nc:   \"1.40\"\nd: !!str 1.40\n"},
	{"text that needs quotes", "a: x\nb: { c: x }\n", "a=true b.c=x,y", "a: \"true\"\nb: { c: \"x,y\" }\n"},
	{"after non-ASCII text", "a: { é😀: \"ü # \\\" \", v: old } # ß\n", "a.v=new", "a: { é😀: \"ü # \\\" \", v: new } # ß\n"},
	{"line separator in a comment", "# a\u2028# b\nv: old\n", "v=new", "# a\u2028# b\nv: new\n"},
	{"byte order mark", "\uFEFFv: old\n", "v=new", "\uFEFFv: new\n"},
	{"document markers", "%YAML 1.1\n---\nv: old\n...\n---\n", "v=new w=x", "%YAML 1.1\n---\nv: new\nw: x\n...\n---\n"},
	{"value on the next line", "v: # c\n  old\nw: >- # d\n  old\n", "v=new w=new", "v: # c\n  new\nw: new # d\n"},
	{"blank entry", "e:\n    dev: # c\n    prod:\n", "e.dev.k=1.32 e.dev.addons.dns.version=v1", "e:\n    dev: # c\n        k: \"1.32\"\n        addons:\n            dns: { version: v1 }\n    prod:\n"},
	{"null entries", "a: ~ # c\nb: null\n", "a.x.y=z b.x=y", "a: # c\n  x: { y: z }\nb: { x: y }\n"},
	{"blanks in flow", "e: { a, b: , c: {} }\n", "e.a.k=v e.b.k=v e.c.k=v", "e: { a: { k: v }, b: { k: v } , c: { k: v } }\n"},
	{"alignment", "a:\n  dns:        { v: x }\n  kube-proxy: { v: x }\n", "a.ebs.v=y", "a:\n  dns:        { v: x }\n  kube-proxy: { v: x }\n  ebs:        { v: y }\n"},
	{"comments keep their owners", "a:\n  b:\n    c: 1 # c\n    # d: 2\n\n# next\nz: 1\n", "a.n=x", "a:\n  b:\n    c: 1 # c\n    # d: 2\n  n: x\n\n# next\nz: 1\n"},
	{"after a script", "a:\n  s: |\n    # x\n    y\nb:\n  s: |+\n    y\n\nc: 1\n", "a.n=x b.n=x", "a:\n  s: |\n    # x\n    y\n  n: x\nb:\n  n: x\n  s: |+\n    y\n\nc: 1\n"},
	{"after a list", "a:\n  l:\n  - x\n  -\n", "a.n=x", "a:\n  l:\n  - x\n  -\n  n: x\n"},
	{"flow over lines", "a: {\n  b: 1 # c\n}\nd: {\n  e: 1,\n}\n", "a.n=x d.n=x", "a: {\n  b: 1, # c\n  n: x\n}\nd: {\n  e: 1,\n  n: x,\n}\n"},
	{"delete prunes", "e:\n  dev:\n    k: x # why\n    addons:\n      dns: { v: x }\n  prod: { k: x }\n", "-e.dev/k -e.dev/addons.dns.v -e.prod/k", "e:\n  dev:\n    # why\n  prod: {}\n"},
	{"delete in flow", "a: { b: 1, c: 2, d: 3, e: 4 }\n", "-a/b -a/d -a/e", "a: { c: 2 }\n"},
	{"delete in flow over lines", "a: {\n  b: 1, # c\n  d: 2,\n  e: 3 # f\n}\n", "-a/b", "a: {\n  # c\n  d: 2,\n  e: 3 # f\n}\n"},
	{"emptied anchor", "a: &a\n  k: x\nb: { <<: *a }\n", "-a/k -b/k", "a: &a {}\nb: { <<: *a }\n"},
	{"anchor that all follow", "a: &v old\nb: *v\n", "a=new b=new", "a: &v new\nb: *v\n"},
	{"anchor that one does not follow", "a: &v old\nb: [*v]\nc: *v\n", "a=new c=new", "a: &v new\nb: [old]\nc: *v\n"},
	{"alias alone", "a: &v old\nb: *v # c\n", "b=new", "a: &v old\nb: new # c\n"},
	{"through an alias", "a: &a { k: x, l: y }\nb: *a # c\n", "b.k=z", "a: &a { k: x, l: y }\nb: # c\n  <<: *a\n  k: z\n"},
	{"through a merge key", "a: &a { m: { k: x, l: &l [y] } }\nb:\n  <<: *a\n", "b.m.k=z", "a: &a { m: { k: x, l: &l [y] } }\nb:\n  <<: *a\n  m: { k: z, l: *l }\n"},
	{"held from a new key", "a: &a\n  l: y\nb: { <<: *a }\nc:\n", "a.k=new a.m.v=new b.k?old b.m.v?old c.k?old", "a: &a\n  l: y\n  k: new\n  m: { v: new }\nb: { <<: *a, k: old, m: {} }\nc:\n"},
	{"detached from a new key", "a: &a\n  l: y\nb:\n  <<: *a\n  m: z\n", "a.k=new", "a: &a\n  l: y\n  k: new\nb:\n  m: z\n  l: y\n"},
	{"deleted anchor", "a: { k: &k x, l: y }\nb: *k\n", "-a/k", "a: { l: y }\nb: x\n"},
}

func TestEdits(t *testing.T) {
	endings := map[string]func(string) string{
		"LF":               func(text string) string { return text },
		"CRLF":             func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") },
		"no final newline": func(text string) string { return strings.TrimSuffix(text, "\n") },
	}
	for _, c := range cases {
		for name, spell := range endings {
			t.Run(c.name+"/"+name, func(t *testing.T) {
				got, err := run(spell(c.text), c.steps)
				if err != nil {
					t.Fatal(err)
				}
				if diff := cmp.Diff(spell(c.want), string(got.Text)); diff != "" {
					t.Errorf("(-want +got):\n%s", diff)
				}
			})
		}
	}
}

func TestDetachedAliasesAreReported(t *testing.T) {
	got, err := run("a: &v old\nb: *v\nc: *v\n", "a=new b=new")
	if err != nil || !cmp.Equal(got.Detached, []int{3}) {
		t.Errorf("got lines %v and %v, want line 3", got.Detached, err)
	}
}

func TestRefusals(t *testing.T) {
	for text, want := range map[string]string{
		"\xff\xfea\x00:\x00": "UTF-8",
		"a: 1\na: 2\n":       "line 2",
		"a: &a [*a]\n":       "inside the value",
		"l: [&p k: v]\nb: *p\nc:\n  ? k\n  : v\n  ? a\n": ErrUnsafe.Error(),
	} {
		if _, err := run(text, "c.a.x=new"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestNoKeyOfARealSpecIsRefused(t *testing.T) {
	text, err := os.ReadFile("../../golden/testdata/company/eksgen.yaml")
	if err != nil {
		t.Fatal(err)
	}
	whole, err := Open(text)
	if err != nil {
		t.Fatal(err)
	}
	for _, at := range paths(whole, nil) {
		for name, change := range map[string]func(*Spec){
			"set":    func(s *Spec) { s.Set(at, value.Text("x")) },
			"insert": func(s *Spec) { s.Set(at.To("new", "key"), value.Text("x")) },
			"delete": func(s *Spec) { s.Delete(nil, at) },
		} {
			spec := *whole
			change(&spec)
			if _, err := spec.Apply(); err != nil {
				t.Errorf("%s at %s: %v", name, at, err)
			}
		}
	}
}
