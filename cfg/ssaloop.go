package cfg

import (
	"cmp"
	"go/token"
	"slices"
	"strconv"

	"golang.org/x/tools/go/ssa"
)

// A loop counts from a start to a bound. SSA has three shapes for it, and all
// become: the bound, counter = start, a test, the body, a step, the test again.
type loop struct {
	header  *ssa.BasicBlock
	counter *ssa.Phi
	step    *ssa.BinOp
	bound   ssa.Value
	length  *ssa.Call // the bound, if it is a len that only this loop needs

	early   bool // range over a slice: the counter starts at -1 and steps before the test
	rotated bool // range over an integer: one test before the loop, and one at its end

	latch int // the junction before the step, where every way round the loop meets
}

func phis(b *ssa.BasicBlock) []*ssa.Phi {
	var found []*ssa.Phi
	for _, instr := range b.Instrs {
		phi, ok := instr.(*ssa.Phi)
		if !ok {
			break
		}
		found = append(found, phi)
	}
	return found
}

// test returns the comparison on which b branches, if any.
func test(b *ssa.BasicBlock) *ssa.BinOp {
	if branch, ok := b.Instrs[len(b.Instrs)-1].(*ssa.If); ok {
		if cmp, ok := branch.Cond.(*ssa.BinOp); ok && fused(cmp) {
			return cmp
		}
	}
	return nil
}

// findLoop records the counting loop whose header is b, if there is one.
func (t *translator) findLoop(b *ssa.BasicBlock) {
	for _, phi := range phis(b) {
		l := &loop{header: b, counter: phi, step: stepOf(phi)}
		if l.step == nil {
			continue
		}
		cmp := test(b)
		switch {
		case phi.Comment == "rangeint.iter":
			cmp = test(l.step.Block())
			l.rotated = true
			if len(b.Preds) != 2 || !slices.Equal(b.Preds[0].Succs, b.Preds[1].Succs) {
				continue
			}
		case phi.Comment == "rangeindex":
			l.early = true
		case cmp == nil || cmp.X != phi || onlyUse(l.step) != phi:
			continue
		}
		if cmp == nil {
			continue
		}
		l.bound = cmp.Y
		if l.length = l.ownLength(); l.length != nil {
			t.skip[l.length] = true
		}
		t.skip[l.step] = true
		l.latch = t.add(Node{})
		t.loops[b] = l
		return
	}
}

// stepOf returns the phi ± constant that phi receives on every back edge.
func stepOf(phi *ssa.Phi) *ssa.BinOp {
	var step *ssa.BinOp
	entries := 0
	for i, pred := range phi.Block().Preds {
		if !phi.Block().Dominates(pred) {
			entries++
			continue
		}
		op, ok := phi.Edges[i].(*ssa.BinOp)
		if !ok || op.X != phi || op.Op != token.ADD && op.Op != token.SUB || step != nil && op != step {
			return nil
		}
		if _, ok := op.Y.(*ssa.Const); !ok {
			return nil
		}
		step = op
	}
	if entries != 1 && phi.Comment == "rangeint.iter" {
		return nil
	}
	return step
}

func (l *loop) ownLength() *ssa.Call {
	call, ok := l.bound.(*ssa.Call)
	if !ok {
		return nil
	}
	if fn, ok := call.Call.Value.(*ssa.Builtin); !ok || fn.Name() != "len" {
		return nil
	}
	tests := 1
	if l.rotated {
		tests = 2
	}
	entries := slices.DeleteFunc(slices.Clone(l.header.Preds), l.header.Dominates)
	if len(*call.Referrers()) != tests || len(entries) != 1 {
		return nil
	}
	if def, ok := call.Call.Args[0].(ssa.Instruction); ok && l.header.Dominates(def.Block()) {
		return nil // the slice may change as the loop runs
	}
	return call
}

// enterLoop emits the step of l, and its test if SSA has that elsewhere.
func (t *translator) enterLoop(l *loop) {
	head, counter := t.last, t.values[l.counter]
	t.at(l.step.Pos())
	t.last = l.latch
	by := t.value(l.step.Y)
	step := Node{Op: binaryOp(l.step.Op.String()), Type: typeOf(l.step.Type()), Text: join(counter.name, l.step.Op.String(), by.name)}
	t.merge(l.counter, t.yield(counter.name, step, counter, by))
	t.link(t.last, t.heads[l.header])
	t.last = head

	if l.early {
		t.values[l.step] = counter
	}
	if l.rotated {
		test := t.compare("<", counter, t.value(l.bound))
		body := t.emit(Node{})
		t.last = test
		t.jump(l.step.Block(), l.step.Block().Succs[1])
		t.last = body
	}
}

// edge leads control from the end of one block to another, making the
// assignments that the phi nodes of the target stand for.
func (t *translator) edge(from, to *ssa.BasicBlock) {
	l := t.loops[to]
	for _, phi := range phis(to) {
		if l == nil || phi != l.counter {
			if _, constant := phi.Edges[slices.Index(to.Preds, from)].(*ssa.Const); constant && l != nil && !to.Dominates(from) {
				t.at(phi.Pos()) // most likely the value that it was declared with
			}
			t.assignPhi(phi, from)
		}
	}
	if l != nil && l.rotated {
		t.assignAfterLoop(l, from)
	}
	if l != nil && !to.Dominates(from) {
		t.startLoop(l, from)
	}
	t.jump(from, to)
}

func (t *translator) jump(from, to *ssa.BasicBlock) {
	if l := t.loops[to]; l != nil && to.Dominates(from) {
		t.link(t.last, l.latch)
	} else {
		t.link(t.last, t.heads[to])
	}
}

func (t *translator) startLoop(l *loop, from *ssa.BasicBlock) {
	t.at(cmp.Or(t.ranges[l.header], l.counter.Pos()))
	if l.length != nil {
		t.at(l.length.Pos())
		t.call(l.length)
	}
	if l.early {
		t.merge(l.counter, t.move(t.values[l.counter].name, Int, literal("0")))
	} else {
		t.assignPhi(l.counter, from)
	}
}

// assignAfterLoop handles the phi nodes that follow a rotated loop, which is
// now left from its head.
func (t *translator) assignAfterLoop(l *loop, from *ssa.BasicBlock) {
	after := from.Succs[1]
	for _, phi := range phis(after) {
		if outer := t.loops[after]; outer != nil && phi == outer.counter {
			if !after.Dominates(from) && from != l.step.Block() {
				t.startLoop(outer, from)
			}
			continue
		}
		inLoop := phis(l.header)
		twin := slices.IndexFunc(inLoop, func(p *ssa.Phi) bool { return p.Comment == phi.Comment && p.Pos() == phi.Pos() })
		if twin >= 0 {
			t.merge(phi, t.values[inLoop[twin]])
		} else {
			t.assignPhi(phi, from)
		}
	}
}

func (t *translator) assignPhi(phi *ssa.Phi, from *ssa.BasicBlock) {
	incoming := phi.Edges[slices.Index(phi.Block().Preds, from)]
	v := t.value(incoming)
	if len(v.Defs) == 0 || !t.computedFor(incoming, phi) {
		v = t.move(t.values[phi].name, typeOf(phi.Type()), v)
	}
	t.merge(phi, v)
}

func (t *translator) merge(phi *ssa.Phi, v value) {
	junction := &t.nodes[t.values[phi].Defs[0].Node]
	junction.Args = append(junction.Args, v.Operand)
}

// computedFor reports whether v already is the variable of phi, as in s = s + x,
// so that no assignment is needed, as it is in: if x > m { m = x }.
func (t *translator) computedFor(v ssa.Value, phi *ssa.Phi) bool {
	switch v := v.(type) {
	case *ssa.Phi:
		return v.Comment == phi.Comment || v.Comment == "&&" || v.Comment == "||"
	case *ssa.Parameter:
		return v.Name() == phi.Comment
	case ssa.Instruction:
		if l := t.loops[v.Block()]; l != nil && ssa.Instruction(l.step) == v || t.reused[v] {
			return false
		}
		b := phi.Block()
		for i, pred := range b.Preds {
			if other := phi.Edges[i]; other != v.(ssa.Value) && v.Block().Dominates(pred) && !overwrites(other, v) {
				if !b.Dominates(pred) || b.Dominates(v.Block()) {
					return false
				}
			}
		}
		return true
	}
	return false
}

// overwrites reports whether later is a constant, or is computed after first.
func overwrites(later ssa.Value, first ssa.Instruction) bool {
	if instr, ok := later.(ssa.Instruction); ok {
		return instr.Block() != first.Block() && first.Block().Dominates(instr.Block())
	}
	_, constant := later.(*ssa.Const)
	return constant
}

// variableName returns the variable that v is computed for, or "".
func (t *translator) variableName(v ssa.Value) string {
	for _, use := range *v.Referrers() {
		switch use := use.(type) {
		case *ssa.Phi:
			if t.computedFor(v, use) {
				return t.values[use].name
			}
		case *ssa.Store:
			if addr := t.unbind(use.Addr); t.locals[addr] != 0 && use.Block() == v.(ssa.Instruction).Block() {
				return allocName(addr)
			}
		}
	}
	return ""
}

func (t *translator) phiName(phi *ssa.Phi) string {
	if token.IsIdentifier(phi.Comment) && phi.Comment != "rangeindex" {
		return phi.Comment
	}
	if typeOf(phi.Type()) == Bool {
		return t.freshName("ok")
	}
	return t.freshName("i", "j", "k")
}

// freshName returns the first of the names that is not in use, with a number if need be.
func (t *translator) freshName(names ...string) string {
	name := names[0] + strconv.Itoa(len(t.names))
	if i := slices.IndexFunc(names, func(n string) bool { return !t.names[n] }); i >= 0 {
		name = names[i]
	}
	t.names[name] = true
	return name
}
