package plot

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// A scale places numbers along an axis.
type scale struct {
	log      bool
	lo, hi   float64 // logarithms, if log is set
	from, to float64 // their pixels
}

// newScale returns the scale that just holds some numbers.
func newScale(a Axis, from, to float64, lists ...[]float64) scale {
	s := scale{log: a.Log, from: from, to: to}
	if all := slices.DeleteFunc(slices.Concat(lists...), func(v float64) bool { return !drawable(v) }); len(all) > 0 {
		s.lo, s.hi = s.place(slices.Min(all)), s.place(slices.Max(all))
	}
	// Labels could not tell closer numbers apart.
	if size := max(math.Abs(s.lo), math.Abs(s.hi), 1e-290); s.hi-s.lo < 1e-4*size {
		if size < 1e-280 {
			size = 10
		}
		s.lo, s.hi = s.lo-size/10, s.hi+size/10
	}
	return s
}

func (s scale) place(v float64) float64 {
	if s.log {
		return math.Log(v) / math.Ln10
	}
	return v
}

func (s scale) pixel(v float64) float64 { return s.pixelAt(s.place(v)) }

func (s scale) pixelAt(place float64) float64 { return s.from + (place-s.lo)/(s.hi-s.lo)*(s.to-s.from) }

type tick struct {
	pixel float64
	label string
}

const mostTicks = 7

// ticks returns the multiples of the least round step that leaves no more than mostTicks.
func (s scale) ticks() []tick {
	least := (s.hi - s.lo) / (mostTicks - 1)
	unit := math.Pow10(int(math.Floor(math.Log10(least))))
	steps := []float64{unit, 2 * unit, 5 * unit, 10 * unit}
	step := steps[max(0, slices.IndexFunc(steps, func(step float64) bool { return step >= least*(1-1e-9) }))]
	if s.log {
		step = max(step, 1)
	}
	var ticks []tick
	for n := math.Ceil(s.lo/step - 1e-9); n <= s.hi/step+1e-9; n++ {
		label := number(n * step)
		if s.log {
			label = number(math.Pow10(int(n * step)))
		}
		ticks = append(ticks, tick{s.pixelAt(n * step), label})
	}
	return ticks
}

// number writes a round number as briefly as Go would read it.
func number(v float64) string {
	if size := math.Abs(v); v == 0 {
		return "0"
	} else if 1e-3 <= size && size < 1e5 {
		return fmt.Sprintf("%.6g", v)
	}
	digits, exponent, _ := strings.Cut(fmt.Sprintf("%.5e", v), "e")
	power, _ := strconv.Atoi(exponent)
	return fmt.Sprintf("%se%d", strings.TrimSuffix(strings.TrimRight(digits, "0"), "."), power)
}
