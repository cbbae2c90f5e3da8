package facts

import (
	"math"

	"github.com/metamorph-go/metamorph/cfg"
)

// signs is a set of the signs that a number, or a change in it, may have.
type signs uint8

const (
	negative signs = 1 << iota
	zero
	positive

	either  = negative | positive // a difference is taken not to vanish
	anySign = negative | zero | positive
)

func signOf(x float64) signs {
	switch {
	case x < 0:
		return negative
	case x > 0:
		return positive
	}
	return zero
}

func (s signs) negated() signs { return s&zero | s&negative<<2 | s&positive>>2 }

func (s signs) plus(t signs) signs { return (s|t)&either | s&t&zero }

func (s signs) times(t signs) (product signs) {
	if s&positive != 0 {
		product |= t
	}
	if s&negative != 0 {
		product |= t.negated()
	}
	return product | s&zero
}

func (s signs) absolute() signs { return (s | s.negated()) &^ negative }

// The changes to positive data whose effect a Value tracks.
const (
	onScale  = iota // all of it is multiplied by k > 1
	onShift         // c > 0 is added to all of it
	onRaise         // some of it rises
	onAppend        // it gains a sample
	changes
)

// A law says how a value answers to scaling or to shifting the data.
type law struct {
	kind   lawKind
	amount float32 // if exact: the power of k, or the multiple of c
}

type lawKind uint8

const (
	exact       lawKind = iota
	everyLaw            // zero and infinity have every degree
	varying             // the amount depends on the size of the data, or on an option
	logarithmic         // scaling the data shifts the value
	lawless
)

func (l law) invariant() bool { return l == law{} || l.kind == everyLaw }

func (l law) join(m law) law {
	switch {
	case l == m, m.kind == everyLaw:
		return l
	case l.kind == everyLaw:
		return m
	case l.kind == varying && m.kind == exact, l.kind == logarithmic && m == law{}:
		return l
	case m.kind == varying && l.kind == exact, m.kind == logarithmic && l == law{}:
		return m
	}
	return law{kind: lawless}
}

// plus adds amounts, as multiplying values does to degrees, and adding them to shifts.
func (l law) plus(m law) law {
	switch {
	case l.kind == exact && m.kind == exact:
		return law{amount: l.amount + m.amount}
	case l.kind == everyLaw, m.kind == everyLaw:
		return law{kind: everyLaw}
	case l == law{}:
		return m
	case m == law{}:
		return l
	case l.kind > varying, m.kind > varying:
		return law{kind: lawless}
	}
	return law{kind: varying}
}

func (l law) times(k float64) law {
	if l.amount *= float32(k); l.amount == 0 {
		l.amount = 0 // not -0
	} else if !(math.Abs(float64(l.amount)) < 1e6) {
		return law{kind: varying}
	}
	return l
}

// vary multiplies the amount by an unknown number.
func (l law) vary() law {
	if l.kind == exact && l.amount != 0 {
		return law{kind: varying}
	}
	return l
}

// broken returns the law of an arbitrary function of values with the given laws.
func broken(l, m law) law {
	if l.invariant() && m.invariant() {
		return law{}
	}
	return law{kind: lawless}
}

// A parity says what becomes of a value when the data is negated, or when two
// arguments are swapped.
type parity uint8

const (
	even parity = iota
	odd
	neither
	vanishing // zero is both even and odd
)

func (p parity) join(q parity) parity {
	switch {
	case p == q, q == vanishing:
		return p
	case p == vanishing:
		return q
	}
	return neither
}

func (p parity) times(q parity) parity {
	if p >= neither || q >= neither {
		return max(p, q)
	}
	return p ^ q
}

// ofEven and ofAny return the parity of an even function, and of any function, of the value.
func (p parity) ofEven() parity {
	if p == neither {
		return neither
	}
	return even
}

func (p parity) ofAny() parity {
	if p == odd {
		return neither
	}
	return p.ofEven()
}

// An order says how a value depends on the order of the data. Later ones depend on it more.
type order uint8

const (
	unordered   order = iota // it does not
	sorted                   // it comes from the data once sorted
	elementwise              // it belongs to the element that the enclosing loops have reached
	slotted                  // it belongs to the constant indices in Value.slots, alike for each
	paired                   // it combines elements that different loops have reached
	recurrent                // it comes from a recurrence that is not a plain sum, product or extreme
	lined                    // it is elementwise along one axis of a matrix, and not along the other
	crossed                  // it combines constant indices unevenly
	picked                   // it comes from an element at a fixed place
	positional               // it depends on neighbours, on prefixes or on the indices themselves
)

// An indexing says how a value follows the loops in Value.loops.
type indexing uint8

const (
	notIndex indexing = iota
	counter           // i
	blocked           // the counter of an unrolled loop, plus a constant
	strided           // i*stride, or i*stride + j
	line              // i*stride + k or k + j, for a fixed k
	offset            // i+1, i+j, n-i, i/2
)

// A history is the set of things that were done to the data to make a value.
type history uint32

const (
	summed history = 1 << iota
	multipliedOut
	maximum
	minimum
	counted
	averaged
	added
	subtracted
	negated
	multiplied
	squared
	divided
	inverted // the data is in a denominator
	absolute
	rooted
	powered
	logged
	exponential
	periodic
	rounded
	compared
	equated
	gated      // a test of the data chose it
	offsetted  // something other than data was added
	scaled     // it was multiplied by something other than data
	optioned   // an option of unknown sign took part
	reordered  // the data was sorted
	applied    // a function that was passed in was applied to it
	opaque     // it passed through code that is not understood
	partial    // other parts of its container do not depend on the data
	overwrites // it replaced only a part of its container
)

// A Value is what is known about a number, or about the numbers in a container.
// The zero Value has not been computed.
type Value struct {
	literal float64 // if known
	closure *closure

	scale, shift law
	history      history
	slots        uint32
	refs         uint32 // the objects that it may be, or point into

	args  uint16 // the data arguments that it depends on
	sign  signs  // when the data is positive
	trend [changes]signs

	negate, swap parity
	order        order
	index        indexing
	loops        uint8 // by depth of nesting

	known     bool
	integer   bool
	signed    bool // it may change when one element changes sign
	nonlinear bool
	running   bool // an accumulator whose loop has not ended
	chosen    bool // a maximum or minimum, which stands for the values that it was chosen from
	rare      bool // it arises only from unusual data, such as zeros
}

// A closure is a function value.
type closure struct {
	body     cfg.Callee
	name     string
	captured []Value
}

// Data reports whether v depends on the data, unlike an index, a size or an option.
func (v *Value) Data() bool { return v.args != 0 }

func (v *Value) computed() bool { return v.sign != 0 }

// fixed returns a value that does not depend on the data. Like most sizes,
// weights and tolerances, it is taken to be positive.
func fixed() Value { return Value{sign: positive, trend: [changes]signs{zero, zero, zero, zero}} }

// Constants beyond these are tolerances and sentinels, which stand for zero and infinity.
const tiny, huge = 1e-5, 1e9

func constant(x float64) Value {
	v := fixed()
	v.known, v.literal, v.sign = x == x, x, signOf(x)
	if size := math.Abs(x); !(tiny < size && size < huge) {
		v.scale.kind, v.negate = everyLaw, vanishing
	}
	if !v.known {
		v.literal = 0
	}
	return v
}

// pending stands for a value that a later turn of a loop will compute.
func pending() Value {
	v := fixed()
	v.scale.kind, v.shift.kind, v.negate = everyLaw, everyLaw, vanishing
	return v
}

// datum returns the data argument with the given number.
func datum(arg int) Value {
	return Value{
		args: 1 << min(arg, 15), sign: positive, trend: [changes]signs{positive, positive, positive, zero},
		scale: law{amount: 1}, shift: law{amount: 1}, negate: odd, signed: true,
	}
}

// join returns what is known of a value that is either v or w. A constant
// beside data is nearly always an initial value or the answer for empty input,
// so it is left out; one that the data chooses depends on the data.
func join(v, w Value) Value {
	refs, fn := v.refs|w.refs, v.closure
	if fn == nil {
		fn = w.closure
	}
	switch {
	case v == w, !w.computed(), v.outweighs(&w):
	case !v.computed(), w.outweighs(&v):
		v = w
	default:
		v = mix(v, w)
	}
	v.refs, v.closure = refs, fn
	return v
}

func (v *Value) outweighs(w *Value) bool {
	if !v.Data() {
		return false
	}
	return !w.Data() || w.rare && !v.rare || v.chosen && !w.chosen && w.args&^v.args == 0 && w.scale == v.scale
}

// mix is like join, but leaves nothing out.
func mix(v, w Value) Value {
	if v == w || !w.computed() {
		return v
	} else if !v.computed() {
		return w
	}
	r := both(&v, &w)
	r.order, r.slots, r.index = max(v.order, w.order), v.slots|w.slots, max(v.index, w.index)
	r.sign = v.sign | w.sign
	for c := range r.trend {
		r.trend[c] = v.trend[c] | w.trend[c]
	}
	r.scale, r.shift = v.scale.join(w.scale), v.shift.join(w.shift)
	r.negate, r.swap = v.negate.join(w.negate), v.swap.join(w.swap)
	if v.args != w.args && v.Data() && w.Data() {
		r.swap = neither
	}
	if !r.Data() && r.sign == zero|positive {
		r.sign = positive // a size or a total, and its initial value
	}
	r.refs = v.refs | w.refs
	r.chosen, r.rare = v.chosen && w.chosen, v.rare && w.rare
	if v.known && w.known && v.literal == w.literal {
		r.known, r.literal = true, v.literal
	}
	return r
}

// both returns the facts that any combination of v and w inherits.
func both(v, w *Value) Value {
	return Value{
		args:      v.args | w.args,
		history:   v.history | w.history,
		loops:     v.loops | w.loops,
		integer:   v.integer && (w.integer || !w.Data()) || w.integer && !v.Data(),
		signed:    v.signed || w.signed,
		nonlinear: v.nonlinear || w.nonlinear,
		running:   v.running || w.running,
	}
}

// settle sharpens the trends with the exact laws.
func (v Value) settle() Value {
	if !v.Data() {
		return v
	}
	if v.scale.kind == exact {
		v.trend[onScale] = signOf(float64(v.scale.amount)).times(v.sign)
	}
	if v.shift.kind == exact {
		v.trend[onShift] = signOf(float64(v.shift.amount))
	}
	return v
}

// leave returns v as seen outside all loops but those in the mask.
func (v Value) leave(inside uint8) Value {
	if v.loops&^inside == 0 {
		v.running = v.running && v.loops != 0
		return v
	}
	v.loops &= inside
	switch {
	case !v.Data() && v.index != notIndex && v.loops == 0: // the number of turns
		v.index, v.trend[onAppend] = notIndex, positive
	case v.order != elementwise && v.order != paired:
	case !v.running:
		v.order = positional // whichever element came last
	case v.loops == 0:
		v.order = unordered
	}
	v.running = false
	return v
}
