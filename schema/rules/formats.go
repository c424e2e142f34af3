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

// arn is a parsed Amazon Resource Name.
type arn struct{ partition, service, region, account, resource string }

func parseARN(text string) (arn, bool) {
	fields := strings.SplitN(text, ":", 6)
	if len(fields) < 6 || fields[0] != "arn" {
		return arn{}, false
	}
	return arn{fields[1], fields[2], fields[3], fields[4], fields[5]}, true
}

// kind is the first part of the resource, such as role.
func (a arn) kind() string {
	kind, _, _ := strings.Cut(a.resource, "/")
	return kind
}

// name is the last part of the resource, without any path.
func (a arn) name() string { return a.resource[strings.LastIndex(a.resource, "/")+1:] }

// iamFault says why the text is not the ARN of one of the kinds of IAM resource, or nothing if it is.
func iamFault(e *model.Environment, text string, kinds ...string) string {
	parsed, ok := parseARN(text)
	switch {
	case !ok:
		return "it is not an ARN"
	case parsed.service == "sts":
		return "it names a session, not the role behind it"
	case parsed.service != "iam" || !slices.Contains(kinds, parsed.kind()) || !strings.Contains(parsed.resource, "/"):
		return "it is not an IAM " + strings.Join(kinds, " or ")
	case parsed.region != "":
		return "an IAM ARN has no region"
	case !isAccountID(parsed.account) && (parsed.account != "aws" || parsed.kind() != "policy"):
		return "its account is not twelve digits"
	case !isIAMName(parsed.name()) || strings.ContainsAny(parsed.resource, "* \t\n"):
		return "IAM has no such name, and takes no wildcard here"
	case parsed.kind() != "policy" && len(parsed.name()) > maxIAMName:
		return fmt.Sprintf("an IAM name has %d characters at most", maxIAMName)
	}
	return partitionFault(e, parsed)
}

func partitionFault(e *model.Environment, parsed arn) string {
	if parsed.partition != e.Region.Partition && readable(e, "region") {
		return fmt.Sprintf("ARNs in %s start with arn:%s:", e.Region.Name, e.Region.Partition)
	}
	return ""
}

// ownIAMFault is iamFault for what must be in the environment's account, or be one of AWS's own policies.
func ownIAMFault(e *model.Environment, text, kind string) string {
	if fault := iamFault(e, text, kind); fault != "" {
		return fault
	}
	if parsed, _ := parseARN(text); parsed.account != e.Account && parsed.account != "aws" && readable(e, "account") {
		return fmt.Sprintf("the %s must be in this environment's account, %s", kind, e.Account)
	}
	return ""
}

func checkOwnARN(e *model.Environment, at schema.Path, text, kind string) {
	if fault := ownIAMFault(e, text, kind); fault != "" {
		invalid(e.Source, at, text, fault, arnFix(kind))
	}
}

func arnFix(kind string) string {
	return "Use the form arn:${eksgen:partition}:iam::${eksgen:account}:" + kind + "/NAME, which suits every environment."
}

// count spells a number with its noun.
func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
