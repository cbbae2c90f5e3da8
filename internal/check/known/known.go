// Package known recognises a function as one of the formulas of package textbook, and finds where it departs from it.
//
// [Examine] binds the function's parameters to each formula's in every way that their shapes allow, and compares
// the two on several classes of input. A function that always equals some variant is cleared. Otherwise
// the nearest variant is weighed: for
//
//	func Median(x []float64) float64 { slices.Sort(x); return (x[(len(x)-1)/2] + x[len(x)/2]) / 3 }
//
// the name says what it is, it equals no variant, and the result has a short call with the right value.
//
// It does not read Go source. What types and doc comments say is for the caller to put in a [Function].
package known

import (
	"cmp"
	"slices"

	"github.com/metamorph-go/metamorph/internal/check/textbook"
	"github.com/metamorph-go/metamorph/internal/harness"
	"github.com/metamorph-go/metamorph/internal/law"
)

// A Function is a function under test, and what its source says of it.
type Function struct {
	Subject *law.Subject
	Leaves  []Leaf // one for each of the subject's parameters

	Name    string
	Context string // the name of its receiver's type, or else of its package
	Doc     string
	Phrase  string // what the doc comment says that it returns, if that is simple

	Public         bool
	Hurried        bool      // it says that it is fast, and so may be a little off
	ReturnsNaN     bool      // its code makes a NaN on purpose
	Rounds         bool      // its code rounds something
	Transcendental bool      // its code takes a sine, a logarithm or the like
	LooksUp        bool      // it only returns entries of a table
	Largest        float64   // that its narrowest integer type holds
	Constants      []float64 // in its code

	Doubt string // if set, why its name may not mean what it usually does
	Hedge string // the same, if its name is an everyday word
}

// A Leaf is a parameter of a function.
type Leaf struct {
	*harness.Leaf
	TypeName string // with its package's, if it has a name
	Opaque   bool   // its type gives its numbers a meaning of their own
}

// A Departure is a call on which a function differs from the formula that it was recognised as.
type Departure struct {
	Formula *textbook.Formula
	Because string  // how it was recognised
	Weight  float64 // up to 1
	Doubt   string  // if set, why it may be no fault; the fields below are then empty

	Args      []law.Value
	Output    int // among [law.Run.Outputs]
	Want      law.Value
	Tolerance float64
	Reference Reference
}

// A Reference returns the numbers that a call gave, and those that a formula gives for the same
// arguments. It wants NaN where anything will do, and returns nil if the formula says nothing of the call.
type Reference func(*law.Run) (got, want []float64)

// A Report is what became of a function: it equals a formula, departs from one, or neither.
type Report struct {
	Equals    *textbook.Formula
	Returned  bool // it is named after that formula, and returns the result rather than writing it
	Departure *Departure
}

// Examine compares f with the formulas.
func Examine(f *Function) Report {
	e := newExaminer(f)
	if e == nil {
		return Report{}
	}
	var report Report
	var doubted []*Departure
	settings := e.settings()
	for _, setting := range settings {
		e.setting, e.calls = setting, map[callKey]*call{}
		switch r := e.examine(); {
		case r.Departure == nil:
			report = cmp.Or(report, r)
		case r.Departure.Doubt != "":
			doubted = append(doubted, r.Departure)
		case r.Departure.Weight > weightOfName || len(settings) == 1 || r.Departure.Formula.CoversOptions && e.isFlags(setting):
			return r
		default: // an option may make it something else, but one of them must leave it what it is called
			doubted = append(doubted, r.Departure)
		}
	}
	if report.Equals != nil || doubted == nil {
		return report
	}
	return Report{Departure: doubted[0]}
}

// An examiner holds what is learned of one function.
type examiner struct {
	*Function
	naming
	isCoordinate, holdsWeights []bool // of each leaf
	limits                     string // what the doc comment may say of its domain
	views                      []view
	bindings                   []*binding
	epsilon                    float64 // the relative error that the function's precision explains
	lastDigit                  float64 // the unit to which it rounds its results, or 0
	width                      int     // see [Width]
	dead                       bool    // a call hung or crashed, so no more are made

	setting setting
	calls   map[callKey]*call
}

func newExaminer(f *Function) *examiner {
	e := &examiner{Function: f, epsilon: 1e-6, limits: limitsIn(f.Doc)}
	for _, l := range f.Leaves {
		e.isCoordinate, e.holdsWeights = append(e.isCoordinate, coordinate.MatchString(l.Name)), append(e.holdsWeights, e.isWeights(l))
	}
	e.naming = e.readName()
	for _, formula := range textbook.All() {
		e.bindings = append(e.bindings, e.bind(formula)...)
	}
	if e.bindings == nil {
		return nil
	}
	e.readQualifiers()
	if e.narrowsName() {
		for _, b := range e.bindings {
			if b.Standing == textbook.Common {
				b.doubted = cmp.Or(b.doubted, "its doc comment gives the word a narrower sense")
			}
		}
	}
	sample := f.Subject.Sample()
	if sample == nil || !law.Same(sample.Outputs, f.Subject.Run(sample.Args).Outputs) {
		return nil
	}
	if slices.ContainsFunc(slices.Concat(sample.Args, sample.Outputs), func(v law.Value) bool { return v.Kind == law.Float32 }) {
		e.epsilon = 5e-5
	}
	if f.Rounds {
		e.lastDigit = lastDigit(sample.Outputs)
	}
	e.views, e.width = viewsOf(sample), Width(f.Subject)
	return e
}

// examine judges the function at one setting of its options.
func (e *examiner) examine() Report {
	several := slices.ContainsFunc(e.bindings, func(b *binding) bool { return b.claim != unnamed && b.Result.Each })
	if !several {
		return e.judge(e.views)
	}
	var report Report
	for _, v := range e.views {
		if len(v.outputs) == 1 {
			if report = e.judge([]view{{outputs: v.outputs}}); report.Departure != nil {
				break
			}
		}
	}
	return report
}

// judge compares some views of the function's output with the formulas that it is named after, or else with all.
func (e *examiner) judge(views []view) Report {
	candidates := func(keep func(*binding) bool) (list []*candidate) {
		for _, b := range e.bindings {
			if keep(b) {
				list = append(list, e.candidates(b, views)...)
			}
		}
		return list
	}
	named := candidates(func(b *binding) bool { return b.claim != unnamed })
	if i := slices.IndexFunc(named, e.alwaysAgrees); i >= 0 {
		c := named[i]
		asked := candidates(e.narrowing(c.Formula))
		if k := slices.IndexFunc(asked, e.alwaysAgrees); k >= 0 {
			c = asked[k]
		}
		return Report{Equals: c.Formula, Returned: !c.view.written}
	}
	d := e.likeliest(named)
	if d == nil || d.Doubt != "" {
		alike := slices.DeleteFunc(candidates((*binding).distinctive), func(c *candidate) bool { return c.doubt() != "" || !e.resembles(c) })
		d = cmp.Or(e.likeliest(alike), d)
	}
	if d == nil || d.Doubt != "" {
		return Report{Departure: d}
	}
	if asked := e.likeliest(candidates(e.narrowing(d.Formula))); asked != nil && asked.Doubt == "" {
		asked.Weight = max(asked.Weight, d.Weight)
		d = asked
	}
	// It may be another formula after all. But a name such as Sub is not made right by adding, unless the doc comment says so.
	sure := slices.ContainsFunc(named, func(c *candidate) bool { return c.claim == byName && c.doubt() == "" })
	for _, c := range candidates(func(b *binding) bool { return b.claim == unnamed && b.floats }) {
		if e.resembles(c) && (!sure || d.Formula.Standing == textbook.Common && d.Weight < weightOfMuchUse && e.mentions(c.Formula)) && e.alwaysAgrees(c) {
			return Report{Equals: c.Formula}
		}
	}
	return Report{Departure: d}
}

// likeliest returns the departure from the nearest candidate that leaves no doubt, or else from the nearest.
func (e *examiner) likeliest(candidates []*candidate) (doubted *Departure) {
	for _, t := range e.nearest(candidates) {
		d := e.weigh(t)
		if d != nil && d.Doubt == "" {
			return d
		}
		if doubted = cmp.Or(doubted, d); t.agreed > t.departed && (t.agreed >= enough || t.departed == 0) { // the rest are further off
			break
		}
	}
	return doubted
}
