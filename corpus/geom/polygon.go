package geom

import "math"

// A Polygon is a closed chain of corners.
type Polygon []Point

// Area returns the area, positive when the corners run anticlockwise.
func (g Polygon) Area() float64 {
	var twice float64
	for i := 2; i < len(g); i++ {
		twice += g[i-1].Sub(g[0]).Cross(g[i].Sub(g[0]))
	}
	return twice / 2
}

// Perimeter returns the length of the boundary.
func (g Polygon) Perimeter() (length float64) {
	for i, p := range g {
		length += p.Dist(g[(i+1)%len(g)])
	}
	return length
}

// Roundness returns the area relative to that of a circle of the same perimeter.
func (g Polygon) Roundness() float64 {
	p := g.Perimeter()
	return 4 * math.Pi * math.Abs(g.Area()) / (p * p)
}

// Contains reports whether p is inside, by the even-odd rule.
func (g Polygon) Contains(p Point) (inside bool) {
	for i, a := range g {
		b := g[(i+1)%len(g)]
		if (a.Y > p.Y) != (b.Y > p.Y) && p.X < a.X+(p.Y-a.Y)*(b.X-a.X)/(b.Y-a.Y) {
			inside = !inside
		}
	}
	return inside
}

// Translate moves every corner in place.
func (g Polygon) Translate(by Point) {
	for i := range g {
		g[i].X += by.X
		g[i].Y += by.Y
	}
}

// Centroid returns the mean of the points.
func Centroid(points []Point) Point {
	var x, y float64
	for _, p := range points {
		x, y = x+p.X, y+p.Y
	}
	n := float64(len(points))
	return Point{x / n, y / n}
}

// Bounds returns the corners of the smallest upright box round the points.
func Bounds(points []Point) (lo, hi Point) {
	lo, hi = points[0], points[0]
	for _, p := range points[1:] {
		lo = Point{min(lo.X, p.X), min(lo.Y, p.Y)}
		hi = Point{max(hi.X, p.X), max(hi.Y, p.Y)}
	}
	return lo, hi
}

// Diameter returns the largest distance between two points.
func Diameter(points []Point) (d float64) {
	for i, p := range points {
		for _, q := range points[:i] {
			d = max(d, p.Dist(q))
		}
	}
	return d
}
