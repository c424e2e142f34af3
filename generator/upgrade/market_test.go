package upgrade

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/eks/types"

	"github.com/eksgen/eksgen/generator/account"
	"github.com/eksgen/eksgen/golden/e2e/fakeeks"
)

// pointAt gives the SDK a loopback endpoint, test keys, and nothing of the machine's.
func pointAt(t *testing.T, handler http.Handler) {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	absent := filepath.Join(t.TempDir(), "absent")
	for name, value := range map[string]string{
		"AWS_ENDPOINT_URL": server.URL, "AWS_ENDPOINT_URL_EKS": server.URL, "AWS_IGNORE_CONFIGURED_ENDPOINT_URLS": "false", "AWS_EC2_METADATA_DISABLED": "true",
		"AWS_CONFIG_FILE": absent, "AWS_SHARED_CREDENTIALS_FILE": absent, "AWS_PROFILE": "", "AWS_DEFAULT_PROFILE": "",
		"AWS_WEB_IDENTITY_TOKEN_FILE": "", "AWS_CONTAINER_CREDENTIALS_FULL_URI": "", "AWS_CONTAINER_CREDENTIALS_RELATIVE_URI": "",
		"AWS_ACCESS_KEY_ID": "test", "AWS_SECRET_ACCESS_KEY": "test",
	} {
		t.Setenv(name, value)
	}
}

// futureEKS offers 1.99, one item a page, with each default on the last.
func futureEKS() *fakeeks.Server {
	eks := fakeeks.New(fakeeks.Config{PageSize: 1})
	for _, version := range []string{"1.97", "1.98", "1.99"} {
		eks.AddClusterVersion(types.ClusterVersionInformation{ClusterVersion: &version})
	}
	eks.AddAddonBuild("kube-proxy", "v1.99.2-eksbuild.1", "1.99")
	eks.AddAddonBuild("kube-proxy", "v1.98.0-eksbuild.1", "1.98", "1.99")
	eks.AddDefaultAddonBuild("kube-proxy", "v1.99.0-eksbuild.1", "1.99")
	eks.AddAddonBuild("adot", "v3.0.0-eksbuild.1", "1.98", "1.99")
	eks.AddAddonBuild("adot", "v2.1.0-eksbuild.2", "1.99")
	eks.AddAddonBuild("adot", "v2.1.0-eksbuild.1", "1.99")
	eks.AddAddonBuild("adot", "v2.0.0-eksbuild.1", "1.98")
	eks.AddDefaultAddonBuild("adot", "v1.0.0-eksbuild.1", "1.98", "1.99")
	eks.AddDefaultAddonBuild("vpc-cni", "v1.30.0-eksbuild.1", "1.99")
	return eks
}

const futureSpec = header + `defaults:
  kubernetes: "1.98"
  region: eu-west-1
  addons:
    kube-proxy: { version: v1.98.0-eksbuild.1 }
    adot: { version: v2.0.0-eksbuild.1 }
environments: { dev: {}, prod: {} }
`

func TestOnlineBump(t *testing.T) {
	pointAt(t, futureEKS())
	outcome := bumped(t, futureSpec, Bump{To: 99, Market: Online(t.Context())})
	expect(t, "kubernetes 1.99 [dev prod]\nadot v2.1.0-eksbuild.2 [dev prod]\nkube-proxy v1.99.0-eksbuild.1 [dev prod]", moves(outcome))

	_, err := Bump{To: 100, Market: Online(t.Context())}.Apply(outcome.Spec)
	expectRefusal(t, err, "does not offer Kubernetes 1.100 in eu-west-1")
	for addon, want := range map[string]string{
		"gone: { version: v1.0.0-eksbuild.1 }":     "offers no build of gone",
		"adot: { version: v4.0.0-eksbuild.1 }":     "never lowers",
		"vpc-cni: { version: v1.22.4-eksbuild.1 }": "bring it up to v1.30.0-eksbuild.1 first",
	} {
		_, err := Bump{To: 99, Market: Online(t.Context())}.Apply([]byte(strings.Replace(futureSpec, "adot: { version: v2.0.0-eksbuild.1 }", addon, 1)))
		expectRefusal(t, err, want)
	}
}

func TestOnlineAdd(t *testing.T) {
	pointAt(t, futureEKS())
	spec := []byte(header + `environments: { dev: { kubernetes: "1.99", region: eu-west-1 } }`)
	outcome, err := Add{Names: []string{"adot"}, Market: Online(t.Context())}.Apply(spec)
	if err != nil {
		t.Fatal(err)
	}
	expect(t, "adot v1.0.0-eksbuild.1 [dev]", moves(outcome))
	_, err = Add{Names: []string{"nothing"}, Market: Online(t.Context())}.Apply(spec)
	expectRefusal(t, err, `offers no add-on "nothing"`)
}

func TestOnlineFailures(t *testing.T) {
	pointAt(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("X-Amzn-Errortype", "AccessDeniedException")
		w.WriteHeader(http.StatusForbidden)
	}))
	if _, err := (Bump{To: 99, Market: Online(t.Context())}).Apply([]byte(futureSpec)); err == nil || !strings.Contains(err.Error(), "AccessDeniedException") {
		t.Errorf("got %v, want the denial", err)
	}
	t.Setenv("AWS_ACCESS_KEY_ID", "")
	t.Setenv("AWS_SECRET_ACCESS_KEY", "")
	if _, err := (Bump{To: 99, Market: Online(t.Context())}).Apply([]byte(futureSpec)); !errors.Is(err, account.ErrCredentials) {
		t.Errorf("got %v, want %v", err, account.ErrCredentials)
	}
}
