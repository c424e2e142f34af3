package rules

import (
	"fmt"
	"net/mail"
	"strings"
	"unicode/utf8"

	"github.com/eksgen/eksgen/schema"
	"github.com/eksgen/eksgen/schema/catalog"
	"github.com/eksgen/eksgen/schema/model"
	"github.com/eksgen/eksgen/schema/value"
)

var (
	isRegion     = pattern(`[a-z]{2,4}(?:-[a-z]+){1,2}-\d{1,2}`)
	isTagText    = pattern(`[\pL\pZ\pN_.:/=+@-]*`)
	isIAMPath    = pattern(`/|/[!-~]{1,510}/`)
	isTableName  = pattern(`[\w.-]{3,255}|arn:[\w-]+:dynamodb:[\w-]+:\d{12}:table/[\w.-]{3,255}`)
	isHostedZone = pattern(`Z[A-Z0-9]{1,31}`)
)

func checkSettings(e *model.Environment) {
	if e.Spec.Account == model.ExampleAccount {
		e.Source.Warn("example-value", schema.Path{"account"}, model.ExampleAccount+" is the example account of AWS's documentation; the deploy script would stop at its first check.", "Put in your account's id, which aws sts get-caller-identity prints.")
	}
	checkRegion(e, schema.Path{"region"}, e.Region.Name)
	checkState(e)
	checkTags(e)
	checkIAMSettings(e)
	checkClusterARNs(e)
	checkClusterGroups(e)
	checkDNS(e)
}

func checkRegion(e *model.Environment, at schema.Path, name string) {
	if _, known := catalog.Regions()[name]; known {
		return
	}
	nearest, _ := schema.Nearest(strings.ToLower(name), value.Keys(catalog.Regions()))
	if !isRegion(name) {
		e.Source.Reject("invalid-value", at, fmt.Sprintf("%s cannot be %q: the provider would find no such region.", at, name), "Use a region's code, such as "+nearest+".")
		return
	}
	e.Source.Warn("unknown-region", at, fmt.Sprintf("%s is not in eksgen's catalog. If it is not simply newer, the first call to AWS fails.", name), fmt.Sprintf("The nearest known region is %s. For a new one, check network.zones with eksgen doctor.", nearest))
}

func checkState(e *model.Environment) {
	at := schema.Path{"state"}
	if region := e.Spec.State.Region; region != "" && region != e.Region.Name {
		checkRegion(e, at.To("region"), region)
		if catalog.LookupRegion(region).Partition != e.Region.Partition && readable(e, "region") {
			invalid(e.Source, at.To("region"), region, "it is in another partition than "+e.Region.Name+", and no credentials work in both", "Keep the state in the cluster's partition.")
		}
	}
	if table := e.State.LockTable; table != "" && !isTableName(table) {
		e.Source.Error("invalid-name", at.To("lock_table"), fmt.Sprintf("DynamoDB allows no table named %q, so no run could lock the state.", table), "Use 3 to 255 letters, digits, dots, hyphens and underscores.")
	}
}

// checkStateBuckets finds a bucket that two environments place in different regions.
func checkStateBuckets(p *model.Project) {
	first := map[[2]string]*model.Environment{}
	for _, e := range p.Environments {
		if !readable(e, "region", "state") {
			continue
		}
		bucket := [2]string{e.Region.Partition, e.State.Bucket}
		if other := first[bucket]; other == nil {
			first[bucket] = e
		} else if other.State.Region != e.State.Region {
			e.Source.Error("conflicting-keys", e.Source.Blame(schema.Path{"state", "region"}, schema.Path{"state", "bucket"}),
				fmt.Sprintf("%s looks for the state bucket %s in %s, and %s in %s. A bucket has one region, so one init would fail with a redirect.", e.Name, e.State.Bucket, e.State.Region, other.Name, other.State.Region),
				"Set state.region to the bucket's region, or use a bucket for each.")
		}
	}
}

const (
	maxTags, maxTagKey, maxTagValue = 50, 128, 256
	// An instance also gets Name, the pool's tag and five from EKS.
	addedTags = 7
)

func checkTags(e *model.Environment) {
	if room := maxTags - addedTags; len(e.Tags) > room {
		own := len(e.Tags) - len(e.Spec.Tags)
		e.Source.Error("invalid-value", schema.Path{"tags"}, fmt.Sprintf("There are %d tags. With the %d that eksgen and EKS add to a node, that passes AWS's limit of %d.", len(e.Spec.Tags), own+addedTags, maxTags), fmt.Sprintf("Keep %d at most.", room-own))
	}
	folded := map[string]string{}
	for _, key := range value.Keys(e.Spec.Tags) {
		at, text, lower := schema.Path{"tags", key}, e.Tags[key], strings.ToLower(key)
		refuse := func(why, fix string) {
			e.Source.Error("invalid-value", at, fmt.Sprintf("The tag %q %s.", key, why), fix)
		}
		switch {
		case strings.HasPrefix(lower, "aws:"):
			refuse("starts with aws:, which AWS keeps for itself and would refuse", "Use another key.")
		case lower == model.ProjectTag || lower == model.EnvironmentTag || lower == model.PoolTag:
			refuse("is one by which the scripts find what is theirs", "Use another key.")
		case key == "" || utf8.RuneCountInString(key) > maxTagKey || utf8.RuneCountInString(text) > maxTagValue:
			refuse("has a length that AWS would refuse", fmt.Sprintf("Use 1 to %d characters for the key, and up to %d for the value.", maxTagKey, maxTagValue))
		case !isTagText(key) || !isTagText(text):
			refuse("holds a character that IAM refuses, and tags go on every role", "Use letters, digits, spaces and _ . : / = + - @.")
		case folded[lower] != "":
			refuse(fmt.Sprintf("differs from %q only in case, and IAM would refuse the pair as duplicates", folded[lower]), "Keep one of them.")
		}
		folded[lower] = key
	}
}

func checkIAMSettings(e *model.Environment) {
	at := schema.Path{"iam"}
	switch path := e.IAM.Path; {
	case !isIAMPath(path):
		invalid(e.Source, at.To("path"), path, "IAM would refuse every role", "Start and end it with a slash, as in /platform/, with no spaces and 512 characters at most.")
	case strings.HasPrefix(path, "/aws-service-role/") || strings.HasPrefix(path, "/aws-reserved/"):
		invalid(e.Source, at.To("path"), path, "AWS keeps this path for its own roles", "Use a path of your own, such as /platform/.")
	}
	if e.IAM.PermissionsBoundary != "" {
		checkOwnARN(e, at.To("permissions_boundary"), e.IAM.PermissionsBoundary, "policy")
	}
}

var isKMSKey = pattern(`key/(?:[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|mrk-[0-9a-f]{32})|alias/[\w/-]+`)

func checkClusterGroups(e *model.Environment) {
	const mostGroups = 5 // of which eksgen makes one
	at, groups := schema.Path{"cluster", "security_groups"}, e.Spec.Cluster.SecurityGroups
	for i, id := range groups {
		checkID(e, at.Item(i), id, "sg")
	}
	if len(groups) >= mostGroups {
		e.Source.Error("invalid-value", at, fmt.Sprintf("With eksgen's own, the control plane gets %d security groups, and EKS takes %d.", len(groups)+1, mostGroups), "Merge groups.")
	}
}

func checkClusterARNs(e *model.Environment) {
	at := schema.Path{"cluster"}
	if role := e.Cluster.ExistingRole; role != "" {
		checkOwnARN(e, at.To("role_arn"), role, "role")
	}
	key := e.Cluster.ExistingKey
	if key == "" {
		return
	}
	parsed, _ := model.ParseARN(key)
	fault := partitionFault(e, parsed)
	switch {
	case parsed.Service != "kms" || !isAccountID(parsed.Account) || !isKMSKey(parsed.Resource):
		fault = "it is not the ARN of a KMS key"
	case parsed.Region != e.Region.Name && readable(e, "region"):
		fault = "CreateCluster takes only a key in the cluster's own region, " + e.Region.Name
	}
	if fault != "" {
		invalid(e.Source, at.To("kms_key"), key, fault, "Use the ARN that aws kms describe-key prints, for a symmetric key in "+e.Region.Name+".")
	}
}

func checkDNS(e *model.Environment) {
	dns, at := e.Spec.DNS, schema.Path{"dns"}
	if dns.ZoneID != "" && !isHostedZone(dns.ZoneID) {
		invalid(e.Source, at.To("zone_id"), dns.ZoneID, "the policies for DNS would match no hosted zone", "Use the id alone, such as Z0123456789ABCDEFGHIJ, without /hostedzone/.")
	}
	if domain := e.Domain(); domain != "" && !isHostName(domain) {
		invalid(e.Source, at.To("domain"), domain, "Kubernetes would refuse the host names under it", "Use a lowercase name such as dev.example.com, with no scheme, wildcard or final dot.")
	}
	if e.ACMEEmail != "" {
		if parsed, err := mail.ParseAddress(e.ACMEEmail); err != nil || parsed.Address != e.ACMEEmail {
			invalid(e.Source, at.To("acme_email"), e.ACMEEmail, "Let's Encrypt would refuse to register the account", "Use one plain address.")
		}
	}
}
