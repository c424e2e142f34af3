//go:build e2e || charts

package rig

import (
	"encoding/json"
	"os"
	"path/filepath"
)

// Engines are the programs that the output must work with.
var Engines = []string{"tofu", "terraform"}

// Roots returns the folders of the project's root modules, relative to the shell's.
func (s *Shell) Roots() (roots []string) {
	s.t.Helper()
	for _, pattern := range []string{"terraform/*/environments/*/backend.hcl", "terraform/bootstrap/*/backend.hcl"} {
		backends, err := filepath.Glob(s.Path(pattern))
		check(s.t, err)
		for _, backend := range backends {
			root, err := filepath.Rel(s.Dir, filepath.Dir(backend))
			check(s.t, err)
			roots = append(roots, root)
		}
	}
	if len(roots) == 0 {
		s.t.Fatalf("%s has no root module", s.Dir)
	}
	return roots
}

// validating bounds the memory that validations take.
var validating = make(chan struct{}, 2)

// Validate fails the test unless the project is formatted, and each root is valid against the real
// providers with no warning. It leaves no file behind.
func (s *Shell) Validate(engine string) {
	s.t.Helper()
	if result := s.Run(engine, "fmt", "-check", "-diff", "-recursive", "-no-color", "terraform"); result.Code != 0 {
		s.t.Errorf("%s fmt would change:\n%s", engine, result.Output)
	}
	validating <- struct{}{}
	defer func() { <-validating }()
	scratch := NewShell(s.t)
	check(s.t, os.CopyFS(scratch.Path("terraform"), os.DirFS(s.Path("terraform"))))
	for _, root := range scratch.Roots() {
		scratch.In(root).Must(engine, "init", "-backend=false", "-input=false", "-no-color")
		result := scratch.In(root).Run(engine, "validate", "-json")
		var report struct {
			Valid    bool
			Warnings int `json:"warning_count"`
		}
		if err := json.Unmarshal([]byte(result.Stdout), &report); err != nil || !report.Valid || report.Warnings > 0 {
			s.t.Errorf("%s validate in %s:\n%s", engine, root, result.Output)
		}
	}
}

// Init initialises a root with its backend.
func (s *Shell) Init(engine, root string) {
	s.t.Helper()
	s.In(root).Must(engine, "init", "-backend-config=backend.hcl", "-input=false", "-no-color")
}

// EmptyPlan fails the test unless a plan of an initialised root has no change.
func (s *Shell) EmptyPlan(engine, root string) {
	s.t.Helper()
	if result := s.In(root).Run(engine, "plan", "-detailed-exitcode", "-input=false", "-no-color"); result.Code != 0 {
		s.t.Errorf("the plan of %s is not empty:\n%s", root, result.Output)
	}
}
