package testrun

import (
	"bytes"
	"strings"
	"time"

	"github.com/metamorph-go/metamorph/internal/harness/proc"
)

// A transcript reads what a test binary prints under -test.v=test2json, and keeps a bounded part.
// Of a subtest's name it keeps the first level.
type transcript struct {
	order   []string // in which the tests began
	began   map[string]bool
	took    map[string]time.Duration // for each test that ended
	failed  []string
	paused  bool      // a top-level test waited to run in parallel
	current string    // the test that last began or went on
	log     proc.Head // what was printed since then, or what the first failed test printed
	crash   proc.Head // what the runtime said as it gave up

	line []byte
}

const (
	frame       = 0x16 // begins each line that package testing itself prints
	longestLine = 4 << 10
)

func (t *transcript) Write(p []byte) (int, error) {
	for line := range bytes.Lines(p) {
		if i := bytes.LastIndexByte(line, frame); i >= 0 { // the test's last line may have had no end
			t.line, line = t.line[:0], line[i:]
		}
		t.line = append(t.line, line[:min(len(line), longestLine-len(t.line))]...)
		if bytes.HasSuffix(line, []byte("\n")) {
			t.read(t.line)
			t.line = t.line[:0]
		}
	}
	return len(p), nil
}

func (t *transcript) read(line []byte) {
	switch {
	case line[0] == frame:
		t.readEvent(strings.Fields(string(line[1:])))
	case t.crash != nil || beginsCrash(line):
		_, _ = t.crash.Write(line) // a Head does not fail
	case t.failed == nil:
		_, _ = t.log.Write(line)
	}
}

func beginsCrash(line []byte) bool {
	return bytes.HasPrefix(line, []byte("panic: ")) || bytes.HasPrefix(line, []byte("fatal error: ")) || bytes.HasPrefix(line, []byte("runtime"))
}

// readEvent reads a line such as "=== RUN TestMean/empty" or "--- PASS: TestMean (0.02s)".
func (t *transcript) readEvent(words []string) {
	if len(words) < 3 {
		return
	}
	if t.began == nil {
		t.began, t.took = map[string]bool{}, map[string]time.Duration{}
	}
	levels := strings.SplitN(words[2], "/", 3)
	name := strings.Join(levels[:min(len(levels), 2)], "/")
	took, _ := time.ParseDuration(strings.Trim(words[len(words)-1], "()")) // zero where there is none
	switch words[1] {
	case "RUN", "CONT":
		t.current, t.crash = name, nil
		if t.failed == nil {
			t.log = t.log[:0]
		}
		if !t.began[name] {
			t.began[name], t.order = true, append(t.order, name)
		}
	case "PAUSE":
		t.paused = t.paused || len(levels) == 1
	case "FAIL:":
		t.failed, t.took[name] = append(t.failed, name), took
	case "PASS:", "SKIP:":
		t.took[words[2]] = took
	}
}

func (t *transcript) ended(name string) bool {
	_, ok := t.took[name]
	return ok
}

// parentOf returns the name of the top-level test.
func parentOf(name string) string {
	parent, _, _ := strings.Cut(name, "/")
	return parent
}
