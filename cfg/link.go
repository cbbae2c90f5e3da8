package cfg

import "golang.org/x/tools/go/ssa"

// A Linker builds graphs whose calls lead, through [Node.Callee], to the graphs
// of the functions called. It builds each graph once.
type Linker struct {
	// Target returns the function to follow, or nil, for a mention of fn, or
	// else for a call of an interface method. It must have been built.
	Target func(fn *ssa.Function, call *ssa.CallCommon) *ssa.Function

	graphs map[*ssa.Function]*Graph
	failed map[*ssa.Function]error
}

// Graph returns the graph of fn. Those of recursive functions form cycles.
func (l *Linker) Graph(fn *ssa.Function) (*Graph, error) {
	if l.graphs == nil {
		l.graphs, l.failed = map[*ssa.Function]*Graph{}, map[*ssa.Function]error{}
	}
	if l.graphs[fn] == nil {
		g := new(Graph)
		l.graphs[fn] = g
		if built, err := fromSSA(fn, l.callee); err != nil {
			l.failed[fn] = err
		} else {
			*g = *built
		}
	}
	if err := l.failed[fn]; err != nil {
		return nil, err
	}
	return l.graphs[fn], nil
}

func (l *Linker) callee(fn *ssa.Function, call *ssa.CallCommon) *Graph {
	if fn = l.Target(fn, call); fn == nil {
		return nil
	}
	g, _ := l.Graph(fn) // a callee with no graph stays a plain call
	return g
}
