// Package fakeeks is a stand-in for the Amazon EKS API, for tests. It is faithful enough for the AWS
// provider and CLI, fails where AWS documents a failure, and shares no code with the generator.
//
// Alone it needs nothing but an HTTP server:
//
//	eks := fakeeks.New(fakeeks.Config{PageSize: 2})
//	eks.AddAddonBuild("coredns", "v1.11.4-eksbuild.53", "1.31", "1.32")
//	server := httptest.NewServer(eks)
//
// With a Cloud it also checks roles, subnets and keys, and with a StartControlPlane it hands out a
// real API server. Every change is complete by the time it is next described.
package fakeeks

import (
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"strings"
	"sync"

	"github.com/aws/aws-sdk-go-v2/aws/arn"
	"github.com/aws/aws-sdk-go-v2/service/eks/types"
)

// DefaultCaller signs every request unless Config.Caller says otherwise.
const DefaultCaller = "arn:aws:iam::123456789012:role/ops"

// Config connects the stand-in to its surroundings. The zero value is a world where every role,
// subnet and key is in order, and where clusters have no API server.
type Config struct {
	// PageSize caps each page of a list. The default is AWS's 100.
	PageSize int
	// Caller returns the IAM ARN that signed a request. Its account owns what the request makes.
	Caller func(*http.Request) string
	Cloud  Cloud
	// StartControlPlane starts a cluster's API server, which must send its token reviews and
	// subject access reviews to the webhook.
	StartControlPlane func(cluster string, webhook http.Handler) (ControlPlane, error)
}

// Server is the EKS API of any number of accounts and regions.
type Server struct {
	config  Config
	mux     *http.ServeMux
	actions map[string]string // by route pattern

	mu       sync.Mutex
	clusters map[string]*cluster // by ARN
	serial   int
	events   []Event

	addons         []types.AddonInfo
	configurations map[addonBuild]addonConfiguration
	versions       []types.ClusterVersionInformation

	readyLimit int
	degraded   map[string]int
}

// New returns a stand-in with no clusters, and no addon or Kubernetes versions on offer.
func New(config Config) *Server {
	config.PageSize = cmp.Or(config.PageSize, 100)
	if config.Caller == nil {
		config.Caller = func(*http.Request) string { return DefaultCaller }
	}
	if config.StartControlPlane == nil {
		config.StartControlPlane = func(string, http.Handler) (ControlPlane, error) { return noControlPlane{}, nil }
	}
	s := &Server{
		config:         config,
		mux:            http.NewServeMux(),
		actions:        map[string]string{},
		clusters:       map[string]*cluster{},
		configurations: map[addonBuild]addonConfiguration{},
		readyLimit:     -1,
		degraded:       map[string]int{},
	}
	s.routeClusters()
	s.routeNodegroups()
	s.routeAddons()
	s.routeAccess()
	s.routePodIdentity()
	s.routeTags()
	s.routeVersions()
	s.mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		writeError(w, refuse("UnknownOperationException", "the EKS stand-in has no %s %s", r.Method, r.URL.Path))
	})
	return s
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) { s.mux.ServeHTTP(w, r) }

// Action names the API action of a request, such as DescribeCluster, for handlers that wrap the
// stand-in to log or deny calls. It is empty for an action that the stand-in lacks.
func (s *Server) Action(r *http.Request) string {
	_, pattern := s.mux.Handler(r)
	return s.actions[pattern]
}

// call is one request. Handlers run one at a time, under the server's lock.
type call struct {
	*http.Request
	Scope
	action  string
	caller  string
	cluster *cluster // the one in the path, if any
}

// noBody is the input of an action whose parameters are all in the URL.
type noBody struct{}

func route[In, Out any](s *Server, action, pattern string, handle func(*call, *In) (*Out, error)) {
	s.actions[pattern] = action
	serve := func(r *http.Request) ([]byte, error) {
		var in In
		if err := json.NewDecoder(r.Body).Decode(&in); err != nil && !errors.Is(err, io.EOF) {
			return nil, invalid("%v", err)
		}
		caller, err := arn.Parse(s.config.Caller(r))
		if err != nil {
			return nil, refuse("UnrecognizedClientException", "The security token included in the request is invalid.")
		}
		c := &call{Request: r, action: action, caller: caller.String()}
		c.Scope = Scope{Partition: caller.Partition, Account: caller.AccountID, Region: signedRegion(r)}

		s.mu.Lock()
		defer s.mu.Unlock()
		if name := r.PathValue("cluster"); name != "" {
			if c.cluster = s.clusters[c.arn("cluster", name)]; c.cluster == nil {
				return nil, notFound("No cluster found for name: %s.", name)
			}
		}
		out, err := handle(c, &in)
		if err != nil {
			return nil, err
		}
		return marshal(out)
	}
	s.mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
		body, err := serve(r)
		if err != nil {
			writeError(w, err)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		_, _ = w.Write(body)
	})
}

// signedRegion reads the region from "Credential=KEY/DATE/REGION/SERVICE/aws4_request".
func signedRegion(r *http.Request) string {
	if scope := strings.Split(r.Header.Get("Authorization"), "/"); len(scope) > 2 {
		return scope[2]
	}
	return "us-east-1"
}
