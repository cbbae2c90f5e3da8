package cfg_test

import (
	"errors"
	"fmt"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"
	"golang.org/x/tools/go/ssa"
	"golang.org/x/tools/go/ssa/ssautil"

	"github.com/metamorph-go/metamorph/cfg"
)

var imports = importer.Default()

func compile(tb testing.TB, src string) *ssa.Package {
	tb.Helper()
	fset := token.NewFileSet()
	src = "package p\nimport (\"math\"; \"slices\")\nvar _, _ = math.Abs, slices.Max[[]int]\n" + src
	file, err := parser.ParseFile(fset, "p.go", src, 0)
	if err != nil {
		tb.Fatal(err)
	}
	pkg, _, err := ssautil.BuildPackage(&types.Config{Importer: imports}, fset, types.NewPackage("p", ""), []*ast.File{file}, 0)
	if err != nil {
		tb.Fatal(err)
	}
	return pkg
}

// graphOf returns the checked graph of the function F in src.
func graphOf(tb testing.TB, src string) *cfg.Graph {
	tb.Helper()
	g, err := cfg.FromSSA(compile(tb, src).Func("F"))
	if err == nil {
		err = g.Check()
	}
	if err != nil {
		tb.Fatal(err)
	}
	return g
}

// shape is all of a graph but its names and positions.
func shape(g *cfg.Graph) string {
	var b strings.Builder
	next := g.Successors()
	for i, n := range g.Nodes {
		fmt.Fprintln(&b, i, n.Op, n.Detail, n.Args, next[i])
	}
	return b.String()
}

func ops(g *cfg.Graph) string {
	var list []string
	for _, n := range g.Nodes {
		list = append(list, n.Op)
	}
	return strings.Join(list, " ")
}

func TestLoopFormsGiveOneGraph(t *testing.T) {
	// Each form binds i and E, the element.
	forms := []struct{ head, elem string }{
		{"for i := 0; i < len(x); i++", "x[i]"},
		{"for i := range x", "x[i]"},
		{"for i := range len(x)", "x[i]"},
		{"for i, v := range x", "v"},
		{"for i, v := range slices.All(x)", "v"},
	}
	for name, body := range map[string]string{
		"sum":      "s += E",
		"squares":  "s += E * E",
		"dot":      "s += E * y[i]",
		"max":      "if E > s { s = E }",
		"continue": "if E < 0 { continue }; s += math.Sqrt(E)",
		"break":    "if E < 0 { break }; s += E",
		"return":   "if E < 0 { return -1 }; s += E",
		"store":    "y[i] = E + s",
		"nested":   "s += E; for j := range len(y) { s *= y[j] }",
	} {
		t.Run(name, func(t *testing.T) {
			var want string
			for _, form := range forms {
				loop := form.head + " { _ = i; " + strings.ReplaceAll(body, "E", form.elem) + " }"
				got := shape(graphOf(t, "func F(x, y []float64) float64 { s := 0.0; "+loop+"; return s }"))
				if want == "" {
					want = got
				} else if got != want {
					t.Errorf("%s gives\n%s\nwant\n%s", loop, got, want)
				}
			}
		})
	}
}

func TestOperations(t *testing.T) {
	for src, want := range map[string]string{
		"func F(a, b float64) float64 { return math.Abs(a - b) }":                                     "start param param sub call:float return exit",
		"func F(v [2]float64) [2]float64 { return [2]float64{v[1], -v[0]} }":                          "start param new load store load neg store return exit",
		"func F[T ~int | ~float64](a T) T { return max(a, 0) }":                                       "start param call:float return exit",
		"type M struct{ in struct{ d []int } }; func F(m *M, i int) { m.in.d[i] = 1 }":                "start param param field store return exit",
		"func F(k float64) func(float64) float64 { return func(x float64) float64 { return k * x } }": "start param new setfield closure return exit",
		"func F(m map[int]float64) (s float64) { for _, v := range m { s += v }; return }":            "start param const next if add return exit",
		"func F(seq func(func(int) bool)) (n int) { for v := range seq { n += v }; return }":          "start param const next if add return exit",
		"func F(x int) { if x < 0 { panic(1) } }":                                                     "start param if-order panic return exit",
		"func F() { for {} }": "start goto",
	} {
		if got := ops(graphOf(t, src)); got != want {
			t.Errorf("%s\n got %s\nwant %s", src, got, want)
		}
	}
}

func TestLoopsHaveTheirOwnLine(t *testing.T) {
	for _, head := range []string{"i := 0; i < len(x); i++", "range x", "range len(x)", "range [3]int{}", "range m", "range slices.Values(x)"} {
		g := graphOf(t, "func F(x []float64, m map[int]int, s float64) float64 {\ns *= 2\nfor "+head+" {\nfor range x {\ns -= 3\n}\n}\nreturn s }")
		var tests, steps []int
		for _, n := range g.Nodes {
			if line := n.Pos.Line - g.Nodes[0].Pos.Line; n.Family == cfg.Branch {
				tests = append(tests, line)
			} else if n.Op == cfg.Add || n.Op == cfg.Next {
				steps = append(steps, line)
			}
		}
		if slices.Sort(steps); !slices.Equal(tests, []int{2, 3}) || !slices.Equal(steps, tests) {
			t.Errorf("for %s: tests on lines %v and steps on %v, want 2 and 3", head, tests, steps)
		}
	}
}

func TestNoBody(t *testing.T) {
	if _, err := cfg.FromSSA(compile(t, "func F(x int)").Func("F")); !errors.Is(err, cfg.ErrNoBody) {
		t.Errorf("got %v, want ErrNoBody", err)
	}
}

func TestLinker(t *testing.T) {
	pkg := compile(t, "func F(n int) int { return G(n) }; func G(n int) int { return F(n - 1) }")
	linker := cfg.Linker(func(fn *ssa.Function, _ *ssa.CallCommon) cfg.Callee {
		return func() *cfg.Graph { return &cfg.Graph{Name: fn.Name()} }
	})
	f, err := linker.FromSSA(pkg.Func("F"))
	if err != nil {
		t.Fatal(err)
	}
	if g := f.Nodes[2].Callee(); g.Name != "G" {
		t.Errorf("F calls %s, want G", g.Name)
	}
}

func longFunction(statements int) string {
	return "func F(x []float64) (s float64) {\n" + strings.Repeat("if x[0] > s { s += x[1] }\n", statements/2) + "return s }"
}

func TestDependencesGrowLinearly(t *testing.T) {
	if g := graphOf(t, longFunction(5000)); len(g.Data) > 20*len(g.Nodes) {
		t.Errorf("%d dependences for %d nodes", len(g.Data), len(g.Nodes))
	}
}

// The standard library has every construct of the language.
func TestStandardLibrary(t *testing.T) {
	pkgs, err := packages.Load(&packages.Config{Mode: packages.LoadSyntax}, "go/types", "slices", "maps", "math/big", "sync", "io")
	if err != nil {
		t.Fatal(err)
	}
	prog, _ := ssautil.Packages(pkgs, 0)
	prog.Build()
	for fn := range ssautil.AllFunctions(prog) {
		g, err := cfg.FromSSA(fn)
		if errors.Is(err, cfg.ErrNoBody) {
			continue
		}
		if err == nil {
			err = g.Check()
		}
		if err != nil {
			t.Error(err)
		} else if i := slices.IndexFunc(g.Nodes, func(n cfg.Node) bool { return n.Text == "" }); i >= 0 {
			t.Errorf("%s: node %d has no text", g.Name, i)
		}
	}
}
