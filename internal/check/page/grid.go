package page

import (
	"math"
	"slices"

	"github.com/metamorph-go/metamorph/internal/check/rules"
	"github.com/metamorph-go/metamorph/internal/law"
	"github.com/metamorph-go/metamorph/predict"
)

// A grid is what was predicted beside what was observed. It goes into the page
// as JSON, and the script makes a table of the rows that are asked for.
type grid struct {
	Columns []column `json:"columns"`
	Rows    []row    `json:"rows"`
}

// A column is a category or a relation.
type column struct {
	Name   string `json:"name"`
	Family string `json:"family"`
	Doc    string `json:"doc"`
}

type row struct {
	Name     string `json:"name"`
	Cells    string `json:"cells"`    // a letter for each column, as cellKinds in the script lists them
	Percents []int  `json:"percents"` // the probability that the model gave each, or -1
	Faulty   bool   `json:"faulty,omitempty"`
}

func (w *writer) grid() grid {
	g := grid{Rows: []row{}}
	var reports []rules.FunctionReport
	applies := map[string]bool{}
	for _, pkg := range w.Audit.Packages {
		for _, f := range pkg.Functions {
			g.Rows, reports = append(g.Rows, row{Name: w.name(f.Func)}), append(reports, w.Audit.FunctionReport(f))
			for _, r := range reports[len(reports)-1].Relations {
				applies[r.Relation] = true
			}
		}
	}
	for _, c := range law.Categories() {
		g.Columns = append(g.Columns, column{c.Name, "category", "one of the three categories"})
	}
	for _, r := range law.Catalogue() {
		if applies[r.Name] && !r.Extreme() { // those record behaviour, and are not predicted
			g.Columns = append(g.Columns, column{r.Name, r.Family, law.Law{Relation: r}.String()})
		}
	}
	for i, f := range reports {
		g.Rows[i].Faulty = len(f.Findings) > 0
		for _, c := range g.Columns {
			letter, percent := cell(f, c.Name)
			g.Rows[i].Cells, g.Rows[i].Percents = g.Rows[i].Cells+letter, append(g.Rows[i].Percents, percent)
		}
	}
	return g
}

func cell(f rules.FunctionReport, relation string) (letter string, percent int) {
	i := slices.IndexFunc(f.Relations, func(r rules.RelationReport) bool { return r.Relation == relation })
	if i < 0 {
		return " ", -1
	}
	r := f.Relations[i]
	letter, percent = map[law.Status]string{law.Holds: "h", law.Violated: "v", law.Undecided: "u"}[r.Status], -1
	if r.Probability != nil {
		percent = int(math.Round(100 * *r.Probability))
		if predicted := *r.Probability >= predict.Threshold; predicted && r.Status == law.Violated {
			letter = "V"
		} else if !predicted && r.Status == law.Holds {
			letter = "H"
		}
	}
	if slices.ContainsFunc(f.Findings, func(found *rules.Finding) bool { return found.Relation == relation }) {
		letter = map[bool]string{false: "f", true: "F"}[letter == "V"]
	}
	return letter, percent
}
