package known

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/metamorph-go/metamorph/internal/check/textbook"
	"github.com/metamorph-go/metamorph/internal/law"
	"github.com/metamorph-go/metamorph/internal/source/names"
)

// What a doc comment may say to take some inputs out of a function's domain, or to treat them in its own way.
var (
	admitsFault   = names.Compile(`wrong(ly)?|incorrect(ly)?|bug(s|gy)?|broken|fixme`)
	limitsSign    = names.Compile(`(non)?negative|positive|unsigned|[<>]=? 0`)
	assumes       = names.Compile(`must|should|assum\w+|expect\w*|requir\w+|only|never|undefined`)
	limitsZeros   = names.Compile(`(non)?zero(s|es)?|positive|pivot\w*`)
	limitsTies    = names.Compile(`tie[sd]?|duplicate[sd]?|distinct|unique|half|halfway`)
	speaksOfOrder = names.Compile(`sort(ed)?|ordered|ascending`)
	limitsRange   = names.Compile(`range|domain|between|small|large|valid|accura\w+|overflow\w*|up to|at most|limit\w*|(less|greater) than`)
)

// rescales matches what a doc comment may say of a result in a unit of its own.
var rescales = names.Compile(`units?|feet|foot|yards?|inch(es)?|\w*met(er|re)s|percent\w*|per\s\w+|basis points|scaled|(un)?normali[sz]ed|annuali[sz]ed|twice|doubled|half|halved|negated`)

var refusal = names.Compile(`panics?|errors?|err [a-z]\w*`)

// limitsIn returns a doc comment without what it says of panics and errors, which calls show for themselves.
func limitsIn(doc string) string {
	// To admit a fault is not to set a limit.
	setsNone := func(sentence string) bool { return refusal.MatchString(sentence) || admitsFault.MatchString(sentence) }
	return strings.Join(slices.DeleteFunc(names.Sentences(doc), setsNone), ". ")
}

// excuse returns why the function may rightly depart on a call, or "".
func (e *examiner) excuse(c *candidate, r *comparison) string {
	t := r.call.traits
	says := func(p names.Pattern) bool { return p.MatchString(e.limits) }
	aboutSigns := c.scalar() && c.Standing == textbook.Common // as Abs and Floor are
	isNaN := slices.ContainsFunc(r.got, math.IsNaN)
	// An answer such as these may be its way to refuse.
	refuses := isNaN && e.ReturnsNaN || !slices.ContainsFunc(r.got, func(x float64) bool { return x != -1 && (x != 0 || math.Signbit(x)) })
	switch {
	case refuses && r.kind != law.Bool && (t.zero || t.tied || t.short || t.large || t.negative && (isNaN || c.scalar() && c.Standing != textbook.Common)):
		return "it may refuse that input"
	case !e.Public && (t.negative || t.zero || t.short || t.large):
		return "it is not exported, and may count on its callers"
	case t.large && (!r.call.run.Finite() || says(limitsRange)), t.long && says(limitsRange),
		t.negative && says(limitsSign) && (!aboutSigns || says(assumes)), t.zero && !c.Result.SignedZero && says(limitsZeros), t.tied && says(limitsTies):
		return "its doc comment speaks of such inputs"
	}
	return ""
}

// The weights of the kinds of evidence.
const (
	weightOfValues  = 0.6 // nothing names the formula
	weightOfName    = 0.65
	weightOfNear    = 0.75
	weightOfMuchUse = 0.9 // it is named so, and equals the formula on ordinary inputs or in most of its outputs
)

// weigh returns the departure that a tally shows, with a doubt if it may be no fault, or nil if it shows none.
func (e *examiner) weigh(t *tally) *Departure {
	t.departures = slices.DeleteFunc(t.departures, func(r *comparison) bool { return e.isAnotherVariant(t.candidate, r.call) })
	if len(t.departures) < 2 {
		return nil
	}
	d := &Departure{Formula: t.Formula}
	says := map[claim]string{byName: "its name says that it is ", byDoc: "its doc comment says that it is "}[t.claim] + t.Noun
	identified, near := t.identified(), t.near()
	if t.claim == unnamed {
		if identified = t.recognised(); identified == "" {
			return nil
		}
		d.Because, d.Weight = fmt.Sprintf("it equals %s %s", t.Noun, identified), weightOfValues
		return e.show(t, d)
	}
	ordinary := len(ordinaryOf(t.departures)) > 2
	switch doubt := t.doubt(); {
	case t.doubted != "":
		d.Because, d.Doubt = says, doubt
	case t.agreesOn(ascending, 3) && !t.agreesOn(positive, 3) && (!e.Public || speaksOfOrder.MatchString(e.Doc)) && !speaksOfOrder.MatchString(e.Name):
		d.Because, d.Doubt = says, "it may count on sorted data"
	case identified != "" && (t.Standing != textbook.Loose || t.agreed > 3*t.departed || t.recognised() != ""):
		d.Because, d.Weight = says+", and it equals that "+identified, weightOfMuchUse
	case doubt != "":
		d.Because, d.Doubt = says, doubt
	case !ordinary:
		return nil
	case rescales.MatchString(e.Doc) && !rescales.MatchString(e.Name+" "+t.Noun) && t.proportional():
		d.Because, d.Doubt = says, "it is a multiple of that, and its doc comment speaks of a unit or a scale"
	case near != "":
		d.Because, d.Weight = says+", and "+near, weightOfNear
	case e.LooksUp && !e.Public:
		d.Because, d.Doubt = says, "it picks from a table, which may hold only what its callers need"
	case t.departures[0].cut:
		d.Because, d.Doubt = says, "its result has another length"
	case t.claim == byDoc && t.scalar(): // "the log of" may go on to anything
		d.Because, d.Doubt = says, "that may be only a part of what it says"
	case t.Standing == textbook.Common && (t.claim == byDoc && len(t.Params) > 1 && t.Params[1].Default == 0 || !e.Public):
		d.Because, d.Doubt = says, "the word has other senses"
	case t.Standing == textbook.Common && e.Transcendental && !t.Transcendental:
		d.Because, d.Doubt = says, "it takes sines or logarithms, of which that has no need"
	case t.scalar() && e.narrowsName():
		d.Because, d.Doubt = says, "its doc comment gives the word a narrower sense"
	default:
		d.Because, d.Weight = says+", and it equals none of the usual variants", weightOfName
	}
	if d.Doubt != "" {
		return d
	}
	return e.show(t, d)
}

func ordinaryOf(list []*comparison) []*comparison {
	return slices.DeleteFunc(slices.Clone(list), func(r *comparison) bool { return r.call.class != positive && r.call.class != mixed })
}

// isAnotherVariant reports whether some variant of the formula gives what a call gave, for a function may use one here and another there.
func (e *examiner) isAnotherVariant(c *candidate, call *call) bool {
	for variant := range c.Variants() {
		other := *c
		other.variant = variant
		if r := e.compare(&other, call); r != nil && len(r.wrong) == 0 {
			return true
		}
	}
	return false
}

// agreesOn reports whether the function always equals the candidate on a class, and not by accident.
func (t *tally) agreesOn(c class, calls int) bool {
	seen := map[float64]bool{}
	for _, r := range t.all {
		if r.call.class != c {
			continue
		}
		if len(r.wrong) > 0 {
			return false
		}
		seen[r.got[len(r.got)-1]+r.got[0]] = true
	}
	return len(seen) >= calls
}

// identified says on what the function equals the candidate, if that is enough to tell which formula and variant it means.
func (t *tally) identified() string {
	ordinary := len(ordinaryOf(t.all))
	agreed := len(slices.DeleteFunc(ordinaryOf(t.all), func(r *comparison) bool { return !r.telling() }))
	switch right, all := t.rightPositions(); {
	case t.agreesOn(mixed, enough) && t.agreesOn(positive, enough):
		return "on ordinary inputs"
	case t.agreesOn(positive, enough) && t.departures[0].call.negative:
		return "on " + string(positive)
	case t.agreesOn(nilWeights, 3), t.agreesOn(unitWeights, 3):
		return "without weights"
	case all > 1 && 2*right >= all:
		return fmt.Sprintf("in %d of its %d numbers", right, all)
	case agreed >= enough && 3*agreed >= ordinary:
		return "on many ordinary inputs"
	}
	return ""
}

// near says how the function comes near the candidate, if it does.
func (t *tally) near() string {
	worst := 0.0
	for _, r := range t.departures {
		for _, i := range r.wrong {
			if c := r.call.class; c == positive && i < len(r.want) {
				worst = max(worst, math.Abs(r.got[i]/r.want[i]-1))
			}
		}
	}
	if worst > 0 && worst < 0.03 && !t.Result.Series {
		return fmt.Sprintf("it comes within %.1g%% of that, as with a wrong constant", 100*worst)
	}
	for _, c := range []class{triple, pair, diagonal, negative, small, ascending} {
		if t.agreesOn(c, 3) {
			return "it equals that on " + string(c)
		}
	}
	return ""
}

// proportional reports whether the function is one multiple of the candidate on all ordinary inputs.
func (t *tally) proportional() bool {
	var ratios []float64
	for _, r := range ordinaryOf(t.all) {
		for i, w := range r.want[:min(len(r.want), len(r.got))] {
			if math.Abs(w) > 20*r.tolerance {
				ratios = append(ratios, r.got[i]/w)
			}
		}
	}
	return isSteady(ratios)
}

// isSteady reports whether some ratios are all much the same, and not 0.
func isSteady(ratios []float64) bool {
	return len(ratios) > 0 && !slices.ContainsFunc(ratios, func(x float64) bool { return !(math.Abs(x/ratios[0]-1) < 1e-3) })
}

// mixes reports whether some number that the function gets right is more than a fixed multiple of one that it was given.
// To scale a number is so common that agreement in it tells nothing.
func (t *tally) mixes() bool {
	ordinary := ordinaryOf(t.all)
	scales := func(i int) bool {
		for arg, v := range ordinary[0].call.run.Args {
			for k := range v.Nums {
				var ratios []float64
				for _, r := range ordinary {
					if x := r.call.run.Args[arg].Nums; k < len(x) && x[k] != 0 {
						ratios = append(ratios, r.want[i]/x[k])
					}
				}
				if isSteady(ratios) {
					return true
				}
			}
		}
		return false
	}
	for i, w := range ordinary[0].want {
		if w != 0 && !slices.ContainsFunc(ordinary, func(r *comparison) bool { return slices.Contains(r.wrong, i) }) && !scales(i) {
			return true
		}
	}
	return false
}

// rightPositions counts the positions of a result of fixed size whose wanted values vary, and those of them that are always right.
func (t *tally) rightPositions() (right, all int) {
	ordinary := ordinaryOf(t.all)
	if len(ordinary) < enough || slices.ContainsFunc(ordinary, func(r *comparison) bool { return len(r.want) != len(ordinary[0].want) || len(r.got) != len(r.want) }) {
		return 0, 0
	}
	for i, first := range ordinary[0].want {
		wrong := slices.ContainsFunc(ordinary, func(r *comparison) bool { return slices.Contains(r.wrong, i) })
		if wrong || slices.ContainsFunc(ordinary, func(r *comparison) bool { return math.Abs(r.want[i]-first) > r.tolerance }) {
			all, right = all+1, right+int(oneIf(!wrong))
		}
	}
	return right, all
}

// recognised is like identified for a function that nothing names. Such a function may well be the formula with
// a twist: a number that is kept or fixed, another sign, or a rule of its own for special inputs.
func (t *tally) recognised() string {
	computed := func(r *comparison) bool {
		return len(r.got) == len(r.want) && !slices.ContainsFunc(r.wrong, func(i int) bool {
			x := math.Abs(r.got[i])
			copied := slices.ContainsFunc(r.call.run.Args, func(v law.Value) bool { return slices.Contains(v.Nums, r.got[i]) })
			return x == 0 || x == 1 || copied || math.Abs(x-math.Abs(r.want[i])) <= r.tolerance
		})
	}
	departures := slices.DeleteFunc(slices.Clone(t.departures), func(r *comparison) bool { return !computed(r) })
	if len(departures) < 3 {
		return ""
	}
	switch right, all := t.rightPositions(); {
	case all > 2 && right < all && 3*right >= 2*all && len(departures) > len(t.all)/2 && t.mixes():
		return fmt.Sprintf("in %d of its %d numbers", right, all)
	case t.agreesOn(mixed, enough) && t.agreesOn(positive, enough) && slices.ContainsFunc(departures, func(r *comparison) bool { return r.call.class == oblong || r.call.class == triple }):
		return "on inputs of other sizes"
	}
	return ""
}

// show gives d a short call that departs, and its right value.
func (e *examiner) show(t *tally, d *Departure) *Departure {
	r := e.shrink(t)
	d.Args, d.Tolerance = r.call.run.Args, 2*r.tolerance
	d.Reference = func(run *law.Run) (got, want []float64) {
		if r := e.compare(t.candidate, &call{run: run}); r != nil && len(r.got) == len(r.want) {
			return r.got, r.want
		}
		return nil, nil
	}
	first := 0 // of the output's numbers in the view
	for _, d.Output = range t.view.outputs {
		d.Want = r.call.run.Outputs[d.Output]
		if r.wrong[0] < first+len(d.Want.Nums) {
			break
		}
		first += len(d.Want.Nums)
	}
	if len(r.got) != len(r.want) {
		d.Want = law.Vector(d.Want.Kind, r.want...)
		return d
	}
	gap := 0.0
	d.Want = (&law.Param{Kind: d.Want.Kind}).Conform(d.Want.Map(func(i int, got float64) float64 {
		if !slices.Contains(r.wrong, first+i) {
			return got
		}
		gap = max(gap, math.Abs(got-r.want[first+i]))
		short, _ := strconv.ParseFloat(strconv.FormatFloat(r.want[first+i], 'g', 12, 64), 64)
		return short
	}))
	if gap > 0 && gap <= d.Tolerance {
		d.Tolerance = r.tolerance
	}
	return d
}

// shrink looks for a departure of the same class that is smaller, and has fewer digits.
func (e *examiner) shrink(t *tally) *comparison {
	found := t.departures[0]
	for size := 2; size <= 6; size++ {
		for n := range 8 {
			d := drawer{class: found.call.class, n: n, brief: size}
			if d.class == mixed && found.call.negative && n >= 6 {
				d.class = negative
			}
			call := e.call(t.binding, d)
			if call == nil || call.zero && !found.call.zero {
				continue
			}
			if r := e.compare(t.candidate, call); e.departs(t.candidate, r) && e.excuse(t.candidate, r) == "" && !e.isAnotherVariant(t.candidate, call) &&
				(found.call.run.Finite() == call.run.Finite()) {
				return r
			}
		}
	}
	return found
}
