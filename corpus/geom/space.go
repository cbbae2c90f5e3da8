package geom

import "math"

// A Vec3 is a vector in space.
type Vec3 [3]float64

// Dot returns the inner product.
func (u Vec3) Dot(v Vec3) float64 { return u[0]*v[0] + u[1]*v[1] + u[2]*v[2] }

// Cross returns the vector product.
func (u Vec3) Cross(v Vec3) Vec3 {
	return Vec3{u[1]*v[2] - u[2]*v[1], u[2]*v[0] - u[0]*v[2], u[0]*v[1] - u[1]*v[0]}
}

// Len returns the length.
func (u Vec3) Len() float64 { return math.Sqrt(u.Dot(u)) }

// Normalize scales u to length 1 in place, unless it is zero.
func (u *Vec3) Normalize() {
	if n := u.Len(); n > 0 {
		u[0], u[1], u[2] = u[0]/n, u[1]/n, u[2]/n
	}
}

// Angle returns the angle to v in radians.
func (u Vec3) Angle(v Vec3) float64 { return math.Atan2(u.Cross(v).Len(), u.Dot(v)) }

// Reflect returns u mirrored in the plane with the given normal.
func (u Vec3) Reflect(normal Vec3) Vec3 {
	k := 2 * u.Dot(normal) / normal.Dot(normal)
	for i, n := range normal {
		u[i] -= k * n
	}
	return u
}

// Tetrahedron returns the volume between the origin and three corners.
func Tetrahedron(a, b, c Vec3) float64 { return math.Abs(a.Dot(b.Cross(c))) / 6 }

// A Box is a cuboid.
type Box struct{ Width, Height, Depth float32 }

// Surface returns the area of the six faces.
func (b Box) Surface() float32 { return 2 * (b.Width*b.Height + b.Height*b.Depth + b.Depth*b.Width) }

// Aspect returns the width over the height.
func (b Box) Aspect() float32 { return b.Width / b.Height }
