package upgrade

import (
	"os"
	"strings"
	"testing"
	"time"

	"github.com/eksgen/eksgen/generator"
)

func added(t *testing.T, text, names, environments string) *Outcome {
	t.Helper()
	outcome, err := Add{Names: strings.Fields(names), Environments: strings.Fields(environments), Market: Offline()}.Apply([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return outcome
}

// The spec is small, old, and has no Pod Identity agent.
func TestEverythingCanBeAdded(t *testing.T) {
	text, err := os.ReadFile("../../golden/testdata/nexusflow/eksgen.yaml")
	if err != nil {
		t.Fatal(err)
	}
	spec := strings.NewReplacer("defaults:\n", "defaults:\n  dns: { zone_id: Z0123456789ABCDEFGHIJ, domain: example.com, acme_email: ops@example.com }\n", "t3.medium", "t3.large").Replace(string(text))
	for _, name := range Addable() {
		t.Run(name, func(t *testing.T) {
			once := added(t, spec, name, "")
			if _, found := generator.Validate(once.Spec, time.Time{}); found.HasErrors() || !strings.Contains(string(once.Spec), " "+name+":") {
				t.Errorf("%+v in\n%s", found, once.Spec)
			}
			expect(t, string(once.Spec), string(added(t, string(once.Spec), name, "").Spec))
		})
	}
}

func TestAddLayers(t *testing.T) {
	const metrics, older = "{ version: v0.9.1-eksbuild.1 }", "{ version: v0.8.1-eksbuild.15 }"
	for _, c := range []struct{ name, spec, names, environments, want string }{
		{
			"each environment gets a pin for its version",
			`defaults: { kubernetes: "1.33" }
environments: { dev: { kubernetes: "1.34" }, prod: {} }`, "metrics-server", "",
			`defaults: { kubernetes: "1.33", addons: { metrics-server: ` + older + ` } }
environments: { dev: { kubernetes: "1.34", addons: { metrics-server: ` + metrics + ` } }, prod: {} }`,
		},
		{
			"the pin of a peer",
			`defaults: { kubernetes: "1.34" }
environments: { dev: { addons: { metrics-server: ` + older + ` } }, prod: {} }`, "metrics-server", "prod",
			`defaults: { kubernetes: "1.34" }
environments: { dev: { addons: { metrics-server: ` + older + ` } }, prod: { addons: { metrics-server: ` + older + ` } } }`,
		},
		{
			"an environment that opts out stays out",
			`defaults: { kubernetes: "1.34" }
environments: { dev: { addons: { metrics-server: { enabled: false } } }, prod: {} }`, "metrics-server", "",
			`defaults: { kubernetes: "1.34", addons: { metrics-server: ` + metrics + ` } }
environments: { dev: { addons: { metrics-server: { enabled: false } } }, prod: {} }`,
		},
		{
			"unless it is named",
			`defaults: { kubernetes: "1.34", addons: { metrics-server: ` + metrics + ` } }
environments: { dev: { addons: { metrics-server: { enabled: false } } } }`, "metrics-server", "dev",
			`defaults: { kubernetes: "1.34", addons: { metrics-server: ` + metrics + ` } }
environments: { dev: {} }`,
		},
		{
			"turned off in defaults",
			`defaults: { kubernetes: "1.34", addons: { metrics-server: { version: v0.9.1-eksbuild.1, enabled: false } } }
environments: { dev: {}, prod: {} }`, "metrics-server", "dev",
			`defaults: { kubernetes: "1.34", addons: { metrics-server: { version: v0.9.1-eksbuild.1, enabled: false } } }
environments: { dev: { addons: { metrics-server: { enabled: true } } }, prod: {} }`,
		},
		{
			"an entry that lacks only its pin",
			`defaults: { kubernetes: "1.34", components: { traefik: { settings: { scheme: internal } } } }
environments: { dev: {} }`, "traefik@41.0.0", "",
			`defaults: { kubernetes: "1.34", components: { traefik: { settings: { scheme: internal }, version: 41.0.0 } } }
environments: { dev: {} }`,
		},
		{
			"a blank section",
			"defaults: { kubernetes: \"1.34\" }\nenvironments:\n  dev:\n    addons:\n", "metrics-server", "",
			"defaults: { kubernetes: \"1.34\", addons: { metrics-server: " + metrics + " } }\nenvironments:\n  dev:\n    addons:\n      metrics-server: " + metrics + "\n",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			expect(t, header+c.want, string(added(t, header+c.spec, c.names, c.environments).Spec))
		})
	}
}

func TestAStackSharesItsVersion(t *testing.T) {
	outcome := added(t, header+`environments: { dev: { kubernetes: "1.34", components: { elasticsearch: { version: 9.1.0 } } } }`, "kibana", "")
	expect(t, "kibana 9.1.0 [dev]\naws-ebs-csi-driver v1.67.0-eksbuild.1 [dev]\neks-pod-identity-agent v1.3.10-eksbuild.3 [dev]\neck-operator 3.5.0 [dev]", moves(outcome))
}

func TestAddRefusals(t *testing.T) {
	const spec = header + `defaults:
  kubernetes: "1.36"
  addons: { coredns: { version: v1.14.7-eksbuild.28 } }
  components: { vault: { chart: mine, version: 1.0.0 } }
environments:
  bare: { addons: null }
  new: { kubernetes: "1.99" }
`
	for _, c := range [][3]string{
		{"cert-manger", "new", "did you mean cert-manager?"},
		{"vault", "new", "a chart or an app of your own"},
		{"coredns@v1.0.0-eksbuild.1", "new", "has coredns already"},
		{"metrics-server", "new", "--online"},
		{"metrics-server", "bare", "addons.coredns.enabled would change in bare"},
	} {
		_, err := Add{Names: c[:1], Environments: c[1:2], Market: Offline()}.Apply([]byte(spec))
		expectRefusal(t, err, c[2])
	}
}
