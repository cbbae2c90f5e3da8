package kernel_test

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"github.com/metamorph-go/metamorph/cfg"
	"github.com/metamorph-go/metamorph/kernel"
)

var operations = []cfg.Node{
	{Op: "load"}, {Op: "add", Family: "commute"}, {Op: "mul", Family: "commute"}, {Op: "if"},
	{Op: "commute"}, {Op: "store"}, {Op: "sub", Family: "inverse"}, {Op: "div", Family: "inverse"},
	{Op: "len"}, {Op: "call"}, {Op: "assign"}, {Op: "convert"},
}

var smallGraph = rapid.Custom(func(t *rapid.T) *cfg.Graph {
	g := &cfg.Graph{Nodes: rapid.SliceOfN(rapid.SampledFrom(operations[:5]), 0, 6).Draw(t, "nodes")}
	if len(g.Nodes) > 0 {
		node := rapid.IntRange(0, len(g.Nodes)-1)
		for range rapid.IntRange(0, 7).Draw(t, "edges") {
			g.Flow = append(g.Flow, cfg.Edge{From: node.Draw(t, "from"), To: node.Draw(t, "to")})
		}
	}
	return g
})

// programs returns n chains of random operations, with jumps from the given share of nodes.
func programs(n, minNodes, maxNodes int, ops []cfg.Node, jumps float64) []*cfg.Graph {
	return slices.Collect(eachProgram(n, minNodes, maxNodes, ops, jumps))
}

func eachProgram(n, minNodes, maxNodes int, ops []cfg.Node, jumps float64) iter.Seq[*cfg.Graph] {
	return func(yield func(*cfg.Graph) bool) {
		rng := rand.New(rand.NewPCG(1, 1))
		for i := range n {
			g, size := &cfg.Graph{Name: fmt.Sprint("g", i)}, minNodes+rng.IntN(maxNodes-minNodes+1)
			for u := range size {
				g.Nodes = append(g.Nodes, ops[rng.IntN(len(ops))])
				if u > 0 {
					g.Flow = append(g.Flow, cfg.Edge{From: u - 1, To: u})
				}
				if rng.Float64() < jumps {
					g.Flow = append(g.Flow, cfg.Edge{From: u, To: rng.IntN(size)})
				}
			}
			if !yield(g) {
				return
			}
		}
	}
}

// distinct returns n operations that have no family.
func distinct(n int) (ops []cfg.Node) {
	for i := range n {
		ops = append(ops, cfg.Node{Op: fmt.Sprint(i)})
	}
	return ops
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func gram(graphs []*cfg.Graph, o kernel.Options, lambda float64) [][]float64 {
	ctx := context.Background()
	return must(must(kernel.NewSet(ctx, graphs, o)).Gram(ctx, lambda))[0].Rows()
}

func near(a, b float64) bool { return math.Abs(a-b) <= 1e-12*max(a, b) }

// walks lists every walk of n steps.
func walks(g *cfg.Graph, n int) (all [][]int) {
	if n == 0 {
		for u := range g.Nodes {
			all = append(all, []int{u})
		}
		return all
	}
	for _, w := range walks(g, n-1) {
		for _, e := range g.Flow {
			if e.From == w[n-1] {
				all = append(all, append(slices.Clone(w), e.To))
			}
		}
	}
	return all
}

// enumerate follows the definition to the letter.
func enumerate(g, h *cfg.Graph, length int, lambda float64) (sum float64) {
	score := func(u, v int) float64 {
		switch a, b := g.Nodes[u], h.Nodes[v]; {
		case a.Op == b.Op:
			return 1
		case a.Family != "" && a.Family == b.Family:
			return 0.5
		}
		return 0
	}
	for n := 1; n <= length; n++ {
		others, ofLength := walks(h, n), 0.0
		for _, v := range walks(g, n) {
			for _, w := range others {
				product := 1.0
				for i := range n {
					product *= score(v[i], w[i]) * score(v[i+1], w[i+1])
				}
				ofLength += product
			}
		}
		sum += math.Pow(lambda, float64(n)) * ofLength
	}
	return sum
}

func TestAgreesWithEnumeration(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		graphs := rapid.SliceOfN(smallGraph, 0, 5).Draw(t, "graphs")
		length, lambdas := rapid.IntRange(1, 3).Draw(t, "length"), []float64{0.3, 1}
		set := must(kernel.NewSet(t.Context(), graphs, kernel.Options{Length: length, Raw: true}))
		for l, k := range must(set.Gram(t.Context(), lambdas...)) {
			for i, g := range graphs {
				for j, h := range graphs {
					if want := enumerate(g, h, length, lambdas[l]); !near(k.At(i, j), want) {
						t.Fatalf("λ %v: k(%d,%d) = %v, want %v", lambdas[l], i, j, k.At(i, j), want)
					}
				}
			}
		}
	})
}

func TestAgreesWithPlain(t *testing.T) {
	for name, graphs := range map[string][]*cfg.Graph{
		"many batches": programs(80, 10, 60, operations, 0.2),
		"much shared":  programs(60, 20, 40, operations[:2], 0.02),
		"many classes": programs(40, 50, 100, distinct(150), 1),
		"no loops":     programs(300, 1, 7, operations[:4], 0),
		"crowded":      programs(42, 100, 110, operations[1:3], 1),
	} {
		got := gram(graphs, kernel.Options{Raw: true, Jobs: 1}, 0.9)
		for i, row := range plain(graphs, kernel.DefaultLength, 0.9) {
			if !slices.EqualFunc(got[i][:i+1], row, near) {
				t.Fatalf("%s: row %d is %v, want %v", name, i, got[i][:i+1], row)
			}
		}
		if !reflect.DeepEqual(got, gram(graphs, kernel.Options{Raw: true, Jobs: 5}, 0.9)) {
			t.Errorf("%s: the result depends on the number of jobs", name)
		}
	}
}

func TestSymmetricAndPositiveSemiDefinite(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		graphs := rapid.SliceOfN(smallGraph, 1, 10).Draw(t, "graphs")
		k := gram(graphs, kernel.Options{}, 0.7)
		// Compare computes both halves, and so can disagree with itself.
		full := must(must(kernel.NewSet(t.Context(), graphs, kernel.Options{})).Compare(t.Context(), graphs, 0.7))[0]
		for i := range k {
			for j := range i {
				if !near(full[i][j], k[i][j]) || !near(full[j][i], k[i][j]) {
					t.Fatalf("k(%d,%d) is %v, %v and %v", i, j, k[i][j], full[i][j], full[j][i])
				}
			}
		}
		var eigen mat.EigenSym
		if !eigen.Factorize(mat.NewSymDense(len(k), slices.Concat(k...)), false) || eigen.Values(nil)[0] < -1e-9 {
			t.Fatalf("%v is not positive semi-definite", k)
		}
	})
}

func TestCompareWithNewOperations(t *testing.T) {
	known, queries := programs(30, 5, 40, operations[:2], 0.2), programs(25, 5, 30, operations, 0.2)
	want := gram(slices.Concat(known, queries), kernel.Options{}, 0.5)
	got := must(must(kernel.NewSet(t.Context(), known, kernel.Options{})).Compare(t.Context(), queries, 0.9, 0.5))[1]
	for i, row := range got {
		if !slices.EqualFunc(row, want[len(known)+i][:len(known)], near) {
			t.Fatalf("query %d: %v, want %v", i, row, want[len(known)+i][:len(known)])
		}
	}
}

func TestErrors(t *testing.T) {
	loops := &cfg.Graph{Name: "loops", Nodes: operations[:1], Flow: make([]cfg.Edge, 9)}
	for _, c := range []struct {
		graph  *cfg.Graph
		length int
		lambda float64
		want   string
	}{
		{loops, 500, 0.9, "loops with loops: the kernel overflows"},
		{loops, -1, 0.9, "from 1 to 1000"},
		{loops, 1, math.NaN(), "λ must be"},
		{&cfg.Graph{Flow: loops.Flow}, 1, 0.9, "0 nodes, but an edge"},
		{&cfg.Graph{Nodes: []cfg.Node{{Op: "a"}, {Op: "a", Family: "f"}}}, 1, 0.9, `"a" has the family`},
	} {
		set, err := kernel.NewSet(t.Context(), []*cfg.Graph{c.graph}, kernel.Options{Length: c.length})
		if err == nil {
			_, err = set.Gram(t.Context(), c.lambda)
		}
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	set := must(kernel.NewSet(ctx, []*cfg.Graph{loops}, kernel.Options{}))
	cancel()
	if _, err := set.Gram(ctx, 0.9); !errors.Is(err, context.Canceled) {
		t.Errorf("after cancelling: %v", err)
	}
}

func Example() {
	step := func(op string) *cfg.Graph {
		return &cfg.Graph{Nodes: []cfg.Node{{Op: "load"}, {Op: op, Family: "commute"}}, Flow: []cfg.Edge{{From: 0, To: 1}}}
	}
	ctx := context.Background()
	set, err := kernel.NewSet(ctx, []*cfg.Graph{step("add"), step("mul")}, kernel.Options{})
	if err != nil {
		panic(err)
	}
	grams, err := set.Gram(ctx, 0.25)
	if err != nil {
		panic(err)
	}
	fmt.Println(grams[0].Rows())
	// Output: [[1 0.5] [0.5 1]]
}
