package fakeeks

import (
	"encoding/json"
	"net/http"
	"path"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/eks/types"
)

// review is a Kubernetes TokenReview or SubjectAccessReview.
type review struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Spec       struct {
		Token              string   `json:"token,omitempty"`
		UID                string   `json:"uid,omitempty"`
		ResourceAttributes kubeVerb `json:"resourceAttributes"`
	} `json:"spec"`
	Status struct {
		Authenticated bool `json:"authenticated"`
		Allowed       bool `json:"allowed"`
		User          struct {
			Username string   `json:"username"`
			UID      string   `json:"uid"`
			Groups   []string `json:"groups"`
		} `json:"user"`
	} `json:"status"`
}

type kubeVerb struct{ Namespace, Verb, Group, Resource string }

// webhook answers a cluster's API server from its access entries, as EKS does. A user's UID is
// the principal's ARN.
func (s *Server) webhook(cl *cluster) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var asked review
		if err := json.NewDecoder(r.Body).Decode(&asked); err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		principal := asked.Spec.UID
		if asked.Kind == "TokenReview" && s.config.Cloud != nil {
			principal = s.config.Cloud.TokenSigner(r.Context(), *cl.Name, asked.Spec.Token)
		}
		// The API server's own reviews have no principal, and come while CreateCluster holds the lock.
		if principal != "" {
			s.mu.Lock()
			defer s.mu.Unlock()
			if entry, status := cl.entries[principal], &asked.Status; entry != nil {
				status.Authenticated, status.Allowed = true, entry.allows(asked.Spec.ResourceAttributes)
				status.User.Username, status.User.UID, status.User.Groups = *entry.Username, principal, entry.KubernetesGroups
			}
		}
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(asked)
	})
}

// allows follows the outline of EKS's access policies, not their every rule.
func (e *accessEntry) allows(do kubeVerb) bool {
	reads := slices.Contains([]string{"get", "list", "watch"}, do.Verb)
	inNamespace := do.Namespace != "" && do.Resource != "namespaces"
	for policyARN, policy := range e.policies {
		if scope := policy.AccessScope; scope.Type == types.AccessScopeTypeNamespace && !slices.Contains(scope.Namespaces, do.Namespace) {
			continue
		}
		allowedBy := map[string]bool{
			clusterAdminPolicy: true,
			adminViewPolicy:    reads,
			adminPolicy:        inNamespace,
			editPolicy:         inNamespace && do.Group != "rbac.authorization.k8s.io",
			viewPolicy:         inNamespace && reads && do.Resource != "secrets",
		}
		if allowedBy[path.Base(policyARN)] {
			return true
		}
	}
	return false
}
