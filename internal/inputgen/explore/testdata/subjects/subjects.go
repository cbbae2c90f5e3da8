// Package subjects holds functions to search.
package subjects

import (
	"iter"
	"os"
	"runtime"
)

// Chain has conditions that each lie behind the last, and one that cannot be true.
func Chain(a, b, c, d int, xs []float64) int {
	switch {
	case len(xs) < 0:
		return -1
	case a != 4711:
		return 0
	case b != 3*a:
		return 1
	case c != b-17:
		return 2
	case d != c+a:
		return 3
	}
	return 4
}

// Fragile ends the process for one input in three.
func Fragile(n uint8) uint8 {
	if n%3 == 0 {
		os.Exit(3)
	}
	return n
}

// Stuck never returns for one input in three, in a loop that no probe sees.
func Stuck(n uint8) uint8 {
	if n%3 == 0 {
	again:
		runtime.KeepAlive(n)
		goto again
	}
	return n
}

// Countdown never returns unless x is a whole number.
func Countdown(x float64) (n int) {
	for ; x != 0; x-- {
		n++
	}
	return n
}

// Halves gives a list, and an iterator that panics for an odd n. It refuses zero.
func Halves(n uint8, more ...float64) ([]float64, iter.Seq[float64], error) {
	if n == 0 {
		return nil, nil, os.ErrInvalid
	}
	return more, func(yield func(float64) bool) { yield([]float64{float64(n) / 2}[n%2]) }, nil
}
