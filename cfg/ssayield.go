package cfg

import (
	"go/constant"
	"strings"

	"golang.org/x/tools/go/ssa"
)

// SSA turns the body of a range-over-func loop into a closure, which records
// in a state variable how the loop was left. Here it becomes a loop again.

// A funcLoop is a range-over-func loop whose body is being translated.
type funcLoop struct {
	again int             // the node that continues the loop
	call  *ssa.BasicBlock // the block that calls the iterator
}

func isYield(fn *ssa.Function) bool { return fn.Synthetic == "range-over-func yield" }

// yieldBody returns the loop body that call hands to an iterator, if any.
func yieldBody(call *ssa.Call) *ssa.MakeClosure {
	if args := call.Call.Args; len(args) == 1 {
		if body, ok := args[0].(*ssa.MakeClosure); ok && isYield(body.Fn.(*ssa.Function)) {
			return body
		}
	}
	return nil
}

// isLoopState reports whether v is a state variable or its content.
func (t *translator) isLoopState(v ssa.Value) bool {
	if load, ok := v.(*ssa.UnOp); ok {
		v = load.X
	}
	alloc, ok := t.unbind(v).(*ssa.Alloc)
	return ok && strings.HasPrefix(alloc.Comment, "jump$")
}

// sliceIterator returns the call of slices.Values or slices.All that v is, if
// it serves one loop and nothing else.
func sliceIterator(v ssa.Value) *ssa.Call {
	call, ok := v.(*ssa.Call)
	if !ok || call.Call.StaticCallee() == nil {
		return nil
	}
	if use, ok := onlyUse(call).(*ssa.Call); !ok || yieldBody(use) == nil {
		return nil
	}
	if name := funcName(call.Call.StaticCallee()); name != "slices.Values" && name != "slices.All" {
		return nil
	}
	return call
}

func (t *translator) inlineLoop(call *ssa.Call, body *ssa.MakeClosure) {
	fn := body.Fn.(*ssa.Function)
	for i, v := range fn.FreeVars {
		t.bound[v] = body.Bindings[i]
	}
	t.at(fn.Pos())
	l := &funcLoop{call: call.Block()}
	var test int
	if iterator := sliceIterator(call.Call.Value); iterator != nil {
		test, l.again = t.countOver(t.value(iterator.Call.Args[0]), fn.Params)
	} else {
		iterator := t.value(call.Call.Value)
		t.clobber()
		next := t.yield("", Node{Op: Next, Type: Tuple, Text: "next(" + iterator.name + ")"}, iterator)
		l.again = t.last
		for i, p := range fn.Params {
			t.values[p] = result(l.again, 3-len(fn.Params)+i, p.Name())
		}
		test = t.emit(Node{Op: If, Text: "if " + next.name}, next)
	}
	t.body(fn, l)
	t.link(test, t.resume(l, 0))
	t.loaded = nil
}

// countOver emits the head of a loop over the slice x, whose index and element
// are params, and returns its test and its step.
func (t *translator) countOver(x value, params []*ssa.Parameter) (test, step int) {
	length := t.yield("", Node{Op: Len, Type: Int, Text: "len(" + x.name + ")"}, x)
	start := t.move(t.freshName("i", "j", "k"), Int, literal("0"))
	step = t.add(Node{Op: Add, Type: Int, Text: start.name + " = " + start.name + " + 1", Pos: t.pos})
	counter := value{Operand{Defs: append(start.Defs, Def{Node: step})}, start.name}
	t.nodes[step].Args = []Operand{counter.Operand, {Literal: "1"}}
	test = t.compare("<", counter, length)
	t.link(step, test)
	if len(params) == 2 {
		t.values[params[0]] = counter
	}
	if elem := params[len(params)-1]; len(*elem.Referrers()) > 0 {
		t.values[elem] = t.yield("", Node{Op: Load, Type: typeOf(elem.Type()), Text: x.name + "[" + counter.name + "]"}, x, counter)
	}
	return test, step
}

// leaveBody translates a return from the closure: true continues the loop.
func (t *translator) leaveBody(ret *ssa.Return, l *funcLoop) {
	if c, ok := ret.Results[0].(*ssa.Const); ok && constant.BoolVal(c.Value) {
		t.link(t.last, l.again)
		return
	}
	exit := t.resumes[ret.Block()]
	for _, instr := range ret.Block().Instrs {
		if store, ok := instr.(*ssa.Store); ok && t.isLoopState(store.Addr) && store.Val.(*ssa.Const).Int64() > 0 {
			exit = store.Val.(*ssa.Const).Int64()
		}
	}
	t.link(t.last, t.resume(l, exit))
}

// resume returns where control goes once the loop ends in the given state.
func (t *translator) resume(l *funcLoop, state int64) int {
	b := l.call
	for cmp := test(b); cmp != nil && t.isLoopState(cmp.X); cmp = test(b) {
		if cmp.Y.(*ssa.Const).Int64() == state {
			b = b.Succs[0]
			break
		}
		b = b.Succs[1]
	}
	t.resumes[b] = state
	return t.heads[b]
}
