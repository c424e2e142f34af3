package schema

import (
	"fmt"
	"iter"

	"gopkg.in/yaml.v3"
)

// flattener resolves aliases and merge keys, so that the decoder sees a plain
// tree. Aliased nodes are shared, not copied, and their expanded size is counted.
type flattener struct {
	source   *Source
	anchored map[*yaml.Node]flat // the zero value marks a node that is being flattened
	refused  bool
}

type flat struct {
	node        *yaml.Node
	size, depth int
}

func (f *flattener) flatten(node *yaml.Node) flat {
	if f.refused {
		return flat{node: node}
	}
	if node.Kind == yaml.AliasNode {
		target, started := f.anchored[node.Alias]
		if started && target.node == nil {
			return f.refuse(node, "invalid-yaml", fmt.Sprintf("The alias *%s is inside the value that it names.", node.Value), "Move the anchor to a value that does not contain the alias.")
		}
		return f.flatten(node.Alias)
	}
	if done, ok := f.anchored[node]; ok {
		return done
	}
	if node.Anchor != "" {
		f.anchored[node] = flat{}
	}
	result := flat{node, 1 + len(node.Value)/bytesPerValue, 1}
	for i, child := range node.Content {
		inner := f.flatten(child)
		node.Content[i] = inner.node
		result.size += inner.size
		result.depth = max(result.depth, inner.depth+1)
	}
	switch {
	case f.refused:
	case result.size > MaxValues:
		f.refuse(node, "spec-too-large", fmt.Sprintf("With its aliases expanded, this holds more than %d values.", MaxValues), "Use fewer aliases inside anchored values.")
	case result.depth > MaxDepth:
		f.refuse(node, "spec-too-large", fmt.Sprintf("This is nested more than %d levels deep.", MaxDepth), "Flatten it.")
	case node.Kind == yaml.MappingNode:
		f.mergeKeys(node)
	}
	if node.Anchor != "" {
		f.anchored[node] = result
	}
	return result
}

func (f *flattener) refuse(node *yaml.Node, code, message, fix string) flat {
	f.refused = true
	f.source.add(Error, code, node.Line, node.Column, nil, message, fix)
	return flat{node: node}
}

// mergeKeys drops repeated keys and splices in what << names; a mapping's own keys win.
func (f *flattener) mergeKeys(mapping *yaml.Node) {
	first := make(map[string]*yaml.Node, len(mapping.Content)/2)
	content := make([]*yaml.Node, 0, len(mapping.Content))
	var merged []*yaml.Node
	for pair := range pairs(mapping) {
		key := pair.key
		switch earlier := first[key.Value]; {
		case key.Kind != yaml.ScalarNode:
			f.source.add(Error, "invalid-yaml", key.Line, key.Column, nil, "A key must be text, not a list or a mapping.", "Put quotes around a value that starts with { or [, such as \"{{ name }}\".")
		case key.Tag == "!!merge" && pair.value.Kind == yaml.SequenceNode:
			merged = append(merged, pair.value.Content...)
		case key.Tag == "!!merge":
			merged = append(merged, pair.value)
		case earlier != nil:
			f.source.add(Error, "duplicate-key", key.Line, key.Column, nil, fmt.Sprintf("%q is already set on line %d; one of the two would be lost.", key.Value, earlier.Line), "Keep one of them.")
		default:
			first[key.Value] = key
			content = append(content, key, pair.value)
		}
	}
	for _, from := range merged {
		if from.Kind != yaml.MappingNode {
			f.source.add(Error, "invalid-yaml", from.Line, from.Column, nil, "<< merges mappings, and this is not one.", "Give << the alias of a mapping.")
		}
		for pair := range pairs(from) {
			if first[pair.key.Value] == nil {
				first[pair.key.Value] = pair.key
				content = append(content, pair.key, pair.value)
			}
		}
	}
	mapping.Content = content
}

// pairs yields a mapping's entries, and nothing for any other node.
func pairs(node *yaml.Node) iter.Seq[entry] {
	return func(yield func(entry) bool) {
		for i := 0; node.Kind == yaml.MappingNode && i < len(node.Content); i += 2 {
			if !yield(entry{node.Content[i], node.Content[i+1]}) {
				return
			}
		}
	}
}

func isNull(node *yaml.Node) bool { return node.Kind == yaml.ScalarNode && node.Tag == "!!null" }

// weight is a flattened node's expanded size.
func weight(node *yaml.Node) int {
	total := 1 + len(node.Value)/bytesPerValue
	for _, child := range node.Content {
		total += weight(child)
	}
	return total
}
