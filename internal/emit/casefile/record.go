package casefile

import (
	"go/ast"
	"go/constant"
	"go/token"
	"math"
	"slices"
	"strconv"

	"github.com/metamorph-go/metamorph/internal/harness"
	"github.com/metamorph-go/metamorph/internal/law"
	"github.com/metamorph-go/metamorph/internal/source/load"
)

// A Case is a call, and what it was seen to do.
type Case struct {
	Args     []law.Value
	Observed law.Observation
	Purposes []string // what it is in the table for
	Unpinned []int    // the arguments of which it does not matter what becomes

	// Arithmetic is set if the outcome hangs on rounding. It is the [law.Arithmetic] under which it was seen.
	Arithmetic string
}

// Passes reports whether a test in pkg that was recorded as want passes if its call gives got.
func Passes(pkg *load.Package, want, got law.Observation) bool {
	return agree(want, got) && (want.Failure != law.Refused || want.Message == got.Message || sentinel(pkg, want.Message) == "")
}

// agree is like Passes, but takes no account of which error a call gives.
func agree(want, got law.Observation) bool {
	if want.Failure == law.Refused && want.Results == nil {
		got.Results = nil
	}
	alike := func(w, g string) bool { return law.Alike(w, g, got.Tolerance()) }
	return want.Failure == got.Failure && (want.Accidental() || !got.Accidental()) &&
		slices.EqualFunc(want.Results, got.Results, alike) && slices.EqualFunc(want.Changes, got.Changes, alike)
}

// Record makes a call, and finds out how much of its outcome is rounding. It reports false if no test can make the call.
//
// It nudges the last digits of the arguments, as other arithmetic nudges those of the working. A number that is
// left over from cancellation is then recorded as 0. If the outcome still moves, it holds only under this
// arithmetic, unless it merely jumps, and at numbers so plain that any arithmetic on them is exact.
func Record(s *harness.Session, e *harness.Entry, args []law.Value) (Case, bool) {
	return RecordGuarded(s, e, args, func([]law.Value) bool { return false })
}

// RecordGuarded is like Record, for a caller that can tell at little cost whether a nudged call would not return.
func RecordGuarded(s *harness.Session, e *harness.Entry, args []law.Value, endless func([]law.Value) bool) (Case, bool) {
	seen, ok := s.Observe(e, args)
	seen.Wide = seen.Wide || seen.Words > 1<<8 && mayOverflow(e.Func, seen.Words)
	if seen.Failure == law.Refused && slices.ContainsFunc(seen.Results, func(text string) bool { return !plainResult.MatchString(text) }) {
		seen.Results = nil // beside an error, a caller may look at a number such as -1, but hardly at more
	}
	c := Case{Args: args, Observed: seen}
	if !ok || !slices.ContainsFunc(args, hasFloats) {
		return c, ok
	}
	step := 0x1p-48
	if seen.Single {
		step = 0x1p-22
	}
	observe := func(args []law.Value) law.Observation {
		if endless(args) {
			return law.Observation{Failure: law.Hung}
		}
		o, _ := s.Observe(e, args)
		return o
	}
	for direction := range uint64(4) {
		near := observe(nudged(args, step, direction))
		if agree(c.Observed, near) {
			continue
		}
		if clean := denoised(c.Observed); agree(clean, near) {
			c.Observed = clean
			continue
		}
		far := observe(nudged(args, 3*step, direction))
		if jumps := agree(denoised(near), far); !jumps || slices.ContainsFunc(args, hasLongFloats) {
			c.Arithmetic = s.Arithmetic
		}
		c.Observed = denoised(c.Observed)
	}
	if slices.ContainsFunc(seen.Results, func(text string) bool { return slices.Contains(law.Word.FindAllString(text, -1), indefinite) }) {
		c.Arithmetic = s.Arithmetic
	}
	return c, true
}

// mayOverflow reports whether the working of f may need an int of more than 32 bits, given arguments of some size.
func mayOverflow(f *load.Func, size float64) bool {
	info, most := f.Pkg.TypesInfo, size
	factor := func(e ast.Expr) float64 {
		if v := info.Types[e].Value; v != nil {
			x, _ := constant.Float64Val(v)
			return math.Abs(x)
		}
		return size
	}
	note := func(op token.Token, x, y ast.Expr) {
		switch t := info.TypeOf(x).Underlying().String(); {
		case t != "int" && t != "uint":
		case op == token.MUL || op == token.MUL_ASSIGN:
			most = max(most, factor(x)*factor(y))
		case op == token.SHL || op == token.SHL_ASSIGN:
			most = max(most, factor(x)*math.Exp2(factor(y)))
		}
	}
	for _, g := range f.Reached() {
		for n := range ast.Preorder(g.Decl) {
			if e, ok := n.(*ast.BinaryExpr); ok && info.Types[e].Value == nil {
				note(e.Op, e.X, e.Y)
			} else if s, ok := n.(*ast.AssignStmt); ok && s.Tok != token.ASSIGN && s.Tok != token.DEFINE {
				note(s.Tok, s.Lhs[0], s.Rhs[0])
			}
		}
	}
	return most > math.MaxInt32
}

// indefinite is what x86-64 makes of a float that no integer can hold. Other processors make something else.
const indefinite = "-9223372036854775808"

func hasFloats(v law.Value) bool {
	return v.Kind.IsFloat() && len(v.Nums) > 0 || slices.ContainsFunc(v.Parts, hasFloats)
}

// hasLongFloats reports whether some number of v has so many bits that a product of two may round.
func hasLongFloats(v law.Value) bool {
	return slices.ContainsFunc(v.Parts, hasLongFloats) || v.Kind.IsFloat() && slices.ContainsFunc(v.Nums, func(x float64) bool {
		return !math.IsNaN(x) && math.Float64bits(x)<<24 != 0
	})
}

// nudged moves each float by up to a relative step. Zeros stay zeros, and equal numbers stay equal.
// The first direction is outward, the second inward, and the others mixed.
func nudged(values []law.Value, step float64, direction uint64) []law.Value {
	values = slices.Clone(values)
	for i, v := range values {
		if values[i].Parts = nudged(v.Parts, step, direction); !v.Kind.IsFloat() {
			continue
		}
		values[i] = v.Map(func(_ int, x float64) float64 {
			r := law.NewRand(direction, math.Float64bits(math.Abs(x)))
			by := step * (1 + r.Float64()) / 2
			if direction == 1 || direction > 1 && r.Intn(2) == 0 {
				by = -by
			}
			return x * (1 + by)
		})
	}
	return values
}

// denoised returns o with 0 for each number that a test would take for 0 with room to spare.
func denoised(o law.Observation) law.Observation {
	clean := func(texts []string) []string {
		texts = slices.Clone(texts)
		for i, text := range texts {
			texts[i] = law.Word.ReplaceAllStringFunc(text, func(word string) string {
				if x, err := strconv.ParseFloat(word, 64); err == nil && math.Abs(x) < o.Tolerance()/8 {
					return "0"
				}
				return word
			})
		}
		return texts
	}
	o.Results, o.Changes = clean(o.Results), clean(o.Changes)
	return o
}
