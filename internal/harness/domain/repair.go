package domain

import (
	"cmp"
	"hash/maphash"
	"regexp"
	"slices"
	"strings"

	"github.com/metamorph-go/metamorph/internal/law"
)

// The limits on the search for accepted inputs.
const (
	repairBudget = 600 // guesses in each of its two phases
	repairCalls  = 8   // with each guess
	patience     = 200 // guesses in a row that teach nothing
	maxOversized = 20  // guesses whose results are too large, which are slow to make too
)

// repair changes the guess until most calls are accepted. It turns to edits
// that leave little to test, such as a length of 1, only if common ones fail.
func (l *learner) repair() error {
	r := repairer{learner: l, best: l.Domain, fewest: repairCalls, results: map[uint64]result{}}
	if r.search((*Domain).commonEdits); r.fewest > repairCalls*5/8 {
		r.search(func(d *Domain) []*Domain {
			if d == l.Domain {
				return slices.Concat(d.testedEdits(), d.commonEdits(), d.rareEdits())
			}
			return append(d.commonEdits(), d.rareEdits()...)
		})
	}
	if r.fewest < repairCalls-1 && !l.vacuous(r.best) {
		l.Domain = r.best
		return nil
	}
	if n := len(l.session.Deaths); r.first == nil || n > 0 && l.session.Exhausted() {
		r.first = l.run(l.Domain, law.Ordinary, 0)
	}
	return l.refusal(r.first)
}

// vacuous reports whether d gets its calls accepted only by leaving out the data, so that they return before they do anything.
func (l *learner) vacuous(d *Domain) bool {
	arrays := func(d *Domain) bool {
		return slices.ContainsFunc(d.Params, func(p law.Param) bool { return p.Role == law.Data && p.Rank() > 0 })
	}
	return arrays(l.guessed) && !arrays(d) && !l.varies(d)
}

type repairer struct {
	*learner
	best      *Domain
	fewest    int      // rejections under best
	first     *law.Run // that was rejected
	oversized int
	results   map[uint64]result // by the guess, since the two phases share many
}

// A result is how a guess fared.
type result struct {
	rejections int    // of repairCalls
	complaint  string // of the first, less its numbers
}

// try calls the function under d. It takes d to fail always if it does so a few times; for a blind guess, once.
func (r *repairer) try(d *Domain, key uint64, blind bool) result {
	if known, ok := r.results[key]; ok {
		return known
	}
	var rejected []*law.Run
	hopeless := false
	if blind {
		run := r.run(d, law.Ordinary, len(r.results)%3)
		rejected, hopeless = []*law.Run{run}, !r.accepted(run)
	} else if d != r.Domain {
		rejected = r.rejections(d, law.Ordinary, 3, 3)
		hopeless = len(rejected) == 3
	}
	fared := result{rejections: repairCalls}
	if !hopeless {
		rejected = r.rejections(d, law.Ordinary, repairCalls, repairCalls)
		fared.rejections = len(rejected)
	}
	if len(rejected) > 0 {
		r.first, fared.complaint = cmp.Or(r.first, rejected[0]), digits.ReplaceAllString(rejected[0].Outcome.Message, "")
	}
	if fared.complaint == law.TooLarge {
		r.oversized++
	}
	r.results[key] = fared
	return fared
}

var digits = regexp.MustCompile(`-?\d[\d.e+-]*`)

// search stops at a guess under which no call is rejected.
//
// A function usually makes its checks one after another, so a guess that draws
// a new complaint has got past one of them. The search goes on from such
// guesses first, and blindly from any other when it runs out of those.
func (r *repairer) search(edits func(*Domain) []*Domain) {
	heard, tried := map[string]bool{}, map[uint64]bool{}
	var promising, others []*Domain
	blind, idle := false, 0
	stop := func(d *Domain) bool {
		key := d.key()
		if tried[key] {
			return false
		}
		tried[key] = true
		fared := r.try(d, key, blind)
		better := fared.rejections < r.fewest
		if better {
			r.best, r.fewest = d, fared.rejections
		}
		switch idle++; {
		case fared.rejections == 0:
			return true
		case better || !heard[fared.complaint]:
			promising, heard[fared.complaint], idle = append(promising, d), true, 0
		case !strings.Contains(fared.complaint, "nil pointer dereference"): // what lacks there is no number
			others = append(others, d)
		}
		return len(tried) > repairBudget || blind && idle > patience || r.oversized > maxOversized || r.session.Exhausted()
	}

	done := stop(r.Domain)
	for round := 0; !done && len(promising)+len(others) > 0 && (round < 3 || r.fewest > repairCalls/2); round++ {
		var from *Domain
		if blind = len(promising) == 0; blind {
			from, others = others[0], others[1:]
		} else {
			from, promising = promising[0], promising[1:]
		}
		done = slices.ContainsFunc(edits(from), stop)
	}
}

// key is the same for two guesses that draw the same arguments.
func (d *Domain) key() uint64 {
	var h maphash.Hash
	h.SetSeed(keySeed)
	maphash.WriteComparable(&h, d.Shortest)
	for _, p := range d.Params {
		maphash.WriteComparable(&h, [...]int{int(p.Role), int(p.Rows), int(p.Cols), int(p.Structure), len(p.Choices), len(p.AtLeast)})
		maphash.WriteComparable(&h, p.Range)
		for _, choice := range p.Choices {
			maphash.WriteComparable(&h, choice.String())
		}
		for _, name := range p.AtLeast {
			maphash.WriteComparable(&h, name)
		}
	}
	return h.Sum64()
}

var keySeed = maphash.MakeSeed()
