package generator

import "github.com/eksgen/eksgen/blueprints"

// WriteOwn writes files that are the user's from then on: they get no header, so
// generate and check leave them alone. One without a body is removed.
func (f *Folder) WriteOwn(files []blueprints.File) error {
	changes := make([]Change, len(files))
	for i, file := range files {
		changes[i] = Change{Path: file.Path, Want: file.Body}
	}
	return f.write(nil, changes, nil)
}
