package suite

import (
	"bytes"
	"strings"

	"github.com/metamorph-go/metamorph/internal/proc"
)

// A transcript reads what a test binary prints under -test.v=test2json, and keeps a bounded part.
// Of a subtest's name it keeps the first level.
type transcript struct {
	started []string
	ended   map[string]bool
	failed  []string
	current string    // the test that last began or went on
	log     proc.Head // what was printed since then, or what the first failed test printed
	crash   proc.Head // what the runtime said as it gave up

	line []byte
	seen map[string]bool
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
	if line[0] != frame {
		if t.crash != nil || bytes.HasPrefix(line, []byte("panic: ")) || bytes.HasPrefix(line, []byte("fatal error: ")) || bytes.HasPrefix(line, []byte("runtime")) {
			_, _ = t.crash.Write(line) // a Head does not fail
		} else if t.failed == nil {
			_, _ = t.log.Write(line)
		}
		return
	}
	words := strings.Fields(string(line[1:]))
	if len(words) < 3 {
		return
	}
	if t.seen == nil {
		t.seen, t.ended = map[string]bool{}, map[string]bool{}
	}
	levels := strings.SplitN(words[2], "/", 3)
	name := strings.Join(levels[:min(len(levels), 2)], "/")
	switch words[1] {
	case "RUN", "CONT":
		if t.current, t.crash = name, nil; t.failed == nil {
			t.log = t.log[:0]
		}
		if !t.seen[name] {
			t.seen[name], t.started = true, append(t.started, name)
		}
	case "FAIL:":
		t.failed = append(t.failed, name)
		t.ended[name] = true
	case "PASS:", "SKIP:":
		t.ended[words[2]] = true
	}
}

// parentOf returns the name of the top-level test.
func parentOf(name string) string {
	parent, _, _ := strings.Cut(name, "/")
	return parent
}
