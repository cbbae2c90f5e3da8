package search

import "math"

// Line reports whether a point lies far out on a line.
func Line(a, b int) bool {
	if a > 1000 && b == 3*a+17 {
		return true
	}
	return false
}

// Pair counts the equations that hold, of two in two unknowns.
func Pair(x, y int) int {
	if x+y == 100003 {
		if x-y == 4711 {
			return 2
		}
		return 1
	}
	return 0
}

// Triple counts the equations that hold, of three in three unknowns.
func Triple(x, y, z int) int {
	switch {
	case x+y+z != 6000:
		return 0
	case x-y != 1234:
		return 1
	case y+3*z != 4883:
		return 2
	}
	return 3
}

// Product counts the conditions that hold, one of them a product.
func Product(a, b, c int32) int {
	switch {
	case a < 300 || a > 20000:
		return 0
	case b != 2*a-7:
		return 1
	case c != a*b:
		return 2
	case c-b != 41948217:
		return 3
	}
	return 4
}

// Coins reports whether some large numbers of 3s and 5s make up a sum.
func Coins(threes, fives int32) bool {
	if 3*int(threes)+5*int(fives) == 1000003 && threes > 100000 && fives > 100000 {
		return true
	}
	return false
}

// Band reports whether a polynomial of x falls in a band that is a billionth wide.
func Band(x float64) bool {
	if y := x*x*x - 2*x; y > 1234.5 && y < 1234.500000001 {
		return true
	}
	return false
}

// Ring counts the thin bands that a point lies in: a circle, and then a ray.
func Ring(x, y float64) int {
	if math.Abs(math.Hypot(x-40, y+25)-10) < 1e-6 {
		if math.Abs(y+25-2*(x-40)) < 1e-3 {
			return 2
		}
		return 1
	}
	return 0
}

// Root counts the equations that hold, of one in floats.
func Root(x float64) int {
	if 3*x+0.25 == 1e5 {
		return 1
	}
	return 0
}

// Ordered reports whether a slice is long and strictly ascending.
func Ordered(xs []int) bool {
	if len(xs) < 64 {
		return false
	}
	for i := 1; i < len(xs); i++ {
		if xs[i-1] >= xs[i] {
			return false
		}
	}
	return true
}

// Zigzag reports whether a slice is long and goes up and down by turns.
func Zigzag(xs []float64) bool {
	if len(xs) >= 24 && alternates(xs) {
		return true
	}
	return false
}

func alternates(xs []float64) bool {
	for i := 1; i < len(xs); i++ {
		if !(float64(1-i%2*2)*(xs[i]-xs[i-1]) > 0) {
			return false
		}
	}
	return true
}

// Checksum reports whether a message of 12 numbers has a weighted sum.
func Checksum(xs []int) bool {
	sum := 0
	for i, x := range xs {
		sum += (i + 1) * x
	}
	if len(xs) == 12 && sum == 987654 && xs[0] == xs[11] {
		return true
	}
	return false
}

// Command reads a request such as "GET 17", whose verb is in any case.
func Command(s string) int {
	if len(s) < 6 || s[0]|0x20 != 'g' || s[1]|0x20 != 'e' || s[2]|0x20 != 't' || s[3] != ' ' {
		return -1
	}
	n := 0
	for _, c := range s[4:] {
		if c < '0' || c > '9' {
			return -2
		}
		n = 10*n + int(c-'0')
	}
	if n*3 == 1251 {
		return 0
	}
	return n
}
