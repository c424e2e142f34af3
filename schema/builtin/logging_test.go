package builtin_test

import (
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/eksgen/eksgen/generator"
	"github.com/eksgen/eksgen/schema/model"
	"github.com/eksgen/eksgen/schema/value"
)

// loggingEnvironment resolves one of the logging spec's environments, after replacing each old text with a new one.
func loggingEnvironment(t *testing.T, name string, oldAndNew ...string) *model.Environment {
	t.Helper()
	spec, err := os.ReadFile("../../golden/testdata/logging/eksgen.yaml")
	if err != nil {
		t.Fatal(err)
	}
	project, found := generator.Validate([]byte(strings.NewReplacer(oldAndNew...).Replace(string(spec))), time.Date(2027, 1, 2, 0, 0, 0, 0, time.UTC))
	if found.HasErrors() {
		t.Fatalf("the spec is refused: %+v", found)
	}
	return project.Environments[slices.IndexFunc(project.Environments, func(e *model.Environment) bool { return e.Name == name })]
}

// objectsOfKind is the JSON of a component's objects of one kind.
func objectsOfKind(c *model.Component, kind value.Text) string {
	encoded, _ := json.Marshal(slices.DeleteFunc(slices.Clone(c.Manifests), func(object value.Map) bool { return object["kind"] != kind }))
	return string(encoded)
}

func mustHold(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%s is missing from %s", part, text)
		}
	}
}

func TestElasticsearchGetsCredentialsWhereItCanReadThem(t *testing.T) {
	const dir = "/usr/share/elasticsearch/config/repository-s3"
	jobs := map[string]bool{}
	for mode, want := range map[string][]string{
		"static": {`"secretName":"elasticsearch-aws-keys"`, "s3.client.default.access_key", "s3.client.default.secret_key"},
		"irsa":   {dir + "/aws-web-identity-token-file", `"audience":"sts.amazonaws.com"`, "role/logging-dev-elasticsearch"},
		// EKS adds neither of the two variables once one is set.
		"pod-identity": {dir + "/eks-pod-identity-token", `"audience":"pods.eks.amazonaws.com"`, "AWS_CONTAINER_CREDENTIALS_FULL_URI"},
	} {
		c := loggingEnvironment(t, "dev", "identity: static", "identity: "+mode, "9.5.0", "9.6.0").Component("elasticsearch")
		mustHold(t, objectsOfKind(c, "Elasticsearch"), want...)
		if open := strings.Contains(objectsOfKind(c, "NetworkPolicy"), "169.254.170.23/32"); open != (mode == "pod-identity") {
			t.Errorf("with %s, the way to the Pod Identity agent is open: %t", mode, open)
		}
		jobs[c.Gates[len(c.Gates)-1].Name] = true
	}
	if len(jobs) != 3 {
		t.Errorf("a change of mode does not run the setup again: %v", jobs)
	}
}

func TestSetupRunsAgainOnlyWhenItsInputChanges(t *testing.T) {
	job := func(oldAndNew ...string) string {
		gates := loggingEnvironment(t, "dev", oldAndNew...).Component("elasticsearch").Gates
		return gates[len(gates)-1].Name
	}
	for _, change := range []struct {
		old, new string
		again    bool
	}{{"log_retention_days: 30", "log_retention_days: 31", true}, {"keep_days: 7", "keep_days: 8", true}, {"disk_gb: 50", "disk_gb: 60", false}} {
		if again := job() != job(change.old, change.new); again != change.again {
			t.Errorf("%s runs the setup again: %t", change.new, again)
		}
	}
}

func TestSingleReplicasNeverBlockANodeRoll(t *testing.T) {
	dev, prod := loggingEnvironment(t, "dev"), loggingEnvironment(t, "prod")
	mustHold(t, objectsOfKind(dev.Component("elasticsearch"), "Elasticsearch"), `"podDisruptionBudget":{"spec":{"minAvailable":1,`)
	if strings.Contains(objectsOfKind(prod.Component("elasticsearch"), "Elasticsearch"), "podDisruptionBudget") {
		t.Error("prod lacks the operator's budget, which also heeds the cluster's health")
	}
	for e, want := range map[*model.Environment]bool{dev: false, prod: true} {
		if got := e.Component("vault").Chart.Values.Get("server.ha.disruptionBudget.enabled"); got != value.Bool(want) {
			t.Errorf("Vault's budget in %s: %v", e.Name, got)
		}
		for _, name := range []string{"kibana", "order-api"} {
			if got := strings.Contains(objectsOfKind(e.Component(name), "PodDisruptionBudget"), `"maxUnavailable":1`); got != want {
				t.Errorf("the budget of %s in %s: %t", name, e.Name, got)
			}
		}
	}
}

func TestHelmLeavesToTheScriptWhatOnlyItCanStart(t *testing.T) {
	const charts = `    reader: { chart: reader, repository: "https://example.com", version: 1.0.0, needs: [vault] }
    keyed: { chart: keyed, repository: "https://example.com", version: 1.0.0, identity: static, permissions: { buckets: { exports: read } } }
    plain: { chart: plain, repository: "https://example.com", version: 1.0.0 }
    filebeat:`
	e := loggingEnvironment(t, "dev", "    filebeat:", charts)
	for name, want := range map[string]bool{"vault": true, "order-api": true, "reader": true, "keyed": true, "plain": false, "eck-operator": false} {
		if got := e.Component(name).Releases[0].NoWait; got != want {
			t.Errorf("NoWait of %s is %t", name, got)
		}
	}
}

func TestNeedsOpenTheNetworkPolicy(t *testing.T) {
	e := loggingEnvironment(t, "dev", "namespace: applications", "namespace: applications\n      needs: [elasticsearch]")
	mustHold(t, objectsOfKind(e.Component("elasticsearch"), "NetworkPolicy"), `["applications","elastic-system","elasticsearch","filebeat","kibana"]`, "default-deny")
	if e.Addon("vpc-cni").Config["enableNetworkPolicy"] != value.Text("true") {
		t.Error("the CNI does not enforce the policies")
	}
	shared := loggingEnvironment(t, "dev", "namespace: applications", "namespace: kibana")
	if strings.Contains(objectsOfKind(shared.Component("kibana"), "NetworkPolicy"), "default-deny") {
		t.Error("a shared namespace is closed")
	}
}

func TestKeysOfBuiltinsWithoutAChart(t *testing.T) {
	e := loggingEnvironment(t, "dev", "kibana: { version: 9.5.0,", `kibana: { version: 9.5.1, repository: "oci://mirror.example.com/elastic", values: { config: { telemetry.optIn: false } },`)
	mustHold(t, objectsOfKind(e.Component("kibana"), "Kibana"),
		`"image":"mirror.example.com/elastic/kibana/kibana:9.5.1"`, `"version":"9.5.1"`, `"telemetry.optIn":false`, `"server.publicBaseUrl":"https://kibana.dev.logging.example.com"`)
}

func TestAnImageIsBuiltForItsNodes(t *testing.T) {
	c := loggingEnvironment(t, "dev", "t3.large, t3a.large", "t4g.large").Component("order-api")
	if c.Image.Platform != "linux/arm64" {
		t.Errorf("the platform is %s", c.Image.Platform)
	}
	mustHold(t, objectsOfKind(c, "Deployment"), `"kubernetes.io/arch":"arm64"`)
}
