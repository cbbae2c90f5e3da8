package facts

import (
	"slices"

	"github.com/metamorph-go/metamorph/cfg"
)

// A frame is the interpretation of one graph for one set of arguments.
type frame struct {
	*shape
	analyzer *Analyzer

	states []state

	// The state of the node being interpreted.
	memory memory
	loops  uint8
	args   []Value

	summary
	final memory // at the returns
}

// A state is what the latest pass found at one node.
type state struct {
	value  Value
	more   []Value // further results
	guard  *Value  // the condition on the data under which it runs; never nil once reached
	memory memory  // after it
	callee *summary
	likely uint8 // for a branch: 1 or 2 if the first or second way is taken on usual data
	live   bool  // whether it was reached
}

var always = fixed()

// maxPasses is enough for a value to go round a loop twice.
const maxPasses = 3

func (f *frame) run() {
	for pass := 0; pass < maxPasses; pass++ {
		f.results, f.final = nil, nil
		changed := false
		for _, i := range f.order {
			st := &f.states[i]
			before := st.value
			if st.live = f.enter(i); st.live {
				f.interpret(i)
				st.memory = f.memory
			}
			changed = changed || f.steps[i].merged && st.value != before && (st.value.Data() || before.Data())
		}
		if !f.looping || !changed {
			break
		}
	}
}

// mask returns the loops up to the given depth in this graph.
func (f *frame) mask(depth int) uint8 { return uint8(1<<min(f.base+depth, 8) - 1) }

// enter finds the memory and the guard of node i, and reports whether it can run.
// Memory takes each loop exactly once, so that x[i] *= x[i] squares the data once.
func (f *frame) enter(i int) bool {
	st := &f.steps[i]
	if st.doomed {
		return false
	}
	reached := st.rank == 0
	if f.memory = nil; reached {
		f.memory = make(memory, f.objects)
	}
	for _, e := range st.from {
		from := &f.states[e.node]
		if !from.live || !f.takes(e) {
			continue
		}
		reached = true
		m := from.memory
		if l := f.steps[e.node].loop; !l.contains(st.loop) {
			var turned memory
			for _, latch := range l.latches {
				if f.states[latch].live {
					turned = merge(turned, f.states[latch].memory)
				}
			}
			if turned != nil {
				m = turned
			}
		}
		f.memory = merge(f.memory, m)
	}
	if !reached {
		return false
	}
	f.loops = f.mask(st.loop.common(st.loop))
	guard := &always
	for _, e := range st.guards {
		if branch := &f.states[e.node]; branch.live {
			if cond := branch.condition(e.way); !guard.Data() {
				guard = cond
			} else if cond.Data() {
				guard = new(join(*guard, *cond))
			}
		}
	}
	f.states[i].guard = guard
	return true
}

// takes reports whether control can leave a node by the given way.
func (f *frame) takes(e entry) bool {
	cond := &f.states[e.node].value
	if len(f.next[e.node]) != 2 || !cond.known || f.Nodes[e.node].Family != cfg.Branch {
		return true
	}
	return (cond.literal != 0) == (e.way == 0)
}

// condition returns what the data must be like for control to leave a branch by one way.
func (branch *state) condition(way int) *Value {
	if !branch.value.Data() || int(branch.likely) == way+1 {
		return branch.guard
	}
	cond := branch.value
	if way != 0 {
		cond = not(cond)
	}
	if branch.guard.Data() {
		cond = mix(cond, *branch.guard)
	}
	cond.rare = branch.likely != 0 || branch.guard.rare
	return &cond
}

// operand returns the value of an operand of node i.
func (f *frame) operand(i, a int) Value {
	if a >= len(f.Nodes[i].Args) {
		return fixed()
	}
	st, defs := &f.steps[i], f.Nodes[i].Args[a].Defs
	if len(defs) == 0 {
		return st.args[a]
	}
	var v Value
	for _, def := range defs {
		from, state := &f.steps[def.Node], &f.states[def.Node]
		w := state.value
		if def.Result > 0 {
			if w = fixed(); def.Result <= len(state.more) {
				w = state.more[def.Result-1]
			}
		}
		ahead := from.rank >= st.rank
		switch {
		case from.counter != notIndex && !w.Data() && (state.live || ahead):
			w = fixed()
			w.index, w.loops = from.counter, f.mask(from.loop.common(from.loop))&^(f.mask(from.loop.common(from.loop))>>1)
			return w.leave(f.mask(from.loop.common(st.loop)))
		case from.cycle == st.cycle && st.cycle != 0 && !st.tangled && len(defs) > 1 && w.refs == 0:
			continue // an accumulator is worked out from its initial value
		case !state.live:
			if ahead {
				w = fixed() // not known yet, so not a constant
			} else {
				continue
			}
		}
		if from.loop != st.loop {
			w = w.leave(f.mask(from.loop.common(st.loop)))
		}
		if ahead && w.order == elementwise && !w.running && w.refs == 0 && w.Data() {
			w.order = positional // the element before this one
		}
		v = join(v, w)
	}
	if !v.computed() {
		return fixed()
	}
	return v
}

func (f *frame) interpret(i int) {
	n, st := &f.Nodes[i], &f.states[i]
	f.args = f.args[:0]
	for a := range max(len(n.Args), 2) {
		f.args = append(f.args, f.operand(i, a))
	}
	v := f.evaluate(i, f.args[0], f.args[1], f.args[:len(n.Args)])
	if step := &f.steps[i]; step.cycle != 0 && v.refs == 0 {
		v = f.carry(i, v)
	}
	if step := &f.steps[i]; step.merged && v.refs == 0 && (step.counter == notIndex || !step.indexes) {
		own := cfg.Operand{Defs: []cfg.Def{{Node: i}}}
		if (n.Op == cfg.Assign || n.Op == cfg.Const) && len(n.Args) > 0 {
			own = n.Args[0]
		}
		v = f.guarded(i, own, v)
	}
	st.value = v
}

// carry returns the value of node i, which feeds back into itself.
func (f *frame) carry(i int, v Value) Value {
	n, st := &f.Nodes[i], &f.steps[i]
	term := f.args[0]
	if f.carried(i, 0) {
		term = f.args[1]
	}
	innermost := f.loops &^ (f.loops >> 1)
	v.known, v.literal = false, 0
	switch {
	case st.tangled:
		if v.Data() {
			v.running, v.loops = true, v.loops|innermost
			if v.order != unordered && v.order != sorted {
				v.order = recurrent
			}
		}
	case n.Op == cfg.Add:
		v = accumulate(v, term, summed, innermost)
	case n.Op == cfg.Sub:
		v = accumulate(v, opposite(term), summed, innermost)
	case n.Op == cfg.Mul:
		v = accumulate(v, term, multipliedOut, innermost)
	case v.chosen:
		v = runningExtreme(extreme(v, term.asRunning(), 0))
	case v.Data() && cfg.IsCall(n.Op):
		v = accumulate(v, term, summed, innermost)
	}
	if st.counter != notIndex && !v.Data() {
		v.index = notIndex
		if f.states[i].guard.Data() && !st.indexes {
			v.history |= counted
		}
	}
	return v
}

func (v Value) asRunning() Value {
	v.running = true
	return v
}

func runningExtreme(v Value) Value {
	if v.running = true; v.history&minimum != 0 {
		v.trend[onAppend] = negative | zero
	} else {
		v.trend[onAppend] = positive | zero
	}
	return v
}

// guarded returns v, the value of x at node i, as it is once the conditions for
// reaching i are counted.
func (f *frame) guarded(i int, x cfg.Operand, v Value) Value {
	if !f.states[i].guard.Data() {
		return v
	}
	if chosen, ok := f.choice(i, x); ok {
		return chosen
	}
	return gate(v, f.states[i].guard)
}

// choice recognises a maximum or minimum: x is used because of how it compares with something.
func (f *frame) choice(i int, x cfg.Operand) (Value, bool) {
	for _, e := range f.steps[i].guards {
		op, sides := f.comparison(e.node)
		if op == "" || op[0] != '<' && op[0] != '>' || !f.states[e.node].live {
			continue
		}
		compared := f.Nodes[sides].Args
		side := slices.IndexFunc(compared, func(y cfg.Operand) bool { return f.same(x, y, 3) })
		if side < 0 || len(compared) != 2 {
			continue
		}
		which := minimum
		if (op[0] == '>') == (e.way == 0) == (side == 0) {
			which = maximum
		}
		v, other := f.operand(sides, side), f.operand(sides, 1-side)
		if slices.Contains(compared[1-side].Defs, cfg.Def{Node: i}) {
			other.history &^= maximum | minimum
			return runningExtreme(extreme(v, other.asRunning(), which)), true
		}
		return extreme(v, other, which), true
	}
	return Value{}, false
}

// comparison returns the operator of a branch, and the node whose operands it compares.
func (s *shape) comparison(branch int) (op string, node int) {
	n := &s.Nodes[branch]
	if len(n.Args) != 2 {
		return "", branch
	}
	if cmp := s.source(n.Args[0]); cmp != nil && cmp.Detail == "cmp" && len(cmp.Args) == 2 {
		return n.Detail, n.Args[0].Defs[0].Node
	}
	return n.Detail, branch
}

// branch returns the truth of the condition at node i, and notes which way usual data takes.
func (f *frame) branch(i int) Value {
	st := &f.states[i]
	st.likely = 0
	op, sides := f.comparison(i)
	if op == "" {
		cond := f.operand(i, 0)
		if cond.rare {
			st.likely, cond.rare = 2, false
		}
		return cond
	}
	x, y := f.operand(sides, 0), f.operand(sides, 1)
	if x.refs != 0 || y.refs != 0 {
		return unknown(0)
	}
	cond := compare(op, x, y)
	if x.Data() != y.Data() {
		switch d := sub(x, y).sign; {
		case op == "==" && x.history&(compared|equated) == 0 && !x.integer:
			st.likely = 2
		case op == "!=" && x.history&(compared|equated) == 0 && !x.integer:
			st.likely = 1
		case d == positive || d == negative:
			if st.likely = 2; op == "!=" || op != "==" && (op[0] == '>') == (d == positive) {
				st.likely = 1
			}
		}
	}
	return cond
}

func (f *frame) evaluate(i int, x, y Value, args []Value) Value {
	n, st := &f.Nodes[i], &f.states[i]
	if n.Family == cfg.Branch {
		return f.branch(i)
	}
	switch n.Op {
	case cfg.Param:
		return f.param(i)
	case cfg.Const, cfg.Assign:
		return x
	case cfg.Convert:
		return convert(x, n.Type)
	case cfg.Add:
		return add(x, y)
	case cfg.Sub:
		return sub(x, y)
	case cfg.Mul:
		if len(n.Args) == 2 && x.Data() && f.same(n.Args[0], n.Args[1], 4) {
			return square(x)
		}
		return mul(x.whole(), y.whole())
	case cfg.Div:
		return div(x.whole(), y.whole())
	case cfg.Neg:
		return neg(x)
	case cfg.Not:
		return not(x)
	case cfg.Rem, cfg.Bits:
		return unknown(periodic, x, y)
	case cfg.Compare:
		if n.Detail == "cmp" || n.Detail == "" {
			return compare(">", x, y)
		}
		return compare(n.Detail, x.whole(), y.whole())
	case cfg.Len:
		size := fixed()
		size.trend[onAppend] = positive
		return size
	case cfg.Load, cfg.Field:
		return f.load(x, n.Type, n.Detail, args[min(1, len(args)):])
	case cfg.Address:
		return f.load(x, cfg.Object, n.Detail, args[min(1, len(args)):])
	case cfg.Store, cfg.SetField:
		return f.assign(i, x, y, args[min(2, len(args)):])
	case cfg.Slice:
		if x.loops |= y.loops; !y.known && y.index == notIndex {
			x.order = max(x.order, picked)
		}
		return x
	case cfg.New:
		f.memory = f.memory.update(f.steps[i].object, func(c *content) { *c = content{rest: constant(0)} })
		return f.reference(i)
	case cfg.Next:
		index := fixed()
		index.index, index.loops = counter, f.loops&^(f.loops>>1)
		st.more = []Value{index, f.load(x, cfg.Float, "", []Value{index})}
	case cfg.TypeTest:
		if n.Type != cfg.Bool {
			return x
		}
	case cfg.Closure:
		v := fixed()
		v.closure = &closure{body: n.Callee, name: n.Detail}
		for _, arg := range args {
			v.closure.captured = append(v.closure.captured, f.memory.flatten(arg))
		}
		if old := st.value.closure; old != nil && slices.Equal(old.captured, v.closure.captured) {
			v.closure = old // so that calls that are given it are remembered
		}
		return v
	case cfg.Return:
		return f.leave(i, args)
	default:
		if cfg.IsCall(n.Op) {
			return f.call(i, args)
		}
		return unknown(opaque, args...)
	}
	return fixed()
}

func convert(v Value, to cfg.Type) Value {
	if v.Data() && to == cfg.Int && !v.integer {
		v = curve(v, positive|zero, v.sign|zero, rounded)
		v.integer = true
	}
	return v
}

func (f *frame) reference(i int) Value {
	v := fixed()
	v.refs = f.steps[i].object
	return v
}

func (f *frame) param(i int) Value {
	k := slices.Index(f.params, i)
	if k >= len(f.inputs) {
		return fixed()
	}
	v := f.inputs[k]
	if t := f.Nodes[i].Type; !holdsNumbers(t) && t != "" || v.known || v.closure != nil {
		return v
	}
	ref := f.reference(i)
	ref.loops, v.loops = v.loops, 0
	f.memory = f.memory.update(ref.refs, func(c *content) { c.rest = v })
	return ref
}

// assign interprets a store.
func (f *frame) assign(i int, base, v Value, indices []Value) Value {
	n := &f.Nodes[i]
	if len(n.Args) < 2 {
		return fixed()
	}
	guard, from := f.states[i].guard, f.source(n.Args[1])
	if n.Op == cfg.SetField && !v.Data() && v.refs == 0 && v.closure == nil && n.Detail != "" && (v.known || from == nil || from.Type != cfg.Float) {
		return v // a size, a stride or a flag
	}
	if target := f.source(n.Args[0]); v.refs != 0 && n.Op == cfg.SetField && n.Detail == "" && target != nil && !f.steps[n.Args[0].Defs[0].Node].captured {
		// An array or a struct is copied.
		v = f.memory.flatten(v)
		f.memory = f.memory.fill(base.refs, v)
		return v
	}
	if guard.Data() {
		if chosen, ok := f.choice(i, n.Args[1]); ok && (!v.Data() || chosen.args != v.args || !f.inLoopOverPairs(i)) {
			v, guard = chosen, &always
		}
	}
	f.store(base, v, n.Detail, indices, f.accumulation(i), guard)
	return f.memory.flatten(v)
}

// inLoopOverPairs reports whether node i is in a nested loop, where moving the
// lesser of two elements is a step of sorting.
func (f *frame) inLoopOverPairs(i int) bool {
	l := f.steps[i].loop
	return l != nil && l.depth > 1
}

// leave interprets a return.
func (f *frame) leave(i int, results []Value) Value {
	n := &f.Nodes[i]
	failed := false
	if last := len(results) - 1; last > 0 {
		// An error is a global, or what a call makes.
		from := f.source(n.Args[last])
		failed = from != nil && from.Type == cfg.Error && (from.Op == cfg.Field || f.states[n.Args[last].Defs[0].Node].callee == nil && len(f.steps[i].guards) > 0)
	}
	for len(f.results) < len(results) {
		f.results = append(f.results, Value{})
	}
	var all Value
	for k, v := range results {
		refs := f.memory.reach(v.refs)
		if v = f.memory.flatten(v).whole(); refs == 0 {
			v = f.guarded(i, n.Args[k], v)
		}
		v = v.leave(f.mask(0))
		v.rare, v.refs = v.rare || failed && v.Data(), refs
		f.results[k] = join(f.results[k], v)
		all = join(all, v)
	}
	if !failed {
		f.final = merge(f.final, f.memory)
	}
	all.refs = 0
	return all
}
