package docs_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/eksgen/eksgen/generator/explain"
	"github.com/eksgen/eksgen/schema/rules"
)

const rulesIntroduction = `# Rules

<!-- Generated from schema/rules by go test ./docs -update. -->

Every finding has a code, and ´eksgen explain CODE´ prints its entry. An **error** is certain to fail or to lose data, and
stops ´generate´. A **warning** is what the catalog does not know, what depends on the date, or what may be meant.
´ignore´ silences warnings, in ´defaults´ or for one environment:

´´´yaml
ignore: [unused-max, open-endpoint]
´´´

## How pods are counted

| Step | Rule |
|---|---|
| Slots on a node | interfaces x (addresses - 1) + 2, by a node group's smallest type and a Karpenter pool's largest |
| Prefix delegation | Each address counts 16 times, on Nitro instances |
| Limits | A node group caps the result at 110, or 250 from 30 vCPUs. ´maxPods´ replaces the cap, but makes no addresses |
| Free slots | Less one for each DaemonSet that tolerates the pool |
| Nodes | ´min´; or ´max´, where an autoscaler owns the pool and is installed before the pods. Add-ons always come first |
| Placement | Taints, node selectors, ´pool´, and replicas that must be apart. Any placement that fits passes |

Not counted: the pods of your own charts and manifests, add-ons and instance types outside the catalog, and affinities in
´values´ or ´config´. So a spec that passes can still be too small.

An add-on's ´config´ is checked two levels deep, against the schemas of the builds in the catalog.
`

const troubleshootingIntroduction = `# Troubleshooting

<!-- Generated from generator/explain by go test ./docs -update. -->

´eksgen explain´ finds these errors in a log, with its boxes, colours and line breaks. A failed deploy runs it by itself
when eksgen is on the PATH. With ´engine: terraform´, read ´terraform´ for ´tofu´.

´´´sh
eksgen explain < apply.log
´´´
`

func backquoted(text string) string { return strings.ReplaceAll(text, "´", "`") }

var codeSpan = regexp.MustCompile("`[^`]*`|[^`]+")

// prose keeps plain text from being read as Markdown, outside its code spans.
func prose(text string) string {
	return codeSpan.ReplaceAllStringFunc(text, func(span string) string {
		if span[0] == '`' {
			return span
		}
		return strings.NewReplacer("|", `\|`, "*", `\*`, "<", `\<`, "$", `\$`).Replace(span)
	})
}

func TestRuleReference(t *testing.T) {
	var page strings.Builder
	page.WriteString(backquoted(rulesIntroduction))
	for _, topic := range rules.Topics() {
		if len(topic.Rules) > 0 {
			fmt.Fprintf(&page, "\n## %s\n\n| Code | What is wrong | What would happen | Fix |\n|---|---|---|---|\n", topic.Title)
		}
		for _, rule := range topic.Rules {
			fmt.Fprintf(&page, "| `%s` (%s) | %s | %s | %s |\n", rule.Code, rule.Severity, prose(rule.Summary), prose(rule.Outcome), prose(rule.Fix))
		}
	}
	compare(t, "rules.md", page.String())
}

func TestTroubleshooting(t *testing.T) {
	var page strings.Builder
	page.WriteString(backquoted(troubleshootingIntroduction))
	for _, topic := range explain.Topics() {
		fmt.Fprintf(&page, "\n## %s\n", topic.Title)
		for _, failure := range topic.Failures {
			fmt.Fprintf(&page, "\n### %s\n\n%s\n\n- **The log says:** `%s`\n- **Cause:** %s\n- **Remedy:** %s\n",
				failure.Code, prose(failure.Title), strings.Join(failure.Signs, "`, `"), prose(failure.Cause), prose(failure.Remedy))
		}
	}
	compare(t, "troubleshooting.md", page.String())
}
