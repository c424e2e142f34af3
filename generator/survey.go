package generator

import (
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/eksgen/eksgen/blueprints"
	"github.com/eksgen/eksgen/blueprints/bootstrap"
	"github.com/eksgen/eksgen/generator/cycles"
	"github.com/eksgen/eksgen/schema/model"
)

// Where generated files live. Nothing else in a project is looked at.
var (
	flatHomes   = []string{".", "scripts", "docs", ".github/workflows", "terraform/platform/charts/objects", "terraform/platform/charts/objects/templates"}
	rootParents = []string{model.Infrastructure.Parent(), model.Platform.Parent(), bootstrap.Parent}
	// generatedTypes spares opening state files, images and the like.
	generatedTypes = []string{".tf", ".hcl", ".sh", ".md", ".yml", ".yaml", ".json"}
)

func isRoot(dir string) bool { return slices.Contains(rootParents, path.Dir(dir)) }

// survey renders the project and compares the folder with it. An environment's roots are
// compared as soon as they are rendered, so that only the text that differs stays in memory.
func (f *Folder) survey(project *model.Project) ([]*listing, error) {
	shared, err := renderShared(project)
	if err != nil {
		return nil, err
	}
	roots, rest := make([][]*listing, len(project.Environments)), make([][]blueprints.File, len(project.Environments))
	err = inParallel(project.Environments, func(i int, e *model.Environment) error {
		files, err := renderEnvironment(e)
		if err != nil {
			return err
		}
		wanted := byFolder(files)
		for _, dir := range slices.Sorted(maps.Keys(wanted)) {
			if !isRoot(dir) {
				rest[i] = append(rest[i], wanted[dir]...)
				continue
			}
			l, err := f.list(dir, wanted[dir], project.Spec.Engine)
			if err != nil {
				return err
			}
			l.environment = e
			roots[i] = append(roots[i], l)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}

	listings, wanted := slices.Concat(roots...), byFolder(append(shared, slices.Concat(rest...)...))
	dirs := map[string]bool{}
	for _, dir := range slices.AppendSeq(append(f.existingRoots(), flatHomes...), maps.Keys(wanted)) {
		dirs[dir] = true
	}
	for _, l := range listings {
		delete(dirs, l.dir)
	}
	others, err := mapParallel(slices.Sorted(maps.Keys(dirs)), func(dir string) (*listing, error) {
		return f.list(dir, wanted[dir], project.Spec.Engine)
	})
	return append(listings, others...), err
}

func byFolder(files []blueprints.File) map[string][]blueprints.File {
	folders := map[string][]blueprints.File{}
	for _, file := range files {
		dir := path.Dir(file.Path)
		folders[dir] = append(folders[dir], file)
	}
	return folders
}

func (f *Folder) list(dir string, wanted []blueprints.File, engine string) (*listing, error) {
	l := &listing{dir: dir, unwanted: len(wanted) == 0}
	if err := l.read(f.root, wanted); err != nil || l.unwanted || !isRoot(dir) {
		return l, err
	}
	l.cycles = cycles.Find(cycles.Root{Project: f.Dir, Dir: dir, Engine: engine, Own: l.own, Generated: func() map[string][]byte {
		texts := map[string][]byte{}
		for _, file := range wanted {
			if path.Ext(file.Path) == ".tf" {
				texts[path.Base(file.Path)] = seal(file)
			}
		}
		return texts
	}})
	return l, nil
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
