package schema

import (
	"encoding/json"
	"fmt"
	"math"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/eksgen/eksgen/schema/value"
)

// freeMap lays a mapping over inherited free-form data, which it may change.
func (d *decoder) freeMap(node *yaml.Node, inherited value.Map, keepNulls bool) value.Map {
	if inherited == nil {
		inherited = make(value.Map, len(node.Content)/2)
	}
	for pair := range pairs(node) {
		key := pair.key.Value
		if isNull(pair.value) && !keepNulls {
			delete(inherited, key)
			continue
		}
		d.within(key, func() { inherited[key] = d.free(pair.value, inherited[key], keepNulls) })
	}
	return inherited
}

func (d *decoder) free(node *yaml.Node, inherited value.Value, keepNulls bool) value.Value {
	if !d.knownTag(node) {
		return nil
	}
	switch node.Tag {
	case "!!null":
		return nil
	case "!!bool":
		return value.Bool(strings.EqualFold(node.Value, "true"))
	case "!!int", "!!float":
		return d.number(node)
	}
	switch node.Kind {
	case yaml.MappingNode:
		below, _ := inherited.(value.Map)
		return d.freeMap(node, below, keepNulls)
	case yaml.SequenceNode:
		list := make(value.List, len(node.Content))
		for i, item := range node.Content {
			d.within(strconv.Itoa(i), func() { list[i] = d.free(item, nil, true) })
		}
		return list
	}
	return value.Text(node.Value)
}

// number reads a number as Helm would, except that zero-padded digits stay text:
// they are an account id or a tag, unless short enough to be a file mode such as 0644.
func (d *decoder) number(node *yaml.Node) value.Value {
	text := node.Value
	padded := len(text) > 1 && text[0] == '0' && strings.Trim(text, "0123456789") == ""
	if padded && (len(text) > len("02775") || node.Tag == "!!float") {
		return value.Text(text)
	}
	var parsed float64
	if err := node.Decode(&parsed); err != nil || math.IsInf(parsed, 0) || math.IsNaN(parsed) {
		d.reject(node, "invalid-value", fmt.Sprintf("%s is %s, a number that JSON cannot hold.", d.name(), text), "Put it in quotes.")
		return nil
	}
	if json.Valid([]byte(text)) && !strings.ContainsAny(text, "eE") {
		return value.Number(text)
	}
	return value.Number(strconv.FormatFloat(parsed, 'f', -1, 64))
}
