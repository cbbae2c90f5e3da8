package expr

import "slices"

// An Effect is an action in closed form: by slot, the value of each variable
// after it in terms of the frame before. With it, any question about a
// transition is a condition on the frame that the transition starts from.
type Effect []*Expr

// maxClosedSize bounds closed forms, which can double with each statement.
const maxClosedSize = 2000

// Effect returns the closed form of a on the variables of a store, and reports
// whether it is of a usable size. It passes each branch condition in closed
// form to visit, with the condition under which it is evaluated.
func (a Action) Effect(store []*Expr, visit func(path, condition *Expr)) (Effect, bool) {
	effect := Effect(slices.Clone(store))
	return effect, effect.extend(a, True, visit)
}

func (f Effect) extend(a Action, path *Expr, visit func(path, condition *Expr)) bool {
	for _, s := range a {
		if s.If != nil {
			c, other := f.Before(s.If), slices.Clone(f)
			if c.size > maxClosedSize {
				return false
			}
			visit(path, c)
			if !f.extend(s.Then, All(path, c), visit) || !other.extend(s.Else, All(path, New(Not, c)), visit) {
				return false
			}
			for i := range f {
				if f[i] != other[i] {
					f[i] = New(choose, c, f[i], other[i])
				}
			}
		}
		before := slices.Clone(f)
		for i, v := range s.Vars {
			f[v.Slot] = before.Before(s.Values[i])
		}
		if slices.ContainsFunc(f, func(e *Expr) bool { return e.size > maxClosedSize }) {
			return false
		}
	}
	return true
}

// Before returns what, evaluated before the action, equals e evaluated after it.
func (f Effect) Before(e *Expr) *Expr {
	if e.Op == Var && e.Slot < len(f) {
		return f[e.Slot]
	} else if e.X == nil {
		return e
	}
	operands := e.operands()
	for i, x := range operands {
		operands[i] = f.Before(x)
	}
	return New(e.Op, operands...)
}

// Differ returns the condition that x and y have different values.
func Differ(x, y *Expr) *Expr {
	switch {
	case alike(x, y):
		return False
	case x.Op == choose && y.Op == choose && alike(x.Y, y.Y) && alike(x.Z, y.Z):
		return All(Differ(x.X, y.X), Differ(x.Y, x.Z)) // unlike a comparison of the two, this has a gradient
	case x.Op == choose && y.Op == choose && alike(x.X, y.X):
		return Any(All(x.X, Differ(x.Y, y.Y)), All(New(Not, x.X), Differ(x.Z, y.Z)))
	case x.Op == y.Op && (x.Op == And || x.Op == Or) && alike(x.X, y.X):
		return All(x.neutral(x.X), Differ(x.Y, y.Y))
	case x.Op == y.Op && (x.Op == And || x.Op == Or) && alike(x.Y, y.Y):
		return All(x.neutral(x.Y), Differ(x.X, y.X))
	case y.Op == Not && alike(x, y.X), x.Op == Not && alike(x.X, y):
		return True
	case x.Type == Bool:
		return Any(All(x, New(Not, y)), All(New(Not, x), y))
	}
	return New(Ne, x, y)
}

func alike(x, y *Expr) bool {
	return x == y || x != nil && y != nil && x.Op == y.Op && x.Type == y.Type && x.Value == y.Value && x.Slot == y.Slot &&
		alike(x.X, y.X) && alike(x.Y, y.Y) && alike(x.Z, y.Z)
}

// neutral returns the condition that one operand of && or || leaves the result to the other.
func (e *Expr) neutral(operand *Expr) *Expr {
	if e.Op == Or {
		return New(Not, operand)
	}
	return operand
}

// Comparisons visits each comparison of numbers in a condition, with the
// context in which it alone decides the condition.
func (e *Expr) Comparisons(context *Expr, visit func(context, comparison *Expr)) {
	switch {
	case e.Op == And, e.Op == Or:
		e.X.Comparisons(All(context, e.neutral(e.Y)), visit)
		e.Y.Comparisons(All(context, e.neutral(e.X)), visit)
	case e.Op == Not:
		e.X.Comparisons(context, visit)
	case e.Op.Compares() && e.X.Type.Numeric():
		visit(context, e)
	}
}
