package mutate

import (
	"context"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/metamorph-go/metamorph/internal/instrument"
)

// keepValid returns the mutants that type-check, with their spare text if they need it.
//
// To check the package again for each would take longer than to run its tests.
// So many mutated declarations, all named _, are checked beside one another.
func keepValid(ctx context.Context, p *instrument.Package, mutants []*Mutant) ([]*Mutant, error) {
	v := validator{p, importSpans(p), map[*ast.BlockStmt][]ast.Stmt{}}
	for _, file := range p.Syntax {
		for _, decl := range file.Decls {
			if f, ok := decl.(*ast.FuncDecl); ok {
				v.skeletons[f.Body] = skeleton(p.TypesInfo, f.Body)
			}
		}
	}
	bad, err := v.invalid(ctx, mutants)
	if err != nil {
		return nil, err
	}
	var again []*Mutant
	for _, m := range mutants {
		if bad[m] && m.change.spare != "" {
			m.Text, bad[m] = m.change.spare, false
			again = append(again, m)
		}
	}
	stillBad, err := v.invalid(ctx, again)
	return slices.DeleteFunc(slices.Clone(mutants), func(m *Mutant) bool { return bad[m] || stillBad[m] }), err
}

type validator struct {
	pkg       *instrument.Package
	imports   map[*instrument.File]map[*types.Package][2]*ast.Ident // the first and last use of each
	skeletons map[*ast.BlockStmt][]ast.Stmt
}

func importSpans(p *instrument.Package) map[*instrument.File]map[*types.Package][2]*ast.Ident {
	all := map[*instrument.File]map[*types.Package][2]*ast.Ident{}
	for _, f := range p.Files {
		all[f] = map[*types.Package][2]*ast.Ident{}
		for n := range ast.Preorder(f.Syntax) {
			name, _ := n.(*ast.Ident)
			if obj := p.TypesInfo.Uses[name]; obj != nil && obj.Pkg() != nil && obj.Pkg() != p.Types && obj.Parent() == obj.Pkg().Scope() {
				span := all[f][obj.Pkg()]
				if span[1] = name; span[0] == nil {
					span[0] = name
				}
				all[f][obj.Pkg()] = span
			}
		}
	}
	return all
}

func (v validator) orphansImport(m *Mutant) bool {
	for _, span := range v.imports[m.File] {
		if m.change.start <= span[0].Pos() && span[1].End() <= m.change.end && !strings.Contains(m.Text, span[0].Name) {
			return true
		}
	}
	return false
}

func (v validator) invalid(ctx context.Context, mutants []*Mutant) (map[*Mutant]bool, error) {
	const batchSize = 256
	var batches [][]*Mutant
	var local []*Mutant
	for _, m := range mutants {
		if v.standIn(m) == "" {
			batches = append(batches, []*Mutant{m})
		} else {
			local = append(local, m)
		}
	}
	batches = slices.AppendSeq(batches, slices.Chunk(local, batchSize))
	found := make([][]*Mutant, len(batches))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, batch := range batches {
		group.Go(func() error {
			if ctx.Err() == nil {
				found[i] = v.check(batch)
			}
			return ctx.Err()
		})
	}
	err := group.Wait()
	bad := map[*Mutant]bool{}
	for _, m := range slices.Concat(found...) {
		bad[m] = true
	}
	return bad, err
}

// standIn returns a declaration that type-checks if and only if the mutant does,
// or "" if the mutant can break other declarations.
func (v validator) standIn(m *Mutant) string {
	var outer ast.Node
	for c := range m.change.at.Enclosing((*ast.FuncDecl)(nil), (*ast.FuncLit)(nil)) {
		outer = c.Node()
	}
	switch f := outer.(type) {
	case *ast.FuncDecl:
		if f.Body == nil || m.change.start < f.Body.Pos() {
			return ""
		}
		name := int(f.Name.Pos() - f.Pos())
		text, short := m.onSkeleton(f, v.skeletons[f.Body])
		if !short {
			text = m.within(f)
		}
		return text[:name] + "_" + text[name+len(f.Name.Name):]
	case *ast.FuncLit:
		return "var _ = " + m.within(f)
	}
	if h, ok := m.change.at.host(); ok {
		return "var _ " + h.typeName + " = " + m.within(h.node)
	}
	return ""
}

// check returns the mutants of a batch that do not type-check.
func (v validator) check(batch []*Mutant) (bad []*Mutant) {
	fset := v.pkg.Fset
	parse := func(text string) *ast.File {
		file, err := parser.ParseFile(fset, "", text, parser.SkipObjectResolution)
		if err != nil {
			return nil
		}
		return file
	}
	if m := batch[0]; v.standIn(m) == "" {
		files := slices.Clone(v.pkg.Syntax)
		file := parse(string(m.File.Text[:m.Start]) + m.Text + string(m.File.Text[m.End:]))
		if files[slices.Index(files, m.File.Syntax)] = file; file == nil || v.pkg.TypeErrors(files, nil) != nil {
			return batch
		}
		return nil
	}
	files := make([]*ast.File, len(v.pkg.Syntax))
	for i, file := range v.pkg.Syntax {
		files[i] = withoutBodies(file)
	}
	owner := map[*token.File]*Mutant{}
	for _, m := range batch {
		standIn := parse("package p;" + v.standIn(m))
		if standIn == nil || v.orphansImport(m) {
			bad = append(bad, m)
			continue
		}
		owner[fset.File(standIn.Pos())] = m
		file := files[slices.Index(v.pkg.Syntax, m.File.Syntax)]
		file.Decls = append(file.Decls, standIn.Decls...)
	}
	for _, problem := range v.pkg.TypeErrors(files, nil) {
		if m := owner[fset.File(problem.Pos)]; m != nil {
			bad = append(bad, m)
		}
	}
	for file := range owner {
		fset.RemoveFile(file)
	}
	return bad
}

// withoutBodies returns a copy of file in which the body of each function is "for {}".
func withoutBodies(file *ast.File) *ast.File {
	light := *file
	light.Decls = slices.Clone(file.Decls)
	for i, decl := range light.Decls {
		if f, ok := decl.(*ast.FuncDecl); ok && f.Body != nil {
			head, body := *f, *f.Body
			body.List = []ast.Stmt{&ast.ForStmt{For: body.Lbrace, Body: &ast.BlockStmt{Lbrace: body.Lbrace, Rbrace: body.Rbrace}}}
			head.Body = &body
			light.Decls[i] = &head
		}
	}
	return &light
}
