package oracle

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"

	examples "github.com/metamorph-go/metamorph/examples/oracle"
	"github.com/metamorph-go/metamorph/internal/oracle/fit"
	"github.com/metamorph-go/metamorph/internal/oracle/model"
)

// sampled returns rows of a function of numbers from 0 to 1.
func sampled(rows, inputs int, seed uint64, f func(x []float64) float64) *Dataset {
	d, random := &Dataset{Outputs: []Column{{Name: "y"}}}, rand.New(rand.NewPCG(seed, 0))
	for i := range inputs {
		d.Inputs = append(d.Inputs, Column{Name: fmt.Sprint("x", i)})
	}
	for range rows {
		x := make([]float64, inputs)
		for i := range x {
			x[i] = random.Float64()
		}
		d.X, d.Y = append(d.X, x), append(d.Y, []float64{f(x)})
	}
	return d
}

func trained(tb testing.TB, d *Dataset, o Options) (*model.Oracle, Quality) {
	tb.Helper()
	o.Trainer = fit.Best
	oracle, qualities, err := Train(context.Background(), d, o)
	if err != nil {
		tb.Fatal(err)
	}
	return oracle, qualities[0]
}

// judged counts the rulings on d with each output changed.
func judged(o *model.Oracle, d *Dataset, change func(y float64) float64) (t model.Tally) {
	judge := model.NewJudge(o)
	for i, x := range d.X {
		t.Count(judge.Row(x, []float64{change(d.Y[i][0])}).Ruling)
	}
	return t
}

func unchanged(y float64) float64 { return y }

func friedman(x []float64) float64 { return examples.Friedman(x[0], x[1], x[2], x[3]) }

func TestCatchesSmallErrors(t *testing.T) {
	for name, f := range map[string]func(x []float64) float64{
		"smooth":   friedman,
		"orders":   func(x []float64) float64 { return -math.Exp(12*x[0]) * (1 + x[1]*x[2]) },
		"rounded":  func(x []float64) float64 { return math.Round(100*(50+90*x[0]*x[1])) / 100 },
		"capped":   func(x []float64) float64 { return min(2.2, 1+x[0]+math.Sin(x[1])) },
		"classes":  func(x []float64) float64 { return 1 + math.Floor(2*x[0]) + 2*math.Floor(x[1]+0.3) },
		"constant": func([]float64) float64 { return 7 },
		"stepped": func(x []float64) float64 {
			if x[0] > 0.7 && x[1] < 0.5 {
				return 3 * math.Exp(x[2])
			}
			return 1 + math.Sqrt(1+x[3])
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			o, q := trained(t, sampled(3000, 4, 1, f), Options{Effort: 0.15})
			test := sampled(2000, 4, 2, f)
			right, wrong := judged(o, test, unchanged), judged(o, test, func(y float64) float64 { return 1.03 * y })
			if right.OK < 1940 || wrong.Wrong < 1920 || q.Blind > MaxBlind {
				t.Errorf("right outputs: %v; wrong by 3%%: %v; %+v", right, wrong, q)
			}
			if right.Exceeds(o.HeldOut) || !wrong.Exceeds(o.HeldOut) {
				t.Errorf("%v and %v are not told apart, given %v", right, wrong, o.HeldOut)
			}
		})
	}
}

func TestKeepsToTheStatedRate(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	noisy := func(x []float64) float64 { return x[0] + 0.01*random.NormFloat64() }
	train, test := sampled(20000, 1, 1, noisy), sampled(20000, 1, 2, noisy)
	for _, rate := range []float64{0.01, 0.1} {
		o, _ := trained(t, train, Options{Effort: 0.02, FalseAlarm: rate})
		if got := float64(judged(o, test, unchanged).Wrong) / 20000; got > 1.15*rate || got < 0.6*rate {
			t.Errorf("%v false alarms, for a stated %v", got, rate)
		}
	}
}

func TestNoiseIsBlind(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for name, f := range map[string]func([]float64) float64{
		"offset": func([]float64) float64 { return 1000 + random.Float64() },
		"coin":   func([]float64) float64 { return float64(random.IntN(2)) },
		"rare":   func([]float64) float64 { return float64(random.IntN(30) / 29) },
	} {
		if _, q := trained(t, sampled(1000, 2, 1, f), Options{Effort: 0.05}); q.Blind <= MaxBlind {
			t.Errorf("%s passes for learned: %+v", name, q)
		}
	}
}

func TestUnfamiliarInputs(t *testing.T) {
	d := sampled(3000, 3, 1, func(x []float64) float64 {
		x[0], x[1] = min(x[0], x[1]), max(x[0], x[1])
		x[2] += 2 * math.Round(x[2])
		return x[0] + x[1] + x[2]
	})
	o, _ := trained(t, d, Options{Effort: 0.02})
	for x, known := range map[[3]float64]bool{
		{0.2, 0.8, 0.3}: true, {0.2, 0.8, 2.7}: true,
		{0.2, 1.1, 0.3}: false, {0.2, 0.8, 1.5}: false, {0.8, 0.2, 0.3}: false, {0.2, 0.8, math.NaN()}: false,
	} {
		if reason := o.Unfamiliar(x[:]); (reason == "") != known {
			t.Errorf("%v: %q", x, reason)
		}
	}
}

func encoded(tb testing.TB, o *model.Oracle) []byte {
	data, err := json.Marshal(stored{format, version, *o})
	if err != nil {
		tb.Fatal(err)
	}
	return data
}

func TestSeedFixesTheFile(t *testing.T) {
	d := sampled(400, 4, 1, friedman)
	d.Outputs = append(d.Outputs, Column{Name: "z"})
	for i, x := range d.X {
		d.Y[i] = append(d.Y[i], math.Round(x[0]))
	}
	one, _ := trained(t, d, Options{Effort: 0.02, Jobs: 1})
	two, _ := trained(t, d, Options{Effort: 0.02, Jobs: 2})
	again, err := decode(encoded(t, one))
	if err != nil || !bytes.Equal(encoded(t, again), encoded(t, two)) {
		t.Fatalf("the files differ (%v)", err)
	}
	for i, x := range d.X {
		if a, b := model.NewJudge(one).Row(x, d.Y[i]), model.NewJudge(again).Row(x, d.Y[i]); !reflect.DeepEqual(a, b) {
			t.Fatalf("%+v before saving, and %+v after", a, b)
		}
	}
}

func FuzzDecode(f *testing.F) {
	o, _ := trained(f, sampled(200, 2, 1, func(x []float64) float64 { return max(0.5, x[0]+math.Round(x[1])) }), Options{Effort: 0.01})
	f.Add(encoded(f, o))
	f.Fuzz(func(t *testing.T, data []byte) {
		if o, err := decode(data); err == nil {
			x, y := make([]float64, len(o.Inputs)), make([]float64, len(o.Outputs))
			for i, in := range o.Inputs {
				x[i] = in.Quantiles[len(in.Quantiles)/2]
			}
			if j := model.NewJudge(o).Row(x, y); j.Ruling == model.RuledUnknown && j.Reason == "" {
				t.Error("unknown for no reason")
			}
		}
	})
}

func FuzzReadCSV(f *testing.F) {
	f.Add("id,kind,x,y\n1,a,0.5,2\n2,A,1,3\n")
	f.Add("Title\n\nx;y\n1,5;yes\n$2;no\n")
	f.Fuzz(func(t *testing.T, text string) {
		d, err := ReadCSV(t.Context(), "f.csv", strings.NewReader(text), Roles{Targets: []string{"y"}})
		if err == nil && (len(d.X) != len(d.Y) || len(d.X[0]) != len(d.Inputs) || len(d.Y[0]) != 1) {
			t.Errorf("ragged: %+v", d)
		}
	})
}

func BenchmarkTrain(b *testing.B) {
	d := sampled(4000, 4, 1, friedman)
	for b.Loop() {
		trained(b, d, Options{Effort: 1})
	}
}

func BenchmarkJudgeCSV(b *testing.B) {
	o, _ := trained(b, sampled(4000, 4, 1, friedman), Options{Effort: 1})
	d, file := sampled(100000, 4, 2, friedman), bytes.NewBufferString("x0,x1,x2,x3,y\n")
	for i, x := range d.X {
		fmt.Fprintf(file, "%v,%v,%v,%v,%v\n", x[0], x[1], x[2], x[3], d.Y[i][0])
	}
	for b.Loop() {
		if err := JudgeCSV(b.Context(), o, "f.csv", bytes.NewReader(file.Bytes()), nil, func(*Row) {}); err != nil {
			b.Fatal(err)
		}
	}
}

// Whatever the columns hold, training gives an oracle that can be saved, loaded and applied.
func TestAwkwardColumns(t *testing.T) {
	kinds := []func(x float64) float64{
		unchanged, math.Round,
		func(float64) float64 { return 0 },
		func(float64) float64 { return -3 },
		func(x float64) float64 { return 1e9 + x },
		func(x float64) float64 { return 1e140 * (x - 0.5) },
		func(x float64) float64 { return 1e-200 * x },
		func(x float64) float64 { return math.Exp(-600 * x) },
		func(x float64) float64 { return max(0, x-0.7) },
		func(x float64) float64 { return math.Floor(x + 0.02) },
	}
	rapid.Check(t, func(t *rapid.T) {
		picks := rapid.SliceOfN(rapid.IntRange(0, len(kinds)-1), 3, 3).Draw(t, "kinds")
		d := sampled(MinRows, 2, rapid.Uint64Max(9).Draw(t, "seed"), func(x []float64) float64 {
			y := kinds[picks[2]](x[0])
			x[0], x[1] = kinds[picks[0]](x[0]), kinds[picks[1]](x[1])
			return y
		})
		o, _, err := Train(context.Background(), d, Options{Trainer: fit.Best, Effort: 1e-4})
		if err != nil {
			t.Fatal(err)
		}
		data, err := json.Marshal(stored{format, version, *o})
		if err == nil {
			o, err = decode(data)
		}
		if err != nil {
			t.Fatal(err)
		}
		if got := judged(o, d, unchanged); got.Wrong > MinRows/4 || got.OK == 0 {
			t.Fatalf("on its own rows: %v", got)
		}
	})
}
