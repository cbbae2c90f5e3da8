// Package graphs builds the graphs of the functions in loaded packages.
package graphs

import (
	"golang.org/x/tools/go/packages"
	"golang.org/x/tools/go/ssa/ssautil"

	"github.com/metamorph-go/metamorph/cfg"
	"github.com/metamorph-go/metamorph/internal/load"
)

// A Func is a function with its graph, which has the function's name.
type Func struct {
	*load.Func
	Graph *cfg.Graph
}

// A Skip is a function that has no graph.
type Skip struct {
	Name   string `json:"name"`
	Reason string `json:"reason"`
}

// Of returns the graph of every function of prog, numeric or not, in the order of prog.Funcs.
func Of(prog *load.Program) (built []Func, skipped []Skip) {
	roots := make([]*packages.Package, len(prog.Packages))
	for i, pkg := range prog.Packages {
		roots[i] = pkg.Package
	}
	program, _ := ssautil.Packages(roots, 0)
	program.Build()
	for _, f := range prog.Funcs() {
		g, err := cfg.FromSSA(program.FuncValue(f.Obj))
		if err != nil {
			skipped = append(skipped, Skip{f.Name, err.Error()})
			continue
		}
		g.Name = f.Name
		built = append(built, Func{f, g})
	}
	return built, skipped
}
