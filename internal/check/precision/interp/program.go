// Package interp runs Go functions from their SSA form, and watches their arithmetic.
//
// A [Machine] computes what compiled code would, and records the floating-point operations
// as a [trace.Trace]. It can also let integers grow past their types. It needs no build and no
// process, and the code that it runs can reach nothing outside it.
//
//	m, err := interp.NewProgram(pkg).Machine(entry, scope)
//	...
//	call, err := m.Call(args, interp.Options{})
//
// It gives up on assembly, goroutines, channels, reflection, unsafe, and most of the
// standard library. It does not model recover, so any panic ends a call.
package interp

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"slices"
	"sync"

	"golang.org/x/tools/go/packages"
	"golang.org/x/tools/go/ssa"

	"github.com/metamorph-go/metamorph/internal/source/load"
)

// A Program is a package and its imports, whose SSA is built as calls reach it. It is safe for concurrent use.
type Program struct {
	pkg      *load.Package
	packages map[string]*packages.Package

	mu       sync.Mutex
	ssa      *ssa.Program
	code     map[*ssa.Function]*code
	standard map[string]*ssa.Package // those of pureStandard that have been read
}

// pureStandard is the packages of the standard library that are run from their source.
var pureStandard = []string{"cmp", "container/heap", "container/list", "container/ring", "maps", "math/bits", "math/cmplx", "slices", "sort", "time"}

// NewProgram returns the program of a package that was loaded with its dependencies.
func NewProgram(pkg *load.Package) *Program {
	p := &Program{
		pkg: pkg, packages: map[string]*packages.Package{},
		ssa: ssa.NewProgram(pkg.Fset, ssa.InstantiateGenerics), code: map[*ssa.Function]*code{}, standard: map[string]*ssa.Package{},
	}
	for dep := range packages.Postorder([]*packages.Package{pkg.Package}) {
		if p.packages[dep.PkgPath] = dep; dep.Types != nil {
			p.ssa.CreatePackage(dep.Types, dep.Syntax, dep.TypesInfo, true)
		}
	}
	return p
}

// Import returns a package that the program depends on.
func (p *Program) Import(path string) (*types.Package, error) {
	if path == "unsafe" {
		return types.Unsafe, nil
	}
	if dep := p.packages[path]; dep != nil && dep.Types != nil {
		return dep.Types, nil
	}
	return nil, fmt.Errorf("%s is not among the dependencies", path)
}

// build adds a package to the program.
func (p *Program) build(pkg *types.Package, files ...*ast.File) (*ssa.Package, error) {
	info := &types.Info{
		Types: map[ast.Expr]types.TypeAndValue{}, Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{},
		Implicits: map[ast.Node]types.Object{}, Instances: map[*ast.Ident]types.Instance{}, Scopes: map[ast.Node]*types.Scope{},
		Selections: map[*ast.SelectorExpr]*types.Selection{}, FileVersions: map[*ast.File]string{},
	}
	if err := types.NewChecker(&types.Config{Importer: p, Sizes: p.pkg.TypesSizes}, p.pkg.Fset, pkg, info).Files(files); err != nil {
		return nil, err
	}
	built := p.ssa.CreatePackage(pkg, files, info, false)
	built.Build()
	return built, nil
}

// expressions compiles Go expressions as if they stood in the package, into a function that returns them all.
func (p *Program) expressions(imports, list string) (*ssa.Function, error) {
	const name = "MetamorphExpressions"
	src := fmt.Sprintf("package %s\n%s\nfunc %s() []interface{} { return []interface{}{\n%s} }", p.pkg.Name, imports, name, list)
	file, err := parser.ParseFile(p.pkg.Fset, "", src, parser.SkipObjectResolution)
	if err != nil {
		return nil, err
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	// A namesake sees the package's unexported names, and leaves the package itself as others read it.
	namesake, scope := types.NewPackage(p.pkg.PkgPath, p.pkg.Name), p.pkg.Types.Scope()
	for n := range ast.Preorder(file) {
		if id, ok := n.(*ast.Ident); ok && scope.Lookup(id.Name) != nil {
			namesake.Scope().Insert(scope.Lookup(id.Name))
		}
	}
	built, err := p.build(namesake, file)
	if err != nil {
		return nil, err
	}
	return built.Func(name), nil
}

// codeOf returns the body of fn, or nil if it has none that can be run.
func (p *Program) codeOf(fn *ssa.Function) *code {
	p.mu.Lock()
	defer p.mu.Unlock()
	c, known := p.code[fn]
	if !known {
		if body := p.bodyOf(fn); body != nil && body.Blocks != nil {
			c = p.compile(body)
		}
		p.code[fn] = c
	}
	return c
}

// bodyOf builds fn, or finds its twin in the source of the standard library. A generic
// twin is run as it stands, since values know their own kinds.
func (p *Program) bodyOf(fn *ssa.Function) *ssa.Function {
	origin := originOf(fn)
	if origin.Pkg == nil {
		return fn
	}
	dep := p.packages[origin.Pkg.Pkg.Path()]
	if dep.Types != origin.Pkg.Pkg || dep.Syntax != nil {
		origin.Pkg.Build()
		return fn
	}
	twin := p.readStandard(dep)
	switch recv := origin.Signature.Recv(); {
	case twin == nil:
		return nil
	case recv == nil:
		return twin.Func(origin.Name())
	default:
		obj, _, _ := types.LookupFieldOrMethod(twin.Type(load.Named(recv.Type()).Obj().Name()).Type(), true, twin.Pkg, origin.Name())
		return p.ssa.FuncValue(obj.(*types.Func))
	}
}

func originOf(fn *ssa.Function) *ssa.Function {
	if origin := fn.Origin(); origin != nil {
		return origin
	}
	return fn
}

// readStandard returns a package of pureStandard with the bodies of its functions, or nil.
func (p *Program) readStandard(dep *packages.Package) *ssa.Package {
	twin, known := p.standard[dep.PkgPath]
	if known || !slices.Contains(pureStandard, dep.PkgPath) {
		return twin
	}
	// If it cannot be read, calls of it are given up on, as for any other package.
	if files, err := load.NewChecker(p.pkg.Fset, nil).Parse(dep.GoFiles); err == nil {
		twin, _ = p.build(types.NewPackage(dep.PkgPath, dep.Name), files...)
	}
	p.standard[dep.PkgPath] = twin
	return twin
}

// method returns a method of the dynamic type t.
func (p *Program) method(t types.Type, m *types.Func) *ssa.Function {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.ssa.LookupMethod(t, m.Pkg(), m.Name())
}

// A code is the body of a function, with its values numbered.
type code struct {
	registers []value // as a call begins: the parameters, the free variables, and then the rest
	globals   []global
	blocks    [][]instruction
}

type global struct {
	*ssa.Global
	register int
}

type instruction struct {
	ssa.Instruction
	result   int
	operands []int     // in the order of Operands; an absent one is nil
	pos      token.Pos // none outside the user's code, so that an operation counts as the caller's
	kind     kind      // of the result
}

func (p *Program) compile(fn *ssa.Function) *code {
	c := &code{}
	numbers := map[ssa.Value]int{}
	register := func(v ssa.Value) int {
		n, known := numbers[v]
		if known {
			return n
		}
		n, numbers[v] = len(c.registers), len(c.registers)
		c.registers = append(c.registers, value{})
		switch v := v.(type) {
		case *ssa.Const:
			c.registers[n] = constantOf(v)
		case *ssa.Function:
			c.registers[n] = reference(&closure{fn: v})
		case *ssa.Global:
			c.globals = append(c.globals, global{v, n})
		}
		return n
	}
	for _, v := range fn.Params {
		register(v)
	}
	for _, v := range fn.FreeVars {
		register(v)
	}
	own := p.isOwn(fn)
	for _, block := range fn.Blocks {
		list := make([]instruction, len(block.Instrs))
		for i, instr := range block.Instrs {
			in := &list[i]
			if in.Instruction = instr; own {
				in.pos = instr.Pos()
			}
			if v, ok := instr.(ssa.Value); ok {
				in.result, in.kind = register(v), kindOf(v.Type())
			}
			for _, operand := range instr.Operands(nil) {
				in.operands = append(in.operands, register(*operand))
			}
		}
		c.blocks = append(c.blocks, list)
	}
	return c
}

// isOwn reports whether fn belongs to the module of the package.
func (p *Program) isOwn(fn *ssa.Function) bool {
	for fn.Parent() != nil {
		fn = fn.Parent()
	}
	pkg := originOf(fn).Pkg
	if pkg == nil {
		return false
	}
	dep, module := p.packages[pkg.Pkg.Path()], p.pkg.Module
	return dep.Types == pkg.Pkg && (module == nil || dep.Module != nil && dep.Module.Path == module.Path)
}
