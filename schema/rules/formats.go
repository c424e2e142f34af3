package rules

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/eksgen/eksgen/schema"
	"github.com/eksgen/eksgen/schema/model"
)

// pattern returns a test for whole strings, which is compiled on first use.
func pattern(expression string) func(string) bool {
	compiled := sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?:` + expression + `)$`) })
	return func(text string) bool { return compiled().MatchString(text) }
}

const dnsLabel = `[a-z0-9](?:[a-z0-9-]*[a-z0-9])?`

var (
	isDNSLabel     = pattern(dnsLabel)
	isDNSName      = pattern(dnsLabel + `(?:\.` + dnsLabel + `)*`)
	isLabelWord    = pattern(`[A-Za-z0-9](?:[\w.-]*[A-Za-z0-9])?`)
	isEKSName      = pattern(`[A-Za-z0-9][\w-]*`)
	isIAMName      = pattern(`[\w+=,.@-]+`)
	isAccountID    = pattern(`\d{12}`)
	isResourceID   = pattern(`[0-9a-f]{8}|[0-9a-f]{17}`)
	isExactVersion = pattern(`v?\d+\.\d+\.\d+(?:-[0-9A-Za-z.-]+)?(?:\+[0-9A-Za-z.-]+)?`)
)

const (
	maxLabelLength   = 63
	maxDNSNameLength = 253
)

// isLabelKey reports whether Kubernetes takes the text as the key of a label, an annotation or a taint.
func isLabelKey(key string) bool {
	name := key
	if prefix, rest, prefixed := strings.Cut(key, "/"); prefixed {
		if !isDNSName(prefix) || len(prefix) > maxDNSNameLength {
			return false
		}
		name = rest
	}
	return name != "" && isLabelValue(name)
}

func isLabelValue(text string) bool {
	return text == "" || len(text) <= maxLabelLength && isLabelWord(text)
}

// inDomain reports whether a label's prefix is one of the domains, or below one.
func inDomain(key string, domains ...string) bool {
	prefix, _, prefixed := strings.Cut(key, "/")
	return prefixed && slices.ContainsFunc(domains, func(domain string) bool { return prefix == domain || strings.HasSuffix(prefix, "."+domain) })
}

// checkID checks the id of an EC2 resource, such as vpc-0123456789abcdef0.
func checkID(e *model.Environment, at schema.Path, id, prefix string) {
	if digits, prefixed := strings.CutPrefix(id, prefix+"-"); !prefixed || !isResourceID(digits) {
		invalid(e.Source, at, id, "EC2 would refuse it as a malformed id", fmt.Sprintf("Use the id itself: %s- and 8 or 17 hexadecimal digits.", prefix))
	}
}

func isHostName(name string) bool {
	for label := range strings.SplitSeq(name, ".") {
		if len(label) > maxLabelLength {
			return false
		}
	}
	return len(name) <= maxDNSNameLength && isDNSName(name)
}
