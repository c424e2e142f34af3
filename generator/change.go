package generator

import (
	"bytes"
	"io/fs"
	"runtime"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/eksgen/eksgen/generator/report"
	"github.com/eksgen/eksgen/schema"
)

// Kind says how a file on disk differs from what the spec gives.
type Kind string

// The kinds of change.
const (
	Missing       Kind = "missing"
	Stale         Kind = "stale"
	Edited        Kind = "edited"
	Foreign       Kind = "foreign"
	Orphaned      Kind = "orphaned"
	Conflicted    Kind = "conflicted"
	NotExecutable Kind = "not-executable"

	current Kind = "current"
)

// Change is a file that generate would write or delete.
type Change struct {
	Path       string
	Kind       Kind
	Have, Want []byte // Want is nil for a file to delete

	executable bool
	onDisk     fs.FileInfo // nil if there is nothing
}

// Verb says what applying the change did: created, updated or deleted.
func (c Change) Verb() string {
	switch {
	case c.Want == nil:
		return "deleted"
	case c.onDisk == nil:
		return "created"
	}
	return "updated"
}

// losesWork reports whether the file holds something that only its author can bring back.
func (c Change) losesWork() bool { return c.Kind == Edited || c.Kind == Foreign }

// classify compares a file that the spec gives with the one on disk.
func (c Change) classify() Kind {
	if c.onDisk != nil && !c.onDisk.Mode().IsRegular() {
		return Foreign
	}
	want := withoutCRLF(c.Want)
	if bytes.Equal(c.Have, want) || bytes.Equal(c.Have, c.Want) {
		if c.executable && runtime.GOOS != "windows" && c.onDisk.Mode()&0o100 == 0 {
			return NotExecutable
		}
		return current
	}
	// A power cut can leave a file that was just written empty, or full of zeros.
	if len(bytes.Trim(c.Have, "\x00")) == 0 {
		return Missing
	}
	have, ours := unseal(c.Path, c.Have)
	wanted, _ := unseal(c.Path, want)
	switch {
	case !ours:
		return Foreign
	case have.intact(), have.sameText(wanted): // a merge can leave the right text under either side's checksum
		return Stale
	case conflicts(c.Have) > conflicts(want):
		return Conflicted
	}
	return Edited
}

// classifyUnwanted judges a file that the spec does not give. The user's own is current.
func (c Change) classifyUnwanted() Kind {
	switch have, ours := unseal(c.Path, c.Have); {
	case !ours:
		return current
	case have.intact(), conflicts(c.Have) > 0:
		return Orphaned
	}
	return Edited
}

// conflicts counts git's conflict blocks.
func conflicts(text []byte) int {
	opened := bytes.Count(text, []byte("\n<<<<<<< "))
	if bytes.HasPrefix(text, []byte("<<<<<<< ")) {
		opened++
	}
	return min(opened, bytes.Count(text, []byte("\n>>>>>>> ")))
}

// Diff is a unified diff from the file on disk to the one that generate would write.
func (c Change) Diff() string {
	from, to := "a/"+c.Path, "b/"+c.Path
	switch {
	case c.Want == nil:
		to = "/dev/null"
	case c.onDisk == nil:
		from = "/dev/null"
	}
	if c.Kind == NotExecutable {
		return "--- " + from + "\n+++ " + to + "\nold mode 100644\nnew mode 100755\n"
	}
	return udiff.Unified(from, to, string(c.Have), string(withoutCRLF(c.Want)))
}

// Drift describes each change, with its diff.
func (p *Plan) Drift() []report.Drift {
	drift, _ := mapParallel(p.Changes, func(change Change) (report.Drift, error) {
		return report.Drift{Diagnostic: change.diagnostic(), Diff: change.Diff()}, nil
	})
	return drift
}

func (c Change) diagnostic() schema.Diagnostic {
	found := schema.Diagnostic{Severity: schema.Error, File: c.Path, Line: c.firstDifference(), Fix: "Run eksgen generate."}
	force := "eksgen generate --force " + c.Path
	switch c.Kind {
	case Missing:
		found.Code, found.Message = "missing-file", "The file is missing."
	case Stale:
		found.Code, found.Message = "stale-file", "The file is stale: the spec, or eksgen, has changed since it was generated."
	case Orphaned:
		found.Code, found.Message = "orphaned-file", "The file is orphaned: the spec no longer gives it."
	case Conflicted:
		found.Code, found.Message = "conflicted-file", "The file holds git conflict markers."
	case NotExecutable:
		found.Code, found.Message = "not-executable", "The script has lost its executable bit."
		found.Fix = "Run eksgen generate. For a commit made on Windows, run git update-index --chmod=+x " + c.Path + "."
	case Foreign:
		found.Code, found.Message = "foreign-file", "The file is foreign: eksgen generates this path, but did not write what is there."
		found.Fix = "Give yours another name, or replace it with " + force + "."
	default:
		found.Code, found.Message = "edited-file", "The file was edited by hand, and generating it again would lose the edit."
		found.Fix = "Move the edit to the spec" + ownFileHint(c.Path) + ", then run " + force + "."
		if c.Want == nil {
			found.Message = "The file was edited by hand, and is orphaned: the spec no longer gives it."
			found.Fix = "Remove its header line to keep it as your own, or delete it with " + force + "."
		}
	}
	return found
}

func ownFileHint(file string) string {
	if strings.HasSuffix(file, ".tf") {
		return " or to a *_override.tf file of your own"
	}
	return ""
}

// firstDifference is the first line on disk that differs in more than its checksum, or 0 if the whole file does.
func (c Change) firstDifference() int {
	have, ours := unseal(c.Path, c.Have)
	want, wanted := unseal(c.Path, withoutCRLF(c.Want))
	if !ours || !wanted || have.sameText(want) {
		return 0
	}
	same := commonPrefix(have.head, want.head)
	if bytes.Equal(have.head, want.head) {
		same += len(have.sum) + commonPrefix(have.rest, want.rest)
	}
	return 1 + bytes.Count(c.Have[:min(same, len(c.Have)-1)], []byte("\n"))
}

func commonPrefix(a, b []byte) int {
	n := 0
	for n < len(a) && n < len(b) && a[n] == b[n] {
		n++
	}
	return n
}
