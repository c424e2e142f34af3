//go:build e2e || charts

package rig

import (
	"context"
	"encoding/json"
	"fmt"
	"html"
	"net/http"
	"strings"

	"github.com/eksgen/eksgen/golden/e2e/fakeeks"
)

// implementation picks what answers a call: the stand-in, the rig itself where moto has nothing
// or checks too little, and otherwise moto.
func (r *Rig) implementation(call Call) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		signer, handler := r.signer(request), r.moto
		if signer.principal == "" {
			// An IAM user's key, which only moto knows.
			if _, _, service := credentialScope(request); service != "eks" {
				handler.ServeHTTP(w, request)
				return
			}
		}
		request.Header.Set("X-Moto-Account-Id", signer.account())
		switch call.Name {
		case "sts:GetCallerIdentity":
			handler = queryResult("GetCallerIdentity", "<Account>%s</Account><Arn>%s</Arn><UserId>%s</UserId>", signer.account(), signer.arn(), signer.userID())
		case "sts:AssumeRole":
			handler = r.assumeRole(request.Context(), call)
		case "kms:CreateKey", "kms:PutKeyPolicy":
			handler = r.checkKeyPrincipals(request.Context(), call)
		case "autoscaling:DescribeScalingActivities":
			handler = r.scalingActivities(call.Param("AutoScalingGroupName"))
		case "freetier:GetAccountPlanState":
			handler = JSON(http.StatusOK, fmt.Sprintf(`{"accountId": %q, "accountPlanType": "PAID", "accountPlanStatus": "ACTIVE"}`, signer.account()))
		case "servicequotas:GetServiceQuota", "servicequotas:GetAWSDefaultServiceQuota":
			handler = JSON(http.StatusOK, `{"Quota": {"Value": 10000}}`)
		default:
			if call.is("eks:*") {
				handler = r.EKS
			}
		}
		handler.ServeHTTP(w, request)
	})
}

// checkKeyPrincipals refuses a key policy that names a role or user that does not exist.
func (r *Rig) checkKeyPrincipals(ctx context.Context, call Call) http.Handler {
	var input struct{ Policy string }
	_ = json.Unmarshal([]byte(call.Body), &input)
	policy, _ := fakeeks.ParseKeyPolicy(input.Policy)
	for _, principal := range policy.Principals() {
		if strings.Contains(principal, "/") && !r.exists(ctx, principal) {
			return Error(http.StatusBadRequest, "MalformedPolicyDocumentException", "Policy contains a statement with one or more invalid principals.")
		}
	}
	return r.moto
}

func (r *Rig) exists(ctx context.Context, principal string) bool {
	found, _ := cloud{r}.Principal(ctx, principal)
	return found != nil
}

func (r *Rig) scalingActivities(group string) http.Handler {
	status, message := "Successful", r.EKS.ScalingFailure(group)
	if message != "" {
		status = "Failed"
	}
	return queryResult("DescribeScalingActivities", `<Activities><member><ActivityId>1</ActivityId>
		<AutoScalingGroupName>%s</AutoScalingGroupName><Description>Launching a new EC2 instance</Description>
		<Cause>The desired capacity rose.</Cause><StartTime>2027-01-01T00:00:00Z</StartTime>
		<StatusCode>%s</StatusCode><StatusMessage>%s</StatusMessage></member></Activities>`, group, status, message)
}

// JSON is a fixed answer of a service that speaks JSON.
func JSON(status int, body string) http.Handler {
	return fixed(status, "application/x-amz-json-1.1", body)
}

// XML is a fixed answer of a service that speaks XML.
func XML(status int, body string) http.Handler { return fixed(status, "text/xml", body) }

func fixed(status int, contentType, body string) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", contentType)
		w.WriteHeader(status)
		fmt.Fprint(w, body)
	})
}

func queryResult(action, format string, texts ...string) http.Handler {
	escaped := make([]any, len(texts))
	for i, text := range texts {
		escaped[i] = html.EscapeString(text)
	}
	return XML(http.StatusOK, fmt.Sprintf("<%[1]sResponse><%[1]sResult>%s</%[1]sResult></%[1]sResponse>", action, fmt.Sprintf(format, escaped...)))
}

// Error is an AWS error, in the protocol of whichever service was called.
func Error(status int, code, message string) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		detail := fmt.Sprintf("<Error><Code>%s</Code><Message>%s</Message></Error>", code, html.EscapeString(message))
		answer := XML(status, "<ErrorResponse>"+detail+"</ErrorResponse>")
		switch _, _, service := credentialScope(request); {
		case service == "eks" || request.Header.Get("X-Amz-Target") != "":
			w.Header().Set("X-Amzn-Errortype", code)
			answer = JSON(status, fmt.Sprintf(`{"__type": %q, "message": %q}`, code, message))
		case service == "ec2":
			answer = XML(status, "<Response><Errors>"+detail+"</Errors></Response>")
		case service == "s3":
			answer = XML(status, detail)
		}
		answer.ServeHTTP(w, request)
	})
}

func denial(call Call) http.Handler {
	code := "AccessDeniedException"
	switch service, _, _ := strings.Cut(call.Name, ":"); service {
	case "ec2":
		code = "UnauthorizedOperation"
	case "s3", "iam", "sts", "route53", "autoscaling", "elasticloadbalancing", "sqs":
		code = "AccessDenied"
	}
	return Error(http.StatusForbidden, code, fmt.Sprintf("User: %s is not authorized to perform: %s", call.Caller, call.Name))
}
