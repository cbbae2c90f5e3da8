//go:build unix

// Timing times each command on small and large inputs, and prints the table of docs/measurements.md.
//
// Usage, from the repository's root:
//
//	go run ./internal/tools/timing [REGEXP]
//
// The pattern chooses rows by their command and input.
package main

import (
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"syscall"
	"time"
)

// A job is a command line, and the input in whose folder it runs.
type job struct{ input, command string }

func jobs() []job {
	var all []job
	on := func(command string, inputs ...string) {
		for _, input := range inputs {
			all = append(all, job{input, command})
		}
	}
	on("predict ./...", example, stats, long, longer, gonum)
	on("predict std", standard)
	on("graph ./...", example, longer, gonum)
	on("kernel ./...", example, stats, gonum)
	on("evaluate --protocol library --relations permutative,additive,multiplicative", example)
	on("train --corpus --relations permutative,additive,multiplicative --out my.model .", example)
	on("check .", example, stats, long, longer)
	on("check ./mat", gonum)
	on("check ./...", gonum)
	on("check math/... sort slices strconv image/color", standard)
	on("diff --since HEAD ./...", changedExample, changedStats, changedGonum)
	on("report .", example, stats)
	on("cover .", example, stats, long, longer)
	on("cover ./blas/gonum", gonum)
	on("falsify .", example, stats, long, longer)
	on("falsify ./stat/distuv ./stat/combin ./floats", gonum)
	on("mutate --no-cache .", example, stats, long, longer)
	on("mutate --no-cache ./stat ./floats ./interp ./spatial/r3", gonum)
	on("perturb .", example, stats, long)
	on("perturb ./stat", gonum)
	on("gen .", example, stats, longer) // last, since it adds tests
	on("gen ./stat", gonum)
	on("efsm generate model.yaml", machine, largeMachine)
	on("oracle train --data log.csv --target y --out y.oracle", rows, manyRows)
	on("oracle judge --model y.oracle --data log.csv", rows, manyRows)
	return all
}

func main() {
	log.SetFlags(0)
	chosen, err := regexp.Compile(strings.Join(os.Args[1:], "|"))
	if err == nil {
		err = run(chosen)
	}
	if err != nil {
		log.Fatal(err)
	}
}

func run(chosen *regexp.Regexp) (err error) {
	scratch, err := os.MkdirTemp("", "metamorph-timing-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(scratch)) }()
	binary := filepath.Join(scratch, "metamorph")
	if _, err := goCommand(".", "build", "-o", binary, "./cmd/metamorph"); err != nil {
		return err
	}
	fmt.Print("| Command | Input | Seconds | Processor seconds | MB |\n|---|---|--:|--:|--:|\n")
	dirs := map[string]string{}
	for _, j := range jobs() {
		if !chosen.MatchString(j.command + " " + j.input) {
			continue
		}
		if dirs[j.input] == "" {
			dirs[j.input] = filepath.Join(scratch, fmt.Sprint("input", len(dirs)))
			if err := prepare(j.input, dirs[j.input]); err != nil {
				return fmt.Errorf("preparing %s: %w", j.input, err)
			}
		}
		if err := j.measure(binary, dirs[j.input]); err != nil {
			return err
		}
	}
	return nil
}

func (j job) measure(binary, dir string) error {
	cmd := exec.Command(binary, strings.Fields(j.command)...)
	var stderr strings.Builder
	cmd.Dir, cmd.Stderr = dir, &stderr
	start := time.Now()
	err := cmd.Run()
	elapsed, state := time.Since(start), cmd.ProcessState
	if err != nil && state.ExitCode() != 1 { // which only means findings
		return fmt.Errorf("%s on %s: %w\n%s", j.command, j.input, err, &stderr)
	}
	peak := state.SysUsage().(*syscall.Rusage).Maxrss >> 10
	if runtime.GOOS == "darwin" { // which counts bytes
		peak >>= 10
	}
	name, _, _ := strings.Cut(strings.Replace(j.command, " --no-cache", "", 1), " --")
	fmt.Printf("| `%s` | %s | %.1f | %.1f | %d |\n", name, j.input, elapsed.Seconds(), (state.UserTime() + state.SystemTime()).Seconds(), peak)
	return nil
}

func goCommand(dir string, args ...string) (string, error) { return output(dir, "go", args...) }

func output(dir, name string, args ...string) (string, error) {
	cmd := exec.Command(name, args...)
	cmd.Dir, cmd.Stderr = dir, os.Stderr
	out, err := cmd.Output()
	return strings.TrimSpace(string(out)), err
}
