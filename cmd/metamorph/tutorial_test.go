//go:build unix

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/metamorph-go/metamorph/internal/tools/testenv"
)

// TestTutorial does what docs/tutorial.md tells its reader to do. The words after
// the opening fence of a code block say what the block is:
//
//	console         commands, each after "$ ", and all that they print
//	go save=FILE    a file to write
//	diff edit=FILE  lines to replace in a file
//	go from=FILE    text that a file must contain
func TestTutorial(t *testing.T) {
	t.Parallel()
	r := newReader(t)
	page := readText(t, filepath.Join(testenv.Root(), "docs", "tutorial.md"))
	for _, block := range codeBlock.FindAllStringSubmatch(page, -1) {
		kind, file, _ := strings.Cut(block[1], "=")
		file, text := filepath.Join(r.dir, file), block[2]
		switch kind {
		case "console":
			r.run(text)
		case "go save":
			r.save(file, text)
		case "diff edit":
			r.edit(file, text)
		case "go from":
			r.find(file, text)
		case "sh", "yaml": // installing, and the workflow
		default:
			t.Fatalf("unknown kind of block %q", block[1])
		}
	}
	if r.commands == 0 {
		t.Error("the tutorial has no commands")
	}
}

// A reader follows the tutorial in a folder of its own.
type reader struct {
	t        *testing.T
	dir      string
	env      []string
	commands int // how many have run
	status   int // of the last one
}

func newReader(t *testing.T) *reader {
	home := t.TempDir()
	env := append(os.Environ(), goSettings(t)...)
	env = append(env, "HOME="+home, "XDG_CACHE_HOME="+home, "XDG_CONFIG_HOME="+home, "GIT_CONFIG_NOSYSTEM=1", "GOWORK=off", "METAMORPH_SEED=",
		"GIT_AUTHOR_NAME=reader", "GIT_COMMITTER_NAME=reader", "EMAIL=reader@example.com")
	return &reader{t: t, dir: t.TempDir(), env: env}
}

// testTime matches the time that go test prints for a package.
var testTime = regexp.MustCompile(`(?m)\t[\d.]+s$`)

func (r *reader) run(transcript string) {
	for _, step := range regexp.MustCompile(`(?m)^\$ `).Split(transcript, -1)[1:] {
		command, want, _ := strings.Cut(step, "\n")
		// Each command has a new shell, so the last status is restored for "echo $?".
		cmd := exec.CommandContext(r.t.Context(), "sh", "-c", fmt.Sprintf("(exit %d); %s", r.status, command))
		cmd.Dir, cmd.Env = r.dir, r.env
		got, err := cmd.CombinedOutput()
		if cmd.ProcessState == nil {
			r.t.Fatal(err)
		}
		if testTime.ReplaceAllString(string(got), "") != testTime.ReplaceAllString(want, "") {
			r.t.Fatalf("%q prints:\n%s\nbut the tutorial says:\n%s", command, got, want)
		}
		r.status = cmd.ProcessState.ExitCode()
		r.commands++
	}
}

func (r *reader) save(file, text string) {
	if err := os.WriteFile(file, []byte(text), 0o666); err != nil {
		r.t.Fatal(err)
	}
}

func (r *reader) edit(file, diff string) {
	lines := map[byte]string{}
	for line := range strings.Lines(diff) {
		lines[line[0]] += line[1:]
	}
	before, after := r.find(file, lines['-'])
	r.save(file, before+lines['+']+after)
}

// find returns what a file holds before and after some text, which must be there.
func (r *reader) find(file, text string) (before, after string) {
	before, after, ok := strings.Cut(readText(r.t, file), text)
	if !ok {
		r.t.Fatalf("%s holds:\n%s\nbut the tutorial shows:\n%s", filepath.Base(file), before, text)
	}
	return before, after
}
