package cfg

import (
	"cmp"
	"go/token"
	"slices"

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
	enters := l != nil && !to.Dominates(from)
	for _, phi := range phis(to) {
		if l == nil || phi != l.counter {
			if _, constant := phi.Edges[slices.Index(to.Preds, from)].(*ssa.Const); constant && enters {
				t.at(phi.Pos()) // most likely the value that it was declared with
			}
			t.assignPhi(phi, from)
		}
	}
	if l != nil && l.rotated {
		t.assignAfterLoop(l, from)
	}
	if enters {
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
