package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/testscript"

	"github.com/eksgen/eksgen/schema/catalog"
)

// catalogDay stands in for the clock, so that support dates do not age the tests.
func catalogDay() time.Time {
	day, _ := time.Parse(time.DateOnly, catalog.Kubernetes().AsOf)
	return day
}

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"eksgen": func() {
		c := &cli{stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr, now: catalogDay}
		os.Exit(c.run(os.Args[1:]))
	}})
}

// TestStories runs golden/stories/*.txtar. Beside testscript's own commands, a story has:
//
//	spec NAME             copy golden/testdata/NAME/eksgen.yaml here
//	edit FILE OLD NEW     replace the first OLD, which must be there; \n is a newline
//	append FILE TEXT      add a line; \n is a newline
//	exits CODE COMMAND    run a command and expect that exit code
//	snapshot              remember every file's content, mode and time
//	unchanged             expect no file to be touched since the snapshot
func TestStories(t *testing.T) {
	goldens, err := filepath.Abs("../../golden/testdata")
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir:                 "../../golden/stories",
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			env.Setenv("AWS_EC2_METADATA_DISABLED", "true")
			env.Values[snapshotKey{}] = new(snapshot)
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"spec": verb(1, func(ts *testscript.TestScript, args []string) {
				rewrite(ts, "eksgen.yaml", ts.ReadFile(filepath.Join(goldens, args[0], "eksgen.yaml")))
			}),
			"edit": verb(3, func(ts *testscript.TestScript, args []string) {
				before, after, found := strings.Cut(ts.ReadFile(args[0]), withNewlines(args[1]))
				if !found {
					ts.Fatalf("%s does not hold %q", args[0], args[1])
				}
				rewrite(ts, args[0], before+withNewlines(args[2])+after)
			}),
			"append": verb(2, func(ts *testscript.TestScript, args []string) {
				rewrite(ts, args[0], ts.ReadFile(args[0])+withNewlines(args[1])+"\n")
			}),
			"exits": verb(2, func(ts *testscript.TestScript, args []string) {
				code := 0
				if exit, failed := errors.AsType[*exec.ExitError](ts.Exec(args[1], args[2:]...)); failed {
					code = exit.ExitCode()
				}
				if strconv.Itoa(code) != args[0] {
					ts.Fatalf("exit code %d, want %s", code, args[0])
				}
			}),
			"snapshot": verb(0, func(ts *testscript.TestScript, _ []string) {
				*ts.Value(snapshotKey{}).(*snapshot) = takeSnapshot(ts)
			}),
			"unchanged": verb(0, func(ts *testscript.TestScript, _ []string) {
				if diff := cmp.Diff(*ts.Value(snapshotKey{}).(*snapshot), takeSnapshot(ts)); diff != "" {
					ts.Fatalf("files were touched (-before +after):\n%s", diff)
				}
			}),
		},
	})
}

func verb(leastArgs int, run func(*testscript.TestScript, []string)) func(*testscript.TestScript, bool, []string) {
	return func(ts *testscript.TestScript, negated bool, args []string) {
		if negated || len(args) < leastArgs {
			ts.Fatalf("takes no ! and needs %d arguments", leastArgs)
		}
		run(ts, args)
	}
}

func withNewlines(text string) string { return strings.ReplaceAll(text, `\n`, "\n") }

func rewrite(ts *testscript.TestScript, file, text string) {
	ts.Check(os.WriteFile(ts.MkAbs(file), []byte(text), 0o666))
}

type (
	snapshot    map[string]string
	snapshotKey struct{}
)

func takeSnapshot(ts *testscript.TestScript) snapshot {
	files := snapshot{}
	ts.Check(filepath.WalkDir(ts.Getenv("WORK"), func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		info, err := entry.Info()
		if files[path] = entry.Type().String(); err == nil && info.Mode().IsRegular() {
			files[path] = fmt.Sprint(info.Mode(), info.ModTime(), ts.ReadFile(path))
		}
		return err
	}))
	return files
}
