package harness

import (
	"github.com/metamorph-go/metamorph/internal/harness/worker"
	"github.com/metamorph-go/metamorph/internal/law"
)

// Probes names two functions, which Options.Files must declare, that enclose each call of [Session.Probe].
type Probes struct {
	Begin string // a func(setting int)
	End   string // a func() []float64
}

// Probe makes one call with the probes on, and returns their readings too.
// There are none if the worker died, or if the arguments could not be made.
func (s *Session) Probe(e *Entry, args []law.Value, setting int) (law.Outcome, []float64) {
	outcome, rest := s.call(e, s.binding(e), args, worker.Probed, setting)
	if rest == nil {
		return outcome, nil
	}
	return outcome, rest.TakeFloats()
}

// ProbeAll makes several calls as Probe does, but for one trip through the pipes, which costs more
// than a small call. It passes each result to take until that returns false. Take may make
// single calls, and must not keep the readings.
// If a call is slow or kills the worker, they are made again one by one, so that its input is known.
func (s *Session) ProbeAll(e *Entry, inputs [][]law.Value, setting int, take func(i int, o law.Outcome, readings []float64) bool) {
	next := func(i int) (law.Outcome, []float64) { return s.Probe(e, inputs[i], setting) }
	if reply, ok := s.batch(e, inputs, setting); ok {
		next = func(int) (law.Outcome, []float64) {
			outcome := reply.TakeOutcome()
			s.readings = reply.TakeFloatsInto(s.readings)
			return outcome, s.readings
		}
	}
	for i := range inputs {
		if o, readings := next(i); !take(i, o, readings) {
			return
		}
	}
}

func (s *Session) batch(e *Entry, inputs [][]law.Value, setting int) (worker.Message, bool) {
	if len(inputs) < 2 || s.setbacks >= maxSetbacks || !s.running() {
		return worker.Message{}, false
	}
	s.request.PutInt(int(worker.Batched))
	s.request.PutBinding(s.binding(e))
	s.request.PutInt(setting)
	s.request.PutInt(len(inputs))
	for _, args := range inputs {
		s.request.PutValues(args)
	}
	reply, ok := s.process.exchange(&s.request, answerLimit)
	if !ok {
		s.stop()
		s.setbacks++
	}
	return reply, ok
}
