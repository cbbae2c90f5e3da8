// Package reach finds the statements of a package that its own tests run.
//
//	report, err := reach.Run(ctx, config, pkg, testrun.Options{})
//	...
//	for _, s := range report.Statements {
//		fmt.Println(s.Func.Short, s.First, s.Reached) // Median 41 false
//	}
//
// It counts as go test -cover does, but the tests run confined, as for package mutate.
// A statement that is reached may still be unchecked, which only mutation shows.
package reach

import (
	"context"
	"go/ast"
	"go/token"
	"slices"

	"github.com/metamorph-go/metamorph/internal/mutation/testrun"
	"github.com/metamorph-go/metamorph/internal/source/instrument"
	"github.com/metamorph-go/metamorph/internal/source/load"
)

// A Report is the results for one package.
type Report struct {
	Statements []Statement
	Notes      []string // as of a [testrun.Suite]
}

// A Statement is one statement of a function, without those within it.
type Statement struct {
	Func        *load.Func
	First, Last int // lines
	Reached     bool

	site *instrument.Site
}

// Run runs the tests once. It leaves out generated files and those that use cgo. Tests that fail are an error.
func Run(ctx context.Context, c load.Config, pkg *load.Package, o testrun.Options) (*Report, error) {
	p, err := instrument.New(pkg)
	if err != nil {
		return nil, err
	}
	r := new(Report)
	for _, f := range pkg.Funcs {
		if file := p.FileOf(f.Decl.Pos()); file != nil && f.Decl.Body != nil && !ast.IsGenerated(file.Syntax) {
			r.Statements = append(r.Statements, watch(p, f)...)
		}
	}
	if r.Statements == nil {
		return r, nil
	}
	reached, notes, err := testrun.Reached(ctx, c, p, o)
	if err != nil {
		return nil, err
	}
	r.Statements, r.Notes = slices.DeleteFunc(r.Statements, func(s Statement) bool { return s.site.Dropped != "" }), notes
	for i, s := range r.Statements {
		r.Statements[i].Reached = reached[s.site.ID]
	}
	return r, nil
}

// watch puts a site before each run of statements in f that has one way in and one way out.
func watch(p *instrument.Package, f *load.Func) (all []Statement) {
	add := func(s ast.Stmt, site *instrument.Site) {
		all = append(all, Statement{Func: f, First: p.Position(s.Pos()).Line, Last: p.Position(headOf(s)).Line, site: site})
	}
	for n := range ast.Preorder(f.Decl.Body) {
		if outer, ok := n.(*ast.IfStmt); ok {
			if s, ok := outer.Else.(*ast.IfStmt); ok {
				site := p.NewSite(s)
				site.Wrap(s, "{"+testrun.At(site)+";", "}")
				add(s, site)
			}
		}
		var site *instrument.Site
		for _, s := range statementsOf(n) {
			if labelled, ok := s.(*ast.LabeledStmt); ok {
				// A goto must pass the site, but the label of a loop or a switch must stay on it.
				if site = nil; headOf(labelled.Stmt) == labelled.Stmt.End() {
					s = labelled.Stmt
				}
			}
			if _, empty := s.(*ast.EmptyStmt); empty {
				continue
			}
			if site == nil {
				site = p.NewSite(s)
				site.Insert(s.Pos(), testrun.At(site)+";")
			}
			add(s, site)
			if _, jumps := s.(*ast.BranchStmt); jumps || headOf(s) != s.End() {
				site = nil
			}
		}
	}
	return all
}

// statementsOf returns the statements that stand directly in a block or a clause.
func statementsOf(n ast.Node) []ast.Stmt {
	switch n := n.(type) {
	case *ast.CaseClause:
		return n.Body
	case *ast.CommClause:
		return n.Body
	case *ast.BlockStmt:
		return slices.DeleteFunc(slices.Clone(n.List), func(s ast.Stmt) bool {
			_, isCase := s.(*ast.CaseClause)
			_, isComm := s.(*ast.CommClause)
			return isCase || isComm
		})
	}
	return nil
}

// headOf returns where the first block within s begins, or else the end of s.
func headOf(s ast.Stmt) token.Pos {
	for n := range ast.Preorder(s) {
		if block, ok := n.(*ast.BlockStmt); ok {
			return block.Lbrace
		}
	}
	return s.End()
}
