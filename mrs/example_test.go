package mrs_test

import (
	"fmt"
	"math"
	"slices"

	"github.com/metamorph-go/metamorph/mrs"
)

// t stands in for a *testing.T, and prints each failure.
var t printer

type printer struct{}

func (printer) Helper()                           {}
func (printer) Fatalf(format string, args ...any) { fmt.Printf(format+"\n", args...) }

func Mean(xs []float64) (mean float64) {
	for _, x := range xs {
		mean += x
	}
	return mean / float64(len(xs))
}

func Variance(xs []float64) (v float64) {
	mean := Mean(xs)
	for _, x := range xs {
		v += (x - mean) * (x - mean)
	}
	return v / float64(len(xs))
}

// Max is wrong, since it starts from zero.
func Max(xs []float64) (greatest float64) {
	for _, x := range xs {
		greatest = max(greatest, x)
	}
	return greatest
}

func Dot(xs, ys []float64) (sum float64) {
	for i := range xs {
		sum += xs[i] * ys[i]
	}
	return sum
}

func Quantile(xs []float64, q float64) float64 {
	return slices.Sorted(slices.Values(xs))[int(q*float64(len(xs)))]
}

func ExampleFor() {
	mrs.For(Variance).Assert(t, mrs.Scale, mrs.Scaled.By(2))
	mrs.For(Max).Assert(t, mrs.Shift, mrs.Shifted.By(1))
	// Output:
	// Max (METAMORPH_SEED=0): when c is added to the data, the output moves by c, but:
	// 	Max([-1]) → 0
	// 	Max([-2]) → 0
	// 	want -1
}

func ExampleSubject() {
	quantile := mrs.Subject{Name: "Quantile", Func: Quantile, Params: []mrs.Param{
		{Name: "xs", Rows: mrs.N},
		{Name: "q", Role: mrs.Option, Range: mrs.Fraction},
	}}
	fmt.Println(quantile.Check(mrs.Law{Relation: mrs.Shift}).Law)
	// Output: when c is added to the data, the output moves by c
}

func ExampleSubject_Check() {
	for _, r := range []*mrs.Relation{mrs.Scale, mrs.Shift} {
		v := mrs.For(Variance).Check(mrs.Law{Relation: r})
		fmt.Printf("%s: %v\n", v.Status, v.Law)
	}
	// Output:
	// holds: when the data is multiplied by k, the output is multiplied by k^2
	// holds: when c is added to the data, the output is unchanged
}

func ExampleSubject_AssertOn() {
	dot := mrs.For(Dot, "xs", "ys")
	dot.AssertOn(t, "ys", mrs.Scale, mrs.Scaled.By(1))
	dot.AssertOn(t, "yz", mrs.Scale, mrs.Scaled.By(1))
	// Output: Dot: there is no argument "yz"; the arguments are ["xs" "ys"]
}

func ExampleSubject_AssertWith() {
	mrs.For(math.Sinh).AssertWith(t, mrs.For(math.Asinh), mrs.Inverse)
	mrs.For(math.Abs).AssertWith(t, mrs.For(math.Abs), mrs.Inverse)
	// Output:
	// Abs (METAMORPH_SEED=0): when Abs is applied to the output, the output is the data again, but:
	// 	Abs(-1) → 1
	// 	Abs(1) → 1
	// 	want -1
}

func ExampleSubject_Given() {
	pow := mrs.For(math.Pow, "x", "y")
	fmt.Println(pow.Given("y", 3).Check(mrs.Law{Relation: mrs.Scale}).Law)
	// Output: when the data is multiplied by k, the output is multiplied by k^3
}

func ExampleCatalogue() {
	fmt.Println(mrs.For(Mean).Check(mrs.Law{Relation: mrs.Catalogue()["bounds"]}).Law)
	// Output: when the function is called, the output lies between the least and the greatest of the data
}

func ExampleNewRelation() {
	affine := mrs.NewRelation("x becomes a·x+b", func(xs []float64, a, b float64) []float64 {
		for i := range xs {
			xs[i] = a*xs[i] + b
		}
		return xs
	})
	mrs.For(Variance).Assert(t, affine, mrs.Becomes("is multiplied by a²", func(v, a float64) float64 { return a * a * v }))
	mrs.For(Max).Assert(t, affine, mrs.Becomes("becomes a·y+b", func(y, a, b float64) float64 { return a*y + b }))
	// Output:
	// Max (METAMORPH_SEED=0): when x becomes a·x+b, the output becomes a·y+b, but:
	// 	the change is given 1, 1
	// 	Max([-1]) → 0
	// 	Max([0]) → 0
	// 	want 1
}

func ExampleSatisfies() {
	padded := mrs.NewRelation("the mean is appended", func(xs []float64) []float64 { return append(xs, Mean(xs)) })
	shrinks := mrs.Satisfies("does not grow", func(before, after float64) bool { return after <= before+1e-9 })
	fmt.Println(mrs.For(Variance).Check(mrs.Law{Relation: padded, Forms: []mrs.Form{shrinks}}).Status)
	// Output: holds
}
