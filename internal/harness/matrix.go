package harness

import (
	"cmp"
	"go/types"
	"slices"

	"github.com/metamorph-go/metamorph/internal/harness/worker"
	"github.com/metamorph-go/metamorph/internal/law"
	"github.com/metamorph-go/metamorph/internal/source/load"
	"github.com/metamorph-go/metamorph/internal/source/names"
)

// A matrixType is a named type that may be a vector or a matrix behind its methods.
//
// Names are only a guide to what its constructors and accessors do. Every
// plausible builder and reader is compiled, and probing keeps a pair that
// gives back the numbers that went in.
type matrixType struct {
	named    *types.Named
	builders []*Builder
	readers  []*Reader
	number   bool // it is a single number

	builder *Builder // after probing; either may be nil
	reader  *Reader
}

// matrixOf returns the matrix type that t is or points to, or nil.
func (p *planner) matrixOf(t types.Type) *matrixType {
	named := load.Named(t)
	if named == nil || !p.scope.Sees(named.Obj()) {
		return nil
	}
	key := types.TypeString(named, nil)
	m, seen := p.matrixByName[key]
	if seen {
		return m
	}
	if p.isNumberType(named) {
		m = p.numberType(named)
		p.matrixByName[key], p.matrices = m, append(p.matrices, m)
		return m
	}
	if _, plain := plainShape(named); !plain || isFlat(named) {
		m = &matrixType{named: named, readers: p.readersOf(named)}
	}
	if m == nil || len(m.readers) == 0 {
		p.matrixByName[key] = nil
		return nil
	}
	p.matrixByName[key], p.matrices = m, append(p.matrices, m)
	if !types.IsInterface(named) {
		m.builders = p.buildersOf(named)
		return m
	}
	for _, t := range p.implementers(named) {
		if other := p.matrixOf(t); other != nil && !other.number {
			m.builders = append(m.builders, other.builders...)
		}
	}
	return m
}

var plainMatrixName = names.Compile(`[a-z]?dense|(nd)?array`)

// implementers returns the types of this package, and of the interface's, that implement it.
func (p *planner) implementers(iface types.Type) []types.Type {
	packages := []*types.Package{p.pkg.Types}
	if named := load.Named(iface); named != nil && named.Obj().Pkg() != nil && named.Obj().Pkg() != p.pkg.Types {
		packages = append(packages, named.Obj().Pkg())
	}
	var typeNames []*types.TypeName
	for _, pkg := range packages {
		for _, member := range p.membersOf(pkg) {
			obj, ok := member.(*types.TypeName)
			if ok && !obj.IsAlias() && p.scope.Sees(obj) && !types.IsInterface(obj.Type()) &&
				load.Named(obj.Type()).TypeParams().Len() == 0 && !wraps(obj.Type(), iface) {
				typeNames = append(typeNames, obj)
			}
		}
	}
	sortByName(typeNames, plainMatrixName)
	var found []types.Type
	for _, obj := range typeNames {
		if types.AssignableTo(obj.Type(), iface) {
			found = append(found, obj.Type())
		} else if ptr := types.NewPointer(obj.Type()); types.AssignableTo(ptr, iface) {
			found = append(found, ptr)
		}
	}
	return found
}

// wraps reports whether t has a field of an interface type, so that making one would lead in circles.
func wraps(t, iface types.Type) bool {
	s, ok := t.Underlying().(*types.Struct)
	return ok && slices.ContainsFunc(slices.Collect(s.Fields()), func(f *types.Var) bool { return types.Identical(f.Type(), iface) })
}

func isFlatArray(t types.Type) bool {
	array, ok := t.Underlying().(*types.Array)
	return ok && isBasic(array.Elem(), types.IsInteger|types.IsFloat)
}

// isFlat reports whether t is an array or a slice of numbers. Its methods may show it to be a matrix.
func isFlat(t types.Type) bool {
	_, rank := element(t)
	return rank == 1 || isFlatArray(t)
}

// visitMatrices visits the matrix types that a value of type t may hold.
func (p *planner) visitMatrices(t types.Type, depth int, visit func(*matrixType)) {
	if m := p.matrixOf(t); m != nil {
		visit(m)
		return
	}
	if depth > 3 {
		return
	}
	switch u := t.Underlying().(type) {
	case *types.Struct:
		for field := range u.Fields() {
			if field.Exported() {
				p.visitMatrices(field.Type(), depth+1, visit)
			}
		}
	case interface{ Elem() types.Type }:
		p.visitMatrices(u.Elem(), depth+1, visit)
	}
}

// probe chooses the builder and reader of m.
func (m *matrixType) probe(s *Session) {
	if m.number {
		m.probeNumber(s)
		return
	}
	for _, test := range roundTrips {
		for _, b := range m.builders {
			for _, r := range m.readers {
				if shape, ok := test.passes(s, b, r); ok {
					m.builder, m.reader, b.Shape = b, r, shape
					b.probeViews(s, r)
					return
				}
			}
		}
	}
	// A type that only comes out of functions can still be read, in the usual way.
	if r := m.readers[0]; r.conventional && r.slot.broken == "" {
		m.reader = r
	}
}

// A roundTrip is a value to build and read back.
type roundTrip struct {
	rank, rows, cols int
	structure        law.Structure
}

// roundTrips are in order of preference: the fewer constraints, the better.
var roundTrips = []roundTrip{
	{2, 2, 3, law.General},
	{1, 5, 1, law.General},
	{2, 3, 3, law.General},
	{2, 3, 3, law.Symmetric},
	{2, 3, 3, law.Upper},
	{2, 3, 3, law.Lower},
	{2, 3, 3, law.Diagonal},
}

func (test roundTrip) passes(s *Session, b *Builder, r *Reader) (Shape, bool) {
	if b.slot.broken != "" || r.slot.broken != "" || b.Rank != test.rank || r.rank != test.rank {
		return Shape{}, false
	}
	shape := b.Shape
	shape.Structure, shape.Square = test.structure, test.rows == test.cols
	rows, cols := cmp.Or(b.Rows, test.rows), cmp.Or(b.Cols, test.cols)
	// The numbers are distinct and out of order, and a zero shows up a constructor that fills in others.
	v := law.Matrix(b.Kind, rows, cols, func(i, j int) float64 { return float64(((i*cols+j)*7 + 3) % 101) })
	v.Rank, v.Nums[len(v.Nums)-1] = test.rank, 0
	v = (&law.Param{Structure: test.structure}).Conform(v)
	binding := worker.Binding{Func: b.slot.index, Readers: []int{r.slot.index}}
	outcome, _ := s.call(nil, binding, []law.Value{v}, worker.Plain, 0)
	return shape, len(outcome.Results) == 1 && outcome.Results[0].Rank == v.Rank && outcome.Results[0].Equal(v)
}

// methodsOf returns the methods of named or its pointer that the package can call, those that match prefer first.
func (p *planner) methodsOf(named *types.Named, prefer names.Pattern) []*types.Func {
	key := methodList{named, prefer}
	if methods, listed := p.methods[key]; listed {
		return slices.Clone(methods)
	}
	var t types.Type = named
	if !types.IsInterface(named) {
		t = types.NewPointer(named)
	}
	var methods []*types.Func
	for selection := range types.NewMethodSet(t).Methods() {
		if m := selection.Obj().(*types.Func); p.scope.Sees(m) && p.safe(m) {
			methods = append(methods, m)
		}
	}
	sortByName(methods, prefer)
	p.methods[key] = methods
	return slices.Clone(methods)
}

// A methodList names a result of methodsOf, which is asked the same for every argument of a type.
type methodList struct {
	named  *types.Named
	prefer names.Pattern
}

// sortByName puts first the names that match prefer, then exported ones, then short ones.
func sortByName[T types.Object](objects []T, prefer names.Pattern) {
	preferred := map[string]int{}
	for _, obj := range objects {
		preferred[obj.Name()] = oneIf(prefer.MatchString(obj.Name()))
	}
	slices.SortStableFunc(objects, func(a, b T) int {
		return cmp.Or(
			preferred[b.Name()]-preferred[a.Name()],
			oneIf(b.Exported())-oneIf(a.Exported()),
			cmp.Compare(len(a.Name()), len(b.Name())))
	})
}
