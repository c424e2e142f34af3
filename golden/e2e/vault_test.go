//go:build e2e

package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/eksgen/eksgen/golden/e2e/rig"
)

// A server is written as its revision, then "down" or "leader" if it is.
func TestVaultServersAreReplacedInASafeOrder(t *testing.T) {
	t.Parallel()
	for want, servers := range map[string][]string{
		"delete pod --namespace vault vault-1": {"old leader", "old", "old"},
		"delete pod --namespace vault vault-2": {"old leader", "old", "old down"},
		"delete pod --namespace vault vault-0": {"old leader", "new", "new"},
		"Not every server is back yet":         {"old leader", "new down", "old"},
		"up to date":                           {"new leader", "new", "new down"},
	} {
		items := `{"kind": "StatefulSet", "metadata": {"generation": 2}, "spec": {"replicas": 3}, "status": {"observedGeneration": 2, "updateRevision": "new"}}`
		for i, server := range servers {
			revision, state, _ := strings.Cut(server, " ")
			items += fmt.Sprintf(`, {"kind": "Pod", "metadata": {"name": "vault-%d", "labels": {"controller-revision-hash": %q, "vault-active": "%t"}},
				"status": {"conditions": [{"type": "Ready", "status": %q}]}}`, i, revision, state == "leader", map[bool]string{true: "False", false: "True"}[state == "down"])
		}
		shell := rig.NewShell(t)
		shell.Write("objects.json", `{"items": [`+items+`]}`)
		const probe = `kube() { if [ "$1" = get ]; then cat objects.json; else echo "$*"; fi; }
			VAULT_HOME=vault; if replace_outdated_vault; then echo up to date; fi`
		rig.Contains(t, shell.Must(withLibrary(shell, probe)...), want)
	}
}

func TestVaultIsNewOnlyIfEveryServerSaysSo(t *testing.T) {
	t.Parallel()
	// Each server's answer to whether it is initialised.
	for answers, want := range map[string]string{"false false false": "new", "false true true": "initialised", "false silent false": "No answer from silent"} {
		shell := rig.NewShell(t)
		const probe = `vault_servers() { echo "$ANSWERS"; }; vault_status() { [ "$1" = silent ] || echo "{\"initialized\": $1}"; }
			if vault_answers; then if [ -e "$WORK/vault.new" ]; then echo new; else echo initialised; fi; fi`
		if got := strings.TrimSpace(shell.With("ANSWERS=" + answers).Must(withLibrary(shell, probe)...)); got != want {
			t.Errorf("%s: got %q, want %q", answers, got, want)
		}
	}
}
