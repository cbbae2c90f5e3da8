package incremental

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/metamorph-go/metamorph/internal/check"
	"github.com/metamorph-go/metamorph/internal/source/digest"
	"github.com/metamorph-go/metamorph/internal/source/load"
)

// A state is the keys of the exported functions of the fixture, and the sum of its package.
type state struct {
	keys map[string]key
	sum  string
}

func checkOut(t *testing.T) (dir string) {
	t.Helper()
	archive, err := txtar.ParseFile("testdata/tree.txtar")
	must(t, err)
	tree, err := txtar.FS(archive)
	must(t, err)
	dir = t.TempDir()
	must(t, os.CopyFS(dir, tree))
	return dir
}

func stateOf(t *testing.T, dir string) state {
	t.Helper()
	config := load.Config{Dir: dir, Dependencies: true}
	prog, err := load.Packages(t.Context(), config, ".")
	must(t, err)
	sums := newSums(t.Context(), config, []string{"."})
	s := state{map[string]key{}, sums.of["example.com/m"]}
	_, err = check.Run(t.Context(), prog, check.Options{Objects: true, Recall: func(p *check.Plan) map[*load.Func]check.Standing {
		keys, all := keysOf(p, sums), map[*load.Func]check.Standing{}
		for _, f := range p.Funcs {
			if all[f] = (check.Standing{Skipped: "only its key is wanted"}); f.Obj.Exported() {
				s.keys[f.Short] = keys[f]
			}
		}
		return all
	}})
	must(t, err)
	must(t, prog.Err())
	return s
}

func replace(t *testing.T, path, old, new string) {
	t.Helper()
	text, err := os.ReadFile(path)
	must(t, err)
	if !strings.Contains(string(text), old) {
		t.Fatalf("%s lacks %q", path, old)
	}
	must(t, os.WriteFile(path, []byte(strings.Replace(string(text), old, new, 1)), 0o666))
}

// changed returns the functions of before for which a part of the key differs, or "all".
func changed(before, after state, part func(key) string) string {
	var names []string
	for name, k := range before.keys {
		if part(k) != part(after.keys[name]) {
			names = append(names, name)
		}
	}
	if slices.Sort(names); len(names) == len(before.keys) {
		return "all"
	}
	return strings.Join(names, " ")
}

func text(k key) string { return k.Text }

// Each edit must change the keys of the functions that it can affect, and of no others.
func TestKeysFollowEdits(t *testing.T) {
	dir := checkOut(t)
	before := stateOf(t, dir)
	for _, edit := range []struct{ file, old, new, want string }{
		{"m.go", "{ return x }", "{ return x + 0 }", "Alone"},
		{"m.go", "func Alone", "// Alone may round.\nfunc Alone", "Alone"},
		{"m.go", "2 * x", "2.5 * x", "ViaHelper"},
		{"m.go", "helper doubles", "helper approximates", "ViaHelper"},
		{"m.go", "func ViaHelper", "func Added(x float64) float64 { return x }\n\nfunc ViaHelper", ""},
		{"dep/dep.go", "3 * x", "3.25 * x + 1", "ViaImport"},
		{"dep/dep.go", "return 5", "return 6", ""},
		{"dep/dep.go", "Base = 10", "Base = 11", "ViaConstant"},
		{"m.go", "{1, 2}", "{3, 2}", "ViaVariable"},
		{"m.go", "return 4", "return 5", "ViaInterface"},
		{"m.go", "type token struct{}", "type token struct{}\n\nfunc (token) mark() {}", "ViaAssertion"},
		{"m.go", "{slope: slope}", "{slope: -slope}", "NewLine ViaConstructor"},
		{"m.go", "xs[0] - 0", "xs[0] - 1", "Total TotalSlow"},
		{"m.go", "c.sum = 0", "c.sum = 1", "Counter.Add Counter.Reset Counter.Scaled"},
		{"m.go", "A Counter adds up", "A Counter estimates", "Counter.Add Counter.Reset Counter.Scaled"},
		{"m.go", "//go:noinline", "//metamorph:holds shift", "Last"},
		{"m_test.go", "ViaTest(12)", "ViaTest(13)", "ViaTest"},
		{"m.go", "return 7", "return 8", "all"},
		{"m.go", "a little of everything", "no room for NaN", "all"},
		{"README.md", "A package", "It must not be given NaN", "all"},
		{"go.mod", "1.22", "1.21", "all"},
	} {
		replace(t, filepath.Join(dir, edit.file), edit.old, edit.new)
		after := stateOf(t, dir)
		if got := changed(before, after, text); got != edit.want {
			t.Errorf("%q to %q changes the keys of %q, want %q", edit.old, edit.new, got, edit.want)
		}
		if after.sum == before.sum {
			t.Errorf("%q to %q leaves the sum of the package as it was", edit.old, edit.new)
		}
		before = after
	}
}

func TestKeysFollowLinesAndTheEnvironment(t *testing.T) {
	dir := checkOut(t)
	before := stateOf(t, dir)
	replace(t, filepath.Join(dir, "m.go"), "//go:noinline", "\n\n//go:noinline")
	t.Setenv("METAMORPH_TEST_SETTING", "other")
	after := stateOf(t, dir)
	if got := changed(before, after, text); got != "ViaEnvironment" {
		t.Errorf("the environment changes the keys of %q", got)
	}
	if got := changed(before, after, func(k key) string { return k.Places }); got != "Last" {
		t.Errorf("moving Last changes the places of %q", got)
	}
}

func TestNothingIsKeptOfAPackageThatReadsAFileAsItStarts(t *testing.T) {
	dir := checkOut(t)
	replace(t, filepath.Join(dir, "m.go"), "return 7", `text, _ := os.ReadFile("setting"); return float64(len(text))`)
	if k := stateOf(t, dir).keys["Alone"]; k != (key{}) {
		t.Errorf("Alone has the key %v", k)
	}
}

func TestBatchesShareImportsAndStayWithinTheirSize(t *testing.T) {
	const unit = batchSize / 4
	var waiting []digest.Package
	for _, sizes := range []map[string]int64{
		{"a": unit, "shared": 2 * unit}, {"huge": 9 * unit}, {"b": unit, "shared": 2 * unit}, {"c": unit}, {"d": 1, "huge": 9 * unit},
	} {
		waiting = append(waiting, digest.Package{Sizes: sizes})
	}
	var got []int
	for len(waiting) > 0 {
		var batch []digest.Package
		batch, waiting = nextBatch(waiting)
		got = append(got, len(batch))
	}
	if want := []int{2, 2, 1}; !slices.Equal(got, want) {
		t.Errorf("the batches have %v packages, want %v", got, want)
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
