// Package probe records how near each condition of a call came to either outcome.
//
// Its source is merged with that of package distance and added to the package
// under test. So it imports nothing else, keeps to the language of Go 1.21,
// and avoids the builtins min and max, which older packages declare.
package probe

import "github.com/metamorph-go/metamorph/internal/inputgen/distance"

const (
	// MaxSteps bounds the probes that one call may pass. It ends endless loops.
	MaxSteps = 1 << 18
	// MaxLag is the lag of a flag whose computation gave up at once.
	MaxLag = 1 << 12
	// Width is how many numbers End gives for each site.
	Width = 8
)

// A Reading is what a call did at one site. Its arrays are indexed by Index.
type Reading struct {
	Hits   [2]int     // how often each outcome was taken
	Margin [2]float64 // how near it then came to the other, at the nearest
	Unit   float64    // the least margin there can be
	Lag    int        // of a flag, how early its computation gave up; it outranks Margin
	Last   distance.Truth
}

// Index returns 1 for true and 0 for false.
func Index(outcome bool) int {
	if outcome {
		return 1
	}
	return 0
}

// A site is a reading, and what the probes keep for themselves.
type site struct {
	reading Reading
	owner   int  // the entry site of its function
	loop    bool // it decides whether a loop goes on
	seen    int  // of an entry site, the step at which its function last passed a probe
	tag     tag  // of a switch
}

var state struct {
	// The second half of sites takes the readings of the calls in a contract, which do not count.
	sites   []site
	touched []int
	numbers []float64 // what End returned
	on      bool
	root    int  // the entry site of the function under test
	entered bool // its arguments are made, and it has begun
	term    int  // the term of a contract being evaluated, or -1
	steps   int

	// A flag has no distance, so it takes that of the condition that last
	// decided something or, after a loop, of the nearest in any iteration.
	decider, nearest float64
	loopEnded        bool
}

// Declare gives the entry site of each site's function, and lists the sites of loops.
func Declare(owners, loops []int) {
	n := len(owners)
	state.sites = make([]site, 2*n)
	for i, owner := range owners {
		state.sites[i].owner, state.sites[n+i].owner = owner, owner
	}
	for _, i := range loops {
		state.sites[i].loop, state.sites[n+i].loop = true, true
	}
}

// Begin switches the probes on, for a call of the function with the given entry site.
func Begin(root int) {
	state.on, state.root, state.entered, state.term, state.steps = true, root, false, -1, 0
	forget()
}

func forget() {
	for _, i := range state.touched {
		state.sites[i].reading = Reading{}
	}
	state.touched = state.touched[:0]
	state.decider, state.nearest, state.loopEnded = 1, distance.Far, false
}

// End switches the probes off, and returns the number of steps and then the readings.
// They are valid until its next call.
func End() []float64 {
	state.on = false
	numbers := append(state.numbers[:0], float64(state.steps))
	for _, i := range state.touched {
		if r := &state.sites[i].reading; i < len(state.sites)/2 {
			numbers = append(numbers, float64(i), float64(r.Hits[0]), float64(r.Hits[1]),
				r.Margin[0], r.Margin[1], r.Unit, float64(r.Lag), r.Last.False-r.Last.True)
		}
	}
	state.numbers = numbers
	return numbers
}

// Decode returns the site and the reading at the front of some numbers from End.
func Decode(x []float64) (int, Reading) {
	r := Reading{Hits: [2]int{int(x[1]), int(x[2])}, Margin: [2]float64{x[3], x[4]}, Unit: x[5], Lag: int(x[6])}
	if x[7] > 0 {
		r.Last.False = x[7]
	} else {
		r.Last.True = -x[7]
	}
	return int(x[0]), r
}

// spend counts steps. The code under test may recover the panic, so the count is what tells.
func spend(steps int) {
	if state.steps += steps; state.steps > MaxSteps {
		panic("too many steps")
	}
}

// tally adds an evaluation to the reading of a site.
func tally(id int, t distance.Truth, unit float64, lag int) *site {
	spend(1)
	if state.term >= 0 && state.term != id {
		id += len(state.sites) / 2
	}
	s := &state.sites[id]
	r, outcome, margin := &s.reading, Index(t.Holds()), t.True+t.False
	if r.Hits[0]+r.Hits[1] == 0 {
		state.touched = append(state.touched, id)
	}
	if r.Hits[outcome] == 0 || lag < r.Lag || lag == r.Lag && margin < r.Margin[outcome] {
		r.Margin[outcome], r.Unit, r.Lag = margin, unit, lag
	}
	r.Hits[outcome]++
	r.Last = t
	return s
}

// decide records a condition, and returns its value.
func decide(id int, t distance.Truth, unit float64, lag int) bool {
	if !state.on {
		return t.Holds()
	}
	s := tally(id, t, unit, lag)
	state.sites[s.owner].seen = state.steps
	iterated := s.loop && s.reading.Hits[0]+s.reading.Hits[1] > 1
	if iterated && state.decider < state.nearest {
		state.nearest = state.decider
	}
	state.loopEnded = iterated && !t.Holds()
	switch {
	case state.loopEnded:
		state.decider, state.nearest = state.nearest, distance.Far
	case !iterated:
		state.decider = t.True + t.False
	}
	return t.Holds()
}
