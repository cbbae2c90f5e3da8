package signal

import (
	"math"
	"math/cmplx"
)

// DFT returns the discrete Fourier transform.
func DFT(x []float64) []complex128 {
	out := make([]complex128, len(x))
	for k := range out {
		for t, v := range x {
			out[k] += cmplx.Rect(v, -2*math.Pi*float64(k*t%len(x))/float64(len(x)))
		}
	}
	return out
}

// Periodogram returns the power at each frequency.
func Periodogram(x []float64) (power []float64) {
	for _, c := range DFT(x) {
		power = append(power, (real(c)*real(c)+imag(c)*imag(c))/float64(len(x)))
	}
	return power
}

// Haar returns the means and half-differences of successive pairs.
func Haar(x []float64) (coarse, detail []float64) {
	for ; len(x) > 1; x = x[2:] {
		coarse = append(coarse, (x[0]+x[1])/2)
		detail = append(detail, (x[0]-x[1])/2)
	}
	return coarse, detail
}

// A Poly is a polynomial, constant term first.
type Poly []float64

// Derivative returns the derivative.
func (p Poly) Derivative() Poly {
	d := make(Poly, max(len(p)-1, 0))
	for i := range d {
		d[i] = float64(i+1) * p[i+1]
	}
	return d
}

// Area returns the integral from 0 to 1.
func (p Poly) Area() (area float64) {
	for i, c := range p {
		area += c / float64(i+1)
	}
	return area
}

// FromRoots returns the monic polynomial with the given roots.
func FromRoots(roots []float64) Poly {
	if len(roots) == 0 {
		return Poly{1}
	}
	return Convolve(FromRoots(roots[1:]), []float64{-roots[0], 1})
}
