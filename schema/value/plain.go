package value

import (
	"encoding/json"
	"strconv"
)

// MarshalJSON writes the number's own digits.
func (n Number) MarshalJSON() ([]byte, error) { return []byte(n), nil }

// Plain converts v to the untyped form that encoders and validators take.
// Each late part becomes the string that late returns for it.
func Plain(v Value, late func(Late) string) any {
	switch v := v.(type) {
	case Text:
		return string(v)
	case Bool:
		return bool(v)
	case Number:
		if whole, err := strconv.ParseInt(string(v), 10, 64); err == nil {
			return whole
		}
		fraction, _ := strconv.ParseFloat(string(v), 64) // a Number always parses
		return fraction
	case Late:
		return late(v)
	case Template:
		var joined string
		for _, part := range v {
			joined += Plain(part, late).(string)
		}
		return joined
	case JSON:
		text, _ := json.Marshal(Plain(v.Of, late)) // plain data always encodes
		return string(text)
	case List:
		list := make([]any, len(v))
		for i, item := range v {
			list[i] = Plain(item, late)
		}
		return list
	case Map:
		m := make(map[string]any, len(v))
		for key, item := range v {
			m[key] = Plain(item, late)
		}
		return m
	}
	return nil
}

// String is a placeholder for where the value is only shown.
func (l Late) String() string {
	if l.Key != "" {
		return "<" + l.Output + "." + l.Key + ">"
	}
	return "<" + l.Output + ">"
}
