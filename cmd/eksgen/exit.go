package main

import (
	"errors"
	"fmt"

	"github.com/eksgen/eksgen/generator"
	"github.com/eksgen/eksgen/generator/report"
)

const (
	exitFine    = 0
	exitFinding = 1 // or a refusal
	exitTrouble = 2 // bad usage or I/O
)

// errReported ends a command whose findings are already printed.
var errReported = errors.New("findings were reported")

// exitCodes maps errors to exit codes. Any other error is exitTrouble.
var exitCodes = []struct {
	err  error
	code int
}{
	{nil, exitFine},
	{errReported, exitFinding},
	{generator.ErrRefused, exitFinding},
}

// exitCode prints a command's error and returns its code.
func (c *cli) exitCode(err error) int {
	if err != nil && !errors.Is(err, errReported) {
		fmt.Fprintln(c.stderr, "eksgen:", report.Printable(err.Error()))
	}
	for _, row := range exitCodes {
		if errors.Is(err, row.err) {
			return row.code
		}
	}
	return exitTrouble
}
