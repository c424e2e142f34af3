package main

import (
	"bytes"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestDoctorAndAdoptStopWithoutCredentialsOrNetwork(t *testing.T) {
	// The server hangs up without an answer.
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }))
	defer server.Close()
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "AWS_") {
			t.Setenv(name, "")
		}
	}
	none := filepath.Join(t.TempDir(), "none")
	for name, value := range map[string]string{
		"AWS_CONFIG_FILE": none, "AWS_SHARED_CREDENTIALS_FILE": none, "AWS_EC2_METADATA_DISABLED": "true",
		"AWS_ENDPOINT_URL": server.URL, "AWS_MAX_ATTEMPTS": "1",
	} {
		t.Setenv(name, value)
	}
	for key, want := range map[string]string{"": "no usable AWS credentials", "test": "AWS cannot be reached"} {
		t.Setenv("AWS_ACCESS_KEY_ID", key)
		t.Setenv("AWS_SECRET_ACCESS_KEY", key)
		for _, command := range []string{"doctor", "adopt"} {
			var output bytes.Buffer
			c := &cli{stdout: &output, stderr: &output, now: catalogDay}
			if code := c.run([]string{"-C", "../../golden/testdata/base", command, "dev"}); code != exitTrouble || !strings.Contains(output.String(), want) {
				t.Errorf("%s exited %d, want %d and %q:\n%s", command, code, exitTrouble, want, &output)
			}
		}
	}
}
