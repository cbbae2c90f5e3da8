package branch

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/cfg"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/metamorph-go/metamorph/internal/instrument"
	"github.com/metamorph-go/metamorph/internal/load"
)

// A walker adds the sites of functions, and joins them in the graph. It works
// backward: its methods take the vertex that follows a node, and return the
// vertex at which the node begins.
type walker struct {
	*Package
	info  *types.Info
	queue []*Function
	err   error

	// Of the function at hand:
	fn    *Function
	file  *instrument.File
	forks map[ast.Node]func(yes, no int) int // the nodes that end a block with two successors
	steps map[ast.Node]*Site                 // the statements with probes of their own
	seen  map[ast.Node]bool
}

// function returns f, and has it walked in due course. It is nil if f has no body in Go.
func (w *walker) function(f *load.Func) *Function {
	if f == nil || f.Decl.Body == nil || w.source.FileOf(f.Decl.Pos()) == nil {
		return nil
	}
	if w.functions[f.Obj] == nil {
		fn := &Function{Func: f}
		fn.Entry = w.newSite(fn, Entry, f.Decl.Name, w.source.NewSite(f.Decl))
		w.functions[f.Obj], w.queue = fn, append(w.queue, fn)
	}
	return w.functions[f.Obj]
}

func (w *walker) newSite(fn *Function, kind Kind, n ast.Node, edit *instrument.Site) *Site {
	s := &Site{
		ID: len(w.Sites), Kind: kind, Func: fn, Node: n, Pos: w.source.Fset.Position(n.Pos()),
		Text: oneLine(edit.File.Source(n)), edit: edit, edges: [2]int{w.graph.add(), w.graph.add()},
	}
	w.Sites, fn.Sites = append(w.Sites, s), append(fn.Sites, s)
	return s
}

// site adds a site with edits of its own to the function at hand.
func (w *walker) site(kind Kind, n ast.Node) *Site {
	return w.newSite(w.fn, kind, n, w.source.NewSite(n))
}

// oneLine shortens source for a message.
func oneLine(text string) string {
	if letters := []rune(strings.Join(strings.Fields(text), " ")); len(letters) > 80 {
		return string(letters[:77]) + "..."
	}
	return strings.Join(strings.Fields(text), " ")
}

// header returns the source from the start of n up to end.
func (w *walker) header(n ast.Node, end token.Pos) string {
	return oneLine(string(w.file.Text[w.file.Offset(n.Pos()):w.file.Offset(end)]))
}

// fork makes the outcomes of s the turns to yes and no, and returns the vertex before them.
func (w *walker) fork(s *Site, yes, no int) int {
	w.graph[s.edges[0]].turn, w.graph[s.edges[1]].turn = true, true
	w.graph.link(s.edges[0], no)
	w.graph.link(s.edges[1], yes)
	return w.graph.add(s.edges[:]...)
}

// through returns the vertex of an outcome of s that is no turn, and leads it on to next.
func (w *walker) through(s *Site, outcome, next int) int {
	w.graph.link(s.edges[outcome], next)
	return s.edges[outcome]
}

func (w *walker) walk(fn *Function) {
	w.fn, w.file = fn, w.source.FileOf(fn.Decl.Pos())
	w.forks, w.steps, w.seen = map[ast.Node]func(int, int) int{}, map[ast.Node]*Site{}, map[ast.Node]bool{}
	w.enter()
	ast.PreorderStack(fn.Decl.Body, nil, func(n ast.Node, stack []ast.Node) bool {
		if s, ok := n.(ast.Stmt); ok && len(stack) > 0 {
			w.statement(s, stack[len(stack)-1])
		}
		return true
	})
	w.through(fn.Entry, 1, w.body(fn.Decl.Body))
}

func (w *walker) marked(s ast.Stmt) bool { return w.options.Mark != nil && w.options.Mark(s) }

// statement adds the probes that are statements, and notes which expressions decide.
func (w *walker) statement(stmt ast.Stmt, parent ast.Node) {
	switch s := stmt.(type) {
	case *ast.IfStmt:
		w.decision(s, s.Cond, false)
	case *ast.ForStmt:
		if s.Cond != nil {
			w.decision(s, s.Cond, true)
		} else { // only to count its steps
			w.note(Comparison, s, s.Body.Lbrace+1)
		}
	case *ast.RangeStmt:
		site := w.site(Range, s)
		site.Text, site.loop, w.steps[s] = "range "+oneLine(w.file.Source(s.X)), true, site
		site.edit.Insert(s.Body.Lbrace+1, fmt.Sprintf("%sIterate(%d, true);", prefix, site.ID))
		site.edit.Insert(s.End(), fmt.Sprintf(";%sIterate(%d, false);", prefix, site.ID))
	case *ast.SwitchStmt:
		w.cases(s)
	case *ast.TypeSwitchStmt:
		w.clauses(s.Body, Clause)
	case *ast.SelectStmt:
		w.clauses(s.Body, Clause)
	case *ast.CaseClause, *ast.CommClause, *ast.BlockStmt, *ast.LabeledStmt, *ast.EmptyStmt:
	default:
		switch parent := parent.(type) {
		case *ast.CommClause:
			if parent.Comm == stmt {
				return
			}
		case *ast.BlockStmt, *ast.CaseClause:
		default:
			return
		}
		if w.marked(s) {
			w.note(Statement, s, s.Pos())
		}
	}
}

// note adds a probe at pos, which says that s was reached.
func (w *walker) note(kind Kind, s ast.Stmt, pos token.Pos) *Site {
	site := w.site(kind, s)
	site.edit.Insert(pos, fmt.Sprintf("%sNote(%d, true);", prefix, site.ID))
	w.steps[s] = site
	return site
}

// clauses gives each clause a probe. As a Statement, only one that is marked gets it.
func (w *walker) clauses(body *ast.BlockStmt, kind Kind) {
	for _, s := range body.List {
		var colon token.Pos
		switch s := s.(type) {
		case *ast.CaseClause:
			colon = s.Colon
		case *ast.CommClause:
			colon = s.Colon
		}
		if kind == Clause || w.marked(s) {
			w.note(kind, s, colon+1).Text = w.header(s, colon)
		}
	}
}

func (w *walker) decision(s ast.Stmt, cond ast.Expr, loop bool) {
	w.forks[cond] = func(yes, no int) int {
		if w.marked(s) {
			site := w.whole(Decision, cond)
			site.Node, site.Pos = s, w.source.Fset.Position(s.Pos())
			yes, no = w.through(site, 1, yes), w.through(site, 0, no)
		}
		return w.condition(cond, Condition, loop, yes, no)
	}
}

// whole adds a site for the value of all of cond.
func (w *walker) whole(kind Kind, cond ast.Expr) *Site {
	site := w.site(kind, cond)
	site.edit.Wrap(cond, fmt.Sprintf("%sNote(%d, bool(", prefix, site.ID), "))")
	return site
}

func (w *walker) cases(s *ast.SwitchStmt) {
	var values []ast.Expr
	for _, clause := range s.Body.List {
		values = append(values, clause.(*ast.CaseClause).List...)
	}
	if s.Tag == nil {
		for _, e := range values {
			w.forks[e] = func(yes, no int) int { return w.condition(e, Condition, false, yes, no) }
		}
		w.clauses(s.Body, Statement)
		return
	}
	operands, ok := operandsOf(w.info, append(values, s.Tag)...)
	if !ok || operands.generic() || w.info.Types[s.Tag].Value != nil {
		w.clauses(s.Body, Clause)
		return
	}
	tag := w.site(Comparison, s.Tag)
	tag.edit.Wrap(s.Tag, fmt.Sprintf("%sSwitch%s(%d, %s", prefix, operands.family, tag.ID, operands.before), operands.after+")")
	for _, e := range values {
		site := w.newSite(w.fn, Condition, e, tag.edit)
		site.Text = tag.Text + " == " + site.Text
		tag.edit.Wrap(e, fmt.Sprintf("%sCase%s(%d, %d, %s", prefix, operands.family, site.ID, tag.ID, operands.before), operands.after+")")
		w.forks[e] = func(yes, no int) int { return w.node(e, w.fork(site, yes, no)) }
	}
	w.clauses(s.Body, Statement)
}

// body joins the blocks of a function or a function literal.
func (w *walker) body(body *ast.BlockStmt) int {
	blocks := cfg.New(body, func(call *ast.CallExpr) bool { return !w.isBuiltin(call, "panic") }).Blocks
	starts := make([]int, len(blocks))
	for i := range starts {
		starts[i] = w.graph.add()
	}
	for i, b := range blocks {
		if !b.Live {
			continue
		}
		var next []int
		for _, successor := range b.Succs {
			next = append(next, starts[successor.Index])
		}
		nodes, site := b.Nodes, w.steps[b.Stmt]
		var v int
		switch last := len(nodes) - 1; {
		case len(next) == 2 && last >= 0 && w.forks[nodes[last]] != nil:
			v, nodes = w.forks[nodes[last]](next[0], next[1]), nodes[:last]
		case b.Kind == cfg.KindRangeLoop:
			v = w.fork(site, next[0], next[1])
		default:
			v = w.graph.add(next...)
		}
		for _, n := range slices.Backward(nodes) {
			if v = w.node(n, v); w.steps[n] != nil {
				v = w.through(w.steps[n], 1, v)
			}
		}
		switch b.Kind {
		case cfg.KindSwitchCaseBody, cfg.KindSelectCaseBody, cfg.KindForBody:
			if site != nil {
				v = w.through(site, 1, v)
			}
		}
		w.graph.link(starts[i], v)
		w.placeOthers(b, starts[i])
	}
	return starts[0]
}

// placeOthers joins the marked statements that are no nodes of a block: jumps,
// declarations, and the default clause of a select.
func (w *walker) placeOthers(b *cfg.Block, start int) {
	var list []ast.Stmt
	switch s := b.Stmt.(type) {
	case *ast.BlockStmt:
		list = s.List
	case *ast.IfStmt:
		if block, ok := s.Else.(*ast.BlockStmt); ok && b.Kind == cfg.KindIfElse {
			list = block.List
		} else if b.Kind == cfg.KindIfThen {
			list = s.Body.List
		}
	case *ast.CaseClause:
		if b.Kind == cfg.KindSwitchCaseBody {
			list = s.Body
		}
	case *ast.SelectStmt:
		list = s.Body.List
	case *ast.ForStmt:
		list = s.Body.List
	case *ast.RangeStmt:
		list = s.Body.List
	}
	for _, s := range list {
		switch s.(type) {
		case *ast.BranchStmt, *ast.DeclStmt, *ast.CommClause:
			if site := w.steps[s]; site != nil {
				w.graph.link(start, site.edges[1])
			}
		}
	}
}

// condition splits e at its logical operators, and gives each part a site.
func (w *walker) condition(e ast.Expr, kind Kind, loop bool, yes, no int) int {
	if value := w.info.Types[e].Value; value != nil {
		if constant.BoolVal(value) {
			return yes
		}
		return no
	}
	switch e := e.(type) {
	case *ast.ParenExpr:
		return w.condition(e.X, kind, loop, yes, no)
	case *ast.UnaryExpr:
		if e.Op == token.NOT {
			return w.condition(e.X, kind, false, no, yes)
		}
	case *ast.BinaryExpr:
		switch e.Op {
		case token.LAND:
			return w.condition(e.X, kind, loop, w.condition(e.Y, kind, false, yes, no), no)
		case token.LOR:
			return w.condition(e.X, kind, loop, yes, w.condition(e.Y, kind, false, yes, no))
		}
	}
	site := w.site(kind, e)
	site.loop = loop
	if b, operands, ok := comparisonOf(w.info, e); ok {
		site.edit.Wrap(b, operands.compare(site.ID, b.Op), ")")
		site.edit.Wrap(b.X, operands.before, operands.after)
		site.edit.Replace(b.OpPos, b.OpPos+token.Pos(len(b.Op.String())), ",")
		site.edit.Wrap(b.Y, operands.before, operands.after)
	} else {
		site.edit.Wrap(e, fmt.Sprintf("%sFlag(%d, bool(", prefix, site.ID), "))")
	}
	return w.inside(e, w.fork(site, yes, no))
}

// node walks a simple statement or an expression.
func (w *walker) node(n ast.Node, next int) int {
	if e, ok := n.(ast.Expr); ok {
		if tv := w.info.Types[e]; tv.Value != nil || tv.IsType() {
			return next
		}
	}
	if w.seen[n] { // package cfg lists the parts of a select twice
		return next
	}
	w.seen[n] = true
	if b, ok := n.(*ast.BinaryExpr); ok && b.Op.Precedence() <= token.EQL.Precedence() && load.Named(w.info.TypeOf(b)) == nil {
		return w.condition(b, Comparison, false, next, next)
	}
	return w.inside(n, next)
}

// inside walks the operation of n itself, and its operands.
func (w *walker) inside(n ast.Node, next int) int {
	switch n := n.(type) {
	case *ast.FuncLit:
		return w.graph.add(next, w.body(n.Body))
	case *ast.Ident:
		return w.uses(n, next)
	case *ast.CallExpr:
		if w.isBuiltin(n, "make") && len(n.Args) > 1 {
			if size := n.Args[len(n.Args)-1]; w.info.Types[size].Value == nil {
				w.source.NewSite(size).Wrap(size, prefix+"Size(int(", "))")
			}
		}
	}
	if w.options.Hazards {
		next = w.hazards(n, next)
	}
	var children []ast.Node
	ast.Inspect(n, func(child ast.Node) bool {
		if child != n && child != nil {
			children = append(children, child)
		}
		return child == n
	})
	for _, child := range slices.Backward(children) {
		next = w.node(child, next)
	}
	return next
}

// uses leads into the functions of the package that id may stand for.
func (w *walker) uses(id *ast.Ident, next int) int {
	obj, ok := w.info.Uses[id].(*types.Func)
	if !ok {
		return next
	}
	callees := []*load.Func{w.source.Lookup(obj.Origin())}
	if recv := obj.Signature().Recv(); recv != nil && types.IsInterface(recv.Type()) {
		callees = w.implementations(obj, recv.Type())
	}
	v := w.graph.add(next)
	for _, f := range callees {
		if callee := w.function(f); callee != nil {
			w.graph.link(v, callee.Entry.edges[1])
			if !slices.Contains(w.fn.Callees, callee) {
				w.fn.Callees = append(w.fn.Callees, callee)
			}
		}
	}
	return v
}

// implementations returns the methods of the package that may be behind a method of an interface.
func (w *walker) implementations(method *types.Func, iface types.Type) []*load.Func {
	var found []*load.Func
	scope := w.source.Types.Scope()
	for _, name := range scope.Names() {
		t, ok := scope.Lookup(name).(*types.TypeName)
		if !ok {
			continue
		}
		obj, _, _ := types.LookupFieldOrMethod(t.Type(), true, method.Pkg(), method.Name())
		if fn, ok := obj.(*types.Func); ok && types.Implements(types.NewPointer(t.Type()), iface.Underlying().(*types.Interface)) {
			found = append(found, w.source.Lookup(fn.Origin()))
		}
	}
	return found
}

func (w *walker) isBuiltin(call *ast.CallExpr, name string) bool {
	b, ok := typeutil.Callee(w.info, call).(*types.Builtin)
	return ok && b.Name() == name
}
