package expr

import "slices"

// slips lists the operations that a programmer may write in place of each.
var slips = map[Op][]Op{
	Or: {And}, And: {Or},
	Eq: {Ne, Le, Ge}, Ne: {Eq, Lt, Gt}, Lt: {Le, Ge, Ne}, Le: {Lt, Gt, Eq}, Gt: {Ge, Le, Ne}, Ge: {Gt, Lt, Eq},
	Add: {Sub}, Sub: {Add}, Mul: {Div, Add}, Div: {Mul}, Rem: {Div},
	BitOr: {BitAnd}, BitXor: {BitOr}, BitAnd: {BitOr}, BitClear: {BitAnd}, Shl: {Shr}, Shr: {Shl},
	Min: {Max}, Max: {Min}, Floor: {Ceil}, Ceil: {Floor}, Round: {Floor},
}

// Mutants returns the expressions that differ from e by one slip.
func (e *Expr) Mutants() []*Expr {
	switch {
	case e.Type == String:
		return []*Expr{{Op: Const, Type: String, Value: -1, Name: `"?"`, size: 1}}
	case e.Type == Bool && e.X == nil:
		return []*Expr{New(Not, e)}
	}
	return append(e.offByOne(), e.innerMutants()...)
}

func (e *Expr) offByOne() []*Expr {
	if !e.Type.Numeric() {
		return nil
	} else if e.Op == Const {
		x := e.Type.Number(e.Value)
		return []*Expr{Constant(e.Type, x+1), Constant(e.Type, x-1)}
	}
	return []*Expr{New(Add, e, Constant(e.Type, 1)), New(Sub, e, Constant(e.Type, 1))}
}

func (e *Expr) innerMutants() []*Expr {
	var mutants []*Expr
	operands := e.operands()
	for _, op := range slips[e.Op] {
		if !op.Compares() || e.X.Type.Numeric() || op <= Ne {
			mutants = append(mutants, New(op, operands...))
		}
	}
	switch e.Op {
	case And, Or, Add, Sub, Min, Max, Not, Neg, Abs:
		mutants = append(mutants, operands...)
	}
	for i, x := range operands {
		changes := x.innerMutants()
		if e.Op.Compares() && i == 1 || !e.Op.Compares() && x.Op == Const {
			changes = append(changes, x.offByOne()...)
		}
		for _, change := range changes {
			mutants = append(mutants, New(e.Op, replaced(operands, i, change)...))
		}
	}
	return mutants
}

// Mutants returns the actions that lack one statement of a, or differ by one slip.
func (a Action) Mutants() []Action {
	var mutants []Action
	for i, s := range a {
		mutants = append(mutants, slices.Delete(slices.Clone(a), i, i+1))
		for _, values := range ListMutants(s.Values) {
			mutants = append(mutants, replaced(a, i, Statement{Vars: s.Vars, Values: values}))
		}
		if s.If == nil {
			continue
		}
		for _, c := range s.If.Mutants() {
			mutants = append(mutants, replaced(a, i, Statement{If: c, Then: s.Then, Else: s.Else}))
		}
		for _, then := range s.Then.Mutants() {
			mutants = append(mutants, replaced(a, i, Statement{If: s.If, Then: then, Else: s.Else}))
		}
		for _, otherwise := range s.Else.Mutants() {
			mutants = append(mutants, replaced(a, i, Statement{If: s.If, Then: s.Then, Else: otherwise}))
		}
	}
	return mutants
}

// ListMutants returns the lists in which one expression has one slip.
func ListMutants(list []*Expr) [][]*Expr {
	var mutants [][]*Expr
	for i, e := range list {
		for _, change := range e.Mutants() {
			mutants = append(mutants, replaced(list, i, change))
		}
	}
	return mutants
}

func replaced[S ~[]E, E any](list S, i int, with E) S {
	list = slices.Clone(list)
	list[i] = with
	return list
}
