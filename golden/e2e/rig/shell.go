//go:build e2e || charts

package rig

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// Shell runs programs in a folder, with an environment that inherits nothing but the PATH. Methods
// that return a Shell leave the receiver as it was.
type Shell struct {
	// Dir is the working directory, and what file paths are relative to.
	Dir string
	// Home is an empty home directory.
	Home string

	t        testing.TB
	rig      *Rig
	env      []string
	stubs    string
	input    string
	noEksgen bool
}

// NewShell returns a shell in an empty folder, with the tools and the provider mirror but no AWS.
func NewShell(t testing.TB) *Shell {
	t.Helper()
	Tool(t, "tofu")
	shell, err := newShell(t)
	check(t, err)
	return shell
}

func newShell(t testing.TB) (*Shell, error) {
	// Not t.TempDir: providers listen on sockets below it, and a socket's path must be short.
	base, err := os.MkdirTemp("", "eksgen-e2e-")
	if err != nil {
		return nil, err
	}
	t.Cleanup(func() { os.RemoveAll(base) })
	for _, dir := range []string{"work", "home", "stubs", "tmp"} {
		if err := os.Mkdir(filepath.Join(base, dir), 0o755); err != nil {
			return nil, err
		}
	}
	s := &Shell{t: t, Dir: filepath.Join(base, "work"), Home: filepath.Join(base, "home"), stubs: filepath.Join(base, "stubs")}
	engineConfig := filepath.Join(base, "engine.tfrc")
	deadEnd := httptest.NewServer(http.HandlerFunc(refuseOutside))
	t.Cleanup(deadEnd.Close)
	s.env = []string{
		"HOME=" + s.Home,
		"TMPDIR=" + filepath.Join(base, "tmp"),
		"LANG=C.UTF-8",
		"NO_COLOR=1",
		"TF_CLI_CONFIG_FILE=" + engineConfig,
		"AWS_PAGER=",
		// Nothing reaches a server that the test did not start, such as kubectl's default localhost:8080.
		"KUBERNETES_MASTER=" + deadEnd.URL,
		"AWS_ENDPOINT_URL=" + deadEnd.URL,
		"HTTP_PROXY=" + deadEnd.URL,
		"HTTPS_PROXY=" + deadEnd.URL,
		"NO_PROXY=127.0.0.1",
		"AWS_EC2_METADATA_DISABLED=true",
		"CHECKPOINT_DISABLE=1",
		// Providers start several times per command, and most of each start is collecting garbage.
		"GOGC=400",
		// The tests already fill every core, so more threads only spin.
		"GOMAXPROCS=1",
		"TF_DISABLE_PLUGIN_TLS=1",
	}
	mirror := fmt.Sprintf("provider_installation {\n  filesystem_mirror {\n    path = %q\n  }\n}\n", filepath.Join(toolsDir(), "mirror"))
	return s, os.WriteFile(engineConfig, []byte(mirror), 0o644)
}

// With sets variables, each as NAME=value.
func (s Shell) With(variables ...string) *Shell {
	s.env = slices.Concat(s.env, variables)
	return &s
}

// In moves to another folder.
func (s Shell) In(dir string) *Shell {
	s.Dir = s.Path(dir)
	return &s
}

// Input gives commands this standard input.
func (s Shell) Input(text string) *Shell {
	s.input = text
	return &s
}

// WithoutEksgen hides eksgen from the scripts.
func (s Shell) WithoutEksgen() *Shell {
	s.noEksgen = true
	return s.With("EKSGEN_BIN=")
}

// For reports to a subtest, and ends its programs with that subtest.
func (s Shell) For(t testing.TB) *Shell {
	s.t = t
	return &s
}

// As signs in as a role, which is made if it is missing.
func (s *Shell) As(roleARN string) *Shell {
	s.t.Helper()
	s.rig.CreateRole(roleARN)
	key := credentials(s.rig.signIn(session{principal: roleARN, name: "tester"}))
	return s.With("AWS_ACCESS_KEY_ID="+key.AccessKeyID, "AWS_SECRET_ACCESS_KEY="+key.SecretAccessKey, "AWS_SESSION_TOKEN="+key.SessionToken)
}

// Environ returns the environment that commands get.
func (s *Shell) Environ() []string {
	path := []string{s.stubs}
	if s.rig != nil {
		path = append(path, s.rig.cliDir)
	}
	if !s.noEksgen {
		path = append(path, eksgenDir())
	}
	path = append(slices.Concat(path, toolPath()), os.Getenv("PATH"))
	return append([]string{"PATH=" + strings.Join(path, string(os.PathListSeparator))}, s.env...)
}

// Generate writes the spec and generates its project.
func (s *Shell) Generate(spec string) *Shell {
	s.t.Helper()
	s.Write("eksgen.yaml", spec)
	s.Must("eksgen", "generate")
	return s
}

// Stub puts a bash script on the PATH of this shell and its relatives, in front of any real program.
func (s *Shell) Stub(name, body string) {
	s.t.Helper()
	check(s.t, os.WriteFile(filepath.Join(s.stubs, name), []byte("#!/usr/bin/env bash\n"+body+"\n"), 0o755))
}

// Path resolves a path against the shell's folder.
func (s *Shell) Path(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(s.Dir, name)
}

// Read returns a file's text.
func (s *Shell) Read(name string) string {
	s.t.Helper()
	text, err := os.ReadFile(s.Path(name))
	check(s.t, err)
	return string(text)
}

// Write writes a file, and makes its folders.
func (s *Shell) Write(name, text string) {
	s.t.Helper()
	check(s.t, os.MkdirAll(filepath.Dir(s.Path(name)), 0o755))
	check(s.t, os.WriteFile(s.Path(name), []byte(text), 0o644))
}

// Edit replaces every occurrence of old in a file. There must be one.
func (s *Shell) Edit(name, old, replacement string) {
	s.t.Helper()
	text := s.Read(name)
	if !strings.Contains(text, old) {
		s.t.Fatalf("%s does not contain %q:\n%s", name, old, text)
	}
	s.Write(name, strings.ReplaceAll(text, old, replacement))
}

// Run runs a command to its end.
func (s *Shell) Run(command ...string) Result {
	s.t.Helper()
	return s.Start(command...).Wait()
}

// Must runs a command that must succeed, and returns its standard output.
func (s *Shell) Must(command ...string) string {
	s.t.Helper()
	result := s.Run(command...)
	if result.Code != 0 {
		s.t.Fatalf("%s exited %d:\n%s", strings.Join(command, " "), result.Code, result.Output)
	}
	return result.Stdout
}

// Fails runs a command that must fail, and returns both its streams.
func (s *Shell) Fails(command ...string) string {
	s.t.Helper()
	result := s.Run(command...)
	if result.Code == 0 {
		s.t.Fatalf("%s should have failed:\n%s", strings.Join(command, " "), result.Output)
	}
	return result.Output
}
