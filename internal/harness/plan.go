package harness

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/metamorph-go/metamorph/internal/gofile"
	"github.com/metamorph-go/metamorph/internal/load"
	"github.com/metamorph-go/metamorph/mrs"
)

// A planner writes the source of a package's entries, builders and readers.
type planner struct {
	pkg     *load.Package
	scope   *gofile.Scope
	options Options
	slots   []*slot

	matrices       []*matrixType
	matrixByName   map[string]*matrixType
	generators     []*types.Func
	generatorFiles []string
}

func newPlanner(pkg *load.Package, o Options) (*planner, error) {
	p := &planner{pkg: pkg, scope: gofile.NewScope(pkg.Types), options: o, matrixByName: map[string]*matrixType{}}
	if o.Probes != nil { // the worker expects them first
		p.newSlot(o.Probes.Begin)
		p.newSlot(o.Probes.End)
	}
	return p, p.findGenerators()
}

func (p *planner) safe(fn *types.Func) bool { return p.options.Effects.Of(fn) == "" }

// maxEntries bounds the ways of calling one function that are compiled.
const maxEntries = 4

func (p *planner) target(f *load.Func) (*Target, error) {
	t := &Target{Func: f}
	if effect := p.options.Effects.Of(f.Obj); effect != "" {
		t.Reason = "it can reach " + effect + "; pass --allow-effects to call it all the same"
		return t, nil
	}
	sig, typeArgs := p.instantiate(f.Obj)
	if sig == nil {
		t.Reason = "no number type meets its type constraints; add a function that calls it with the types you use"
		return t, nil
	}
	requires, err := f.Conditions("requires")
	if err != nil {
		return nil, err
	}
	if p.options.Unguarded {
		requires = nil
	}
	for variant := range maxEntries {
		d := &draft{planner: p, variant: variant, entry: &Entry{Func: f, variant: variant, scope: p.scope}, names: map[string]bool{}}
		source, reason := d.write(sig, typeArgs, requires)
		if reason != "" {
			t.Reason = reason
			break
		}
		if slices.ContainsFunc(t.Entries, func(e *Entry) bool { return e.Source() == source }) {
			break
		}
		d.entry.slot = p.newSlot(source)
		t.Entries = append(t.Entries, d.entry)
		for _, result := range d.entry.Results {
			p.visitMatrices(result, 0, func(*matrixType) {})
		}
	}
	return t, nil
}

func (p *planner) cannotBuild(name string, t types.Type) string {
	text := types.TypeString(t, func(pkg *types.Package) string {
		if pkg == p.pkg.Types {
			return ""
		}
		return pkg.Name()
	})
	return fmt.Sprintf("found no way to make %s, of type %s; write a function from numbers to that type, and mark it //metamorph:generator", name, text)
}

// A draft is an entry being written.
type draft struct {
	*planner
	variant    int // which of the ways to make each argument it takes
	entry      *Entry
	statements []string
	names      map[string]bool
}

// write returns the entry's source, or the reason why there can be none.
func (d *draft) write(sig *types.Signature, typeArgs string, requires []load.Condition) (source, reason string) {
	e := d.entry
	e.Results = typesOf(slices.Collect(sig.Results().Variables()))
	// If the results say nothing, the function works on its arguments.
	silent := !slices.ContainsFunc(e.Results, func(t types.Type) bool { return !isError(t) && !isBasic(t, types.IsBoolean) })

	var args, shown []string
	renamed := map[string]string{}
	plain := len(requires) == 0
	for i, v := range load.Inputs(sig) {
		name := cmp.Or(strings.Trim(v.Name(), "_"), fmt.Sprint("arg", i))
		arg, ok := d.argument(name, v.Type(), 0)
		if !ok {
			return "", d.cannotBuild(name, v.Type())
		}
		if n := len(e.Leaves); n > 0 && e.Leaves[n-1].Name == arg && types.Identical(e.Leaves[n-1].Type, v.Type()) {
			e.Leaves[n-1].Direct, e.Leaves[n-1].Receiver = true, v == sig.Recv()
		} else {
			plain = false
			show := silent && isPointer(v.Type()) && arg != "nil"
			if show || len(requires) > 0 && arg != "nil" || v == sig.Recv() && !strings.HasSuffix(arg, "}") && !strings.HasSuffix(arg, ")") {
				arg = d.declare(name, arg, v.Type())
			}
			if show {
				shown, e.Results, e.Exposed = append(shown, arg), append(e.Results, v.Type()), true
			}
		}
		args, renamed[v.Name()] = append(args, arg), arg
	}
	oneExpression := d.statements == nil
	for _, c := range requires {
		d.require(c, renamed)
	}

	e.Signature, e.TypeArgs, e.Setup, e.Inputs = sig, typeArgs, d.statements, args

	callee, value := d.scope.Object(e.Func.Obj)+typeArgs, d.scope.Object(e.Func.Obj)+typeArgs
	if recv := sig.Recv(); recv != nil {
		callee, value = parenthesized(args[0])+"."+e.Func.Obj.Name(), parenthesized(d.scope.Type(recv.Type()))+"."+e.Func.Obj.Name()
		args = args[1:]
	}
	call := constructor{name: callee, variadic: sig.Variadic()}.call(d.scope, args)
	if oneExpression {
		e.call = call
	}
	if plain {
		return value, ""
	}
	return d.wrapper(call, sig.Results().Len(), shown), ""
}

// wrapper returns a function literal that makes the call, and returns its results and then shown.
func (d *draft) wrapper(call string, results int, shown []string) string {
	body := d.statements
	switch {
	case results > 0 && shown == nil:
		body = append(body, "return "+call)
	case results > 0:
		var names []string
		for range results {
			names = append(names, d.fresh("result"))
		}
		body = append(body, strings.Join(names, ", ")+" := "+call, "return "+strings.Join(append(names, shown...), ", "))
	case shown != nil:
		body = append(body, call, "return "+strings.Join(shown, ", "))
	default:
		body = append(body, call)
	}
	var params, resultTypes []string
	for _, leaf := range d.entry.Leaves {
		params = append(params, leaf.Name+" "+d.scope.Type(leaf.Type))
	}
	for _, t := range d.entry.Results {
		resultTypes = append(resultTypes, d.scope.Type(t))
	}
	returns := strings.Join(resultTypes, ", ")
	if len(resultTypes) > 1 {
		returns = "(" + returns + ")"
	}
	return fmt.Sprintf("func(%s) %s {\n%s\n}", strings.Join(params, ", "), returns, strings.Join(body, "\n"))
}

// require adds a check of a precondition.
func (d *draft) require(c load.Condition, renamed map[string]string) {
	ast.Inspect(c.Expr, func(n ast.Node) bool {
		if id, ok := n.(*ast.Ident); ok {
			if pkg, ok := c.Info.Uses[id].(*types.PkgName); ok {
				renamed[id.Name] = d.scope.Import(pkg.Imported().Path(), pkg.Imported().Name())
			}
		}
		return true
	})
	d.statements = append(d.statements, fmt.Sprintf("if !(%s) {\npanic(%q)\n}", gofile.Substitute(c.Text, renamed), mrs.UnmetPrecondition))
}

func parenthesized(expr string) string {
	if strings.HasPrefix(expr, "*") || strings.HasPrefix(expr, "&") {
		return "(" + expr + ")"
	}
	return expr
}

func typesOf(vars []*types.Var) []types.Type {
	list := make([]types.Type, len(vars))
	for i, v := range vars {
		list[i] = v.Type()
	}
	return list
}
