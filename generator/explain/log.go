package explain

import (
	"bufio"
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	encoding "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Match is a failure found in a log.
type Match struct {
	Failure
	Line int // where its first message starts
}

// signSeparator joins the pieces of a sign.
const signSeparator = " ... "

// longestMessage bounds memory on a log without breaks.
const longestMessage = 1 << 16

var (
	colours = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?:\x1b|\\u001b|\^\[)\[[0-9;]*[A-Za-z]`) })
	// margin is what CI systems and the engine's box put before a line's text.
	margin = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?:[^│]*│|(?:[^\t]*\t){0,2}\[?\d{4}-\d\d-\d\dT[\d:.]+Z\]?)?[\s|]*`)
	})
)

// Log finds the known failures in the output of the engine, the scripts, Helm, kubectl or the AWS CLI: each once, in the log's order.
func Log(log io.Reader) ([]Match, error) {
	s := newScanner()
	// PowerShell redirects to UTF-16.
	lines := bufio.NewReader(transform.NewReader(log, encoding.BOMOverride(transform.Nop)))
	for number := 1; ; number++ {
		line, err := lines.ReadString('\n')
		s.add(number, line)
		if err != nil {
			s.finishMessage()
			if errors.Is(err, io.EOF) {
				err = nil
			}
			return s.matches, err
		}
	}
}

// scanner cuts a log into messages, so that the words of two errors are never taken for a third.
type scanner struct {
	failures []Failure
	signs    [][][]string // the squeezed pieces of each sign of each failure
	matches  []Match

	message strings.Builder
	start   int
	inError bool
}

func newScanner() *scanner {
	s := &scanner{failures: Failures()}
	for _, failure := range s.failures {
		var signs [][]string
		for _, sign := range failure.Signs {
			pieces := strings.Split(sign, signSeparator)
			for i, piece := range pieces {
				pieces[i] = squeeze(piece)
			}
			signs = append(signs, pieces)
		}
		s.signs = append(s.signs, signs)
	}
	return s
}

// add takes a line. An error runs to the end of its box or to the next one; other text, to a blank line.
func (s *scanner) add(number int, line string) {
	line = colours().ReplaceAllString(line, "")
	text := strings.TrimSpace(line[len(margin().FindString(line)):])
	opensError := strings.HasPrefix(text, "Error:")
	if opensError || strings.HasPrefix(text, "Warning:") || strings.HasPrefix(text, `{"@level"`) ||
		strings.ContainsAny(line, "╷╵") || text == "" && !s.inError || s.message.Len() > longestMessage {
		s.finishMessage()
		s.inError = opensError
	}
	if s.message.Len() == 0 {
		s.start = number
	}
	s.message.WriteString(squeeze(strings.ReplaceAll(text, `\n`, "")))
}

// squeeze drops what wrapping, boxing and quoting vary, since a terminal may break a line inside a word.
func squeeze(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || strings.ContainsRune(`│╷╵\"'`, r) {
			return -1
		}
		return unicode.ToLower(r)
	}, text)
}

func (s *scanner) finishMessage() {
	message := s.message.String()
	s.message.Reset()
	holds := func(pieces []string) bool {
		return !slices.ContainsFunc(pieces, func(piece string) bool { return !strings.Contains(message, piece) })
	}
	var found []Failure
	var hidden []string
	for i, failure := range s.failures {
		if slices.ContainsFunc(s.signs[i], holds) {
			found, hidden = append(found, failure), append(hidden, failure.Hides...)
		}
	}
	for _, failure := range found {
		if !slices.Contains(hidden, failure.Code) && !slices.ContainsFunc(s.matches, func(m Match) bool { return m.Code == failure.Code }) {
			s.matches = append(s.matches, Match{failure, s.start})
		}
	}
}
