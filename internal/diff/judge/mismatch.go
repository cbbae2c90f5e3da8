package judge

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/metamorph-go/metamorph/internal/law"
	"github.com/metamorph-go/metamorph/internal/optimize"
)

// An atom is the least part of an outcome: a finite float, or else words.
type atom struct {
	x    float64
	text string
}

func atomOf(v law.Value, at int) atom {
	switch {
	case !v.Kind.IsNumeric():
		return atom{text: "=" + v.Text}
	case v.Kind.IsFloat() && finite(v.Nums[at]):
		return atom{x: v.Nums[at]}
	}
	return atom{text: v.Number(at)}
}

func (a atom) near(b atom, slack float64) bool { return a.text == b.text && math.Abs(a.x-b.x) <= slack }

// A pair is what the two versions have at one place.
type pair struct{ old, new atom }

// continuous reports whether both are finite floats.
func (p pair) continuous() bool { return p.old.text == "" && p.new.text == "" }

func (p pair) gap() float64 { return math.Abs(p.old.x - p.new.x) }

// A place is a part of an outcome, such as a field of the second result.
type place struct {
	id     uint64 // the same in every trial
	kind   Kind
	member string
}

func (p place) part(i int) place { return place{optimize.Mix(p.id, uint64(i)+1), p.kind, p.member} }

func (p place) named(name string) place {
	for _, letter := range name {
		p = p.part(int(letter))
	}
	if !strings.HasSuffix(p.member, ")") || strings.HasPrefix(p.member, "(") { // a method's name outranks those in its result
		p.member = name
	}
	return p
}

// A mismatch is a difference that may yet be chance or rounding.
type mismatch struct {
	Difference
	pair
	place
	at        int
	precision law.Kind
	floats    bool // the numbers are floats, finite or not
}

// mismatches returns the worst mismatch at each place of a trial, but for those that are plainly rounding.
func (j *Judge) mismatches(t Trial, in input) []mismatch {
	var found []mismatch
	for i, step := range t.Steps {
		j.walk(step, func(p place, a, b law.Value) {
			m := mismatch{place: p, precision: law.Float64, floats: a.Kind.IsFloat() && b.Kind.IsFloat()}
			if in.single || a.Kind == law.Float32 || b.Kind == law.Float32 {
				m.precision = law.Float32
			}
			if m.at = j.worst(a, b, roundoff(m.precision, in), in); m.at < 0 {
				return
			}
			m.pair = pair{atomOf(a, m.at), atomOf(b, m.at)}
			m.Difference = Difference{Kind: p.kind, Step: i, Member: p.member, Index: -1, Marginal: in.special || m.old == m.new}
			m.Marginal = m.Marginal || step.Old.Failure == step.New.Failure && step.Old.Failure != law.Succeeded
			if few := 6; len(a.Nums) > few {
				m.Index, m.Old, m.New = m.at, a.Number(m.at), b.Number(m.at)
			}
			found = append(found, m)
		})
	}
	return found
}

// worst returns the index of the numbers of a and b that are furthest apart, or -1 if all agree within a relative tolerance.
func (j *Judge) worst(a, b law.Value, tolerance float64, in input) int {
	if !a.Kind.IsNumeric() {
		if a.Text == b.Text {
			return -1
		}
		return 0
	}
	at, widest, norm := -1, -1.0, 0.0
	for i, x := range a.Nums {
		y := b.Nums[i]
		gap := math.Abs(x - y)
		if finite(x) && finite(y) {
			norm = max(norm, math.Abs(x), math.Abs(y))
		} else {
			gap = math.Inf(1)
		}
		switch {
		case !a.Kind.IsFloat() && !b.Kind.IsFloat():
			if a.Bits(i) != b.Bits(i) {
				return i
			}
		case math.Float64bits(x) == math.Float64bits(y), math.IsNaN(x) && math.IsNaN(y):
		case !finite(x) && !finite(y) && in.special && !j.Exact: // Inf - Inf in one order of summation, and not in another
		case gap > widest:
			at, widest = i, gap
		}
	}
	if widest > 0 && widest <= tolerance*norm && !j.Exact {
		j.roundsApart = true
		return -1
	}
	return at
}

// sample runs both versions on other arguments, and returns what they have at the place of m, if they have it.
func (j *Judge) sample(args []law.Value, m mismatch) (found pair, ok bool) {
	if t, ran := j.Run(args); ran && m.Step < len(t.Steps) {
		j.walk(t.Steps[m.Step], func(p place, a, b law.Value) {
			if p.id == m.id && m.at < max(len(a.Nums), 1) && (len(a.Nums) > 0 || !a.Kind.IsNumeric()) {
				found, ok = pair{atomOf(a, m.at), atomOf(b, m.at)}, true
			}
		})
	}
	return found, ok
}

// A visitor is given numbers of one shape, or two texts.
type visitor func(p place, old, new law.Value)

func words(text string) law.Value { return law.Value{Kind: law.Text, Text: text} }

// walk visits the places of a step.
func (j *Judge) walk(s Step, visit visitor) {
	if s.Old.Failure != law.Succeeded || s.New.Failure != law.Succeeded {
		kind := map[law.Failure]Kind{law.Refused: Error, law.Panicked: Panic}[max(s.Old.Failure, s.New.Failure)]
		visit(place{kind: cmp.Or(kind, Hang)}, words(j.ending(s.Old)), words(j.ending(s.New)))
		if s.Old.Failure != law.Refused || s.New.Failure != law.Refused {
			return
		}
	}
	for i := range min(len(s.Old.Results), len(s.New.Results)) {
		p := place{id: 1, kind: Value}.part(i)
		if i >= len(s.New.Results)-s.Shown {
			p.kind = Argument
		}
		walkValues(p, s.Old.Results[i], s.New.Results[i], visit)
	}
	for i, arg := range s.Args {
		a, wroteOld := written(s.Old, i)
		b, wroteNew := written(s.New, i)
		switch {
		case !wroteOld && !wroteNew:
			continue
		case !wroteOld:
			a = shapedLike(b, arg.Store())
		case !wroteNew:
			b = shapedLike(a, arg.Store())
		}
		walkValues(place{id: 2, kind: Argument}.part(i), a, b, visit)
	}
}

func written(o law.Outcome, arg int) (law.Value, bool) {
	if i := slices.IndexFunc(o.Writes, func(w law.Write) bool { return w.Arg == arg }); i >= 0 {
		return o.Writes[i].Value, true
	}
	return law.Value{}, false
}

// shapedLike returns an argument as it would be read back, so that a write which only rounds it can be told.
func shapedLike(read, arg law.Value) law.Value {
	if read.Kind.IsNumeric() && len(read.Nums) == len(arg.Nums) {
		read.Nums, read.Exact = arg.Nums, arg.Exact
		return read
	}
	return words("unchanged")
}

var address = regexp.MustCompile(`0x[0-9a-f]{6,}`)

// ending says how a call ended, as far as that counts.
func (j *Judge) ending(o law.Outcome) string {
	switch {
	case o.Failure >= law.Hung:
		return "no return"
	case !j.Messages, strings.HasPrefix(o.Message, "runtime error"): // nobody relies on which index is out of range first
		return fmt.Sprint(o.Failure)
	}
	return fmt.Sprint(o.Failure, address.ReplaceAllString(o.Message, "0x"))
}

func walkValues(p place, a, b law.Value, visit visitor) {
	switch {
	case a.Kind == law.Group && b.Kind == law.Group && (HasMembers(a) || HasMembers(b)):
		// A field or a method that only one version has is a change to the API, and not to behaviour.
		for _, member := range a.Parts {
			if i := slices.IndexFunc(b.Parts, func(v law.Value) bool { return v.Text == member.Text }); i >= 0 {
				walkValues(p.named(member.Text), member, b.Parts[i], visit)
			}
		}
	case shapeOf(a) != shapeOf(b):
		visit(p.part(-2), words(fmt.Sprint(shapeOf(a))), words(fmt.Sprint(shapeOf(b))))
	case a.Kind == law.Group:
		for i := range a.Parts {
			walkValues(p.part(i), a.Parts[i], b.Parts[i], visit)
		}
	case a.Kind == law.Text && a.Text != b.Text:
		// Numbers that are printed round as any others do.
		restOfA, inA := printedFloats(a.Text)
		restOfB, inB := printedFloats(b.Text)
		if restOfA == restOfB && !inA.Equal(inB) {
			a, b = inA, inB
		}
		visit(p, a, b)
	default:
		visit(p, a, b)
	}
}

var decimal = regexp.MustCompile(`\s*-?\d+\.\d+(e[-+]\d+)?`)

// printedFloats parts a text into its numbers that have a decimal point, and the rest.
func printedFloats(text string) (rest string, numbers law.Value) {
	var xs []float64
	rest = decimal.ReplaceAllStringFunc(text, func(number string) string {
		x, _ := strconv.ParseFloat(strings.TrimSpace(number), 64) // one that is too large is infinite
		xs = append(xs, x)
		return "\x00"
	})
	return rest, law.Vector(law.Float64, xs...)
}

// HasMembers reports whether v is a struct as [law.Outside] reads it.
func HasMembers(v law.Value) bool {
	return len(v.Parts) > 0 && v.Parts[0].Kind == law.Group && v.Parts[0].Text != ""
}

type shape struct {
	kind       law.Kind // the same for all numbers
	rows, cols int
}

func shapeOf(v law.Value) shape {
	switch {
	case !v.Kind.IsNumeric():
		return shape{kind: v.Kind, rows: len(v.Parts)}
	case len(v.Nums) == 0:
		return shape{rows: v.Rows}
	}
	return shape{rows: v.Rows, cols: v.Cols}
}
