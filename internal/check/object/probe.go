package object

import (
	"go/ast"
	"go/types"
	"math"
	"slices"

	"github.com/metamorph-go/metamorph/internal/harness"
	"github.com/metamorph-go/metamorph/internal/law"
	"github.com/metamorph-go/metamorph/internal/source/names"
)

// A probe is one result of a method, through which the state of an instance shows.
type probe struct {
	*Method
	output int // among the results that are no errors

	orderFree int        // for up to so many data, their order makes no difference
	asSet     bool       // it is a list, and then only in any order
	statistic *statistic // what it is known to compute of all the data
	faulty    bool       // it is wrong even after plain calls, so it can judge nothing
}

// maxProbes bounds the work on a type with many methods.
const maxProbes = 12

// storageName is for results that tell how data are kept, on which equal instances may differ.
var storageName = names.Compile(`cap|caps|capacity|bytes?|mem|memory|alloc\w*|depth|height|hash|id|version|raw|stride|nodes|time|age`)

// readsCapacity reports whether p calls the built-in cap.
func (p *probe) readsCapacity() bool {
	for n := range ast.Preorder(p.Func.Decl) {
		if id, ok := n.(*ast.Ident); ok && p.Func.Pkg.TypesInfo.Uses[id] == types.Universe.Lookup("cap") {
			return true
		}
	}
	return false
}

// findProbes keeps the results that are the same in each run, and depend on the data.
func (t *Type) findProbes() {
	methods := slices.Clone(t.Methods)
	slices.SortStableFunc(methods, func(a, b *Method) int { return oneIf(b.role == asks) - oneIf(a.role == asks) })
	for _, m := range methods {
		if !slices.Equal(m.Uses, []harness.Held{harness.Instance}) || m.Gives != harness.Nothing || storageName.MatchString(m.Name) {
			continue
		}
		for output, result := range m.outputs() {
			if p := (&probe{Method: m, output: output}); len(t.probes) < maxProbes && isPublic(result, 0) && t.showsData(p) {
				t.probes = append(t.probes, p)
			}
		}
	}
}

// outputs returns the types of the results that an outcome has.
func (m *Method) outputs() []types.Type { return slices.DeleteFunc(slices.Clone(m.Results), isError) }

func isError(t types.Type) bool { return t.String() == "error" }

// isPublic reports whether all that is read of a value of type t is numbers that a user can see.
func isPublic(t types.Type, depth int) bool {
	switch u := t.Underlying().(type) {
	case *types.Basic:
		return u.Info()&types.IsString == 0 && (depth == 0 || u.Kind() != types.Byte)
	case *types.Interface:
		return true
	case *types.Struct:
		return depth < 4 && !slices.ContainsFunc(slices.Collect(u.Fields()), func(f *types.Var) bool { return !f.Exported() || !isPublic(f.Type(), depth+1) })
	case interface{ Elem() types.Type }:
		return depth < 4 && isPublic(u.Elem(), depth+1)
	}
	return false
}

func (t *Type) showsData(p *probe) bool {
	varies := false
	for n := range 6 {
		s := t.start("probe "+p.Name, n)
		s.add(first, []int{2, 9, 24}[n%3])
		s.ask(p.Method, first)
		got, ok := t.answer(s.Sequence, p)
		if again, _ := t.answer(s.Sequence, p); !again.Equal(got) && !alike(got, again, true) {
			return false
		}
		last := s.Sequence[len(s.Sequence)-1]
		s.Sequence = s.Sequence[:1]
		s.add(first, 1+n)
		different, okDifferent := t.answer(append(s.Sequence, last), p)
		varies = varies || ok && okDifferent && !different.Equal(got)
	}
	return varies
}

// start begins the n'th sequence of some purpose.
func (t *Type) start(purpose string, n int) *script {
	return t.script(t.rand(purpose, n), t.makers[n/2%len(t.makers)])
}

// ask calls a method. Half of the time, it asks about a datum that was given.
func (s *script) ask(m *Method, v int) {
	step := s.step(m, v)
	if given := s.Sequence[s.Rand.Intn(len(s.Sequence))]; s.Rand.Intn(2) == 0 && m != s.t.unit && given.Uses != nil && len(given.Args) > 0 && len(m.Params) == 1 &&
		m.Params[0].Role == law.Data && given.Args[0].Kind == step.Args[0].Kind && given.Args[0].Rank == step.Args[0].Rank && given.Args[0].SameShape(step.Args[0]) {
		step.Args[0] = given.Args[0]
	}
	s.Sequence = append(s.Sequence, step)
}

// answer returns what p gives at the end of q. It reports false if q ends otherwise, or a step fails.
func (t *Type) answer(q law.Sequence, p *probe) (law.Value, bool) {
	if q[len(q)-1].Op != p.Name {
		return law.Value{}, false
	}
	outcomes := t.run(q)
	if outcomes == nil {
		return law.Value{}, false
	}
	return outcomes[len(q)-1].Results[p.output], true
}

// tolerance returns by how much a number may differ from x. It is wide, since the laws look for
// wrong logic, and since a root of a difference of squares keeps only half of its digits.
func tolerance(kind law.Kind, x float64) float64 {
	switch kind {
	case law.Float64:
		return 1e-4 * max(1, math.Abs(x))
	case law.Float32:
		return 1e-2 * max(1, math.Abs(x))
	}
	return 0
}

func isFinite(x float64) bool { return !math.IsNaN(x - x) }

// alike reports whether got is want but for rounding, and perhaps for the order of its elements.
// Where want is not finite, there is no right answer.
func alike(got, want law.Value, asSet bool) bool {
	if got.Kind == law.Nil || want.Kind == law.Nil {
		return len(got.Nums)+len(got.Parts)+len(want.Nums)+len(want.Parts) == 0
	}
	if asSet {
		got, want = sortedRows(got), sortedRows(want)
	}
	return got.Text == want.Text && slices.EqualFunc(got.Parts, want.Parts, func(a, b law.Value) bool { return alike(a, b, false) }) &&
		slices.EqualFunc(got.Nums, want.Nums, func(x, y float64) bool { return !isFinite(y) || math.Abs(x-y) <= tolerance(want.Kind, y) })
}

func sortedRows(v law.Value) law.Value {
	if v.Rank > 0 && v.Cols > 0 {
		v.Nums, v.Exact = slices.Concat(slices.SortedFunc(slices.Chunk(v.Nums, v.Cols), slices.Compare)...), nil
	}
	v.Parts = slices.SortedFunc(slices.Values(v.Parts), func(a, b law.Value) int { return slices.Compare(Flat(a), Flat(b)) })
	return v
}

// Flat returns all the numbers in v.
func Flat(v law.Value) []float64 {
	xs := slices.Clone(v.Nums)
	for _, part := range v.Parts {
		xs = append(xs, Flat(part)...)
	}
	return xs
}

var plainAnswerName = names.Compile(`^(get )?(value|result|current|calc|calculate|compute)?$`)

// title returns the name that says what p is: its own, or that of its type.
func (t *Type) title(p *probe) string {
	if p.Method == t.unit || plainAnswerName.MatchString(p.Name) {
		return t.Type.Obj().Name()
	}
	return p.Name
}

// suspects returns who is likely to be at fault if p is wrong after plain calls. One that only returns a field is not.
func (t *Type) suspects(p *probe) []*Method {
	if body := p.Func.Decl.Body; body != nil && len(body.List) > 0 {
		if last, ok := body.List[len(body.List)-1].(*ast.ReturnStmt); ok && len(last.Results) > p.output {
			if _, isField := last.Results[p.output].(*ast.SelectorExpr); isField {
				return []*Method{t.unit, p.Method}
			}
		}
	}
	return []*Method{p.Method, t.unit}
}
