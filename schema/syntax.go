package schema

import (
	"bytes"
	"fmt"
	"slices"
	"sort"
	"strings"

	"gopkg.in/yaml.v3"
)

// newDecoder also takes the directive %YAML 1.2, which yaml.v3 refuses although it reads the rest alike.
func newDecoder(text []byte) *yaml.Decoder {
	const newer, older = "%YAML 1.2", "%YAML 1.1"
	if before, _, found := bytes.Cut(text, []byte(newer)); found {
		if before = bytes.TrimPrefix(before, []byte("\ufeff")); len(before) == 0 || bytes.HasSuffix(before, []byte("\n")) {
			text = bytes.Replace(text, []byte(newer), []byte(older), 1)
		}
	}
	return yaml.NewDecoder(bytes.NewReader(text))
}

// faultyLine finds the first line by which the parser fails with err. The parser's own
// number is missing for some errors, and for others is where the enclosing block starts.
func faultyLine(err error, text []byte, named int) int {
	const longestSearched = MaxBytes / 8 // each step parses again
	if len(text) > longestSearched {
		return named
	}
	lines := bytes.SplitAfter(text, []byte("\n"))
	return 1 + sort.Search(len(lines)-1, func(last int) bool {
		for decoder := newDecoder(slices.Concat(lines[:last+1]...)); ; {
			if failure := decoder.Decode(new(yaml.Node)); failure != nil {
				return failure.Error() == err.Error()
			}
		}
	})
}

// describeSyntaxError names the usual causes, which the parser's own words do not.
func describeSyntaxError(err error, text []byte) (line int, message, fix string) {
	reason := strings.TrimPrefix(err.Error(), "yaml: ")
	line = 1
	if _, scanErr := fmt.Sscanf(reason, "line %d:", &line); scanErr == nil {
		_, reason, _ = strings.Cut(reason, ": ")
	}
	line = faultyLine(err, text, line)
	aboutTabs := strings.Contains(reason, "tab character") || strings.Contains(reason, "cannot start any token")
	for i, content := range strings.Split(string(text), "\n") {
		if strings.HasPrefix(content, "<<<<<<< ") {
			return i + 1, "The spec holds git conflict markers.", "Resolve the conflict."
		}
		if aboutTabs && (i+1 == line || i == line) && strings.HasPrefix(strings.TrimLeft(content, " "), "\t") {
			return i + 1, "This line is indented with a tab, which YAML does not allow.", "Indent with spaces."
		}
	}
	message = "This is not valid YAML: " + reason + "."
	switch {
	case strings.Contains(reason, "UTF-8"):
		return line, "The spec is not UTF-8 text.", "Save it as UTF-8."
	case strings.Contains(reason, "control characters"):
		return line, message, "Remove the unprintable character from this line."
	case strings.Contains(reason, "unknown anchor"):
		return line, message, "Define the anchor above its first use, or put quotes around a value that starts with *."
	case strings.Contains(reason, "max depth"):
		return line, fmt.Sprintf("This is nested more than %d levels deep.", MaxDepth), "Flatten it."
	}
	return line, message, "Check the indentation, brackets and quotes at or just before this line. Inside { } and [ ], quote any value that holds ${...}."
}
