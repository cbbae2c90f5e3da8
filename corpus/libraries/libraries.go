// Package libraries pins the libraries that the corpus learns from. It is a
// module of its own, so that metamorph does not depend on them.
package libraries

// The corpus is drawn from the packages imported here.
import (
	_ "github.com/go-gl/mathgl/mgl64"
	_ "github.com/montanaflynn/stats"
	_ "gonum.org/v1/gonum/dsp/window"
	_ "gonum.org/v1/gonum/floats"
	_ "gonum.org/v1/gonum/floats/scalar"
	_ "gonum.org/v1/gonum/integrate"
	_ "gonum.org/v1/gonum/mat"
	_ "gonum.org/v1/gonum/num/quat"
	_ "gonum.org/v1/gonum/spatial/r2"
	_ "gonum.org/v1/gonum/spatial/r3"
	_ "gonum.org/v1/gonum/stat"
	_ "gonum.org/v1/gonum/stat/distuv"
)
