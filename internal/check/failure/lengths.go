package failure

import (
	"fmt"
	"slices"
	"time"

	"github.com/metamorph-go/metamorph/internal/harness/domain"
	"github.com/metamorph-go/metamorph/internal/inputgen/inputs"
	"github.com/metamorph-go/metamorph/internal/law"
	"github.com/metamorph-go/metamorph/internal/source/names"
)

// tryLengths tries the shortest inputs, and long ones.
func (p *prober) tryLengths([]*law.Run) {
	if len(p.Subject.Variables()) == 0 {
		return
	}
	matrix := slices.ContainsFunc(p.Subject.Params, func(p law.Param) bool { return p.Cols.Variable() != 0 })
	var short []*law.Run
	for n := 0; n <= min(p.usualLength(), 6)+1 && !p.done(); n++ {
		short = append(short, p.drawn(n, 0))
	}
	if len(short) > 4 {
		p.tryStatedLength(short)
	}
	if len(short) > 4 && !matrix && !p.done() {
		p.tryEmpty(short)
		p.tryShort(short)
	}
	lengths := p.Subject.Lengths
	if !matrix && len(lengths) > 0 && slices.Max(lengths) > 128 {
		lengths = p.longLengths()
	}
	if !slices.ContainsFunc(p.Subject.Params, func(p law.Param) bool { return p.Rank() > 0 && p.Rows.Variable() == 0 && p.Rows > 9 }) {
		p.tryLong(p.usualLength(), lengths, func(n int) []law.Value { return p.draw(law.Long, n, 0) })
	}
}

// longLengths lie just past the usual sizes of a buffer, and those in the code.
func (p *prober) longLengths() []int {
	const longest = 1 << 13
	lengths := []int{17, 66, 131, 258, 515, 1026, 2051, 4098}
	for _, n := range domain.Buffers(p.Func) {
		if n < longest && len(lengths) < 26 {
			lengths = append(lengths, n-1, n, n+1)
		}
	}
	slices.Sort(lengths)
	return slices.Compact(lengths)
}

// tryLong finds a length at which the function panics, though it works for one less.
func (p *prober) tryLong(works int, lengths []int, input func(n int) []law.Value) {
	const slow = 10 * time.Millisecond // the next length would take up to eight times as long
	const large = 1 << 16              // numbers, which take as long to send
	for _, n := range lengths {
		if n <= works || p.done() {
			continue
		}
		args := input(n)
		outcome, spent := p.Session().Time(p.Domain.Entry, args)
		if !runtimePanic(&law.Run{Outcome: outcome}) {
			if works = n; spent > slow || inputs.Size(args) > large || outcome.Failure >= law.Hung {
				return
			}
			continue
		}
		for outcome.Failure == law.Panicked && n-works > 1 {
			if middle := (works + n) / 2; runtimePanic(p.Subject.Run(input(middle))) {
				n = middle
			} else {
				works = middle
			}
		}
		if r, before := p.Subject.Run(input(n)), p.Subject.Run(input(works)); !before.Failed() && n > 12 && !dividesByZero(r) && !p.outgrowsSetting(r) {
			p.report(Failure{Run: p.plain(r), Input: fmt.Sprint("a length of ", n), Weight: 0.85,
				Evidence: fmt.Sprintf("it works for a length of %d, and states no limit", works)}, aboutLongest)
		}
		return
	}
}

// plain returns a call that fails as r does, with simpler numbers if it can.
func (p *prober) plain(r *law.Run) *law.Run {
	ways := []func(at int, x float64) float64{func(at int, _ float64) float64 { return float64(at + 1) }}
	if inputs.Size(r.Args) > 32 { // equal numbers take less room, but might be mistaken for the cause
		ways = slices.Insert(ways, 0, func(int, float64) float64 { return 1 })
	}
	for _, simple := range ways {
		args := r.Args
		for i, v := range args {
			if p.editable(i, args) || v.Rank > 0 && p.Subject.Params[i].Role == law.Weights {
				args = with(args, i, v.Map(simple))
			}
		}
		if args, ok := p.Subject.Completed(args); ok && r.Outcome.Failure < law.Hung {
			if again := p.Subject.Run(args); again.Outcome.Message == r.Outcome.Message && hasNaN(again) == hasNaN(r) {
				return again
			}
		}
	}
	return r
}

var (
	measureName   = names.Compile(`length|len|sum|total|count|area|perimeter|norm|energy|dot|magnitude`)
	statisticName = names.Compile(`mean|average|avg|max\w*|min\w*|median|per|ratio|longest|shortest|log`)
)

// tryEmpty reports a panic for no elements, if there is an answer for none. A mean has no such answer.
func (p *prober) tryEmpty(short []*law.Run) {
	if r := short[0]; !runtimePanic(r) && !endless(r) || dividesByZero(r) || slices.ContainsFunc(short[1:], (*law.Run).Failed) {
		return
	}
	f := Failure{Run: short[0], Neighbour: p.plain(short[1]), Input: "an empty input", Theme: "empty", Weight: 0.6}
	switch name := p.Obj.Name(); {
	case slices.ContainsFunc(p.Subject.Params, func(p law.Param) bool { return p.Role == law.Index || isCount(p) }):
		return // it asks for more elements than there are
	case elementwise(short[1:]):
		f.Evidence = "its output is as long as its input, so for no elements it is empty"
	case measureName.MatchString(name) && !statisticName.MatchString(name) && len(short[1].Outputs) == 1 && short[1].Outputs[0].Rank == 0:
		f.Evidence = "it measures a total, which is 0 for no elements"
	default:
		f.Excuse = "there may be no answer for no elements"
	}
	p.report(f, aboutShortest)
}

// elementwise reports whether the first output of calls with 1, 2, 3, … elements has as many, or one fewer.
func elementwise(runs []*law.Run) bool {
	for n, r := range runs {
		if len(r.Outputs) == 0 || n > 0 && (r.Outputs[0].Rank == 0 || r.Outputs[0].Rows != runs[0].Outputs[0].Rows+n) || runs[0].Outputs[0].Rows > 1 {
			return false
		}
	}
	return true
}

// tryShort reports an accident at a length of 1, 2 or 3, if the function provides for shorter inputs or has an answer.
func (p *prober) tryShort(short []*law.Run) {
	for n := 1; n <= 3 && !p.done(); n++ {
		r, before := short[n], short[n-1]
		f := Failure{Run: r, Neighbour: short[n+1], Input: fmt.Sprint("a length of ", n), Theme: "short", Weight: 0.65}
		switch {
		case !accident(r) || !short[n+1].Finite() || n+2 < len(short) && !short[n+2].Finite():
			continue
		case hasNaN(r):
			// One element has no spread, but that is not the cause if equal elements work.
			if n > 1 || !elementwise(short[1:]) || !p.level(short[4]).Finite() {
				continue
			}
			f.Evidence, f.Theme = "it gives one number for each element, also when they are all equal", ""
		case slices.ContainsFunc(p.Subject.Params, func(q law.Param) bool { return q.Rank() == 1 && interleaved.MatchString(q.Name) }):
			continue // it holds whole points only
		case rejected(before):
			f.Evidence = fmt.Sprintf("it checks its input, and rejects a length of %d, but lets this through", n-1)
		case before.Finite() && !dividesByZero(r) && !slices.ContainsFunc(p.Subject.Params, isCount):
			f.Evidence = fmt.Sprintf("it works for lengths of %d and %d", n-1, n+1)
		default:
			continue
		}
		f.Run, f.Neighbour = p.plain(f.Run), p.plain(f.Neighbour)
		p.report(f, aboutShortest)
	}
}

// level repeats a call with all the elements of each array equal.
func (p *prober) level(r *law.Run) *law.Run {
	args := r.Args
	for i, v := range args {
		if p.editable(i, args) {
			args = with(args, i, filled(v, v.Nums[0]))
		}
	}
	return p.Subject.Run(args)
}

var saysEmpty = names.Compile(`empty|zero (slice )?length|no (values|data|elements|samples)`)

// tryStatedLength reports that the function rejects the least length that it claims to take.
func (p *prober) tryStatedLength(short []*law.Run) {
	n := slices.IndexFunc(short, func(r *law.Run) bool { return !rejected(r) }) - 1
	if n < 1 || !short[n+1].Finite() || short[n].Outcome.Message != short[n-1].Outcome.Message || slices.ContainsFunc(p.Subject.Params, isCount) ||
		p.drawn(n, 1).Outcome.Message != short[n].Outcome.Message {
		return
	}
	f := Failure{Expectation: Accepts, Run: p.plain(short[n]), Neighbour: p.plain(short[n+1]), Input: fmt.Sprint("a length of ", n), Weight: 0.85}
	switch message := short[n].Outcome.Message; {
	case statedLength(p.Decl.Doc.Text()) == n && statedLength(message) <= n:
		f.Evidence = fmt.Sprintf("its doc comment asks for no more than %d", n)
	case statedLength(message) == n && statedLength(p.Decl.Doc.Text()) == 0:
		f.Evidence = fmt.Sprintf("its message asks for no more than %d", n)
	case n == 1 && short[n].Outcome.Failure == law.Panicked && saysEmpty.MatchString(message) && statedLength(p.Decl.Doc.Text()) == 0 && p.averages(short[2]) && p.averages(short[3]):
		f.Evidence, f.Weight = "one element is not empty, and is its own answer", 0.55
	default:
		return
	}
	p.report(f, aboutNothing)
}

// averages reports whether the function gives x for an input like that of r whose elements are all x.
func (p *prober) averages(r *law.Run) bool {
	level := p.level(r)
	return len(level.Args) == 1 && len(level.Outputs) == 1 && level.Args[0].Rank == 1 && slices.Equal(level.Outputs[0].Nums, level.Args[0].Nums[:1])
}

var interleaved = names.Compile(`flat|coords|coordinates|interleaved|pairs`)
