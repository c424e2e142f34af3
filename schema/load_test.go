package schema_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"golang.org/x/text/encoding/unicode"

	"github.com/eksgen/eksgen/schema"
	"github.com/eksgen/eksgen/schema/value"
)

const head = `version: 1
project: shop
defaults:
  account: "012345678901"
  region: eu-west-1
  kubernetes: "1.30"
  tags: { team: "a", cost: "1.10" }
  network: { nat: per-zone }
  node_pools:
    general: { instance_types: [m6i.large, m5.large], min: 2, max: 4, disk_gb: 80 }
  addons:
    coredns: { version: v1, config: { keep: 1, drop: 2 } }
  components:
    chart: { values: { keep: 1, drop: 2 } }
environments:
  dev:
`

// overrideLine is where the text given to dev starts.
const overrideLine = 17

func load(text string) (*schema.Environment, *schema.Source, schema.Diagnostics) {
	doc := schema.Parse(schema.FileName, []byte(text))
	if len(doc.Environments) == 0 {
		return nil, nil, doc.Source.Diagnostics
	}
	env, source := doc.Environment(doc.Environments[0])
	return env, source, schema.Combine(doc.Source.Diagnostics, source.Diagnostics)
}

func dev(overrides string) string {
	return head + "    " + strings.ReplaceAll(overrides, "\n", "\n    ") + "\n"
}

func mustLoad(t *testing.T, text string) (*schema.Environment, *schema.Source) {
	t.Helper()
	env, source, found := load(text)
	if len(found) > 0 {
		t.Fatalf("%+v", found)
	}
	return env, source
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateComparable(schema.CIDR{}), cmpopts.IgnoreUnexported(schema.Settings{})); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func TestMerging(t *testing.T) {
	env, _ := mustLoad(t, dev(`tags: { team: null, stage: dev }
network: { nat: }
node_pools: { general: { instance_types: [t3.large], disk_gb: null } }
addons: { coredns: { config: { drop: null, list: [null] } } }
components: { chart: { values: { drop: null } } }
buckets: { blank: , dropped: { enabled: false } }`))
	pool := env.NodePools["general"]
	equal(t, "maps merge, and null unsets a tag", env.Tags, map[string]string{"cost": "1.10", "stage": "dev"})
	equal(t, "null gives a field its default", []string{env.Network.NAT, fmt.Sprint(pool.DiskGB)}, []string{"single", "50"})
	equal(t, "lists replace", pool.InstanceTypes, []string{"t3.large"})
	equal(t, "the rest is inherited", *pool.Max, 4)
	equal(t, "null unsets config", env.Addons["coredns"].Config, value.Map{"keep": value.Int(1), "list": value.List{nil}})
	equal(t, "null reaches Helm", env.Components["chart"].Values, value.Map{"keep": value.Int(1), "drop": nil})
	equal(t, "entries", value.Keys(env.Buckets), []string{"blank"})

	env, _ = mustLoad(t, dev("node_pools: { general: }"))
	equal(t, "a blank entry keeps what it inherits", env.NodePools["general"].DiskGB, 80)
}

func TestEnvironmentsShareNothing(t *testing.T) {
	doc := schema.Parse(schema.FileName, []byte(dev("components: { chart: { values: { keep: 9 } } }")+"  b:\n  a:\n"))
	equal(t, "order", doc.Environments, []string{"dev", "b", "a"})
	doc.Environment("dev")
	env, _ := doc.Environment("a")
	equal(t, "value", env.Components["chart"].Values["keep"], value.Value(value.Int(1)))
}

func TestFreeFormScalars(t *testing.T) {
	env, _ := mustLoad(t, dev(`components: { chart: { values: { v: [012345678901, 012345670123, 0644, 0x1F, 1e3, 12345678901234567890, 0.5, True, "true", 2027-01-02, no] } } }`))
	equal(t, "values", env.Components["chart"].Values["v"], value.Value(value.List{
		value.Text("012345678901"), value.Text("012345670123"), value.Int(420), value.Int(31), value.Int(1000), value.Number("12345678901234567890"),
		value.Number("0.5"), value.Bool(true), value.Text("true"), value.Text("2027-01-02"), value.Text("no"),
	}))
}

func TestSpecsAsPeopleSaveThem(t *testing.T) {
	clean := dev("node_pools:\n  general:\n    min: 3\n    user_data: |\n      #!/bin/sh\n      echo größe")
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	if err != nil {
		t.Fatal(err)
	}
	want, _ := mustLoad(t, clean)
	for name, text := range map[string]string{
		"BOM":              "\ufeff" + clean,
		"UTF-16":           utf16,
		"CRLF":             strings.ReplaceAll(clean, "\n", "\r\n"),
		"unquoted numbers": strings.ReplaceAll(clean, `"`, ""),
		"quoted numbers":   strings.Replace(clean, "min: 3", `min: "3"`, 1),
		"markers":          "%YAML 1.1\n---\n" + clean + "...\n---\n",
		"YAML 1.2":         "# a comment\n%YAML 1.2\n---\n" + clean,
		"anchors":          strings.Replace(strings.Replace(clean, "general: {", "general: &pool {", 1), "min: 3", "min: 3\n        <<: [*pool]", 1),
	} {
		t.Run(name, func(t *testing.T) {
			got, _ := mustLoad(t, text)
			equal(t, "environment", got, want)
		})
	}
}

func TestFaults(t *testing.T) {
	laughs := "tags: { a0: &a0 [x, x, x, x, x, x, x, x, x, x]"
	for i := 1; i < 12; i++ {
		laughs += fmt.Sprintf(", a%d: &a%d [%s]", i, i, strings.Repeat(fmt.Sprintf("*a%d, ", i-1), 10))
	}
	var many strings.Builder
	for i := range schema.MaxEnvironments {
		fmt.Fprintf(&many, "  e%d:\n", i)
	}
	for name, c := range map[string]struct {
		text, code, says string
		line             int
	}{
		"typo":               {dev("regoin: x"), "unknown-key", `"region"`, overrideLine},
		"typo of a required": {dev("node_pools: { new: { instance_type: [a], min: 1, max: 1 } }"), "unknown-key", `"instance_types"`, overrideLine},
		"misplaced":          {head + "region: x\n", "unknown-key", "under defaults", overrideLine},
		"fraction":           {dev("node_pools: { general: { min: 2.7 } }"), "invalid-value", "whole number", overrideLine},
		"scalar for a list":  {dev("ignore: x"), "invalid-value", "must be a list", overrideLine},
		"empty item":         {dev("ignore: [null]"), "invalid-value", "is empty", overrideLine},
		"host bits":          {dev("network: { cidr: 10.0.1.0/16 }"), "invalid-cidr", "10.0.0.0/16", overrideLine},
		"custom tag":         {dev("region: !Ref Region"), "invalid-value", "!Ref", overrideLine},
		"infinity":           {dev("components: { chart: { values: { a: .inf } } }"), "invalid-value", "JSON", overrideLine},
		"unset requirement":  {dev("region:"), "missing-key", "region is required", overrideLine},
		"repeat":             {dev("region: a\nregion: b"), "duplicate-key", "line 17", overrideLine + 1},
		"tab":                {head + "\tregion: x\n", "invalid-yaml", "tab", overrideLine},
		"second document":    {head + "---\nproject: other\n", "invalid-yaml", "second YAML document", overrideLine},
		"conflict":           {head + "<<<<<<< HEAD\n  a:\n=======\n  b:\n>>>>>>> other\n", "invalid-yaml", "conflict", overrideLine},
		"Latin-1":            {dev("region: gr\xf6\xdfe"), "invalid-yaml", "UTF-8", overrideLine},
		"indentation":        {dev("addons:\n  a:\n\n  # b\n b:\n  c:"), "invalid-yaml", "indentation", overrideLine + 4},
		"bare reference":     {dev("tags: { a: ${eksgen:env} }\nregion: x"), "invalid-yaml", "quote any value", overrideLine},
		"unknown anchor":     {dev("region: x\ntags: *none\nprotect: true"), "invalid-yaml", "Define the anchor", overrideLine + 1},
		"control character":  {dev("region: \x1b"), "invalid-yaml", "unprintable", overrideLine},
		"key too high":       {dev("vpc: vpc-1a2b3c4d"), "unknown-key", "under network", overrideLine},
		"key too low":        {dev("engine: tofu"), "unknown-key", "to the top level", overrideLine},
		"patch version":      {dev("kubernetes: v1.36.2"), "invalid-value", "Write 1.36.", overrideLine},
		"bare address":       {dev("cluster: { public_cidrs: [81.2.69.160] }"), "invalid-cidr", "81.2.69.160/32", overrideLine},
		"negative size":      {dev("node_pools: { general: { min: -1 } }"), "pool-size", "0 or more", overrideLine},
		"no disk":            {dev("node_pools: { general: { disk_gb: 0 } }"), "disk-too-small", "as low as 0", overrideLine},
		"misspelt drop":      {dev("node_pools: { genral: { enabled: false } }"), "nothing-dropped", `"general"`, overrideLine},
		"long list":          {dev("ignore: [" + strings.Repeat("a, ", schema.MaxItems+1) + "]"), "spec-too-large", "items", overrideLine},
		"alias in itself":    {dev("tags: &t { a: *t }"), "invalid-yaml", "*t", overrideLine},
		"path as a name":     {head + "  ../up:\n", "invalid-name", "../up", overrideLine},
		"empty":              {"# nothing\n", "missing-key", "empty", 1},
		"alias explosion":    {dev(laughs + " }"), "spec-too-large", "aliases", overrideLine},
		"depth":              {dev("tags: " + strings.Repeat("[", 100) + strings.Repeat("]", 100)), "spec-too-large", "deep", overrideLine},
		"size":               {head + strings.Repeat("#", schema.MaxBytes), "spec-too-large", "bytes", 1},
		"environments":       {head + many.String(), "spec-too-large", "environments", overrideLine - 1},
	} {
		t.Run(name, func(t *testing.T) {
			_, _, found := load(c.text)
			if len(found) != 1 || found[0].Code != c.code || found[0].Line != c.line || !strings.Contains(found[0].Message+found[0].Fix, c.says) {
				t.Errorf("got %+v\nwant one %s on line %d that says %s", found, c.code, c.line, c.says)
			}
		})
	}
}

func TestEachKindOfValueHasItsOwnFix(t *testing.T) {
	_, _, found := load(dev(`account: 1
kubernetes: latest
network: { cidr: x }
node_pools: { general: { taints: [x], max_unavailable: 0 } }
components: { chart: { timeout: x, ready: [x] } }`))
	fixes := map[string]bool{}
	for _, d := range found {
		fixes[d.Fix] = true
	}
	equal(t, "distinct fixes", len(fixes), 7)
}

func TestLocate(t *testing.T) {
	_, source := mustLoad(t, dev(`tags: { größe: x, team: y }
node_pools: { general: { instance_types: [t3.large], disk_gb: } }`))
	general := schema.Path{"node_pools", "general"}
	for _, c := range []struct {
		path schema.Path
		want schema.Position
	}{
		{schema.Path{"region"}, schema.Position{Line: 5, Column: 11, Written: true}},
		{schema.Path{"tags", "team"}, schema.Position{Line: 17, Column: 29, Written: true, Override: true}},
		{general.To("min"), schema.Position{Line: 10, Column: 60, Written: true}},
		{general.To("disk_gb"), schema.Position{Line: 18, Column: 58, Override: true}},
		{general.To("instance_types").Item(1), schema.Position{Line: 18, Column: 30, Override: true}},
		{general.To("os"), schema.Position{Line: 18, Column: 19, Override: true}},
	} {
		equal(t, c.path.String(), source.Locate(c.path), c.want)
	}

	_, source = mustLoad(t, dev("network:"))
	equal(t, "below an unset key", source.Written(schema.Path{"network", "nat"}), false)
}

func TestAFaultInDefaultsIsReportedOnce(t *testing.T) {
	doc := schema.Parse(schema.FileName, []byte(strings.Replace(head, "min: 2", "min: two", 1)+"  prod:\n"))
	var lists []schema.Diagnostics
	for _, name := range doc.Environments {
		_, source := doc.Environment(name)
		lists = append(lists, source.Diagnostics)
	}
	found := schema.Combine(lists...)
	if len(found) != 1 {
		t.Fatalf("got %+v, want one finding", found)
	}
	equal(t, "environments", found[0].Environments, []string{"dev", "prod"})
}
