package mrs

import "github.com/metamorph-go/metamorph/internal/law"

// A Relation is a change of the input. Use one of the variables or of [Catalogue], or call [NewRelation].
type Relation struct {
	known *law.Relation // or else the two below

	doc    string
	change any
}

// The common relations.
var (
	PermuteElements = &Relation{known: law.PermuteElements} // the elements of the data are permuted
	PermuteRows     = &Relation{known: law.PermuteRows}     // the rows of the data are permuted
	PermuteColumns  = &Relation{known: law.PermuteColumns}  // the columns of the data are permuted
	PermuteBoth     = &Relation{known: law.PermuteBoth}     // the rows and the columns of the data are permuted alike
	Reverse         = &Relation{known: law.Reverse}         // the data is reversed
	Rotate          = &Relation{known: law.Rotate}          // the first element or row of the data is moved to the end
	Transpose       = &Relation{known: law.Transpose}       // the data is transposed
	SwapRows        = &Relation{known: law.SwapRows}        // two rows of the data are swapped
	SwapArguments   = &Relation{known: law.SwapArguments}   // the first two data arguments are swapped
	SameArguments   = &Relation{known: law.SameArguments}   // the second data argument is made equal to the first
	Shift           = &Relation{known: law.Shift}           // c is added to the data
	LargeShift      = &Relation{known: law.LargeShift}      // a large c is added to the data
	Scale           = &Relation{known: law.Scale}           // the data is multiplied by k
	HugeScale       = &Relation{known: law.HugeScale}       // the data is multiplied by a huge k
	TinyScale       = &Relation{known: law.TinyScale}       // the data is multiplied by a tiny k
	Negate          = &Relation{known: law.Negate}          // the data changes sign
	NegateOne       = &Relation{known: law.NegateOne}       // one element of the data changes sign
	Level           = &Relation{known: law.Level}           // every element of the data is set to c
	Superpose       = &Relation{known: law.Superpose}       // the data is the sum of two inputs
	AddScalar       = &Relation{known: law.AddScalar}       // a positive number is added to the data
	MultiplyScalar  = &Relation{known: law.MultiplyScalar}  // the data is multiplied by k > 1
	Repeat          = &Relation{known: law.Repeat}          // the data is repeated
	AppendZero      = &Relation{known: law.AppendZero}      // a zero is appended to the data
	Split           = &Relation{known: law.Split}           // the data is two inputs joined
	DoubleWeight    = &Relation{known: law.DoubleWeight}    // a sample of weight 2 becomes two samples of weight 1
	UnitWeights     = &Relation{known: law.UnitWeights}     // nil weights become weights of 1
	ApplyTwice      = &Relation{known: law.ApplyTwice}      // the function is applied to its own output
	InverseProduct  = &Relation{known: law.InverseProduct}  // the matrix is multiplied by the output
	Inverse         = &Relation{known: law.Inverse}         // the partner is applied to the output
	Twin            = &Relation{known: law.Twin}            // the partner is called in its place
	KeepsInput      = &Relation{known: law.KeepsInput}      // the function is called, and must leave its input as it was
	Deterministic   = &Relation{known: law.Deterministic}   // the call is repeated
)

// Catalogue returns every relation that "metamorph relations" lists, by name.
func Catalogue() map[string]*Relation {
	all := map[string]*Relation{}
	for _, r := range law.Catalogue() {
		all[r.Name] = &Relation{known: r}
	}
	return all
}

// NewRelation returns the relation that a function of yours makes. The doc describes it in a clause,
// such as "x becomes a·x+b". With no form given, the output must be unchanged.
//
// The change takes the first arguments of the subject, or the one that [Subject.AssertOn] names, and
// returns them changed. It may work in place. Any further parameters are its amounts, which are numbers
// drawn and shrunk with the input; the first is the c of [Shifted] and the k of [Scaled]. It may also
// return an error, which skips the input.
//
//	func(xs []float64, a, b float64) []float64
//
// If the subject accepts the input and fails on the changed one, that is a violation.
func NewRelation(doc string, change any) *Relation { return &Relation{doc: doc, change: change} }

// A Form is what a change does to one output. The outputs are the results but for an error, with one
// for each field of a struct that is no point. A function with no results has the arguments that it writes.
type Form struct{ form law.Form }

// The common forms. Each says what the output does; c and k are the amounts of the change,
// and "their outputs" are those of the two inputs that [Superpose] or [Split] starts from.
var (
	Unchanged    = Form{law.Unchanged}    // is unchanged
	Negated      = Form{law.Negated}      // changes sign
	Complemented = Form{law.Complemented} // becomes 1 minus itself
	Inverted     = Form{law.Inverted}     // becomes its reciprocal
	Squared      = Form{law.Squared}      // is squared
	Shifted      = Form{law.Shifted}      // moves by d·c
	Scaled       = Form{law.Scaled}       // is multiplied by k^d
	LogShifted   = Form{law.LogShifted}   // moves by d·log k
	NotLower     = Form{law.NotLower}     // does not fall
	NotHigher    = Form{law.NotHigher}    // does not rise
	Rises        = Form{law.Rises}        // rises
	Permuted     = Form{law.Permuted}     // is permuted in the same way
	Transposed   = Form{law.Transposed}   // is transposed
	Reversed     = Form{law.Reversed}     // is reversed
	Summed       = Form{law.Summed}       // is the sum of their outputs
	Multiplied   = Form{law.Multiplied}   // is the product of their outputs
	Greater      = Form{law.Greater}      // is the greater of their outputs
	Lesser       = Form{law.Lesser}       // is the lesser of their outputs
	Averaged     = Form{law.Averaged}     // is the mean of their outputs, weighted by size
	Joined       = Form{law.Joined}       // is their outputs joined
	Zero         = Form{law.Zero}         // is 0
	One          = Form{law.One}          // is 1, or true
	LevelValue   = Form{law.LevelValue}   // is c
	FirstInput   = Form{law.FirstInput}   // is the first input
	Free         = Form{law.Free}         // may do anything
)

// By returns f with its constant d fixed. Without it, any constant will do that is the same for all inputs.
func (f Form) By(d float64) Form { return Form{f.form.By(d)} }

func (f Form) String() string { return f.form.String() }

// Becomes returns the form in which the output becomes what want returns, within rounding. It is given
// the output before the change, and then the amounts of a [NewRelation] if it has parameters for them.
// The doc is a predicate, such as "is multiplied by a²".
//
//	func(variance, a, b float64) float64
func Becomes(doc string, want any) Form { return Form{law.Becomes(doc, want)} }

// Satisfies is like [Becomes], for an expectation that is no equation. The function is given the
// output before and after the change, and then the amounts. It must allow for rounding itself.
//
//	func(before, after float64) bool
func Satisfies(doc string, holds any) Form { return Form{law.Satisfies(doc, holds)} }
