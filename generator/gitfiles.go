package generator

import (
	"bytes"
	"errors"
	"io/fs"
)

const gitignore = `# Commit .terraform.lock.hcl and any *_override.tf: they are part of a root.
.terraform/
*.tfstate
*.tfstate.*
*.tfplan
crash.log
.*` + temporarySuffix + `
`

const gitattributes = `# Bash cannot run a script with CRLF line endings.
scripts/*.sh text eol=lf
terraform/** text=auto eol=lf

# The same in every project, so reviews fold them.
eksgen.schema.json linguist-generated
scripts/lib.sh linguist-generated
`

// missingGitFiles lists the files that a new project is given, and that are the user's from then on.
func (f *Folder) missingGitFiles() (missing []Change) {
	for _, file := range []Change{{Path: ".gitattributes", Want: []byte(gitattributes)}, {Path: ".gitignore", Want: []byte(gitignore)}} {
		if _, err := f.root.Lstat(file.Path); errors.Is(err, fs.ErrNotExist) {
			missing = append(missing, file)
		}
	}
	return missing
}

// LeavesStateToGit reports whether this is a first run in a folder whose own .gitignore says nothing of state files.
func (p *Plan) LeavesStateToGit() bool {
	if !p.first {
		return false
	}
	text, err := p.folder.root.ReadFile(".gitignore")
	return err == nil && !bytes.Contains(text, []byte("tfstate"))
}
