package digest

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"hash"
	"regexp"
	"slices"

	"golang.org/x/tools/go/packages"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/metamorph-go/metamorph/internal/source/effects"
	"github.com/metamorph-go/metamorph/internal/source/load"
)

// An Index has the declarations of one package and of all that it imports. It is for one goroutine at a time.
type Index struct {
	pkg     *load.Package
	graph   *effects.Analysis
	nodes   map[types.Object]*node
	byName  map[string][]types.Object // those that code in pkg can name
	named   map[string][]types.Object // by a text that names them
	sources map[string][]byte
	others  map[*packages.Package]string
	visit   int // counts the walks
}

// A node is a function, a type or a variable. One of the standard library has no declaration.
type node struct {
	object types.Object
	declaration
	sum      Sum
	mentions []*node
	ready    bool // sum and mentions are set
	visited  int
}

type declaration struct {
	pkg    *packages.Package
	file   *ast.File
	syntax ast.Node          // a FuncDecl, TypeSpec or ValueSpec
	doc    *ast.CommentGroup // of the function, or of the group around the specification
}

// A Sum stands for a set of declarations.
type Sum struct {
	Text   [4]uint64 // what they say
	Places [4]uint64 // where they stand
	// Environment is set if they may read an environment variable.
	Environment bool
}

// add does not depend on the order of the declarations.
func (s *Sum) add(t Sum) {
	for i := range s.Text {
		s.Text[i], s.Places[i] = s.Text[i]+t.Text[i], s.Places[i]+t.Places[i]
	}
	s.Environment = s.Environment || t.Environment
}

// NewIndex returns the index of a package that was loaded with its dependencies, given its analysis.
func NewIndex(pkg *load.Package, graph *effects.Analysis) *Index {
	x := &Index{
		pkg: pkg, graph: graph, nodes: map[types.Object]*node{}, byName: map[string][]types.Object{},
		named: map[string][]types.Object{}, sources: map[string][]byte{}, others: map[*packages.Package]string{},
	}
	for p := range packages.Postorder([]*packages.Package{pkg.Package}) {
		for _, file := range p.Syntax {
			for _, decl := range file.Decls {
				x.declare(p, file, decl)
			}
		}
	}
	return x
}

func (x *Index) declare(p *packages.Package, file *ast.File, decl ast.Decl) {
	add := func(name *ast.Ident, syntax ast.Node, doc *ast.CommentGroup) {
		obj := p.TypesInfo.Defs[name]
		x.nodes[obj] = &node{object: obj, declaration: declaration{p, file, syntax, doc}}
		if p == x.pkg.Package || name.IsExported() {
			x.byName[name.Name] = append(x.byName[name.Name], obj)
		}
	}
	switch decl := decl.(type) {
	case *ast.FuncDecl:
		add(decl.Name, decl, decl.Doc)
	case *ast.GenDecl:
		for _, spec := range decl.Specs {
			switch spec := spec.(type) {
			case *ast.TypeSpec:
				add(spec.Name, spec, decl.Doc)
			case *ast.ValueSpec:
				for _, name := range spec.Names {
					add(name, spec, decl.Doc)
				}
			}
		}
	}
}

var identifier = regexp.MustCompile(`[\pL_][\pL\pN_]*`)

// Named returns all that some generated source may mean by its identifiers.
func (x *Index) Named(source string) []types.Object {
	objects, known := x.named[source]
	if !known {
		for _, name := range slices.Compact(slices.Sorted(slices.Values(identifier.FindAllString(source, -1)))) {
			objects = append(objects, x.byName[name]...)
		}
		x.named[source] = objects
	}
	return objects
}

// Reach sums up some declarations, and all that they can call or read.
func (x *Index) Reach(roots []types.Object) (sum Sum) {
	x.visit++
	var waiting []*node
	push := func(n *node) {
		if n.visited != x.visit {
			n.visited, waiting = x.visit, append(waiting, n)
		}
	}
	for _, obj := range roots {
		push(x.node(obj))
	}
	for len(waiting) > 0 {
		n := waiting[len(waiting)-1]
		waiting = waiting[:len(waiting)-1]
		x.read(n)
		sum.add(n.sum)
		for _, next := range n.mentions {
			push(next)
		}
	}
	return sum
}

func (x *Index) node(obj types.Object) *node {
	if x.nodes[obj] == nil {
		x.nodes[obj] = &node{object: obj}
	}
	return x.nodes[obj]
}

func (x *Index) read(n *node) {
	if n.ready {
		return
	}
	n.ready = true
	for _, obj := range x.graph.Mentions(n.object) {
		n.mentions = append(n.mentions, x.node(obj))
	}
	if n.syntax == nil {
		n.sum.Environment = effects.ReadsEnvironment(n.object)
		return
	}
	h := sha256.New()
	x.write(h, n)
	n.sum.Text = words(h)
	fmt.Fprintln(h, n.pkg.Fset.PositionFor(n.syntax.Pos(), false))
	n.sum.Places = words(h)
}

func words(h hash.Hash) (w [4]uint64) {
	_, _ = binary.Decode(h.Sum(nil), binary.LittleEndian, &w) // the sizes agree
	return w
}

// write writes the text of a declaration, and all that gives that text its meaning but is no node.
func (x *Index) write(h hash.Hash, n *node) {
	info := n.pkg.TypesInfo
	fmt.Fprintln(h, n.pkg.PkgPath, n.object.Name(), info.FileVersions[n.file])
	for _, part := range []ast.Node{n.doc, n.syntax} {
		if part != (*ast.CommentGroup)(nil) {
			h.Write(x.text(n.pkg.Fset, part))
		}
	}
	for child := range ast.Preorder(n.syntax) {
		switch child := child.(type) {
		case *ast.Comment: // that of a specification lies outside it
			fmt.Fprintln(h, child.Text)
		case *ast.Ident:
			switch obj := info.Uses[child].(type) {
			case *types.Const:
				fmt.Fprintln(h, obj.Type(), obj.Val().ExactString())
			case *types.Func, *types.TypeName, *types.Var: // an import may have come to mean another package
				if obj.Pkg() != nil && obj.Pkg() != n.pkg.Types {
					fmt.Fprintln(h, obj.Pkg().Path())
				}
			}
		}
	}
	switch obj := n.object.(type) {
	case *types.Const:
		fmt.Fprintln(h, obj.Type(), obj.Val().ExactString())
	case *types.TypeName: // a type assertion depends on its methods, even if none is called
		for _, m := range typeutil.IntuitiveMethodSet(obj.Type(), nil) {
			fmt.Fprintln(h, m.Obj())
		}
	case *types.Var:
		fmt.Fprintln(h, x.otherFiles(n.pkg))
	case *types.Func:
		if n.syntax.(*ast.FuncDecl).Body == nil {
			fmt.Fprintln(h, x.otherFiles(n.pkg))
		}
	}
}

func (x *Index) text(fset *token.FileSet, n ast.Node) []byte {
	file := fset.File(n.Pos())
	source, known := x.sources[file.Name()]
	if !known {
		source, _ = x.pkg.Overlay.ReadFile(file.Name())
		x.sources[file.Name()] = source
	}
	if len(source) != file.Size() { // it was edited a moment ago, and the sum of its package shows that
		return source
	}
	return source[file.Offset(n.Pos()):file.Offset(n.End())]
}

// otherFiles sums up the assembly of a package, the Go that stands in for that, and the files that it embeds.
func (x *Index) otherFiles(p *packages.Package) string {
	if x.others[p] == "" {
		x.others[p] = Files(slices.Concat(p.OtherFiles, p.IgnoredFiles, p.EmbedFiles)...)
	}
	return x.others[p]
}
