// Package check runs the catalogue of relations against the functions of a program.
//
// For each package, [Run] builds a harness, learns which inputs each function accepts, and tries
// every law that applies. Given
//
//	//metamorph:holds twin(exact.Sum)
//	func Sum(xs []float64) float64
//
// it finds that scale holds with degree 1 and that negate-one is violated, and it compares
// Sum with the function of the other package. Each [Function] has a verdict on every law.
//
// It does not say which violations are faults, which is for package rules, nor which
// laws are worth a test, which is for package testgen. What a relation means stands on
// its declaration in package law.
package check

import (
	"github.com/metamorph-go/metamorph/internal/check/precision/interp"
	"github.com/metamorph-go/metamorph/internal/harness"
	"github.com/metamorph-go/metamorph/internal/harness/domain"
	"github.com/metamorph-go/metamorph/internal/law"
	"github.com/metamorph-go/metamorph/internal/source/load"
)

// Options say how to check.
type Options struct {
	Seed     uint64
	Jobs     int
	Shrink   bool // shrink counterexamples
	OnDemand bool // run only the relations that Inspect asks for
	Terse    bool // leave out what cannot change a finding, such as why a rule held back
	Objects  bool // let Inspect ask for the laws of types
	Progress func(done, total int)

	// Recall, if set, is shown each package before it is compiled. It returns the functions
	// whose results the caller has already, and those are not checked again.
	Recall func(*Plan) map[*load.Func]Standing
	// Inspect, if set, is called for each checked function while it can still be called.
	Inspect func(f *Function)
	// Refused, if set, is called likewise for each function that accepted no input, with a guess
	// for its domain. If it reports true, the function counts as checked, and has no verdicts.
	Refused func(f *Function) bool
	// Finish, if set, is called for each package after those, while its program is still open.
	Finish func(p *Package)
}

// A Package is the results for one package.
type Package struct {
	*load.Package
	Program   *harness.Program // closed; nil if the package has no numeric function
	Functions []*Function
	Skipped   []load.Skip
	Standings map[*load.Func]Standing // of each of its numeric functions

	// Interpreter returns the package as its arithmetic can be watched. It is nil once the package is checked.
	Interpreter func() *interp.Program

	relatives *relatives
	objects   []*objectCheck
	callable  []*Function // with the partners from other packages
}

// A Standing is how far the check of a function got.
type Standing struct {
	Learned bool   // it accepted some input
	Skipped string // why it does not count as checked
}

// A Function is the results for one function.
type Function struct {
	*load.Func
	Package    *Package // in whose program it is called
	Domain     *domain.Domain
	Subject    *law.Subject
	Directives Directives
	Partners   map[*law.Subject]*Function
	Suspects   []Suspect
	Notes      []string // on calls that hung, crashed or printed
	Recalled   bool     // it was not run, and only its source is known; see Options.Recall

	session  *harness.Session // nil once it can no longer be called
	verdicts map[*law.Relation][]law.Verdict
	previews map[*law.Relation][]law.Verdict
	decided  bool
	refusal  error // why it is skipped
}
