package edit

import (
	"errors"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"gopkg.in/yaml.v3"

	"github.com/eksgen/eksgen/schema"
	"github.com/eksgen/eksgen/schema/value"
)

// decoded is the library's own reading of a text, to check the editor's against. It is nil if there is none.
func decoded(text []byte) map[string]any {
	var data map[string]any
	if yaml.Unmarshal(text, &data) != nil {
		return nil
	}
	return data
}

func paths(spec *Spec, at schema.Path) []schema.Path {
	var all []schema.Path
	for _, key := range spec.Keys(at) {
		all = append(append(all, at.To(key)), paths(spec, at.To(key))...)
	}
	return all
}

// FuzzEdit sets, adds or deletes one key of any document. The editor may refuse,
// but must not panic, and must leave every other top-level key as the library reads it.
func FuzzEdit(f *testing.F) {
	for i, c := range cases {
		for operation := range uint8(3) {
			f.Add(c.text, uint8(i), operation, "v1.2 # é")
		}
	}
	f.Fuzz(func(t *testing.T, text string, pick, operation uint8, word string) {
		spec, err := Open([]byte(text))
		if err != nil || len(text) > 2000 || !utf8.ValidString(word) || len(spec.Keys(nil)) == 0 {
			return
		}
		if same, err := spec.Apply(); err != nil || string(same.Text) != text {
			t.Fatalf("with no change, got %q and %v", same.Text, err)
		}
		all := paths(spec, nil)
		at := all[int(pick)%len(all)]
		switch operation % 3 {
		case 0:
			spec.Set(at, value.Text(word))
		case 1:
			at = at.To(word, "k")
			spec.Set(at, value.Text(word))
		default:
			spec.Delete(at[:len(at)-1], at[len(at)-1:])
		}
		result, err := spec.Apply()
		if errors.Is(err, ErrUnsafe) {
			return
		}
		edited, err := Open(result.Text)
		if err != nil {
			t.Fatalf("%q does not parse: %v", result.Text, err)
		}
		if got, _ := edited.Text(at); edited.Has(at) != (operation%3 < 2) || edited.Has(at) && got != word {
			t.Fatalf("%q has %q at %s", result.Text, got, at)
		}
		before, after := decoded([]byte(text)), decoded(result.Text)
		if after == nil || !reflect.DeepEqual(before, decoded([]byte(text))) {
			return // the library refuses a tag, or the text holds a NaN
		}
		for key, old := range before {
			if key != at[0] && slices.Contains(spec.Keys(nil), key) && !reflect.DeepEqual(old, after[key]) {
				t.Fatalf("%q changed in %q", key, result.Text)
			}
		}
	})
}

// FuzzText writes any text into each kind of place, where it must arrive unchanged and never be refused.
func FuzzText(f *testing.F) {
	for _, word := range []string{"", "1.30", "null", "a: b", "'", "<<", "-", "---", "x\n\ty\u2028", "*a", "\uFEFF", "\x00", "0x1F", "2027-01-02"} {
		f.Add(word)
	}
	f.Fuzz(func(t *testing.T, word string) {
		const text = "plain: x # one\nsingle: 'x'\ndouble: \"x\"\nblank:\nflow: { a: x }\nblock:\n  a: x\n"
		if !utf8.ValidString(word) || len(word) > 100 {
			return
		}
		spec, err := Open([]byte(text))
		if err != nil {
			t.Fatal(err)
		}
		places := []schema.Path{{"plain"}, {"single"}, {"double"}, {"blank"}, {"flow", "a"}, {"flow", word}, {"block", word}}
		for _, at := range places {
			spec.Set(at, value.Text(word))
		}
		result, err := spec.Apply()
		if err != nil {
			t.Fatal(err)
		}
		for _, at := range places {
			got := decoded(result.Text)[at[0]]
			if inner, ok := got.(map[string]any); ok {
				got = inner[at[1]]
			}
			if got != word || !strings.Contains(string(result.Text), " # one\n") {
				t.Fatalf("%s is %q in %q", at, got, result.Text)
			}
		}
	})
}
