package testrun

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/metamorph-go/metamorph/internal/mutation/testrun/monitor"
	"github.com/metamorph-go/metamorph/internal/source/digest"
)

// An Input is a file that the tests read, and a digest of it.
type Input struct{ File, Digest string }

// Changed reports whether the input is no longer what it was.
func (in Input) Changed() bool { return newInput(in.File) != in }

func newInput(path string) Input { return Input{path, digest.Files(path)} }

// readings are what a run looked at.
type readings struct {
	inputs  []Input
	started []string // the names of programs, other than the test binary
	source  bool     // it read the source of the faulty package, or started a program that may have
}

// readInputs reads the monitor's log.
func (b *sandbox) readInputs() (r readings) {
	text, _ := os.ReadFile(filepath.Join(b.root, monitor.InputsFile)) // the monitor has made it
	seen := map[string]bool{}
	for fields := strings.Split(string(text), "\x00"); len(fields) >= 3; fields = fields[3:] {
		op, dir, path := fields[0], fields[1], fields[2]
		if !filepath.IsAbs(path) {
			path = filepath.Join(dir, path)
		}
		if rest, ok := below(b.mirror(b.repository), path); ok {
			path = filepath.Join(b.repository, rest)
		} else if _, ok := below(b.root, path); ok { // the run made it, or it is the binary
			continue
		}
		switch {
		case seen[op+path]:
		case op == monitor.OpStart:
			r.started, r.source = append(r.started, strings.TrimSuffix(filepath.Base(path), ".exe")), true
		default:
			r.inputs = append(r.inputs, newInput(path))
			r.source = r.source || filepath.Dir(path) == b.faulty && filepath.Ext(path) == ".go"
		}
		seen[op+path] = true
	}
	return r
}
