//go:build linux

// Timing times each command on small and large inputs, and prints the table of docs/measurements.md.
//
// Usage, from the repository's root:
//
//	go run ./internal/tools/timing [-against BINARY] [-module DIR] [REGEXP]
//
// The pattern chooses rows by their command and input. With -against, another build of metamorph runs each row
// too, on its own copy of the input. With -module, the commands for Go code run on a copy of that module instead.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"time"
)

// A job is a command line, and the input in whose folder it runs.
type job struct {
	input, command string
	edit           *edit // if set, it is made first, and what earlier jobs left in the cache is kept
}

// An edit gives a function a statement that does nothing. The zero edit changes no file.
type edit struct{ file, function string }

func (j job) String() string {
	name, _, _ := strings.Cut(j.command, " --")
	switch {
	case j.edit == nil:
		return fmt.Sprintf("`%s` | %s", name, j.input)
	case j.edit.file == "":
		return fmt.Sprintf("`%s` | %s, a second time", name, j.input)
	}
	return fmt.Sprintf("`%s` | %s, after an edit to `%s` in %s", name, j.input, j.edit.function, j.edit.file)
}

// moduleJobs are those for any module.
func moduleJobs(dir string) (all []job) {
	for _, command := range []string{"predict", "check", "report", "cover", "falsify", "mutate", "perturb", "gen"} {
		all = append(all, job{input: dir, command: command + " ./..."})
	}
	return slices.Insert(all, 2, job{dir, "check ./...", &edit{}})
}

func jobs() []job {
	var all []job
	on := func(command string, inputs ...string) {
		for _, input := range inputs {
			all = append(all, job{input: input, command: command})
		}
	}
	on("predict ./...", example, stats, long, longer, gonum)
	on("predict std", standard)
	on("graph ./...", example, longer, gonum)
	on("kernel ./...", example, stats, gonum)
	on("evaluate --protocol library --relations permutative,additive,multiplicative", example)
	on("train --corpus --relations permutative,additive,multiplicative --out my.model .", example)
	on("check .", example, long, longer, stats)
	all = append(all, job{stats, "check .", &edit{}}, job{stats, "check .", &edit{"mode.go", "Mode"}})
	on("check ./stat", gonum)
	on("check ./mat", gonum)
	on("check ./...", gonum)
	all = append(all, job{gonum, "check ./...", &edit{}}, job{gonum, "check ./...", &edit{"stat/stat.go", "Hellinger"}})
	on("check math/... sort slices strconv image/color", standard)
	on("diff --since HEAD ./...", changedExample, changedStats, changedGonum)
	on("report .", example, stats)
	on("cover .", example, stats, long, longer)
	on("cover ./blas/gonum", gonum)
	on("falsify .", example, stats, long, longer)
	on("falsify ./stat/distuv ./stat/combin ./floats", gonum)
	on("mutate .", example, stats, long, longer)
	on("mutate ./stat ./floats ./interp ./spatial/r3", gonum)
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
	against := flag.String("against", "", "also time this `binary`")
	module := flag.String("module", "", "time the commands on the module in this `folder`")
	flag.Parse()
	all := jobs()
	if *module != "" {
		all = moduleJobs(*module)
	}
	chosen, err := regexp.Compile(strings.Join(flag.Args(), "|"))
	if err == nil {
		err = run(slices.DeleteFunc(all, func(j job) bool { return !chosen.MatchString(j.command + " " + j.input) }), *against)
	}
	if err != nil {
		log.Fatal(err)
	}
}

func run(jobs []job, against string) (err error) {
	scratch, err := os.MkdirTemp("", "metamorph-timing-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(scratch)) }()
	binaries := []string{filepath.Join(scratch, "metamorph")}
	if _, err := goCommand(".", "build", "-o", binaries[0], "./cmd/metamorph"); err != nil {
		return err
	}
	if against != "" {
		binaries = append(binaries, against)
	}
	cache, err := ownCache(scratch)
	if err != nil {
		return err
	}
	fmt.Printf("| Command | Input |%s\n|---|---|%s\n", strings.Repeat(" Seconds | Processor seconds | MB |", len(binaries)), strings.Repeat("--:|--:|--:|", len(binaries)))
	dirs := map[string]string{}
	for _, j := range jobs {
		row := fmt.Sprintf("| %v |", j)
		for _, binary := range binaries {
			if j.edit != nil && binary == against { // it may have no cache, and take minutes again
				row += " | | |"
				continue
			}
			key := j.input + binary
			if dirs[key] == "" {
				dirs[key] = filepath.Join(scratch, fmt.Sprint("input", len(dirs)))
				if err := prepare(j.input, dirs[key]); err != nil {
					return fmt.Errorf("preparing %s: %w", j.input, err)
				}
			}
			if j.edit == nil && binary != against { // the other must not clear what this one keeps for the next row
				if err := forget(cache); err != nil {
					return err
				}
			}
			cells, err := j.measure(binary, dirs[key])
			if err != nil {
				return err
			}
			row += cells
		}
		fmt.Println(row)
	}
	return nil
}

// ownCache moves the user's cache folder into scratch, all but Go's build cache. It returns metamorph's part of it.
func ownCache(scratch string) (string, error) {
	builds, err := goCommand(".", "env", "GOCACHE")
	return filepath.Join(scratch, "cache", "metamorph"), errors.Join(err, os.Setenv("GOCACHE", builds), os.Setenv("XDG_CACHE_HOME", filepath.Join(scratch, "cache")))
}

// forget removes the results that earlier jobs left in the cache.
func forget(cache string) error {
	return errors.Join(os.RemoveAll(filepath.Join(cache, "check")), os.RemoveAll(filepath.Join(cache, "mutate")))
}

// measure runs j, and returns its cells of the table.
func (j job) measure(binary, dir string) (string, error) {
	if j.edit != nil && j.edit.file != "" {
		if err := j.edit.apply(dir); err != nil {
			return "", err
		}
	}
	cmd := exec.Command(binary, strings.Fields(j.command)...)
	var stderr strings.Builder
	cmd.Dir, cmd.Stderr = dir, &stderr
	start := time.Now()
	err := cmd.Run()
	elapsed, state := time.Since(start), cmd.ProcessState
	if state == nil {
		return "", err
	}
	failed := ""
	if err != nil && state.ExitCode() != 1 { // which only means findings
		log.Printf("%s on %s: %v\n%s", j.command, j.input, err, &stderr)
		failed = " (failed)"
	}
	peak := state.SysUsage().(*syscall.Rusage).Maxrss >> 10
	return fmt.Sprintf(" %.1f%s | %.1f | %d |", elapsed.Seconds(), failed, (state.UserTime() + state.SystemTime()).Seconds(), peak), nil
}

func goCommand(dir string, args ...string) (string, error) { return output(dir, "go", args...) }

func output(dir, name string, args ...string) (string, error) {
	cmd := exec.Command(name, args...)
	cmd.Dir, cmd.Stderr = dir, os.Stderr
	out, err := cmd.Output()
	return strings.TrimSpace(string(out)), err
}
