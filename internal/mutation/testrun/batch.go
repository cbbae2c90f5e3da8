package testrun

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"time"
)

// batches groups quick tests, to save processes. Slow ones follow, each alone; among
// those of like cost, one that reaches little is more likely to be about what it reaches.
func batches(tests []*Test) [][]*Test {
	const most = 100 // keeps the command line short
	startup := leastStartup(tests)
	var all, slow [][]*Test
	for _, t := range tests {
		last := len(all) - 1
		switch {
		case t.rank(startup) > 0 || t.Uninstrumented || t.exclusive || t.selection != only(t.Name):
			slow = append(slow, []*Test{t})
		case last >= 0 && len(all[last]) < most && all[last][0].family() == t.family():
			all[last] = append(all[last], t)
		default:
			all = append(all, []*Test{t})
		}
	}
	slices.SortStableFunc(slow, func(a, b []*Test) int {
		return cmp.Or(a[0].rank(startup)-b[0].rank(startup), len(a[0].sites)-len(b[0].sites))
	})
	return append(all, slow...)
}

func leastStartup(tests []*Test) time.Duration {
	startup := time.Duration(math.MaxInt64)
	for _, t := range tests {
		if t.measure == nil {
			startup = min(startup, t.startup)
		}
	}
	return startup
}

// rank is the order of magnitude of a test's time: 0 if it is quick, or no slower than its process is to start.
// The clock counts for less than the processor, since it depends on the machine's load.
func (t *Test) rank(startup time.Duration) int {
	if t.measure != nil {
		return 0
	}
	rank := 0
	for limit := max(quick, startup); max(t.cost.busy, t.cost.wall/4)-startup > limit; limit *= 4 {
		rank++
	}
	return rank
}

// family is the parent of a subtest, and empty for any other test.
func (t *Test) family() string { return t.Name[:max(strings.Index(t.Name, "/"), 0)] }

func (s *Suite) jobFor(f Fault, batch []*Test) job {
	var sum cost
	for _, t := range batch {
		sum = cost{sum.steps + t.cost.steps, sum.busy + t.cost.busy, sum.wall + t.cost.wall, max(sum.memory, t.cost.memory)}
	}
	j := job{binary: f.binary, choices: f.Choices, selection: batch[0].selection, limit: s.limit(sum), exclusive: batch[0].exclusive}
	if j.limit.steps += f.Runaway; f.Runaway == 0 {
		j.limit.steps = 0
	}
	if len(batch) > 1 {
		j.pattern = patternOf(batch)
	}
	if f.Watch != nil {
		j.traced = siteRange{f.Watch.ID, f.Watch.ID + 1}
	}
	return j
}
