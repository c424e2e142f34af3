package model

import "strings"

// ARN is a parsed Amazon Resource Name.
type ARN struct{ Partition, Service, Region, Account, Resource string }

// ParseARN splits an ARN, and reports whether the text is one.
func ParseARN(text string) (ARN, bool) {
	fields := strings.SplitN(text, ":", 6)
	if len(fields) < 6 || fields[0] != "arn" {
		return ARN{}, false
	}
	return ARN{fields[1], fields[2], fields[3], fields[4], fields[5]}, true
}

// Kind is the first part of the resource, such as role.
func (a ARN) Kind() string {
	kind, _, _ := strings.Cut(a.Resource, "/")
	return kind
}

// Name is the last part of the resource, without any path.
func (a ARN) Name() string { return a.Resource[strings.LastIndex(a.Resource, "/")+1:] }

// ARNIn names a resource anywhere in the environment's partition.
func (e *Environment) ARNIn(service, region, account, resource string) string {
	return "arn:" + e.Region.Partition + ":" + service + ":" + region + ":" + account + ":" + resource
}

// ARN names a resource in the environment's region and account.
func (e *Environment) ARN(service, resource string) string {
	return e.ARNIn(service, e.Region.Name, e.Account, resource)
}

// GlobalARN names a resource whose ARN has neither region nor account, as in S3 and Route 53.
func (e *Environment) GlobalARN(service, resource string) string {
	return e.ARNIn(service, "", "", resource)
}

// IAMARN names an IAM resource of the account.
func (e *Environment) IAMARN(resource string) string {
	return e.ARNIn("iam", "", e.Account, resource)
}

// ManagedPolicy is the ARN of one of AWS's own policies.
func (e *Environment) ManagedPolicy(name string) string {
	return e.ARNIn("iam", "", "aws", "policy/"+name)
}
