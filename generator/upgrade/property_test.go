package upgrade

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"gopkg.in/yaml.v3"

	"github.com/eksgen/eksgen/schema/catalog"
)

// writer spells data as YAML, in a random mix of the styles that people use.
type writer struct {
	*rand.Rand
	step     int
	comments int
	anchors  []anchor
}

type anchor struct {
	name string
	data any
}

type mapping = map[string]any

func (w *writer) oneIn(n int) bool { return w.IntN(n) == 0 }

func (w *writer) comment() string {
	if !w.oneIn(4) {
		return ""
	}
	w.comments++
	return fmt.Sprintf(" # note %d: é, {x}", w.comments)
}

func (w *writer) document(data mapping) string {
	w.step = 2 + 2*w.IntN(2)
	text := strings.TrimPrefix(w.block(data, nil, 0), "\n") + "\n"
	if w.oneIn(4) {
		text = "---\n" + text + "...\n"
	}
	if w.oneIn(4) {
		text = strings.TrimSuffix(text, "\n")
	}
	if w.oneIn(3) {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	if w.oneIn(4) {
		text = "\uFEFF" + text
	}
	return text
}

// keys orders a mapping at random, with a merge key in place of what base gives.
func (w *writer) keys(data mapping, base *anchor) []string {
	var keys []string
	for key, item := range data {
		if base == nil {
			keys = append(keys, key)
		} else if inherited, has := base.data.(mapping)[key]; !has || !cmp.Equal(inherited, item) {
			keys = append(keys, key)
		}
	}
	slices.Sort(keys)
	w.Shuffle(len(keys), func(i, j int) { keys[i], keys[j] = keys[j], keys[i] })
	return keys
}

func (w *writer) block(data mapping, base *anchor, indent int) string {
	var text strings.Builder
	line := "\n" + strings.Repeat(" ", indent)
	if base != nil {
		text.WriteString(line + "<<: *" + base.name + w.comment())
	}
	for _, key := range w.keys(data, base) {
		if comment := w.comment(); comment != "" {
			text.WriteString(line + comment[1:])
		}
		text.WriteString(line + key + ":" + w.value(data[key], indent, false))
	}
	return text.String()
}

func (w *writer) flow(data mapping, base *anchor, indent int) string {
	var entries []string
	if base != nil {
		entries = append(entries, "<<: *"+base.name)
	}
	for _, key := range w.keys(data, base) {
		entries = append(entries, key+":"+w.value(data[key], indent+w.step, true))
	}
	if !w.oneIn(4) {
		return " { " + strings.Join(entries, ", ") + " }"
	}
	text, line := " {", "\n"+strings.Repeat(" ", indent+w.step)
	for i, entry := range entries {
		if text += line + entry; i < len(entries)-1 || w.oneIn(2) {
			text += ","
		}
		text += w.comment()
	}
	return text + line + "}"
}

func (w *writer) value(data any, indent int, inFlow bool) string {
	trailer := func() string {
		if inFlow {
			return ""
		}
		return w.comment()
	}
	fields, isMapping := data.(mapping)
	var base *anchor
	for _, earlier := range w.anchors {
		if cmp.Equal(earlier.data, data) && !w.oneIn(4) {
			return " *" + earlier.name + trailer()
		}
		if merged, ok := earlier.data.(mapping); ok && isMapping && len(merged) > 0 && covers(fields, merged) && !w.oneIn(3) {
			base = &earlier
		}
	}
	var name, text string
	if data != nil && w.oneIn(3) {
		name = fmt.Sprint("a", w.Uint32())
		text = " &" + name
	}
	switch {
	case data == nil:
		text += []string{" ", " ~", " null", " {}"}[w.IntN(4)] + trailer()
	case isMapping && (inFlow || len(fields) == 0 || w.oneIn(3)):
		text += w.flow(fields, base, indent) + trailer()
	case isMapping:
		text += w.comment() + w.block(fields, base, indent+w.step)
	default:
		quote := []string{"", "'", `"`}[w.IntN(3)]
		text += " " + quote + fmt.Sprint(data) + quote + trailer()
	}
	if name != "" {
		w.anchors = append(w.anchors, anchor{name, data})
	}
	return text
}

func covers(fields, merged mapping) bool {
	for key := range merged {
		if _, has := fields[key]; !has {
			return false
		}
	}
	return true
}

var stages = []string{"dev", "staging", "prod"}

// randomSpec is at Kubernetes 1.32. Its tags repeat its pins, so that they come to share anchors that must not follow.
func randomSpec(seed uint64) string {
	w := &writer{Rand: rand.New(rand.NewPCG(seed, 1))}
	const proxy, dns = "v1.32.13-eksbuild.65", "v1.11.4-eksbuild.53"
	environments := mapping{}
	for _, name := range stages {
		own := mapping{}
		for _, override := range []mapping{
			{"kubernetes": "1.32"},
			{"tags": mapping{"dns": dns}},
			{"addons": mapping{"coredns": nil}},
			{"addons": mapping{"coredns": mapping{"version": dns}, "kube-proxy": mapping{"version": proxy}}},
			{"addons": mapping{"snapshot-controller": mapping{"version": "v8.5.0-eksbuild.3"}}},
			{"addons": mapping{"aws-ebs-csi-driver": mapping{"enabled": "false"}}},
			{"components": mapping{"eck-operator": mapping{"version": "3.3.2"}}},
		} {
			if w.oneIn(3) {
				own = overlay(own, override)
			}
		}
		if environments[name] = own; len(own) == 0 {
			environments[name] = nil
		}
	}
	return w.document(mapping{"version": "1", "project": "shop", "environments": environments, "defaults": mapping{
		"account": "123456789012", "region": "eu-west-1", "kubernetes": "1.32",
		"node_pools": mapping{"general": mapping{"min": "2", "max": "2"}},
		"tags":       mapping{"k8s": "1.32", "proxy": proxy, "équipe": "données"},
		"addons": mapping{
			"kube-proxy": mapping{"version": proxy}, "coredns": mapping{"version": dns},
			"aws-ebs-csi-driver": mapping{"version": "v1.65.0-eksbuild.2", "identity": "irsa"},
		},
	}})
}

func overlay(base, over mapping) mapping {
	merged := mapping{}
	for _, layer := range []mapping{base, over} {
		for key, item := range layer {
			inner, isMapping := item.(mapping)
			if below, ok := merged[key].(mapping); ok && (isMapping || item == nil) {
				item = overlay(below, inner)
			}
			merged[key] = item
		}
	}
	return merged
}

// meaning reads a spec with the YAML library alone, as "environment path" to value, so that it shares nothing with the editor.
func meaning(t *testing.T, text string) map[string]string {
	t.Helper()
	var top mapping
	if err := yaml.Unmarshal([]byte(text), &top); err != nil {
		t.Fatalf("%v in\n%s", err, text)
	}
	leaves := map[string]string{"project": fmt.Sprint(top["project"])}
	var flatten func(at string, data any)
	flatten = func(at string, data any) {
		fields, isMapping := data.(mapping)
		if !isMapping {
			leaves[at] = fmt.Sprint(data)
		}
		for key, item := range fields {
			flatten(at+"."+key, item)
		}
	}
	for name, block := range top["environments"].(mapping) {
		own, _ := block.(mapping)
		for key, item := range own {
			if item == nil {
				t.Fatalf("%s of %s is blank, which drops what it inherits, in\n%s", key, name, text)
			}
		}
		merged := overlay(top["defaults"].(mapping), own)
		for name, addon := range merged["addons"].(mapping) {
			if fmt.Sprint(addon.(mapping)["enabled"]) == "false" {
				merged["addons"] = overlay(merged["addons"].(mapping), nil)
				delete(merged["addons"].(mapping), name)
			}
		}
		flatten(name, merged)
	}
	return leaves
}

// checkEdit expects the same comments, the same line ends, and no change of meaning but the moves that were announced.
func checkEdit(t *testing.T, before string, outcome *Outcome, err error) string {
	t.Helper()
	if err != nil {
		t.Fatalf("%v in\n%s", err, before)
	}
	after, want := string(outcome.Spec), meaning(t, before)
	for _, move := range outcome.Moves {
		if catalog.Older(move.To, move.From) {
			t.Errorf("%s was lowered", move.Subject)
		}
		at := "components." + move.Subject + ".version"
		if move.Subject == "kubernetes" {
			at = move.Subject
		} else if catalog.Addons()[move.Subject] != nil {
			at = "addons." + move.Subject + ".version"
		}
		for _, environment := range move.Environments {
			want[environment+"."+at] = move.To
		}
	}
	comments := regexp.MustCompile(`# note[^\r\n]*`)
	layout := func(text string) []any {
		return []any{comments.FindAllString(text, -1), strings.HasPrefix(text, "\uFEFF"), strings.HasSuffix(text, "\n"), strings.Count(text, "\r\n") == strings.Count(text, "\n")}
	}
	if diff := cmp.Diff(want, meaning(t, after)) + cmp.Diff(layout(before), layout(after)); diff != "" {
		t.Fatalf("(-want +got):\n%s\nbefore:\n%s\nafter:\n%s", diff, before, after)
	}
	return after
}

func eachSeed(t *testing.T, test func(*testing.T, string, *rand.Rand)) {
	for seed := range uint64(100) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) { test(t, randomSpec(seed), rand.New(rand.NewPCG(seed, 2))) })
	}
}

func TestBumpChangesNothingElse(t *testing.T) {
	eachSeed(t, func(t *testing.T, text string, random *rand.Rand) {
		outcome, err := Bump{To: 33, Market: Offline()}.Apply([]byte(text))
		atOnce := checkEdit(t, text, outcome, err)
		for _, i := range random.Perm(len(stages)) {
			outcome, err := Bump{To: 33, Environments: stages[i : i+1], Market: Offline()}.Apply([]byte(text))
			text = checkEdit(t, text, outcome, err)
			for _, move := range outcome.Moves {
				if len(move.Environments) > 0 && !slices.Equal(move.Environments, stages[i:i+1]) {
					t.Errorf("bumping %s moved %v", stages[i], move)
				}
			}
		}
		if diff := cmp.Diff(meaning(t, atOnce), meaning(t, text)); diff != "" {
			t.Errorf("(-at once +in stages):\n%s", diff)
		}
		p, err := open([]byte(text))
		if err != nil {
			t.Fatal(err)
		}
		for _, e := range p.environments {
			if e.Kubernetes != 33 || p.Has(blockOf(e).To(kubernetes...)) && !strings.Contains(text, "*") {
				t.Errorf("%s was not folded back in\n%s", e.Name, text)
			}
		}
		if again, err := (Bump{To: 33, Market: Offline()}).Apply([]byte(text)); err != nil || string(again.Spec) != text {
			t.Errorf("a second bump changed the spec, or failed: %v", err)
		}
	})
}

func TestAddChangesNothingElse(t *testing.T) {
	eachSeed(t, func(t *testing.T, text string, random *rand.Rand) {
		for range 2 {
			name := []string{"metrics-server", "snapshot-controller", "aws-efs-csi-driver", "traefik", "eck-operator"}[random.IntN(5)]
			request := Add{Names: []string{name}, Market: Offline()}
			asked := stages
			if i := random.IntN(4); i < len(stages) {
				request.Environments, asked = stages[i:i+1], stages[i:i+1]
			}
			outcome, err := request.Apply([]byte(text))
			text = checkEdit(t, text, outcome, err)
			for _, move := range outcome.Moves {
				if slices.ContainsFunc(move.Environments, func(e string) bool { return !slices.Contains(asked, e) }) {
					t.Errorf("adding to %v gave %v", asked, move)
				}
			}
			leaves := meaning(t, text)
			for _, environment := range asked {
				if leaves[environment+".addons."+name+".version"]+leaves[environment+".components."+name+".version"] == "" {
					t.Errorf("%s lacks %s in\n%s", environment, name, text)
				}
			}
		}
	})
}
