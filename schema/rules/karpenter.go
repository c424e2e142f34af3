package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/eksgen/eksgen/schema"
	"github.com/eksgen/eksgen/schema/model"
	"github.com/eksgen/eksgen/schema/prose"
	"github.com/eksgen/eksgen/schema/value"
)

// The forms and fields are those of Karpenter's v1 CRDs.
var (
	isSpan        = pattern(`(?:\d+[smh])+`)
	isSpanOrNever = pattern(`(?:\d+[smh])+|Never`)
	isBudget      = pattern(`(?:100|\d{1,2})%|\d+`)

	nodePoolFields = map[string][]string{
		"":              {"disruption", "limits", "replicas", "template", "weight"},
		"disruption":    {"budgets", "consolidateAfter", "consolidationPolicy"},
		"template":      {"metadata", "spec"},
		"template.spec": {"expireAfter", "nodeClassRef", "requirements", "startupTaints", "taints", "terminationGracePeriod"},
	}
)

// checkNodePoolAdditions looks at what the spec merges into a Karpenter pool's NodePool.
func checkNodePoolAdditions(e *model.Environment, p *model.Pool) {
	root := p.Path.To("karpenter", "node_pool")
	walk(p.Spec.Karpenter.NodePool, root, func(at schema.Path, v value.Value) {
		inner := at[len(root):]
		if len(inner) == 0 || v == nil {
			return
		}
		parent, key := inner[:len(inner)-1].String(), inner[len(inner)-1]
		if known, checked := nodePoolFields[parent]; checked && !slices.Contains(known, key) {
			e.Source.Warn("doubtful-node-setting", at, fmt.Sprintf("eksgen knows no field %s in a NodePool's spec, and Kubernetes drops those that the CRD lacks.", inner), "The fields here are "+prose.List(known)+".")
		}
		expect := func(valid func(string) bool, fix string) {
			if text, isText := v.(value.Text); !isText || !valid(string(text)) {
				invalid(e.Source, at, fmt.Sprint(v), "Kubernetes would refuse the NodePool, after the cluster is built", fix)
			}
		}
		switch field := inner.String(); {
		case field == "disruption.consolidateAfter", field == "template.spec.expireAfter":
			expect(isSpanOrNever, "Write a span in h, m and s, such as 720h, or Never.")
		case field == "template.spec.terminationGracePeriod":
			expect(isSpan, "Write a span in h, m and s, such as 48h.")
		case strings.HasPrefix(parent, "disruption.budgets.") && key == "nodes":
			expect(isBudget, `Write a count or a share in quotes, such as "1" or "10%".`)
		}
	})
}
