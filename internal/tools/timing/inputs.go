//go:build linux

package main

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing/fstest"
)

// The inputs, as the table names them.
const (
	example      = "examples/stats"
	stats        = "montanaflynn/stats"
	gonum        = "gonum"
	standard     = "the standard library"
	long         = "a function of 500 statements"
	longer       = "a function of 5,000 statements"
	machine      = "150 guarded transitions"
	largeMachine = "1,500 guarded transitions"
	rows         = "4,000 rows"
	manyRows     = "40,000 rows"

	changedExample = "examples/stats, with `Mean` changed"
	changedStats   = "montanaflynn/stats, with `Sum` changed"
	changedGonum   = "gonum, with `floats.Sum` changed"
)

const goMod = "module example.com/timed\n\ngo 1.22\n"

// prepare puts an input in a new folder. Go code is compiled once, so that the build cache is warm.
func prepare(input, dir string) error {
	write := func(files map[string]string) error {
		tree := fstest.MapFS{}
		for name, text := range files {
			tree[name] = &fstest.MapFile{Data: []byte(text)}
		}
		return os.CopyFS(dir, tree)
	}
	var err error
	switch input {
	case machine:
		return write(stateMachine(50))
	case largeMachine:
		return write(stateMachine(500))
	case rows:
		return write(table(4_000))
	case manyRows:
		return write(table(40_000))
	case changedExample:
		return prepareChange(example, dir, "stats.go", "Mean")
	case changedStats:
		return prepareChange(stats, dir, "sum.go", "Sum")
	case changedGonum:
		return prepareChange(gonum, dir, "floats/floats.go", "Sum")
	case standard:
		return write(map[string]string{"go.mod": goMod})
	case example:
		err = errors.Join(os.CopyFS(dir, os.DirFS(example)), os.WriteFile(filepath.Join(dir, "go.mod"), []byte(goMod), 0o666))
	case stats:
		err = copyModule("github.com/montanaflynn/stats", dir)
	case gonum:
		err = copyModule("gonum.org/v1/gonum", dir)
	case long:
		err = write(function(500))
	case longer:
		err = write(function(5_000))
	default:
		err = os.CopyFS(dir, os.DirFS(input))
	}
	if err == nil {
		_, err = goCommand(dir, "build", "./...")
	}
	return err
}

// prepareChange commits an input, and then gives one function a statement that does
// nothing. That is the slowest case for diff, since no difference ends its search.
func prepareChange(input, dir, file, function string) error {
	if err := prepare(input, dir); err != nil {
		return err
	}
	for _, args := range []string{"init -q", "add .", "-c user.name=timing -c user.email=timing@example.com -c commit.gpgsign=false commit -qm old"} {
		if _, err := output(dir, "git", strings.Fields(args)...); err != nil {
			return err
		}
	}
	return edit{file, function}.apply(dir)
}

func (e edit) apply(dir string) error {
	path := filepath.Join(dir, e.file)
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	head := regexp.MustCompile(`(?m)^func ` + e.function + `\(.*\{$`)
	if !head.Match(text) {
		return fmt.Errorf("%s has no function %s", e.file, e.function)
	}
	return os.WriteFile(path, head.ReplaceAll(text, []byte("$0\n\t_ = 0")), 0o666)
}

// copyModule copies one of the libraries that the corpus pins.
func copyModule(path, dir string) error {
	const pins = "corpus/libraries"
	if _, err := goCommand(pins, "mod", "download", path); err != nil {
		return err
	}
	from, err := goCommand(pins, "list", "-m", "-f", "{{.Dir}}", path)
	if err != nil {
		return err
	}
	return os.CopyFS(dir, os.DirFS(from))
}

// function returns a module with one long function, in which one statement in ten is a branch.
func function(statements int) map[string]string {
	var b strings.Builder
	b.WriteString("package timed\n\nfunc Long(xs []float64) float64 {\n\ts := 0.0\n")
	for i := 0; i < statements; i++ {
		if i%10 == 0 {
			fmt.Fprintf(&b, "\tif xs[%d] > %d {\n\t\ts -= xs[%d]\n\t}\n", i%3, i%17-8, i/10%3)
			i++
		} else {
			fmt.Fprintf(&b, "\ts += xs[%d] * %d\n", i%3, i%7+2)
		}
	}
	b.WriteString("\treturn s\n}\n")
	const test = `package timed

import "testing"

func TestLong(t *testing.T) {
	if Long([]float64{1, 2, 3}) <= 0 {
		t.Error("not positive")
	}
}
`
	return map[string]string{"go.mod": goMod, "long.go": b.String(), "long_test.go": test}
}

// stateMachine returns a model whose states form a ring with shortcuts.
func stateMachine(states int) map[string]string {
	var b strings.Builder
	b.WriteString("name: ring\ninitial: s0\nstore: {total: 0}\ntransitions:\n")
	for i := range states {
		transition := func(name string, to int, rest string) {
			fmt.Fprintf(&b, "  - {name: %s%d, from: s%[2]d, to: s%d, %s}\n", name, i, to%states, rest)
		}
		transition("pay", i+1, fmt.Sprintf("input: pay, params: {x: [0, 100]}, guard: x > %d, action: total = total + x, output: total", i%90))
		transition("short", i, fmt.Sprintf("input: pay, params: {x: [0, 100]}, guard: x <= %d", i%90))
		transition("jump", 7*i+3, "input: jump, guard: total > 10, action: total = 0")
	}
	return map[string]string{"model.yaml": b.String()}
}

// table returns a log of a smooth function of four inputs.
func table(n int) map[string]string {
	r := rand.New(rand.NewPCG(1, 2))
	var b strings.Builder
	b.WriteString("a,b,c,d,y\n")
	for range n {
		p, q, s, t := r.Float64(), r.Float64(), r.Float64(), r.Float64()
		fmt.Fprintf(&b, "%g,%g,%g,%g,%g\n", p, q, s, t, 3+math.Exp(p*q)+math.Sqrt(1+s)*math.Cos(t))
	}
	return map[string]string{"log.csv": b.String()}
}
