// Package geom holds corpus functions on points, vectors and shapes, as small
// structs and fixed arrays. A degenerate shape gives NaN, an infinity or a panic.
package geom

import "math"

// A Point is a place or a displacement in the plane.
type Point struct{ X, Y float64 }

// Sub returns the displacement from q to p.
func (p Point) Sub(q Point) Point { return Point{p.X - q.X, p.Y - q.Y} }

// Dist returns the distance to q.
func (p Point) Dist(q Point) float64 { return math.Hypot(p.X-q.X, p.Y-q.Y) }

// Cross returns the signed area of the parallelogram on p and q.
func (p Point) Cross(q Point) float64 { return p.X*q.Y - p.Y*q.X }

// Angle returns the direction in radians.
func (p Point) Angle() float64 { return math.Atan2(p.Y, p.X) }

// Rotate returns p turned about the origin.
func (p Point) Rotate(angle float64) Point {
	sin, cos := math.Sincos(angle)
	return Point{p.X*cos - p.Y*sin, p.X*sin + p.Y*cos}
}

// Invert returns the image of p in the unit circle.
func (p Point) Invert() Point {
	r := p.X*p.X + p.Y*p.Y
	return Point{p.X / r, p.Y / r}
}

// Slope returns the gradient of the line through a and b.
func Slope(a, b Point) float64 { return (b.Y - a.Y) / (b.X - a.X) }

// Clockwise reports whether the way from a through b to c turns right.
func Clockwise(a, b, c Point) bool { return b.Sub(a).Cross(c.Sub(a)) < 0 }

// SegmentDist returns the distance from p to the segment ab.
func SegmentDist(p, a, b Point) float64 {
	d, e := b.Sub(a), p.Sub(a)
	along, length := d.X*e.X+d.Y*e.Y, a.Dist(b)
	switch {
	case along <= 0:
		return p.Dist(a)
	case along >= length*length:
		return p.Dist(b)
	}
	return math.Abs(d.Cross(e)) / length
}
