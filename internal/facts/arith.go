package facts

import (
	"math"
	"math/bits"
)

// combine returns the facts that do not depend on which operation joins v and w.
// An operation that commutes has the parity even, and a subtraction odd.
func combine(v, w *Value, commutes parity) Value {
	r := both(v, w)
	r.order, r.slots = combineOrders(v, w, commutes == even)
	switch {
	case !v.Data() || !w.Data() || v.args == w.args:
		r.swap = v.swap.times(w.swap)
	case v.args&w.args == 0 && v.swap == even && w.swap == even && v.scale.join(w.scale).kind != lawless:
		r.swap = commutes
	case v.args&w.args == 0 && commutes == even && v.swap == even && w.swap == even && bits.OnesCount16(r.args) > 2:
		r.swap = even
	default:
		r.swap = neither
	}
	return r
}

func combineOrders(v, w *Value, commutes bool) (order, uint32) {
	switch o := max(v.order, w.order); {
	case v.index != notIndex && w.Data() && w.order != sorted && w.loops != 0,
		w.index != notIndex && v.Data() && v.order != sorted && v.loops != 0:
		return positional, 0
	case v.order == elementwise && w.order == elementwise && v.loops&^w.loops != 0 && w.loops&^v.loops != 0:
		return paired, 0
	case o != slotted:
		return o, 0
	case v.order != w.order || v.slots == w.slots:
		return slotted, v.slots | w.slots
	case commutes && v.slots&w.slots == 0 && v.args == w.args:
		return slotted, v.slots | w.slots // an unrolled loop
	}
	return crossed, 0
}

// fold returns the facts of an operation on two values that are not data.
func fold(v, w *Value, f func(x, y float64) float64) Value {
	if v.known && w.known {
		return constant(f(v.literal, w.literal))
	}
	r := fixed()
	r.loops, r.index, r.history = v.loops|w.loops, max(v.index, w.index), (v.history|w.history)&optioned
	r.order, r.slots = max(v.order, w.order), v.slots|w.slots
	r.running = v.running || w.running
	if !v.known && v.scale.kind == everyLaw || !w.known && w.scale.kind == everyLaw {
		r.scale, r.shift, r.negate = pending().scale, pending().shift, vanishing
	}
	r.trend[onAppend] = v.trend[onAppend].plus(w.trend[onAppend])
	return r
}

func add(v, w Value) Value { return sum(v, w, even, added) }

func sub(v, w Value) Value {
	if !v.Data() && !w.Data() {
		r := fold(&v, &w, func(x, y float64) float64 { return x - y })
		r.trend[onAppend] = v.trend[onAppend].plus(w.trend[onAppend].negated())
		if w.index != notIndex || v.index != notIndex && w.known {
			r.index = offset
		}
		return r
	}
	r := sum(v, opposite(w), odd, subtracted)
	if v.chosen && w.chosen && v.history&maximum != 0 && w.history&minimum != 0 && v.args == w.args {
		r.sign = positive // a range
	}
	// Unknown multiples of a shift are subtracted so that they cancel, as in x - sum*(1/n).
	if r.shift.kind == varying && !v.shift.invariant() && !w.shift.invariant() {
		r.shift = law{}
	}
	return r.settle()
}

func sum(v, w Value, commutes parity, how history) Value {
	if !v.Data() && !w.Data() {
		r := fold(&v, &w, func(x, y float64) float64 { return x + y })
		if v.index < w.index {
			v, w = w, v
		}
		switch {
		case v.index == notIndex, w.known && (w.literal == 0 || v.index == blocked):
		case w.known, v.index == counter && w.index == counter:
			r.index = offset
		case w.index == notIndex:
			r.index = max(r.index, line)
		}
		return r
	}
	r := combine(&v, &w, commutes)
	if v.args == w.args {
		r.swap = v.swap.join(w.swap)
		if commutes == even && r.order == slotted && min(v.order, w.order) == unordered {
			r.order, r.slots = unordered, 0 // one more term of an unrolled sum
		}
	}
	r.sign = v.sign.plus(w.sign)
	for c := range r.trend {
		r.trend[c] = v.trend[c].plus(w.trend[c])
	}
	r.scale, r.shift, r.negate = v.scale.join(w.scale), v.shift.plus(w.shift), v.negate.join(w.negate)
	switch {
	case v.scale.kind == logarithmic && w.scale.kind == logarithmic && r.trend[onScale] == either:
		r.scale = law{} // the logarithm of a ratio
		fallthrough
	case v.Data() && w.Data():
		r.history |= how
	case v.negate != vanishing && w.negate != vanishing:
		r.history |= offsetted
		r.nonlinear = true
	}
	return r.settle()
}

func neg(v Value) Value {
	if v = opposite(v); v.Data() {
		v.history |= negated
	}
	return v
}

func opposite(v Value) Value {
	v.literal, v.sign, v.shift, v.chosen = 0-v.literal, v.sign.negated(), v.shift.times(-1), false
	for c := range v.trend {
		v.trend[c] = v.trend[c].negated()
	}
	return v
}

func mul(v, w Value) Value {
	if !v.Data() {
		v, w = w, v
	}
	if !v.Data() {
		r := fold(&v, &w, func(x, y float64) float64 { return x * y })
		if r.sign = v.sign.times(w.sign); r.sign == zero {
			return constant(0)
		}
		if r.index == counter && v.literal != 1 && w.literal != 1 {
			r.index = strided
		}
		return r
	}
	if w.known && w.literal == 0 {
		return w
	}
	r := combine(&v, &w, even)
	r.sign = v.sign.times(w.sign)
	for c := range r.trend {
		r.trend[c] = v.trend[c].times(w.sign).plus(w.trend[c].times(v.sign))
	}
	r.scale, r.negate = v.scale.plus(w.scale), v.negate.times(w.negate)
	switch {
	case w.Data():
		r.shift, r.nonlinear = broken(v.shift, w.shift), true
		r.history |= multiplied
		if v.scale.kind == logarithmic || w.scale.kind == logarithmic {
			r.scale = law{kind: lawless}
		}
		if v.args&w.args == 0 && v.swap == even && w.swap == even {
			r.swap = even
		}
		if r.order == slotted && v.order == w.order && v.slots != w.slots && v.args != w.args {
			r.order = crossed
		}
	case w.known:
		r.shift, r.scale, r.negate = v.shift.times(w.literal), v.scale, v.negate
		if w.literal != 1 {
			r.history |= scaled
		}
	default:
		r.shift = v.shift.vary()
		r.history |= scaled
	}
	return r.settle()
}

func div(v, w Value) Value {
	if !v.Data() && !w.Data() {
		r := fold(&v, &w, func(x, y float64) float64 { return x / y })
		r.trend[onAppend] = v.trend[onAppend].plus(w.trend[onAppend].negated())
		if r.index != notIndex {
			r.index = offset
		}
		return r
	}
	r := mul(v, reciprocal(w))
	switch {
	case !r.Data():
	case w.Data():
		r.history = v.history | w.history | divided
		if v.order == slotted && w.order == slotted && v.slots != w.slots {
			r.order, r.slots = crossed, 0
		}
		if !v.Data() {
			r.history |= inverted
		} else if v.args != w.args {
			r.swap = neither
		}
	case !w.known && v.history&(summed|counted) != 0:
		r.history = r.history&^scaled | v.history&scaled | averaged
		if v.shift.kind == varying {
			r.shift = law{amount: 1}
		}
	}
	return r.settle()
}

func reciprocal(v Value) Value {
	if v.known {
		return constant(1 / v.literal)
	}
	v.scale, v.shift, v.nonlinear = v.scale.times(-1), broken(v.shift, law{}), v.Data()
	if v.scale.kind == logarithmic {
		v.scale.kind = lawless
	}
	for c := range v.trend {
		v.trend[c] = v.trend[c].negated()
	}
	return v
}

// curve returns the facts of a function of v whose slope has the given signs.
func curve(v Value, slope, sign signs, how history) Value {
	if !v.Data() {
		r := fold(&v, &Value{}, nil)
		r.trend = v.trend
		return r
	}
	v = v.whole()
	for c := range v.trend {
		v.trend[c] = v.trend[c].times(slope)
	}
	v.scale, v.shift = broken(v.scale, law{}), broken(v.shift, law{})
	v.negate, v.swap = v.negate.ofAny(), v.swap.ofAny()
	v.sign, v.nonlinear, v.chosen, v.known, v.literal, v.refs = sign, true, false, false, 0, 0
	v.history |= how
	return v.settle()
}

// whole treats a combination of fields, or of the first few constant indices, as one of all the elements.
func (v Value) whole() Value {
	if v.order == slotted && bits.OnesCount32(v.slots) > 1 && (v.slots&(v.slots+1) == 0 || v.slots>>indexBits != 0) {
		v.order, v.slots = unordered, 0
		if v.history&added != 0 {
			v.history = v.history&^added | summed
		}
	}
	return v
}

// evenCurve returns the facts of |v| to a positive power.
func evenCurve(v Value, power float64, how history) Value {
	if v.known {
		return constant(math.Pow(math.Abs(v.literal), power))
	}
	r := curve(v, v.sign&either|zero&^(v.sign>>1|v.sign<<1), v.sign.absolute(), how)
	if v.Data() {
		r.scale, r.negate, r.swap = raised(v.scale, power), v.negate.ofEven(), v.swap.ofEven()
		r.signed = v.signed && v.history&(summed|added|subtracted|offsetted|maximum|minimum|opaque) != 0
	}
	return r.settle()
}

func abs(v Value) Value { return evenCurve(v, 1, absolute) }

func square(v Value) Value { return evenCurve(v, 2, squared) }

func raised(l law, power float64) law {
	if l.kind == logarithmic {
		return law{kind: lawless}
	}
	return l.times(power)
}

func pow(v, w Value) Value {
	switch {
	case w.Data():
		return exp(mul(log(v), w))
	case !v.Data():
		return fold(&v, &w, math.Pow)
	case !w.known:
		r := curve(v, positive, v.sign, powered)
		r.scale = raised(v.scale, 1).vary()
		r.order, r.slots = combineOrders(&r, &w, false)
		if v.history&powered != 0 && v.scale.kind == varying {
			r.scale = law{amount: 1} // the root that undoes a power or a product
		} else if v.history&multipliedOut != 0 {
			r.scale, r.history = law{amount: 1}, r.history|averaged
			r.trend[onAppend] = either
		}
		return r.settle()
	case w.literal < 0:
		return div(constant(1), pow(v, opposite(w)))
	case w.literal == 2:
		return square(v)
	case math.Mod(w.literal, 2) == 0:
		return evenCurve(v, w.literal, powered)
	case w.literal < 1:
		r := curve(v, positive, v.sign.absolute(), rooted)
		r.scale = raised(v.scale, w.literal)
		return r.settle()
	}
	r := oddCurve(v, powered)
	r.scale = raised(v.scale, w.literal)
	return r.settle()
}

// oddCurve returns the facts of a rising function f of v with f(-x) = -f(x).
func oddCurve(v Value, how history) Value {
	r := curve(v, positive, v.sign, how)
	if v.Data() {
		r.negate, r.swap = v.negate, v.swap
	}
	return r
}

func log(v Value) Value {
	r := curve(v, positive, either, logged)
	if v.Data() && !v.scale.invariant() && v.scale.kind <= varying {
		r.scale.kind = logarithmic
	}
	return r
}

func exp(v Value) Value {
	r := curve(v, positive, positive, exponential)
	if v.scale.kind == logarithmic {
		r.scale.kind = varying
	}
	return r
}

// extreme returns the facts of the greater or the lesser of v and w.
func extreme(v, w Value, which history) Value {
	if !v.Data() {
		v, w = w, v
	}
	if !v.Data() {
		if which == maximum {
			return fold(&v, &w, math.Max)
		}
		return fold(&v, &w, math.Min)
	}
	r := combine(&v, &w, even)
	if w.running || v.running {
		// The first element is often the initial value, and then no different from the rest.
		r.order, r.slots = min(v.order, w.order), 0
		if !w.Data() || max(v.order, w.order) == positional {
			r.order = max(v.order, w.order)
		}
	}
	m := mix(v, w)
	r.sign, r.trend, r.scale, r.shift = m.sign, m.trend, m.scale, m.shift
	if !w.Data() && w.negate == vanishing {
		r.sign, r.trend, r.shift = v.sign, v.trend, v.shift
		if w.known && math.Abs(w.literal) < 1 {
			r.shift = broken(v.shift, law{})
			if v.sign != positive && which == maximum {
				r.sign = zero | positive
			}
		}
	}
	r.negate = v.negate.ofAny().join(w.negate.ofAny())
	r.nonlinear, r.chosen = true, true
	r.history |= which
	return r.settle()
}

// unknown returns the facts of an arbitrary function of the values.
func unknown(how history, values ...Value) Value {
	r := fixed()
	for _, v := range values {
		if !v.computed() {
			continue
		} else if !v.Data() && !r.Data() {
			r = fold(&r, &v, nil)
			r.trend[onAppend] = anySign
			if r.index != notIndex {
				r.index = offset
			}
			continue
		}
		next := combine(&r, &v, neither)
		for c := range next.trend {
			next.trend[c] = r.trend[c].plus(v.trend[c]).times(either)
		}
		next.scale, next.shift = broken(r.scale, v.scale), broken(r.shift, v.shift)
		next.negate, next.swap = r.negate.ofAny().join(v.negate.ofAny()), next.swap.ofAny()
		next.sign, next.nonlinear = either, true
		next.history |= how
		r = next
	}
	return r
}

// compare returns the facts of the truth of a comparison, as a number: 1 or 0.
func compare(op string, v, w Value) Value {
	if v.known && w.known {
		if x, y := v.literal, w.literal; x < y && op[0] == '<' || x > y && op[0] == '>' || x == y && op != "!=" && len(op) == 2 || x != y && op == "!=" {
			return constant(1)
		}
		return constant(0)
	}
	if op[0] == '<' {
		v, w = w, v
	}
	d := sub(v, w)
	if !d.Data() {
		r := fixed()
		r.sign |= zero
		return r
	}
	slope, how := positive, compared
	if op == "==" || op == "!=" {
		slope, how = either, equated
	}
	r := curve(d, slope|zero, zero|positive, 0)
	r.history = v.history | w.history | how
	if d.scale.kind <= varying {
		r.scale = law{}
	}
	if how == equated {
		r.negate, r.swap = d.negate.ofEven(), d.swap.ofEven()
	}
	return r.settle()
}

func not(v Value) Value {
	if v.known {
		return constant(1 - v.literal)
	}
	sign := v.sign
	v = opposite(v)
	v.sign = sign
	return v
}

// gate returns the facts of v, given that it takes effect only where cond holds.
func gate(v Value, cond *Value) Value {
	if !cond.Data() || !v.computed() {
		return v
	}
	r := v
	r.args, r.loops, r.signed = v.args|cond.args, v.loops|cond.loops, v.signed || cond.signed
	r.history |= gated | cond.history&(compared|equated)
	r.known, r.literal, r.nonlinear, r.rare = false, 0, true, v.rare || cond.rare
	r.order, r.slots = combineOrders(&v, cond, false)
	if !cond.scale.invariant() {
		r.scale = law{kind: lawless}
	}
	if !cond.shift.invariant() {
		r.shift = law{kind: lawless}
	}
	if cond.negate != even {
		r.negate = neither
	}
	if cond.swap != even {
		r.swap = neither
	}
	if !v.Data() {
		// A step: towards a positive constant, or away from whatever else it would be.
		r.history |= cond.history
		r.running, r.index = v.index == notIndex || v.running, notIndex
		for c := range r.trend {
			if r.trend[c] = cond.trend[c]; v.sign != positive {
				r.trend[c] = cond.trend[c].negated()
			}
		}
		r.trend[onAppend] = v.trend[onAppend] | zero
		if r.scale.kind == everyLaw {
			r.scale = law{}
		}
	}
	return r.settle()
}

// prefix reports whether v depends on the elements that its loop has visited so far.
func (v *Value) prefix() bool {
	return v.running && v.order == elementwise && v.history&(summed|multipliedOut|maximum|minimum) != 0
}

// accumulate returns the facts of an accumulator, given those of one turn of its loops.
func accumulate(turn, term Value, how history, loops uint8) Value {
	if term.prefix() && term != turn {
		turn.order = positional
	}
	turn.running, turn.chosen, turn.known, turn.literal = true, false, false, 0
	turn.loops |= loops
	if !turn.Data() {
		turn.trend[onAppend] = positive
		return turn
	}
	turn.history = turn.history&^(added|offsetted|scaled) | term.history | how
	growth := term.sign
	if how == multipliedOut {
		turn.scale, turn.shift, turn.negate = turn.scale.vary(), broken(turn.shift, law{}), turn.negate.ofAny()
		turn.nonlinear, growth = true, positive
	} else {
		turn.shift = turn.shift.vary()
	}
	turn.trend[onAppend] = turn.trend[onAppend].plus(growth)
	return turn
}
