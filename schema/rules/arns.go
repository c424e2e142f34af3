package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/eksgen/eksgen/schema"
	"github.com/eksgen/eksgen/schema/model"
)

// iamFault says why the text is not the ARN of one of the kinds of IAM resource, or nothing if it is.
func iamFault(e *model.Environment, text string, kinds ...string) string {
	parsed, ok := model.ParseARN(text)
	switch {
	case !ok:
		return "it is not an ARN"
	case parsed.Service == "sts":
		return "it names a session, not the role behind it"
	case parsed.Service != "iam" || !slices.Contains(kinds, parsed.Kind()) || !strings.Contains(parsed.Resource, "/"):
		return "it is not an IAM " + strings.Join(kinds, " or ")
	case parsed.Region != "":
		return "an IAM ARN has no region"
	case !isAccountID(parsed.Account) && (parsed.Account != "aws" || parsed.Kind() != "policy"):
		return "its account is not twelve digits"
	case !isIAMName(parsed.Name()) || strings.ContainsAny(parsed.Resource, "* \t\n"):
		return "IAM has no such name, and takes no wildcard here"
	case parsed.Kind() != "policy" && len(parsed.Name()) > maxIAMName:
		return fmt.Sprintf("an IAM name has %d characters at most", maxIAMName)
	}
	return partitionFault(e, parsed)
}

func partitionFault(e *model.Environment, parsed model.ARN) string {
	if parsed.Partition != e.Region.Partition && readable(e, "region") {
		return fmt.Sprintf("ARNs in %s start with arn:%s:", e.Region.Name, e.Region.Partition)
	}
	return ""
}

// ownIAMFault is iamFault for what must be in the environment's account, or be one of AWS's own policies.
func ownIAMFault(e *model.Environment, text, kind string) string {
	if fault := iamFault(e, text, kind); fault != "" {
		return fault
	}
	if parsed, _ := model.ParseARN(text); parsed.Account != e.Account && parsed.Account != "aws" && readable(e, "account") {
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
