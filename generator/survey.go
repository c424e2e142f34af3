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
	"strings"

	"github.com/eksgen/eksgen/blueprints"
)

// Where generated files live. Nothing else in a project is looked at.
var (
	flatHomes   = []string{".", "scripts", "docs", ".github/workflows", "terraform/platform/charts/objects", "terraform/platform/charts/objects/templates"}
	rootParents = []string{"terraform/infrastructure/environments", "terraform/platform/environments", bootstrapRoots}
	// generatedTypes spares opening state files, images and the like.
	generatedTypes = []string{".tf", ".hcl", ".sh", ".md", ".yml", ".yaml", ".json"}
)

const bootstrapRoots = "terraform/bootstrap"

// listing is what one folder holds, set against what the spec gives for it.
type listing struct {
	dir     string
	wanted  []blueprints.File
	changes []Change
	own     []string // the names of the user's files
	litter  []string // the paths of temporary files that a killed run left
	inUse   bool     // eksgen has written here before
}

func (l *listing) isRoot() bool { return slices.Contains(rootParents, path.Dir(l.dir)) }

// survey compares the folder with the files that the spec gives.
func (f *Folder) survey(files []blueprints.File) ([]*listing, error) {
	wanted := map[string][]blueprints.File{}
	for _, dir := range append(f.existingRoots(), flatHomes...) {
		wanted[dir] = nil
	}
	for _, file := range files {
		dir := path.Dir(file.Path)
		wanted[dir] = append(wanted[dir], file)
	}
	return mapParallel(slices.Sorted(maps.Keys(wanted)), func(dir string) (*listing, error) {
		l := &listing{dir: dir, wanted: wanted[dir]}
		return l, l.read(f.root)
	})
}

func (f *Folder) existingRoots() (dirs []string) {
	for _, parent := range rootParents {
		entries, _ := fs.ReadDir(f.root.FS(), parent)
		for _, entry := range entries {
			if entry.IsDir() && !strings.HasPrefix(entry.Name(), ".") {
				dirs = append(dirs, parent+"/"+entry.Name())
			}
		}
	}
	return dirs
}

func (l *listing) read(project *os.Root) error {
	onDisk := map[string]fs.FileInfo{}
	dir, err := project.OpenRoot(l.dir)
	switch {
	case err == nil:
		defer dir.Close()
		if onDisk, err = list(dir); err != nil {
			return describeFault(project, l.dir, err)
		}
	case len(l.wanted) == 0:
		return nil
	case !errors.Is(err, fs.ErrNotExist):
		return describeFault(project, l.dir, err)
	}
	for _, file := range l.wanted {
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
	change := Change{Path: file.Path, Want: Seal(file), executable: file.Executable, onDisk: onDisk}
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

func list(dir *os.Root) (map[string]fs.FileInfo, error) {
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
