//go:build e2e || charts

package rig

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"net/http"
	"path"
	"strconv"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/arn"
	v4 "github.com/aws/aws-sdk-go-v2/aws/signer/v4"
)

// session is who an access key stands for. The rig plays STS itself, because moto lets a missing
// role be assumed and forgets a role's path.
type session struct {
	principal string // a role's ARN
	name      string
	unlogged  bool
}

func (s session) account() string {
	parsed, _ := arn.Parse(s.principal)
	return parsed.AccountID
}

func (s session) arn() string {
	parsed, _ := arn.Parse(s.principal)
	parsed.Service, parsed.Resource = "sts", path.Join("assumed-role", path.Base(s.principal), s.name)
	return parsed.String()
}

func (s session) userID() string { return "AROAEXAMPLEEXAMPLE000:" + s.name }

func (r *Rig) signIn(s session) (accessKey string) {
	accessKey = fmt.Sprintf("TEST%.8X", sha256.Sum256(fmt.Append(nil, s)))
	r.mu.Lock()
	defer r.mu.Unlock()
	r.sessions[accessKey] = s
	return accessKey
}

func credentials(accessKey string) aws.Credentials {
	return aws.Credentials{AccessKeyID: accessKey, SecretAccessKey: "secret-of-" + accessKey, SessionToken: "token-of-" + accessKey}
}

func (r *Rig) signer(request *http.Request) session {
	key, _, _ := credentialScope(request)
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.sessions[key]
}

// assumeRole lets anyone assume a role that exists: no trust policy is evaluated.
func (r *Rig) assumeRole(ctx context.Context, call Call) http.Handler {
	assumed := session{principal: call.Param("RoleArn"), name: call.Param("RoleSessionName")}
	if !r.exists(ctx, assumed.principal) {
		return denial(call)
	}
	seconds, _ := strconv.Atoi(call.Param("DurationSeconds"))
	expiry := time.Now().Add(time.Duration(cmp.Or(seconds, 3600)) * time.Second).UTC().Format(time.RFC3339)
	key := credentials(r.signIn(assumed))
	return queryResult("AssumeRole", `<Credentials><AccessKeyId>%s</AccessKeyId><SecretAccessKey>%s</SecretAccessKey>
		<SessionToken>%s</SessionToken><Expiration>%s</Expiration></Credentials>
		<AssumedRoleUser><Arn>%s</Arn><AssumedRoleId>%s</AssumedRoleId></AssumedRoleUser>`,
		key.AccessKeyID, key.SecretAccessKey, key.SessionToken, expiry, assumed.arn(), assumed.userID())
}

// TokenSigner checks a token of `aws eks get-token`, which is a presigned GetCallerIdentity whose
// signature covers the cluster's name, by signing the same request again.
func (c cloud) TokenSigner(ctx context.Context, cluster, token string) string {
	presigned, err := base64.RawURLEncoding.DecodeString(strings.TrimPrefix(token, "k8s-aws-v1."))
	if err != nil {
		return ""
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, string(presigned), nil)
	if err != nil {
		return ""
	}
	key, region, service := credentialScope(request)
	signer, query := c.signer(request), request.URL.Query()
	signature := query.Get("X-Amz-Signature")
	signedAt, err := time.Parse("20060102T150405Z", query.Get("X-Amz-Date"))
	if err != nil || signature == "" || time.Since(signedAt) > 15*time.Minute {
		return ""
	}
	query.Del("X-Amz-Signature")
	request.URL.RawQuery = query.Encode()
	request.Header.Set("x-k8s-aws-id", cluster)
	again, _, err := v4.NewSigner().PresignHTTP(ctx, credentials(key), request, fmt.Sprintf("%x", sha256.Sum256(nil)), service, region, signedAt)
	if err != nil || !strings.HasSuffix(again, "X-Amz-Signature="+signature) {
		return ""
	}
	return signer.principal
}
