package change

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"go/version"
	"reflect"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/tools/go/ast/inspector"
	"golang.org/x/tools/go/packages"

	"github.com/metamorph-go/metamorph/internal/source/load"
)

// A fingerprint is the same for two declarations that have one name and say the same.
type fingerprint [sha256.Size]byte

// A declaration is that of a function, a type, or the variables of one specification.
// Constants need none, since whatever uses one has its value in its fingerprint.
type declaration struct {
	syntax      ast.Node
	object      types.Object // the first that it declares
	fingerprint fingerprint
}

// declarations returns those of a program and of all that it imports, but for the standard library.
func (s *Set) declarations(prog *load.Program) []declaration {
	var all []declaration
	var text bytes.Buffer
	for pkg := range packages.Postorder(prog.Roots()) {
		assembly := sync.OnceValue(func() string { return contents(prog.Config.Overlay, pkg.OtherFiles, assemblyComment) })
		add := func(c inspector.Cursor, name *ast.Ident, file *ast.File) {
			text.Reset()
			p := printer{out: &text, set: s, pkg: pkg, overlay: prog.Config.Overlay, assembly: assembly, file: file, locals: map[token.Pos]int{}}
			p.print(s.path(pkg.Types))
			p.tree(c)
			all = append(all, declaration{c.Node(), pkg.TypesInfo.Defs[name], sha256.Sum256(text.Bytes())})
		}
		for c := range inspector.New(pkg.Syntax).Root().Children() {
			file := c.Node().(*ast.File)
			c.Inspect([]ast.Node{(*ast.FuncDecl)(nil), (*ast.TypeSpec)(nil), (*ast.ValueSpec)(nil)}, func(c inspector.Cursor) bool {
				switch n := c.Node().(type) {
				case *ast.FuncDecl:
					add(c, n.Name, file)
				case *ast.TypeSpec:
					add(c, n.Name, file)
				case *ast.ValueSpec:
					if c.Parent().Node().(*ast.GenDecl).Tok == token.VAR {
						add(c, n.Names[0], file)
					}
				}
				return false
			})
		}
	}
	return all
}

// A printer writes all of a declaration that bears on its behaviour.
type printer struct {
	out      *bytes.Buffer
	set      *Set
	omit     func(inspector.Cursor) bool // it may be nil
	pkg      *packages.Package
	overlay  *load.Overlay
	assembly func() string // the digest of all that the package has
	file     *ast.File
	locals   map[token.Pos]int // numbered in the order of their appearance; if this is nil, they go by name
}

func (p printer) print(words ...any) { fmt.Fprintln(p.out, words...) }

// word is like print, but quick enough for each node of a large program.
func (p printer) word(s string) {
	p.out.WriteString(s)
	p.out.WriteByte('\n')
}

func (p printer) tree(c inspector.Cursor) {
	p.word("(")
	if e, _ := c.Node().(ast.Expr); p.pkg.TypesInfo.Types[e].Value != nil {
		constant := p.pkg.TypesInfo.Types[e]
		p.word(types.TypeString(constant.Type, p.set.path))
		p.word(constant.Value.ExactString())
	} else {
		p.node(c)
		for child := range c.Children() {
			if _, comment := child.Node().(*ast.CommentGroup); !comment && (p.omit == nil || !p.omit(child)) {
				role, _ := child.ParentEdge()
				p.out.WriteByte(byte(role))
				p.tree(child)
			}
		}
	}
	p.word(")")
}

// node writes what a node holds beside its children.
func (p printer) node(c inspector.Cursor) {
	switch n := c.Node().(type) {
	case *ast.Ident:
		p.identifier(n)
	case *ast.BasicLit:
		p.print(n.Value)
	case *ast.UnaryExpr:
		p.print(n.Op)
	case *ast.BinaryExpr:
		p.print(n.Op)
	case *ast.AssignStmt:
		p.print(n.Tok)
	case *ast.IncDecStmt:
		p.print(n.Tok)
	case *ast.BranchStmt:
		p.print(n.Tok)
	case *ast.CallExpr:
		p.print(n.Ellipsis.IsValid())
	case *ast.ChanType:
		p.print(n.Dir)
	case *ast.TypeSpec:
		p.print(n.Assign.IsValid())
	case *ast.ForStmt, *ast.RangeStmt: // since Go 1.22, each turn has its own variables
		p.print(version.Compare(p.pkg.TypesInfo.FileVersions[p.file], "go1.22") < 0)
	case *ast.ValueSpec:
		if decl := c.Parent().Node().(*ast.GenDecl); directives(n.Doc, "//go:embed")+directives(decl.Doc, "//go:embed") != "" {
			p.print(contents(p.overlay, p.pkg.EmbedFiles, nil))
		}
	case *ast.FuncDecl:
		p.print(directives(n.Doc, "metamorph:"))
		if strings.HasPrefix(n.Name.Name, "_Cfunc_") { // its code may stand in a comment
			p.print(contents(p.overlay, p.pkg.GoFiles, nil), p.assembly())
		} else if n.Body == nil {
			p.print(p.assembly())
		}
	default:
		p.word(reflect.TypeOf(n).String())
	}
}

func (p printer) identifier(id *ast.Ident) {
	switch obj := p.pkg.TypesInfo.ObjectOf(id); {
	case p.locals == nil && (obj == nil || isLocal(obj)):
		p.print(id.Name)
	case obj == nil: // the variable of a type switch
		p.local(id.Pos())
	case isImport(obj): // the name that follows has the package's path
	case isLocal(obj):
		p.local(obj.Pos())
	default:
		p.word(p.set.fullName(obj))
	}
}

func (p printer) local(declared token.Pos) {
	if p.locals[declared] == 0 {
		p.locals[declared] = len(p.locals) + 1
	}
	p.word(strconv.Itoa(p.locals[declared]))
}

func isImport(obj types.Object) bool {
	_, ok := obj.(*types.PkgName)
	return ok
}

func isLocal(obj types.Object) bool {
	if v, ok := obj.(*types.Var); ok {
		return v.Kind() != types.PackageVar && v.Kind() != types.FieldVar
	}
	_, function := obj.(*types.Func)
	return !function && obj.Pkg() != nil && obj.Parent() != obj.Pkg().Scope()
}

var assemblyComment = regexp.MustCompile(`(\s|//.*|(?s:/\*.*?\*/))+`)

// contents sums up the contents of some files, less what omit matches.
func contents(overlay *load.Overlay, paths []string, omit *regexp.Regexp) string {
	h := sha256.New()
	for _, path := range paths {
		text, err := overlay.ReadFile(path)
		if omit != nil {
			text = omit.ReplaceAll(text, []byte(" "))
		}
		fmt.Fprintln(h, strings.TrimSpace(string(text)), err)
	}
	return string(h.Sum(nil))
}

// directives returns the lines of a comment that hold a marker.
func directives(doc *ast.CommentGroup, marker string) string {
	var lines strings.Builder
	if doc != nil {
		for _, c := range doc.List {
			if strings.Contains(c.Text, marker) {
				lines.WriteString(c.Text)
			}
		}
	}
	return lines.String()
}
