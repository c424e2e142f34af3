package generator

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/eksgen/eksgen/blueprints"
	"github.com/eksgen/eksgen/blueprints/terraform"
)

// A temporary file starts with a dot, so the engines skip it.
const temporarySuffix = ".eksgen-tmp"

func isTemporary(name string) bool {
	return strings.HasPrefix(name, ".") && strings.HasSuffix(name, temporarySuffix)
}

// batch is the files to write in one folder.
type batch struct {
	dir     string
	changes []Change
	durable bool // they cannot be generated again, so they must survive a power cut
}

// write first puts every new text in a temporary file beside its place, which is
// where a full disk or a read-only folder shows. Only then does it rename and delete.
func (f *Folder) write(first, changes []Change, litter []string) error {
	for _, file := range litter {
		_ = f.root.Remove(file)
	}
	var batches []batch
	for _, change := range first {
		batches = append(batches, batch{path.Dir(change.Path), []Change{change}, true})
	}
	var deletions []Change
	index := map[string]int{}
	for _, change := range changes {
		if change.Want == nil {
			deletions = append(deletions, change)
			continue
		}
		dir := path.Dir(change.Path)
		if _, started := index[dir]; !started {
			index[dir] = len(batches)
			batches = append(batches, batch{dir: dir})
		}
		batches[index[dir]].changes = append(batches[index[dir]].changes, change)
	}

	if err := f.each(batches, batch.stage); err != nil {
		f.discard(batches)
		return fmt.Errorf("%w; nothing was changed", err)
	}
	err := f.each(batches[:len(first)], batch.commit)
	if err == nil {
		err = f.each(batches[len(first):], batch.commit)
	}
	if err == nil {
		err = f.remove(deletions)
	}
	if err != nil {
		f.discard(batches)
		return fmt.Errorf("%w; once that is dealt with, eksgen generate does the rest", err)
	}
	return nil
}

// each takes a step for every file, opening each folder once.
func (f *Folder) each(batches []batch, step func(batch, *os.Root, Change) error) error {
	return inParallel(batches, func(_ int, b batch) error {
		dir, err := f.root.OpenRoot(b.dir)
		if errors.Is(err, fs.ErrNotExist) {
			if err = f.root.MkdirAll(b.dir, 0o777); err == nil {
				dir, err = f.root.OpenRoot(b.dir)
			}
		}
		if err != nil {
			return describeFault(f.root, b.dir, err)
		}
		defer dir.Close()
		for _, change := range b.changes {
			if err := step(b, dir, change); err != nil {
				return describeFault(f.root, change.Path, err)
			}
		}
		return nil
	})
}

func (c Change) temporaryName() string {
	return "." + path.Base(c.Path) + "." + strconv.Itoa(os.Getpid()) + temporarySuffix
}

func (b batch) stage(dir *os.Root, change Change) error {
	mode := fs.FileMode(0o666)
	if change.executable {
		mode = 0o777
	}
	file, err := dir.OpenFile(change.temporaryName(), os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	if old := change.onDisk; old != nil && old.Mode().IsRegular() {
		// Whoever may read a script may run it. Not every file system keeps modes.
		_ = file.Chmod(old.Mode().Perm() | old.Mode()>>2&mode&0o111)
	}
	if _, err = file.Write(change.Want); err == nil && b.durable {
		err = file.Sync()
	}
	if closeErr := file.Close(); err == nil {
		err = closeErr
	}
	return err
}

func (b batch) commit(dir *os.Root, change Change) error {
	if err := dir.Rename(change.temporaryName(), path.Base(change.Path)); err != nil || !b.durable {
		return err
	}
	// Windows cannot sync a folder. Without it, a power cut leaves the old file or the new, and both are whole.
	if folder, err := dir.Open("."); err == nil {
		_ = folder.Sync()
		_ = folder.Close()
	}
	return nil
}

func (f *Folder) discard(batches []batch) {
	for _, b := range batches {
		for _, change := range b.changes {
			_ = f.root.Remove(path.Join(b.dir, change.temporaryName()))
		}
		f.removeEmpty(b.dir)
	}
}

// remove deletes backend files last, as they say whether a half-deleted root was ever deployable.
func (f *Folder) remove(deletions []Change) error {
	isBackend := func(c Change) bool { return path.Base(c.Path) == terraform.BackendFile }
	others := slices.DeleteFunc(slices.Clone(deletions), isBackend)
	backends := slices.DeleteFunc(slices.Clone(deletions), func(c Change) bool { return !isBackend(c) })
	for _, change := range append(others, backends...) {
		if err := f.root.Remove(change.Path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return describeFault(f.root, change.Path, err)
		}
		f.removeEmpty(path.Dir(change.Path))
	}
	return nil
}

// removeEmpty removes a folder and its parents, as far as they are empty.
func (f *Folder) removeEmpty(dir string) {
	for ; dir != "."; dir = path.Dir(dir) {
		info, err := f.root.Lstat(dir)
		if err == nil && (!info.IsDir() || f.root.Remove(dir) != nil) {
			return
		}
	}
}

// WriteOwn writes files that are the user's from then on: they get no header, so
// generate and check leave them alone. One without a body is removed.
func (f *Folder) WriteOwn(files []blueprints.File) error {
	changes := make([]Change, len(files))
	for i, file := range files {
		changes[i] = Change{Path: file.Path, Want: file.Body}
	}
	return f.write(nil, changes, nil)
}
