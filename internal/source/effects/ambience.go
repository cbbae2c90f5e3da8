package effects

import (
	"cmp"
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/metamorph-go/metamorph/internal/source/load"
)

// A Dependence is how a call is tied to its process, apart from its arguments. A test of it would be tied so too.
type Dependence struct {
	Reads    string // something that differs from run to run, in words
	Changes  string // a package's variable, in words
	WordSize bool   // it speaks of the size of an int
}

// An Ambience knows the dependences of the functions of one package.
type Ambience struct {
	pkg                   *load.Package
	funcs                 []*load.Func
	reads, changes, words map[types.Object]string
}

// AmbienceOf analyses a package, and those of its dependencies that were loaded with their syntax.
func AmbienceOf(pkg *load.Package) *Ambience {
	a := &Ambience{pkg: pkg, funcs: load.Declared(pkg), reads: map[types.Object]string{}, changes: map[types.Object]string{}, words: map[types.Object]string{}}
	g, w := newGraph([]*packages.Package{pkg.Package}), newWrites()
	var own []*packages.Package
	for p := range packages.Postorder([]*packages.Package{pkg.Package}) {
		if !g.standard[p.Types] && p.TypesInfo != nil {
			own = append(own, p)
			w.add(p)
		}
	}
	for _, p := range own {
		for _, file := range p.Syntax {
			ast.Inspect(file, func(n ast.Node) bool {
				switch n := n.(type) {
				case *ast.FuncDecl:
					fn := p.TypesInfo.Defs[n.Name].(*types.Func)
					if a.scan(g, p, fn, n); w.variable(fn) != "" {
						g.spread(a.changes, fn, w.variable(fn))
					}
				case *ast.ValueSpec:
					for _, name := range n.Names {
						if v, ok := p.TypesInfo.Defs[name].(*types.Var); ok {
							a.scan(g, p, v, n)
						}
					}
				default:
					return true
				}
				return false
			})
		}
	}
	return a
}

// scan marks obj, and what leads to it, with what its syntax mentions.
func (a *Ambience) scan(g *graph, p *packages.Package, obj types.Object, syntax ast.Node) {
	zoned := map[ast.Expr]bool{} // the function of a call whose result is moved to a zone at once
	for n := range ast.Preorder(syntax) {
		s, ok := n.(*ast.SelectorExpr)
		if !ok {
			continue
		}
		if call, ok := s.X.(*ast.CallExpr); ok && (s.Sel.Name == "UTC" || s.Sel.Name == "In") {
			zoned[call.Fun] = true
		}
		used := p.TypesInfo.Uses[s.Sel]
		if used == nil || used.Pkg() == nil {
			continue
		}
		name := used.Name()
		if fn, ok := used.(*types.Func); ok {
			name = load.ShortName(fn)
		}
		path := strings.TrimSuffix(used.Pkg().Path(), "/v2")
		_, isFunc := used.(*types.Func)
		switch what := ambient[path+"."+name]; {
		case what == wordSize && p == a.pkg.Package: // others use it to work alike at either size
			g.spread(a.words, obj, what)
		case what == wordSize, what == timeZone && zoned[s]:
		case what != "":
			g.spread(a.reads, obj, what)
		case strings.HasSuffix(path, "/rand") && isFunc && !strings.Contains(name, ".") && !strings.HasPrefix(name, "New") && !drawsFromArgument(obj):
			g.spread(a.reads, obj, "random numbers")
		}
	}
}

// drawsFromArgument reports whether a function has a source of random numbers at hand, so that the shared one is only its fallback.
func drawsFromArgument(obj types.Object) bool {
	fn, ok := obj.(*types.Func)
	return ok && slices.ContainsFunc(load.Inputs(fn.Signature()), func(v *types.Var) bool {
		if named := load.Named(v.Type()); named != nil {
			return strings.Contains(named.String()+named.Underlying().String(), "/rand")
		}
		return false
	})
}

const wordSize, timeZone, environment = "the size of an int", "the time zone", "the environment"

var ambient = table(map[string]string{
	"the clock":      `time.Now time.Since time.Until`,
	timeZone:         `time.Local time.Time.Local time.Unix time.UnixMilli time.UnixMicro`,
	environment:      `os.Getenv os.LookupEnv os.Getpid`,
	"random numbers": `hash/maphash.MakeSeed crypto/rand.Reader`,
	wordSize: `math.MaxInt math.MinInt math.MaxUint strconv.IntSize unsafe.Sizeof math/bits.UintSize math/bits.LeadingZeros
		math/bits.TrailingZeros math/bits.Reverse math/bits.ReverseBytes math/bits.RotateLeft math/bits.OnesCount math/bits.Add math/bits.Sub math/bits.Mul math/bits.Div`,
})

// Of returns the dependence of a test of fn, which may be nil, that has the given identifiers and
// selectors, each as ".Name". It takes the test to call every function of the package that it names.
func (a *Ambience) Of(fn *load.Func, selectors, identifiers map[string]bool) (d Dependence) {
	for _, f := range a.funcs {
		named := identifiers[f.Short] && !selectors["."+f.Short]
		if recv := f.Obj.Signature().Recv(); recv != nil && fn != nil && selectors["."+f.Obj.Name()] {
			named = f.Obj.Name() != fn.Obj.Name() && slices.ContainsFunc(load.Inputs(fn.Obj.Signature()), func(v *types.Var) bool { return load.Named(v.Type()) == load.Named(recv.Type()) })
		}
		if named || fn != nil && f.Obj == fn.Obj {
			d = Dependence{cmp.Or(d.Reads, a.reads[f.Obj]), cmp.Or(d.Changes, a.changes[f.Obj]), d.WordSize || a.words[f.Obj] != ""}
		}
	}
	return d
}
