//go:build e2e

package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/eksgen/eksgen/golden/e2e/rig"
)

// worker is a user's own pods, which eksgen cannot restart by changing their template.
const worker = `    worker:
      identity: static
      permissions: { buckets: { exports: read } }
      manifests:
        - apiVersion: apps/v1
          kind: Deployment
          metadata: { name: worker }
          spec:
            selector: { matchLabels: { app: worker } }
            template:
              metadata: { labels: { app: worker } }
              spec: { serviceAccountName: worker, containers: [{ name: it, image: "it:1" }] }
`

func TestLoggingPlatform(t *testing.T) {
	t.Parallel()
	p := newLoggingDev(t, strings.Replace(rig.GoldenSpec(t, "logging"), "    filebeat:", worker+"    filebeat:", 1))
	for _, stage := range []func(*loggingDev){firstDeploy, agentReadsItsSecret, rotatedKeys, rebuiltPlatform, switchedIdentities, destroyedPlatform} {
		stage(p)
	}
	p.checkNothingLeaked()
}

func firstDeploy(p *loggingDev) {
	t := p.t
	refuses(t, p.rig, p.project, []string{deployDev, "--yes"}, "there is no apps/order-api/Dockerfile")
	p.project.Write("apps/order-api/Dockerfile", "FROM scratch\n")

	deploy := p.project.Start(deployDev, "--yes")
	deploy.Await("Waiting for Vault to answer")
	p.kubectl("label nodes --all --overwrite kubernetes.io/arch=amd64") // as a kubelet would
	p.startVault()
	inOrder(t, p.finish(deploy, 0), "docker build --platform linux/amd64", "docker push", "Applying the platform root",
		"Checking that Vault's keys can be stored", "Initialising Vault", "secret/order-api/config, for order-api", "Deployed dev")
	key := p.onlyKey("elasticsearch")

	p.secrets["correct-horse"] = "the application's secret"
	p.vaultAdmin().Must("vault", "kv", "put", "secret/order-api/config", "password=correct-horse")
	pods := p.pods("worker") + p.pods("vault")
	var output string
	changes := changesDuring(p.rig, func() { output = p.run(deployDev, "--yes") })
	if changes = slices.DeleteFunc(changes, func(call rig.Call) bool { return len(rig.Calls{call}.Named("dynamodb:*", "kms:??crypt")) > 0 }); len(changes) > 0 {
		t.Errorf("a second deploy made changes: %v", changes.Names())
	}
	inOrder(t, output, "Planning the infrastructure root", "No changes", "Planning the platform root", "No changes", "deployment/order-api: ready")
	for _, action := range []string{"Writing", "Restarting", "docker", "still empty"} {
		if strings.Contains(output, action) {
			t.Errorf("a second deploy says %q:\n%s", action, output)
		}
	}
	if p.onlyKey("elasticsearch") != key || p.pods("worker")+p.pods("vault") != pods {
		t.Error("a second deploy replaced a key or a pod")
	}
}

// agentReadsItsSecret runs Vault's agent as the injector would, from the Deployment's annotations.
func agentReadsItsSecret(p *loggingDev) {
	t, admin := p.t, p.vaultAdmin()
	var annotations map[string]string
	noError(t, json.Unmarshal([]byte(p.kubectl("get deployment order-api -n applications -o jsonpath={.spec.template.metadata.annotations}")), &annotations))
	annotation := func(name string) string { return annotations["vault.hashicorp.com/"+name] }
	audience := p.kubectl("get deployment order-api -n applications -o jsonpath={..serviceAccountToken.audience}")

	// Outside a pod, Vault has to be told how to reach the API server.
	view := "config view --flatten -o jsonpath="
	admin.Write("kubernetes.crt", p.rig.Kubectl("logging-dev").Read("apiserver.crt"))
	admin.Must("vault", "write", "auth/kubernetes/config", "kubernetes_host="+p.kubectl(view+"{..server}"), "kubernetes_ca_cert=@kubernetes.crt",
		"token_reviewer_jwt="+p.kubectl(view+"{..token}"), "disable_local_ca_jwt=true")

	pod := rig.NewShell(t).With(p.vaultClient()[0], "VAULT_CACERT=ca.crt")
	pod.Write("ca.crt", p.secret("applications", annotation("tls-secret"))["ca.crt"])
	pod.Write("token", p.kubectl("create token order-api -n applications --audience "+audience))
	pod.Write("agent.hcl", fmt.Sprintf(`exit_after_auth = true
		template_config { exit_on_retry_failure = true }
		auto_auth { method "kubernetes" {
			exit_on_err = true
			config = { role = %q, token_path = "token" } } }
		template {
			destination = %q
			contents = %q }`, annotation("role"), annotation("agent-inject-file-0"), annotation("agent-inject-template-0")))
	pod.Must("vault", "agent", "-config", "agent.hcl")
	rig.Contains(t, pod.Read("order-api/config.json"), `{"password":"correct-horse"}`)

	login := []string{"vault", "write", "-field=token", "auth/kubernetes/login", "role=" + annotation("role"), "jwt=@token"}
	rig.Contains(t, pod.With("VAULT_TOKEN="+pod.Must(login...)).Fails("vault", "read", "secret/data/other"), "permission denied")
	pod.Write("token", p.kubectl("create token default -n applications --audience "+audience))
	rig.Contains(t, pod.Fails(login...), "not authorized")
}

func rotatedKeys(p *loggingDev) {
	key, pods := p.onlyKey("worker"), p.pods("worker")
	inOrder(p.t, p.run(deployDev, "--yes", "--only", "platform", "--rotate-keys"),
		"new access key for worker", "Restarting worker/deployment/worker", "Writing auth/kubernetes/config", "Deleting the old access key of worker")
	p.onlyKey("elasticsearch")
	if p.onlyKey("worker") == key || strings.Contains(p.pods("worker"), pods) {
		p.t.Error("the key, or the pod that holds it, was not replaced")
	}
}

// rebuiltPlatform has Secrets Manager fail on the new Vault: first before its initialisation, then just after.
func rebuiltPlatform(p *loggingDev) {
	t, events := p.t, len(p.rig.EKS.Events())
	changes := changesDuring(p.rig, func() {
		p.run(destroyDev, "--yes", "--only", "platform")
		if left := p.liveKeys("worker") + p.kubectl("get namespaces vault elasticsearch --ignore-not-found"); left != "" {
			t.Errorf("left behind: %s", left)
		}

		allow := p.rig.Deny("secretsmanager:PutSecretValue")
		deploy := p.project.Start(deployDev, "--yes", "--only", "platform")
		deploy.Await("Waiting for Vault to answer")
		p.startVault()
		rig.Contains(t, p.finish(deploy, 1), "put-secret-value failed")
		rig.Contains(t, p.server.With(p.vaultClient()...).Run("vault", "status", "-format=json").Stdout, `"initialized": false`)
		allow()

		p.project.Write(p.project.Home+"/refuse-keys", "")
		rig.Contains(t, p.finish(p.project.Start(deployDev, "--yes", "--only", "platform"), 1), "safe in the Kubernetes Secret vault/vault-parked-keys")
		noError(t, os.Remove(p.project.Home+"/refuse-keys"))
	})
	if touched := changes.Named("ec2:*", "iam:*Role*", "kms:Create*"); len(touched) > 0 || len(p.rig.EKS.Events()) > events {
		t.Errorf("rebuilding the platform touched the infrastructure: %v\n%s", touched.Names(), eksEvents(p.rig, events))
	}
	p.onlyKey("worker")
	p.onlyKey("elasticsearch")
}

func switchedIdentities(p *loggingDev) {
	t, vault, worker := p.t, p.pods("vault"), p.pods("worker")
	p.project.Edit("eksgen.yaml", "identity: static", "identity: irsa")
	p.project.Edit("eksgen.yaml", "identity: pod-identity, settings", "identity: irsa, settings")
	p.project.Must("eksgen", "generate")
	inOrder(t, p.run(deployDev, "--yes"), "Restarting worker/deployment/worker", `pod "vault-0" deleted`, "Moving Vault's keys", "Writing sys/auth/kubernetes", "Deployed dev")
	if p.pods("vault") == vault || strings.Contains(p.pods("worker"), worker) {
		t.Error("a pod still has its old identity")
	}
	if left := p.aws("iam list-users --query Users[].UserName") + p.kubectl("get secrets -A -l eksgen/static-keys -o name") + p.kubectl("get secret -n vault vault-parked-keys --ignore-not-found"); left != "" {
		t.Errorf("left behind: %s", left)
	}
	rig.Contains(t, p.vaultAdmin().Must("vault", "policy", "list"), "eksgen-order-api")
	rig.Contains(t, p.aws("secretsmanager get-secret-value --secret-id eksgen-vault/logging-dev --version-stage AWSPREVIOUS --query SecretString"), "root_token")

	// Vault's steps alone, for an environment whose last application has left.
	steps := "REGION=eu-west-2 CLUSTER=logging-dev; start_vault vault 60 eksgen-vault/logging-dev; set_up_vault"
	lib := p.project.In("steps")
	rig.Contains(t, p.finish(lib.Start(withLibrary(lib, "set -x; "+steps)...), 0), "Deleting auth/kubernetes/role/eksgen-order-api", "Deleting sys/policies/acl/eksgen-order-api")
}

func destroyedPlatform(p *loggingDev) {
	inOrder(p.t, p.run(destroyDev, "--yes", "--delete-data"), "the secret eksgen-vault/logging-dev", "Destroyed dev")
	for _, item := range p.rig.Inventory("eu-west-2") {
		if strings.Contains(item, "logging-dev") && !strings.Contains(item, "eksgen-vault/") || strings.HasPrefix(item, "vpc ") || strings.HasSuffix(item, " Enabled") {
			p.t.Errorf("%s is left in the account", item)
		}
	}
}
