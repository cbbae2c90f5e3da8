// Package search holds subjects for "metamorph cover": classic programs from
// the literature on test-data generation, and conditions that are built to be
// hard for random inputs. Every branch in it is feasible.
package search

// Triangle classifies three sides, by way of a code that hides the equalities from the branches that use it.
func Triangle(a, b, c int) string {
	if a <= 0 || b <= 0 || c <= 0 {
		return "invalid"
	}
	equal := 0
	if a == b {
		equal++
	}
	if a == c {
		equal += 2
	}
	if b == c {
		equal += 3
	}
	if equal == 0 {
		if a+b <= c || b+c <= a || a+c <= b {
			return "invalid"
		}
		return "scalene"
	}
	switch {
	case equal > 3:
		return "equilateral"
	case equal == 1 && a+b > c, equal == 2 && a+c > b, equal == 3 && b+c > a:
		return "isosceles"
	}
	return "invalid"
}

// RightTriangle classifies the largest angle of a triangle whose sides are at least 100.
func RightTriangle(a, b, c float64) string {
	if a < 100 || b < a || c < b || c > 1e6 || a+b <= c {
		return "invalid"
	}
	switch d := a*a + b*b - c*c; {
	case d > 1e-3:
		return "acute"
	case d < -1e-3:
		return "obtuse"
	}
	return "right"
}

// NextDate returns the day after a date of the Gregorian calendar, or zeros.
func NextDate(year, month, day int) (int, int, int) {
	if year < 1583 || year > 9999 || month < 1 || month > 12 || day < 1 {
		return 0, 0, 0
	}
	last := 31
	switch month {
	case 4, 6, 9, 11:
		last = 30
	case 2:
		if last = 28; year%4 == 0 && (year%100 != 0 || year%400 == 0) {
			last = 29
		}
	}
	switch {
	case day > last:
		return 0, 0, 0
	case day < last:
		return year, month, day + 1
	case month < 12:
		return year, month + 1, 1
	}
	return year + 1, 1, 1
}

// Weekday returns the day of the week, with 0 for Saturday, across Britain's
// change of calendar in 1752. It returns -1 for a day that never was.
func Weekday(year, month, day int) int {
	if year < 1 || year > 9999 || month < 1 || month > 12 || day < 1 || day > 31 {
		return -1
	}
	gregorian := year > 1752
	if year == 1752 && month >= 9 {
		if month == 9 && day > 2 && day < 14 {
			return -1
		}
		gregorian = month > 9 || day >= 14
	}
	if month < 3 {
		year, month = year-1, month+12
	}
	n := day + 13*(month+1)/5 + year + year/4
	if gregorian {
		return (n - year/100 + year/400) % 7
	}
	return (n + 5) % 7
}

// Remainder returns a%b by repeated subtraction, or 0 if b is 0.
func Remainder(a, b int16) int {
	r, d := int(a), int(b)
	switch {
	case a == 0 || b == 0:
		return 0
	case a > 0 && b > 0:
		for r >= d {
			r -= d
		}
	case a > 0:
		for r >= -d {
			r += d
		}
	case b > 0:
		for r <= -d {
			r += d
		}
	default:
		for r <= d {
			r -= d
		}
	}
	return r
}

// Roots counts the real roots of ax²+bx+c, with -1 for infinitely many.
func Roots(a, b, c float64) int {
	if a == 0 {
		switch {
		case b != 0:
			return 1
		case c != 0:
			return 0
		}
		return -1
	}
	switch d := b*b - 4*a*c; {
	case d < 0:
		return 0
	case d == 0 && c != 0:
		return 1
	}
	return 2
}

// Search returns the place of x in a sorted slice, or -1.
func Search(xs []int, x int) int {
	for lo, hi := 0, len(xs)-1; lo <= hi; {
		switch mid := (lo + hi) / 2; {
		case xs[mid] == x:
			return mid
		case xs[mid] < x:
			lo = mid + 1
		default:
			hi = mid - 1
		}
	}
	return -1
}
