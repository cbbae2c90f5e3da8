package scalar

import "math/bits"

// GCD returns the greatest common divisor.
func GCD(a, b uint) uint {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}

// LCM returns the least common multiple, or ErrDomain if it overflows.
func LCM(a, b uint) (uint, error) {
	if a == 0 || b == 0 {
		return 0, nil
	}
	over, m := bits.Mul(a/GCD(a, b), b)
	if over != 0 {
		return 0, ErrDomain
	}
	return m, nil
}

// Factorial returns n! for n from 0 to 20.
func Factorial(n int) (int64, error) {
	if n < 0 || n > 20 {
		return 0, ErrDomain
	}
	f := int64(1)
	for ; n > 1; n-- {
		f *= int64(n)
	}
	return f, nil
}

// DigitSum adds the decimal digits.
func DigitSum(n uint) uint {
	if n < 10 {
		return n
	}
	return n%10 + DigitSum(n/10)
}

// IsPrime reports whether n is prime.
func IsPrime(n int32) bool {
	for d := int32(2); d <= n/d; d++ {
		if n%d == 0 {
			return false
		}
	}
	return n > 1
}

// FloorDiv returns a/b rounded down; it panics if b is zero.
func FloorDiv(a, b int) int {
	q := a / b
	if a%b != 0 && (a < 0) != (b < 0) {
		q--
	}
	return q
}
