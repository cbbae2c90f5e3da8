package law

import (
	"fmt"
	"slices"
	"strings"
)

// A Run is one call of a function.
type Run struct {
	Subject *Subject
	Args    []Value
	Outcome Outcome
	Outputs []Value // the results, field by field, and then the written arguments
	results int     // how many of the outputs are results
}

func (s *Subject) callable() Callable {
	if s.Call == nil {
		builders := make([]Func, len(s.Params))
		for i, p := range s.Params {
			builders[i] = p.Build
		}
		s.Call = Reflect(s.Func, builders, s.Readers)
	}
	return s.Call
}

// Run calls the function.
func (s *Subject) Run(args []Value) *Run {
	r := &Run{Subject: s, Args: args, Outcome: s.callable()(args[:len(args)-s.amounts])}
	if r.Failed() {
		return r
	}
	if r.Outputs = slices.Clip(r.Outcome.Results); slices.ContainsFunc(r.Outputs, func(v Value) bool { return v.Kind == Group }) {
		r.Outputs = flattened(nil, r.Outputs)
	}
	r.results = len(r.Outputs)
	for i := range s.Params {
		if s.Params[i].Written {
			r.Outputs = flattened(r.Outputs, []Value{r.After(i)})
		}
	}
	return r
}

func flattened(flat, values []Value) []Value {
	for _, v := range values {
		if v.Kind == Group {
			flat = flattened(flat, v.Parts)
		} else {
			flat = append(flat, v)
		}
	}
	return flat
}

// After returns the i'th argument as the call left it.
func (r *Run) After(i int) Value {
	arg := r.Args[i]
	for _, w := range r.Outcome.Writes {
		if v := w.Value; w.Arg == i {
			if arg.Rank == 2 && v.Rank == 1 && len(v.Nums) == len(arg.Nums) { // stored flat
				v.Rank, v.Rows, v.Cols = 2, arg.Rows, arg.Cols
			}
			return v
		}
	}
	return arg
}

// Failed reports whether the call ended without results.
func (r *Run) Failed() bool { return r.Outcome.Failure != Succeeded }

// Accidental reports whether the call ended in a panic that nobody wrote.
func (r *Run) Accidental() bool {
	return r.Outcome.Failure == Panicked && strings.HasPrefix(r.Outcome.Message, "runtime error")
}

// Finite reports whether the call succeeded with no NaN or infinity in its outputs.
func (r *Run) Finite() bool {
	for _, v := range r.Outputs {
		if slices.ContainsFunc(v.Nums, func(x float64) bool { return !finite(x) }) {
			return false
		}
	}
	return !r.Failed()
}

// Answer describes how the call ended.
func (r *Run) Answer() string {
	switch r.Outcome.Failure {
	case Succeeded:
	case Refused:
		return "error: " + r.Outcome.Message
	case Panicked:
		return "panic: " + r.Outcome.Message
	default:
		return r.Outcome.Message
	}
	var words []string
	if len(r.Outcome.Results) > 0 {
		words = append(words, joinValues(r.Outcome.Results))
	}
	for _, w := range r.Outcome.Writes {
		words = append(words, fmt.Sprintf("%s is now %v", r.Subject.Params[w.Arg].Name, r.After(w.Arg)))
	}
	if words == nil {
		return "nothing changed"
	}
	const longest = 600 // more is the inside of some large structure
	answer := []rune(strings.Join(words, "; "))
	if len(answer) > longest {
		answer = append(answer[:longest], '…')
	}
	return string(answer)
}

func (r *Run) String() string {
	return fmt.Sprintf("%s(%s) → %s", r.Subject.Name, joinValues(r.Args[:len(r.Args)-r.Subject.amounts]), r.Answer())
}
