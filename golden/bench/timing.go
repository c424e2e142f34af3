//go:build unix

package main

import (
	"bytes"
	"cmp"
	"fmt"
	"log"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"syscall"
	"time"
)

type timing struct {
	wall   time.Duration
	peakMB int64
}

func (t timing) String() string {
	return fmt.Sprintf("%d ms, %d MB", t.wall.Round(time.Millisecond).Milliseconds(), t.peakMB)
}

func (t timing) over(other timing) float64 { return float64(t.wall) / float64(other.wall) }

func run(dir, program string, args ...string) timing {
	var complaints bytes.Buffer
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Stderr = dir, &complaints
	cmd.Env = append(os.Environ(), "CHECKPOINT_DISABLE=1", "AWS_EC2_METADATA_DISABLED=true")
	start := time.Now()
	if err := cmd.Run(); err != nil {
		log.Panicf("%s: %v\n%s", cmd, err, &complaints)
	}
	wall := time.Since(start)
	peak := cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss >> 10
	if runtime.GOOS == "darwin" { // which counts bytes, not KiB
		peak >>= 10
	}
	return timing{wall, peak}
}

// median runs a command several times, each after prepare if there is one.
func median(prepare func(), dir, program string, args ...string) timing {
	timings := make([]timing, *runs)
	for i := range timings {
		if prepare != nil {
			prepare()
			syscall.Sync() // so that the command does not pay for what prepare wrote
		}
		timings[i] = run(dir, program, args...)
	}
	slices.SortFunc(timings, func(a, b timing) int { return cmp.Compare(a.wall, b.wall) })
	return timings[len(timings)/2]
}
