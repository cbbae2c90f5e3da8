// Package scalar holds corpus functions of a few numbers.
package scalar

import (
	"cmp"
	"errors"
	"math"
)

// ErrDomain reports arguments for which there is no answer.
var ErrDomain = errors.New("scalar: argument out of range")

// Clamp returns x limited to [lo, hi].
func Clamp[T cmp.Ordered](x, lo, hi T) T {
	if x < lo {
		return lo
	}
	if x > hi {
		return hi
	}
	return x
}

// Sign returns -1, 0 or 1.
func Sign(x float64) int {
	switch {
	case x > 0:
		return 1
	case x < 0:
		return -1
	}
	return 0
}

// Lerp returns the point the fraction t of the way from a to b.
func Lerp(a, b, t float32) float32 { return a + t*(b-a) }

// Sigmoid returns the logistic function.
func Sigmoid(x float64) float64 { return 1 / (1 + math.Exp(-x)) }

// Softplus returns log(1 + e^x), without overflow.
func Softplus(x float64) float64 { return max(x, 0) + math.Log1p(math.Exp(-math.Abs(x))) }

// Huber returns a loss that is quadratic within 1 of zero and linear beyond.
func Huber(x float64) float64 {
	if a := math.Abs(x); a > 1 {
		return a - 0.5
	}
	return x * x / 2
}

// Sinc returns sin(x)/x.
func Sinc(x float64) float64 {
	if x == 0 {
		return 1
	}
	return math.Sin(x) / x
}

// NormalTail returns the chance that a standard normal value exceeds z.
func NormalTail(z float64) float64 { return math.Erfc(z/math.Sqrt2) / 2 }

// RelativeError returns the gap between a and b over the larger magnitude.
func RelativeError(a, b float64) float64 {
	if a == b {
		return 0
	}
	return math.Abs(a-b) / math.Max(math.Abs(a), math.Abs(b))
}

// Parallel returns the resistance of two resistors side by side.
func Parallel(a, b float64) float64 { return 1 / (1/a + 1/b) }

// InverseSquare returns the intensity of a unit source at distance r.
func InverseSquare(r float32) float32 { return 1 / (4 * math.Pi * r * r) }

// Fahrenheit converts from degrees Celsius.
func Fahrenheit(celsius float64) float64 { return celsius*9/5 + 32 }

// AGM returns the arithmetic-geometric mean of positive numbers.
func AGM(a, b float64) (float64, error) {
	if a <= 0 || b <= 0 {
		return 0, ErrDomain
	}
	for i := 0; i < 64 && a != b; i++ {
		a, b = a/2+b/2, math.Sqrt(a)*math.Sqrt(b)
	}
	return a, nil
}

// Quadratic returns the real roots of ax² + bx + c in rising order.
func Quadratic(a, b, c float64) (lo, hi float64, err error) {
	d := b*b - 4*a*c
	if a == 0 || d < 0 {
		return 0, 0, ErrDomain
	}
	q := -(b + math.Copysign(math.Sqrt(d), b)) / 2
	if q == 0 {
		return 0, 0, nil
	}
	return min(q/a, c/q), max(q/a, c/q), nil
}

// Power returns x to the power n, by squaring.
func Power(x float64, n uint) float64 {
	if n == 0 {
		return 1
	}
	half := Power(x, n/2)
	if n%2 == 1 {
		return half * half * x
	}
	return half * half
}
