package predict

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"reflect"
	"slices"
	"testing"

	"github.com/metamorph-go/metamorph/cfg"
	"github.com/metamorph-go/metamorph/svm"
)

// declared returns chains whose names say in which form "scale" holds, if at all. Their code says nothing of it.
func declared(n int) *Dataset {
	d := chains(n)
	d.Relations = []string{"scale"}
	for i := range d.Examples {
		e, kind := &d.Examples[i], i%3
		e.Graph.Declaration = &cfg.Declaration{Name: []string{"Length", "Area", "Sine"}[kind], Doc: fmt.Sprint("It is number ", i, ".")}
		e.Labels, e.Forms = []Label{[]Label{Holds, Holds, Violated}[kind]}, []string{[]string{"scaled=1", "scaled=2", ""}[kind]}
	}
	return d
}

func trained(t *testing.T, d *Dataset, m *Method) *Model {
	model, _, err := Train(t.Context(), d, m, Options{})
	if err != nil {
		t.Fatal(err)
	}
	return model
}

func TestFormsFollowTheName(t *testing.T) {
	got := must(trained(t, declared(60), Best).Predict(t.Context(), declared(63).graphs()[60:], Options{Neighbours: 2}))
	for i, want := range []string{"k", "k^2"} {
		p := got[i].Relations[0]
		if want = "when the data is multiplied by k, the output is multiplied by " + want; p.Form == nil || p.Form.Meaning != want || p.Form.Probability > p.Probability {
			t.Errorf("%s: got %+v in the form %+v, want %q", got[i].Name, p, p.Form, want)
		}
	}
	if p := got[2].Relations[0]; p.Predicted || p.Form != nil {
		t.Errorf("the sine: %+v", p)
	}
	if s := got[0].Similar; len(s) != 2 || s[0].Similarity < s[1].Similarity {
		t.Errorf("the neighbours are %v", s)
	}
}

func TestPrecedent(t *testing.T) {
	d := declared(60)
	d.Examples[1].Forms[0] = "scaled=3" // so the areas disagree
	queries := declared(64).graphs()[60:]
	queries[0].Declaration.Name, queries[3].Declaration.Receiver = "LenVec64", "Quat"
	got := must(trained(t, d, Best).Predict(t.Context(), queries, Options{}))
	if want := (&Precedent{[]string{"f0"}, []KnownLaw{{"scale", "scaled=1", 1}}}); !reflect.DeepEqual(got[0].Precedent, want) {
		t.Errorf("a length has the precedent %v, want %v", got[0].Precedent, want)
	}
	for _, f := range got[1:] {
		if f.Precedent != nil {
			t.Errorf("%s has the precedent %v", f.Name, f.Precedent)
		}
	}
}

func TestGraphWithoutText(t *testing.T) {
	d, plain := declared(60), chains(60).graphs()
	// It is as like its twin with text as the weights of the views allow, and not less.
	code := 0.0
	for _, w := range Best.mixes[0].weights[:len(codeViews)] {
		code += w
	}
	if got := must(trained(t, d, Best).Predict(t.Context(), plain[:1], Options{Neighbours: 1}))[0].Similar[0]; got.Similarity < math.Pow(code, 1.5)-1e-9 {
		t.Errorf("the nearest is %v", got)
	}
	for i := range d.Examples {
		d.Examples[i].Graph = plain[i]
	}
	if got := must(trained(t, d, Best).Predict(t.Context(), plain[:1], Options{Neighbours: 1}))[0].Similar[0]; math.Abs(got.Similarity-1) > 1e-9 {
		t.Errorf("among graphs without text, the nearest is %v", got)
	}
}

// known returns some Go functions, with labels.
func known(t *testing.T) *Dataset {
	graphs, _, err := Query{Patterns: []string{"./testdata/known"}}.Graphs(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return must(ReadLabels("labels.csv", bytes.NewReader(must(os.ReadFile("testdata/known/labels.csv"))), graphs))
}

func TestMutantsGoWithTheirOriginals(t *testing.T) {
	d := known(t)
	l := must(newLearner(t.Context(), Best, d, 1))
	gram := must(l.gram(t.Context(), 0, nil, Options{}))
	if len(l.origins) < 2 {
		t.Fatalf("only these functions have a mutant: %v", l.origins)
	}
	for k, origin := range l.origins {
		mutant, other := len(d.Examples)+k, (origin+1)%len(d.Examples)
		if gram[origin][mutant] >= 1 {
			t.Errorf("the mutant of %s is no different", d.Examples[origin].Graph.Name)
		}
		m := must(must(l.problem(gram, []svm.Example{{Row: origin, Positive: true}, {Row: other}})).Fit(1))
		for i, row := range m.Support {
			if row >= len(d.Examples) {
				row = l.origins[row-len(d.Examples)]
			}
			if want := map[bool]int{true: origin, false: other}[m.Coef[i] > 0]; row != want {
				t.Errorf("a machine for rows %d and %d rests on row %d, by %v", origin, other, m.Support[i], m.Coef[i])
			}
		}
		if !slices.Contains(m.Support, mutant) {
			t.Errorf("a machine for row %d did not learn from its mutant", origin)
		}
	}

	var labels, graphs bytes.Buffer
	must(0, d.WriteLabels(&labels))
	must(0, d.WriteGraphs(&graphs))
	back := must(newLearner(t.Context(), Best, must(ReadDataset(&labels, &graphs)), 1))
	if !reflect.DeepEqual(must(back.gram(t.Context(), 0, nil, Options{})), gram) {
		t.Error("the stored data set has another kernel")
	}
}

func TestCopiesAcrossLibraries(t *testing.T) {
	d, port := known(t), known(t)
	for i := range port.Examples {
		e := &port.Examples[i]
		e.Graph.Name, e.Library = "port."+e.Graph.Name, "port"
	}
	n := len(d.Examples)
	d.Add(port)
	for i, e := range d.Examples[:n] {
		for j, ported := range d.Examples[n:] {
			if (e.group() == ported.group()) != (i == j) {
				t.Errorf("%s is in the group %q, and %s in %q", e.Graph.Name, e.Group, ported.Graph.Name, ported.Group)
			}
		}
	}
	if f := newSplitter(d, 0, 1).holdOut(d.decided(0), map[string]bool{"port": true}); len(f.train) > 0 || len(f.test) != n {
		t.Errorf("with the port held out, %d functions train and %d test", len(f.train), len(f.test))
	}
}

// The files were written when their versions were new, and must never be replaced.
func TestStoredModels(t *testing.T) {
	for _, name := range []string{"best1", "best2"} {
		m := must(ReadModel(t.Context(), name, bytes.NewReader(must(os.ReadFile("testdata/"+name+".model")))))
		got := must(m.Packages(t.Context(), Query{Patterns: []string{"./testdata/stored"}}, Options{}))
		want := must(ReadReport(name, bytes.NewReader(must(os.ReadFile("testdata/"+name+".json")))))
		if got.Version != want.Version || len(got.Functions) != len(want.Functions) {
			t.Fatalf("%s: version %d with %d functions, want %d with %d", name, got.Version, len(got.Functions), want.Version, len(want.Functions))
		}
		// Processors differ in the last digits.
		rounded := func(f Function) string {
			for i := range f.Relations {
				p := &f.Relations[i]
				if p.Probability = math.Round(p.Probability * 1e9); p.Form != nil {
					p.Form.Probability = math.Round(p.Form.Probability * 1e9)
					p.Form.Meaning = "" // its Name in today's words
				}
			}
			f.Pos = ""
			return string(must(json.Marshal(f)))
		}
		for i, f := range got.Functions {
			if got, want := rounded(f), rounded(want.Functions[i]); got != want {
				t.Errorf("%s gives\n%s\nwant\n%s", name, got, want)
			}
		}
	}
}
