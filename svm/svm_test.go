package svm_test

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/metamorph-go/metamorph/svm"
)

// clouds returns a Gaussian kernel on two overlapping clouds of points, some repeated.
func clouds(seed uint64, n int) ([][]float64, []svm.Example) {
	rng := rand.New(rand.NewPCG(seed, 0))
	points, examples := make([][2]float64, n), make([]svm.Example, n)
	for i := range n {
		examples[i] = svm.Example{Row: i, Positive: i%3 == 0}
		points[i] = [2]float64{rng.NormFloat64(), rng.NormFloat64()}
		if examples[i].Positive {
			points[i][0] += 1.5
		}
		if i%11 == 10 {
			points[i] = points[i-1]
		}
	}
	kernel := make([][]float64, n)
	for i, p := range points {
		for _, q := range points {
			d := math.Hypot(p[0]-q[0], p[1]-q[1])
			kernel[i] = append(kernel[i], math.Exp(-d*d))
		}
	}
	return kernel, examples
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// libsvm trains with svm-train, and reads the model that it writes.
func libsvm(t *testing.T, kernel [][]float64, examples []svm.Example, cost float64, w svm.Weights) *svm.Model {
	var data strings.Builder
	for _, e := range examples {
		fmt.Fprintf(&data, "%d 0:%d", map[bool]int{true: 1, false: -1}[e.Positive], e.Row+1)
		for j, k := range kernel[e.Row] {
			fmt.Fprintf(&data, " %d:%.17g", j+1, k)
		}
		data.WriteString("\n")
	}
	path := filepath.Join(t.TempDir(), "data")
	if err := os.WriteFile(path, []byte(data.String()), 0o600); err != nil {
		t.Fatal(err)
	}
	args := strings.Fields(fmt.Sprintf("-t 4 -e 1e-6 -c %v -w1 %v -w-1 %v", cost, w.Positive, w.Negative))
	if out, err := exec.Command("svm-train", append(args, path, path+".model")...).CombinedOutput(); err != nil {
		t.Fatalf("svm-train: %v\n%s", err, out)
	}
	m := new(svm.Model)
	for line := range strings.Lines(string(must(os.ReadFile(path + ".model")))) {
		switch f := strings.Fields(line); {
		case f[0] == "rho":
			m.Bias = -must(strconv.ParseFloat(f[1], 64))
		case len(f) == 2 && strings.HasPrefix(f[1], "0:"):
			m.Coef = append(m.Coef, must(strconv.ParseFloat(f[0], 64)))
			m.Support = append(m.Support, must(strconv.Atoi(f[1][2:]))-1)
		}
	}
	return m
}

func TestAgreesWithLIBSVM(t *testing.T) {
	if _, err := exec.LookPath("svm-train"); err != nil {
		t.Skip("LIBSVM is not installed")
	}
	for seed := range uint64(3) {
		kernel, examples := clouds(seed, 90)
		examples = examples[:60] // the other rows are unseen
		for _, w := range []svm.Weights{{Positive: 1, Negative: 1}, svm.Balanced(examples)} {
			problem := must(svm.NewProblem(kernel, examples, w))
			for _, cost := range []float64{0.1, 1, 10, 100, 1000, 3} {
				ours, theirs := must(problem.Fit(cost)), libsvm(t, kernel, examples, cost, w)
				for i, row := range kernel {
					if got, want := ours.Decision(row), theirs.Decision(row); math.Abs(got-want) > 0.02*max(1, math.Abs(want)) {
						t.Errorf("seed %d, weights %v, C %v, row %d: decision %v, LIBSVM's %v", seed, w, cost, i, got, want)
					}
				}
			}
		}
	}
}

func TestOptimalityConditions(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		kernel, examples := clouds(rapid.Uint64().Draw(t, "seed"), rapid.IntRange(2, 40).Draw(t, "n"))
		problem := must(svm.NewProblem(kernel, examples, svm.Weights{}))
		for _, cost := range rapid.SliceOfN(rapid.Float64Range(0.01, 100), 1, 3).Draw(t, "costs") {
			m := must(problem.Fit(cost))
			size, sum := make([]float64, len(kernel)), 0.0
			for i, row := range m.Support {
				size[row] = math.Abs(m.Coef[i])
				sum += m.Coef[i]
			}
			if math.Abs(sum) > 1e-9 {
				t.Fatalf("the coefficients sum to %v", sum)
			}
			for i, e := range examples {
				margin := m.Decision(kernel[i])
				if !e.Positive {
					margin = -margin
				}
				if size[i] > cost || size[i] < cost && margin < 0.998 || size[i] > 0 && margin > 1.002 {
					t.Fatalf("C %v: row %d has multiplier %v and margin %v", cost, i, size[i], margin)
				}
			}
		}
	})
}

func TestBadProblems(t *testing.T) {
	kernel, examples := clouds(1, 6)
	if _, err := svm.NewProblem(kernel, examples[1:3], svm.Weights{}); !errors.Is(err, svm.ErrOneClass) {
		t.Errorf("one class: %v", err)
	}
	if _, err := svm.NewProblem(kernel, examples, svm.Weights{Positive: -1}); err == nil {
		t.Error("a negative weight was accepted")
	}
	for _, bad := range []svm.Example{{Row: len(kernel)}, {Row: -1}, {Weight: -1}, {Weight: math.NaN()}} {
		if _, err := svm.NewProblem(kernel, append(examples, bad), svm.Weights{}); err == nil {
			t.Errorf("%+v was accepted", bad)
		}
	}
	if _, err := must(svm.NewProblem(kernel, examples, svm.Weights{})).Fit(math.NaN()); err == nil {
		t.Error("a cost of NaN was accepted")
	}
}

func TestSigmoid(t *testing.T) {
	rng, want := rand.New(rand.NewPCG(1, 2)), svm.Sigmoid{Slope: 2, Offset: -1}
	decisions, examples := make([]float64, 20000), make([]svm.Example, 20000)
	for i := range decisions {
		decisions[i] = rng.NormFloat64()
		examples[i].Positive = rng.Float64() < want.Probability(decisions[i])
	}
	if got := svm.FitSigmoid(decisions, examples); math.Hypot(got.Slope-want.Slope, got.Offset-want.Offset) > 0.1 {
		t.Errorf("fitted %v, want %v", got, want)
	}
	backwards := svm.FitSigmoid([]float64{1, -1}, []svm.Example{{Positive: false}, {Positive: true}})
	if p := backwards.Probability(5); p != 0.5 {
		t.Errorf("useless decisions give probability %v, want the share of positives", p)
	}
}

func Example() {
	kernel := [][]float64{{1, 0.8, 0.1}, {0.8, 1, 0.2}, {0.1, 0.2, 1}}
	examples := []svm.Example{{Row: 0, Positive: true}, {Row: 1, Positive: true}, {Row: 2}}
	problem, err := svm.NewProblem(kernel, examples, svm.Weights{})
	if err != nil {
		panic(err)
	}
	model, err := problem.Fit(10)
	if err != nil {
		panic(err)
	}
	fmt.Printf("%.1f\n", model.Decision([]float64{0.1, 0.1, 0.9}))
	// Output: -1.0
}

func TestWeightCountsLikeCopies(t *testing.T) {
	points := []float64{-2, -1, 0.5, -0.5, 1, 2}
	kernel := make([][]float64, len(points))
	var examples []svm.Example
	for i, x := range points {
		for _, y := range points {
			kernel[i] = append(kernel[i], x*y)
		}
		examples = append(examples, svm.Example{Row: i, Positive: i >= 3})
	}
	decide := func(examples []svm.Example) float64 {
		p, err := svm.NewProblem(kernel, examples, svm.Weights{})
		if err != nil {
			t.Fatal(err)
		}
		m, err := p.Fit(1)
		if err != nil {
			t.Fatal(err)
		}
		return m.Decision(kernel[2])
	}
	plain, copied := decide(examples), decide(append(examples[:6:6], examples[2], examples[2]))
	examples[2].Weight = 3
	if weighted := decide(examples); math.Abs(weighted-copied) > 0.01 || math.Abs(weighted-plain) < 0.1 {
		t.Errorf("decision %v with a weight of 3, %v with three copies, %v with neither", weighted, copied, plain)
	}
}
