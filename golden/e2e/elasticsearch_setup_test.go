//go:build e2e

package e2e

import (
	"encoding/json"
	"encoding/pem"
	"io"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/eksgen/eksgen/generator"
	"github.com/eksgen/eksgen/golden/e2e/rig"
	"github.com/eksgen/eksgen/schema/value"
)

// TestElasticsearchSetup runs the Job's command with its env, against a server that only answers.
func TestElasticsearchSetup(t *testing.T) {
	t.Parallel()
	const (
		policy, template = "PUT /_ilm/policy/kubernetes-logs", "PUT /_index_template/kubernetes-logs"
		role, repository = "PUT /_security/role/eck_beat_es_log-writer_role", "PUT /_snapshot/s3"
	)
	for name, scenario := range map[string]struct {
		env      []string
		failures map[string]int // each happens once
		calls    []string
		code     int
		says     string
	}{
		"a slow start is waited out": {
			failures: map[string]int{policy: http.StatusServiceUnavailable},
			calls:    []string{policy, policy, template, role, repository, "POST /_snapshot/s3/_verify", "PUT /_slm/policy/nightly"},
		},
		"a refusal is loud": {
			failures: map[string]int{repository: http.StatusInternalServerError},
			calls:    []string{policy, template, role, repository}, code: 1, says: "PUT _snapshot/s3 failed: the reason",
		},
		"no snapshots": {
			env: []string{"SNAPSHOT_REPOSITORY="}, failures: map[string]int{"DELETE /_slm/policy/nightly": http.StatusNotFound},
			calls: []string{policy, template, role, "DELETE /_slm/policy/nightly"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			calls := make(chan string, 100)
			server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
				call := request.Method + " " + request.URL.Path
				body, _ := io.ReadAll(request.Body)
				if user, password, _ := request.BasicAuth(); user+":"+password != "elastic:opensesame" || json.Valid(body) != (request.Method == http.MethodPut) {
					t.Errorf("%s came from %s:%s with %q", call, user, password, body)
				}
				if status := scenario.failures[call]; status != 0 {
					delete(scenario.failures, call)
					http.Error(w, "the reason", status)
				}
				calls <- call
			}))
			command, env := setupContainer(t)
			shell := rig.NewShell(t).With(env...).With(scenario.env...).With("ELASTICSEARCH_URL="+server.URL, "CA_FILE=ca.crt", "ELASTIC_PASSWORD=opensesame")
			shell.Write("ca.crt", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})))
			shell.Stub("sleep", "")
			result := shell.Run(command...)
			server.Close()
			close(calls)
			var got []string
			for call := range calls {
				got = append(got, call)
			}
			if diff := cmp.Diff(scenario.calls, got); diff != "" || result.Code != scenario.code {
				t.Errorf("exit %d with the calls (-want +got):\n%s\n%s", result.Code, diff, result.Output)
			}
			rig.Contains(t, result.Output, scenario.says)
		})
	}
}

func setupContainer(t *testing.T) (command, env []string) {
	project, _ := generator.Validate([]byte(rig.GoldenSpec(t, "logging")), time.Time{})
	for _, object := range project.Environments[0].Component("elasticsearch").Manifests {
		if object["kind"] != value.Text("Job") {
			continue
		}
		var containers []struct {
			Command []string
			Env     []struct{ Name, Value string }
		}
		noError(t, json.Unmarshal([]byte(encode(t, value.Plain(object.Get("spec.template.spec.containers"), value.Late.String))), &containers))
		command = containers[0].Command
		for _, variable := range containers[0].Env {
			env = append(env, variable.Name+"="+variable.Value)
		}
	}
	return command, env
}
