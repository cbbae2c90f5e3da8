package harness

import (
	"go/constant"
	"go/types"
	"slices"
	"strings"

	"github.com/metamorph-go/metamorph/internal/emit/gofile"
	"github.com/metamorph-go/metamorph/internal/law"
	"github.com/metamorph-go/metamorph/internal/source/load"
)

// A constructor is a function that returns a value of some type, or a literal of it.
type constructor struct {
	name     string       // as source; empty for a struct literal
	params   []*types.Var // or fields
	result   types.Type
	second   types.Type // the other result, if there is one
	variadic bool
}

func (c constructor) call(scope *gofile.Scope, args []string) string {
	if c.name == "" {
		pairs := make([]string, len(args))
		for i, arg := range args {
			pairs[i] = c.params[i].Name() + ": " + arg
		}
		return scope.Type(c.result) + "{" + strings.Join(pairs, ", ") + "}"
	}
	if last := len(args) - 1; c.variadic && args[last] == noOptions {
		return c.name + "(" + strings.Join(args[:last], ", ") + ")"
	}
	if c.variadic {
		return c.name + "(" + strings.Join(args, ", ") + "...)"
	}
	return c.name + "(" + strings.Join(args, ", ") + ")"
}

// constructorsOf returns the functions of a type's own package that make one from other types.
func (p *planner) constructorsOf(named *types.Named) []constructor {
	if named.Obj().Pkg() == nil {
		return nil
	}
	var funcs []*types.Func
	for _, obj := range p.membersOf(named.Obj().Pkg()) {
		if fn, ok := obj.(*types.Func); ok && returns(fn, named) && p.scope.Sees(fn) && p.safe(fn) {
			funcs = append(funcs, fn)
		}
	}
	sortByName(funcs, constructorName)
	return p.making(named, funcs)
}

// returns reports whether the first result of fn is a named, or a pointer to one.
func returns(fn *types.Func, named *types.Named) bool {
	results := fn.Signature().Results()
	return results.Len() > 0 && isOrPointsTo(results.At(0).Type(), named)
}

// isOrPointsTo ignores type arguments. It compares the bare names first, which is far cheaper.
func isOrPointsTo(t types.Type, named *types.Named) bool {
	other := load.Named(t)
	return other != nil && other.Obj().Name() == named.Obj().Name() &&
		types.TypeString(other.Origin(), nil) == types.TypeString(named.Origin(), nil)
}

// making returns those of funcs that return a named or a pointer to one, and do not need one.
func (p *planner) making(named *types.Named, funcs []*types.Func) []constructor {
	is := func(v *types.Var) bool { return isOrPointsTo(v.Type(), named) }
	var found []constructor
	for _, fn := range funcs {
		sig, name := fn.Signature(), p.scope.Object(fn)
		if !returns(fn, named) || sig.Results().Len() > 2 || slices.ContainsFunc(load.Inputs(sig), is) {
			continue
		}
		if sig.TypeParams().Len() > 0 {
			args := slices.Collect(named.TypeArgs().Types())
			if len(args) != sig.TypeParams().Len() {
				continue
			}
			instance, err := types.Instantiate(nil, sig, args, true)
			if err != nil {
				continue
			}
			sig, name = instance.(*types.Signature), name+p.typeList(args)
		}
		c := constructor{name: name, params: load.Inputs(sig), result: sig.Results().At(0).Type(), variadic: sig.Variadic()}
		if sig.Results().Len() == 2 {
			c.second = sig.Results().At(1).Type()
		}
		found = append(found, c)
	}
	return found
}

// choicesOf returns the constants of an enumerated type.
func (p *planner) choicesOf(t types.Type) []Choice {
	named, ok := types.Unalias(t).(*types.Named)
	if !ok || named.Obj().Pkg() == nil || named.Obj().Name() == "Duration" || !isBasic(t, types.IsInteger|types.IsBoolean|types.IsString) {
		return nil
	}
	var constants []*types.Const
	for _, obj := range p.membersOf(named.Obj().Pkg()) {
		if c, ok := obj.(*types.Const); ok && types.Identical(c.Type(), t) && p.scope.Sees(c) {
			constants = append(constants, c)
		}
	}
	slices.SortFunc(constants, func(a, b *types.Const) int { return int(a.Pos() - b.Pos()) })
	shape, _ := plainShape(t)
	var choices []Choice
	for _, c := range constants {
		var v law.Value
		switch shape.Kind {
		case law.Text:
			v = law.Value{Kind: law.Text, Text: constant.StringVal(c.Val())}
		case law.Bool:
			v = law.Scalar(law.Bool, float64(oneIf(constant.BoolVal(c.Val()))))
		default:
			bits, _ := constant.Uint64Val(c.Val()) // of a negative number too
			v = law.Integer(shape.Kind, bits)
		}
		if !slices.ContainsFunc(choices, func(c Choice) bool { return c.Value.Equal(v) }) {
			choices = append(choices, Choice{v, p.scope.Object(c)})
		}
	}
	return choices
}
