package cycles

import (
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/json"
)

// builder gathers the graph of a root and its local modules.
type builder struct {
	project, engine string
	generatedDir    string
	generated       map[string][]byte

	edges map[string][]edge
	fault *hcl.Diagnostic // the first file that did not parse
}

// scope is one call of a module, or the root.
type scope struct {
	dir     string
	prefix  string   // starts the names of its nodes
	callers []string // the folders of the modules above it
}

// The engine gives a module call two nodes beside those of its contents. All
// of the contents wait for the first, and the second, which stands for the
// module as a whole, waits for all of the contents.
const moduleStart = " (start)"

// configuration picks the files that the engine would read.
func (b *builder) configuration(names []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		extension := path.Ext(strings.TrimSuffix(name, ".json"))
		return strings.HasPrefix(name, ".") || extension != ".tf" && (extension != ".tofu" || b.engine != "tofu")
	})
}

func isOverride(name string) bool {
	name = strings.TrimSuffix(name, ".json")
	stem := strings.TrimSuffix(name, path.Ext(name))
	return stem == "override" || strings.HasSuffix(stem, "_override")
}

// read parses a module's files and merges its overrides, in the engine's order.
func (b *builder) read(dir string, names []string) declarations {
	slices.Sort(names)
	all := declarations{}
	for _, overrides := range []bool{false, true} {
		for _, name := range names {
			// OpenTofu reads x.tofu in place of x.tf.
			stem, isJSON := strings.CutSuffix(name, ".json")
			twin := strings.TrimSuffix(stem, ".tf") + ".tofu" + name[len(stem):]
			if _, shadowed := slices.BinarySearch(names, twin); shadowed || isOverride(name) != overrides {
				continue
			}
			if body := b.parse(dir, name, isJSON); body != nil {
				all.add(body, overrides)
			}
		}
	}
	return all
}

func (b *builder) parse(dir, name string, isJSON bool) hcl.Body {
	file := path.Join(dir, name)
	text := b.generated[name]
	if text == nil || dir != b.generatedDir {
		// Links are followed, as the engine follows them. What cannot be read is the engine's to report.
		onDisk := filepath.Join(b.project, file)
		if info, err := os.Stat(onDisk); err != nil || !info.Mode().IsRegular() {
			return nil
		}
		text, _ = os.ReadFile(onDisk)
	}
	var parsed *hcl.File
	var faults hcl.Diagnostics
	if isJSON {
		parsed, faults = json.Parse(text, file)
	} else {
		parsed, faults = hclsyntax.ParseConfig(text, file, hcl.InitialPos)
	}
	if !faults.HasErrors() {
		return parsed.Body
	}
	if b.fault == nil && faults[0].Subject != nil {
		b.fault = faults[0]
	}
	return nil
}

// addModule adds the edges of a module's contents, and returns those contents.
func (b *builder) addModule(in scope, files []string) declarations {
	all := b.read(in.dir, files)
	for _, address := range slices.Sorted(maps.Keys(all)) {
		declared, node := all[address], in.prefix+address
		isCall := strings.HasPrefix(address, "module.")
		for _, argument := range slices.Sorted(maps.Keys(declared.arguments)) {
			from := node
			switch {
			case isCall && slices.Contains([]string{"count", "for_each", "depends_on"}, argument):
				from += moduleStart
			case isCall:
				from += ".var." + argument
				b.imply(node, from, declared.at)
			}
			for _, reference := range declared.arguments[argument] {
				for _, target := range all.targets(reference) {
					if to := in.prefix + target; to != from || !mayNameItself(argument) {
						b.edges[from] = append(b.edges[from], edge{from: from, to: to, at: reference.SourceRange()})
					}
				}
			}
		}
		if all[declared.provider] != nil {
			b.imply(node, in.prefix+declared.provider, declared.at)
		}
		if isCall {
			b.addCall(in, node, declared)
		}
	}
	return all
}

func mayNameItself(argument string) bool {
	return strings.HasPrefix(argument, "lifecycle.") || slices.Contains([]string{"depends_on", "provisioner", "connection"}, argument)
}

// addCall wires a module call. Only a local module shows which outputs need which inputs.
func (b *builder) addCall(in scope, call string, declared *declaration) {
	b.imply(call, call+moduleStart, declared.at)
	inner := scope{path.Join(in.dir, declared.source), call + ".", append(slices.Clip(in.callers), in.dir)}
	isLocal := strings.HasPrefix(declared.source, "./") || strings.HasPrefix(declared.source, "../")
	const deepest = 16 // a module that calls itself through a link has a new path each time
	if !isLocal || slices.Contains(inner.callers, inner.dir) || len(inner.callers) > deepest {
		return
	}
	entries, _ := os.ReadDir(filepath.Join(b.project, inner.dir))
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	for _, address := range slices.Sorted(maps.Keys(b.addModule(inner, b.configuration(names)))) {
		node := inner.prefix + address
		b.imply(call, node, declared.at)
		if strings.HasPrefix(address, "module.") {
			node += moduleStart
		}
		b.imply(node, call+moduleStart, declared.at)
	}
}

func (b *builder) imply(from, to string, at hcl.Range) {
	b.edges[from] = append(b.edges[from], edge{from, to, at, true})
}

// targets returns the nodes that a reference makes its block wait for.
func (all declarations) targets(reference hcl.Traversal) []string {
	var names []string
	for _, step := range reference {
		switch step := step.(type) {
		case hcl.TraverseRoot:
			names = append(names, step.Name)
		case hcl.TraverseAttr:
			names = append(names, step.Name)
		}
	}
	if names[0] == "resource" {
		names = names[1:]
	}
	length := 2
	if len(names) > 0 && (names[0] == "data" || names[0] == "ephemeral") {
		length = 3
	}
	if len(names) < length {
		return nil
	}
	address := strings.Join(names[:length], ".")
	switch {
	case all[address] == nil || names[0] == "output" || names[0] == "provider":
		return nil
	case names[0] == "module" && len(names) > length:
		return []string{address + moduleStart, address + ".output." + names[length]}
	}
	return []string{address}
}
