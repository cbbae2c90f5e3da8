package graphs

import (
	"errors"
	gobuild "go/build"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"slices"
	"strings"
	"sync"

	"golang.org/x/tools/go/packages"
	"golang.org/x/tools/go/ssa"
	"golang.org/x/tools/go/ssa/ssautil"

	"github.com/metamorph-go/metamorph/internal/load"
)

// maxSource is the size of the largest imported package that is read. Larger
// ones, such as LAPACK, take long, and the analysis learns little from them.
const maxSource = 512 << 10

// portableTags select the Go twins of functions that are otherwise in assembly.
var portableTags = []string{"noasm", "purego"}

// An imports finds the bodies of called functions. It compiles each imported
// package by itself, against export data, when a call first leads there.
type imports struct {
	fset       *token.FileSet
	context    gobuild.Context
	listed     map[string]*packages.Package
	importers  map[string][]string
	sources    map[string]func() *source
	compiled   map[string]func() *ssa.Package // which returns nil if that fails
	fromSource bool
}

func newImports(prog *load.Program, program *ssa.Program) *imports {
	m := &imports{fset: prog.Fset, context: gobuild.Default, listed: map[string]*packages.Package{}, compiled: map[string]func() *ssa.Package{}}
	m.importers, m.sources = map[string][]string{}, map[string]func() *source{}
	m.fromSource = prog.Config.Dependencies
	m.context.BuildTags = append(strings.FieldsFunc(prog.Config.Tags, func(r rune) bool { return r == ',' || r == ' ' }), portableTags...)
	for p := range packages.Postorder(roots(prog)) {
		m.listed[p.PkgPath] = p
		m.sources[p.PkgPath] = sync.OnceValue(func() *source { return m.read(p) })
		for _, imported := range p.Imports {
			m.importers[imported.PkgPath] = append(m.importers[imported.PkgPath], p.PkgPath)
		}
		m.compiled[p.PkgPath] = sync.OnceValue(func() *ssa.Package { return m.compile(p) })
	}
	for _, p := range prog.Packages {
		m.compiled[p.PkgPath] = func() *ssa.Package { return program.Package(p.Types) }
		m.sources[p.PkgPath] = sync.OnceValue(func() *source {
			src := &source{mentions: map[string]bool{}}
			for _, file := range p.Syntax {
				src.note(file)
			}
			return src
		})
	}
	return m
}

// importer returns a new importer each time, since they are not safe for concurrent use.
func (m *imports) importer() types.Importer {
	if m.fromSource {
		return m
	}
	return importer.ForCompiler(m.fset, "gc", func(path string) (io.ReadCloser, error) {
		if m.listed[path] == nil {
			return nil, errNotListed
		}
		return os.Open(m.listed[path].ExportFile)
	})
}

var errNotListed = errors.New("not among the dependencies")

// Import serves a program that was loaded from source, and so has no export data.
func (m *imports) Import(path string) (*types.Package, error) {
	if m.listed[path] == nil {
		return nil, errNotListed
	}
	return m.listed[path].Types, nil
}

// target implements [cfg.Linker.Target].
func (m *imports) target(fn *ssa.Function, call *ssa.CallCommon) *ssa.Function {
	if fn == nil {
		return m.body(boundMethod(call))
	}
	if fn.Origin() != nil {
		fn = fn.Origin()
	}
	if obj, ok := fn.Object().(*types.Func); ok && len(fn.Blocks) == 0 {
		return m.body(obj)
	}
	return fn
}

// boundMethod resolves a call through a package-level interface variable, as
// BLAS wrappers make, to the method of the variable's initial value.
func boundMethod(call *ssa.CallCommon) *types.Func {
	load, ok := call.Value.(*ssa.UnOp)
	if !ok {
		return nil
	}
	global, ok := load.X.(*ssa.Global)
	if !ok {
		return nil
	}
	for _, block := range global.Pkg.Func("init").Blocks {
		for _, instr := range block.Instrs {
			if store, ok := instr.(*ssa.Store); ok && store.Addr == global {
				if value, ok := store.Val.(*ssa.MakeInterface); ok {
					obj, _, _ := types.LookupFieldOrMethod(value.X.Type(), true, call.Method.Pkg(), call.Method.Name())
					method, _ := obj.(*types.Func)
					return method
				}
			}
		}
	}
	return nil
}

func (m *imports) body(obj *types.Func) *ssa.Function {
	if obj == nil || obj.Pkg() == nil || m.compiled[obj.Pkg().Path()] == nil {
		return nil
	}
	if !slices.ContainsFunc(load.Inputs(obj.Signature()), func(v *types.Var) bool { return load.HoldsNumbers(v.Type()) }) {
		return nil
	}
	pkg := m.compiled[obj.Pkg().Path()]()
	if pkg == nil {
		return nil
	}
	receiver, name, isMethod := strings.Cut(load.ShortName(obj), ".")
	if !isMethod {
		return pkg.Func(receiver)
	}
	if typ := pkg.Type(receiver); typ != nil {
		found, _, _ := types.LookupFieldOrMethod(typ.Type(), true, pkg.Pkg, name)
		if method, ok := found.(*types.Func); ok {
			return pkg.Prog.FuncValue(method.Origin())
		}
	}
	return nil
}

// compile returns nil for a package that is not to be followed, or that does
// not compile this way. Calls into it are then judged by their types alone.
func (m *imports) compile(p *packages.Package) *ssa.Package {
	src := m.sources[p.PkgPath]()
	if src == nil {
		return nil
	}
	config := &types.Config{Importer: m.importer(), Sizes: p.TypesSizes, DisableUnusedImportCheck: true}
	if p.Module.GoVersion != "" {
		config.GoVersion = "go" + p.Module.GoVersion
	}
	pkg, _, err := ssautil.BuildPackage(config, m.fset, types.NewPackage(p.PkgPath, p.Name), src.files, 0)
	if err != nil {
		return nil
	}
	return pkg
}
