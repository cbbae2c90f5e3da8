package predict

import (
	"crypto/sha256"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/metamorph-go/metamorph/cfg"
	"github.com/metamorph-go/metamorph/internal/table"
)

var labelWords = map[string]Label{
	"true": Holds, "yes": Holds, "holds": Holds,
	"false": Violated, "no": Violated, "violated": Violated,
	"": Undecided, "na": Undecided, "n/a": Undecided, "undecided": Undecided,
}

// ReadLabels reads a CSV file of labels for graphs. The name, usually a path, begins every error.
//
// The column called name, or else the first, names a graph. Optional columns
// called group and library fill those fields of an [Example]. Every other is a
// relation, with 1 where it holds, 0 where it is violated, and nothing where it is
// undecided. Examples come in the order of graphs; a graph without a row is left out.
func ReadLabels(name string, r io.Reader, graphs []*cfg.Graph) (*Dataset, error) {
	t, err := table.NewReader(name, r)
	if err != nil {
		return nil, err
	}
	d := new(Dataset)
	nameAt, groupAt, libraryAt := max(t.Column("name"), 0), t.Column("group"), t.Column("library")
	var columns []int
	for c, heading := range t.Header {
		if c != nameAt && c != groupAt && c != libraryAt && heading != "" {
			columns, d.Relations = append(columns, c), append(d.Relations, strings.ToLower(heading))
		}
	}
	if len(columns) == 0 || slices.Contains(d.Relations, "0") || slices.Contains(d.Relations, "1") {
		return nil, t.Errorf("want a header that has a name column, and then a column for each relation")
	}

	find := graphFinder(graphs)
	examples, lines := make([]Example, len(graphs)), make([]int, len(graphs))
	for {
		row, err := t.Read()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, err
		}
		g, ok := find(row[nameAt])
		if !ok {
			return nil, t.Errorf("there is no graph named %q for this row of labels", row[nameAt])
		}
		if lines[g] != 0 {
			return nil, t.Errorf("%s was already labelled on line %d", row[nameAt], lines[g])
		}
		e := Example{Graph: graphs[g], Labels: make([]Label, len(columns))}
		for i, c := range columns {
			if e.Labels[i], ok = readLabel(t, row, c); !ok {
				return nil, t.Errorf("column %s: %q is not 0, 1 or empty; every column but name, group and library must be a relation", t.Header[c], row[c])
			}
		}
		if groupAt >= 0 {
			e.Group = row[groupAt]
		}
		if libraryAt >= 0 {
			e.Library = row[libraryAt]
		}
		examples[g], lines[g] = e, t.Line()
	}
	if d.Examples = slices.DeleteFunc(examples, func(e Example) bool { return e.Graph == nil }); len(d.Examples) == 0 {
		return nil, fmt.Errorf("%s has a header but no labels", name)
	}
	return d, nil
}

// readLabel reads a cell of the row that t read last: a word, or 0 or 1 however a spreadsheet writes them.
func readLabel(t *table.Reader, row []string, column int) (_ Label, ok bool) {
	if label, ok := labelWords[strings.ToLower(row[column])]; ok {
		return label, true
	}
	x, err := t.Number(column)
	if x == 1 {
		return Holds, true
	}
	return Violated, err == nil && x == 0
}

// graphFinder finds a graph by its name or, where only one fits, by that
// name in another letter case or with the extension of its file.
func graphFinder(graphs []*cfg.Graph) func(name string) (int, bool) {
	exact, loose := map[string]int{}, map[string][]int{}
	for i, g := range graphs {
		key := strings.ToLower(g.Name)
		exact[g.Name], loose[key] = i, append(loose[key], i)
	}
	return func(name string) (int, bool) {
		if i, ok := exact[name]; ok {
			return i, true
		}
		key := strings.ToLower(name)
		if loose[key] == nil && cfg.IsDOT(key) {
			key = strings.TrimSuffix(key, filepath.Ext(key))
		}
		if fits := loose[key]; len(fits) == 1 {
			return fits[0], true
		}
		return 0, false
	}
}

// WriteLabels writes the labels of d in the form that [ReadLabels] reads.
func (d *Dataset) WriteLabels(w io.Writer) error {
	rows := [][]string{append([]string{"name", "library", "group"}, d.Relations...)}
	for _, e := range d.Examples {
		row := []string{e.Graph.Name, e.Library, e.Group}
		for _, l := range e.Labels {
			row = append(row, [...]string{Undecided: "", Holds: "1", Violated: "0"}[l])
		}
		rows = append(rows, row)
	}
	return csv.NewWriter(w).WriteAll(rows)
}

// fingerprint identifies the labels of d.
func (d *Dataset) fingerprint() string {
	sum := sha256.New()
	_ = d.WriteLabels(sum) // a hash takes whatever it is given
	return fmt.Sprintf("%x", sum.Sum(nil))
}
