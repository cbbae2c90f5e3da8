package fixtures

import "slices"

func Worst(returns vec) float64 { return sorted(returns)[0] }

func WorstDay(returns vec) float64 { slices.Sort(returns); return returns[0] } // want "changes returns"

func Coldest(temperatures vec) float64 { slices.Sort(temperatures); return temperatures[0] } // want "changes temperatures"

// ColdestNight has the fault of Coldest, which it calls, so that is one finding.
func ColdestNight(nights vec) float64 { return Coldest(nights) }

// Bottom is commutative.
func Bottom(x vec) float64 { slices.Sort(x); return x[0] } // want "changes x"

// Floor does not modify x.
func Floor(x vec) float64 { slices.Sort(x); return x[0] } // want "says that it does not change x"

// Base sorts x, and returns its first element.
func Base(x vec) float64 { slices.Sort(x); return x[0] } // held "says so"

func Foot(dst2 vec) float64 { slices.Sort(dst2); return dst2[0] } // held "destination"

// Drain halves every level, and returns how much was let out.
func Drain(levels vec) float64 { // held "says so"
	for i := range levels {
		levels[i] /= 2
	}
	return sum(levels)
}

// Spill computes half of every level, and returns their total.
func Spill(levels vec) float64 { // want "changes its input"
	for i := range levels {
		levels[i] /= 2
	}
	return sum(levels)
}

func Rating(x vec, normalize bool) float64 { // held "a flag asks"
	if normalize {
		x[0] /= 3
	}
	return sum(x)
}

func Grade(x vec, strict bool) float64 { // want "changes x"
	if strict {
		x[0] /= 3
	}
	return sum(x)
}

type Contacts struct {
	Depth  float64
	Points vec
}

func Touch(depth float64, points vec) Contacts { // held "a buffer"
	points[0] = depth / 3
	return Contacts{depth, points}
}

func Graze(depth float64, points vec) Contacts { // want "changes points"
	points[0] /= 3
	return Contacts{depth, points}
}

func Brush(depth float64, points vec) Contacts { slices.Sort(points); return Contacts{depth, points} } // want "changes points"
