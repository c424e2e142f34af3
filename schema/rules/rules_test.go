package rules_test

import (
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/eksgen/eksgen/generator"
	"github.com/eksgen/eksgen/schema"
)

func TestSupportDates(t *testing.T) {
	base := []byte(read(t, "testdata/base.yaml") + "    ignore: []\n")
	for _, c := range []struct{ day, code, says string }{
		{"2027-06-02", "", ""},
		{"2027-06-03", "support-ending", "$0.60"},
		{"2027-08-01", "support-ending", "2027-08-02"},
		{"2027-08-02", "extended-support", "$0.60"},
		{"2028-08-01", "extended-support", "2028-08-02"},
		{"2028-08-02", "end-of-support", "bump --k8s 1.37"},
	} {
		day, _ := time.Parse(time.DateOnly, c.day)
		_, found := generator.Validate(base, day)
		found = ownFindings(found)
		if c.code == "" && len(found) == 0 {
			continue
		}
		if len(found) != 1 || found[0].Code != c.code || found.HasErrors() || !strings.Contains(describe(found), c.says) {
			t.Errorf("on %s, want a warning %q that says %q, got:%s", c.day, c.code, c.says, describe(found))
		}
	}
}

func TestAFaultInDefaultsIsReportedOnce(t *testing.T) {
	base := read(t, "testdata/base.yaml") + "  test:\n    node_pools: { general: { min: 3 } }\n"
	for code, edit := range map[string][2]string{
		"pod-capacity":   {"m6i.large", "t3.micro"},
		"pool-size":      {"min: 2", "min: 5"},
		"no-admin":       {"cluster-admin", "edit"},
		"missing-addon":  {"vpc-cni: {", "vpc-cni: { enabled: false,"},
		"name-collision": {"  cluster:\n", "  cluster:\n    name: shop\n"},
	} {
		_, found := generator.Validate([]byte(strings.Replace(base, edit[0], edit[1], 1)), today)
		if own := withCode(found, code); len(own) != 1 || len(own[0].Environments) < 2 {
			t.Errorf("want one %s for several environments, got:%s", code, describe(found))
		}
	}
}

func TestUnrelatedFaultsAreReportedTogether(t *testing.T) {
	_, found := generator.Validate([]byte(read(t, "testdata/base.yaml")+`    protect: maybe
    network: { cidr: 10.0.0.0/15 }
    access: { ops: { role: view } }
    node_pools: { general: { instance_types: [t3.micro], disk_gb: 8, labels: { k8s.io/a: b } } }
    addons: { coredns: { version: latest } }
`), today)
	for _, code := range []string{"invalid-value", "invalid-cidr", "no-admin", "pod-capacity", "disk-too-small", "reserved-label", "unpinned-version"} {
		if len(withCode(found, code)) != 1 {
			t.Errorf("want one %s, got:%s", code, describe(found))
		}
	}
}

func TestIgnoreIsPerEnvironment(t *testing.T) {
	_, found := generator.Validate([]byte(read(t, "testdata/base.yaml")+"    ignore: [unused-max]\n"), today)
	if len(found) != 1 || !slices.Equal(found[0].Environments, []string{"prod"}) {
		t.Errorf("want the warning for prod alone, got:%s", describe(found))
	}
}

// The rules see models made from faulty specs, and must neither crash on one nor pass one that cannot be rendered.
func TestDamagedSpecs(t *testing.T) {
	base := read(t, "testdata/base.yaml")
	var specs []string
	for _, c := range readCases(t) {
		specs = append(specs, c.spec(base, "$2"))
	}
	goldens, _ := filepath.Glob(moduleRoot + "/golden/testdata/*/eksgen.yaml")
	for _, path := range goldens {
		specs = append(specs, slices.Repeat([]string{read(t, path)}, 10)...)
	}
	words := regexp.MustCompile(`"[^"\n]*"|\[[^\[\]\n]*\]|\{[^{}\n]*\}|[\w./-]+`)
	damage := []string{"null", `""`, "[]", "{}", "[null]", "[{}]", "0", "-1", "2147483647", "x", "é", `"${eksgen:vpc.id}"`, "true", "image", "env"}
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		spec := specs[random.IntN(len(specs))]
		places := words.FindAllStringIndex(spec, -1)
		// The end of a case is what sets it apart.
		at := places[len(places)-1-random.IntN(1+random.IntN(len(places)))]
		spec = spec[:at[0]] + damage[random.IntN(len(damage))] + spec[at[1]:]
		project, found := generator.Validate([]byte(spec), today)
		if found.HasErrors() {
			continue
		}
		if _, err := generator.Render(project); err != nil {
			t.Errorf("%v\n%s", err, spec)
		}
	}
}

func TestAnUnrelatedFaultHidesNoOther(t *testing.T) {
	spec := read(t, "testdata/base.yaml") + `    node_pools: { general: { instance_types: [t3.micro], disk_gb: many } }
    components: { api: { needs: [nothing] } }
`
	_, found := generator.Validate([]byte(spec), today)
	for _, code := range []string{"invalid-value", "unknown-reference", "pod-capacity"} {
		if len(withCode(found, code)) != 1 {
			t.Errorf("want one %s, got:%s", code, describe(found))
		}
	}
}

func TestAMisspeltSectionIsOneError(t *testing.T) {
	spec := read(t, "testdata/base.yaml") + `    buckets: { media: }
    components: { api: { pool: general, permissions: { buckets: { media: read } }, app: { image: "example.com/api:1.0" } } }
`
	for _, key := range []string{"defaults", "addons", "node_pools", "buckets"} {
		_, found := generator.Validate([]byte(strings.Replace(spec, key+":", strings.TrimSuffix(key, "s")+":", 1)), today)
		found = slices.DeleteFunc(found, func(d schema.Diagnostic) bool { return d.Severity != schema.Error })
		if len(found) != 1 || found[0].Code != "unknown-key" {
			t.Errorf("%s: want one unknown-key, got:%s", key, describe(found))
		}
	}
}
