package trace

import (
	"math"
	"math/big"

	"github.com/metamorph-go/metamorph/internal/check/precision/bigmath"
)

// An Op is an operation on one or two floating-point numbers.
type Op struct {
	Name   string // as in Go: an operator, or a function of package math
	Binary bool
	Eval   func(x, y float64) float64

	slopes func(x, y, result float64) (dx, dy float64)
	exact  func(c bigmath.Context, x, y *big.Float) *big.Float
}

var functions = map[string]*Op{}

// Function returns the operation that a function of package math performs, or nil.
func Function(name string) *Op { return functions[name] }

func binary(name string, eval func(x, y float64) float64, exact func(c bigmath.Context, x, y *big.Float) *big.Float, slopes func(x, y, result float64) (dx, dy float64)) *Op {
	functions[name] = &Op{name, true, eval, slopes, exact}
	return functions[name]
}

func unary(name string, eval func(float64) float64, exact func(bigmath.Context, *big.Float) *big.Float, slope func(x, result float64) float64) *Op {
	functions[name] = &Op{name, false,
		func(x, _ float64) float64 { return eval(x) },
		func(x, _, result float64) (dx, dy float64) { return slope(x, result), 0 },
		func(c bigmath.Context, x, _ *big.Float) *big.Float { return exact(c, x) },
	}
	return functions[name]
}

func logarithm(name string, eval func(float64) float64, base float64) *Op {
	return unary(name, eval,
		func(c exact, x *big.Float) *big.Float { return c.Quo(c.Log(x), c.Log(c.Float(base))) },
		func(x, _ float64) float64 { return 1 / (x * math.Log(base)) })
}

// remainder leaves it to [Trace.Exact] to take away as many periods as the machine did.
func remainder(name string, eval func(x, y float64) float64) *Op {
	return binary(name, eval, nil, func(x, y, r float64) (dx, dy float64) { return 1, (r - x) / y })
}

func erfSlope(x float64) float64 { return 2 / math.SqrtPi * math.Exp(-x*x) }

// digamma returns the slope of Lgamma, roughly.
func digamma(x float64) float64 {
	if x < 0 {
		return digamma(1-x) - math.Pi/math.Tan(math.Pi*x)
	}
	return math.Log(x+1.5) - 1/x - 1/(x+1)
}

type exact = bigmath.Context

// The operations. Those without a name here are reached through [Function].
var (
	Add = binary("+", func(x, y float64) float64 { return x + y }, exact.Add, func(_, _, _ float64) (dx, dy float64) { return 1, 1 })
	Sub = binary("-", func(x, y float64) float64 { return x - y }, exact.Sub, func(_, _, _ float64) (dx, dy float64) { return 1, -1 })
	Mul = binary("*", func(x, y float64) float64 { return x * y }, exact.Mul, func(x, y, _ float64) (dx, dy float64) { return y, x })
	Quo = binary("/", func(x, y float64) float64 { return x / y }, exact.Quo, func(_, y, r float64) (dx, dy float64) { return 1 / y, -r / y })
	Neg = unary("negation", func(x float64) float64 { return -x }, exact.Neg, func(_, _ float64) float64 { return -1 })
	// Narrow is the conversion to float32.
	Narrow = unary("float32", func(x float64) float64 { return x }, func(_ exact, x *big.Float) *big.Float { return x }, func(_, _ float64) float64 { return 1 })

	Abs       = unary("Abs", math.Abs, exact.Abs, func(x, _ float64) float64 { return math.Copysign(1, x) })
	Mod       = remainder("Mod", math.Mod)
	Remainder = remainder("Remainder", math.Remainder)

	Sqrt  = unary("Sqrt", math.Sqrt, exact.Sqrt, func(_, r float64) float64 { return 0.5 / r })
	Cbrt  = unary("Cbrt", math.Cbrt, exact.Cbrt, func(x, r float64) float64 { return r / (3 * x) })
	Hypot = binary("Hypot", math.Hypot, exact.Hypot, func(x, y, r float64) (dx, dy float64) { return x / r, y / r })
	Pow   = binary("Pow", math.Pow, exact.Pow, func(x, y, r float64) (dx, dy float64) { return y * r / x, r * math.Log(math.Abs(x)) })

	Exp   = unary("Exp", math.Exp, exact.Exp, func(_, r float64) float64 { return r })
	Exp2  = unary("Exp2", math.Exp2, func(c exact, x *big.Float) *big.Float { return c.Pow(c.Float(2), x) }, func(_, r float64) float64 { return r * math.Ln2 })
	_     = unary("Expm1", math.Expm1, exact.Expm1, func(_, r float64) float64 { return r + 1 })
	Log   = unary("Log", math.Log, exact.Log, func(x, _ float64) float64 { return 1 / x })
	Log2  = logarithm("Log2", math.Log2, 2)
	Log10 = logarithm("Log10", math.Log10, 10)
	_     = unary("Log1p", math.Log1p, exact.Log1p, func(x, _ float64) float64 { return 1 / (1 + x) })

	Sin  = unary("Sin", math.Sin, exact.Sin, func(x, _ float64) float64 { return math.Cos(x) })
	Cos  = unary("Cos", math.Cos, exact.Cos, func(x, _ float64) float64 { return -math.Sin(x) })
	Tan  = unary("Tan", math.Tan, exact.Tan, func(_, r float64) float64 { return 1 + r*r })
	Asin = unary("Asin", math.Asin, exact.Asin, func(_, r float64) float64 { return 1 / math.Cos(r) })
	Acos = unary("Acos", math.Acos, exact.Acos, func(_, r float64) float64 { return -1 / max(math.Sin(r), 0x1p-26) })
	_    = unary("Atan", math.Atan, exact.Atan, func(x, _ float64) float64 { return 1 / (1 + x*x) })
	_    = binary("Atan2", math.Atan2, exact.Atan2, func(y, x, _ float64) (dy, dx float64) { return x / (x*x + y*y), -y / (x*x + y*y) })

	_ = unary("Sinh", math.Sinh, exact.Sinh, func(x, _ float64) float64 { return math.Cosh(x) })
	_ = unary("Cosh", math.Cosh, exact.Cosh, func(x, _ float64) float64 { return math.Sinh(x) })
	_ = unary("Tanh", math.Tanh, exact.Tanh, func(_, r float64) float64 { return 1 - r*r })
	_ = unary("Asinh", math.Asinh, exact.Asinh, func(_, r float64) float64 { return 1 / math.Cosh(r) })
	_ = unary("Acosh", math.Acosh, exact.Acosh, func(_, r float64) float64 { return 1 / max(math.Sinh(r), 0x1p-26) })
	_ = unary("Atanh", math.Atanh, exact.Atanh, func(x, _ float64) float64 { return 1 / (1 - x*x) })

	Erf    = unary("Erf", math.Erf, exact.Erf, func(x, _ float64) float64 { return erfSlope(x) })
	Erfc   = unary("Erfc", math.Erfc, exact.Erfc, func(x, _ float64) float64 { return -erfSlope(x) })
	_      = unary("Erfinv", math.Erfinv, exact.Erfinv, func(_, r float64) float64 { return 1 / erfSlope(r) })
	_      = unary("Erfcinv", math.Erfcinv, func(c exact, x *big.Float) *big.Float { return c.Erfinv(c.Sub(c.Float(1), x)) }, func(_, r float64) float64 { return -1 / erfSlope(r) })
	Gamma  = unary("Gamma", math.Gamma, exact.Gamma, func(x, r float64) float64 { return r * digamma(x) })
	Lgamma = unary("Lgamma", func(x float64) float64 { y, _ := math.Lgamma(x); return y }, exact.Lgamma, func(x, _ float64) float64 { return digamma(x) })
)

// Arithmetic reports whether op is an operator or a conversion, and no function of package math.
func (op *Op) Arithmetic() bool {
	return op == Add || op == Sub || op == Mul || op == Quo || op == Neg || op == Narrow
}

// underflows reports whether op gives zero from other numbers only by underflow.
func (op *Op) underflows() bool {
	return op == Mul || op == Quo || op == Pow || op == Exp || op == Exp2 || op == Erfc || op == Narrow
}
