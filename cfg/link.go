package cfg

import (
	"sync"

	"golang.org/x/tools/go/ssa"
)

// A Linker builds graphs whose calls lead, through [Node.Callee], to the graphs
// of the functions called. It builds each graph once, when it is first wanted,
// and is safe for concurrent use.
type Linker struct {
	// Target returns the function to follow, or nil, for a mention of fn, or
	// else for a call of an interface method. It must have been built.
	Target func(fn *ssa.Function, call *ssa.CallCommon) *ssa.Function

	mu     sync.Mutex
	graphs map[*ssa.Function]func() (*Graph, error)
}

// Graph returns the graph of fn.
func (l *Linker) Graph(fn *ssa.Function) (*Graph, error) {
	l.mu.Lock()
	if l.graphs == nil {
		l.graphs = map[*ssa.Function]func() (*Graph, error){}
	}
	build := l.graphs[fn]
	if build == nil {
		build = sync.OnceValues(func() (*Graph, error) { return fromSSA(fn, l) })
		l.graphs[fn] = build
	}
	l.mu.Unlock()
	return build()
}

// A Callee is a function that a node calls or refers to.
type Callee struct {
	linker *Linker
	fn     *ssa.Function
	call   *ssa.CallCommon

	once  sync.Once
	graph *Graph
}

func (l *Linker) callee(fn *ssa.Function, call *ssa.CallCommon) *Callee {
	if l == nil {
		return nil
	}
	return &Callee{linker: l, fn: fn, call: call}
}

// Graph returns the graph of c, or nil if c is nil or has no body to follow.
func (c *Callee) Graph() *Graph {
	if c == nil {
		return nil
	}
	c.once.Do(func() {
		if fn := c.linker.Target(c.fn, c.call); fn != nil {
			c.graph, _ = c.linker.Graph(fn) // a callee with no graph stays a plain call
		}
	})
	return c.graph
}
