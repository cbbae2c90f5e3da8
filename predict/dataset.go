package predict

import (
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/metamorph-go/metamorph/cfg"
	"github.com/metamorph-go/metamorph/internal/facts"
	"github.com/metamorph-go/metamorph/internal/table"
	"github.com/metamorph-go/metamorph/internal/views"
	"github.com/metamorph-go/metamorph/svm"
)

// MaxExamples is the size of the largest data set. Training keeps whole kernel matrices in memory.
const MaxExamples = 5000

// A Label says whether a function satisfies a relation.
type Label int8

// The labels. An undecided example takes no part in learning or testing that relation.
const (
	Undecided Label = iota
	Holds
	Violated
)

// A Dataset is some labelled functions.
type Dataset struct {
	Relations []string
	Examples  []Example
}

// An Example is one labelled function.
type Example struct {
	Graph   *cfg.Graph
	Labels  []Label // one for each relation of the data set
	Group   string  // near-copies share a group, and stay in one fold; may be empty
	Library string  // where the function comes from; may be empty

	stored map[*views.View]*cfg.Graph // if it was read from a file, which has too little to derive them
}

// A Skip is a function, package or relation that was left out.
type Skip struct {
	Name   string `json:"name"`
	Reason string `json:"reason"`
}

// Only returns d with just the named relations.
func (d *Dataset) Only(relations ...string) (*Dataset, error) {
	names := make([]string, len(relations))
	for i, name := range relations {
		if names[i] = strings.ToLower(strings.TrimSpace(name)); !slices.Contains(d.Relations, names[i]) {
			return nil, fmt.Errorf("there are no labels for %q, only for %s", name, strings.Join(d.Relations, ", "))
		}
	}
	return &Dataset{names, d.relabelled(names)}, nil
}

// Add adds the relations and examples of other, except those that d has by name.
func (d *Dataset) Add(other *Dataset) {
	relations := slices.Clone(d.Relations)
	for _, name := range other.Relations {
		if !slices.Contains(relations, name) {
			relations = append(relations, name)
		}
	}
	has := map[string]bool{}
	for _, e := range d.Examples {
		has[e.Graph.Name] = true
	}
	added := slices.DeleteFunc(other.relabelled(relations), func(e Example) bool { return has[e.Graph.Name] })
	d.Relations, d.Examples = relations, append(d.relabelled(relations), added...)
}

// relabelled returns copies of the examples that have labels for the given relations.
func (d *Dataset) relabelled(relations []string) []Example {
	examples := slices.Clone(d.Examples)
	for i := range examples {
		examples[i].Labels = make([]Label, len(relations))
		for r, name := range relations {
			if from := slices.Index(d.Relations, name); from >= 0 {
				examples[i].Labels[r] = d.Examples[i].Labels[from]
			}
		}
	}
	return examples
}

// weights makes a group of n near-copies count as much as √n functions.
func (d *Dataset) weights() []float64 {
	sizes := map[string]float64{}
	for _, e := range d.Examples {
		sizes[e.Group]++
	}
	sizes[""] = 1
	weights := make([]float64, len(d.Examples))
	for i, e := range d.Examples {
		weights[i] = 1 / math.Sqrt(sizes[e.Group])
	}
	return weights
}

func (d *Dataset) libraries() (names []string) {
	for _, e := range d.Examples {
		names = append(names, e.Library)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// viewed returns the views of the examples, by view and example.
func (d *Dataset) viewed(list []*views.View) [][]*cfg.Graph {
	var analyzer facts.Analyzer
	viewed := make([][]*cfg.Graph, len(list))
	for _, e := range d.Examples {
		s := views.NewSubject(e.Graph, &analyzer)
		for v, view := range list {
			g := e.stored[view]
			if g == nil {
				g = view.Of(s)
			}
			viewed[v] = append(viewed[v], g)
		}
	}
	return viewed
}

func (d *Dataset) check() error {
	if len(d.Examples) > MaxExamples {
		return fmt.Errorf("the data set has %d functions; the limit is %d", len(d.Examples), MaxExamples)
	}
	for i, e := range d.Examples {
		if e.Graph == nil || len(e.Labels) != len(d.Relations) {
			return fmt.Errorf("example %d needs a graph and %d labels", i, len(d.Relations))
		}
	}
	return nil
}

// decided returns the examples that have a label for a relation.
func (d *Dataset) decided(relation int) (examples []svm.Example) {
	for i, e := range d.Examples {
		if l := e.Labels[relation]; l != Undecided {
			examples = append(examples, svm.Example{Row: i, Positive: l == Holds})
		}
	}
	return examples
}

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
			if e.Labels[i], ok = labelWords[strings.ToLower(row[c])]; ok {
				continue
			}
			x, err := t.Number(c)
			if err != nil || x != 0 && x != 1 {
				return nil, t.Errorf("column %s: %q is not 0, 1 or empty; every column but name, group and library must be a relation", t.Header[c], row[c])
			}
			if e.Labels[i] = Violated; x == 1 {
				e.Labels[i] = Holds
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
		if fits := loose[strings.TrimSuffix(strings.ToLower(name), ".dot")]; len(fits) == 1 {
			return fits[0], true
		}
		return 0, false
	}
}
