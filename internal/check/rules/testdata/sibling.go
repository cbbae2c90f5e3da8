package fixtures

import "math"

// Fast and slow.
func Descents(xs []float64) int { // want "disagrees with DescentsNaive.*plainer"
	n := 0
	for i := 1; i < len(xs); i++ {
		if xs[i] <= xs[i-1] {
			n++
		}
	}
	return n
}

func DescentsNaive(xs []float64) int {
	if len(xs) < 2 {
		return 0
	}
	if xs[1] < xs[0] {
		return 1 + DescentsNaive(xs[1:])
	}
	return DescentsNaive(xs[1:])
}

func Bump(x float64) float64     { return 1 / (1 + x*x) }    // held "approximation"
func BumpFast(x float64) float64 { return 1.01 / (1 + x*x) } // held "approximation"

// Two precisions.
func Ramp64(x, knee float64) float64 { return max(x-knee, 0) * knee }
func Taper32(x, k float32) float32   { return x/(k*k+1) - k } // want "disagrees with Taper64"
func Taper64(x, k float64) float64   { return x/(k*k+1) + k }
func Ramp32(x, knee float32) float32 { return max(x-knee, 0) * knee }

// Two dimensions.
type (
	Dot2 struct{ X, Y float64 }
	Dot3 struct{ X, Y, Z float64 }
)

func (p Dot2) Drift(q Dot2) Dot2 { return Dot2{p.X + q.X/3, p.Y + q.Y/3} }
func (p Dot3) Drift(q Dot3) Dot3 { return Dot3{p.X + q.X/3, p.Y + q.Y/3, p.Z - q.Z/3} } // want "only Dot2.Drift treats all coordinates alike"

// A height may stay as it is.
func (p Dot2) Spread(k float64) Dot2 { return Dot2{p.X * (k + 1), p.Y * (k + 1)} }
func (p Dot3) Spread(k float64) Dot3 { return Dot3{p.X * (k + 1), p.Y * (k + 1), p.Z} } // held "last coordinate"

// In place and copying.
func (p *Dot3) Soften()       { *p = Dot3{p.X/7 + 2, p.Y/7 + 2, p.Z/7 + 2} }
func (p Dot3) Softened() Dot3 { return Dot3{p.X/7 + 2, p.X/7 + 2, p.Z/7 + 2} } // want "in place and not.*only Dot3.Soften"

// A method and its function.
func Pull(p, q Dot2) float64       { return p.X*q.X*q.X + p.Y*q.Y*q.Y }
func (p Dot2) Pull(q Dot2) float64 { return p.X*q.X*q.X + p.Y*p.Y*q.Y } // want "a method and its function"

// A number and its square.
func Stretch(a, b float64) float64        { return math.Sqrt(a*a + 2*b*b) }
func StretchSquared(a, b float64) float64 { return a*a + 3*b*b } // want "a number and its square"

// One and many.
func Flatten(x float64) float64 { return x / (1 + math.Abs(x)) }
func FlattenAll(xs []float64) []float64 { // want "of one element and of many"
	ys := make([]float64, len(xs))
	for i := 1; i < len(xs); i++ {
		ys[i] = Flatten(xs[i])
	}
	return ys
}

// There and back.
func CubitsToPalms(x float64) float64 { return x * 6 } // want "PalmsToCubits do not undo each other"
func PalmsToCubits(x float64) float64 { return x / 21 }

func PacesToEll(x float64) float64 { return x * 1.852 }
func EllToPaces(x float64) float64 { return x * 0.54 }

func PolarToPlane(r, angle float64) (x, y float64) { return r * math.Cos(angle), r * math.Sin(angle) }
func PlaneToPolar(x, y float64) (r, angle float64) { return math.Hypot(x, y), math.Atan2(y, x) }

// Smear stores in dst each of xs with half of the one before it.
func Smear(dst, xs []float64) []float64 { // want "if dst has been used"
	if len(dst) == 0 {
		dst = make([]float64, len(xs)+1)
	}
	for i, x := range xs[:min(len(xs), len(dst)-1)] {
		dst[i] += x
		dst[i+1] += x / 2
	}
	return dst
}

// Deposit adds half of each of xs to dst, which it makes if that is nil.
func Deposit(dst, xs []float64) []float64 {
	if dst == nil {
		dst = make([]float64, len(xs))
	}
	for i, x := range xs {
		dst[i] += x / 2
	}
	return dst
}

// Lag sets dst to src a step later. They may be the same slice.
func Lag(dst, src []float64) { // want "if dst is src itself"
	for i := range dst {
		dst[i] = src[max(i-1, 0)]
	}
}

// LagApart is like Lag. They must not overlap.
func LagApart(dst, src []float64) {
	for i := range dst {
		dst[i] = src[max(i-1, 0)]
	}
}

func Halve(n int, x []float64, incX int) {
	for i := range n {
		x[i*incX] /= 2
	}
}

func Third(n int, x []float64, incX int) { // want "if incX is larger"
	for i := 0; i < n; i += incX {
		x[i] /= 3
	}
}

func Wiggle(xs []float64) (total float64) { // want "past the end of xs"
	xs = append(xs, 0)
	for i := range xs[1:] {
		total += float64(i+1) * math.Abs(xs[i+1]-xs[i])
	}
	return total
}

// The total of the squares is not the square of the total.
func TotalGap(a, b float64) float64        { return math.Abs(a-1) + math.Abs(b-2) }
func TotalGapSquared(a, b float64) float64 { return (a-1)*(a-1) + (b-2)*(b-2) } // held "meant to agree"

func Dim(x float64) float64     { return x * (x + 3) }    // held "guards against"
func DimSafe(x float64) float64 { return Dim(max(x, 0)) } // held "guards against"

// The series that takes a latitude back holds for the slight flattening of a planet.
type Globe struct{ Radius, Flattening float64 }

func (g Globe) Project(lat float64) float64 { return g.Radius * (lat + 9*g.Flattening*math.Sin(lat)) }
func (g Globe) Unproject(y float64) float64 { return y/g.Radius - 9*g.Flattening*math.Sin(y/g.Radius) }

// Lte is another comparison than LtInto, and no form of it.
func Lte(xs, ys []float64) []bool {
	below := make([]bool, len(xs))
	for i, x := range xs {
		below[i] = x <= ys[i]
	}
	return below
}

func LtInto(dst []bool, xs, ys []float64) []bool {
	for i, x := range xs {
		dst[i] = x < ys[i]
	}
	return dst
}

// These undo each other only if they are given a true sine and cosine.
func BodyToWorld(u, v, sinA, cosA float64) (x, y float64) { return u*cosA - v*sinA, u*sinA + v*cosA }
func WorldToBody(x, y, sinA, cosA float64) (u, v float64) { return x*cosA + y*sinA, y*cosA - x*sinA }

func HullToDock(u, v, sa, ca float64) (x, y float64) { return u*ca - v*sa, u*sa + v*ca } // want "do not undo"
func DockToHull(x, y, sa, ca float64) (u, v float64) { return x*ca + y*sa, y*ca + x*sa }

// A day before the first of a week comes back as one of the week before.
func WeekToSerial(week int, day float64) float64 { return float64(7*week) + day - 1 }

func SerialToWeek(serial float64) (week int, day float64) {
	whole := math.Floor(serial / 7)
	return int(whole), serial - 7*whole + 1
}
