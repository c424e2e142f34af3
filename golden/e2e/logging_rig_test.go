//go:build e2e

package e2e

import (
	"crypto/x509"
	"encoding/base64"
	"encoding/json"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/s3"
	"gopkg.in/yaml.v3"

	"github.com/eksgen/eksgen/golden/e2e/rig"
	"github.com/eksgen/eksgen/schema/catalog"
	"github.com/eksgen/eksgen/schema/value"
)

// loggingDev is the logging spec's dev, with a real Vault behind its pod.
type loggingDev struct {
	t       *testing.T
	rig     *rig.Rig
	project *rig.Shell
	// witness collects all that the scripts printed, wrote or passed as an argument.
	witness *rig.Shell
	secrets map[string]string // what each is, by its value
	vault   *rig.Process
	// server's folder is the Vault pod's filesystem.
	server                 *rig.Shell
	vaultPort, clusterPort int
}

func newLoggingDev(t *testing.T, spec string) *loggingDev {
	r := rig.New(t)
	p := &loggingDev{t: t, rig: r, witness: rig.NewShell(t), server: r.Shell(), secrets: map[string]string{}, vaultPort: rig.FreePort(t), clusterPort: rig.FreePort(t)}
	r.CreateRole("arn:aws:iam::" + rig.Account + ":role/developers")
	// moto cannot make a zone with the spec's id, and lacks a call that precedes a user's deletion.
	r.Answer("iam:ListServiceSpecificCredentials", rig.XML(http.StatusOK, "<Response><ListServiceSpecificCredentialsResult/></Response>"))
	r.Answer("route53:GetHostedZone", rig.XML(http.StatusOK, "<GetHostedZoneResponse><HostedZone><Name>logging.example.com.</Name><Config/></HostedZone></GetHostedZoneResponse>"))
	p.project = scripted(r, withStandInCharts(t, spec)).As("arn:aws:iam::" + rig.Account + ":role/platform")

	const record = `printf '%%s\n' "$*" >>%[1]q/arguments; %[3]s; exec %[2]q "$@"`
	for tool, detour := range map[string]string{
		"jq": ":", "terraform": ":",
		"aws": `if [[ -e $HOME/refuse-keys && $* == *file:///dev/stdin* ]]; then echo ServiceUnavailable >&2; exit 254; fi`,
		// No container runs, so a command for Vault's pod runs here. Only in a pod does Vault find an authority for the API server by itself.
		"kubectl": `if [[ " $* " == *" exec "* ]]; then
			while [ "$1" != -- ]; do shift; done; shift; export ` + strings.Join(p.vaultClient(), " ") + `
			[[ $* != *"write auth/kubernetes/config -" ]] || set -- "$@" "kubernetes_ca_cert=@$VAULT_CACERT"
			exec "$@"; fi`,
	} {
		p.project.Stub(tool, fmt.Sprintf(record, p.witness.Dir, rig.Tool(t, tool), detour))
	}
	// A run's folder holds its plans, states and logs.
	p.project.Stub("rm", fmt.Sprintf(`if [[ $* == "-rf "*/eksgen.* ]]; then cp -R "$2" %q; fi; command -p rm "$@"`, p.witness.Dir))
	p.project.Stub("docker", `echo "docker $*"; case $1 in
		login) [ -n "$(cat)" ] ;;
		push) image=${2#*/}; aws ecr put-image --region eu-west-2 --repository-name "${image%:*}" --image-tag "${image#*:}" \
			--image-manifest '{"schemaVersion": 2, "mediaType": "application/vnd.oci.image.manifest.v1+json", "layers": []}' >/dev/null ;;
	esac`)
	return p
}

// withStandInCharts serves a stand-in for each built-in's chart on loopback, and points the spec there.
func withStandInCharts(t *testing.T, spec string) string {
	var parsed struct {
		Defaults struct {
			Components map[string]struct{ Version string }
		}
	}
	noError(t, yaml.Unmarshal([]byte(spec), &parsed))
	shell := rig.NewShell(t)
	repository := httptest.NewServer(http.FileServer(http.Dir(shell.Dir)))
	t.Cleanup(repository.Close)
	for name, component := range parsed.Defaults.Components {
		if chart := catalog.Charts()[name].Chart; chart != "" {
			noError(t, os.CopyFS(shell.Path(chart+"/templates"), os.DirFS("testdata/standin")))
			shell.Write(chart+"/Chart.yaml", fmt.Sprintf("apiVersion: v2\nname: %s\nversion: %s\n", chart, component.Version))
			shell.Must("helm", "package", chart)
			spec = strings.Replace(spec, " "+name+": { version:", " "+name+": { repository: \""+repository.URL+"\", version:", 1)
		}
	}
	shell.Must("helm", "repo", "index", ".")
	return spec
}

func noError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (p *loggingDev) kubectl(arguments string) string {
	p.t.Helper()
	return p.rig.Kubectl("logging-dev").Must(append([]string{"kubectl"}, strings.Fields(arguments)...)...)
}

func (p *loggingDev) aws(arguments string) string {
	p.t.Helper()
	return strings.TrimSpace(p.server.Must(append([]string{"aws", "--region", "eu-west-2", "--output", "text"}, strings.Fields(arguments)...)...))
}

// finish waits for a script, keeps its output as evidence, and returns it.
func (p *loggingDev) finish(script *rig.Process, wantCode int) string {
	p.t.Helper()
	result := script.Wait()
	if result.Code != wantCode {
		p.t.Fatalf("exit %d, want %d:\n%s", result.Code, wantCode, result.Output)
	}
	p.witness.Write(fmt.Sprintf("output-%p", script), result.Output)
	return result.Output
}

func (p *loggingDev) run(command ...string) string {
	p.t.Helper()
	return p.finish(p.project.Start(command...), 0)
}

func (p *loggingDev) vaultClient() []string {
	return []string{fmt.Sprintf("VAULT_ADDR=https://127.0.0.1:%d", p.vaultPort), "VAULT_CACERT=" + p.server.Path("tls/ca.crt")}
}

// startVault plays cert-manager and the kubelet: it runs the generated configuration on an empty volume.
func (p *loggingDev) startVault() {
	p.t.Helper()
	if p.vault != nil {
		p.vault.Kill()
	}
	noError(p.t, os.RemoveAll(p.server.Path("data")))
	noError(p.t, os.Mkdir(p.server.Path("data"), 0o700))
	certificate, key := loopbackCertificate(p.t)
	for name, text := range map[string]string{"ca.crt": certificate, "tls.crt": certificate, "tls.key": key} {
		p.server.Write("tls/"+name, text)
	}
	p.kubectl("create secret generic vault-tls -n vault --from-file " + p.server.Path("tls"))
	api, cluster := fmt.Sprintf("127.0.0.1:%d", p.vaultPort), fmt.Sprintf("127.0.0.1:%d", p.clusterPort)
	onLoopback := strings.NewReplacer("/vault/", p.server.Dir+"/", "[::]:8200", api, "[::]:8201", cluster, "vault-0.vault-internal:8200", api, `service_registration "kubernetes" {}`, "")
	p.server.Write("vault.hcl", onLoopback.Replace(p.kubectl("get configmap vault-config -n vault -o jsonpath={.data.config}")))
	p.vault = p.server.With(
		"VAULT_AWSKMS_SEAL_KEY_ID="+p.kubectl("get configmap vault-config -n vault -o jsonpath={.data.key}"), "AWS_KMS_ENDPOINT="+p.rig.URL,
		"VAULT_API_ADDR=https://"+api, "VAULT_CLUSTER_ADDR=https://"+cluster,
	).Start("vault", "server", "-config", "vault.hcl")
	p.vault.Await("Vault server started")
}

func loopbackCertificate(t *testing.T) (certificate, key string) {
	server := httptest.NewTLSServer(nil)
	defer server.Close()
	encoded, err := x509.MarshalPKCS8PrivateKey(server.TLS.Certificates[0].PrivateKey)
	noError(t, err)
	return string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})), string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: encoded}))
}

// vaultAdmin reads Vault's keys from Secrets Manager, and signs in with the token among them.
func (p *loggingDev) vaultAdmin() *rig.Shell {
	p.t.Helper()
	var stored struct {
		RootToken    string   `json:"root_token"`
		RecoveryKeys []string `json:"recovery_keys_b64"`
	}
	noError(p.t, json.Unmarshal([]byte(p.aws("secretsmanager get-secret-value --secret-id eksgen-vault/logging-dev --query SecretString")), &stored))
	if stored.RootToken == "" || len(stored.RecoveryKeys) != 5 {
		p.t.Fatalf("Secrets Manager holds %+v", stored)
	}
	p.secrets[stored.RootToken] = "the root token"
	for _, key := range stored.RecoveryKeys {
		p.secrets[key] = "a recovery key"
	}
	return p.server.With(p.vaultClient()...).With("VAULT_TOKEN=" + stored.RootToken)
}

func (p *loggingDev) secret(namespace, name string) map[string]string {
	p.t.Helper()
	var secret struct{ Data map[string][]byte }
	noError(p.t, json.Unmarshal([]byte(p.kubectl("get secret -o json -n "+namespace+" "+name)), &secret))
	entries := map[string]string{}
	for key, content := range secret.Data {
		entries[key] = string(content)
	}
	return entries
}

// onlyKey returns the id of the key in a component's Secret, which must be its user's only one.
func (p *loggingDev) onlyKey(component string) string {
	p.t.Helper()
	secret := p.secret(component, component+"-aws-keys")
	id := secret["AWS_ACCESS_KEY_ID"]
	if live := p.liveKeys(component); live != id || secret["AWS_SECRET_ACCESS_KEY"] == "" {
		p.t.Fatalf("%s has the keys %q in IAM, and %q in its Secret", component, live, id)
	}
	p.secrets[secret["AWS_SECRET_ACCESS_KEY"]] = "an access key of " + component
	return id
}

func (p *loggingDev) liveKeys(component string) string {
	return p.aws("iam list-access-keys --query AccessKeyMetadata[].AccessKeyId --user-name logging-dev-" + component)
}

func (p *loggingDev) pods(namespace string) string {
	return p.kubectl("get pods -o jsonpath={.items[*].metadata.uid} -n " + namespace)
}

// checkNothingLeaked searches the project, the witness's evidence and every version of every state.
func (p *loggingDev) checkNothingLeaked() {
	p.t.Helper()
	evidence, bucket := map[string]string{}, new("logging-tfstate")
	for _, dir := range []string{p.witness.Dir, p.project.Dir, p.project.Home} {
		noError(p.t, fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
			if err == nil && entry.Type().IsRegular() && !strings.Contains(path, ".terraform/providers") {
				evidence[path] = p.project.Read(dir + "/" + path)
			}
			return err
		}))
	}
	versions, err := s3Client(p.rig).ListObjectVersions(p.t.Context(), &s3.ListObjectVersionsInput{Bucket: bucket})
	noError(p.t, err)
	for _, version := range versions.Versions {
		object, err := s3Client(p.rig).GetObject(p.t.Context(), &s3.GetObjectInput{Bucket: bucket, Key: version.Key, VersionId: version.VersionId})
		noError(p.t, err)
		state, err := io.ReadAll(object.Body)
		noError(p.t, errors.Join(err, object.Body.Close()))
		evidence[*version.Key+"@"+*version.VersionId] = string(state)
	}
	rig.Contains(p.t, strings.Join(value.Keys(evidence), "\n"), "arguments", "output-", "platform.plan.json", "engine.log", "platform/terraform.tfstate@")
	for place, text := range evidence {
		for secret, what := range p.secrets {
			if strings.Contains(text, secret) || strings.Contains(text, base64.StdEncoding.EncodeToString([]byte(secret))) {
				p.t.Errorf("%s is in %s", what, place)
			}
		}
	}
}
