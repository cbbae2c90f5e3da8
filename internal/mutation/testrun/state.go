package testrun

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/metamorph-go/metamorph/internal/source/instrument"
)

// watchState puts a site in each function that uses a package variable which changes after
// initialisation. A test that reaches one can see what an earlier test left, or leave something itself.
func watchState(p *instrument.Package) map[int]bool {
	changing, sites := changingVariables(p), map[int]bool{}
	for _, f := range p.Files {
		for n := range ast.Preorder(f.Syntax) {
			var body *ast.BlockStmt
			switch n := n.(type) {
			case *ast.FuncDecl:
				body = n.Body
			case *ast.FuncLit:
				body = n.Body
			}
			if body == nil {
				continue
			}
			for part := range ast.Preorder(body) {
				if name, ok := part.(*ast.Ident); ok && changing[p.TypesInfo.Uses[name]] {
					site := p.NewSite(body)
					site.Insert(body.Lbrace+1, At(site)+";")
					sites[site.ID] = true
					break
				}
			}
		}
	}
	return sites
}

// stateless lists the types whose methods carry nothing from one call to the next that a caller may rely on.
var stateless = []string{"error", "*regexp.Regexp", "*strings.Replacer", "sync.Pool", "*sync.Pool"}

func changingVariables(p *instrument.Package) map[types.Object]bool {
	changing := map[types.Object]bool{}
	change := func(targets ...ast.Expr) {
		for _, e := range targets {
			name := rootOf(e)
			v, ok := p.TypesInfo.Uses[name].(*types.Var)
			if ok && v.Kind() == types.PackageVar && !slices.Contains(stateless, v.Type().String()) {
				changing[v] = true
			}
		}
	}
	for _, f := range p.Files {
		ast.Inspect(f.Syntax, func(n ast.Node) bool {
			switch n := n.(type) {
			case *ast.FuncDecl:
				return n.Recv != nil || n.Name.Name != "init"
			case *ast.AssignStmt, *ast.IncDecStmt:
				targets, _ := instrument.Assigned(n)
				change(targets...)
			case *ast.SendStmt:
				change(n.Chan)
			case *ast.UnaryExpr:
				if n.Op == token.AND || n.Op == token.ARROW {
					change(n.X)
				}
			case *ast.CallExpr:
				if method, ok := n.Fun.(*ast.SelectorExpr); ok {
					change(method.X)
				}
				for _, arg := range n.Args {
					if !p.Pure(n) && !instrument.Is(p.TypesInfo.TypeOf(arg), types.IsConstType) {
						change(arg)
					}
				}
			}
			return true
		})
	}
	return changing
}

// rootOf returns the name of the variable that e is part of, or nil.
func rootOf(e ast.Expr) *ast.Ident {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		return e
	case *ast.SelectorExpr:
		return rootOf(e.X)
	case *ast.IndexExpr:
		return rootOf(e.X)
	case *ast.SliceExpr:
		return rootOf(e.X)
	case *ast.StarExpr:
		return rootOf(e.X)
	}
	return nil
}
