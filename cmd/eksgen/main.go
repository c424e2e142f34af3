// Command eksgen compiles one YAML spec into OpenTofu and Terraform roots for Amazon EKS.
package main

import (
	"os"
	"runtime/debug"
	"time"
)

func main() {
	// A run is short, so collecting late saves much time. The limit keeps the largest projects in bounds.
	debug.SetGCPercent(400)
	debug.SetMemoryLimit(240 << 20)
	c := &cli{stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr, now: time.Now}
	os.Exit(c.run(os.Args[1:]))
}
