package harness

import (
	"github.com/metamorph-go/metamorph/internal/harness/worker"
	"github.com/metamorph-go/metamorph/internal/law"
)

// Observe makes one call, and returns what [law.Observe] sees of it, given the Readers and Observers of e.
// It reports false if no test could make the call: the worker died, a precondition is unmet, or the result is too large.
func (s *Session) Observe(e *Entry, args []law.Value) (law.Observation, bool) {
	o, _, ok := s.ObserveProbed(e, args, worker.NoProbes)
	return o, ok
}

// ObserveProbed is like Observe with the probes on, and returns their readings too.
func (s *Session) ObserveProbed(e *Entry, args []law.Value, setting int) (o law.Observation, readings []float64, ok bool) {
	made, rest := s.call(e, e.observing(), args, worker.Observed, setting)
	if rest == nil {
		return law.Observation{Failure: made.Failure, Message: made.Message}, nil, false
	}
	return s.takeObservation(made, rest)
}

// observing returns the binding of e for a call that is observed.
func (e *Entry) observing() worker.Binding {
	b := e.binding()
	for _, observer := range e.Observers() {
		b.Observers = append(b.Observers, observer.slot.index)
	}
	return b
}

// takeObservation reads the rest of a reply, after the outcome that says whether the arguments could be made.
func (s *Session) takeObservation(made law.Outcome, rest *worker.Message) (o law.Observation, readings []float64, ok bool) {
	o, s.Arithmetic = rest.TakeObservation()
	return o, rest.TakeFloats(), made.Failure == law.Succeeded && o.Message != law.UnmetPrecondition && o.Message != law.TooLarge
}

// Observers returns the readers that give the methods of the types with private parts. See Options.Outside.
func (e *Entry) Observers() []*Reader {
	var readers []*Reader
	for _, s := range e.observers {
		if s.broken == "" && !isError(s.observes) { // an error ends the observation
			readers = append(readers, &Reader{Type: s.observes, slot: s})
		}
	}
	return readers
}
