package mutate

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"strings"
	"sync"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/metamorph-go/metamorph/internal/instrument"
	"github.com/metamorph-go/metamorph/internal/suite"
)

// A host is an expression or a statement that can be made to choose, as it runs,
// between itself and mutated copies of its text (Untch's mutant schemata).
type host struct {
	node     ast.Node
	form     form
	typeName string
}

type form int

const (
	condition form = iota // (At() == 1 && (mutant) || At() == 0 && (original))
	value                 // func() T { if At() == 1 { return mutant }; return original }()
	statement             // if At() == 1 { mutant } else { original }
	clause                // a statement in a function, for the head of an if or a for
)

// host returns the smallest host around the node. There is none where the language wants a constant.
func (p place) host() (host, bool) {
	for c := range p.Enclosing() {
		kind, _ := c.ParentEdge()
		if kind == edge.ArrayType_Len || isConstDecl(c.Node()) || kind == edge.KeyValueExpr_Key && p.value(c.Node().(ast.Expr)) != nil {
			return host{}, false
		}
	}
	for c := range p.Enclosing() {
		switch n := c.Node().(type) {
		case ast.Expr:
			if h, ok := p.move(c).expressionHost(n, c == p.Cursor); ok {
				return h, true
			}
		case ast.Stmt:
			at := p.move(c)
			switch kind, _ := c.ParentEdge(); {
			case kind == edge.IfStmt_Else, at.isSimple() && at.inList():
				return host{n, statement, ""}, true
			case at.isSimple() && kind != edge.CommClause_Comm && kind != edge.TypeSwitchStmt_Assign:
				return host{n, clause, ""}, true
			}
			return host{}, false
		}
	}
	return host{}, false
}

func isConstDecl(n ast.Node) bool {
	decl, ok := n.(*ast.GenDecl)
	return ok && decl.Tok == token.CONST
}

func (p place) expressionHost(e ast.Expr, changed bool) (host, bool) {
	_, isBinary := e.(*ast.BinaryExpr)
	outer, _ := p.Parent().Node().(ast.Expr)
	_, inBinary := outer.(*ast.BinaryExpr)
	// A constant must be computed whole, to stay exact; and an operand can share its operator's host.
	if isConstant := p.value(e) != nil; isConstant && (inBinary || p.value(outer) != nil) || !isConstant && !isBinary && !changed {
		return host{}, false
	}
	if p.is(e, types.IsBoolean) {
		return host{e, condition, ""}, true
	}
	name := p.pkg.TypeName(types.Default(p.pkg.TypesInfo.TypeOf(e)), e.Pos())
	// In a function literal, recover would do nothing.
	return host{e, value, name}, name != "" && !strings.Contains(p.source(e), "recover()")
}

// A schema is a package with its mutants behind switches.
type schema struct {
	pkg      *instrument.Package
	switches map[ast.Node]*switchSite
	faults   map[*Mutant]map[int]int // choices by site; no entry for a mutant that needs a build of its own

	uses      func() map[types.Object][]inspector.Cursor // of constants
	testNames func() map[string]bool
}

type switchSite struct {
	host
	*instrument.Site
	texts []string // the mutated copies
}

func newSchema(p *instrument.Package, mutants []*Mutant) *schema {
	s := &schema{pkg: p, switches: map[ast.Node]*switchSite{}, faults: map[*Mutant]map[int]int{}}
	s.uses, s.testNames = sync.OnceValue(s.findUses), sync.OnceValue(s.findTestNames)
	for _, m := range mutants {
		copies, ok := s.copies(m)
		if !ok {
			continue
		}
		s.faults[m] = map[int]int{}
		for _, c := range copies {
			site := s.switches[c.node]
			if site == nil {
				site = &switchSite{host: c.host, Site: p.NewSite(c.node)}
				s.switches[c.node] = site
			}
			site.texts = append(site.texts, c.text)
			s.faults[m][site.ID] = len(site.texts)
		}
	}
	for _, site := range s.switches {
		site.write(p.Fset)
	}
	return s
}

// fault returns the switches that turn m on, if it has them and they compile.
func (s *schema) fault(m *Mutant) (choices map[int]int, ok bool) {
	choices, ok = s.faults[m]
	for site := range choices {
		ok = ok && s.pkg.Sites[site].Dropped == ""
	}
	return choices, ok
}

func (s *switchSite) write(fset *token.FileSet) {
	at := suite.At(s.Site)
	each := func(format string) string {
		var b strings.Builder
		for i, text := range s.texts {
			fmt.Fprintf(&b, format, at, i+1, text)
		}
		if pos := fset.Position(s.node.Pos()); strings.Contains(b.String(), "\n") {
			fmt.Fprintf(&b, "/*line :%d:1*/", pos.Line)
		}
		return b.String()
	}
	const chain = "if %s == %d { %s } else "
	switch s.form {
	case condition:
		s.Wrap(s.node, "("+each("%s == %d && (%s) || ")+at+" == 0 && (", "))")
	case value:
		s.Wrap(s.node, "func() "+s.typeName+" { if "+at+" != 0 { "+each("if %s == %d { return %s }; ")+"}; return ", " }()")
	case statement:
		s.Wrap(s.node, each(chain)+"{ ", " }")
	case clause:
		s.Wrap(s.node, "func() { "+each(chain)+"{ ", " } }()")
	}
}

// A mutatedCopy is the text that a host takes when a mutant is on.
type mutatedCopy struct {
	host
	text string
}

func (s *schema) copies(m *Mutant) ([]mutatedCopy, bool) {
	h, ok := m.change.at.host()
	switch {
	case !ok:
		return s.constantCopies(m)
	case m.change.deletes:
		return []mutatedCopy{{h, ""}}, true
	}
	return []mutatedCopy{{h, m.within(h.node)}}, true
}
