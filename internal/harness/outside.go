package harness

import (
	"fmt"
	"go/types"
	"slices"
	"strings"

	"github.com/metamorph-go/metamorph/internal/harness/worker"
	"github.com/metamorph-go/metamorph/internal/source/load"
	"github.com/metamorph-go/metamorph/internal/source/names"
)

// This file serves Options.Outside.

// maxObserved bounds the methods that are asked of one value.
const maxObserved = 12

// consumerName matches the methods that use up or change what they answer about.
var consumerName = names.Compile(`^(pop|take|next|remove|delete|add|push|insert|update|observe|set|put|rand(om)?|sample|read|close|reset|clear|flush|grow|step|advance|marshal|gob)`)

// observers returns the slots that list the methods of the types with private parts which a call of e may leave to be read.
func (p *planner) observers(e *Entry) []*slot {
	var found []*slot
	seen := map[types.Type]bool{}
	var visit func(t types.Type)
	visit = func(t types.Type) {
		if seen[t] || len(seen) > 200 {
			return
		}
		seen[t] = true
		if named, ok := types.Unalias(t).(*types.Named); ok {
			if s := p.observerOf(named); s != nil && !slices.Contains(found, s) {
				found = append(found, s)
			}
		}
		switch u := t.Underlying().(type) {
		case *types.Struct:
			for field := range u.Fields() {
				if field.Exported() {
					visit(field.Type())
				}
			}
		case interface{ Elem() types.Type }:
			visit(u.Elem())
		}
	}
	for _, t := range e.Results {
		visit(t)
	}
	for _, leaf := range e.Leaves {
		visit(leaf.Type)
	}
	return found
}

// observerOf returns the observer of a type for [law.Outside], or nil if it needs none.
func (p *planner) observerOf(named *types.Named) *slot {
	key := types.TypeString(named, nil)
	if s, ok := p.observerByName[key]; ok {
		return s
	}
	p.observerByName[key] = nil
	private := hasPrivateField(named)
	if !p.scope.Sees(named.Obj()) || !private && (!types.IsInterface(named) || p.matrixOf(named) != nil) {
		return nil
	}
	// A type of the standard library does not change, so its text says enough.
	standard := named.Obj().Pkg() == nil || !strings.Contains(named.Obj().Pkg().Path(), ".") && named.Obj().Pkg() != p.pkg.Types
	methods := slices.DeleteFunc(p.methodsOf(named, getterName), func(m *types.Func) bool {
		sig := m.Signature()
		return standard && m.Name() != "String" && m.Name() != "Error" || consumerName.MatchString(m.Name()) ||
			sig.Results().Len() == 0 || isError(sig.Results().At(0).Type()) || returns(m, named)
	})
	list := p.questions(methods)
	if len(list) == 0 {
		return nil
	}
	var t types.Type = named
	if private {
		t = types.NewPointer(named)
	}
	p.observerByName[key] = p.newSlot(fmt.Sprintf("func(m %s) map[string]interface{} { return map[string]interface{}{%s} }", p.scope.Type(t), strings.Join(list, "")))
	p.observerByName[key].observes = t
	return p.observerByName[key]
}

// questions returns the entries of an observer's map: the methods that take only numbers.
// If none of those gives a float, the methods that take points are added, since a transform shows itself only by them.
func (p *planner) questions(methods []*types.Func) []string {
	var ofNumbers, ofPoints []string
	givesFloats := false
	for _, m := range methods {
		sig := m.Signature()
		params := typesOf(slices.Collect(sig.Params().Variables()))
		if !slices.ContainsFunc(params, func(t types.Type) bool { return !isBasic(t, types.IsInteger|types.IsFloat) }) {
			ofNumbers = append(ofNumbers, fmt.Sprintf("%q: m.%[1]s, ", m.Name()))
			givesFloats = givesFloats || load.HoldsFloats(sig.Results().At(0).Type())
		} else if len(params) == 1 && sig.Results().Len() == 1 {
			if coordinates, literal := p.point(params[0]); literal != "" {
				ofPoints = append(ofPoints, fmt.Sprintf("%q: func(%s) interface{} { return m.%[1]s(%[3]s) }, ", m.Name(), coordinates, literal))
			}
		}
	}
	if !givesFloats {
		ofNumbers = append(ofPoints, ofNumbers...)
	}
	return ofNumbers[:min(len(ofNumbers), maxObserved)]
}

// point returns a parameter for each coordinate of t, and a literal of t that is made of them.
// Both are empty unless t is a few floats, in an array or in exported fields.
func (p *planner) point(t types.Type) (params, literal string) {
	const most = 4
	var parts []types.Type
	switch u := t.Underlying().(type) {
	case *types.Array:
		parts = slices.Repeat([]types.Type{u.Elem()}, int(min(u.Len(), most+1)))
	case *types.Struct:
		parts = typesOf(slices.Collect(u.Fields()))
	}
	named := load.Named(t)
	if len(parts) == 0 || len(parts) > most || named != nil && !p.scope.Sees(named.Obj()) || hasPrivateField(t) ||
		slices.ContainsFunc(parts, func(t types.Type) bool { return !isBasic(t, types.IsFloat) }) {
		return "", ""
	}
	var declared, values []string
	for i, part := range parts {
		x := fmt.Sprint("x", i)
		declared = append(declared, x+" "+p.scope.Type(part))
		if s, ok := t.Underlying().(*types.Struct); ok {
			x = s.Field(i).Name() + ": " + x
		}
		values = append(values, x)
	}
	return strings.Join(declared, ", "), p.scope.Type(t) + "{" + strings.Join(values, ", ") + "}"
}

func hasPrivateField(t types.Type) bool {
	s, ok := t.Underlying().(*types.Struct)
	return ok && slices.ContainsFunc(slices.Collect(s.Fields()), func(f *types.Var) bool { return !f.Exported() })
}

// addObservers gives each entry its observers.
func (p *Program) addObservers(plan *planner) {
	plan.observerByName = map[string]*slot{}
	for _, t := range p.Targets {
		for _, e := range t.Entries {
			e.observers = plan.observers(e)
		}
	}
	for _, o := range p.Objects {
		for _, op := range o.Operations {
			op.observers = plan.observers(op.Entry)
		}
	}
}

// binding returns that of e, for the way in which the session reads values.
func (s *Session) binding(e *Entry) worker.Binding {
	b := e.binding()
	b.Terse = s.Terse
	if b.Outside = s.Outside; s.Outside {
		for _, o := range e.observers {
			if o.broken == "" {
				b.Observers = append(b.Observers, o.index)
			}
		}
	}
	return b
}

// hidesNumbers reports whether reflection would fill a private field of this package in a value of type t, which no caller can.
func (p *planner) hidesNumbers(t types.Type, depth int) bool {
	switch u := t.Underlying().(type) {
	case *types.Struct:
		return slices.ContainsFunc(slices.Collect(u.Fields()), func(f *types.Var) bool {
			return !f.Exported() && f.Pkg() == p.pkg.Types && load.HoldsNumbers(f.Type()) || depth < 4 && p.hidesNumbers(f.Type(), depth+1)
		})
	case interface{ Elem() types.Type }:
		return depth < 4 && p.hidesNumbers(u.Elem(), depth+1)
	}
	return false
}

// showsChanges reports whether a caller who keeps an argument sees a change to it at a glance.
func showsChanges(t types.Type) bool {
	switch u := t.Underlying().(type) {
	case *types.Pointer:
		s, ok := u.Elem().Underlying().(*types.Struct)
		return !ok || slices.ContainsFunc(slices.Collect(s.Fields()), (*types.Var).Exported)
	case *types.Slice, *types.Map:
		return true
	}
	return false
}
