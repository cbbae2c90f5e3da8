package object

import (
	"fmt"
	"math"
	"slices"

	"github.com/metamorph-go/metamorph/internal/law"
	"github.com/metamorph-go/metamorph/internal/source/names"
)

// An equality is a law that a sequence with some method in it ends as its plain history does.
type equality struct {
	law     string
	method  *Method
	message string // completes "After the method, a probe"
	// draw writes all but the call of the probe, and returns the variable to ask.
	draw func(s *script, n int) int

	reorders bool // the method may take the data in another order
	certain  bool // its name is evidence enough, if it ever holds
	skips    func(p *probe) bool
	excuse   func(p *probe, m *miss) string
}

// regroups reports whether the plain history has the data in other calls, and only a common name proposes the law.
// A result that never agrees may then be about the calls, as the number of rings in a polygon is.
func (e equality) regroups() bool { return !e.certain && (e.reorders || e.method.role == adds) }

// isAboutData reports whether p is known, or is named, to be a statistic of the data alone.
func (p *probe) isAboutData() bool {
	return p.statistic != nil || queryWords.MatchString(p.Name) && !tallyName.MatchString(p.Name)
}

var tallyName = names.Compile(`count|len|num`)

// checkEquality reports the first probe that breaks e, if another upholds it.
func (t *Type) checkEquality(e equality) {
	var tallies []tally
	for _, p := range t.probes {
		if !p.faulty && (e.skips == nil || !e.skips(p)) {
			tallies = append(tallies, t.try(t.equalityClaim(e, p), 18))
		}
	}
	witness := slices.IndexFunc(tallies, func(r tally) bool { return r.mostly(0.6) })
	if witness < 0 && e.certain {
		witness = slices.IndexFunc(tallies, func(r tally) bool { return r.held > 0 })
	}
	if witness < 0 {
		return
	}
	for _, r := range tallies {
		if r.held == 0 && e.regroups() && !r.probe.isAboutData() {
			continue
		}
		because := "its name says so, and it holds for " + tallies[witness].probe.Name
		if r.held > 0 {
			because = "its name says so, and it holds for other data"
		}
		s := suspicion{message: fmt.Sprintf("after %s, %s %s", e.method.Func.Short, r.probe.Name, e.message), because: because, weight: 0.85, suspects: []*Method{e.method}}
		s.excuse = func(m *miss) string {
			if _, fixed := t.capacity(m.q); !fixed && r.probe.readsCapacity() {
				return "it reads the capacity of a slice, which depends on how that grew"
			}
			if e.excuse != nil {
				return e.excuse(r.probe, m)
			}
			return ""
		}
		if t.report(r, s) {
			return
		}
	}
}

func (t *Type) equalityClaim(e equality, p *probe) claim {
	// What a sketch says depends on when it compresses, and then it depends on the order too.
	needsFreedom := e.reorders || t.approximates() && e.method.role != resets && t.unit != nil
	return claim{
		law: e.law, probe: p,
		draw: func(s *script, n int) {
			if n%3 == 2 {
				s.vary()
			}
			s.ask(p.Method, e.draw(s, n))
		},
		judge: func(q law.Sequence) (verdict, *miss) {
			history, ok := t.history(q)
			if !ok || len(q) < 3 {
				return undecided, nil
			}
			columns := t.columns(history)
			constant := len(history) > 1 && slices.ContainsFunc(columns, func(xs []float64) bool { return distinct(xs) == 1 })
			if needsFreedom && p.orderFree < math.MaxInt && (p.orderFree < max(1, len(history)) || slices.ContainsFunc(columns, hasTies)) {
				return undecided, nil
			}
			v, m := t.against(q, replay(q, history), p, p.asSet && (needsFreedom || e.method.role == asks))
			// Of no data there is nothing to say but their number, and of equal ones a ratio is all rounding.
			if v == broken && (len(history) == 0 && t.unit != nil && p.Method != t.unit && p.statistic != count && p.statistic != sum || constant && m.want.Kind.IsFloat() && p.statistic == nil) {
				return undecided, nil
			}
			if v == broken && t.startsFromText(m, p) {
				return undecided, nil
			}
			return v, m
		},
	}
}

// startsFromText reports whether the wanted answer depends on a text that the constructor was given.
// Such a text is no label but data, which the history leaves out.
func (t *Type) startsFromText(m *miss, p *probe) bool {
	blank := slices.Clone(m.plain)
	blank[0].Args = slices.Clone(blank[0].Args)
	for i := range blank[0].Args {
		blank[0].Args[i].Text = ""
	}
	if sameCall(blank[0], m.plain[0]) {
		return false
	}
	without, ok := t.answer(blank, p)
	return ok && !alike(without, m.want, m.asSet)
}
