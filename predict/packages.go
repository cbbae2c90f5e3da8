package predict

import (
	"context"
	"regexp"
	"slices"

	"github.com/metamorph-go/metamorph/cfg"
	"github.com/metamorph-go/metamorph/internal/graphs"
	"github.com/metamorph-go/metamorph/internal/load"
)

// A Query selects Go functions.
type Query struct {
	Patterns []string       // as for "go list"; none means "."
	Dir      string         // where they are resolved; empty for the current folder
	Tags     string         // build tags, separated by commas
	Func     *regexp.Regexp // keeps the functions whose name matches; nil keeps all
}

func (q Query) load(ctx context.Context) (*load.Program, error) {
	return load.Packages(ctx, load.Config{Dir: q.Dir, Tags: q.Tags, Func: q.Func}, q.Patterns...)
}

// Graphs returns the graphs of the selected functions, for [ReadLabels],
// and the packages that do not compile. A function without a body has no graph.
func (q Query) Graphs(ctx context.Context) (all []*cfg.Graph, broken []Skip, err error) {
	prog, err := q.load(ctx)
	if err != nil {
		return nil, nil, err
	}
	built, _ := graphs.Linked(prog, slices.DeleteFunc(prog.Funcs(), func(f *load.Func) bool { return !f.Numeric() }))
	for _, f := range built {
		all = append(all, f.Graph)
	}
	return all, brokenPackages(prog), nil
}

func brokenPackages(prog *load.Program) (broken []Skip) {
	for _, b := range prog.Broken {
		broken = append(broken, Skip{b.Path, b.Reason})
	}
	return broken
}

// Packages predicts the relations of every selected function that has numeric input.
// A package that does not compile is listed in the report, and does not stop the
// others; it is an error only if none is left.
func (m *Model) Packages(ctx context.Context, q Query, o Options) (*Report, error) {
	prog, err := q.load(ctx)
	if err != nil {
		return nil, err
	}
	return m.Program(ctx, prog, o)
}

// Program is like Packages, for metamorph's own commands, which have loaded the packages already.
func (m *Model) Program(ctx context.Context, prog *load.Program, o Options) (*Report, error) {
	report := &Report{Version: ReportVersion, Skipped: []Skip{}, Broken: brokenPackages(prog)}
	built, unbuilt := graphs.Linked(prog, slices.DeleteFunc(prog.Funcs(), func(f *load.Func) bool { return !f.Numeric() }))
	graphOf, reasons := map[string]*cfg.Graph{}, map[string]string{}
	for _, f := range built {
		graphOf[f.Name] = f.Graph
	}
	for _, s := range unbuilt {
		reasons[s.Name] = s.Reason
	}
	var queries []*cfg.Graph
	var places []string
	for _, f := range prog.Funcs() {
		switch {
		case !f.Numeric():
		case f.Ignored():
			report.Skipped = append(report.Skipped, Skip{f.Name, "is marked //metamorph:ignore"})
		case graphOf[f.Name] == nil:
			report.Skipped = append(report.Skipped, Skip{f.Name, reasons[f.Name]})
		default:
			queries, places = append(queries, graphOf[f.Name]), append(places, load.Where(f.Pos))
		}
	}
	var err error
	if report.Functions, err = m.Predict(ctx, queries, o); err != nil {
		return nil, err
	}
	for i, pos := range places {
		report.Functions[i].Pos = pos
	}
	return report, nil
}
