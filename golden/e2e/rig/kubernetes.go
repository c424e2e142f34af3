//go:build e2e || charts

package rig

import (
	"bytes"
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"
)

const superuserToken = "superuser"

// Kubernetes is a real API server, controller manager and scheduler. No container runs: a stand-in
// for the kubelet reports every scheduled pod as running.
type Kubernetes struct {
	// Shell has a superuser's KUBECONFIG.
	Shell *Shell

	url       string
	authority []byte
	client    *http.Client
	processes []*Process
}

// StartKubernetes starts a cluster with no nodes, outside any AWS account.
func StartKubernetes(t testing.TB) *Kubernetes {
	t.Helper()
	Tool(t, "kube-apiserver")
	k, err := startKubernetes(t, http.NotFoundHandler())
	check(t, err)
	return k
}

// startKubernetes returns errors, since it runs in a request's goroutine, which cannot end a test.
func startKubernetes(t testing.TB, webhook http.Handler) (*Kubernetes, error) {
	shell, err := newShell(t)
	if err != nil {
		return nil, err
	}
	var ports [3]int
	for i := range ports {
		if ports[i], err = reservePort(t); err != nil {
			return nil, err
		}
	}
	reviews := httptest.NewServer(webhook)
	t.Cleanup(reviews.Close)
	address := func(port int) string { return fmt.Sprintf("://127.0.0.1:%d", port) }
	etcd, peer := "http"+address(ports[0]), "http"+address(ports[1])
	k := &Kubernetes{Shell: shell.With("KUBECONFIG=" + shell.Path("kubeconfig")), url: "https" + address(ports[2])}
	if err := k.writeFiles(reviews.URL); err != nil {
		return nil, err
	}

	err = errors.Join(
		k.start("etcd --data-dir=etcd --unsafe-no-fsync --listen-client-urls=%[1]s --advertise-client-urls=%[1]s --listen-peer-urls=%[2]s", etcd, peer),
		k.start(`kube-apiserver --etcd-servers=%s --secure-port=%d --bind-address=127.0.0.1 --advertise-address=127.0.0.1
			--endpoint-reconciler-type=none --service-cluster-ip-range=172.20.0.0/16 --cert-dir=. --allow-privileged
			--service-account-issuer=https://kubernetes.default.svc --service-account-key-file=signing.key --service-account-signing-key-file=signing.key
			--token-auth-file=tokens.csv --authentication-token-webhook-config-file=webhook --authentication-token-webhook-version=v1
			--authentication-token-webhook-cache-ttl=0s --authorization-mode=RBAC,Webhook --authorization-webhook-config-file=webhook
			--authorization-webhook-version=v1 --authorization-webhook-cache-authorized-ttl=0s --authorization-webhook-cache-unauthorized-ttl=0s
			--disable-admission-plugins=TaintNodesByCondition --enable-priority-and-fairness=false`, etcd, ports[2]),
	)
	if err != nil {
		return nil, err
	}
	if server := k.processes[1]; !server.until(k.ready) {
		return nil, fmt.Errorf("kube-apiserver ended:\n%s\netcd:\n%s", server.Output(), k.processes[0].Output())
	}

	const common = " --kubeconfig=kubeconfig --leader-elect=false --secure-port=0"
	err = errors.Join(
		k.start("kube-scheduler"+common),
		k.start("kube-controller-manager"+common+" --controllers=namespace,garbagecollector,serviceaccount,clusterrole-aggregation,"+
			"deployment,replicaset,daemonset,statefulset,job,disruption,podgc,pvc-protection,pv-protection"),
	)
	go k.runPods(t.Context())
	return k, err
}

func (k *Kubernetes) start(format string, args ...any) error {
	process, err := k.Shell.start(strings.Fields(fmt.Sprintf(format, args...))...)
	if err == nil {
		k.processes = append(k.processes, process)
	}
	return err
}

func (k *Kubernetes) writeFiles(webhookURL string) error {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return err
	}
	encoded, err := x509.MarshalECPrivateKey(key)
	if err != nil {
		return err
	}
	const kubeconfig = `{apiVersion: v1, kind: Config, current-context: it, contexts: [{name: it, context: {cluster: it, user: it}}],
  clusters: [{name: it, cluster: {server: %q, certificate-authority: %q}}], users: [{name: it, user: {token: %q}}]}`
	for name, text := range map[string]string{
		"signing.key": string(pem.EncodeToMemory(&pem.Block{Type: "EC PRIVATE KEY", Bytes: encoded})),
		"tokens.csv":  superuserToken + ",superuser,superuser,system:masters\n",
		"kubeconfig":  "---\n" + fmt.Sprintf(kubeconfig, k.url, k.Shell.Path("apiserver.crt"), superuserToken),
		"webhook":     "---\n" + fmt.Sprintf(kubeconfig, webhookURL, "", ""),
	} {
		err = errors.Join(err, os.WriteFile(k.Shell.Path(name), []byte(text), 0o600))
	}
	return err
}

// ready trusts the certificate that the API server makes for itself, and asks whether it serves.
func (k *Kubernetes) ready() bool {
	authority, _ := os.ReadFile(k.Shell.Path("apiserver.crt"))
	if !bytes.Equal(authority, k.authority) {
		roots := x509.NewCertPool()
		roots.AppendCertsFromPEM(authority)
		k.authority, k.client = authority, &http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}}}
	}
	return k.client != nil && k.call(http.MethodGet, "/readyz", nil, nil) == nil && k.call(http.MethodGet, "/api/v1/namespaces/kube-system", nil, nil) == nil
}

// Endpoint returns the API server's URL and certificate authority.
func (k *Kubernetes) Endpoint() (string, []byte) { return k.url, k.authority }

// Stop ends the cluster's programs.
func (k *Kubernetes) Stop() {
	for _, process := range k.processes {
		process.Kill()
	}
}

// object is a Kubernetes object, or part of one.
type object = map[string]any

// open makes a request as the superuser. A PATCH is a server-side apply.
func (k *Kubernetes) open(ctx context.Context, method, path string, body object) (io.ReadCloser, error) {
	var encoded bytes.Buffer
	if body != nil {
		if err := json.NewEncoder(&encoded).Encode(body); err != nil {
			return nil, err
		}
	}
	request, err := http.NewRequestWithContext(ctx, method, k.url+path, &encoded)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Authorization", "Bearer "+superuserToken)
	if method == http.MethodPatch {
		request.Header.Set("Content-Type", "application/apply-patch+yaml")
		request.URL.RawQuery = "fieldManager=rig&force=true"
	}
	response, err := k.client.Do(request)
	if err != nil {
		return nil, err
	}
	alreadyGone := method == http.MethodDelete && response.StatusCode == http.StatusNotFound
	if response.StatusCode >= 300 && !alreadyGone {
		defer response.Body.Close()
		reason, _ := io.ReadAll(response.Body)
		return nil, fmt.Errorf("%s %s: %s", method, path, reason)
	}
	return response.Body, nil
}

func (k *Kubernetes) call(method, path string, body object, result any) error {
	answer, err := k.open(context.Background(), method, path, body)
	if err != nil {
		return err
	}
	defer answer.Close()
	if result == nil {
		_, err = io.Copy(io.Discard, answer)
		return err
	}
	return json.NewDecoder(answer).Decode(result)
}
