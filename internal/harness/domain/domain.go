// Package domain learns which inputs a function accepts.
//
// It starts from a guess that names and types suggest, and repairs that until
// calls stop being rejected. Then it loosens the guess one constraint at a
// time, and keeps each change that the function puts up with. For
//
//	func Mean(x, weights []float64) float64
//
// [Learn] finds data of any sign, and positive weights of the same length that may be nil.
//
// It judges a call only by whether it was rejected, and never by whether its
// result is right. Making the call is left to package harness, and reading a
// parameter's name to package names.
package domain

import (
	"errors"
	"fmt"
	"go/types"
	"iter"
	"slices"
	"strings"

	"github.com/metamorph-go/metamorph/internal/harness"
	"github.com/metamorph-go/metamorph/internal/law"
	"github.com/metamorph-go/metamorph/internal/source/load"
	"github.com/metamorph-go/metamorph/internal/source/names"
)

// A Domain is a way to call a function, and the inputs that it then accepts.
type Domain struct {
	Entry     *harness.Entry
	Params    []law.Param // one for each leaf
	Shortest  int
	Lengths   []int
	Landmarks []float64
	Examples  [][]law.Value
	Tested    [][]law.Value // accepted calls from the package's own tests and examples
}

// Subject returns the function, to be called in the given session.
func (d *Domain) Subject(s *harness.Session, seed uint64) *law.Subject {
	return &law.Subject{
		Name: d.Entry.Func.Short, Call: s.Callable(d.Entry), Params: d.Params,
		Shortest: d.Shortest, Lengths: d.Lengths, Landmarks: d.Landmarks, Examples: d.Examples, Seed: seed,
	}
}

// Approximates reports whether the function takes a tolerance, and so may be off by that much.
func (d *Domain) Approximates() bool {
	return slices.ContainsFunc(d.Params, func(p law.Param) bool { return p.Role == law.Option && names.Tolerance.MatchString(p.Name) })
}

func (d *Domain) clone() *Domain {
	c := *d
	c.Params = slices.Clone(d.Params)
	return &c
}

// Learn returns the domain of the first entry of t whose output depends on its
// input, or else of the first that can be called. The error says what to do if
// none can. The result does not depend on any seed.
func Learn(s *harness.Session, t *harness.Target) (*Domain, error) {
	var fallback *learner
	var firstErr error
	for _, e := range t.Entries {
		l := &learner{session: s, entry: e, guessed: guess(e)}
		l.Domain = l.guessed.clone()
		if err := l.repair(); err != nil {
			if firstErr == nil {
				firstErr = &Refusal{l.guessed, err}
			}
			continue
		}
		l.findWrites()
		l.findWindows()
		l.findWarmUp()
		direct := !slices.ContainsFunc(e.Leaves, func(leaf *harness.Leaf) bool { return !leaf.Direct }) && len(e.Leaves) > 0
		if direct && fallback == nil || l.varies(l.Domain) && (!e.Improvised || fallback == nil) {
			return l.loosen(), nil
		}
		if fallback == nil {
			fallback = l
		}
	}
	switch {
	case fallback != nil:
		return fallback.loosen(), nil
	case firstErr != nil:
		return nil, firstErr
	}
	return nil, errors.New(t.Reason)
}

// A Refusal is the error for a function that could be called, and accepted nothing.
type Refusal struct {
	Guess *Domain // the inputs that it seemed likeliest to accept
	error
}

// A learner holds the best domain so far.
type learner struct {
	*Domain
	session *harness.Session
	entry   *harness.Entry
	guessed *Domain
}

func (l *learner) loosen() *Domain {
	l.findDestinations()
	l.findScalarData()
	l.freeLengths()
	l.findIndices()
	l.widenRanges()
	l.findOptional()
	l.findTested()
	l.findLengths()
	return l.Domain
}

// defaultLength is the length at which a guess is first tried.
const defaultLength = 4

// sizes returns the lengths for the n'th call. They are distinct, and their order alternates.
func (d *Domain) sizes(n int) law.Sizes {
	sizes := law.Sizes{}
	vars := (&law.Subject{Params: d.Params}).Variables()
	for i, v := range vars {
		if n%2 == 1 {
			i = len(vars) - 1 - i
		}
		sizes[v] = max(defaultLength, d.Shortest) + i + n/2%2
	}
	return sizes
}

// run makes the n'th call of a class under d.
func (l *learner) run(d *Domain, class law.Class, n int) *law.Run {
	subject := d.Subject(l.session, 0)
	g := law.Generator{Rand: law.NewRand(uint64(n)), Class: class}
	for try := 0; ; try++ {
		r := subject.Run(subject.Generate(g, d.sizes(n)))
		if r.Outcome.Failure != law.Unmet || try == 12 {
			return r
		}
	}
}

// runs yields the first n calls of a class under d. Together says that most will be wanted, so that they are worth making in one trip.
func (l *learner) runs(d *Domain, class law.Class, n int, together bool) iter.Seq[*law.Run] {
	return func(yield func(*law.Run) bool) {
		subject := d.Subject(l.session, 0)
		var inputs [][]law.Value
		for i := 0; i < n && together && len(l.session.Deaths) == 0; i++ {
			inputs = append(inputs, subject.Generate(law.Generator{Rand: law.NewRand(uint64(i)), Class: class}, d.sizes(i)))
		}
		outcomes := l.session.CallAll(d.Entry, inputs)
		for i := range n {
			var r *law.Run
			if outcomes != nil && outcomes[i].Failure != law.Unmet {
				subject.Call = func([]law.Value) law.Outcome { return outcomes[i] }
				r = subject.Run(inputs[i])
			} else {
				r = l.run(d, class, i)
			}
			if !yield(r) {
				return
			}
		}
	}
}

// accepted reports whether a call gave a usable answer. Some functions answer
// bad input with NaN, and some with nil.
func (l *learner) accepted(r *law.Run) bool {
	nilable := slices.ContainsFunc(l.entry.Results, func(t types.Type) bool {
		_, isPointer := t.Underlying().(*types.Pointer)
		return isPointer || types.IsInterface(t) && load.HoldsFloats(t)
	})
	return r.Finite() && (!nilable || slices.ContainsFunc(r.Outputs, func(v law.Value) bool { return v.Kind != law.Nil }))
}

// rejections makes up to n calls under d, and returns those rejected. It stops after more than limit.
func (l *learner) rejections(d *Domain, class law.Class, n, limit int) []*law.Run {
	var rejected []*law.Run
	for r := range l.runs(d, class, n, 2*limit >= n) {
		if r.Outcome.Failure >= law.Hung {
			return slices.Repeat([]*law.Run{r}, n)
		}
		if !l.accepted(r) {
			rejected = append(rejected, r)
		}
		if len(rejected) > limit {
			break
		}
	}
	return rejected
}

// adopt applies an edit if the function then rejects no more than it did.
func (l *learner) adopt(class law.Class, edit func(d *Domain)) bool {
	const calls = 12
	if len(l.session.Deaths)+1 >= l.session.Lives { // keep a life for the checks
		return false
	}
	d := l.clone()
	edit(d)
	rejected := len(l.rejections(d, class, calls, calls/2))
	if rejected > 0 && rejected > len(l.rejections(l.Domain, law.Ordinary, calls, calls)) {
		return false
	}
	l.Domain = d
	return true
}

// varies reports whether different inputs give different outputs.
func (l *learner) varies(d *Domain) bool {
	first := l.run(d, law.Ordinary, 0)
	for n := 1; n < 6; n++ {
		if r := l.run(d, law.Ordinary, n); !r.Failed() && !law.Same(r.Outputs, first.Outputs) {
			return true
		}
	}
	return false
}

// refusal explains why no input was accepted.
func (l *learner) refusal(r *law.Run) error {
	call := l.entry.Sketch(r.Args)
	advice := "state what it accepts with //metamorph:requires, or mark a //metamorph:generator for its types"
	if len(l.entry.Unbuilt) > 0 {
		advice = fmt.Sprintf("mark a //metamorph:generator for the type of each argument that was left empty: %s", strings.Join(l.entry.Unbuilt, ", "))
	}
	switch r.Outcome.Failure {
	case law.Hung, law.Crashed:
		return fmt.Errorf("%s %s; fix that, or %s", call, r.Outcome.Message, advice)
	case law.Succeeded:
		return fmt.Errorf("it gave only nil, NaN or infinity for the inputs that were tried (%s); %s", firstLine(r.Answer()), advice)
	case law.Unmet:
		return errors.New("no input that was tried meets its //metamorph:requires; mark a //metamorph:generator for its types")
	}
	return fmt.Errorf("it rejected every input that was tried (%s); %s", firstLine(r.Answer()), advice)
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	if letters := []rune(line); len(letters) > 100 {
		return string(letters[:100]) + "…"
	}
	return line
}
