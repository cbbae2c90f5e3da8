// Package explore searches for the inputs with which a function meets some goals.
//
// [Build] compiles a package with probes. A [Search] then belongs to one of its
// functions: it spends a budget on the goals that it is given, and keeps for
// each branch the nearest call, whichever goal's search came upon it. What the
// goals are is the caller's business.
package explore

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/metamorph-go/metamorph/internal/harness"
	"github.com/metamorph-go/metamorph/internal/inputgen/branch"
	"github.com/metamorph-go/metamorph/internal/inputgen/contract"
	"github.com/metamorph-go/metamorph/internal/inputgen/inputs"
	"github.com/metamorph-go/metamorph/internal/law"
	"github.com/metamorph-go/metamorph/internal/optimize"
)

// An Optimiser searches the inputs of a function.
type Optimiser = optimize.Optimiser[[]law.Value]

// Optimisers returns the methods of search, the default first.
func Optimisers() []Optimiser { return optimize.Optimisers[[]law.Value]() }

// Options say how to search.
type Options struct {
	Optimiser Optimiser
	Seed      uint64
	Budget    int           // of calls for one function; a long call counts as several
	Timeout   time.Duration // for one function, if not 0; unlike the budget, it makes results vary
	Jobs      int
	Limits    inputs.Limits
	Terse     bool // trials say how they ended, and have no results
}

// DefaultTimeout bounds the search of a function whose calls are slow in ways that no probe counts.
const DefaultTimeout = time.Minute

// A Search searches the inputs of one function, called in one way.
type Search struct {
	Func    *branch.Function
	Entry   *harness.Entry
	Space   *inputs.Space
	Session *harness.Session
	// Requires is the disjunctive normal form of the function's preconditions.
	Requires [][]branch.Branch
	// Others call the function in the ways that Likeliest passed over. They have made a few calls.
	Others []*Search

	// Admit, if set, may change or refuse the arguments of each call.
	Admit func([]law.Value) ([]law.Value, bool)
	// Watch, if set, sees each valid trial of the search.
	Watch func(*Trial)

	Calls    int  // made so far
	TimedOut bool // the timeout ended the search

	probes  *branch.Package
	region  *branch.Region
	options Options
	rand    *rand.Rand
	started time.Time
	spent   int
	deaths  []*Trial // that hung or crashed; the session may have seen others
	archive archive
	recent  memo
	queue   []*Trial // to be made together
	refused *Trial   // the first that was not valid
}

// A Trial is one call.
type Trial struct {
	Args    []law.Value
	Outcome law.Outcome
	branch.Trace
	// Valid is set if the function was called within its preconditions, and returned or panicked.
	Valid bool

	number  int           // among the calls of the search, from 1
	elapsed time.Duration // since the search began
}

// Panicked reports whether the call ended in a panic.
func (t *Trial) Panicked() bool { return t.Outcome.Failure == law.Panicked }

// price returns what t takes from the budget.
func (t *Trial) price() int {
	return 1 + t.Steps/stepsPerCall + inputs.Size(t.Args)/numbersPerCall
}

// How many steps, and how many numbers in its arguments, take as long as a call.
const stepsPerCall, numbersPerCall = 1024, 128

// batchSize is the most calls that go to the worker together. More would gain little.
const batchSize = 32

// maxDeaths is how many calls of a search may hang or crash before its search ends.
const maxDeaths = 4

// NewSearch returns a search that calls e in a session of p.
func (p *Program) NewSearch(session *harness.Session, e *harness.Entry, o Options) *Search {
	session.Lives = math.MaxInt // what a search has found must still be observed when it is over
	session.Terse = o.Terse
	f := p.Probes.Function(e.Func)
	h := &Search{
		Func: f, Entry: e, Space: inputs.NewSpace(e, o.Limits), Session: session, Requires: [][]branch.Branch{nil},
		probes: p.Probes, region: p.Probes.Region(f), options: o, rand: rand.New(rand.NewPCG(o.Seed, 0)), started: time.Now(),
		archive: archive{bySite: make([]*page, len(p.Probes.Sites))},
	}
	for _, check := range f.Requires {
		h.Requires = contract.Product(h.Requires, check.Ways)
		h.Requires = h.Requires[:min(len(h.Requires), contract.MaxDisjuncts)]
	}
	h.tame()
	return h
}

// tame narrows the space for each call that hung or crashed, most likely in a loop or an allocation that no probe watches.
func (h *Search) tame() {
	if n := len(h.Session.Deaths); n > 0 {
		h.Space.Tame(1 << max(4, 20-6*n))
	}
}

// Try makes a call that is no part of the search.
func (h *Search) Try(x []law.Value) *Trial {
	t, admitted := h.admit(x)
	if admitted {
		outcome, readings := h.Session.Probe(h.Entry, t.Args, h.Func.Entry.ID)
		h.fill(t, outcome, readings)
	}
	return t
}

// Endless reports whether a call with some arguments takes too many steps, or hangs.
func (h *Search) Endless(x []law.Value) bool {
	t := h.Try(x)
	return t.Stopped() || t.Outcome.Failure == law.Hung
}

// admit returns a trial that is yet to be made, and reports whether it may be.
func (h *Search) admit(x []law.Value) (*Trial, bool) {
	if h.Admit == nil {
		return &Trial{Args: x}, true
	}
	if admitted, ok := h.Admit(slices.Clone(x)); ok {
		return &Trial{Args: admitted}, true
	}
	return &Trial{Args: x}, false
}

// fill notes what came of a trial.
func (h *Search) fill(t *Trial, outcome law.Outcome, readings []float64) {
	if t.Outcome = outcome; outcome.Failure >= law.Hung {
		h.deaths = append(h.deaths, t)
		h.tame()
	}
	t.Trace = h.probes.Trace(readings)
	t.Valid = t.At(h.Func.Entry) != nil && !t.Stopped() && outcome.Failure != law.Unmet
}

// Evaluate makes a call, and learns from it.
func (h *Search) Evaluate(x []law.Value) *Trial {
	t := h.Try(x)
	h.learn(t)
	return t
}

func (h *Search) learn(t *Trial) {
	h.Calls++
	h.spent += t.price()
	t.number, t.elapsed = h.Calls, time.Since(h.started)
	if !t.Valid {
		h.refused = cmp.Or(h.refused, t)
		return
	}
	if h.Watch != nil {
		h.Watch(t)
	}
	h.archive.enter(t)
}

// enqueue returns a trial that is not valid until flush has made it.
func (h *Search) enqueue(x []law.Value) *Trial {
	t, admitted := h.admit(x)
	if admitted {
		h.queue = append(h.queue, t)
	} else {
		h.learn(t)
	}
	return t
}

// flush makes the queued calls, and learns from them. It drops those after the end of
// the search, and those after a death, which were drawn before the space was tamed.
func (h *Search) flush() {
	batch := make([][]law.Value, len(h.queue))
	for i, t := range h.queue {
		batch[i] = t.Args
	}
	deaths := len(h.Session.Deaths)
	h.Session.ProbeAll(h.Entry, batch, h.Func.Entry.ID, func(i int, outcome law.Outcome, readings []float64) bool {
		h.fill(h.queue[i], outcome, readings)
		h.learn(h.queue[i])
		return len(h.Session.Deaths) == deaths && !h.over()
	})
	if n := len(h.queue); n > 0 && h.queue[n-1].number == 0 {
		h.recent = memo{} // it holds trials that were dropped
	}
	h.queue = h.queue[:0]
}

// Witness returns a trial that took b, if any did.
func (h *Search) Witness(b branch.Branch) *Trial { return h.archive.witness(b) }

// Sample evaluates the simplest inputs, those of the package's own tests, and then n random ones.
func (h *Search) Sample(n int) {
	starts := h.Space.Simplest()
	for _, call := range h.Entry.Tested() {
		if args := call.Args(starts[0]); inputs.Size(args) <= inputs.MaxLength && h.Space.Allows(args) {
			starts = append(starts, h.Space.Nearest(args))
		}
	}
	for _, x := range starts {
		if !h.Died() {
			h.Evaluate(x)
		}
	}
	h.Space.Gentle = true
	h.Draw(n)
}

// Draw evaluates n random inputs.
func (h *Search) Draw(n int) {
	for n > 0 && !h.over() {
		for ; n > 0 && len(h.queue) < batchSize && h.spent+len(h.queue) < h.options.Budget; n-- {
			h.enqueue(h.Space.Random(h.rand))
		}
		h.flush()
	}
}

// over reports whether the search is at an end.
func (h *Search) over() bool {
	h.TimedOut = h.TimedOut || h.options.Timeout > 0 && time.Since(h.started) > h.options.Timeout
	return len(h.Entry.Leaves) == 0 || h.spent >= h.options.Budget || h.TimedOut || h.Died() || h.Session.Exhausted()
}

// Died reports whether so many calls hung or crashed that the search ended.
func (h *Search) Died() bool { return len(h.deaths) >= maxDeaths }

// Extend allows the search a further budget.
func (h *Search) Extend(budget int) { h.options.Budget = h.spent + budget }

// Shrink returns a plainer valid trial than t that keep accepts too.
func (h *Search) Shrink(t *Trial, budget int, keep func(*Trial) bool) *Trial {
	spent := 0
	h.Space.Shrink(t.Args, budget, func(x []law.Value) bool {
		if spent > 4*budget || len(h.deaths) > maxDeaths {
			return false
		}
		candidate := h.Try(x)
		if spent += candidate.Steps / stepsPerCall; !candidate.Valid || !keep(candidate) {
			return false
		}
		t = candidate
		return true
	})
	return t
}

// Refusal explains why no trial was valid, or returns "" if one was.
func (h *Search) Refusal() string {
	switch t := h.refused; {
	case len(h.archive.corpus) > 0:
		return ""
	case t == nil:
		return "the search ended before its first call"
	case t.Outcome.Failure == law.Unmet:
		return "found no input that meets its //metamorph:requires"
	case t.Stopped():
		return "every call ran for too long"
	case t.Outcome.Failure >= law.Hung:
		return h.describeDeath(t)
	default:
		return fmt.Sprintf("found no way to make its arguments (%s); mark a //metamorph:generator for their types", t.Outcome.Message)
	}
}

// Death describes the first call that hung or crashed, if so many did that the search ended.
func (h *Search) Death() string {
	if !h.Died() {
		return ""
	}
	return h.describeDeath(h.deaths[0])
}

// describeDeath describes a trial that hung or crashed.
func (h *Search) describeDeath(t *Trial) string {
	return h.Entry.Sketch(t.Args) + " " + t.Outcome.Message
}
