package law_test

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/metamorph-go/metamorph/internal/law"
)

func sum[T float32 | float64](xs []T) (total T) {
	for _, x := range xs {
		total += x
	}
	return total
}

func mean(xs []float64) float64 { return sum(xs) / float64(len(xs)) }

func covariance(xs, ys []float64) (c float64) {
	for i := range xs {
		c += (xs[i] - mean(xs)) * (ys[i] - mean(ys))
	}
	return c / float64(len(xs)-1)
}

func variance(xs []float64) float64 { return covariance(xs, xs) }

func correlation(xs, ys []float64) float64 {
	return covariance(xs, ys) / math.Sqrt(variance(xs)*variance(ys))
}

func naiveVariance(xs []float64) (squares float64) {
	for _, x := range xs {
		squares += x * x
	}
	return squares/float64(len(xs)) - mean(xs)*mean(xs)
}

// ofVectors describes a function of equally long vectors.
func ofVectors(fn law.Func, kind law.Kind, names ...string) *law.Subject {
	s := &law.Subject{Name: "f", Func: fn, Lengths: []int{70}}
	for _, name := range names {
		s.Params = append(s.Params, law.Param{Name: name, Kind: kind, Rows: law.N})
	}
	return s
}

func ExampleSubject_Check() {
	s := law.Subject{Name: "variance", Func: variance, Params: []law.Param{{Name: "xs", Rows: law.N}}}
	for _, r := range []*law.Relation{law.Scale, law.Shift} {
		v := s.Check(law.Law{Relation: r})
		fmt.Printf("%s: %v\n", v.Status, v.Law)
	}
	// Output:
	// holds: when the data is multiplied by k, the output is multiplied by k^2
	// holds: when c is added to the data, the output is unchanged
}

func TestVerdicts(t *testing.T) {
	first := func(xs []float64) float64 { return xs[0] }
	firstFails := func(xs []float64) (float64, error) {
		if len(xs) > 0 && xs[0] == 0 {
			return 0, errors.New("a leading zero")
		}
		return sum(xs), nil
	}
	for _, test := range []struct {
		name     string
		subject  *law.Subject
		relation *law.Relation
		want     law.Status
	}{
		{"variance is additive", ofVectors(variance, law.Float64, "xs"), law.AddScalar, law.Holds},
		{"variance is multiplicative", ofVectors(variance, law.Float64, "xs"), law.MultiplyScalar, law.Holds},
		{"variance is not monotone", ofVectors(variance, law.Float64, "xs"), law.AddSubset, law.Violated},
		{"correlation is permutative", ofVectors(correlation, law.Float64, "xs", "ys"), law.PermuteElements, law.Holds},
		{"correlation is not multiplicative", ofVectors(correlation, law.Float64, "xs", "ys"), law.MultiplyScalar, law.Violated},
		{"two passes are stable", ofVectors(variance, law.Float64, "xs"), law.LargeShift, law.Holds},
		{"one pass cancels", ofVectors(naiveVariance, law.Float64, "xs"), law.LargeShift, law.Violated},
		{"cancellation is not a lack of symmetry", ofVectors(naiveVariance, law.Float64, "xs"), law.PermuteElements, law.Holds},
		{"order matters", ofVectors(first, law.Float64, "xs"), law.PermuteElements, law.Violated},
		{"an error on one side", ofVectors(firstFails, law.Float64, "xs"), law.PermuteElements, law.Violated},
		{"a vector has no rows", ofVectors(mean, law.Float64, "xs"), law.PermuteRows, law.Undecided},
		{"nothing is accepted", ofVectors(func([]float64) float64 { panic("no") }, law.Float64, "xs"), law.Scale, law.Undecided},
	} {
		if v := test.subject.Check(law.Law{Relation: test.relation}); v.Status != test.want {
			t.Errorf("%s: %s is %s, want %s\n%v", test.name, test.relation.Name, v.Status, test.want, v.Counterexample)
		}
	}
}

func TestRoundingIsNeverAViolation(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := rapid.SampledFrom([]func() *law.Subject{
			func() *law.Subject { return ofVectors(sum[float32], law.Float32, "xs") },
			func() *law.Subject { return ofVectors(naiveVariance, law.Float64, "xs") },
			func() *law.Subject { return ofVectors(correlation, law.Float64, "xs", "ys") },
		}).Draw(t, "subject")()
		s.Seed = rapid.Uint64().Draw(t, "seed")
		for _, r := range []*law.Relation{law.PermuteElements, law.Shift, law.Scale, law.Negate, law.Repeat} {
			s.Assert(t, r)
		}
	})
}

func TestAConstantOutputIsVacuous(t *testing.T) {
	s := ofVectors(func([]float64) float64 { return 7 }, law.Float64, "xs")
	if v := s.Check(law.Law{Relation: law.Shift}); v.Status != law.Holds || !v.Vacuous {
		t.Errorf("status %s, vacuous %t; want it to hold vacuously", v.Status, v.Vacuous)
	}
}

func TestAnInputThatIsLevelAlreadyKeepsTheAmountWhole(t *testing.T) {
	for seed := range uint64(100) {
		s := ofVectors(func(xs []float64) float64 { return math.Round(xs[0]) }, law.Float64, "xs")
		s.Seed, s.Params[0].Rows = seed, 2
		if v := s.Check(law.Law{Relation: law.Level}); v.Status != law.Holds {
			t.Fatalf("seed %d: %s\n%v", seed, v.Status, v.Counterexample)
		}
	}
}

func TestShrinkFindsTheShortestInput(t *testing.T) {
	s := ofVectors(func(xs []float64) float64 { return sum(xs[:min(len(xs), 40)]) }, law.Float64, "xs")
	v := s.Check(law.Law{Relation: law.Shift})
	if v.Status != law.Violated || v.Counterexample.Class != law.Long {
		t.Fatalf("got %+v, want a violation on long inputs", v)
	}
	if got := s.Shrink(v, 400).Runs[0].Args[0].Nums; !slices.Equal(got, slices.Repeat([]float64{1}, 41)) {
		t.Errorf("shrunk to %v, want 41 ones", got)
	}
}

func TestAnOverflowIsBlamedOnTheExtremeCall(t *testing.T) {
	norm := func(xs []float64) float64 { return math.Sqrt(naiveVariance(xs) + mean(xs)*mean(xs)) }
	for _, r := range []*law.Relation{law.HugeScale, law.TinyScale} {
		s := ofVectors(norm, law.Float64, "xs")
		v := s.Check(law.Law{Relation: r, Forms: []law.Form{law.Scaled.By(1)}})
		if v.Status != law.Violated {
			t.Fatalf("%s is %s", r.Name, v.Status)
		}
		c := s.Shrink(v, 100)
		ordinary, k := c.Runs[0].Args[0].Nums, c.Runs[1].Args[0].Nums[0]/c.Runs[0].Args[0].Nums[0]
		if want := k * norm(ordinary); math.Abs(ordinary[0]) > 100 || want == 0 || math.IsInf(want, 0) || c.Want.Nums[0] != want {
			t.Errorf("%s should want %g:\n%v", r.Name, want, c)
		}
	}
}

func TestAConstantOfOneIsNotWritten(t *testing.T) {
	for want, form := range map[string]law.Form{
		"is multiplied by k": law.Scaled.By(1), "is multiplied by k^12": law.Scaled.By(12),
		"moves by c": law.Shifted.By(1), "moves by 0.1·c": law.Shifted.By(0.1), "moves by log k": law.LogShifted.By(1),
	} {
		if got := form.String(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

type recorder struct{ message string }

func (*recorder) Helper()                             {}
func (r *recorder) Fatalf(format string, args ...any) { r.message = fmt.Sprintf(format, args...) }

func TestAssertFailsWhenNothingIsAccepted(t *testing.T) {
	var r recorder
	ofVectors(func([]float64) float64 { panic("never") }, law.Float64, "xs").Assert(&r, law.Scale)
	if !strings.Contains(r.message, "too few inputs") || !strings.Contains(r.message, "panic: never") {
		t.Errorf("the failure is %q", r.message)
	}
}

func TestUsuallyForgivesOnlyARareInput(t *testing.T) {
	failures := func(share float64, usually bool) (n int) {
		for seed := range uint64(200) {
			s := ofVectors(func(xs []float64) float64 {
				if _, fraction := math.Modf(math.Abs(sum(xs)) * 1000); fraction > 0.5 && fraction < 0.5+share {
					return -1
				}
				return math.Abs(sum(xs))
			}, law.Float64, "xs")
			if s.Seed = seed; usually {
				s = s.Usually()
			}
			var r recorder
			if s.Assert(&r, law.Bounds, law.NotNegative); r.message != "" {
				n++
			}
		}
		return n
	}
	if strict, lenient := failures(0.0005, false), failures(0.0005, true); strict == 0 || lenient > 0 {
		t.Errorf("a rare input failed %d strict assertions and %d lenient ones; want some and none", strict, lenient)
	}
	if n := failures(0.2, true); n != 200 {
		t.Errorf("a common input failed %d of 200 lenient assertions", n)
	}
}
