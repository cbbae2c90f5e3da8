// Package compare has comparisons of several shapes, which its tests bring to their boundaries or not.
package compare

type celsius float32

func next(calls *int) int { *calls++; return *calls }

func Met(n int, s string, c celsius) bool {
	calls := 0
	return next(&calls) < n && calls == 1 && s >= "m" && -2 < c
}

func Missed[T int | float64](x T, shift uint) bool {
	return x >
		100 || 1<<shift > 64
}
