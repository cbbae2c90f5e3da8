package cfg

import (
	"cmp"
	"go/token"
	"maps"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/ssa"
)

// A place is an address with the arithmetic that leads to it folded in.
type place struct {
	base    value
	indices []value
	fields  string
	text    string
}

func (p place) operands() []value { return append([]value{p.base}, p.indices...) }

// key is the same for two places only if they are the same memory.
func (p place) key() string {
	key := []byte(p.text)
	for _, v := range p.operands() {
		for _, def := range v.Defs {
			key = strconv.AppendInt(append(key, ' '), int64(def.Node), 10)
		}
	}
	return string(key)
}

func (t *translator) place(addr ssa.Value) place {
	switch a := addr.(type) {
	case *ssa.IndexAddr:
		p, i := t.place(a.X), t.value(a.Index)
		p.indices = append(p.indices, i)
		p.text += "[" + i.name + "]"
		return p
	case *ssa.FieldAddr:
		p, name := t.place(a.X), fieldName(a.X.Type(), a.Field)
		p.fields = strings.TrimPrefix(p.fields+"."+name, ".")
		p.text += "." + name
		return p
	}
	base := t.read(addr)
	return place{base: base, text: base.name}
}

// read returns the content of v if it is a plain variable, and otherwise v.
func (t *translator) read(v ssa.Value) value {
	v = t.unbind(v)
	variable := t.locals[v]
	if variable == 0 {
		return t.value(v)
	}
	junction := t.emit(Node{})
	t.reads[junction] = variable
	return result(junction, 0, allocName(v))
}

func allocName(v ssa.Value) string { return cmp.Or(v.(*ssa.Alloc).Comment, "result") }

func (t *translator) alloc(v *ssa.Alloc) {
	typ := pointee(v.Type())
	switch {
	case t.isLoopState(v):
	case isVariable(v):
		t.locals[v] = len(t.locals) + 1
		t.move(allocName(v), typeOf(typ), zero(typ))
		t.assigns[t.last] = t.locals[v]
	default:
		name := v.Comment
		if slices.Contains([]string{"complit", "slicelit", "varargs", "makeslice", "new"}, name) {
			name = ""
		}
		t.values[v] = t.yield(name, Node{Op: New, Type: typeOf(typ), Text: "new(" + typeName(typ) + ")"})
	}
}

// isVariable reports whether the memory at addr is only ever assigned as a
// whole. SSA keeps such a variable in memory if it is indexed, or if the body
// of a range-over-func loop mentions it.
func isVariable(addr ssa.Value) bool {
	return !slices.ContainsFunc(*addr.Referrers(), func(use ssa.Instruction) bool {
		switch use := use.(type) {
		case *ssa.Store:
			return use.Val == addr
		case *ssa.MakeClosure:
			fn := use.Fn.(*ssa.Function)
			return !isYield(fn) || !isVariable(fn.FreeVars[slices.Index(use.Bindings, addr)])
		}
		return mayWrite(use)
	})
}

// mayWrite reports whether a use of an address can do more than read it.
func mayWrite(use ssa.Instruction) bool {
	switch use := use.(type) {
	case *ssa.UnOp, *ssa.DebugRef:
		return false
	case *ssa.IndexAddr, *ssa.FieldAddr:
		return slices.ContainsFunc(*use.(ssa.Value).Referrers(), mayWrite)
	}
	return true
}

func (t *translator) deref(v *ssa.UnOp) {
	addr := t.unbind(v.X)
	_, local := addr.(*ssa.Alloc)
	switch typ := typeOf(v.Type()); {
	case t.isLoopState(v):
	case t.locals[addr] != 0, local && (typ == Floats || typ == Ints || typ == Object) && !addr.(*ssa.Alloc).Heap:
		t.values[v] = t.read(addr)
	default:
		t.waiting = append(t.waiting, v)
	}
}

func (t *translator) load(v *ssa.UnOp) {
	if v.Op != token.MUL {
		return
	}
	p := t.place(v.X)
	key := p.key()
	if earlier, ok := t.loaded[key]; ok {
		t.values[v], t.reused[v] = earlier, true
		return
	}
	n := Node{Op: Load, Detail: p.fields, Text: p.text}
	if len(p.indices) == 0 {
		n.Op = Field
		if _, global := v.X.(*ssa.Global); p.fields == "" && !global {
			n.Text = "*" + p.text
		}
	}
	here := t.pos
	t.at(v.Pos())
	t.define(v, n, p.operands()...)
	t.pos = here
	if t.loaded == nil {
		t.loaded = map[string]value{}
	}
	t.loaded[key] = t.values[v]
}

func (t *translator) store(s *ssa.Store) {
	addr := t.unbind(s.Addr)
	if t.isLoopState(addr) {
		return
	}
	v := t.value(s.Val)
	if variable := t.locals[addr]; variable != 0 {
		t.flush()
		instr, computed := s.Val.(ssa.Instruction)
		spilled := s.Val.Name() == allocName(addr) // a parameter
		if (spilled || computed && instr.Block() == s.Block()) && len(v.Defs) > 0 {
			t.emit(Node{}, v)
		} else {
			t.move(allocName(addr), typeOf(s.Val.Type()), v)
		}
		t.assigns[t.last] = variable
		return
	}
	p := t.place(addr)
	t.clobber()
	n := Node{Op: Store, Detail: p.fields, Text: p.text + " = " + v.name}
	if len(p.indices) == 0 {
		n.Op = SetField
	}
	t.emit(n, append([]value{p.base, v}, p.indices...)...)
}

// flush emits the loads that still wait.
func (t *translator) flush() {
	for _, v := range t.waiting {
		if len(*v.Referrers()) > 0 {
			t.value(v)
		}
	}
	t.waiting = t.waiting[:0]
}

// clobber prepares for an operation that may change memory.
func (t *translator) clobber() {
	t.flush()
	t.loaded = nil
}

// cloneRecent copies the loads that a block inherits, unless they are so many
// that a long chain of blocks would take quadratic time.
func cloneRecent(loaded map[string]value) map[string]value {
	if len(loaded) > 32 {
		return nil
	}
	return maps.Clone(loaded)
}
