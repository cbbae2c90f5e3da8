package cfg

import (
	"cmp"
	"errors"
	"fmt"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
	"strconv"

	"golang.org/x/tools/go/ssa"
)

// ErrNoBody is the error for a function that is written in assembly, or whose
// source was not loaded.
var ErrNoBody = errors.New("has no Go body (it is written in assembly or linked from elsewhere)")

// A Linker says where calls lead. It is given the function that a node calls or
// refers to, or else nil and the call of an interface method. It returns the
// node's Callee, which may be nil.
type Linker func(fn *ssa.Function, call *ssa.CallCommon) Callee

// FromSSA returns the graph of fn, whose package must have been built.
// Its nodes have no callees.
func FromSSA(fn *ssa.Function) (*Graph, error) {
	return Linker(func(*ssa.Function, *ssa.CallCommon) Callee { return nil }).FromSSA(fn)
}

// FromSSA is like the function of that name, but asks linker for the callees.
func (linker Linker) FromSSA(fn *ssa.Function) (*Graph, error) {
	if len(fn.Blocks) == 0 {
		return nil, ErrNoBody
	}
	t := &translator{
		fset:    fn.Prog.Fset,
		linker:  linker,
		heads:   map[*ssa.BasicBlock]int{},
		loops:   map[*ssa.BasicBlock]*loop{},
		ranges:  map[*ssa.BasicBlock]token.Pos{},
		skip:    map[ssa.Instruction]bool{},
		bound:   map[ssa.Value]ssa.Value{},
		locals:  map[ssa.Value]int{},
		resumes: map[*ssa.BasicBlock]int64{},
		reused:  map[ssa.Instruction]bool{},
		names:   map[string]bool{},
	}
	size := 2 + len(fn.Params)
	for _, b := range fn.Blocks {
		size += len(b.Instrs)
	}
	t.grow(size)
	t.values = make(map[ssa.Value]value, size*3/4)
	t.at(fn.Pos())
	t.last = t.add(Node{Op: Start, Text: "start", Pos: t.pos})
	t.exit = t.add(Node{Op: Exit, Text: "exit", Pos: t.pos})
	for i, p := range fn.Params {
		if i == 0 && fn.Signature.Recv() != nil {
			t.param(p, p.Type(), Receiver)
		} else {
			t.param(p, p.Type(), "")
		}
	}
	for _, v := range fn.FreeVars {
		t.param(v, v.Type(), Captured)
	}
	t.body(fn, nil)
	g := t.finish(fn.String())
	if len(g.Nodes) > MaxNodes {
		return nil, fmt.Errorf("has %d operations; the limit is %d", len(g.Nodes), MaxNodes)
	}
	return g, nil
}

// A value is an operand with the name that it has in the text of nodes.
type value struct {
	Operand
	name string
}

func literal(text string) value { return value{Operand{Literal: text}, text} }

func result(node, index int, name string) value {
	return value{Operand{Defs: []Def{{node, index}}}, name}
}

// A translator turns one function into a draft.
type translator struct {
	draft
	fset   *token.FileSet
	linker Linker

	last, exit int // the node that control has reached; the exit node
	pos        token.Position

	values  map[ssa.Value]value
	heads   map[*ssa.BasicBlock]int
	loops   map[*ssa.BasicBlock]*loop     // by header
	ranges  map[*ssa.BasicBlock]token.Pos // the statement, for the header and the body of a range loop
	skip    map[ssa.Instruction]bool      // translated as part of a loop
	bound   map[ssa.Value]ssa.Value       // what the free variables of inlined loop bodies stand for
	locals  map[ssa.Value]int             // allocations that are plain variables, numbered from 1
	resumes map[*ssa.BasicBlock]int64     // the exit of a range-over-func loop that leads to a block

	// A load waits until its value is needed, and is not repeated while memory
	// is unchanged. So it does not matter whether a loop names its element.
	waiting []*ssa.UnOp
	loaded  map[string]value
	reused  map[ssa.Instruction]bool

	names map[string]bool
	temps int
}

func (t *translator) at(pos token.Pos) {
	if pos.IsValid() {
		t.pos = t.fset.Position(pos)
	}
}

// emit adds n as the next operation.
func (t *translator) emit(n Node, args ...value) int {
	n.Pos = t.pos
	n.Args = make([]Operand, len(args))
	for i, arg := range args {
		n.Args[i] = arg.Operand
	}
	i := t.add(n)
	t.link(t.last, i)
	t.last = i
	return i
}

// yield emits n, whose text is an expression, as the definition of a new name.
func (t *translator) yield(name string, n Node, args ...value) value {
	if name == "" {
		t.temps++
		name = "t" + strconv.Itoa(t.temps)
	}
	n.Text = name + " = " + n.Text
	return result(t.emit(n, args...), 0, name)
}

// define emits n as the definition of v.
func (t *translator) define(v ssa.Value, n Node, args ...value) {
	n.Type = typeOf(v.Type())
	t.values[v] = t.yield(t.variableName(v), n, args...)
}

// move emits name = v.
func (t *translator) move(name string, typ Type, v value) value {
	op := Assign
	if len(v.Defs) == 0 {
		op = Const
	}
	return t.yield(name, Node{Op: op, Type: typ, Text: v.name}, v)
}

func (t *translator) param(v ssa.Value, typ types.Type, detail string) {
	t.names[v.Name()] = true
	n := Node{Op: Param, Type: typeOf(typ), Detail: join(detail, layout(typ)), Text: cmp.Or(v.Name(), "_")}
	t.values[v] = result(t.emit(n), 0, v.Name())
}

// value returns the operand for v, first emitting v if it has been put off.
func (t *translator) value(v ssa.Value) value {
	v = t.unbind(v)
	if known, ok := t.values[v]; ok {
		return known
	}
	switch v := v.(type) {
	case *ssa.Const:
		return constValue(v)
	case *ssa.UnOp:
		t.load(v)
		return t.values[v]
	case *ssa.IndexAddr, *ssa.FieldAddr:
		p := t.place(v)
		return t.yield("", Node{Op: Address, Type: Object, Detail: p.fields, Text: "&" + p.text}, p.operands()...)
	case *ssa.Function:
		return t.closure(v, nil)
	}
	return value{name: v.Name()}
}

func (t *translator) valuesOf(vs ...ssa.Value) []value {
	values := make([]value, 0, len(vs))
	for _, v := range vs {
		if v != nil {
			values = append(values, t.value(v))
		}
	}
	return values
}

func (t *translator) unbind(v ssa.Value) ssa.Value {
	if _, free := v.(*ssa.FreeVar); free && t.bound[v] != nil {
		return t.unbind(t.bound[v])
	}
	return v
}

func constValue(c *ssa.Const) value {
	switch {
	case c.Value == nil:
		return zero(c.Type())
	case c.Value.Kind() == constant.String, c.Value.Kind() == constant.Complex:
		return value{name: c.Value.String()}
	case c.Value.Kind() == constant.Float:
		return literal(strconv.FormatFloat(c.Float64(), 'g', -1, 64))
	}
	return literal(c.Value.String())
}

func zero(typ types.Type) value {
	switch typeOf(typ) {
	case Int, Float:
		return literal("0")
	case Bool:
		return literal("false")
	}
	return literal("nil")
}

// body translates the blocks of fn. If fn is the body of a range-over-func
// loop, outer says where its returns lead.
func (t *translator) body(fn *ssa.Function, outer *funcLoop) {
	blocks := slices.DeleteFunc(fn.DomPreorder(), func(b *ssa.BasicBlock) bool { return b == fn.Recover })
	t.placeRanges(fn)
	for _, b := range blocks {
		t.heads[b] = t.add(Node{})
		for _, phi := range phis(b) {
			t.names[phi.Comment] = true
		}
	}
	for _, b := range blocks {
		t.findLoop(b)
		for _, phi := range phis(b) {
			name := t.phiName(phi)
			t.values[phi] = result(t.add(Node{Text: name, Type: typeOf(phi.Type())}), 0, name)
		}
	}
	t.link(t.last, t.heads[blocks[0]])

	loadedAtEnd := map[*ssa.BasicBlock]map[string]value{}
	for _, b := range blocks {
		t.last, t.loaded = t.heads[b], nil
		if len(b.Preds) == 1 {
			t.loaded = cloneRecent(loadedAtEnd[b.Preds[0]])
		}
		t.block(b, outer)
		loadedAtEnd[b] = t.loaded
	}
}

func (t *translator) block(b *ssa.BasicBlock, outer *funcLoop) {
	t.at(t.ranges[b])
	for _, phi := range phis(b) {
		junction := t.values[phi].Defs[0].Node
		t.nodes[junction].Pos = t.pos
		t.link(t.last, junction)
		t.last = junction
	}
	if l := t.loops[b]; l != nil {
		t.enterLoop(l)
	}
	for _, instr := range b.Instrs {
		if t.skip[instr] {
			continue
		}
		// A phi, and the element of a range loop, have the position of a declaration.
		if _, phi := instr.(*ssa.Phi); !phi && instr.Pos() > t.ranges[b] {
			t.at(instr.Pos())
		}
		switch instr := instr.(type) {
		case *ssa.Jump:
			t.flush()
			t.edge(b, b.Succs[0])
		case *ssa.If:
			t.branch(instr)
		case *ssa.Return:
			if outer != nil {
				t.flush()
				t.leaveBody(instr, outer)
				return
			}
			results := t.valuesOf(instr.Results...)
			var declared []string
			for v := range b.Parent().Signature.Results().Variables() {
				declared = append(declared, string(typeOf(v.Type())))
			}
			t.leave(Node{Op: Return, Detail: join(declared...), Text: join("return", list(results))}, results...)
		case *ssa.Panic:
			t.leave(Node{Op: Panic, Text: "panic(" + t.value(instr.X).name + ")"})
		case *ssa.Call:
			if body := yieldBody(instr); body != nil {
				t.inlineLoop(instr, body)
				return
			}
			if sliceIterator(instr) == nil {
				t.instruction(instr)
			}
		default:
			t.instruction(instr)
		}
	}
}

func (t *translator) leave(n Node, args ...value) {
	t.waiting = nil
	t.link(t.emit(n, args...), t.exit)
}

func (t *translator) branch(instr *ssa.If) {
	b := instr.Block()
	if l := t.loops[b.Succs[0]]; l != nil && l.rotated {
		t.flush()
		t.edge(b, l.header)
		return
	}
	if cmp, ok := instr.Cond.(*ssa.BinOp); ok && t.isLoopState(cmp.X) {
		// The check that an iterator stops when told to.
		t.edge(b, b.Succs[0])
		return
	}
	if cmp, ok := instr.Cond.(*ssa.BinOp); ok && fused(cmp) {
		t.at(cmp.Pos())
		t.compare(cmp.Op.String(), t.value(cmp.X), t.value(cmp.Y))
	} else {
		cond := t.value(instr.Cond)
		t.flush()
		t.emit(Node{Op: If, Text: "if " + cond.name}, cond)
	}
	test, pos := t.last, t.pos
	for _, succ := range b.Succs {
		t.last, t.pos = test, pos
		t.edge(b, succ)
	}
}

// compare emits a branch on x op y.
func (t *translator) compare(op string, x, y value) int {
	t.flush()
	return t.emit(Node{Op: branchOp(op), Detail: op, Text: join("if", x.name, op, y.name)}, x, y)
}

// fused reports whether cmp serves only the branch that ends its block.
func fused(cmp *ssa.BinOp) bool {
	branch, ok := onlyUse(cmp).(*ssa.If)
	return ok && branch.Block() == cmp.Block() && binaryOp(cmp.Op.String()) == Compare
}

func onlyUse(v ssa.Value) ssa.Instruction {
	if uses := v.Referrers(); uses != nil && len(*uses) == 1 {
		return (*uses)[0]
	}
	return nil
}
