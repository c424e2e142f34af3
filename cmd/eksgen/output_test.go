package main

import (
	"io"
	"syscall"
	"testing"
	"time"
)

func TestColourFollowsTheEnvironment(t *testing.T) {
	for _, test := range []struct {
		system, variable, value string
		want                    bool
	}{
		{"linux", "TERM", "xterm", true},
		{"linux", "TERM", "dumb", false},
		{"linux", "NO_COLOR", "1", false},
		{"linux", "NO_COLOR", "", true},
		{"windows", "", "", false},
		{"windows", "WT_SESSION", "1", true},
	} {
		getenv := func(name string) string { return map[string]string{test.variable: test.value}[name] }
		if wantsColour(getenv, test.system) != test.want {
			t.Errorf("%+v does not hold", test)
		}
	}
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, syscall.ENOSPC }

func TestLostOutputIsAnIOError(t *testing.T) {
	dir := t.TempDir()
	for _, args := range [][]string{{"init"}, {"validate"}, {"check"}, {"show", "dev"}, {"bump", "--k8s", "1.37", "--dry-run"}, {"add", "cert-manager"}} {
		c := &cli{stdout: fullDisk{}, stderr: io.Discard, now: time.Now}
		if code := c.run(append(args, "-C", dir)); code != exitTrouble {
			t.Errorf("%v exits with %d", args, code)
		}
	}
	c := &cli{stdout: io.Discard, stderr: io.Discard, now: time.Now}
	if code := c.run([]string{"check", "-C", dir}); code != exitFine {
		t.Errorf("the files were left out of step: check exits with %d", code)
	}
}
