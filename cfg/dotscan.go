package cfg

import (
	"fmt"
	"strings"
)

// A scanner splits DOT into tokens, as graphviz.org/doc/info/lang.html defines
// them. Tokens are slices of the source, which makes reading many times faster
// than with a general parser.
type scanner struct {
	src    string
	offset int // of the first byte not yet scanned
	start  int // of the current token

	kind tokenKind
	text string
	err  error
}

// A tokenKind is one of the constants below, or a punctuation character.
type tokenKind byte

const (
	endOfFile tokenKind = iota
	word                // unquoted, so possibly a keyword
	quoted
	arrow
	undirected
)

// fail records the first error, and ends the input.
func (s *scanner) fail(format string, args ...any) {
	if s.err == nil {
		line := 1 + strings.Count(s.src[:s.start], "\n")
		s.err = fmt.Errorf("line %d: %s", line, fmt.Sprintf(format, args...))
	}
	s.kind, s.offset = endOfFile, len(s.src)
}

func (s *scanner) scan() {
	s.skipSpace()
	s.start = s.offset
	rest := s.src[s.offset:]
	size := 1
	switch {
	case rest == "":
		s.kind, s.text = endOfFile, ""
		return
	case rest[0] == '"':
		s.kind, s.text = quoted, s.quoted()
		for s.skipSpace(); strings.HasPrefix(s.src[s.offset:], "+"); s.skipSpace() {
			s.offset++
			s.skipSpace()
			s.text += s.quoted()
		}
		return
	case rest[0] == '<':
		s.html()
		return
	case strings.HasPrefix(rest, "->"):
		s.kind, size = arrow, 2
	case strings.HasPrefix(rest, "--"):
		s.kind, size = undirected, 2
	case rest[0] == '-' || inWord(rest[0]):
		for s.kind = word; size < len(rest) && inWord(rest[size]); {
			size++
		}
	case rest[0] < ' ':
		s.fail("unexpected byte %#x; this is not a DOT file", rest[0])
		return
	default:
		s.kind = tokenKind(rest[0])
	}
	s.text = rest[:size]
	s.offset += size
}

func inWord(c byte) bool {
	return 'a' <= c|0x20 && c|0x20 <= 'z' || '0' <= c && c <= '9' || c == '_' || c == '.' || c >= 0x80
}

func (s *scanner) skipSpace() {
	for s.offset < len(s.src) {
		end := "\n"
		switch c := s.src[s.offset]; {
		case c == ' ' || '\t' <= c && c <= '\r':
			s.offset++
			continue
		case c == '/' && strings.HasPrefix(s.src[s.offset:], "/*"):
			end = "*/"
		case c != '#' && (c != '/' || !strings.HasPrefix(s.src[s.offset:], "//")):
			return
		}
		_, rest, _ := strings.Cut(s.src[s.offset+1:], end)
		s.offset = len(s.src) - len(rest)
	}
}

var unescape = strings.NewReplacer(`\"`, `"`, `\\`, `\`, "\\\n", "", "\\\r\n", "", `\n`, "\n", `\l`, "\n", `\r`, "\n")

func (s *scanner) quoted() string {
	if !strings.HasPrefix(s.src[s.offset:], `"`) {
		s.fail("a quoted string must follow +")
		return ""
	}
	escaped := false
	for i := s.offset + 1; i < len(s.src); i++ {
		switch s.src[i] {
		case '\\':
			escaped = true
			i++
		case '"':
			text := s.src[s.offset+1 : i]
			s.offset = i + 1
			if escaped {
				return unescape.Replace(text)
			}
			return text
		}
	}
	s.fail("a string is not closed")
	return ""
}

func (s *scanner) html() {
	depth := 0
	for i := s.offset; i < len(s.src); i++ {
		switch s.src[i] {
		case '<':
			depth++
		case '>':
			if depth--; depth == 0 {
				s.kind, s.text, s.offset = quoted, s.src[s.offset+1:i], i+1
				return
			}
		}
	}
	s.fail("an HTML string is not closed")
}

func (s *scanner) accept(kind tokenKind) bool {
	if s.kind != kind {
		return false
	}
	s.scan()
	return true
}

func (s *scanner) keyword(name string) bool {
	return s.kind == word && len(s.text) == len(name) && strings.EqualFold(s.text, name) && s.accept(word)
}

func (s *scanner) atID() bool { return s.kind == word || s.kind == quoted }

func (s *scanner) id() string {
	text := s.text
	if !s.atID() {
		s.unexpected("a name")
	}
	s.scan()
	return text
}

func (s *scanner) expect(punctuation tokenKind) {
	if !s.accept(punctuation) {
		s.unexpected(string(punctuation))
	}
}

func (s *scanner) unexpected(want string) {
	if s.kind == endOfFile {
		s.fail("expected %s, but the file ends", want)
	} else {
		s.fail("expected %s, found %.40q", want, s.text)
	}
}
