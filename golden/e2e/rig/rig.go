//go:build e2e || charts

// Package rig gives a test an AWS account of its own on loopback, in which the real engines,
// providers, aws and kubectl run: moto, the EKS stand-in, and a real API server for each cluster.
//
//	r := rig.New(t)
//	project := r.Project(rig.GoldenSpec(t, "nexusflow"))
//	project.Must("scripts/deploy-dev.sh", "--yes")
//	project.EmptyPlan("tofu", "terraform/infrastructure/environments/dev")
//
// It needs the programs of `make tools`. Whatever it starts ends with the test.
package rig

import (
	"context"
	_ "embed"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"path"
	"strings"
	"sync"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/arn"
	"github.com/aws/aws-sdk-go-v2/service/iam"

	"github.com/eksgen/eksgen/golden/e2e/fakeeks"
)

const (
	// Account is the account that a rig starts in. Any other exists once a role is made in it.
	Account = "123456789012"
	// Operator is the role that a project's shell is signed in as.
	Operator = "arn:aws:iam::" + Account + ":role/ops"
)

//go:embed moto_server.py
var motoServer string

//go:embed aws_server.py
var awsServer string

// Rig is one test's AWS.
type Rig struct {
	// EKS holds the stand-in's controls. It starts with the catalog's versions on offer.
	EKS *fakeeks.Server
	// URL is the endpoint of every AWS service.
	URL string

	t      testing.TB
	moto   http.Handler
	cliDir string // holds the aws that forks from a warm process

	mu         sync.Mutex
	sessions   map[string]session // by access key
	calls      Calls
	intercepts []*intercept
	clusters   map[string]*Kubernetes
}

// New starts an account that holds nothing but the Operator role.
func New(t testing.TB) *Rig {
	t.Helper()
	r := &Rig{t: t, sessions: map[string]session{}, clusters: map[string]*Kubernetes{}}

	cli := NewShell(t)
	cli.Write("server.py", awsServer)
	cli.Start(Tool(t, "python"), "server.py").Await("listening")
	r.cliDir = cli.Dir

	address := fmt.Sprintf("127.0.0.1:%d", FreePort(t))
	moto := NewShell(t).With("MOTO_IAM_LOAD_MANAGED_POLICIES=true", "MOTO_EC2_LOAD_DEFAULT_AMIS=false")
	moto.Write("server.py", motoServer)
	server := moto.Start(Tool(t, "python"), "server.py", address)
	server.Await("listening")
	t.Cleanup(func() {
		if _, trace, crashed := strings.Cut(server.Output(), "Traceback"); crashed && t.Failed() {
			t.Logf("moto's first exception: %.4000s", trace)
		}
	})
	r.moto = &httputil.ReverseProxy{
		Rewrite: func(request *httputil.ProxyRequest) {
			request.SetURL(&url.URL{Scheme: "http", Host: address})
			request.Out.Header.Del("Expect")
		},
		// A crash of moto's would only come again, and the provider retries a 500 for an hour.
		ModifyResponse: func(response *http.Response) error {
			if response.StatusCode == http.StatusInternalServerError {
				response.StatusCode = http.StatusBadRequest
			}
			return nil
		},
		Transport: &http.Transport{DisableKeepAlives: true, DisableCompression: true},
		ErrorHandler: func(w http.ResponseWriter, _ *http.Request, err error) {
			http.Error(w, err.Error(), http.StatusBadGateway)
		},
	}

	r.EKS = fakeeks.New(fakeeks.Config{
		Caller:            func(request *http.Request) string { return r.signer(request).principal },
		Cloud:             cloud{r},
		StartControlPlane: r.startControlPlane,
	})
	r.offerCatalog()
	gateway := httptest.NewServer(http.HandlerFunc(r.serve))
	r.URL = gateway.URL
	t.Cleanup(func() {
		gateway.CloseClientConnections()
		gateway.Close()
	})
	r.CreateRole(Operator)
	return r
}

func (r *Rig) startControlPlane(cluster string, webhook http.Handler) (fakeeks.ControlPlane, error) {
	kubernetes, err := startKubernetes(r.t, webhook)
	if err != nil {
		r.t.Errorf("starting the API server of %s: %v", cluster, err)
		return nil, err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.clusters[cluster] = kubernetes
	return kubernetes, nil
}

// Kubectl returns a shell whose KUBECONFIG is a superuser's for the newest cluster of that name.
func (r *Rig) Kubectl(cluster string) *Shell {
	r.t.Helper()
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.clusters[cluster] == nil {
		r.t.Fatalf("no cluster named %s was created", cluster)
	}
	return r.clusters[cluster].Shell
}

// Shell returns a shell in an empty folder, signed in as the Operator. It has no default region.
func (r *Rig) Shell() *Shell {
	r.t.Helper()
	// S3 Control puts the account in front of the host name, so only a proxy can catch its calls.
	shell := NewShell(r.t).With("AWS_ENDPOINT_URL="+r.URL, "HTTP_PROXY="+r.URL, "HTTPS_PROXY="+r.URL)
	shell.rig = r
	return shell.As(Operator)
}

// Project returns a signed-in shell in a project that was generated from the spec.
func (r *Rig) Project(spec string) *Shell {
	r.t.Helper()
	return r.Shell().Generate(spec)
}

// Config configures SDK clients that arrange or inspect the account. Their calls are not logged,
// denied or held.
func (r *Rig) Config(region string) aws.Config {
	return r.config(fakeeks.Scope{Partition: "aws", Account: Account, Region: region})
}

func (r *Rig) config(scope fakeeks.Scope) aws.Config {
	key := r.signIn(session{principal: fmt.Sprintf("arn:%s:iam::%s:role/rig", scope.Partition, scope.Account), name: "rig", unlogged: true})
	return aws.Config{
		Region:       scope.Region,
		BaseEndpoint: &r.URL,
		HTTPClient:   http.DefaultClient,
		Credentials:  aws.CredentialsProviderFunc(func(context.Context) (aws.Credentials, error) { return credentials(key), nil }),
	}
}

// iam returns a client for the account of an IAM ARN.
func (r *Rig) iam(principal string) *iam.Client {
	parsed, _ := arn.Parse(principal)
	// moto tells the partition by the region.
	region := map[string]string{"aws": "us-east-1", "aws-cn": "cn-north-1", "aws-us-gov": "us-gov-west-1"}[parsed.Partition]
	return iam.NewFromConfig(r.config(fakeeks.Scope{Partition: parsed.Partition, Account: parsed.AccountID, Region: region}))
}

// CreateRole makes a role exist, in whichever account its ARN names.
func (r *Rig) CreateRole(roleARN string) {
	r.t.Helper()
	_, resource, _ := strings.Cut(roleARN, ":role")
	folder, name := path.Split(resource)
	const trust = `{"Version": "2012-10-17", "Statement": [{"Effect": "Allow", "Action": "sts:AssumeRole", "Principal": {"AWS": "arn:aws:iam::` + Account + `:root"}}]}`
	_, err := r.iam(roleARN).CreateRole(r.t.Context(), &iam.CreateRoleInput{RoleName: &name, Path: &folder, AssumeRolePolicyDocument: new(trust)})
	if err != nil && !hasCode(err, "EntityAlreadyExists") {
		r.t.Fatalf("creating %s: %v", roleARN, err)
	}
}

// Contains fails the test unless the text holds each of the parts.
func Contains(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
