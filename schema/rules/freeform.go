package rules

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/eksgen/eksgen/schema"
	"github.com/eksgen/eksgen/schema/model"
	"github.com/eksgen/eksgen/schema/value"
)

var (
	isVersionKey  = pattern(`(?i).*(?:tag|version)`)
	hasAccessKey  = pattern(`(?s).*\bA[KS]IA[A-Z2-7]{16}\b.*`)
	hasPrivateKey = pattern(`(?s).*-----BEGIN [A-Z ]*PRIVATE KEY-----.*`)
)

// walk visits v and all below it, in key order. The path is reused between visits.
func walk(v value.Value, at schema.Path, visit func(at schema.Path, v value.Value)) {
	var descend func(v value.Value, at schema.Path)
	descend = func(v value.Value, at schema.Path) {
		visit(at, v)
		switch v := v.(type) {
		case value.Map:
			for _, key := range value.Keys(v) {
				descend(v[key], append(at, key))
			}
		case value.List:
			for i, item := range v {
				descend(item, append(at, strconv.Itoa(i)))
			}
		}
	}
	descend(v, slices.Grow(slices.Clone(at), 8))
}

// firstNonText returns the first key whose value is a number, a boolean or a collection, or nothing.
func firstNonText(m value.Map) string {
	for _, key := range value.Keys(m) {
		if kind := jsonType(m[key]); kind != "string" && kind != "null" {
			return key
		}
	}
	return ""
}

// checkFreeForm looks through the data that eksgen passes on without knowing its meaning.
func checkFreeForm(e *model.Environment) {
	check := func(at schema.Path, data value.Map) {
		if len(data) == 0 {
			return
		}
		walk(data, at, func(at schema.Path, v value.Value) {
			switch v := v.(type) {
			case value.Text:
				checkTruthWord(e, at, string(v))
				checkCredential(e, at, string(v))
			case value.Number:
				checkLostZero(e, at, string(v))
			}
		})
	}
	for _, p := range e.Pools {
		check(p.Path.To("kubelet"), p.Spec.Kubelet)
		check(p.Path.To("karpenter", "node_pool"), p.Spec.Karpenter.NodePool)
		check(p.Path.To("karpenter", "node_class"), p.Spec.Karpenter.NodeClass)
		if p.Karpenter {
			checkNodePoolAdditions(e, p)
		}
		checkCredential(e, p.Path.To("user_data"), p.Spec.UserData)
	}
	for _, a := range e.Addons {
		check(a.Path.To("config"), a.Spec.Config)
	}
	for _, c := range e.Components {
		check(c.Path.To("values"), c.Spec.Values)
		for i, manifest := range c.Spec.Manifests {
			at := c.Path.To("manifests").Item(i)
			if manifest.Text("kind") == "Secret" && (manifest["data"] != nil || manifest["stringData"] != nil) {
				e.Source.Warn("secret-in-spec", at, "This Secret's contents would be copied into the output, every plan and the state.", secretFix)
				continue
			}
			check(at, manifest)
		}
		if app := c.Spec.App; app != nil {
			for _, key := range value.Keys(app.Env) {
				checkCredential(e, c.Path.To("app", "env", key), app.Env[key])
			}
		}
	}
}

const secretFix = "Use an identity for AWS, and Vault or external-secrets for anything else. Revoke it if it was committed."

func checkCredential(e *model.Environment, at schema.Path, text string) {
	if strings.Contains(text, "IA") && hasAccessKey(text) || strings.Contains(text, "PRIVATE KEY") && hasPrivateKey(text) {
		e.Source.Warn("secret-in-spec", at, at.String()+" seems to hold a key, which would be copied into the output, every plan and the state.", secretFix)
	}
}

// checkTruthWord finds the words that Helm's own files, being YAML 1.1, read as booleans.
func checkTruthWord(e *model.Environment, at schema.Path, text string) {
	if len(text) > len("yes") {
		return
	}
	word := strings.ToLower(text)
	truth := word == "yes" || word == "on"
	if (truth || word == "no" || word == "off") && e.Source.Unquoted(at) {
		e.Source.Warn("ambiguous-value", at, fmt.Sprintf("%s arrives as the text %q, not as %t; a template takes any such text for true.", at, text, truth), fmt.Sprintf("Write %t, or put it in quotes if text is meant.", truth))
	}
}

func checkLostZero(e *model.Environment, at schema.Path, digits string) {
	if !strings.Contains(digits, ".") || !strings.HasSuffix(digits, "0") {
		return
	}
	// 1.0 and 0.50 are usually amounts, which lose nothing.
	if amount := strings.HasSuffix(digits, ".0") || strings.HasPrefix(digits, "0."); !amount || isVersionKey(at[len(at)-1]) {
		e.Source.Warn("ambiguous-value", at, fmt.Sprintf("%s is a number, so %s arrives as %s.", at, digits, strings.TrimSuffix(strings.TrimRight(digits, "0"), ".")), "Put it in quotes if it is a version.")
	}
}

func jsonType(v value.Value) string {
	switch v := v.(type) {
	case nil:
		return "null"
	case value.Bool:
		return "boolean"
	case value.List:
		return "array"
	case value.Map:
		return "object"
	case value.Number:
		if strings.Contains(string(v), ".") {
			return "number"
		}
		return "integer"
	}
	return "string"
}

func wholeNumber(v value.Value) (int, bool) {
	number, _ := v.(value.Number)
	n, err := strconv.Atoi(string(number))
	return n, err == nil
}
