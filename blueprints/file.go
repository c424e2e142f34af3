// Package blueprints holds what gets generated. Each package below it is a pure function of the model.
package blueprints

// File is a generated file, without the header that marks it as eksgen's.
type File struct {
	Path       string // relative to the project, with forward slashes
	Body       []byte
	Executable bool
}
