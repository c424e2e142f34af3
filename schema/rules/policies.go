package rules

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/eksgen/eksgen/schema"
	"github.com/eksgen/eksgen/schema/model"
	"github.com/eksgen/eksgen/schema/value"
)

const (
	maxInlinePolicy  = 10240 // a role's statements
	maxManagedPolicy = 6144  // a static user's, since a user's inline policies hold only 2,048
	usualAttachments = 10
	maxAttachments   = 25
	// lateValueLength stands for what only AWS knows; a key's ARN is about this long.
	lateValueLength = 80
)

var (
	statementKeys = []string{"Sid", "Effect", "Action", "NotAction", "Resource", "NotResource", "Condition"}

	isSid      = pattern(`[A-Za-z0-9]*`)
	isAction   = pattern(`\*|[A-Za-z0-9-]+:[\w*?-]+`)
	isOperator = pattern(`(?i)(?:ForAllValues:|ForAnyValue:)?(?:String(?:Not)?(?:Equals(?:IgnoreCase)?|Like)|(?:Numeric|Date)(?:(?:Not)?Equals|(?:Less|Greater)Than(?:Equals)?)|Bool|BinaryEquals|(?:Not)?IpAddress|Arn(?:Not)?(?:Equals|Like)|Null)(?:IfExists)?`)
)

func checkPermissions(e *model.Environment, w *model.Workload, asked schema.Permissions) {
	id, at := &w.Identity, w.Path.To("permissions")
	attached, limit, holder := id.Policies, maxInlinePolicy, "role's inline policy"
	if id.Mode == schema.StaticKeys && len(id.Statements) > 0 {
		attached, limit, holder = append(slices.Clip(attached), id.Name), maxManagedPolicy, "user's managed policy"
	}
	checkAttachments(e, at.To("policies"), asked.Policies, attached)

	// The user's statements come last, with their references expanded.
	first := len(id.Statements) - len(asked.Statements)
	sids := map[value.Text]bool{}
	for i, statement := range id.Statements {
		sid, _ := statement["Sid"].(value.Text)
		if i >= first {
			check := statementCheck{e, at.To("statements").Item(i - first), value.Map(statement)}
			check.run()
			if sid != "" && sids[sid] {
				check.refuse("Sid", fmt.Sprintf("The policy already has a statement %s", sid), "Use another Sid.")
			}
		}
		sids[sid] = true
	}
	if size := policySize(model.Policy(id.Statements...)); size > limit {
		e.Source.Error("policy-too-large", e.Source.Blame(at.To("statements"), at.To("buckets"), w.Path.To("identity"), w.Path),
			fmt.Sprintf("The statements of %s come to about %d characters, and its %s holds %d. IAM would refuse them with LimitExceeded.", w.Name, size, holder, limit),
			"Merge statements, use wildcards, or move some to a managed policy under permissions.policies.")
	}
}

// checkAttachments checks the policy ARNs written at a path, and the number of all that are attached with them.
func checkAttachments(e *model.Environment, at schema.Path, written, attached []string) {
	for i, text := range written {
		checkOwnARN(e, at.Item(i), e.ExpandText(text, at.Item(i)), "policy")
	}
	switch n := len(attached); {
	case n > maxAttachments:
		e.Source.Error("policy-too-large", at, fmt.Sprintf("With eksgen's own, there are %d managed policies to attach, and IAM never allows more than %d.", n, maxAttachments), "Merge policies.")
	case n > usualAttachments:
		e.Source.Warn("policy-quota", at, fmt.Sprintf("With eksgen's own, there are %d managed policies to attach. IAM refuses more than %d unless the account's quota was raised.", n, usualAttachments), "Merge policies, or raise the quota.")
	}
}

// policySize counts a document's characters as IAM does, without white space.
func policySize(v value.Value) int {
	const quotes = len(`""`)
	size := 1 // the opening bracket; a comma or the closing one follows each item
	switch v := v.(type) {
	case value.Map:
		for key, item := range v {
			size += len(key) + len(`"":,`) + policySize(item)
		}
	case value.List:
		for _, item := range v {
			size += policySize(item) + 1
		}
	case value.Template:
		size = quotes
		for _, part := range v {
			size += policySize(part) - quotes
		}
	case value.Text:
		size = quotes
		for _, r := range v {
			if !unicode.IsSpace(r) {
				size++
			}
		}
	case value.Late:
		size = quotes + lateValueLength
	default:
		size = len(fmt.Sprint(v))
	}
	return size
}

// statementCheck checks one statement against IAM's grammar for identity policies.
type statementCheck struct {
	env       *model.Environment
	at        schema.Path
	statement value.Map
}

func (c statementCheck) refuse(key, fault, fix string) {
	c.env.Source.Error("invalid-policy", c.at.To(key), fault+". IAM would refuse it with MalformedPolicyDocument.", fix)
}

func (c statementCheck) run() {
	var misspelled bool
	for _, key := range value.Keys(c.statement) {
		switch {
		case slices.Contains(statementKeys, key):
			continue
		case key == "Principal" || key == "NotPrincipal":
			c.refuse(key, "A workload's own policy takes no "+key, "Remove it; eksgen writes the role's trust.")
			continue
		case key == "Version" || key == "Statement":
			c.refuse(key, "This is a whole policy, not a statement", "List the items of its Statement here.")
		default:
			nearest, _ := schema.Nearest(strings.ToUpper(key[:min(1, len(key))])+key[min(1, len(key)):], statementKeys)
			c.refuse(key, fmt.Sprintf("A statement has no key %q", key), fmt.Sprintf("Use IAM's own spelling; the nearest key is %s.", nearest))
		}
		misspelled = true
	}
	if misspelled {
		return
	}
	if effect := c.statement["Effect"]; effect != value.Text("Allow") && effect != value.Text("Deny") {
		c.refuse("Effect", "The statement's Effect is neither Allow nor Deny", "Write Effect: Allow or Effect: Deny.")
	}
	if sid, given := c.statement["Sid"]; given {
		if text, ok := sid.(value.Text); !ok || !isSid(string(text)) {
			c.refuse("Sid", "A Sid is text of letters and digits only", "Remove spaces and punctuation.")
		}
	}
	c.checkItems("Action", "service:Action, such as s3:GetObject", isAction)
	c.checkItems("Resource", fmt.Sprintf(`"*", or an ARN that starts with arn:%s:`, c.env.Region.Partition), c.isResource)
	if condition, given := c.statement["Condition"]; given {
		c.checkCondition(condition)
	}
}

func (c statementCheck) isResource(text string) bool {
	rest, isARN := strings.CutPrefix(text, "arn:")
	partition, _, _ := strings.Cut(rest, ":")
	return text == "*" || isARN && (partition == c.env.Region.Partition || strings.ContainsAny(partition, "*?") || !readable(c.env, "region"))
}

// checkItems checks that exactly one of a key and its negation is given, as text or a list of it.
func (c statementCheck) checkItems(key, want string, valid func(string) bool) {
	given, positive := c.statement[key]
	negated, negative := c.statement["Not"+key]
	if positive == negative {
		c.refuse(key, fmt.Sprintf("A statement takes exactly one of %s and Not%[1]s", key), "Give one, as "+want+".")
		return
	}
	if negative {
		key, given = "Not"+key, negated
	}
	items, isList := given.(value.List)
	if !isList || len(items) == 0 {
		items = value.List{given}
	}
	for _, item := range items {
		if text, isText := item.(value.Text); isText && !valid(string(text)) {
			c.refuse(key, fmt.Sprintf("%q is not a valid %s", text, key), "Use "+want+".")
		} else if jsonType(item) != "string" {
			c.refuse(key, key+" is neither text nor a list of it", "Use "+want+".")
		}
	}
}

func (c statementCheck) checkCondition(condition value.Value) {
	const fix = "Write it as { StringEquals: { key: value } }."
	operators, ok := condition.(value.Map)
	if !ok {
		c.refuse("Condition", "Condition is not a mapping", fix)
	}
	for _, operator := range value.Keys(operators) {
		tests, ok := operators[operator].(value.Map)
		if !ok || !isOperator(operator) {
			c.refuse("Condition", fmt.Sprintf("%q is not a condition operator with a mapping of keys", operator), fix)
		}
		for _, key := range value.Keys(tests) {
			if kind := jsonType(tests[key]); kind == "object" || kind == "null" {
				c.refuse("Condition", fmt.Sprintf("The condition key %s has no plain value", key), fix)
			}
		}
	}
}
