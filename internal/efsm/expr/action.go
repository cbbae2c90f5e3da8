package expr

import (
	"slices"
	"strings"
)

// An Action is a list of statements that changes the store.
type Action []Statement

// A Statement assigns values to variables all at once or, if If is set, branches.
type Statement struct {
	Vars, Values []*Expr
	If           *Expr
	Then, Else   Action
}

// Run carries out the action in the frame, and reports whether it was defined.
func (a Action) Run(frame []Value) bool {
	for i := range a {
		s := &a[i]
		if s.If != nil {
			v, ok := s.If.Eval(frame)
			if !ok || v != 0 && !s.Then.Run(frame) || v == 0 && !s.Else.Run(frame) {
				return false
			}
			continue
		}
		values := make([]Value, 0, 4)
		for _, e := range s.Values {
			v, ok := e.Eval(frame)
			if !ok {
				return false
			}
			values = append(values, v)
		}
		for j, v := range s.Vars {
			frame[v.Slot] = values[j]
		}
	}
	return true
}

// Walk visits each part of each expression that the action evaluates.
func (a Action) Walk(visit func(*Expr)) {
	for _, s := range a {
		if s.If != nil {
			s.If.Walk(visit)
		}
		for _, e := range s.Values {
			e.Walk(visit)
		}
		s.Then.Walk(visit)
		s.Else.Walk(visit)
	}
}

// Needs turns the set of slots whose values matter after the action into those that matter before it.
func (a Action) Needs(live []bool) {
	for _, s := range slices.Backward(a) {
		if s.If != nil {
			other := slices.Clone(live)
			s.Then.Needs(live)
			s.Else.Needs(other)
			for i := range live {
				live[i] = live[i] || other[i]
			}
			s.If.Needs(live)
		}
		var needed []*Expr
		for i, v := range s.Vars {
			if live[v.Slot] {
				live[v.Slot], needed = false, append(needed, s.Values[i])
			}
		}
		for _, e := range needed {
			e.Needs(live)
		}
	}
}

// Needs adds the slots that e reads to a set.
func (e *Expr) Needs(live []bool) {
	e.Walk(func(x *Expr) {
		if x.Op == Var {
			live[x.Slot] = true
		}
	})
}

func (a Action) String() string {
	var parts []string
	for _, s := range a {
		switch {
		case s.If == nil:
			parts = append(parts, List(s.Vars)+" = "+List(s.Values))
		case s.Else == nil:
			parts = append(parts, "if "+s.If.String()+" { "+s.Then.String()+" }")
		default:
			parts = append(parts, "if "+s.If.String()+" { "+s.Then.String()+" } else { "+s.Else.String()+" }")
		}
	}
	return strings.Join(parts, "; ")
}

// List writes expressions with commas between them.
func List(list []*Expr) string {
	parts := make([]string, len(list))
	for i, e := range list {
		parts[i] = e.String()
	}
	return strings.Join(parts, ", ")
}
