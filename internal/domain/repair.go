package domain

import (
	"fmt"
	"math"
	"regexp"
	"slices"

	"github.com/metamorph-go/metamorph/mrs"
)

// The limits on the search for accepted inputs.
const (
	repairBudget = 1500 // guesses
	repairCalls  = 8    // with each
)

var digits = regexp.MustCompile(`-?\d[\d.e+-]*`)

// repair changes the guess until most calls are accepted.
//
// A function usually makes its checks one after another, so a guess that draws
// a new complaint has got past one of them. The search goes on from such
// guesses first, and from any other when it runs out of those.
func (l *learner) repair() error {
	var first *mrs.Run
	best, fewest := l.Domain, repairCalls
	heard, tried := map[string]bool{}, map[string]bool{}
	var promising, others []*Domain
	try := func(d *Domain) bool {
		key := fmt.Sprint(d.Params, d.Shortest)
		if tried[key] || len(tried) > repairBudget || l.session.Exhausted() {
			return false
		}
		tried[key] = true
		rejected := l.rejections(d, mrs.Ordinary, repairCalls, 2)
		if len(rejected) > 2 && rejected[0].Outcome.Failure < mrs.Hung && len(tried) < 200 {
			rejected = l.rejections(d, mrs.Ordinary, repairCalls, repairCalls)
		} else if len(rejected) > 2 {
			rejected = slices.Repeat(rejected[:1], repairCalls)
		}
		if first == nil && len(rejected) > 0 {
			first = rejected[0]
		}
		if len(rejected) == 0 {
			best, fewest = d, 0
			return true
		}
		complaint := digits.ReplaceAllString(rejected[0].Outcome.Message, "")
		if len(rejected) < fewest || !heard[complaint] {
			promising = append(promising, d)
		} else {
			others = append(others, d)
		}
		if heard[complaint] = true; len(rejected) < fewest {
			best, fewest = d, len(rejected)
		}
		return false
	}

	done := try(l.Domain)
	for round := 0; !done && len(promising)+len(others) > 0 && (round < 3 || fewest > repairCalls/2); round++ {
		var from *Domain
		if len(promising) > 0 {
			from, promising = promising[0], promising[1:]
		} else {
			from, others = others[0], others[1:]
		}
		done = slices.ContainsFunc(from.neighbours(), try)
	}
	switch {
	case first == nil && fewest > 0:
		return l.refusal(l.run(l.Domain, mrs.Ordinary, 0))
	case fewest > repairCalls*3/4:
		if n := len(l.session.Deaths); n > 0 && l.session.Exhausted() {
			first = &mrs.Run{Args: first.Args, Outcome: l.session.Deaths[n-1].Outcome}
		}
		return l.refusal(first)
	}
	l.Domain = best
	return nil
}

// neighbours returns the guesses that differ from d in one way, the likeliest first.
func (d *Domain) neighbours() []*Domain {
	var all []*Domain
	// each edits the parameters that fit: all at once, and then one at a time.
	each := func(together bool, fits func(p *mrs.Param, i int) bool, edit func(p *mrs.Param, i int)) {
		joint := d.clone()
		var single []*Domain
		for i := range d.Params {
			if p := &d.Params[i]; p.Choices == nil && fits(p, i) {
				c := d.clone()
				edit(&c.Params[i], i)
				edit(&joint.Params[i], i)
				single = append(single, c)
			}
		}
		if together && len(single) > 1 {
			single = append(single, joint)
		}
		all = append(all, single...)
	}
	leaves := d.Entry.Leaves
	vector := func(p *mrs.Param, i int) bool { return p.Rank() == 1 && leaves[i].Rows == 0 }
	floating := func(p *mrs.Param, _ int) bool { return p.Kind.IsFloat() }
	integer := func(p *mrs.Param, _ int) bool {
		return p.Rank() == 0 && p.Role != mrs.Size && (p.Kind == mrs.Int || p.Kind == mrs.Uint)
	}
	square := func(p *mrs.Param, _ int) bool {
		return p.Rank() == 2 && p.Rows == p.Cols && p.Structure <= mrs.Symmetric
	}
	structure := func(s mrs.Structure) func(*mrs.Param, int) { return func(p *mrs.Param, _ int) { p.Structure = s } }
	ranged := func(lo, hi float64) func(*mrs.Param, int) {
		return func(p *mrs.Param, _ int) { p.Range = mrs.Range{Lo: lo, Hi: hi} }
	}

	each(true, floating, ranged(mrs.Fraction.Lo, mrs.Fraction.Hi))
	each(true, func(p *mrs.Param, i int) bool { return vector(p, i) && p.Role == mrs.Data }, structure(mrs.Sorted))
	each(true, square, structure(mrs.Definite))
	each(true, func(p *mrs.Param, i int) bool { return vector(p, i) && floating(p, i) }, structure(mrs.SumsToOne))
	each(true, func(p *mrs.Param, i int) bool { return vector(p, i) && !floating(p, i) }, func(p *mrs.Param, _ int) {
		p.Role, p.Range, p.Structure = mrs.Option, mrs.Range{}, mrs.Permutation
	})
	for _, n := range []float64{0, 2, 3} {
		each(true, integer, ranged(n, n+0.5))
	}
	each(true, integer, func(p *mrs.Param, _ int) { p.Role, p.Rows, p.Range = mrs.Size, mrs.N, mrs.Range{} })
	for _, n := range []mrs.Dim{1, 2, 3, 4, mrs.N + 1, mrs.N - 1} {
		each(true, vector, func(p *mrs.Param, _ int) { p.Rows = n })
		each(true, func(p *mrs.Param, i int) bool { return p.Rank() == 2 && leaves[i].Cols == 0 && !leaves[i].Square }, func(p *mrs.Param, _ int) { p.Cols = n })
		each(true, func(p *mrs.Param, i int) bool { return p.Rank() == 2 && leaves[i].Rows == 0 && !leaves[i].Square }, func(p *mrs.Param, _ int) { p.Rows = n })
	}
	each(true, func(p *mrs.Param, i int) bool { return vector(p, i) && leaves[i].Builder == nil && d.has(mrs.Size) }, func(p *mrs.Param, _ int) { p.Cols = p.Rows })
	for k := range 2 {
		each(false, func(_ *mrs.Param, i int) bool { return k < len(leaves[i].Empty()) && len(leaves) > 1 }, func(p *mrs.Param, i int) {
			*p = mrs.Param{Name: p.Name, Kind: p.Kind, Role: mrs.Option, Choices: leaves[i].Empty()[k : k+1]}
		})
	}
	number := func(p *mrs.Param, _ int) bool { return p.Kind < mrs.Bool && p.Role <= mrs.Option }
	each(true, floating, ranged(1, math.Inf(1)))
	each(true, number, ranged(10, math.Inf(1)))
	each(true, func(p *mrs.Param, i int) bool { return number(p, i) && p.Kind != mrs.Uint }, ranged(math.Inf(-1), -1e-30))
	for _, x := range d.Landmarks {
		each(false, number, ranged(x, math.Inf(1)))
		each(false, number, ranged(math.Min(x/2, x-1), x))
	}
	for i, p := range d.Params {
		for k := range p.Choices {
			c := d.clone()
			c.Params[i].Choices = p.Choices[k : k+1]
			all = append(all, c)
		}
	}
	for _, n := range append([]int{5, 8, 16}, blockSizes(d.Entry.Func, 128)...) {
		c := d.clone()
		c.Shortest = n
		all = append(all, c)
	}
	return all
}

func (d *Domain) has(role mrs.Role) bool {
	return slices.ContainsFunc(d.Params, func(p mrs.Param) bool { return p.Role == role })
}
