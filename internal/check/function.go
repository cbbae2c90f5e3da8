package check

import (
	"slices"
	"strings"

	"github.com/metamorph-go/metamorph/internal/harness"
	"github.com/metamorph-go/metamorph/internal/law"
)

// Screen checks a law of s, which is f.Subject or is made from it, as fast as
// it can. The verdict may lack a counterexample.
func (f *Function) Screen(s *law.Subject, l law.Law, rounds int) law.Verdict {
	return f.screen(s, l, law.Effort{Rounds: rounds})
}

func (f *Function) screen(s *law.Subject, l law.Law, effort law.Effort) law.Verdict {
	entries := []*harness.Entry{f.Domain.Entry}
	for _, partner := range l.Partners {
		entries = append(entries, f.Partners[partner].Domain.Entry)
	}
	if v, ok := f.session.Screen(entries, s, l, effort); ok {
		return v
	}
	return s.Try(l, effort)
}

// Check checks a law. A violation is found again call by call, for its counterexample; most come at once.
func (f *Function) Check(l law.Law, rounds int) law.Verdict {
	if v := f.Screen(f.Subject, l, rounds); v.Status != law.Violated || v.Counterexample != nil {
		return v
	}
	return f.Subject.CheckRounds(l, rounds)
}

// Holds checks a law, and reports only whether it holds.
func (f *Function) Holds(l law.Law) bool { return f.Screen(f.Subject, l, 1).Status == law.Holds }

// Prints reports whether the function wrote to standard output or standard error.
func (f *Function) Prints() bool {
	return slices.ContainsFunc(f.Notes, func(note string) bool { return strings.HasPrefix(note, printsNote) })
}

// Session returns the session in which f is called, while it is being inspected.
func (f *Function) Session() *harness.Session { return f.session }

// Revive lets the worker die twice more, within a bound, so that what one rule provoked does not starve the next.
func (f *Function) Revive() {
	const most = 10
	if s := f.session; s.Lives > 0 {
		s.Lives = max(s.Lives, min(len(s.Deaths)+2, most))
	}
}

// callee returns the function that a run of one of its counterexamples called.
func (f *Function) callee(r *law.Run) *Function {
	if partner := f.Partners[r.Subject]; partner != nil {
		return partner
	}
	return f
}

// Source returns a counterexample as Go source: each call, and in a comment what it gave.
func (f *Function) Source(c *law.Counterexample) string {
	var lines []string
	for _, r := range c.Runs {
		answer := strings.Join(strings.Fields(r.Answer()), " ")
		lines = append(lines, f.callee(r).Domain.Entry.Call(r.Args)+" // "+answer)
	}
	if want := c.Expectation(c.Form()); want != "" {
		lines[len(lines)-1] += "; " + want
	}
	return strings.Join(lines, "\n")
}
