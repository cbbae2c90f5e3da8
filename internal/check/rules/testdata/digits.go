package fixtures

import "math"

func Accrued(rate float64) float64 { return math.Expm1(rate) }

func AccruedByExp(rate float64) float64 { return math.Exp(rate) - 1 } // want "loses 1. of its 16 digits in the subtraction at digits.go:7"

// Swell approximates the growth over one period.
func Swell(rate float64) float64 { return math.Exp2(rate) - 1 } // held "not exact"

func EaseOut(t float64) float64 { return 1 - (1-t)*(1-t) } // held "fixed scale"

// Slant must be given an altitude that is greater than 10 degrees.
func Slant(altitude float64) float64 { return math.Tan(math.Pi/2 - altitude) } // held "rules out such a value"

// SlantAnywhere is valid when the altitude is greater than 0.
func SlantAnywhere(altitude float64) float64 { return 2 * math.Tan(math.Pi/2-altitude) } // want "loses"
