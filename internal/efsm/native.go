package efsm

import (
	"cmp"
	"fmt"
	"go/token"
	"math"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/metamorph-go/metamorph/internal/efsm/expr"
)

// A nativeReader reads metamorph's own form.
type nativeReader struct {
	*document
	model  *Model
	scope  *expr.Scope
	states map[string]*State
	inputs map[string]*Input
}

// A declaration is a transition whose expressions await the parameters of the others.
type declaration struct {
	object
	transition *Transition
	ranges     map[string]expr.Interval
}

func readNative(d *document, top object, m *Model, scope *expr.Scope) {
	r := nativeReader{d, m, scope, map[string]*State{}, map[string]*Input{}}
	if version := d.text(top.get("version")); version != "" && version != "1" {
		d.fail(top.get("version"), "version %s needs a later metamorph; this one reads version 1", version)
	}
	d.allow(top, "name", "initial", "store", "transitions", "refuses", "refusal_outputs", "description", "version")
	m.Name = cmp.Or(d.text(top.get("name")), m.Name)
	m.Refuses = Refusal(r.choice(top, "refuses", "guarded", "all", "none"))
	m.RefusalsAreZero = r.choice(top, "refusal_outputs", "any", "zero") == 1
	initial := r.state(d.required(top, "initial", "the model"))
	r.readStore(d.object(top.get("store"), "store"))

	var declarations []declaration
	lines := map[string]int{}
	for _, n := range list(top.get("transitions")) {
		if d.err != nil {
			return
		}
		decl := r.declare(d.object(n, "a transition"))
		if line, ok := lines[decl.transition.Name]; ok {
			d.fail(n, "there is already a transition %s, on line %d", decl.transition.Name, line)
		}
		lines[decl.transition.Name], declarations = n.Line, append(declarations, decl)
	}
	for _, decl := range declarations {
		if d.err == nil {
			r.compile(decl)
		}
	}
	if len(initial.Out) == 0 {
		d.fail(cmp.Or(top.get("initial"), top.node), "no transition leaves the initial state %s", initial.Name)
	}
}

// choice returns the place of a key's value among the options. The first is the default.
func (r *nativeReader) choice(o object, key string, options ...string) int {
	i := slices.Index(options, cmp.Or(strings.ToLower(r.text(o.get(key))), options[0]))
	if i < 0 {
		r.fail(o.get(key), "%s must be one of %s", key, strings.Join(options, ", "))
	}
	return i
}

func (r *nativeReader) state(name string) *State {
	if r.states[name] == nil {
		r.states[name] = r.model.addState(name, name)
	}
	return r.states[name]
}

func (r *nativeReader) variableName(key *yaml.Node) string {
	if !token.IsIdentifier(key.Value) || key.Value == "true" || key.Value == "false" {
		r.fail(key, "%q cannot name a variable in Go", key.Value)
	}
	return key.Value
}

func (r *nativeReader) readStore(store object) {
	for i, key := range store.keys[:min(len(store.keys), MaxVariables+1)] {
		if store.values[i] == nil {
			r.fail(key, "%s needs an initial value", key.Value)
			return
		}
		t, v := r.constant(store.values[i])
		r.scope.Declare(r.variableName(key), t)
		r.model.Store = append(r.model.Store, v)
	}
}

// constant reads a scalar, whose spelling gives its type.
func (r *nativeReader) constant(n *yaml.Node) (expr.Type, expr.Value) {
	var (
		whole int64
		x     float64
	)
	switch text, tag := r.text(n), n.ShortTag(); {
	case tag == "!!bool" && strings.EqualFold(text, "true"):
		return expr.Bool, 1
	case tag == "!!bool":
		return expr.Bool, 0
	case tag == "!!str":
		return expr.String, r.scope.Text(n.Value).Value
	case tag == "!!int" && n.Decode(&whole) == nil:
		return expr.Int, expr.Value(whole)
	case tag == "!!float" && n.Decode(&x) == nil && math.Abs(x) <= math.MaxFloat64:
		return expr.Float, expr.Float.Of(x)
	}
	r.fail(n, "%q is not a 64-bit int, a finite float, a bool or a string", n.Value)
	return expr.Int, 0
}

func (r *nativeReader) declare(o object) declaration {
	r.allow(o, "name", "from", "to", "input", "params", "guard", "action", "output", "description")
	t := &Transition{Name: r.required(o, "name", "a transition"), Line: o.node.Line, Guard: expr.True}
	t.From, t.To = r.state(r.required(o, "from", t.Name)), r.state(r.required(o, "to", t.Name))
	name := r.required(o, "input", t.Name)
	if r.inputs[name] == nil {
		r.inputs[name] = &Input{Name: name}
		r.model.Inputs = append(r.model.Inputs, r.inputs[name])
	}
	in := r.inputs[name]
	t.Input = in
	decl := declaration{o, t, map[string]expr.Interval{}}
	params := r.object(o.get("params"), "params")
	for i, key := range params.keys {
		typ, bounds := r.paramRange(key, params.values[i])
		decl.ranges[key.Value] = bounds
		j := slices.IndexFunc(in.Params, func(p *expr.Expr) bool { return p.Name == key.Value })
		switch {
		case r.scope.Lookup(key.Value) != nil:
			r.fail(key, "the parameter %s has the name of a variable in the store", key.Value)
		case j < 0:
			in.Params, in.Ranges = append(in.Params, r.scope.Param(len(in.Params), r.variableName(key), typ)), append(in.Ranges, bounds)
		case in.Params[j].Type != typ:
			r.fail(key, "the parameter %s of %s has type %s here, and %s in an earlier transition", key.Value, name, typ, in.Params[j].Type)
		default:
			in.Ranges[j] = in.Ranges[j].Hull(bounds)
		}
	}
	return decl
}

func (r *nativeReader) paramRange(key, n *yaml.Node) (expr.Type, expr.Interval) {
	ends := list(n)
	if len(ends) == 1 && r.text(ends[0]) == "bool" {
		return expr.Bool, expr.Interval{Lo: 0, Hi: 1}
	} else if len(ends) != 2 {
		r.fail(key, "%s needs a range, such as [0, 100], [0.0, 1.0] or [false, true]", key.Value)
		return expr.Int, expr.Interval{}
	}
	first, lo := r.constant(ends[0])
	second, hi := r.constant(ends[1])
	t, bounds := max(first, second), expr.Interval{Lo: first.Number(lo), Hi: second.Number(hi)}
	switch {
	case t == expr.String || first.Numeric() != second.Numeric():
		r.fail(key, "the range of %s must be two numbers or two bools", key.Value)
	case t == expr.Bool:
		bounds = bounds.Hull(expr.Interval{Lo: bounds.Hi, Hi: bounds.Lo})
	case bounds.Empty():
		r.fail(key, "the range of %s is empty: the lower end comes first", key.Value)
	case t == expr.Int && (bounds.Lo >= expr.Exact || bounds.Hi <= -expr.Exact):
		r.fail(key, "the range of %s lies beyond ±2^53, where no search goes", key.Value)
	case t == expr.Int:
		bounds = t.Point(lo).Hull(t.Point(hi))
	}
	return t, bounds
}

func (r *nativeReader) compile(decl declaration) {
	t := decl.transition
	t.Ranges = slices.Clone(t.Input.Ranges)
	for i, p := range t.Input.Params {
		if bounds, ok := decl.ranges[p.Name]; ok {
			t.Ranges[i] = bounds
		}
	}
	r.scope.SetParams(t.Input.Params)
	each := func(key string, compile func(src string) error) {
		for _, n := range list(decl.get(key)) {
			if src := r.text(n); src == "" {
				continue
			} else if err := compile(src); err != nil {
				r.fail(n, "%s of %s: %v", key, t.Name, err)
			}
		}
	}
	each("guard", func(src string) error {
		guard, err := r.scope.Condition(src)
		if err == nil {
			t.Guard = expr.All(t.Guard, guard)
		}
		return err
	})
	each("action", func(src string) error {
		action, err := r.scope.Action(src)
		t.Action = append(t.Action, action...)
		return err
	})
	each("output", func(src string) error {
		values, err := r.scope.Values(src)
		if t.Output = append(t.Output, values...); err != nil && token.IsIdentifier(src) {
			return fmt.Errorf(`%w; for the text, write '"%s"'`, err, src)
		}
		return err
	})
	r.model.addTransition(t)
}
