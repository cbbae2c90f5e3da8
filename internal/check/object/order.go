package object

import (
	"fmt"
	"math"
	"slices"

	"github.com/metamorph-go/metamorph/internal/law"
	"github.com/metamorph-go/metamorph/internal/source/names"
)

// A search that promises the nearest has one right answer. Another may stop at any match.
var nearestWords, anyMatchWords = names.Compile(`nearest|closest|knn`), names.Compile(`any|some|first|arbitrar\w+|up to|at most|limit`)

// few is the number of data that even a sketch keeps as they are.
const few = 8

// checkOrder finds out for how many data each probe is free of their order, and reports one that should be and is not.
func (t *Type) checkOrder() {
	short := map[*probe]tally{}
	for _, p := range t.probes {
		draw := func(s *script, n int) {
			s.Positive = n%4 > 0
			s.add(first, 3+s.Rand.Intn(few-2))
			s.ask(p.Method, first)
		}
		r := t.try(t.orderClaim(p, draw, true), 24)
		if r.misses != nil && r.misses[0].got.Rank+len(r.misses[0].got.Parts) > 0 {
			p.asSet = true
			r = t.try(r.claim, 24)
		}
		if short[p] = r; !r.always() {
			continue
		}
		p.orderFree = few
		long := t.orderClaim(p, func(s *script, n int) {
			s.Class = []law.Class{law.Ordinary, law.Ties}[n%2]
			s.add(first, []int{40, 12, 300, 40, 20, 6}[n])
			s.ask(p.Method, first)
		}, false)
		if t.try(long, 6).always() {
			p.orderFree = math.MaxInt
		} else if t.searches(p) {
			long.judge = r.judge
			short[p] = t.try(long, 6)
		}
	}
	for _, p := range t.probes {
		if r := short[p]; r.misses != nil && !p.faulty && p.Method != t.unit && p.role != takes {
			t.reportOrder(p, r)
		}
	}
}

// searches reports whether p is asked about a point, and the data are points.
func (t *Type) searches(p *probe) bool {
	isPoint := func(p law.Param) bool { return p.Rows != 0 && !isList(p) }
	return p.Method != t.unit && queryWords.MatchString(p.Name) && slices.ContainsFunc(t.unit.Params, isPoint) && slices.ContainsFunc(p.Params, isPoint)
}

func (t *Type) reportOrder(p *probe, r tally) {
	isDatum := func(m *miss) bool {
		xs := t.given(m.q)
		return !slices.ContainsFunc(slices.Concat(Flat(m.got), Flat(m.want)), func(x float64) bool { return !slices.Contains(xs, x) })
	}
	selects := !slices.ContainsFunc(r.misses, func(m *miss) bool { return !isDatum(m) })
	vouched := slices.IndexFunc(t.probes, func(other *probe) bool {
		return other.orderFree == math.MaxInt && other.statistic != count && !count.name.MatchString(other.Name)
	})
	s := suspicion{message: fmt.Sprintf("%s depends on the order of the calls of %s", p.Func.Short, t.unit.Name), weight: 0.7, suspects: []*Method{t.unit, p.Method}}
	switch search := t.searches(p); {
	case search && selects && r.held > 0:
		s.because, s.suspects = "it picks from the points that were given, and picks the same in other orders", []*Method{p.Method, t.unit}
	case !search && vouched >= 0 && (queryWords.MatchString(p.Name) || selects && queryWords.MatchString(p.doc())):
		s.because = fmt.Sprintf("it is said to be a statistic of the data, and %s does not depend on their order", t.probes[vouched].Name)
	default:
		return
	}
	s.excuse = func(m *miss) string {
		const exact = 5 // estimators start from so many data, and windows are no shorter
		switch data := len(m.q) - 2; {
		case t.searches(p) && !approximateWords.MatchString(t.about+" "+p.doc()) && (nearestWords.MatchString(p.Name+" "+p.doc()) || !anyMatchWords.MatchString(p.doc())):
			return ""
		case t.approximates() || approximateWords.MatchString(p.doc()):
			return isApproximate
		case t.searches(p) || orderWords.MatchString(t.about+" "+p.Name+" "+p.doc()):
			return "its docs suggest that order matters"
		case data > exact:
			return "only with more data than an estimator starts from"
		default:
			return t.overfull(m.q, data)
		}
	}
	p.faulty = t.report(r, s)
}

// orderClaim compares data in the order drawn with the same in ascending order.
// If untied is set, it leaves alone what a tie may decide, among the data or among their distances.
func (t *Type) orderClaim(p *probe, draw func(*script, int), untied bool) claim {
	judge := func(q law.Sequence) (verdict, *miss) {
		if len(q) < 4 {
			return undecided, nil
		}
		data := q[1 : len(q)-1]
		sorted := slices.SortedStableFunc(slices.Values(data), func(a, b law.Step) int { return slices.Compare(t.numbers(a), t.numbers(b)) })
		if slices.EqualFunc(data, sorted, sameCall) {
			slices.Reverse(sorted)
		}
		return t.against(q, replay(q, sorted), p, p.asSet)
	}
	return claim{law: "order", probe: p, draw: draw, judge: func(q law.Sequence) (verdict, *miss) {
		v, m := judge(q)
		if v != broken || !untied {
			return v, m
		}
		for _, sign := range []float64{1, -1} {
			nudged := slices.Clone(q)
			for at := 1; at < len(q)-1; at++ {
				nudged[at] = t.unit.mapped(q[at], law.Data, func(i int, x float64) float64 { return x + sign*1e-3*math.Sin(float64(7*at+3*i)) })
			}
			if again, _ := judge(nudged); again != broken || slices.ContainsFunc(t.columns(nudged[1:len(q)-1]), hasTies) {
				return undecided, nil
			}
		}
		m.wanted = "the same in any order"
		return v, m
	}}
}
