package facts

import (
	"math"
	"slices"
	"strings"

	"github.com/metamorph-go/metamorph/cfg"
)

// call interprets a call: of a function that mathematics defines, of one whose
// graph is at hand, or of one that must be guessed from how it is used.
func (f *frame) call(i int, args []Value) Value {
	n, st := &f.Nodes[i], &f.states[i]
	st.callee, st.more = nil, nil
	body, name := n.Callee, n.Detail
	if name == cfg.Dynamic && len(args) > 0 && args[0].closure != nil {
		fn := args[0].closure
		body, name, args = fn.body, fn.name, slices.Clone(args[1:])
		if made := f.source(n.Args[0]); made != nil && made.Op == cfg.Closure {
			for a := range made.Args {
				args = append(args, f.operand(n.Args[0].Defs[0].Node, a))
			}
		} else {
			args = append(args, fn.captured...)
		}
	}
	if v, ok := f.library(i, name, args); ok {
		return v
	}
	if v, ok := f.follow(i, body, args); ok {
		return v
	}
	return f.guess(i, args)
}

// follow interprets the callee's graph, unless the calls have gone too deep.
func (f *frame) follow(i int, callee *cfg.Callee, args []Value) (Value, bool) {
	if callee == nil {
		return Value{}, false
	}
	st := &f.states[i]
	inputs := make([]Value, len(args))
	matters := holdsNumbers(f.Nodes[i].Type) || f.Nodes[i].Type == cfg.Float
	for a, v := range args {
		inputs[a] = f.memory.flatten(v)
		matters = matters || inputs[a].Data() || inputs[a].index != notIndex
	}
	if !matters {
		return fixed(), true
	}
	body := callee.Graph()
	if body == nil {
		return Value{}, false
	}
	s := f.analyzer.summarize(body, inputs, f.base+f.steps[i].loop.common(f.steps[i].loop), f.depth+1)
	if s == nil {
		return Value{}, false
	}
	st.callee = s
	for a, w := range s.writes[:min(len(args), len(s.writes))] {
		if refs := f.memory.reach(args[a].refs); w.computed() && refs != 0 && (w.Data() || !inputs[a].Data() || f.Nodes[i].Type == cfg.Void) {
			if st.guard.Data() {
				w = join(inputs[a], gate(w, st.guard))
			}
			f.memory = f.memory.fill(refs, w)
		}
	}
	results := make([]Value, max(1, len(s.results)))
	results[0] = fixed()
	for k, v := range s.results {
		if results[k] = v; v.refs == 0 {
			continue
		}
		results[k] = fixed()
		results[k].loops = v.loops
		for a := range min(len(args), maxObjects/2) {
			if v.refs>>a&1 != 0 {
				results[k].refs |= args[a].refs
			}
		}
		if v.refs>>len(args) != 0 && f.steps[i].object != 0 {
			results[k].refs |= f.yield(i, v, k > 0).refs
		}
	}
	st.more = results[1:]
	return results[0], true
}

// yield returns a new container that holds v, or adds v to the one that node i has made.
func (f *frame) yield(i int, v Value, again bool) Value {
	if f.steps[i].object == 0 {
		return v
	}
	v.refs, v.loops, v.running = 0, 0, false
	f.memory = f.memory.update(f.steps[i].object, func(c *content) {
		if again {
			v = join(c.rest, v)
		}
		*c = content{rest: v}
	})
	return f.reference(i)
}

// guess interprets a call of unknown code. A method of a container is taken to
// be an accessor if it has the form of one.
func (f *frame) guess(i int, args []Value) Value {
	n, st := &f.Nodes[i], &f.states[i]
	if strings.HasPrefix(n.Detail, ".") && len(args) > 0 && args[0].refs != 0 &&
		!slices.ContainsFunc(args[1:], func(v Value) bool { return v.refs != 0 }) {
		last := len(args) - 1
		switch data := slices.IndexFunc(args, func(v Value) bool { return v.Data() }); {
		case n.Type == cfg.Void && last >= 2 && (data < 0 || data == last):
			f.store(args[0], args[last], "", args[1:last], 0, st.guard)
			return args[last]
		case data >= 0:
		case n.Type == cfg.Object && last == 2: // such as a blank matrix of a given size
			return f.yield(i, constant(0), false)
		case n.Type == cfg.Float && last > 0, n.Type == cfg.Floats, n.Type == cfg.Object:
			return f.load(args[0], n.Type, "", args[1:])
		case n.Type != cfg.Float:
			return fixed()
		}
	}
	flat := make([]Value, len(args))
	for a, v := range args {
		if flat[a] = f.memory.flatten(v); v.refs != 0 && flat[a].Data() {
			flat[a].order = max(flat[a].order, recurrent)
		}
	}
	v := unknown(opaque, flat...)
	switch n.Type {
	case cfg.Error, cfg.String:
		return fixed()
	case cfg.Tuple:
		st.more = []Value{v, v}
	case cfg.Floats, cfg.Ints, cfg.Object:
		return f.yield(i, v, false)
	}
	// Numeric code that is not followed, such as LAPACK, mostly works in place.
	if strings.Contains(n.Detail, "/") || strings.HasPrefix(n.Detail, ".") && len(args) > 3 {
		for _, arg := range args {
			if arg.refs != 0 && v.Data() && n.Type != cfg.Float {
				f.memory = f.memory.fill(f.memory.reach(arg.refs), v)
			}
		}
	}
	return v
}

// Primitive returns the lower-case name of a function of Go's or Java's
// standard library, or of a package that stands in for math, and otherwise "".
func Primitive(name string) string {
	dot := strings.LastIndexByte(name, '.')
	switch pkg := name[:max(dot, 0)]; {
	case dot < 0 && name != cfg.Dynamic, name == ".clone",
		pkg == "math", pkg == "math/cmplx", pkg == "slices", pkg == "sort", pkg == "cmp",
		strings.HasSuffix(pkg, "/math32"), strings.HasSuffix(pkg, "Math"), pkg == "java.lang.System", pkg == "java.util.Arrays":
		return strings.ToLower(name[dot+1:])
	}
	return ""
}

func (f *frame) library(i int, name string, args []Value) (Value, bool) {
	name = Primitive(name)
	if name == "" {
		return Value{}, false
	}
	x, y := fixed(), fixed()
	if len(args) > 0 {
		x = args[0]
	}
	if len(args) > 1 {
		y = args[1]
	}
	if x.refs != 0 || name == "append" {
		return f.container(i, name, x, y, args)
	}
	if name == "sincos" {
		f.states[i].more = []Value{curve(x, either, either, periodic)}
	}
	return elementary(name, x.whole(), y.whole(), args)
}

func elementary(name string, x, y Value, args []Value) (Value, bool) {
	switch name {
	case "abs":
		return abs(x), true
	case "sqrt":
		return pow(x, constant(0.5)), true
	case "cbrt":
		r := oddCurve(x, rooted)
		r.scale = raised(x.scale, 1.0/3)
		return r.settle(), true
	case "pow":
		return pow(x, y), true
	case "hypot":
		return pow(add(square(x), square(y)), constant(0.5)), true
	case "fma":
		return add(mul(x, y), args[len(args)-1]), len(args) == 3
	case "exp", "exp2":
		return exp(x), true
	case "expm1", "log1p", "acosh":
		return curve(x, positive, x.sign, exponential), true
	case "log", "log2", "log10":
		return log(x), true
	case "max", "min":
		which := map[string]history{"max": maximum, "min": minimum}[name]
		for _, v := range args[min(1, len(args)):] {
			x = extreme(x, v, which)
		}
		return x, true
	case "floor", "ceil":
		return curve(x, positive|zero, x.sign|zero, rounded), true
	case "round", "roundtoeven", "trunc", "rint", "signum":
		r := oddCurve(x, rounded)
		r.trend[onScale] |= zero
		return r, true
	case "atan", "asin", "sinh", "tanh", "asinh", "atanh", "erf", "erfinv":
		return oddCurve(x, exponential), true
	case "acos", "erfc":
		return curve(x, negative, positive, exponential), true
	case "cosh":
		r := evenCurve(x, 1, exponential)
		r.scale = broken(x.scale, law{})
		return r, true
	case "sin", "tan", "sincos":
		r := curve(x, either, either, periodic)
		r.negate = x.negate
		return r, true
	case "cos":
		r := curve(x, either, either, periodic)
		r.negate = x.negate.ofEven()
		return r, true
	case "atan2":
		return oddCurve(div(x, y), periodic), true
	case "copysign":
		return mul(abs(x), curve(y, zero, y.sign, compared)), true
	case "real", "imag", "conj":
		return x, true
	case "complex":
		return mix(x, y), true
	case "isnan", "isinf", "signbit":
		r := compare("==", x, constant(0))
		r.rare, r.shift = x.Data(), law{}
		return r, true
	case "nan":
		return constant(math.NaN()), true
	case "inf":
		return constant(math.Copysign(math.Inf(1), x.literal)), true
	}
	return Value{}, false
}

// container interprets a library function of a slice or array.
func (f *frame) container(i int, name string, x, y Value, args []Value) (Value, bool) {
	all, guard := f.memory.flatten(x), f.states[i].guard
	switch name {
	case "arraycopy":
		if len(args) < 3 {
			break
		}
		x, y = args[2], x
		fallthrough
	case "copy":
		v := f.memory.flatten(y)
		if x.order >= picked && v.Data() {
			if old := f.memory.flatten(x); old.Data() {
				v = mix(v, old)
				v.history |= overwrites
			}
			v.order = max(v.order, x.order)
		}
		if x.refs != 0 {
			f.memory = f.memory.fill(f.memory.reach(x.refs), v)
		}
		return fixed(), true
	case "append", "concat":
		// The one cell of a variadic argument is an element, not a place.
		v, stored := f.memory.read(y.refs, key{slot: 1})
		if !stored {
			v = f.memory.flatten(y)
		}
		if v.Data() && v.running && v.order == elementwise && v.history&(summed|multipliedOut|maximum|minimum) != 0 {
			v.order = positional
		}
		return f.yield(i, join(all, gate(v, guard)), false), true
	case "clone", "copyof", "clip", "grow", "values", "all", "collect", "compact":
		return f.yield(i, all, false), true
	case "sorted":
		return f.yield(i, sortedCopy(all), false), true
	case "sort", "float64s", "ints", "slice", "slicestable", "stable", "sortfunc", "sortstablefunc":
		f.memory = f.memory.fill(f.memory.reach(x.refs), sortedCopy(all))
		return all, true
	case "reverse":
		if all.order != sorted {
			all.order = positional
		}
		f.memory = f.memory.fill(f.memory.reach(x.refs), all)
		return all, true
	case "clear", "fill":
		f.memory = f.memory.fill(f.memory.reach(x.refs), constant(0))
		return fixed(), true
	case "max", "min":
		v := runningExtreme(extreme(all, all, map[string]history{"max": maximum, "min": minimum}[name]))
		if v.running = false; v.order == elementwise {
			v.order = unordered
		}
		return v, true
	case "issorted", "float64saresorted", "intsaresorted":
		return unknown(0), true
	}
	return Value{}, false
}
