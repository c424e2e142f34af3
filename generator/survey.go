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
	flatHomes   = []string{".", "scripts", "docs", ".github/workflows"}
	rootParents = []string{"terraform/infrastructure/environments", "terraform/platform/environments", bootstrapRoots}
	// generatedTypes keeps an editor's backup of a generated file from being read.
	generatedTypes = []string{".tf", ".hcl", ".sh", ".md", ".yml", ".yaml", ".json"}
)

const bootstrapRoots = "terraform/bootstrap"

// chartsFolder is the only folder of a root that holds generated files.
const chartsFolder = "charts"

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
	var all []*listing
	for dirs := slices.Sorted(maps.Keys(wanted)); len(dirs) > 0; {
		listings, below := make([]*listing, len(dirs)), make([][]string, len(dirs))
		err := inParallel(dirs, func(i int, dir string) (err error) {
			listings[i] = &listing{dir: dir, wanted: wanted[dir]}
			below[i], err = listings[i].read(f.root)
			return err
		})
		if err != nil {
			return nil, err
		}
		all = append(all, listings...)
		dirs = slices.DeleteFunc(slices.Concat(below...), func(dir string) bool { return len(wanted[dir]) > 0 })
	}
	return all, nil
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

// read fills the listing in, and returns the folders below that may hold generated files.
func (l *listing) read(project *os.Root) (below []string, err error) {
	onDisk := map[string]fs.FileInfo{}
	dir, err := project.OpenRoot(l.dir)
	switch {
	case err == nil:
		defer dir.Close()
		if onDisk, err = list(dir); err != nil {
			return nil, describeFault(project, l.dir, err)
		}
	case len(l.wanted) == 0:
		return nil, nil
	case !errors.Is(err, fs.ErrNotExist):
		return nil, describeFault(project, l.dir, err)
	}
	for _, file := range l.wanted {
		name := path.Base(file.Path)
		change := Change{Path: file.Path, Want: Seal(file), executable: file.Executable, onDisk: onDisk[name]}
		delete(onDisk, name)
		if change.onDisk == nil && dir != nil {
			// The file system may ignore case, and have it under another spelling.
			change.onDisk, _ = dir.Lstat(name)
		}
		if err := change.load(dir); err != nil {
			return nil, describeFault(project, file.Path, err)
		}
		change.Kind = change.classify()
		l.inUse = l.inUse || change.Kind != Missing && change.Kind != Foreign
		l.note(change)
	}
	for _, name := range slices.Sorted(maps.Keys(onDisk)) {
		change := Change{Path: path.Join(l.dir, name), Kind: current, onDisk: onDisk[name]}
		switch {
		case isTemporary(name):
			l.litter = append(l.litter, change.Path)
		case strings.HasPrefix(name, "."):
		case change.onDisk.IsDir():
			if !slices.Contains(flatHomes, l.dir) && (!l.isRoot() || name == chartsFolder) {
				below = append(below, change.Path)
			}
		default:
			if l.dir != "." && slices.Contains(generatedTypes, path.Ext(name)) && hasHeader(dir, change.onDisk) {
				if err := change.load(dir); err != nil {
					return nil, describeFault(project, change.Path, err)
				}
				change.Kind = change.classifyUnwanted()
			}
			if l.note(change); change.Kind == current {
				l.own = append(l.own, name)
			}
		}
	}
	return below, nil
}

func (l *listing) note(change Change) {
	if change.Kind != current {
		l.changes = append(l.changes, change)
	}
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
	if !file.Mode().IsRegular() {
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
