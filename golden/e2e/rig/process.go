//go:build e2e || charts

package rig

import (
	"io"
	"os/exec"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"
)

// Result is how a command ended.
type Result struct {
	Stdout string
	Output string // both streams
	Code   int    // -1 after a signal
}

// Process is a running command and everything that it starts.
type Process struct {
	t              testing.TB
	name           string
	command        *exec.Cmd
	group          int
	stdout, output lockedBuffer
	done           chan struct{}
}

// Start starts a command. eksgen is built from this checkout when it is first run.
func (s *Shell) Start(command ...string) *Process {
	s.t.Helper()
	if command[0] == "eksgen" {
		check(s.t, buildEksgen())
	}
	process, err := s.start(command...)
	check(s.t, err)
	return process
}

func (s *Shell) start(command ...string) (*Process, error) {
	// The guard leads the process group and kills it when its input closes. The kernel closes that
	// too, so nothing outlives a test binary that timed out or was killed.
	guard := exec.Command("sh", "-c", `trap '' INT TERM; read -r _; kill -KILL 0`)
	guard.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	lifeline, err := guard.StdinPipe()
	if err != nil {
		return nil, err
	}
	if err := guard.Start(); err != nil {
		return nil, err
	}
	release := func() {
		lifeline.Close()
		_ = guard.Wait()
	}

	// env looks the program up on the shell's PATH, where exec would use the test's.
	p := &Process{t: s.t, name: strings.Join(command, " "), command: exec.Command("env", command...), group: guard.Process.Pid, done: make(chan struct{})}
	p.command.Dir, p.command.Env = s.Dir, s.Environ()
	p.command.Stdin = strings.NewReader(s.input)
	p.command.Stdout, p.command.Stderr = io.MultiWriter(&p.stdout, &p.output), &p.output
	p.command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: p.group}
	p.command.WaitDelay = 5 * time.Second
	if err := p.command.Start(); err != nil {
		release()
		return nil, err
	}
	go func() {
		_ = p.command.Wait()
		release()
		close(p.done)
	}()
	s.t.Cleanup(p.Kill)
	return p, nil
}

// Wait waits for the command's end.
func (p *Process) Wait() Result {
	p.t.Helper()
	p.await(nil)
	state := p.command.ProcessState
	p.t.Logf("%.120s: exit %d, %.1fs of CPU", p.name, state.ExitCode(), (state.UserTime() + state.SystemTime()).Seconds())
	return Result{Stdout: p.stdout.String(), Output: p.Output(), Code: state.ExitCode()}
}

// deadline fires shortly before the test binary would time out, which shows no output and removes
// no folder.
func (p *Process) deadline() <-chan time.Time {
	if t, ok := p.t.(*testing.T); ok {
		if deadline, set := t.Deadline(); set {
			return time.After(time.Until(deadline) - 15*time.Second)
		}
	}
	return nil
}

// await waits for an event or the command's end.
func (p *Process) await(event <-chan struct{}) {
	p.t.Helper()
	select {
	case <-event:
	case <-p.done:
	case <-p.deadline():
		p.t.Fatalf("%s is still running at the test's deadline:\n%s", p.name, p.Output())
	}
}

// Output returns both streams so far.
func (p *Process) Output() string { return p.output.String() }

// Await waits until the command has printed the text. The test fails if it ends first.
func (p *Process) Await(text string) {
	p.t.Helper()
	if !p.until(func() bool { return strings.Contains(p.Output(), text) }) {
		p.t.Fatalf("%s ended without printing %q:\n%s", p.name, text, p.Output())
	}
}

// AwaitOutput waits until what the command has printed passes a test. The test fails if it ends first.
func (p *Process) AwaitOutput(passes func(output string) bool) {
	p.t.Helper()
	if !p.until(func() bool { return passes(p.Output()) }) {
		p.t.Fatalf("%s ended too soon:\n%s", p.name, p.Output())
	}
}

// until waits for a condition, and reports false if the command or the test's time ends first.
func (p *Process) until(condition func() bool) bool {
	for !condition() {
		select {
		case <-p.done:
			return condition()
		case <-p.deadline():
			return false
		case <-time.After(100 * time.Millisecond):
		}
	}
	return true
}

// Interrupt does what Ctrl-C does, and does not wait.
func (p *Process) Interrupt() { p.signal(syscall.SIGINT) }

// Kill ends the command and its children at once, as a power cut would.
func (p *Process) Kill() {
	p.signal(syscall.SIGKILL)
	<-p.done
}

func (p *Process) signal(signal syscall.Signal) {
	if !p.ended() {
		_ = syscall.Kill(-p.group, signal)
	}
}

func (p *Process) ended() bool {
	select {
	case <-p.done:
		return true
	default:
		return false
	}
}

type lockedBuffer struct {
	mu   sync.Mutex
	text strings.Builder
}

func (b *lockedBuffer) Write(data []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.Write(data)
}

func (b *lockedBuffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.String()
}
