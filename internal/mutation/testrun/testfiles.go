package testrun

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/metamorph-go/metamorph/internal/source/instrument"
	"github.com/metamorph-go/metamorph/internal/source/load"
)

// TestFiles returns the test files in dir, whatever their build constraints, with names resolved
// within each. One that does not parse has the syntax that does; the build will report it.
func TestFiles(dir string) ([]*instrument.File, error) {
	paths, err := load.TestFiles(dir)
	if err != nil {
		return nil, err
	}
	var files []*instrument.File
	for _, path := range paths {
		f := &instrument.File{Path: path}
		if f.Text, err = os.ReadFile(f.Path); err != nil {
			return nil, err
		}
		f.Syntax, _ = parser.ParseFile(token.NewFileSet(), f.Path, f.Text, 0)
		files = append(files, f)
	}
	return files, nil
}

// hooked returns the text of a test file in which each test says when it begins and, if the switch says
// so, t.Error ends it as t.Fatal does. A test that has failed can tell no more, and may have long to run.
// It returns nil if there is nothing to change.
func hooked(f *instrument.File, switchPath string) ([]byte, error) {
	var edits []instrument.Edit
	insert := func(pos token.Pos, text string) {
		edits = append(edits, instrument.Edit{Start: f.Offset(pos), End: f.Offset(pos), Text: text})
	}
	for _, decl := range f.Syntax.Decls {
		if fn, ok := decl.(*ast.FuncDecl); ok && isTest(fn) {
			insert(fn.Body.Lbrace+1, SwitchName+".Begin();")
		}
	}
	for c := range inspector.New([]*ast.File{f.Syntax}).Root().Preorder((*ast.ExprStmt)(nil)) {
		kind, _ := c.ParentEdge()
		t := receiver(c.Node().(*ast.ExprStmt).X, "Error", "Errorf", "Fail")
		if (kind == edge.BlockStmt_List || kind == edge.CaseClause_Body) && isOwnT(t, c) {
			insert(c.Node().End(), fmt.Sprintf("; if %s.FailFast { %s.FailNow() }", SwitchName, t.Name))
		}
	}
	if edits == nil {
		return nil, nil
	}
	insert(f.Syntax.Name.End(), fmt.Sprintf("; import %s %q", SwitchName, switchPath))
	return instrument.Apply(f.Text, edits...)
}

// testName matches the names that go test runs, unless it is to run benchmarks.
var testName = regexp.MustCompile(`^(Test|Example|Fuzz)(\P{Ll}|$)`)

func isTest(f *ast.FuncDecl) bool {
	return f.Recv == nil && f.Body != nil && f.Name.Name != testMain && testName.MatchString(f.Name.Name)
}

// receiver returns x, if n is a call of one of these methods of x.
func receiver(n ast.Node, methods ...string) *ast.Ident {
	if call, ok := n.(*ast.CallExpr); ok {
		if method, ok := call.Fun.(*ast.SelectorExpr); ok && slices.Contains(methods, method.Sel.Name) {
			x, _ := method.X.(*ast.Ident)
			return x
		}
	}
	return nil
}

// isOwnT reports whether the function around c is a test or a subtest, and t is its *testing.T.
// Any other function might run in another goroutine, where FailNow must not be called.
func isOwnT(t *ast.Ident, c inspector.Cursor) bool {
	if t == nil || t.Obj == nil {
		return false
	}
	isParameter := func(f *ast.FuncType) bool {
		if f.Params.NumFields() != 1 || t.Obj.Decl != f.Params.List[0] {
			return false
		}
		return types.ExprString(f.Params.List[0].Type) == "*testing.T"
	}
	for around := range c.Enclosing() {
		switch f := around.Node().(type) {
		case *ast.FuncDecl:
			return f.Recv == nil && strings.HasPrefix(f.Name.Name, "Test") && isParameter(f.Type)
		case *ast.FuncLit:
			return receiver(around.Parent().Node(), "Run") != nil && isParameter(f.Type)
		}
	}
	return false
}
