package cfg

import (
	"go/token"
	"slices"
	"strconv"

	"golang.org/x/tools/go/ssa"
)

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
