package edit

import (
	"slices"
	"strings"

	"gopkg.in/yaml.v3"
)

// rewriter walks a document in order and collects the splices that turn it into
// what is wanted. Anchors come before their aliases, so one pass is enough.
type rewriter struct {
	*source
	old      trees
	anchors  map[*yaml.Node]*tree // what each anchor now holds; a deleted one is absent
	named    map[string]*tree     // the same, by name
	origins  map[*tree]*yaml.Node // the anchor of each old value that had one
	splices  []splice
	detached []int
}

// place is a node with its surroundings.
type place struct {
	node   *yaml.Node
	key    *yaml.Node // nil for the document and for a list's item
	inFlow bool
	step   int // how much deeper than key a block below it is indented
}

func (p place) inBlock() bool { return p.key != nil && !p.inFlow }

func (r *rewriter) splice(from, to int, text string) {
	r.splices = append(r.splices, splice{from, to, text})
}

// value edits one node, and returns what it then means.
func (r *rewriter) value(p place, want *tree) *tree {
	node := p.node
	got := r.old.of(node)
	if node.Anchor != "" {
		delete(r.named, node.Anchor)
	}
	switch {
	case node.Kind == yaml.AliasNode:
		got = r.alias(p, want)
	case node.Kind == yaml.MappingNode && want.kind == yaml.MappingNode:
		got = r.mapping(p, want)
	case node.Kind == yaml.SequenceNode && want.kind == yaml.SequenceNode && len(node.Content) == len(want.items):
		got = &tree{kind: yaml.SequenceNode}
		for i, item := range node.Content {
			got.items = append(got.items, r.value(place{node: item, inFlow: isFlow(node)}, want.items[i]))
		}
	case !got.satisfies(want):
		got = r.replace(p, want, nil)
	}
	if node.Anchor != "" {
		r.anchors[node], r.named[node.Anchor], r.origins[r.old.of(node)] = got, got, node
	}
	return got
}

// alias leaves an alias alone if it still gives what is wanted, and else merges it where it can.
func (r *rewriter) alias(p place, want *tree) *tree {
	anchored := r.anchors[p.node.Alias]
	switch {
	case anchored != nil && anchored.satisfies(want):
		return anchored
	case anchored != nil && anchored.kind == yaml.MappingNode && want.kind == yaml.MappingNode && anchored.within(want):
		return r.replace(p, want, anchored)
	}
	r.detached = append(r.detached, p.node.Line)
	return r.replace(p, want, nil)
}

// replace writes want in place of a node. With a base, the node is an alias that stays, as a merge key.
func (r *rewriter) replace(p place, want, base *tree) *tree {
	node, got := p.node, written(want)
	var entries []entry
	if base != nil {
		got = newMapping()
		entries = append([]entry{{key: "<<", text: "*" + node.Value}}, r.missing(got, base, want)...)
	} else if want.kind == yaml.MappingNode {
		entries = r.entries(got)
	}
	from, to, lead := r.content(node), r.end(node), ""
	if node.Style&yaml.TaggedStyle != 0 && (want.kind != yaml.ScalarNode || node.Tag == nullTag) {
		from = r.start(node) // the tag would not fit the new value
		if node.Anchor != "" {
			lead = "&" + node.Anchor + " "
		}
	}
	if p.key != nil && isBare(node) {
		to = r.pairEnd(p.key, node)
		if from = to; to == r.end(p.key) {
			lead = ":"
		}
	}
	if from == to {
		lead += " "
	}
	if p.inBlock() && (base != nil || nests(entries) || isBlank(node) && len(entries) > 0) {
		r.splice(len(strings.TrimRight(r.text[:from], blanks)), to, strings.TrimRight(lead, " "))
		end := r.lineEnd(to)
		r.splice(end, end, r.block(entries, p.key.Column-1+p.step, p.step, 0))
		return got
	}
	text := r.flow(got)
	switch {
	case base != nil:
		text = braced(entries)
	case got.kind == yaml.ScalarNode && node.Kind == yaml.ScalarNode:
		got = &tree{kind: yaml.ScalarNode, text: want.text}
		text, got.tag = restyled(want, node)
	}
	if p.inBlock() && node.Kind == yaml.SequenceNode && !isFlow(node) {
		lead += strings.Repeat(" ", p.step) // a block list may stand level with its key
	}
	comments := r.keptComments(from, to, 0, node)
	if r.lineEnd(to) == to {
		comments = strings.TrimSuffix(comments, r.newline)
	}
	r.splice(from, to, lead+text+comments)
	return got
}

// missing completes got, which has a mapping's own keys, and returns the entries to write for that.
func (r *rewriter) missing(got, merged, want *tree) []entry {
	var entries []entry
	for _, key := range want.keys {
		if got.fields[key] == nil && !merged.fields[key].satisfies(want.fields[key]) {
			got.put(key, written(want.fields[key]))
			entries = append(entries, r.entry(key, got.fields[key]))
		}
	}
	got.inherit(merged)
	return entries
}

// pair is a key and its value.
type pair struct {
	key, value *yaml.Node
	dropped    bool
}

func (r *rewriter) mapping(p place, want *tree) *tree {
	node := p.node
	step := max(p.step, 2)
	if p.key != nil && !isFlow(node) {
		step = max(node.Content[0].Column-p.key.Column, 1)
	}
	got, merged := newMapping(), newMapping()
	var pairs []pair
	for nodes := range slices.Chunk(node.Content, 2) {
		key, inner := r.old.of(nodes[0]), place{nodes[1], nodes[0], isFlow(node), step}
		dropped := false
		switch {
		case key.tag == mergeTag:
			from := r.merged(inner)
			if dropped = from == nil || !from.within(want); dropped {
				r.detached = append(r.detached, inner.key.Line)
			} else {
				merged.inherit(from)
			}
		case want.fields[key.text] == nil || want.fields[key.text].optional:
			dropped = true
		default:
			r.value(place{node: inner.key, inFlow: true}, key)
			got.put(key.text, r.value(inner, want.fields[key.text]))
		}
		pairs = append(pairs, pair{inner.key, inner.node, dropped})
	}
	added := r.missing(got, merged, want)
	switch {
	case len(added) == 0 && !slices.ContainsFunc(pairs, func(p pair) bool { return p.dropped }):
	case isFlow(node):
		r.editFlow(node, pairs, added)
	case len(added) == 0 && !slices.ContainsFunc(pairs, func(p pair) bool { return !p.dropped }):
		r.empty(p, pairs, want)
	default:
		r.editBlock(pairs, added, step)
	}
	return got
}

// merged returns what a merge key now brings in, or nil if it names a deleted anchor.
func (r *rewriter) merged(p place) *tree {
	sources := []*yaml.Node{p.node}
	if p.node.Kind == yaml.SequenceNode {
		sources = p.node.Content
	}
	all := newMapping()
	for _, node := range sources {
		from := r.anchors[node.Alias]
		if node.Kind != yaml.AliasNode {
			from = r.value(place{node: node, inFlow: true}, r.old.of(node))
		}
		if from == nil || from.kind == yaml.ScalarNode {
			return nil
		}
		all.inherit(from)
	}
	return all
}
