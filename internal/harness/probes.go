package harness

import (
	"slices"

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
// Once a call of e has hung, one that is slow is taken to hang too.
func (s *Session) ProbeAll(e *Entry, inputs [][]law.Value, setting int, take func(i int, o law.Outcome, readings []float64) bool) {
	b := s.binding(e)
	next := func(i int) (law.Outcome, []float64) { return s.Probe(e, inputs[i], setting) }
	if slices.ContainsFunc(s.Deaths, func(d Death) bool { return d.Entry == e && d.Outcome.Failure == law.Hung }) {
		next = func(i int) (law.Outcome, []float64) { return s.probeBriefly(e, b, inputs[i], setting) }
	}
	if reply, ok := s.batch(worker.Probed, b, len(inputs), func(i int) (int, []law.Value) { return setting, inputs[i] }); ok {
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

// probeBriefly is like Probe, but allows the call only the time that it would have in a batch.
func (s *Session) probeBriefly(e *Entry, b worker.Binding, args []law.Value, setting int) (law.Outcome, []float64) {
	death, reply := s.ask(e, args, func(request *worker.Message) {
		putBatch(request, worker.Probed, b, 1, func(int) (int, []law.Value) { return setting, args })
	})
	if reply != nil {
		return reply.TakeOutcome(), reply.TakeFloats()
	}
	if death.Failure == law.Hung {
		death.Message = "was given up on, since an earlier call had not returned"
	}
	return death, nil
}

// ObserveEach makes a call as ObserveProbed does with each of some settings, in one trip.
// It returns nil if the calls must be made one by one. An observation is nil if no test could make its call.
func (s *Session) ObserveEach(e *Entry, args []law.Value, settings []int) []*law.Observation {
	reply, ok := s.batch(worker.Observed, e.observing(), len(settings), func(i int) (int, []law.Value) { return settings[i], args })
	if !ok {
		return nil
	}
	all := make([]*law.Observation, len(settings))
	for i := range all {
		if o, _, ok := s.takeObservation(reply.TakeOutcome(), &reply); ok {
			all[i] = &o
		}
	}
	return all
}

// batch asks for n calls, each with a setting and arguments. It reports false if that
// is not worth while, or if a call was slow or killed the worker; neither counts as a death.
func (s *Session) batch(mode worker.Mode, b worker.Binding, n int, call func(i int) (int, []law.Value)) (worker.Message, bool) {
	if n < 2 || s.setbacks >= maxSetbacks || !s.running() {
		return worker.Message{}, false
	}
	putBatch(&s.request, mode, b, n, call)
	reply, ok := s.process.exchange(&s.request, answerLimit)
	if !ok {
		s.stop()
		s.setbacks++
	}
	return reply, ok
}

func putBatch(request *worker.Message, mode worker.Mode, b worker.Binding, n int, call func(i int) (int, []law.Value)) {
	request.PutInt(int(worker.Batched))
	request.PutInt(int(mode))
	request.PutBinding(b)
	request.PutInt(n)
	for i := range n {
		setting, args := call(i)
		request.PutInt(setting)
		request.PutValues(args)
	}
}
