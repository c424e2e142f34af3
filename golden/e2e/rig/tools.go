//go:build e2e || charts

package rig

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"sync"
	"testing"
)

// toolsDir is where .ci/install-tools installs.
func toolsDir() string {
	cache := cmp.Or(os.Getenv("XDG_CACHE_HOME"), filepath.Join(os.Getenv("HOME"), ".cache"))
	return cmp.Or(os.Getenv("EKSGEN_TOOLS"), filepath.Join(cache, "eksgen", "tools"))
}

func toolPath() []string {
	return []string{filepath.Join(toolsDir(), "programs", "bin"), filepath.Join(toolsDir(), "python", "bin")}
}

// Tool returns the path of an installed program.
func Tool(t testing.TB, name string) string {
	t.Helper()
	for _, dir := range toolPath() {
		if found, err := exec.LookPath(filepath.Join(dir, name)); err == nil {
			return found
		}
	}
	t.Fatalf("%s is not in %s: run `make tools`", name, toolsDir())
	return ""
}

// Repository returns the path of a file in this checkout.
func Repository(elements ...string) string {
	_, thisFile, _, _ := runtime.Caller(0)
	return filepath.Join(thisFile, "../../../..", filepath.Join(elements...))
}

// GoldenSpec returns the spec of a golden project.
func GoldenSpec(t testing.TB, name string) string {
	t.Helper()
	spec, err := os.ReadFile(Repository("golden", "testdata", name, "eksgen.yaml"))
	check(t, err)
	return string(spec)
}

func eksgenDir() string { return Repository("bin", "e2e") }

var buildEksgen = sync.OnceValue(func() error {
	build := exec.Command("go", "build", "-buildvcs=false", "-o", eksgenDir()+"/", "./cmd/eksgen")
	build.Dir = Repository()
	if output, err := build.CombinedOutput(); err != nil {
		return fmt.Errorf("building eksgen: %w\n%s", err, output)
	}
	return nil
})

// FreePort reserves a loopback TCP port until the test ends.
func FreePort(t testing.TB) int {
	t.Helper()
	port, err := reservePort(t)
	check(t, err)
	return port
}

// reservePort picks below the ports that the kernel hands out, so no connection takes the port
// before its server starts. Holding the UDP port of the same number keeps other rigs away from it.
func reservePort(t testing.TB) (port int, err error) {
	for range 100 {
		port = 20000 + rand.IntN(12000)
		address := fmt.Sprintf("127.0.0.1:%d", port)
		var claim net.PacketConn
		if claim, err = net.ListenPacket("udp", address); err != nil {
			continue
		}
		t.Cleanup(func() { claim.Close() })
		var probe net.Listener
		if probe, err = net.Listen("tcp", address); err == nil {
			return port, probe.Close()
		}
	}
	return 0, fmt.Errorf("finding a free port: %w", err)
}
