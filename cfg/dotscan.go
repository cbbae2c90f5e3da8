package cfg

import (
	"fmt"
	"strings"
)

// A scanner splits DOT into tokens, as graphviz.org/doc/info/lang.html defines
// them. Tokens are slices of the source.
//
// Gonum's graph/formats/dot would do for most files, but its syntax tree alone
// takes 6 times as long as ReadDOT on Soot's graphs and 15 times on ours, which is
// far longer than their kernel. It also refuses "a"+"b", which the language has.
type scanner struct {
	src    string
	offset int // of the first byte not yet scanned
	start  int // of the current token

	kind     tokenKind
	unquoted string
	err      error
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

// classes tells the bytes that most of a file consists of: it holds word for
// those of a word, a space for blanks, and itself for simple punctuation.
var classes = func() (table [256]tokenKind) {
	for c := range table {
		switch {
		case 'a' <= c|0x20 && c|0x20 <= 'z', '0' <= c && c <= '9', c == '_', c == '.', c >= 0x80:
			table[c] = word
		case c == ' ', '\t' <= c && c <= '\r':
			table[c] = ' '
		case strings.ContainsRune("[]{}=,;:", rune(c)):
			table[c] = tokenKind(c)
		}
	}
	return table
}()

func (s *scanner) scan() {
	src, i := s.src, s.offset
	for i < len(src) && classes[src[i]] == ' ' {
		i++
	}
	if i == len(src) || classes[src[i]] == 0 {
		s.offset = i
		s.scanOther()
		return
	}
	s.start, s.kind = i, classes[src[i]]
	for i++; s.kind == word && i < len(src) && classes[src[i]] == word; {
		i++
	}
	s.offset = i
}

// text returns the current token, without its quotes.
func (s *scanner) text() string {
	if s.kind == quoted {
		return s.unquoted
	}
	return s.src[s.start:s.offset]
}

func (s *scanner) scanOther() {
	s.skipSpace()
	s.start = s.offset
	rest := s.src[s.offset:]
	size := 1
	switch {
	case rest == "":
		s.kind = endOfFile
		return
	case rest[0] == '"':
		s.kind, s.unquoted = quoted, s.quoted()
		for s.skipSpace(); strings.HasPrefix(s.src[s.offset:], "+"); s.skipSpace() {
			s.offset++
			s.skipSpace()
			s.unquoted += s.quoted()
		}
		return
	case rest[0] == '<':
		s.html()
		return
	case strings.HasPrefix(rest, "->"):
		s.kind, size = arrow, 2
	case strings.HasPrefix(rest, "--"):
		s.kind, size = undirected, 2
	case rest[0] == '-' || classes[rest[0]] == word:
		for s.kind = word; size < len(rest) && classes[rest[size]] == word; {
			size++
		}
	case rest[0] < ' ':
		s.fail("unexpected byte %#x; this is not a DOT file", rest[0])
		return
	default:
		s.kind = tokenKind(rest[0])
	}
	s.offset += size
}

func (s *scanner) skipSpace() {
	for s.offset < len(s.src) {
		switch c := s.src[s.offset]; {
		case classes[c] == ' ':
			s.offset++
		case c == '/' && strings.HasPrefix(s.src[s.offset:], "/*"):
			_, rest, _ := strings.Cut(s.src[s.offset+2:], "*/")
			s.offset = len(s.src) - len(rest)
		case c == '#', c == '/' && strings.HasPrefix(s.src[s.offset:], "//"):
			for s.offset < len(s.src) && s.src[s.offset] != '\n' && s.src[s.offset] != '\r' {
				s.offset++
			}
		default:
			return
		}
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
				s.kind, s.unquoted, s.offset = quoted, s.src[s.offset+1:i], i+1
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
	return s.kind == word && s.offset-s.start == len(name) && strings.EqualFold(s.text(), name) && s.accept(word)
}

func (s *scanner) atID() bool { return s.kind == word || s.kind == quoted }

func (s *scanner) id() string {
	text := s.text()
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
		s.fail("expected %s, found %.40q", want, s.text())
	}
}
