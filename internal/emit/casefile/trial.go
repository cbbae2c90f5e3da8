package casefile

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/metamorph-go/metamorph/internal/emit/gofile"
	"github.com/metamorph-go/metamorph/internal/emit/safefile"
	"github.com/metamorph-go/metamorph/internal/harness/overlay"
	"github.com/metamorph-go/metamorph/internal/mutation/testrun"
)

// This file tries the tests before they are written.

// settle drops the tests that no longer compile, and the fresh ones that fail or make others fail.
func (d *draft) settle(ctx context.Context) (err error) {
	if len(d.tests) == 0 && len(d.present.files) == 0 {
		return nil
	}
	suite, err := d.compile(ctx)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, suite.Close()) }()
	if suite.Unsafe != nil {
		d.summary.Notes = append(d.summary.Notes, fmt.Sprint("the tests were compiled and not run, since ", suite.Unsafe))
		return nil
	}

	t := trial{draft: d, suite: suite}
	for _, test := range d.ordered() {
		if d.mayFail(test.name) {
			t.skip = append(t.skip, test.name)
		} else if test.fresh {
			t.fresh = append(t.fresh, test.name)
		}
	}
	if t.fresh == nil {
		return t.before(ctx)
	}
	if err := t.alone(ctx); err != nil {
		return err
	}
	return t.together(ctx)
}

// A trial is the runs of the fresh tests that must pass.
type trial struct {
	*draft
	suite   *testrun.Plain
	fresh   []string
	skip    []string
	failing []string // without the fresh ones
}

func (t *trial) drop(name, why string) {
	t.fresh, t.skip = slices.DeleteFunc(t.fresh, func(n string) bool { return n == name }), append(t.skip, name)
	delete(t.tests, name)
	t.summary.drop(name, why)
}

// before runs the suite without the fresh tests, and sets aside those that fail.
func (t *trial) before(ctx context.Context) (err error) {
	var log string
	t.failing, log, err = t.suite.Run(ctx, testrun.PlainRun{Skip: slices.Concat(t.skip, t.fresh)})
	if t.skip = append(t.skip, t.failing...); t.tidying {
		maps.DeleteFunc(t.tests, func(name string, _ *decl) bool { return slices.Contains(t.failing, name) })
	} else if t.failing != nil {
		t.summary.Notes = append(t.summary.Notes, "without the new tests, "+listed(t.failing)+" failed already"+lastLine(log))
	}
	return err
}

// lastLine returns the end of the log of a failure, which says what confinement refused, if it did.
func lastLine(log string) string {
	if log == "" {
		return ""
	}
	return ": " + strings.TrimSpace(log[strings.LastIndex(log, "\n")+1:])
}

// alone repeats the recorded calls by themselves, in other orders and in another time zone.
func (t *trial) alone(ctx context.Context) error {
	if t.Only != "" {
		return nil
	}
	failed, _, err := t.suite.Run(ctx, testrun.PlainRun{
		Run: "^" + t.prefix() + "/^call-", Skip: t.skip,
		Flags: []string{"-test.count=5", "-test.shuffle=1"}, Env: []string{"TZ=Pacific/Chatham"},
	})
	for _, name := range failed {
		if slices.Contains(t.fresh, name) {
			t.drop(name, "its results vary from run to run")
		}
	}
	return err
}

// together runs the whole suite, until it fails no more than it did. How it did before is asked only if something fails.
func (t *trial) together(ctx context.Context) error {
	failedBefore := func(name string) bool { return slices.Contains(t.failing, name) }
	breaks := func(skip []string) (failed []string, log string, err error) {
		failed, log, err = t.suite.Run(ctx, testrun.PlainRun{Skip: slices.Concat(t.skip, skip)})
		return slices.DeleteFunc(failed, failedBefore), log, err
	}
	for first := true; first || len(t.fresh) > 0; first = false {
		failed, log, err := breaks(nil)
		if err == nil && first && len(failed) > 0 {
			if err = t.before(ctx); t.failing != nil { // they may have made fresh ones fail too
				failed = slices.DeleteFunc(failed, failedBefore)
				if err == nil && len(failed) > 0 {
					continue
				}
			}
		}
		if err != nil || len(failed) == 0 {
			return err
		}
		own := slices.DeleteFunc(slices.Clone(failed), func(name string) bool { return !slices.Contains(t.fresh, name) })
		if t.Only != "" {
			return fmt.Errorf("wrote nothing for %s, since %s would fail:\n%s", t.pkg.PkgPath, listed(failed), log)
		}
		for _, name := range own {
			t.drop(name, "it fails when the package's tests run together")
		}
		if len(own) > 0 {
			continue
		}
		// One of the user's tests failed. Find the fewest fresh ones, from the first, with which it does.
		lo, hi := 0, len(t.fresh)
		for lo < hi {
			mid := (lo + hi) / 2
			if again, _, err := breaks(t.fresh[mid:]); err != nil {
				return err
			} else if len(again) > 0 {
				hi = mid
			} else {
				lo = mid + 1
			}
		}
		if lo == 0 {
			t.skip, t.failing = append(t.skip, failed...), append(t.failing, failed...)
			t.summary.Notes = append(t.summary.Notes, listed(failed)+" both passed and failed without the new tests")
		} else {
			t.drop(t.fresh[lo-1], "it makes "+listed(failed)+" fail")
		}
	}
	return nil
}

var complaint = regexp.MustCompile(`(?m)^(.+_test\.go):(\d+):\d+: (.*)`)

// compile builds the package's tests as they are to be. It drops the tests of this kind that do not compile,
// and does without the files that other commands wrote if those do not.
func (d *draft) compile(ctx context.Context) (*testrun.Plain, error) {
	others := maps.Clone(d.beside)
	for {
		files, err := d.render()
		if err != nil {
			return nil, err
		}
		changes := maps.Clone(others)
		if src, err := supportSource(d.pkg, files); err != nil {
			return nil, err
		} else if src != nil {
			changes[supportFile(d.pkg)] = src
		}
		for path, src := range files {
			if changes[path] = src; src == nil {
				changes[path] = d.emptyFile()
			}
		}
		suite, err := testrun.BuildPlain(ctx, d.config, d.pkg, changes)
		failure, failed := errors.AsType[*overlay.BuildError](err)
		if !failed {
			return suite, err
		}
		tests, hidden := len(d.tests), len(others)
		for _, m := range complaint.FindAllStringSubmatch(failure.Output, -1) {
			line, _ := strconv.Atoi(m[2]) // the pattern admits only digits
			d.blame(files, others, m[1], line, m[3])
		}
		if tests == len(d.tests) && hidden == len(others) {
			return nil, fmt.Errorf("wrote nothing for %s, since its tests would not compile:\n%w", d.pkg.PkgPath, err)
		}
	}
}

func (d *draft) emptyFile() []byte { return []byte("package " + d.pkg.Name + "\n") }

var funcName = regexp.MustCompile(`^func (\pL[\pL\d_]*)`)

// blame answers the compiler's complaint about a line, if that is in a generated file.
func (d *draft) blame(files, others map[string][]byte, where string, line int, message string) {
	name := strings.TrimLeft(filepath.Base(where), "0123456789") // a file of the overlay has a number first
	if name != filepath.Base(where) {
		name = strings.TrimPrefix(name, "_")
	}
	src, own := files[d.path(name)]
	if !own {
		if text, err := os.ReadFile(d.path(name)); err == nil && safefile.GeneratedGo(text) && others[name] == nil {
			others[name] = d.emptyFile()
			d.summary.Notes = append(d.summary.Notes, name+" no longer compiles; run the command that wrote it again, or remove it")
		}
		return
	}
	lines := strings.Split(string(src), "\n")
	for _, text := range slices.Backward(lines[:min(line, len(lines))]) {
		m := funcName.FindStringSubmatch(text)
		if m == nil {
			continue
		}
		for _, t := range d.ordered() {
			if gofile.Identifiers(t.source)[m[1]] && d.Only == "" {
				if delete(d.tests, t.name); t.fresh {
					d.summary.drop(t.name, "it would not compile: "+message)
				}
			}
		}
		return
	}
}
