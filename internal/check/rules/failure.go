package rules

import (
	"fmt"
	"strings"

	"github.com/metamorph-go/metamorph/internal/check"
	"github.com/metamorph-go/metamorph/internal/check/failure"
	"github.com/metamorph-go/metamorph/internal/law"
	"github.com/metamorph-go/metamorph/internal/source/load"
)

var failsOnValidInput = &Rule{
	Name:    "failure",
	Terms:   strings.Fields("no-panic no-nan returns accepts nan-anywhere"),
	Doc:     "An exported function panics, gives NaN or never returns for an input that appears to be valid.",
	Run:     func(p *Pass) { p.reportFailures(failure.Find) },
	Refused: func(p *Pass) { p.reportFailures(failure.Always) },
}

var failureRemedies = map[failure.Expectation]string{
	failure.NoPanic:     "Handle this input, or reject it with a clear message and say so in the doc comment.",
	failure.NoNaN:       "Treat this input as a case of its own, or say in the doc comment that it gives NaN.",
	failure.Returns:     "Make the loop or the recursion end for this input.",
	failure.Accepts:     "Correct the condition that rejects this input.",
	failure.NaNAnywhere: "Either skip every NaN or return NaN for any, and say which in the doc comment.",
}

func (p *Pass) reportFailures(find func(*check.Function) []failure.Failure) {
	f, e := p.Func, p.Func.Domain.Entry
	recv := f.Obj.Signature().Recv()
	if !f.Obj.Exported() && f.Pkg.Name != "main" || recv != nil && !load.Named(recv.Type()).Obj().Exported() || e.Improvised || len(e.Unbuilt) > 0 {
		return // its callers may spare it, or would pass something else
	}
	for _, found := range find(f) {
		if found.Excuse != "" {
			p.HoldBack("it "+failureText(found), found.Excuse)
		} else {
			p.Report(p.failureFinding(found))
		}
	}
}

// failureText says what the function does, and for which input.
func failureText(f failure.Failure) string {
	switch f.Expectation {
	case failure.NoNaN:
		return "gives NaN for " + f.Input
	case failure.Returns:
		return "never returns for " + f.Input
	case failure.Accepts:
		return "rejects " + f.Input
	case failure.NaNAnywhere:
		return "gives a result that depends on where a NaN stands"
	}
	return "panics for " + f.Input
}

func (p *Pass) failureFinding(f failure.Failure) Finding {
	line := func(r *law.Run) string {
		return p.Func.Domain.Entry.Call(r.Args) + " // " + strings.Join(strings.Fields(r.Answer()), " ")
	}
	found := Finding{
		Relation: string(f.Expectation), Message: p.Func.Short + " " + failureText(f), Because: f.Evidence,
		Remedy: failureRemedies[f.Expectation], Weight: f.Weight, At: f.At,
	}
	want := "a result"
	switch {
	case f.Limit != nil:
		want = "about " + f.Limit.Value.String()
		found.Case = &Case{Args: f.Run.Args, Output: f.Limit.Output, Want: f.Limit.Value, Tolerance: f.Limit.Tolerance}
	case f.Expectation == failure.NaNAnywhere:
		want = "the same for both"
	case f.Expectation == failure.NoNaN:
		want = "finite numbers"
	}
	if found.Counterexample = line(f.Run) + "; want " + want; f.Neighbour != nil && f.Limit == nil {
		found.Counterexample = line(f.Neighbour) + "\n" + found.Counterexample
	}
	if found.Case == nil {
		found.Test = p.failureTest(f)
	}
	if f.Theme != "" {
		found.Cause = "failure " + f.Theme + " " + p.Func.Pkg.PkgPath
	} else if f.At.IsValid() {
		found.Cause = "failure " + f.At.String()
	}
	return found
}

// failureTest returns statements that fail for as long as the call does.
func (p *Pass) failureTest(f failure.Failure) string {
	scope, e := p.Func.Package.Program.Scope, p.Func.Domain.Entry
	call, setup := e.Call(f.Run.Args), ""
	sprint := func(call string) string { return scope.Import("fmt", "fmt") + ".Sprint(" + call + ")" }
	contains := func(text, part string) string {
		return fmt.Sprintf("%sif got := %s; %s.Contains(got, %q) {\nt.Errorf(\"got %%s\", got)\n}", setup, text, scope.Import("strings", "strings"), part)
	}
	switch {
	case f.Expectation == failure.NaNAnywhere:
		return fmt.Sprintf("if first, last := %s, %s; first != last {\nt.Errorf(\"got %%s and %%s\", first, last)\n}", sprint(call), sprint(e.Call(f.Neighbour.Args)))
	case f.Expectation == failure.NoNaN && len(f.Run.Outcome.Writes) > 0:
		i := f.Run.Outcome.Writes[0].Arg
		literal := e.Literal(i, f.Run.Args[i])
		setup = "written := " + literal + "\n" + strings.Replace(call, literal, "written", 1) + "\n"
		return contains(sprint("written"), "NaN")
	case f.Expectation == failure.NoNaN:
		return contains(sprint(call), "NaN")
	case f.Run.Outcome.Failure == law.Refused:
		return contains(sprint(call), f.Run.Outcome.Message)
	case f.Expectation == failure.Returns:
		return fmt.Sprintf("done := make(chan bool)\ngo func() {\n%s\nclose(done)\n}()\nselect {\ncase <-done:\ncase <-%[2]s.After(10 * %[2]s.Second):\nt.Fatal(\"the call does not return\")\n}",
			call, scope.Import("time", "time"))
	}
	// A clear rejection mends an accident, and another accident does not.
	still := fmt.Sprintf("got == %q", f.Run.Outcome.Message)
	if strings.HasPrefix(f.Run.Outcome.Message, "runtime error") {
		still = scope.Import("strings", "strings") + `.HasPrefix(got, "runtime error")`
	}
	return fmt.Sprintf("defer func() {\nif got := %s; %s {\nt.Errorf(\"panic: %%s\", got)\n}\n}()\n%s", sprint("recover()"), still, call)
}
