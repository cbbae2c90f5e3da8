package branch

import (
	"fmt"
	"go/ast"
	"go/types"
	"maps"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/metamorph-go/metamorph/internal/contract"
	"github.com/metamorph-go/metamorph/internal/instrument"
	"github.com/metamorph-go/metamorph/internal/load"
	"github.com/metamorph-go/metamorph/mrs"
)

// A Check is a clause of a contract with probes. Each of its terms is
// evaluated whatever the others give, and one that panics has no outcome.
type Check struct {
	Clause *contract.Clause
	Of     *load.Func // whose contract it is
	Whole  *Site      // false if it does not hold, or panics
	// Ways is the disjunctive normal form of the value that a search wants:
	// true for a function's own precondition, and otherwise false.
	Ways [][]Branch
}

// contractOf returns the contract of a function of the package, or of one that was loaded with it.
func (w *walker) contractOf(fn *types.Func) *contract.Contract {
	if c, ok := w.contracts[fn]; ok {
		return c
	}
	f := w.source.Lookup(fn)
	for dep := range packages.Postorder([]*packages.Package{w.source.Package.Package}) {
		if f == nil && dep.Types == fn.Pkg() && dep.Module != nil && dep.TypesInfo != nil {
			declared := load.Declared(&load.Package{Package: dep})
			if i := slices.IndexFunc(declared, func(f *load.Func) bool { return f.Obj == fn }); i >= 0 {
				f = declared[i]
			}
		}
	}
	c := new(contract.Contract)
	if f != nil {
		if parsed, err := contract.Of(f); err == nil {
			c = parsed
		} else if w.err == nil {
			w.err = err
		}
	}
	w.contracts[fn] = c
	return c
}

// check returns a clause with probes, and the statements that evaluate its
// terms and an expression that evaluates the whole.
func (w *walker) check(c *contract.Contract, p contract.Printer, want bool, at ast.Node, edit *instrument.Site) (check *Check, terms, whole string) {
	newSite := func() *Site {
		s := w.newSite(w.fn, Term, at, edit)
		s.Text = p.Text
		return s
	}
	check = &Check{Clause: p.Clause, Of: c.Func, Whole: newSite()}
	sites := map[ast.Expr]*Site{}
	for _, literals := range p.Disjuncts(want) {
		var way []Branch
		for _, l := range literals {
			if sites[l.Term] == nil {
				site := newSite()
				sites[l.Term] = site
				value := fmt.Sprintf("%sFlag(%d, bool(%s))", prefix, site.ID, p.Source(l.Term))
				if b, o, ok := comparisonOf(p.Info, l.Term); ok {
					value = o.compare(site.ID, b.Op) + o.before + p.Source(b.X) + o.after + ", " + o.before + p.Source(b.Y) + o.after + ")"
				}
				terms += fmt.Sprintf("%sTry(%d, func() bool { return %s }); ", prefix, site.ID, value)
			}
			way = append(way, Branch{sites[l.Term], l.Want})
		}
		check.Ways = append(check.Ways, way)
	}
	// The functions that a contract calls guide the search too.
	for _, id := range slices.SortedFunc(maps.Keys(p.Info.Uses), func(a, b *ast.Ident) int { return int(a.Pos() - b.Pos()) }) {
		if fn, ok := p.Info.Uses[id].(*types.Func); ok {
			w.function(w.source.Lookup(fn.Origin()))
		}
	}
	return check, terms, fmt.Sprintf("%sNote(%d, %[1]sTry(%[2]d, func() bool { return bool(%s) }))", prefix, check.Whole.ID, p.Source(p.Expr))
}

// enter adds the probe at the start of the function, with its own contract.
func (w *walker) enter() {
	fn, edit := w.fn, w.fn.Entry.edit
	fn.Contract = w.contractOf(fn.Obj)
	qualifier := w.qualifier(edit)
	var b strings.Builder
	var met []string
	for _, clause := range fn.Contract.Requires {
		check, terms, whole := w.check(fn.Contract, contract.Printer{Clause: clause, Qualifier: qualifier}, true, fn.Decl.Name, edit)
		fn.Requires, met = append(fn.Requires, check), append(met, whole)
		b.WriteString(terms)
	}
	if met != nil {
		fmt.Fprintf(&b, "if !(%s) { panic(%q) }; ", strings.Join(met, " && "), mrs.UnmetPrecondition)
	}
	if w.options.Hazards && fn.Contract.Ensures != nil {
		b.WriteString(w.postconditions(qualifier))
	}
	edit.Insert(fn.Decl.Body.Lbrace+1, fmt.Sprintf("if %sEnter(%d) { %s};", prefix, fn.Entry.ID, &b))
}

// postconditions returns the statements that check the function's results when it returns.
func (w *walker) postconditions(qualifier types.Qualifier) string {
	fn, c := w.fn, w.fn.Contract
	var before, after strings.Builder
	for _, v := range load.Inputs(fn.Obj.Signature()) {
		if v.Name() != "" && v.Name() != "_" {
			fmt.Fprintf(&before, "%s := %[1]s; _ = %[1]s; ", v.Name())
		}
	}
	results := w.nameResults()
	for _, name := range slices.Sorted(maps.Keys(c.Results)) {
		fmt.Fprintf(&after, "%s := %s; _ = %[1]s; ", name, results[c.Results[name]])
	}
	for k, clause := range c.Ensures {
		p := contract.Printer{Clause: clause, Qualifier: qualifier, OldPrefix: fmt.Sprintf("%sOld%d_", prefix, k)}
		check, terms, whole := w.check(c, p, false, fn.Decl.Name, fn.Entry.edit)
		fn.Ensures = append(fn.Ensures, check)
		for i := range clause.Olds {
			name, typ, value := p.Old(i)
			fmt.Fprintf(&before, "var %s %s; %sTry(%d, func() bool { %[1]s = %[5]s; return true }); ", name, typ, prefix, check.Whole.ID, value)
		}
		if c.Excused(clause) {
			fmt.Fprintf(&after, "if %s == nil ", results[c.ErrorResult()])
		}
		fmt.Fprintf(&after, "{ %s%s }; ", terms, whole)
	}
	return fmt.Sprintf("%sdefer func() { %s}() ", &before, &after)
}

// nameResults gives every result a name, so that a deferred call can read it.
func (w *walker) nameResults() []string {
	list, edit := w.fn.Decl.Type.Results, w.fn.Entry.edit
	if list == nil {
		return nil
	}
	var names []string
	fresh := func() string {
		names = append(names, fmt.Sprintf("%sResult%d", prefix, len(names)))
		return names[len(names)-1]
	}
	for _, field := range list.List {
		switch {
		case !list.Opening.IsValid():
			edit.Wrap(field.Type, "("+fresh()+" ", ")")
		case field.Names == nil:
			edit.Wrap(field.Type, fresh()+" ", "")
		}
		for _, id := range field.Names {
			if id.Name == "_" {
				edit.Replace(id.Pos(), id.End(), fresh())
			} else {
				names = append(names, id.Name)
			}
		}
	}
	return names
}

// reuse checks the preconditions of a callee at a call. The call goes through
// a function literal, whose parameters have the names that the clauses use.
func (w *walker) reuse(call *ast.CallExpr, callee *types.Func, next int) int {
	c := w.contractOf(callee)
	sig, ok := w.info.TypeOf(call.Fun).(*types.Signature)
	if c.Requires == nil || !ok || slices.ContainsFunc(c.Requires, func(clause *contract.Clause) bool { return w.hidden(clause, call) }) {
		return next
	}
	edit := w.source.NewSite(call)
	qualifier := w.qualifier(edit)
	var params, args, results []string
	declare := func(v *types.Var, typ string) string {
		name := v.Name()
		if name == "" || name == "_" {
			name = fmt.Sprintf("%sArg%d", prefix, len(params))
		}
		params = append(params, name+" "+typ)
		return name
	}
	target, address := w.file.Source(call.Fun), ""
	if recv := callee.Signature().Recv(); recv != nil {
		sel, ok := call.Fun.(*ast.SelectorExpr)
		if !ok || w.info.Selections[sel].Kind() != types.MethodVal {
			return next
		}
		t := w.info.TypeOf(sel.X)
		if isPointer(recv.Type()) && !isPointer(t) && w.info.Types[sel.X].Addressable() {
			t, address = types.NewPointer(t), "&"
		}
		target = declare(recv, types.TypeString(t, qualifier)) + "." + callee.Name()
		edit.Replace(sel.X.End(), call.Lparen+1, ", ")
	} else {
		edit.Replace(call.Pos(), call.Lparen+1, "")
	}
	for i := range sig.Params().Len() {
		typ, spread := types.TypeString(sig.Params().At(i).Type(), qualifier), ""
		if sig.Variadic() && i == sig.Params().Len()-1 {
			typ, spread = "..."+strings.TrimPrefix(typ, "[]"), "..."
		}
		args = append(args, declare(callee.Signature().Params().At(i), typ)+spread)
	}
	for v := range sig.Results().Variables() {
		results = append(results, types.TypeString(v.Type(), qualifier))
	}
	var body strings.Builder
	for _, clause := range c.Requires {
		check, terms, whole := w.check(c, contract.Printer{Clause: clause, Qualifier: qualifier}, false, call, edit)
		check.Whole.Kind, check.Whole.Check, check.Whole.Text = Precondition, check, oneLine(w.file.Source(call))
		next = w.fork(check.Whole, next, next)
		body.WriteString(terms + whole + "; ")
	}
	if results != nil {
		body.WriteString("return ")
	}
	edit.Wrap(call, fmt.Sprintf("func(%s) (%s) { %s%s(%s) }(%s",
		strings.Join(params, ", "), strings.Join(results, ", "), &body, target, strings.Join(args, ", "), address), "")
	return next
}

// hidden reports whether a local name at a call hides a package-level one that the clause uses.
func (w *walker) hidden(clause *contract.Clause, call *ast.CallExpr) bool {
	top := w.source.Types.Scope()
	for id, obj := range clause.Info.Uses {
		if _, visible := top.Innermost(call.Pos()).LookupParent(id.Name, call.Pos()); obj.Parent() == top && visible != obj {
			return true
		}
	}
	return false
}

func isPointer(t types.Type) bool {
	_, ok := t.Underlying().(*types.Pointer)
	return ok
}
