package law

import (
	"fmt"
	"slices"
	"strings"
)

// A Status is the result of checking a relation.
type Status string

// The statuses.
const (
	Holds     Status = "holds"     // enough valid trials agreed
	Violated  Status = "violated"  // one disagreed, and did so again on replay
	Undecided Status = "undecided" // neither
)

// A Verdict is what Check found.
type Verdict struct {
	Status         Status
	Law            Law  // with the forms that held, or that held until the violation
	Vacuous        bool // it held only because the output never varied, or could not be judged
	IllConditioned bool // some trial was void, since the function is so ill-conditioned there
	Fatal          bool // some call hung or crashed

	Agreement float64 // of a law that holds: the share of ordinary trials that could be judged

	BrokenBy       Class           // the class of the counterexample, which is known even where that is left out
	Counterexample *Counterexample // of a violated law
}

// Expected states in words what the counterexample refutes.
func (v Verdict) Expected() string {
	l, c := v.Law, v.Counterexample
	if len(l.Forms) < 2 {
		l.Forms = c.refuted[:1]
		return l.String()
	}
	return fmt.Sprintf("%s, output %d %v", l.change(), c.Output+1, c.Form())
}

// A Counterexample is a trial that violates a law.
type Counterexample struct {
	Class  Class  // Ordinary, unless all ordinary inputs agreed
	Runs   []*Run // the last one gives the wrong output
	Amount float64
	Output int   // which output that is
	Want   Value // nil if no value would do

	refuted []Form  // the forms that it refutes
	origin  []Value // the arguments from which the trial started
	seed    uint64
}

// Expectation says what the last call should have given.
func (c *Counterexample) Expectation(f Form) string {
	if c.Want.Kind == Nil || f.order == shapedLike || f.order == identical {
		return ""
	}
	relative := map[order]string{notBelow: "at least ", notAbove: "at most ", above: "more than ", below: "less than ", unlike: "other than ", allUnlike: "all other than "}
	return "want " + relative[f.order] + c.Want.String()
}

// Form returns the form that the verdict's counterexample refutes.
func (c *Counterexample) Form() Form { return c.refuted[0] }

func (c *Counterexample) String() string {
	var b strings.Builder
	if r := c.Runs[0]; r.Subject.amounts > 0 {
		fmt.Fprintf(&b, "\tthe change is given %s\n", joinValues(r.Args[len(r.Args)-r.Subject.amounts:]))
	}
	for _, r := range c.Runs {
		fmt.Fprintf(&b, "\t%v\n", r)
	}
	return strings.TrimRight(b.String()+"\t"+c.Expectation(c.Form()), "\t\n")
}

// rejected reports whether one of the calls failed.
func (c *Counterexample) rejected() bool { return slices.ContainsFunc(c.Runs, (*Run).Failed) }
