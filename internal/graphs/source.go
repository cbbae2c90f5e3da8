package graphs

import (
	"go/ast"
	"go/parser"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"
	"golang.org/x/tools/go/packages"
)

// A source is the syntax of a package, and the names that it mentions.
type source struct {
	files    []*ast.File
	mentions map[string]bool
}

// read parses an imported package, and empties the functions that no importer
// can reach, going by names alone. Of a BLAS in four precisions, that leaves one.
func (m *imports) read(p *packages.Package) *source {
	files := m.parse(p)
	if files == nil {
		return nil
	}
	var importers []*source
	seen := map[string]bool{}
	for above := slices.Clone(m.importers[p.PkgPath]); len(above) > 0; above = above[1:] { // methods are called without an import
		if path := above[0]; !seen[path] {
			seen[path], above = true, append(above, m.importers[path]...)
			if src := m.sources[path](); src != nil {
				importers = append(importers, src)
			}
		}
	}
	src := &source{files, map[string]bool{"init": true}}
	var unreached []*ast.FuncDecl
	for _, file := range files {
		for _, decl := range file.Decls {
			if fn, ok := decl.(*ast.FuncDecl); ok && fn.Body != nil {
				unreached = append(unreached, fn)
			} else {
				src.note(decl)
			}
		}
	}
	for before := -1; before != len(unreached); {
		before = len(unreached)
		unreached = slices.DeleteFunc(unreached, func(fn *ast.FuncDecl) bool {
			name := fn.Name.Name
			reached := src.mentions[name] || slices.ContainsFunc(importers, func(s *source) bool { return s.mentions[name] })
			if reached {
				src.note(fn.Body)
			}
			return reached
		})
	}
	for _, fn := range unreached {
		fn.Body.List = []ast.Stmt{&ast.ForStmt{For: fn.Body.Lbrace, Body: &ast.BlockStmt{Lbrace: fn.Body.Lbrace, Rbrace: fn.Body.Rbrace}}}
	}
	return src
}

// note records the names in some code. Those of interface methods are not uses.
func (s *source) note(code ast.Node) {
	ast.Inspect(code, func(n ast.Node) bool {
		if id, ok := n.(*ast.Ident); ok {
			s.mentions[id.Name] = true
		}
		_, declares := n.(*ast.InterfaceType)
		return !declares
	})
}

// parse returns nil for a package of the standard library, or one that is too large.
func (m *imports) parse(p *packages.Package) []*ast.File {
	if p.Module == nil {
		return nil
	}
	var size int64
	for _, file := range p.GoFiles {
		if info, err := os.Stat(file); err == nil {
			size += info.Size()
		}
	}
	if size > maxSource {
		return nil
	}
	names := slices.Concat(p.GoFiles, p.IgnoredFiles)
	files := make([]*ast.File, len(names))
	var group errgroup.Group
	for i, name := range names {
		if !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") {
			continue
		}
		group.Go(func() error {
			match, err := m.context.MatchFile(filepath.Split(name))
			if match {
				files[i], err = parser.ParseFile(m.fset, name, nil, parser.SkipObjectResolution)
			}
			return err
		})
	}
	if group.Wait() != nil {
		return nil
	}
	return slices.DeleteFunc(files, func(f *ast.File) bool { return f == nil })
}
