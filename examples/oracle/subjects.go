package oracle

import "math"

// Employment is how an applicant earns a living.
type Employment int

// The kinds of employment.
const (
	Salaried Employment = iota
	SelfEmployed
	Unemployed
)

// Credit decides an application for credit: "approve", "review" or "refuse".
//
//metamorph:requires age >= 16 && age <= 80 && score >= 300 && score <= 850
//metamorph:requires income >= 15000 && income <= 200000 && debt >= 0 && debt <= 60000
func Credit(age, score int, income, debt float64, employment Employment, homeowner bool) string {
	if age < 18 || score < 450 || debt/income > 0.6 {
		return "refuse"
	}
	if employment == Unemployed {
		if homeowner && score >= 650 {
			return "review"
		}
		return "refuse"
	}
	if score >= 700 {
		return "approve"
	}
	if income > 80000 && (homeowner || employment == Salaried) {
		return "approve"
	}
	return "review"
}

// Region is where a car is kept.
type Region int

// The regions.
const (
	Rural Region = iota
	Suburb
	City
)

// Premium returns the yearly premium for insuring a car, rounded to cents.
//
//metamorph:requires age >= 18 && age <= 85 && claims >= 0 && claims <= 4
//metamorph:requires value >= 2000 && value <= 80000 && mileage >= 1000 && mileage <= 40000
func Premium(age, claims int, value, mileage float64, region Region, garaged bool) float64 {
	premium := 250 + 0.02*value
	if age < 25 {
		premium *= 1.6
	} else if age >= 70 {
		premium *= 1.3
	}
	premium *= 1 + 0.2*float64(claims)
	switch region {
	case City:
		premium *= 1.35
	case Suburb:
		premium *= 1.1
	}
	if mileage > 20000 {
		premium += 120
	}
	if garaged {
		premium -= 60
	}
	return math.Round(premium*100) / 100
}

// Friedman is a smooth synthetic function of four inputs, in the style of
// those on which Jerome Friedman tested regression methods.
//
//metamorph:requires a >= 0 && a <= 1 && b >= 0 && b <= 1 && c >= 0 && c <= 1 && d >= 0 && d <= 1
func Friedman(a, b, c, d float64) float64 {
	wave := 10 * math.Sin(math.Pi*a*b)
	bowl := 20 * (c - 0.5) * (c - 0.5)
	return wave + bowl + 5*math.Exp(d)
}

// Call returns the Black–Scholes price of a European call option.
//
//metamorph:requires spot >= 70 && spot <= 130 && strike >= 70 && strike <= 130 && years >= 0.25 && years <= 2
//metamorph:requires rate >= 0 && rate <= 0.08 && volatility >= 0.15 && volatility <= 0.6
func Call(spot, strike, years, rate, volatility float64) float64 {
	spread := volatility * math.Sqrt(years)
	discounted := strike * math.Exp(-rate*years)
	d1 := math.Log(spot/discounted)/spread + spread/2
	d2 := d1 - spread
	return (spot*math.Erfc(-d1/math.Sqrt2) - discounted*math.Erfc(-d2/math.Sqrt2)) / 2
}
