package fixtures

func Scatter(x vec) float64 { return dot(centred(x), centred(x)) }

func ScatterInOnePass(x vec) float64 { return dot(x, x) - square(sum(x))/count(x) } // want "large-shift"

// Ceiling moves with the data, so what it loses is small beside its result.
func Ceiling(x vec) float64 { // want "large-shift"
	return sum(x)/count(x) + dot(x, x)/count(x) - square(sum(x)/count(x))
}

func StableCeiling(x vec) float64 { return sum(x)/count(x) + Scatter(x)/count(x) }

//metamorph:ignore digits
func Gap(a, b float64) float64 { return a*a - 2*a*b + b*b } // held "a few numbers"

// RoughScatter estimates the scatter.
//
//metamorph:ignore digits
func RoughScatter(x vec) float64 { return dot(x, x) - square(sum(x))/count(x) } // held "approximates"
