//go:build e2e || charts

package rig

import (
	"cmp"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"
)

// Call is one request to AWS.
type Call struct {
	// Name is the signing name and the action, such as "ec2:CreateVpc" or "s3:PutObject".
	Name   string
	Region string
	Caller string // the ARN of the role that signed
	Path   string // with the query
	Body   string
	Status int // 0 until it is answered
}

// Param returns a parameter of a service that takes forms, such as EC2, IAM and STS.
func (c Call) Param(name string) string {
	form, _ := url.ParseQuery(c.Body)
	return form.Get(name)
}

func (c Call) is(pattern string) bool {
	matched, _ := path.Match(pattern, c.Name)
	return matched
}

// Calls are in the order of their arrival.
type Calls []Call

// Calls returns every call so far, except those made through Config.
func (r *Rig) Calls() Calls {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.calls)
}

// Named keeps the calls that match one of the patterns, such as "eks:Update*".
func (calls Calls) Named(patterns ...string) Calls {
	return slices.DeleteFunc(slices.Clone(calls), func(call Call) bool { return !slices.ContainsFunc(patterns, call.is) })
}

// Writes keeps the calls that are not known to be reads. Taking a state lock is a write.
func (calls Calls) Writes() Calls {
	reads := []string{"*:Describe*", "*:Get*", "*:BatchGet*", "*:List*", "*:Head*", "iam:Simulate*", "sts:AssumeRole"}
	return slices.DeleteFunc(slices.Clone(calls), func(call Call) bool { return slices.ContainsFunc(reads, call.is) })
}

// Names returns each call's name.
func (calls Calls) Names() (names []string) {
	for _, call := range calls {
		names = append(names, call.Name)
	}
	return names
}

// credentialScope splits "Credential=KEY/DATE/REGION/SERVICE/aws4_request".
func credentialScope(request *http.Request) (key, region, service string) {
	_, credential, _ := strings.Cut(request.Header.Get("Authorization"), "Credential=")
	if parts := strings.Split(cmp.Or(credential, request.URL.Query().Get("X-Amz-Credential")), "/"); len(parts) > 3 {
		return parts[0], parts[2], parts[3]
	}
	return "", "", "unsigned"
}

func (r *Rig) identify(request *http.Request, body []byte) Call {
	_, region, service := credentialScope(request)
	call := Call{Region: region, Caller: r.signer(request).principal, Path: request.URL.RequestURI(), Body: string(body)}
	var action string
	switch target := request.Header.Get("X-Amz-Target"); {
	case target != "":
		action = target[strings.LastIndex(target, ".")+1:]
	case request.Header.Get("Smithy-Protocol") != "":
		action = path.Base(request.URL.Path)
	case service == "eks":
		action = r.EKS.Action(request)
	case service == "s3":
		action = s3Action(request)
	case service == "route53":
		action = route53Action(request)
	default:
		action = call.Param("Action")
	}
	call.Name = service + ":" + cmp.Or(action, capitalised(strings.ToLower(request.Method)))
	return call
}

// s3Action names a path-style request. A bucket's settings are named after their query key, which
// is the API's name for most: GetBucketVersioning, but GetBucketPublicAccessBlock.
func s3Action(request *http.Request) string {
	verb, query := capitalised(strings.ToLower(request.Method)), request.URL.Query()
	bucket, key, _ := strings.Cut(strings.TrimPrefix(request.URL.Path, "/"), "/")
	switch {
	case bucket == "":
		return "ListBuckets"
	case bucket == "v20180820":
		return map[string]string{"Get": "ListTagsForResource", "Post": "TagResource", "Delete": "UntagResource"}[verb]
	case key != "":
		return verb + "Object"
	case query.Has("list-type"):
		return "ListObjectsV2"
	case query.Has("versions"):
		return "ListObjectVersions"
	case query.Has("delete"):
		return "DeleteObjects"
	case verb == "Put" && len(query) == 0:
		return "CreateBucket"
	}
	setting, _, _ := strings.Cut(request.URL.RawQuery, "=")
	return verb + "Bucket" + capitalised(setting)
}

func route53Action(request *http.Request) string {
	for pattern, action := range map[string]string{
		"GET /*/hostedzone":          "ListHostedZones",
		"POST /*/hostedzone":         "CreateHostedZone",
		"GET /*/hostedzonesbyname":   "ListHostedZonesByName",
		"GET /*/hostedzone/*":        "GetHostedZone",
		"GET /*/hostedzone/*/rrset":  "ListResourceRecordSets",
		"POST /*/hostedzone/*/rrset": "ChangeResourceRecordSets",
	} {
		if matched, _ := path.Match(pattern, request.Method+" "+path.Clean(request.URL.Path)); matched {
			return action
		}
	}
	return ""
}

func capitalised(word string) string {
	if word == "" {
		return ""
	}
	return strings.ToUpper(word[:1]) + word[1:]
}
