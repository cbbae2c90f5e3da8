package page

import (
	"cmp"
	"os"
	"slices"
	"strings"

	"github.com/metamorph-go/metamorph/internal/source/load"
)

// A listing is consecutive lines of source, some of them marked.
type listing []line

type line struct {
	Number int // 0 for one that is not in the file
	Text   string
	Mark   mark
	Notes  []string
}

// A mark is the class of a line in the style sheet.
type mark string

const (
	atFault   mark = "fault"
	unreached mark = "unreached"
	missed    mark = "missed"
	added     mark = "added"
	removed   mark = "removed"
	elided    mark = "elided"
)

// mark marks a line if the listing has it, and adds notes to it. A line that has notes keeps the mark that came with them.
func (l listing) mark(number int, m mark, notes ...string) {
	if i := slices.IndexFunc(l, func(one line) bool { return one.Number == number }); i >= 0 && (notes != nil || l[i].Notes == nil) {
		l[i].Mark, l[i].Notes = m, append(l[i].Notes, notes...)
	}
}

func (one line) marked() bool { return one.Mark != "" }

// The lines of a listing that is shown whole, and those kept around a mark in a longer one.
const shortListing, contextLines = 24, 3

// Telling reports whether the listing is worth showing unasked.
func (l listing) Telling() bool { return len(l) <= shortListing || slices.ContainsFunc(l, line.marked) }

// Excerpt returns a long listing without the lines that are far from any mark.
func (l listing) Excerpt() listing {
	if len(l) <= shortListing || !l.Telling() {
		return l
	}
	var kept listing
	for i, one := range l {
		if slices.ContainsFunc(l[max(0, i-contextLines):min(len(l), i+contextLines+1)], line.marked) {
			kept = append(kept, one)
		} else if kept == nil || kept[len(kept)-1].Mark != elided {
			kept = append(kept, line{Text: "⋯", Mark: elided})
		}
	}
	return kept
}

// Jumps reports whether the i'th line must state its number, as it does not follow from the last.
func (l listing) Jumps(i int) bool { return l[i].Number > 0 && (i == 0 || l[i-1].Number == 0) }

// sources reads each file once.
type sources struct {
	files map[string][]string
	err   error
}

func (s *sources) file(path string) []string {
	if _, read := s.files[path]; !read {
		text, err := os.ReadFile(path)
		s.files[path], s.err = splitLines(text), cmp.Or(s.err, err)
	}
	return s.files[path]
}

func splitLines(text []byte) []string {
	return strings.Split(strings.ReplaceAll(string(text), "\r\n", "\n"), "\n")
}

// source returns a function with its doc comment.
func (s *sources) source(f *load.Func) listing { return linesOf(f, s.file(f.Pos.Filename)) }

// linesOf returns a function with its doc comment, given the lines of its file.
func linesOf(f *load.Func, file []string) listing {
	start := f.Decl.Pos()
	if f.Decl.Doc != nil {
		start = f.Decl.Doc.Pos()
	}
	return numbered(file, f.Pkg.Position(start).Line, f.EndLine())
}

func numbered(file []string, first, last int) (l listing) {
	for n := first; n <= min(last, len(file)); n++ {
		l = append(l, line{Number: n, Text: file[n-1]})
	}
	return l
}
