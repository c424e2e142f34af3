package golden_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"testing"

	"github.com/google/go-cmp/cmp"
	"gopkg.in/yaml.v3"

	"github.com/eksgen/eksgen/generator"
	"github.com/eksgen/eksgen/golden/specgen"
)

func TestAcceptedSpecsYieldSoundRoots(t *testing.T) {
	t.Parallel()
	const seeds = 60
	accepted := 0
	for seed := range uint64(seeds) {
		spec := specgen.Spec(seed)
		if _, found := generator.Validate(spec, today); found.HasErrors() {
			t.Logf("seed %d is refused: %+v", seed, found)
			continue
		}
		accepted++
		t.Run(fmt.Sprint(seed), func(t *testing.T) { checkRoots(t, generate(t, spec)) })
	}
	if accepted < seeds*3/4 {
		t.Errorf("only %d of %d specs were accepted, too few to show the property", accepted, seeds)
	}
}

func parseYAML(t *testing.T, text []byte) *yaml.Node {
	t.Helper()
	var document yaml.Node
	if err := yaml.Unmarshal(text, &document); err != nil {
		t.Fatal(err)
	}
	return &document
}

// encodeYAML writes block style, in which a blank value stays null.
func encodeYAML(t *testing.T, node *yaml.Node) []byte {
	var plain func(*yaml.Node)
	plain = func(node *yaml.Node) {
		node.Style &^= yaml.FlowStyle
		node.HeadComment, node.LineComment, node.FootComment = "", "", ""
		for _, child := range node.Content {
			plain(child)
		}
	}
	plain(node)
	return must[[]byte](t)(yaml.Marshal(node))
}

// shuffleKeys leaves the environments themselves in order, as that is the order of deployment.
func shuffleKeys(random *rand.Rand, node *yaml.Node, key string) {
	pairs := node.Content
	if node.Kind == yaml.MappingNode && key != "environments" {
		random.Shuffle(len(pairs)/2, func(i, j int) {
			pairs[2*i], pairs[2*i+1], pairs[2*j], pairs[2*j+1] = pairs[2*j], pairs[2*j+1], pairs[2*i], pairs[2*i+1]
		})
	}
	for i, child := range pairs {
		shuffleKeys(random, child, pairs[max(0, i-1)].Value)
	}
}

func TestKeyOrderChangesNothing(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(1, 2))
	for _, path := range specs(t) {
		spec := must[[]byte](t)(os.ReadFile(path))
		want, document := generate(t, spec), parseYAML(t, spec)
		for range 3 {
			shuffleKeys(random, document, "")
			if diff := cmp.Diff(want, generate(t, encodeYAML(t, document))); diff != "" {
				t.Errorf("%s:\n%s", path, diff)
			}
		}
	}
}

// FuzzCompile holds that any input is refused with a position, or yields sound roots.
func FuzzCompile(f *testing.F) {
	for seed := range uint64(4) {
		f.Add(specgen.Spec(seed))
	}
	f.Fuzz(func(t *testing.T, spec []byte) {
		_, found := generator.Validate(spec, today)
		for _, d := range found {
			if d.Line < 1 || d.Column < 1 || d.Message == "" || d.Fix == "" {
				t.Errorf("incomplete: %+v", d)
			}
		}
		if !found.HasErrors() {
			checkRoots(t, generate(t, spec))
		}
	})
}
