package generator

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"

	"github.com/eksgen/eksgen/blueprints"
	"github.com/eksgen/eksgen/schema"
	"github.com/eksgen/eksgen/schema/model"
)

// listing is what one folder holds, set against what the spec gives for it.
type listing struct {
	dir         string
	environment *model.Environment // whose root it is, if any
	unwanted    bool               // the spec gives nothing here
	changes     []Change
	cycles      schema.Diagnostics
	own         []string // the names of the user's files
	litter      []string // the paths of temporary files that a killed run left
	inUse       bool     // eksgen has written here before
}

func (l *listing) read(project *os.Root, wanted []blueprints.File) error {
	onDisk := map[string]fs.FileInfo{}
	dir, err := project.OpenRoot(l.dir)
	switch {
	case err == nil:
		defer dir.Close()
		if onDisk, err = entries(dir); err != nil {
			return describeFault(project, l.dir, err)
		}
	case l.unwanted:
		return nil
	case !errors.Is(err, fs.ErrNotExist):
		return describeFault(project, l.dir, err)
	}
	for _, file := range wanted {
		name := path.Base(file.Path)
		if err := l.compare(dir, file, onDisk[name]); err != nil {
			return describeFault(project, file.Path, err)
		}
		delete(onDisk, name)
	}
	for _, name := range slices.Sorted(maps.Keys(onDisk)) {
		if err := l.sortOut(dir, onDisk[name]); err != nil {
			return describeFault(project, path.Join(l.dir, name), err)
		}
	}
	return nil
}

// compare notes how a file that the spec gives differs from what is on disk.
func (l *listing) compare(dir *os.Root, file blueprints.File, onDisk fs.FileInfo) error {
	if onDisk == nil && dir != nil {
		// The file system may ignore case, and have it under another spelling.
		onDisk, _ = dir.Lstat(path.Base(file.Path))
	}
	change := Change{Path: file.Path, Want: seal(file), executable: file.Executable, onDisk: onDisk}
	if err := change.load(dir); err != nil {
		return err
	}
	if change.Kind = change.classify(); change.Kind != current {
		l.changes = append(l.changes, change)
	}
	l.inUse = l.inUse || change.Kind != Missing && change.Kind != Foreign
	return nil
}

// sortOut decides whose a file is that the spec does not give.
func (l *listing) sortOut(dir *os.Root, onDisk fs.FileInfo) error {
	name := onDisk.Name()
	change := Change{Path: path.Join(l.dir, name), Kind: current, onDisk: onDisk}
	if isTemporary(name) {
		l.litter = append(l.litter, change.Path)
		return nil
	}
	if l.dir != "." && hasHeader(dir, onDisk) {
		if err := change.load(dir); err != nil {
			return err
		}
		change.Kind = change.classifyUnwanted()
	}
	if change.Kind == current {
		l.own = append(l.own, name)
	} else {
		l.changes = append(l.changes, change)
	}
	return nil
}

func entries(dir *os.Root) (map[string]fs.FileInfo, error) {
	file, err := dir.Open(".")
	if err != nil {
		return nil, err
	}
	defer file.Close()
	infos, err := file.Readdir(-1)
	byName := make(map[string]fs.FileInfo, len(infos))
	for _, info := range infos {
		byName[info.Name()] = info
	}
	return byName, err
}

// load reads the file on disk. A link is never followed.
func (c *Change) load(dir *os.Root) error {
	if c.onDisk == nil || !c.onDisk.Mode().IsRegular() {
		return nil
	}
	text, err := readStart(dir, path.Base(c.Path), c.onDisk.Size())
	c.Have = withoutCRLF(text)
	return err
}

// hasHeader spares reading the whole of a file that is the user's.
func hasHeader(dir *os.Root, file fs.FileInfo) bool {
	const headerWithin = 4096
	if !file.Mode().IsRegular() || !slices.Contains(generatedTypes, path.Ext(file.Name())) {
		return false
	}
	start, _ := readStart(dir, file.Name(), min(file.Size(), headerWithin))
	return bytes.Contains(start, []byte(marker))
}

func readStart(dir *os.Root, name string, size int64) ([]byte, error) {
	file, err := dir.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	text := make([]byte, size)
	_, err = io.ReadFull(file, text)
	return text, err
}

// describeFault gives an I/O error its path in the project, or names the link that caused it.
func describeFault(project *os.Root, file string, err error) error {
	for dir := file; dir != "."; dir = path.Dir(dir) {
		if target, notLink := project.Readlink(dir); notLink == nil {
			if _, unusable := project.Stat(dir); unusable != nil {
				return Refuse("%s is a symbolic link to %s, and eksgen follows only relative links to what is inside the project; put the real thing in its place", dir, target)
			}
		}
	}
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	return fmt.Errorf("%s: %w", file, err)
}
