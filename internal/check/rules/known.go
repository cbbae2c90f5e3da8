package rules

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/types"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/metamorph-go/metamorph/internal/check"
	"github.com/metamorph-go/metamorph/internal/check/known"
	"github.com/metamorph-go/metamorph/internal/harness"
	"github.com/metamorph-go/metamorph/internal/harness/domain"
	"github.com/metamorph-go/metamorph/internal/law"
	"github.com/metamorph-go/metamorph/internal/source/load"
	"github.com/metamorph-go/metamorph/internal/source/names"
)

var knownFunction = &Rule{
	Name: "known",
	Doc:  "A textbook function, recognised by its name or its results, differs from every usual definition of it.",
	Run: func(p *Pass) {
		if synthetic(p.Func) || p.Func.Domain.Entry.Unbuilt != nil && !direct(p.Func) {
			return
		}
		switch d := known.Examine(describe(p.Func)).Departure; {
		case d == nil:
		case d.Doubt != "":
			p.HoldBack(d.Because, d.Doubt)
		default:
			f := p.Wrong(Case{Args: d.Args, Output: d.Output, Want: d.Want, Tolerance: d.Tolerance})
			f.Relation, f.Because, f.Weight, f.Reference = "known", d.Because, d.Weight, d.Reference
			f.Message = fmt.Sprintf("%s departs from %s", p.Func.Short, d.Formula.Noun)
			f.restored = func(g *check.Function) bool {
				equals := known.Examine(describe(g)).Equals
				return equals == d.Formula || equals != nil && equals.Narrows(d.Formula)
			}
			p.Report(f)
			if len(p.Func.Directives.Ignore) > 0 { // its author has said that it lacks a law of the formula
				p.findings[0].silenced = true
			}
		}
	},
}

var (
	// Words by which a function says that it is not exactly what it is called.
	inexact = names.Compile(`approxim\w+|look up table|taylor|cheap|rough(ly)?|coarse|accura(te|cy) (to|within|of)|within \d|` +
		`(absolute|relative|max|maximum) error (is|below|under|of (at most|about|\d))`)
	estimates = names.Compile(`estimates`)
	roundsOff = names.Compile(`round(ed|s|ing)|nearest|truncat\w+|round|rint|floor|ceil|trunc`)
	hurried   = names.Compile(`fast\w*|approx\w*`)
	twisted   = names.Compile(`clamp\w*|clip\w*|saturat\w+|wrap(s|ped|ping)?|modul(o|ar)|circular|quantiz\w+|fixed point|eps|epsilon|regulariz\w+|log space|` +
		`ellipsoid\w*|spheroid\w*|vincenty|rhumb|loxodrom\w+|` +
		`(assum\w+|must be|only)\s[^.]*(affine|orthonormal|orthogonal|rigid|triangular|symmetric|diagonal)`)
	// Words that give an everyday name, such as Distance or Scale, another sense.
	elsewhere  = names.Compile(`geo|geodesic|geographic|s [12]|spher\w+|great circle|earth|lat|latitude|diagonal|hex|torus|toroidal|periodic`)
	saysDigits = names.Compile(`decimals?|precision|significant|\d e`)
	isEquals   = names.Compile(`equals?|eq`)
)

// describe collects what the source of f says about its meaning.
func describe(f *check.Function) *known.Function {
	doc := strings.Join(strings.Fields(f.Decl.Doc.Text()), " ")
	k := &known.Function{
		Subject: f.Subject, Name: f.Obj.Name(), Context: f.Pkg.Name, Doc: doc, Phrase: phraseOf(doc),
		Public: public(f), Hurried: hurried.MatchString(f.Pkg.Name + " " + f.Short), LooksUp: looksUp(f), Largest: math.MaxInt64,
		ReturnsNaN: uses(f, notANumber), Rounds: uses(f, rounding) && !roundsOff.MatchString(f.Obj.Name()), Transcendental: uses(f, transcendental),
	}
	e := f.Domain.Entry
	if recv := f.Obj.Signature().Recv(); recv != nil {
		if named := load.Named(recv.Type()); named != nil && len(named.Obj().Name()) > 1 { // vec3.T is named by its package
			k.Context = named.Obj().Name()
		}
		if !slices.ContainsFunc(e.Leaves, func(l *harness.Leaf) bool { return l.Receiver }) {
			k.Hedge = "its receiver may make it something else"
		}
	}
	valueTypes := slices.Clone(e.Results)
	for _, leaf := range e.Leaves {
		l := known.Leaf{Leaf: leaf}
		if named := load.Named(leaf.Type); named != nil && named.Obj().Pkg() != nil {
			l.TypeName = named.Obj().Pkg().Name() + "." + named.Obj().Name()
			l.Opaque = !isPlainData(leaf) && (leaf.Rank > 0 || !leaf.Kind.IsFloat())
		}
		if k.Leaves = append(k.Leaves, l); leaf.Choices == nil {
			valueTypes = append(valueTypes, leaf.Type)
		}
	}
	for _, t := range valueTypes {
		noteNumbers(k, numberIn(t), f.Pkg.TypesSizes)
	}
	// A word counts only if it adds to the name: Clamp may say that it clamps.
	adds := func(p names.Pattern, text string) bool { return p.MatchString(text) && !p.MatchString(k.Name) }
	switch {
	case isEquals.MatchString(k.Name):
	case inexact.MatchString(doc), estimates.MatchString(doc) && len(e.Leaves) == 1 && e.Leaves[0].Rank == 0:
		k.Doubt = "it says that it approximates"
	case adds(twisted, doc), adds(roundsOff, names.Sentences(doc)[0]) && slices.ContainsFunc(e.Results, load.HoldsFloats):
		k.Doubt = "its doc comment gives the word an unusual sense"
	case namesAPart(f) && slices.ContainsFunc(e.Leaves, func(l *harness.Leaf) bool { return l.Rank > 0 && l.Rows > 0 && l.Rows < 5 }):
		k.Doubt = "the number in its name is not the size of its data"
	}
	if adds(variants, names.Sentences(doc)[0]) || adds(elsewhere, f.Pkg.Name+" "+k.Context+" "+doc) || len(e.Leaves) == 1 && saysDigits.MatchString(doc) {
		k.Hedge = "its doc comment or its package gives the word an unusual sense"
	}
	if matrixName.MatchString(k.Name) && !slices.ContainsFunc(e.Leaves, func(l *harness.Leaf) bool { return l.Rank == 2 }) {
		k.Hedge = "its vectors may be matrices that are stored flat"
	}
	if !k.Public && len(f.Subject.With(law.Option)) > 0 {
		k.Hedge = "its callers may give its options only some values"
	}
	for _, c := range domain.Constants(f.Func) {
		if x, _ := constant.Float64Val(constant.ToFloat(c)); x != 0 {
			k.Constants = append(k.Constants, x)
		}
	}
	return k
}

// noteNumbers records what follows from a type of the numbers that a function takes or gives.
func noteNumbers(k *known.Function, t types.Type, sizes types.Sizes) {
	basic, ok := t.Underlying().(*types.Basic)
	if !ok || basic.Info()&types.IsNumeric == 0 {
		return
	}
	integer := basic.Info()&types.IsInteger != 0
	if integer {
		bits := 8 * sizes.Sizeof(basic)
		if basic.Info()&types.IsUnsigned == 0 {
			bits--
		}
		k.Largest = min(k.Largest, math.Exp2(float64(bits))-1)
	}
	if _, named := types.Unalias(t).(*types.Named); named && integer {
		k.Doubt = "its integers may stand for fractions"
	} else if named {
		k.Hedge = "its numbers have types of their own"
	}
}

// Textbook returns the noun of the formula that f equals, or "". It calls f.
func Textbook(f *check.Function) string {
	if synthetic(f) || f.Domain.Entry.Unbuilt != nil && !direct(f) {
		return ""
	}
	if formula := known.Examine(describe(f)).Equals; formula != nil {
		return formula.Noun
	}
	return ""
}

// isQuery reports whether f is named after something that it computes and returns, such as a median.
func isQuery(f *check.Function) bool {
	m, _ := meaningOf(f)
	return m.concept != nil || known.Examine(describe(f)).Returned
}

// numberIn returns the type of the elements of t, or of its first field, and so on down.
func numberIn(t types.Type) types.Type {
	for range 6 {
		switch u := t.Underlying().(type) {
		case interface{ Elem() types.Type }:
			t = u.Elem()
		case *types.Struct:
			if u.NumFields() > 0 {
				t = u.Field(0).Type()
			}
		}
	}
	return t
}

// What the code of a function may use.
var (
	notANumber     = regexp.MustCompile(`^(?i:nan)$`)
	rounding       = regexp.MustCompile(`^[Rr]ound([A-Z]|$)`)
	transcendental = regexp.MustCompile(`^(A?(?i:sin|cos|tan)h?|Sincos|Atan2|Exp|Log|Log2|Log10|Log1p)$`)
)

// uses reports whether f, or a function that it calls, mentions a name that matches.
func uses(f *check.Function, name *regexp.Regexp) bool {
	for _, g := range f.Reached() {
		for n := range ast.Preorder(g.Decl) {
			if id, ok := n.(*ast.Ident); ok && name.MatchString(id.Name) {
				return true
			}
		}
	}
	return false
}

// looksUp reports whether each result of f is an element of a variable of its package.
func looksUp(f *check.Function) bool {
	found := false
	for n := range ast.Preorder(f.Decl) {
		if r, ok := n.(*ast.ReturnStmt); ok && len(r.Results) > 0 {
			index, _ := r.Results[0].(*ast.IndexExpr)
			if index == nil {
				return false
			}
			table, _ := index.X.(*ast.Ident)
			if v := f.Pkg.TypesInfo.Uses[table]; v == nil || v.Parent() != f.Pkg.Types.Scope() {
				return false
			}
			found = true
		}
	}
	return found
}
