// Package table reads CSV as spreadsheets and people save it, one row at a time,
// and writes it so that they can open it safely.
//
// Cells may be separated by commas, semicolons, tabs or bars. The text is UTF-8,
// or UTF-16 with a byte-order mark. Titles and # comments above the header,
// empty rows, empty columns and spaces around a cell are dropped.
package table

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/runes"
	"golang.org/x/text/transform"
)

// A Reader reads the rows below a header.
type Reader struct {
	// Header names the columns. No two are alike, even in letter case.
	// A column that has cells but no name, such as a row number, is named "".
	Header []string

	name   string
	csv    *csv.Reader
	margin int // empty columns on the left
	row    []string
	line   int
}

// sampleSize is how much of a file decides its separator and its header.
const sampleSize = 1 << 18

// returnsToNewlines mends the lines of Excel's "Macintosh" CSV.
var returnsToNewlines = runes.Map(func(r rune) rune {
	if r == '\r' {
		return '\n'
	}
	return r
})

// NewReader reads as far as the header. The name, usually a path, begins every error.
func NewReader(name string, r io.Reader) (*Reader, error) {
	text := bufio.NewReaderSize(transform.NewReader(r, unicode.BOMOverride(unicode.UTF8.NewDecoder())), sampleSize)
	sample, err := text.Peek(sampleSize)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	if bytes.IndexByte(sample, 0) >= 0 {
		return nil, fmt.Errorf("%s is not UTF-8 text; save it as CSV in UTF-8", name)
	}
	if bytes.IndexByte(sample, '\n') < 0 && bytes.IndexByte(sample, '\r') >= 0 {
		return NewReader(name, transform.NewReader(text, returnsToNewlines))
	}
	l := detect(sample)
	t := &Reader{name: name, csv: newCSV(text, l.separator), margin: l.margin}
	t.csv.ReuseRecord = true
	for t.line < l.headerLine || t.Header == nil {
		cells, err := t.next()
		if errors.Is(err, io.EOF) {
			return nil, fmt.Errorf("%s is empty", name)
		} else if err != nil {
			return nil, err
		}
		t.Header = slices.Clone(cells)
	}
	t.Header = t.Header[min(t.margin, len(t.Header)):]
	seen := map[string]bool{}
	for _, column := range t.Header {
		key := strings.ToLower(column)
		if key != "" && seen[key] {
			return nil, t.Errorf("the header has two columns named %q", column)
		}
		seen[key] = true
	}
	t.row = make([]string, len(t.Header))
	return t, nil
}

func newCSV(r io.Reader, separator rune) *csv.Reader {
	c := csv.NewReader(r)
	c.Comma, c.FieldsPerRecord = separator, -1
	c.TrimLeadingSpace = separator != '\t' // which would swallow empty cells
	return c
}

// trim drops the spaces around each cell, and the empty cells at the end.
func trim(cells []string) []string {
	end := 0
	for i := range cells {
		if cells[i] = strings.TrimSpace(cells[i]); cells[i] != "" {
			end = i + 1
		}
	}
	return cells[:end]
}

// next returns the next row that has something in it.
func (t *Reader) next() ([]string, error) {
	for {
		cells, err := t.csv.Read()
		if bad, ok := errors.AsType[*csv.ParseError](err); ok {
			t.line = bad.StartLine
			return nil, t.Errorf("%w", bad.Err)
		} else if errors.Is(err, io.EOF) {
			return nil, io.EOF
		} else if err != nil {
			return nil, fmt.Errorf("%s: %w", t.name, err)
		}
		if cells = trim(cells); len(cells) > 0 {
			t.line, _ = t.csv.FieldPos(0)
			return cells, nil
		}
	}
}

// Read returns the next row, or io.EOF. It has a cell for each column of the
// header; those that the file leaves off are empty. The next call reuses the slice.
func (t *Reader) Read() ([]string, error) {
	for {
		// Files joined end to end repeat their header.
		if row, err := t.read(); err != nil || !slices.Equal(row, t.Header) {
			return row, err
		}
	}
}

func (t *Reader) read() ([]string, error) {
	cells, err := t.next()
	if err != nil {
		return nil, err
	}
	if len(cells) > t.margin+len(t.row) {
		return nil, t.Errorf("the row has %d cells, but the header has %d", len(cells)-t.margin, len(t.row))
	}
	if first := firstFilled(cells); first < t.margin {
		return nil, t.Errorf("%q stands to the left of the header", cells[first])
	}
	clear(t.row[copy(t.row, cells[t.margin:]):])
	return t.row, nil
}

// Column returns the place of the column with this name in any letter case, or -1.
func (t *Reader) Column(name string) int {
	return slices.IndexFunc(t.Header, func(h string) bool { return strings.EqualFold(h, strings.TrimSpace(name)) })
}

// Line returns the line on which the last row began, counting from 1.
func (t *Reader) Line() int { return t.line }

// Errorf returns an error placed at the last row.
func (t *Reader) Errorf(format string, args ...any) error {
	return fmt.Errorf("%s:%d: %w", t.name, t.line, fmt.Errorf(format, args...))
}

// Number returns a cell of the last row as a finite number. A decimal comma is
// accepted, but not where it could as well separate thousands, as in 1,234:
// there it counts as decimal only if the cells are separated by semicolons,
// which is what spreadsheets do when the comma is taken.
func (t *Reader) Number(column int) (float64, error) {
	cell := t.row[column]
	text := cell
	if whole, fraction, ok := strings.Cut(cell, ","); ok {
		digits := strings.TrimLeft(whole, "+-")
		if t.csv.Comma != ';' && len(fraction) == 3 && len(digits) <= 3 && digits != "0" {
			return 0, t.Errorf("column %s: the comma in %q could be a decimal point or separate thousands; write the number with a point, or with no separator", t.Header[column], cell)
		}
		text = whole + "." + fraction
	}
	x, err := strconv.ParseFloat(text, 64)
	if err != nil || math.IsNaN(x) || math.IsInf(x, 0) {
		return 0, t.Errorf("column %s: %q is not a plain number, such as 1234.5", t.Header[column], cell)
	}
	return x, nil
}
