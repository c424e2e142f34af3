// Package cycles finds loops that a user's own files make in a root. Generated
// code alone cannot hold one. The graph is a subset of the engine's: where
// something is unknown, such as the inside of a remote module, there is no edge.
package cycles

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/eksgen/eksgen/schema"
)

// Root is a Terraform root as it will be once generated.
type Root struct {
	Project string // the project's folder
	Dir     string // the root's, in the project, with forward slashes
	Engine  string
	Own     []string // the names of the user's files in it
	// Generated gives the text of the generated files by name. It is called only if they can be part of a loop.
	Generated func() map[string][]byte
}

// Find reports the root's loops. If a file does not parse, it reports that instead.
func Find(root Root) schema.Diagnostics {
	b := builder{project: root.Project, engine: root.Engine, edges: map[string][]edge{}}
	own := b.configuration(root.Own)
	if len(own) == 0 {
		return nil
	}
	// Only an override can make a generated block refer to one of the user's.
	if slices.ContainsFunc(own, isOverride) {
		b.generated = root.Generated()
		b.generatedDir = root.Dir
	}
	b.addModule(scope{dir: root.Dir}, slices.AppendSeq(own, maps.Keys(b.generated)))
	if b.fault != nil {
		return schema.Diagnostics{{
			Severity: schema.Warning, Code: "unparsed-file",
			File: b.fault.Subject.Filename, Line: b.fault.Subject.Start.Line, Column: b.fault.Subject.Start.Column,
			Message: fmt.Sprintf("This file does not parse, so its root was not checked for cycles. %s: %s", b.fault.Summary, b.fault.Detail),
			Fix:     "Correct it; the engine would most likely refuse it too.",
		}}
	}

	const mostLoops = 10
	var found schema.Diagnostics
	for loop := b.anyLoop(); loop != nil && len(found) < mostLoops; loop = b.anyLoop() {
		closing := slices.MaxFunc(loop, func(x, y edge) int { return b.suspicion(x) - b.suspicion(y) })
		found = append(found, describe(b.shortestLoop(closing), root.Dir))
		b.edges[closing.from] = slices.DeleteFunc(b.edges[closing.from], func(e edge) bool { return e.to == closing.to || e.at == closing.at })
	}
	return found
}

// edge says that one node of the graph needs another, and where that is written.
type edge struct {
	from, to string
	at       hcl.Range
	implied  bool // by the structure of modules or providers, with no reference to remove
}

// suspicion ranks a loop's edges by how likely the user is to want to change them.
func (b *builder) suspicion(e edge) int {
	name, inRoot := strings.CutPrefix(e.at.Filename, b.generatedDir+"/")
	switch {
	case e.implied || inRoot && b.generated[name] != nil:
		return 0
	case isOverride(name):
		return 2
	}
	return 1
}

// anyLoop searches depth first, in name order.
func (b *builder) anyLoop() []edge {
	var trail []edge
	open, done := map[string]int{}, map[string]bool{}
	var visit func(node string) []edge
	visit = func(node string) []edge {
		if start, onTrail := open[node]; onTrail {
			return trail[start:]
		}
		if done[node] {
			return nil
		}
		open[node] = len(trail)
		for _, next := range b.edges[node] {
			trail = append(trail, next)
			if loop := visit(next.to); loop != nil {
				return loop
			}
			trail = trail[:len(trail)-1]
		}
		delete(open, node)
		done[node] = true
		return nil
	}
	for _, node := range slices.Sorted(maps.Keys(b.edges)) {
		if loop := visit(node); loop != nil {
			return loop
		}
	}
	return nil
}

// shortestLoop returns the shortest loop that starts with an edge known to be in one.
func (b *builder) shortestLoop(first edge) []edge {
	reachedBy := map[string]edge{first.to: first}
	for queue := []string{first.to}; len(queue) > 0; queue = queue[1:] {
		for _, next := range b.edges[queue[0]] {
			if _, reached := reachedBy[next.to]; !reached {
				reachedBy[next.to] = next
				queue = append(queue, next.to)
			}
		}
	}
	loop := []edge{reachedBy[first.from]}
	for loop[0] != first {
		loop = slices.Insert(loop, 0, reachedBy[loop[0].from])
	}
	return loop
}

func describe(loop []edge, dir string) schema.Diagnostic {
	lines := []string{`These blocks depend on each other, so the engine would stop with "Error: Cycle".`}
	if len(loop) == 1 {
		lines[0] = "This refers to itself, which the engine would refuse."
	}
	for _, e := range loop {
		lines = append(lines, fmt.Sprintf("%s -> %s (%s:%d)", e.from, e.to, strings.TrimPrefix(e.at.Filename, dir+"/"), e.at.Start.Line))
	}
	at := loop[0].at
	return schema.Diagnostic{
		Severity: schema.Error, Code: "dependency-cycle", File: at.Filename, Line: at.Start.Line, Column: at.Start.Column,
		Message: strings.Join(lines, "\n"),
		Fix:     "Remove one link. An ARN can often be written as text, or taken from a block outside the loop, such as the role itself.",
	}
}
