// Package facts works out, without running a function, how its values answer
// to changes in its data: to scaling, shifting, negating, reordering and
// extending it. It reads only a [cfg.Graph], so it serves Go and Soot alike.
//
// It is an abstract interpretation that prefers a likely answer to a safe one,
// since its findings are evidence for a classifier and never a verdict. It takes
// data to be positive and free of ties, options to be positive, and a loop to
// visit every element. For the variance
//
//	for _, v := range x { d := v - mean; s += d * d }
//
// it finds that d has degree 1 and ignores a shift, and that s is a positive
// sum of degree 2 that ignores shifts, negation and order.
package facts

import (
	"math/bits"
	"slices"
	"strings"
	"sync"

	"github.com/metamorph-go/metamorph/cfg"
)

// Limits on following calls.
const (
	maxDepth     = 7
	maxCallee    = 1500   // nodes
	maxCost      = 12_000 // nodes interpreted for one graph and its callees
	maxSummaries = 48     // remembered for one graph
)

// An Analyzer remembers what it has learned of callees.
// The zero value is ready to use, and it is safe for concurrent use.
type Analyzer struct {
	mu     sync.Mutex
	graphs map[*cfg.Graph]*known
}

type known struct {
	shape     func() *shape
	summaries []*summary
}

// A summary is what a graph does with one set of arguments.
type summary struct {
	inputs []Value
	base   int // the depth of the loops around the call
	depth  int // of calls
	height int // how much deeper it went, or tried to go

	results []Value // whose refs are objects of the callee: its parameters first
	writes  []Value // for each parameter, what it holds afterwards if it was written
	trace   *Trace
	cost    int // in nodes, as if nothing had been remembered
}

// serves reports whether interpreting a call again would give s. The depth
// matters only where the limit on it would cut the callees short.
func (s *summary) serves(inputs []Value, base, depth int) bool {
	return s.base == base && (s.depth == depth || max(s.depth, depth)+s.height <= maxDepth) && slices.Equal(s.inputs, inputs)
}

// A Function is the result of analysing a graph.
type Function struct {
	Inputs  []Input
	Results []cfg.Type
	Outputs []Output
	Overall Value // what holds of all outputs that depend on the data
	Trace   *Trace
}

// An Output is a result, or a parameter that was written.
type Output struct {
	Value
	Type    cfg.Type
	Written bool // it is a parameter
	InPlace bool // and held data
}

// A Trace is the part of a graph that carries data to the outputs.
type Trace struct {
	Graph   *cfg.Graph
	Steps   []Step
	Outputs int // the first so many steps are returns, stores and calls that write
}

// A Step is a node that works on the data.
type Step struct {
	Node   int
	Value  Value
	From   []int  // the steps that it takes data from, or that decide whether it runs
	Callee *Trace // if it is a call that was followed
}

// Analyze interprets g, and the graphs that it calls, on data that arrives
// through the parameters that [Inputs] takes to carry it.
func (a *Analyzer) Analyze(g *cfg.Graph) *Function {
	if len(g.Nodes) == 0 {
		return &Function{Trace: &Trace{Graph: g}}
	}
	s := a.known(g).shape()
	fn := &Function{Inputs: s.roles()}
	values := make([]Value, len(fn.Inputs))
	for k, in := range fn.Inputs {
		switch values[k] = fixed(); {
		case in.Role == Data || in.Role == Destination:
			values[k] = datum(k)
			values[k].rare = in.Role == Destination
			values[k].integer = in.integers
		case in.Role == Option && in.Kind == cfg.Float:
			values[k].history = optioned
		}
		if in.Kind == cfg.Floats || holdsNumbers(in.Type) && in.Role == Data {
			values[k].order = elementwise
		}
	}
	sum := a.interpret(s, values, 0, 0)
	fn.Trace = sum.trace
	types := s.resultTypes()
	fn.Results = types
	for k, v := range sum.results {
		if k < len(types) && types[k] != cfg.Error && types[k] != cfg.String {
			fn.Outputs = append(fn.Outputs, Output{Value: v, Type: types[k]})
		}
	}
	var used uint16
	for _, v := range slices.Concat(sum.results, sum.writes) {
		used |= v.args
	}
	for k := range fn.Inputs {
		if in := &fn.Inputs[k]; in.Role == Destination && used&values[k].args != 0 {
			in.Role = Data
		}
	}
	for k, v := range sum.writes {
		if v.computed() {
			fn.Outputs = append(fn.Outputs, Output{v, fn.Inputs[k].Type, true, fn.Inputs[k].Role == Data})
		}
	}
	for _, out := range fn.Outputs {
		if out.Data() {
			fn.Overall = mix(fn.Overall, out.Value)
		}
	}
	if slices.ContainsFunc(fn.Outputs, func(out Output) bool { return !out.Data() }) && fn.Overall.Data() {
		fn.Overall.history |= partial
		fn.Overall.trend[onScale] |= zero
	}
	fn.refineOrder()
	return fn
}

// refineOrder reads the order of the output in the light of what there is to permute.
func (fn *Function) refineOrder() {
	has := func(f func(Input) bool) bool {
		return slices.ContainsFunc(fn.Inputs, func(in Input) bool { return in.Role == Data && f(in) })
	}
	v := &fn.Overall
	switch matrix := has(func(in Input) bool { return in.Matrix }); {
	case !has(func(in Input) bool { return in.Kind == cfg.Floats }):
		// Scalars are permuted among themselves.
		records := has(func(in Input) bool { return in.Type == cfg.Object })
		if one := bits.OnesCount16(v.args) == 1; v.swap != even || v.order != unordered || one != records {
			v.order = crossed
		}
	case matrix && v.order == picked && slices.ContainsFunc(fn.Outputs, func(out Output) bool { return holdsNumbers(out.Type) }) && v.history&overwrites == 0:
		v.order = lined // a row or column, copied without a loop
	case matrix && v.order == crossed && v.history == added|multiplied && bits.OnesCount16(v.args) > 1:
		v.order = paired // a product, likewise
	case v.order == slotted:
		v.order = picked
	}
}

func (s *shape) resultTypes() []cfg.Type {
	var types []cfg.Type
	for _, i := range s.order {
		if s.Nodes[i].Op != cfg.Return {
			continue
		}
		if declared := strings.Fields(s.Nodes[i].Detail); len(declared) == len(s.Nodes[i].Args) && len(types) == 0 {
			for _, t := range declared {
				types = append(types, cfg.Type(t))
			}
			return types
		}
		for k, arg := range s.Nodes[i].Args {
			if k == len(types) {
				types = append(types, "")
			}
			if arg.Literal == "true" || arg.Literal == "false" {
				types[k] = cfg.Bool
			}
			for _, def := range arg.Defs {
				if t := s.Nodes[def.Node].Type; t != cfg.Tuple {
					types[k] = t
				}
			}
		}
	}
	return types
}

func (a *Analyzer) known(g *cfg.Graph) *known {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.graphs == nil {
		a.graphs = map[*cfg.Graph]*known{}
	}
	if a.graphs[g] == nil {
		a.graphs[g] = &known{shape: sync.OnceValue(func() *shape { return newShape(g) })}
	}
	return a.graphs[g]
}

// summarize returns nil if the call is not to be followed. The answer depends
// on its arguments alone, never on what was analysed before.
func (a *Analyzer) summarize(g *cfg.Graph, inputs []Value, base, depth int) *summary {
	if depth > maxDepth || len(g.Nodes) > maxCallee || len(g.Nodes) == 0 {
		return nil
	}
	k := a.known(g)
	a.mu.Lock()
	earlier := k.summaries
	a.mu.Unlock()
	for _, s := range earlier {
		if s.serves(inputs, base, depth) {
			return s
		}
	}
	s := a.interpret(k.shape(), slices.Clone(inputs), base, depth)
	a.mu.Lock()
	k.summaries = append(k.summaries[max(0, len(k.summaries)-maxSummaries):], s)
	a.mu.Unlock()
	return s
}

// buffers are the memory that one frame after another reuses.
type buffers struct {
	states []state
	traced []Step
	args   []Value // of the node being interpreted
}

var spareBuffers = sync.Pool{New: func() any { return new(buffers) }}

func (a *Analyzer) interpret(s *shape, inputs []Value, base, depth int) *summary {
	b := spareBuffers.Get().(*buffers)
	defer spareBuffers.Put(b)
	b.states = slices.Grow(b.states[:0], len(s.Nodes))[:len(s.Nodes)]
	clear(b.states)

	f := frame{shape: s, analyzer: a, buffers: b, summary: summary{inputs: inputs, base: base, depth: depth}}
	f.run()
	f.writes = make([]Value, len(s.params))
	for k, i := range s.params {
		if f.memory = f.final; f.final != nil && f.wrote(s.steps[i].object) {
			f.writes[k] = f.final.flatten(f.reference(i))
		}
	}
	f.trace = f.slice()
	return new(f.summary)
}

// slice returns the nodes that carry data to a return, a store or a call.
func (f *frame) slice() *Trace {
	number := make([]int32, len(f.Nodes)) // of each step, from 1
	trace := &Trace{Graph: f.Graph, Steps: f.traced[:0]}
	visit := func(i int) int {
		st := &f.states[i]
		if number[i] == 0 {
			step := Step{Node: i, Value: st.value}
			if st.memory != nil {
				step.Value = st.memory.flatten(st.value)
			}
			if st.callee != nil && len(st.callee.trace.Steps) > 0 {
				step.Callee = st.callee.trace
			}
			trace.Steps = append(trace.Steps, step)
			number[i] = int32(len(trace.Steps))
		}
		return int(number[i]) - 1
	}
	carries := func(i int) bool {
		st := &f.states[i]
		if !st.live {
			return false
		}
		v := st.memory.flatten(st.value)
		return v.Data() || slices.ContainsFunc(st.more, func(v Value) bool { return v.Data() })
	}
	for _, i := range f.order {
		switch n, st := &f.Nodes[i], &f.states[i]; {
		case !st.live:
		case st.callee != nil && slices.ContainsFunc(st.callee.writes, func(v Value) bool { return v.Data() }),
			(n.Op == cfg.Return || n.Op == cfg.Store || n.Op == cfg.SetField || n.Type == cfg.Void) && carries(i):
			visit(i)
		}
	}
	trace.Outputs = len(trace.Steps)
	for k := 0; k < len(trace.Steps); k++ {
		i := trace.Steps[k].Node
		var from []int
		for _, arg := range f.Nodes[i].Args {
			for _, def := range arg.Defs {
				if carries(def.Node) {
					from = append(from, visit(def.Node))
				}
			}
		}
		for _, e := range f.steps[i].guards {
			if carries(e.node) && int(f.states[e.node].likely) != e.way+1 {
				from = append(from, visit(e.node))
			}
		}
		trace.Steps[k].From = from
	}
	f.traced, trace.Steps = trace.Steps, slices.Clone(trace.Steps)
	return trace
}
