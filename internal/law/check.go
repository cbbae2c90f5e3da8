package law

import (
	"maps"
	"slices"
)

// The number of trials in one round of a check.
const (
	ordinaryTrials = 20
	awkwardTrials  = 6 // of each class
	enoughTrials   = 8 // that must agree for a law to hold
	previewTrials  = 10
)

// Check tries l on ordinary inputs and then on awkward ones.
func (s *Subject) Check(l Law) Verdict { return s.CheckRounds(l, 1) }

// CheckRounds is like Check, with that many times the trials.
// The trials of one round are among those of two, and so on.
func (s *Subject) CheckRounds(l Law, rounds int) Verdict { return s.Try(l, Effort{Rounds: rounds}) }

// An Effort says which trials a check makes.
type Effort struct {
	Rounds int
	// Preview makes it a first look, at a few ordinary inputs and at only the awkward Classes.
	// Its trials are among those of a whole check.
	Preview bool
	Classes []Class
}

// Try is like Check, with the given effort.
func (s *Subject) Try(l Law, e Effort) Verdict {
	if !s.Applies(l) {
		return Verdict{Status: Undecided, Law: l}
	}
	c := checker{subject: s, law: l, judged: map[int]bool{}}
	ordinary, classes := ordinaryTrials*e.Rounds, awkwardClasses
	switch {
	case e.Preview:
		ordinary, classes = previewTrials, e.Classes
	case l.Relation.Ending:
		ordinary /= 2
	case l.Relation.NonFinite: // there are many ways to combine them
		ordinary *= 4
	}
	found := c.try(Ordinary, 0, ordinary)
	agreement := float64(c.agreed) / float64(ordinary)
	if found == nil && c.agreed < enoughTrials && !c.fatal { // the change is seldom possible
		found = c.try(Ordinary, ordinary, ordinary+2*ordinaryTrials)
	}
	switch {
	case found != nil:
		return Verdict{Status: Violated, Law: c.fittedLaw(), BrokenBy: Ordinary, Counterexample: found}
	case c.agreed < enoughTrials:
		return Verdict{Status: Undecided, Law: l}
	}
	vacuous, judged := !c.varied, maps.Clone(c.judged)
	if found = c.tryAwkward(classes, e.Rounds); found == nil {
		return Verdict{Status: Holds, Law: c.fittedLaw(), Vacuous: !c.varied && !l.Relation.Ending, Fatal: c.fatal, IllConditioned: c.illConditioned, Agreement: agreement}
	}
	// Make sure that it was the awkwardness, and not chance.
	if plain := c.try(Ordinary, ordinary, ordinary+4*ordinaryTrials); plain != nil {
		found = plain
	}
	return Verdict{Status: Violated, Law: c.fittedLaw(), Vacuous: vacuous || !judged[found.Output], BrokenBy: found.Class, Counterexample: found}
}

// A checker narrows down, trial by trial, the forms that each output may have.
type checker struct {
	subject        *Subject
	law            Law
	forms          [][]Form     // for each output
	agreed         int          // trials
	judged         map[int]bool // the outputs on which a trial agreed
	seen           []Value      // the outputs of the first trial
	varied         bool
	illConditioned bool
	fatal          bool
}

func (c *checker) tryAwkward(classes []Class, rounds int) *Counterexample {
	for _, class := range classes {
		if found := c.try(class, 0, c.trialsOf(class, rounds)); found != nil {
			return found
		}
	}
	return nil
}

// trialsOf returns how many trials an awkward class gets: none if it has nothing to say about the law.
func (c *checker) trialsOf(class Class, rounds int) int {
	s := c.subject
	switch {
	case c.law.Relation.Extreme(),
		c.law.Relation.Positive && slices.Contains([]Class{Zeros, Negatives, Offset, Outliers, Landmarks, Examples}, class),
		class == EqualArguments && len(s.With(Data)) < 2,
		class == Landmarks && len(s.Landmarks) == 0,
		(class == Short || class == Empty) && len(s.Variables()) == 0:
		return 0
	case class == Long:
		return len(s.Lengths) * len(s.Variables()) * (1 + rounds/2)
	case class == Examples:
		return len(s.Examples) * (1 + 2*rounds)
	}
	return rounds * awkwardTrials
}

// try runs the trials of a class that are numbered from lo up to hi.
func (c *checker) try(class Class, lo, hi int) *Counterexample {
	for n := lo; n < hi; n++ {
		source := c.subject.sample(sampleKey{class, c.law.Relation.Positive, n})
		c.fatal = c.fatal || source.Outcome.Failure >= Hung
		t := c.subject.newTrial(c.law, source, class, uint64(n))
		if t == nil {
			continue
		}
		if slices.ContainsFunc(t.runs, func(r *Run) bool { return r.Outcome.Failure >= Hung }) {
			c.fatal = true
			return nil // each such call is slow
		}
		if found := c.weigh(t); found != nil {
			found.origin, found.seed = source.Args, uint64(n)
			if again := c.subject.refute(c.law, found, source.Args, class, found.seed); again != nil || c.law.Relation.Purity {
				return found
			}
		}
	}
	return nil
}

// weigh drops the forms that t refutes. If an output is left with none, it
// returns a counterexample and drops nothing.
func (c *checker) weigh(t *trial) *Counterexample {
	switch t.validity() {
	case inconclusive:
		return nil
	case disagrees:
		return t.counterexample(0, c.candidates(0), Value{Kind: Nil})
	}
	outputs := t.outputsOf(t.last())
	kept := make([][]Form, len(outputs))
	overall := inconclusive
	for out := range outputs {
		for _, f := range c.candidates(out) {
			f, verdict := t.fitAndJudge(f, out)
			if verdict != disagrees {
				kept[out] = append(kept[out], f)
			}
			if verdict == agrees {
				overall, c.judged[out] = agrees, true
			}
		}
		if !slices.ContainsFunc(kept[out], Form.settled) {
			return t.explain(out, c.formsToShow(t, out))
		}
	}
	if c.law.Partial && len(kept) > 0 && !slices.ContainsFunc(kept, func(forms []Form) bool { return len(forms) > 1 }) {
		return t.explain(0, c.law.Relation.Forms[:1])
	}
	if len(kept) < len(c.forms) {
		kept = append(kept, c.forms[len(kept):]...)
	}
	c.forms, c.illConditioned = kept, c.illConditioned || t.illConditioned
	if c.seen == nil {
		c.seen = t.runs[0].Outputs
	}
	c.varied = c.varied || !Same(c.seen, t.runs[0].Outputs) || !Same(c.seen, t.last().Outputs)
	if overall == agrees {
		c.agreed++
	}
	return nil
}

// fitAndJudge gives f the constant that this trial suggests, if it has yet to get one, and judges it.
func (t *trial) fitAndJudge(f Form, out int) (Form, agreement) {
	if !f.settled() {
		constant, ok := f.fit(t, out)
		if !ok {
			return f, inconclusive
		}
		f = f.By(constant)
	}
	verdict, _ := t.judge(f, out)
	return f, verdict
}

// candidates returns the forms that an output may still have.
func (c *checker) candidates(out int) []Form {
	switch {
	case out < len(c.forms):
		return c.forms[out]
	case out < len(c.law.Forms):
		return c.law.Forms[out : out+1]
	case len(c.law.Forms) > 0:
		return c.law.Forms[len(c.law.Forms)-1:]
	case c.law.Partial:
		return append(slices.Clip(c.law.Relation.Forms), Free)
	}
	return c.law.Relation.Forms
}

// formsToShow returns the forms that a counterexample should be shown against.
// A constant that fitted one or two trials is an accident, and no use to a reader.
func (c *checker) formsToShow(t *trial, out int) []Form {
	refuted := slices.DeleteFunc(slices.Clone(c.candidates(out)), func(f Form) bool { return !f.settled() })
	if c.agreed < 3 && len(c.law.Forms) == 0 {
		plainest := c.law.Relation.Forms[0]
		if verdict, _ := t.judge(plainest, out); verdict == disagrees {
			refuted = append([]Form{plainest}, refuted...)
		}
	}
	if len(refuted) == 0 {
		return []Form{c.candidates(out)[0].By(1)}
	}
	return refuted
}

func (c *checker) fittedLaw() Law {
	l := c.law
	if l.Partial = false; c.agreed >= 3 {
		l.Forms = nil
		for _, forms := range c.forms {
			l.Forms = append(l.Forms, forms[slices.IndexFunc(forms, Form.settled)])
		}
	}
	return l
}

func (t *trial) explain(out int, refuted []Form) *Counterexample {
	_, want := t.judge(refuted[0], out)
	return t.counterexample(out, refuted, want)
}

func (t *trial) counterexample(out int, refuted []Form, want Value) *Counterexample {
	if t.lossless { // the extreme call is the wrong one, so it goes last, and the ordinary one says what it should give
		shown := *t
		shown.runs, shown.amount = []*Run{t.last(), t.runs[0]}, 1/t.amount
		if t = &shown; want.Kind != Nil {
			want, _ = refuted[0].expect(t, out, refuted[0].Constant)
		}
	}
	return &Counterexample{Class: t.class, Runs: t.runs, Amount: t.amount, Output: out, Want: want, refuted: refuted}
}

// refute makes a new trial from args, and returns it if it refutes what c does.
func (s *Subject) refute(l Law, c *Counterexample, args []Value, class Class, seed uint64) *Counterexample {
	t := s.newTrial(l, s.Run(args), class, seed)
	if t == nil {
		return nil
	}
	var found *Counterexample
	switch validity := t.validity(); {
	case validity == disagrees && (c.rejected() || !t.runs[0].Failed() && !t.last().Failed()):
		found = t.counterexample(c.Output, c.refuted, Value{Kind: Nil})
	case validity == agrees && c.Output < len(t.outputsOf(t.last())):
		for _, f := range c.refuted {
			if verdict, _ := t.judge(f, c.Output); verdict != disagrees {
				return nil
			}
		}
		found = t.explain(c.Output, c.refuted)
	default:
		return nil
	}
	found.Class, found.origin, found.seed = c.Class, args, seed
	return found
}
