package generator

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"

	"github.com/gofrs/flock"

	"github.com/eksgen/eksgen/schema"
)

var specNames = []string{schema.FileName, "eksgen.yml"}

// Folder is a project on disk, locked against other runs until it is closed.
// Everything but the reading of the spec goes through an os.Root, so that no
// name and no symbolic link leads outside it.
type Folder struct {
	Dir      string
	SpecName string
	Spec     []byte // as it was on opening; nil in a new project

	root *os.Root
	lock *flock.Flock
}

// Open opens the project in dir, waiting for any other run to finish with it.
func Open(dir string) (*Folder, error) {
	f, err := open(dir)
	if err == nil && f.Spec == nil {
		f.Close()
		err = fs.ErrNotExist
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("there is no %s; start a project with eksgen init, or name its folder with -C", filepath.Join(dir, schema.FileName))
	}
	return f, err
}

// Create opens a folder for a new project, making it if need be.
func Create(dir string) (*Folder, error) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	f, err := open(dir)
	if err == nil && f.Spec != nil {
		f.Close()
		return nil, refuseSpec(dir, f.SpecName)
	}
	return f, err
}

// CheckVacant refuses a folder that already holds a spec.
func CheckVacant(dir string) error {
	for _, name := range specNames {
		if _, err := os.Lstat(filepath.Join(dir, name)); err == nil {
			return refuseSpec(dir, name)
		}
	}
	return nil
}

func refuseSpec(dir, name string) error {
	return Refuse("%s is already there, and init never overwrites a spec; edit it and run eksgen generate", filepath.Join(dir, name))
}

// open also takes a folder that has no spec yet.
func open(dir string) (*Folder, error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	f := &Folder{Dir: dir, SpecName: schema.FileName, root: root, lock: lockFor(dir)}
	// Some network file systems cannot lock. There, two runs still write each file whole.
	_ = f.lock.Lock()
	if err := f.findSpec(); err != nil {
		f.Close()
		return nil, err
	}
	return f, nil
}

// lockFor locks the folder itself, which leaves nothing behind. Windows can only lock a file.
func lockFor(dir string) *flock.Flock {
	if runtime.GOOS != "windows" {
		return flock.New(dir, flock.SetFlag(os.O_RDONLY))
	}
	absolute, _ := filepath.Abs(dir)
	return flock.New(filepath.Join(os.TempDir(), fmt.Sprintf("eksgen-%.8x.lock", sha256.Sum256([]byte(absolute)))))
}

// Close lets other runs in.
func (f *Folder) Close() {
	_ = f.lock.Close()
	_ = f.root.Close()
}

func (f *Folder) findSpec() error {
	for _, name := range specNames {
		if _, err := f.root.Lstat(name); errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if f.Spec != nil {
			return fmt.Errorf("both %s and %s are in %s, and one would be ignored; remove one", f.SpecName, name, f.Dir)
		}
		f.SpecName = name
		var err error
		if f.Spec, err = f.readSpec(); err != nil {
			return err
		}
	}
	return nil
}

// readSpec reads just enough of an oversized spec for the loader to refuse it.
func (f *Folder) readSpec() ([]byte, error) {
	file, err := os.Open(filepath.Join(f.Dir, f.SpecName))
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, schema.MaxBytes+1))
}

// Locate turns a path that the user typed, from the working directory or from the project, into a path in the project.
func (f *Folder) Locate(typed string) (string, error) {
	project, _ := filepath.Abs(f.Dir)
	absolute, _ := filepath.Abs(typed)
	fromHere, _ := filepath.Rel(project, absolute)
	for _, candidate := range []string{fromHere, typed} {
		if _, err := f.root.Lstat(candidate); err == nil {
			return filepath.ToSlash(filepath.Clean(candidate)), nil
		}
	}
	return "", fmt.Errorf("%s is not in the project", typed)
}

// specChange prepares to replace the spec, or the file inside the project that it links to.
func (f *Folder) specChange(text []byte) (Change, error) {
	change := Change{Path: f.SpecName, Want: text}
	if f.Spec == nil {
		return change, nil
	}
	if now, err := f.readSpec(); err != nil || !bytes.Equal(now, f.Spec) {
		return change, Refuse("%s changed while eksgen was working on it; run the command again", f.SpecName)
	}
	var err error
	if change.onDisk, err = f.root.Stat(f.SpecName); err != nil {
		return change, describeFault(f.root, f.SpecName, err)
	}
	// A rename would replace a file that the user may not write.
	file, err := f.root.OpenFile(f.SpecName, os.O_WRONLY, 0)
	if err != nil {
		return change, fmt.Errorf("%w; make it writable (chmod u+w) and run the command again", describeFault(f.root, f.SpecName, err))
	}
	_ = file.Close()
	project, err := filepath.EvalSymlinks(f.Dir)
	if err != nil {
		return change, err
	}
	target, err := filepath.EvalSymlinks(filepath.Join(project, f.SpecName))
	if err != nil {
		return change, err
	}
	target, err = filepath.Rel(project, target)
	change.Path = filepath.ToSlash(target)
	return change, err
}
