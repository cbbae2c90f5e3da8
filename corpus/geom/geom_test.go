package geom

import (
	"math"
	"testing"

	"github.com/metamorph-go/metamorph/corpus/internal/known"
)

var o, p, q = Point{}, Point{4, 0}, Point{4, 3}
var triangle = Polygon{o, p, q}
var u, v = Vec3{1, 2, 2}, Vec3{0, 3, 4}

func TestPlane(t *testing.T) {
	known.Is(t, "0 3")(q.Sub(p))
	known.Is(t, "5")(q.Dist(o))
	known.Is(t, "12")(p.Cross(q))
	known.Is(t, "0.643501")(q.Angle())
	known.Is(t, "-3 4")(q.Rotate(math.Pi / 2))
	known.Is(t, "0.16 0.12")(q.Invert())
	known.Is(t, "0.75")(Slope(o, q))
	known.Is(t, "false true")(Clockwise(o, p, q), Clockwise(o, q, p))
	known.Is(t, "2.4 4")(SegmentDist(p, o, q), SegmentDist(o, p, q))
}

func TestPolygon(t *testing.T) {
	known.Is(t, "6")(triangle.Area())
	known.Is(t, "12")(triangle.Perimeter())
	known.Is(t, "0.523599")(triangle.Roundness())
	known.Is(t, "true false")(triangle.Contains(Point{3, 1}), triangle.Contains(Point{1, 2}))
	g := Polygon{o, p}
	g.Translate(q)
	known.Is(t, "4 3 8 3")(g)
	known.Is(t, "2.666667 1")(Centroid(triangle))
	known.Is(t, "0 0 4 3")(Bounds(triangle))
	known.Is(t, "5")(Diameter(triangle))
}

func TestSpace(t *testing.T) {
	known.Is(t, "14")(u.Dot(v))
	known.Is(t, "2 -4 3")(u.Cross(v))
	known.Is(t, "3")(u.Len())
	w := v
	w.Normalize()
	known.Is(t, "0 0.6 0.8")(w)
	known.Is(t, "0.367208")(u.Angle(v))
	known.Is(t, "1 -2 2")(u.Reflect(Vec3{0, 5, 0}))
	known.Is(t, "1")(Tetrahedron(Vec3{3, 0, 0}, u, v))
	known.Is(t, "22")(Box{1, 2, 3}.Surface())
	known.Is(t, "0.5")(Box{1, 2, 3}.Aspect())
}
