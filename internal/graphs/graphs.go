// Package graphs builds the graphs of the functions in loaded packages.
package graphs

import (
	"runtime"
	"sync"

	"golang.org/x/tools/go/packages"
	"golang.org/x/tools/go/ssa"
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
	return each(prog.Funcs(), build(prog), cfg.FromSSA)
}

// Linked returns the graphs of some functions of prog, with each call leading
// to the graph of its callee. It reads the source of imported packages as it
// needs them, outside the standard library, so prog need not have their syntax.
func Linked(prog *load.Program, funcs []*load.Func) (built []Func, skipped []Skip) {
	program := build(prog)
	linker := cfg.Linker{Target: newImports(prog, program).target}
	return each(funcs, program, linker.Graph)
}

func roots(prog *load.Program) []*packages.Package {
	list := make([]*packages.Package, len(prog.Packages))
	for i, pkg := range prog.Packages {
		list[i] = pkg.Package
	}
	return list
}

func build(prog *load.Program) *ssa.Program {
	program, _ := ssautil.Packages(roots(prog), 0)
	program.Build()
	return program
}

func each(funcs []*load.Func, program *ssa.Program, graph func(*ssa.Function) (*cfg.Graph, error)) (built []Func, skipped []Skip) {
	graphs, errs := make([]*cfg.Graph, len(funcs)), make([]error, len(funcs))
	var group sync.WaitGroup
	workers := runtime.GOMAXPROCS(0)
	for w := range workers {
		group.Go(func() {
			for i := w; i < len(funcs); i += workers {
				graphs[i], errs[i] = graph(program.FuncValue(funcs[i].Obj))
			}
		})
	}
	group.Wait()
	for i, f := range funcs {
		if errs[i] != nil {
			skipped = append(skipped, Skip{f.Name, errs[i].Error()})
			continue
		}
		graphs[i].Name = f.Name
		built = append(built, Func{f, graphs[i]})
	}
	return built, skipped
}
