package mutate

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/metamorph-go/metamorph/internal/gofile"
	"github.com/metamorph-go/metamorph/internal/instrument"
)

// constantCopies switches a declared constant at each of its uses, which spares a build.
// That needs a value written in literals alone, and every use to be in sight and in a host.
func (s *schema) constantCopies(m *Mutant) ([]mutatedCopy, bool) {
	obj, text := s.mutatedConstant(m)
	if obj == nil || obj.Parent() == s.pkg.Types.Scope() && (obj.Exported() || s.testNames()[obj.Name()] || len(s.pkg.Files) < len(s.pkg.Syntax)) {
		return nil, false
	}
	var hosts []host
	for _, use := range s.uses()[obj] {
		h, ok := place{use, s.pkg, s.pkg.FileOf(use.Node().Pos())}.host()
		if basic, _ := obj.Type().(*types.Basic); !ok || (basic == nil || basic.Info()&types.IsUntyped == 0) && s.pkg.TypeName(obj.Type(), use.Node().Pos()) == "" {
			return nil, false
		}
		if !slices.Contains(hosts, h) {
			hosts = append(hosts, h)
		}
	}
	var copies []mutatedCopy
	for _, h := range hosts {
		var edits []instrument.Edit
		for _, use := range s.uses()[obj] {
			if n := use.Node(); h.node.Pos() <= n.Pos() && n.End() <= h.node.End() {
				edits = append(edits, instrument.Edit{Start: int(n.Pos() - h.node.Pos()), End: int(n.End() - h.node.Pos()), Text: s.pkg.TypeName(obj.Type(), n.Pos()) + "(" + text + ")"})
			}
		}
		mutated, _ := instrument.Apply([]byte(s.pkg.FileOf(h.node.Pos()).Source(h.node)), edits...) // names do not overlap
		copies = append(copies, mutatedCopy{h, string(mutated)})
	}
	return copies, true
}

// mutatedConstant returns the one constant that m changes, and its new value.
func (s *schema) mutatedConstant(m *Mutant) (types.Object, string) {
	for c := range m.change.at.Enclosing() {
		kind, i := c.ParentEdge()
		if kind != edge.ValueSpec_Values || !isConstDecl(c.Parent().Parent().Node()) {
			continue
		}
		if next, ok := c.Parent().NextSibling(); ok {
			if spec, ok := next.Node().(*ast.ValueSpec); ok && spec.Values == nil { // it repeats this value
				break
			}
		}
		if text := m.within(c.Node()); len(gofile.Identifiers(text)) == 0 {
			return s.pkg.TypesInfo.Defs[c.Parent().Node().(*ast.ValueSpec).Names[i]], text
		}
	}
	return nil, ""
}

func (s *schema) findUses() map[types.Object][]inspector.Cursor {
	uses := map[types.Object][]inspector.Cursor{}
	for c := range inspector.New(s.pkg.Syntax).Root().Preorder((*ast.Ident)(nil)) {
		if obj, ok := s.pkg.TypesInfo.Uses[c.Node().(*ast.Ident)].(*types.Const); ok && s.pkg.FileOf(c.Node().Pos()) != nil {
			uses[obj] = append(uses[obj], c)
		}
	}
	return uses
}

// findTestNames returns the names that the package's internal tests use and do not declare.
func (s *schema) findTestNames() map[string]bool {
	names := map[string]bool{}
	entries, _ := os.ReadDir(s.pkg.Dir) // the build reports what cannot be read
	for _, entry := range entries {
		if !strings.HasSuffix(entry.Name(), "_test.go") {
			continue
		}
		file, _ := parser.ParseFile(token.NewFileSet(), filepath.Join(s.pkg.Dir, entry.Name()), nil, 0)
		if file != nil && file.Name.Name == s.pkg.Name {
			for n := range ast.Preorder(file) {
				if name, ok := n.(*ast.Ident); ok && name.Obj == nil { // fields count too, which costs only a build
					names[name.Name] = true
				}
			}
		}
	}
	return names
}
