package change

import (
	"go/ast"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/metamorph-go/metamorph/internal/source/load"
)

// In the fixture, the name of each exported function says what the changes do to it.
func TestSince(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/changes.txtar")
	must(t, err)
	dir := t.TempDir()
	checkOut := func(version string) {
		for _, f := range archive.Files {
			if name, ok := strings.CutPrefix(f.Name, version); ok {
				must(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o777))
				must(t, os.WriteFile(filepath.Join(dir, name), f.Data, 0o666))
			}
		}
	}
	checkOut("old/")
	commit(t, dir)
	checkOut("old/") // with new dates, which git would like to note in its index
	checkOut("new/")
	must(t, os.Remove(filepath.Join(dir, "removed.go")))
	index := filepath.Join(dir, ".git", "index")
	before, err := os.Stat(index)
	must(t, err)

	prog, err := load.Packages(t.Context(), load.Config{Dir: dir, Dependencies: true}, "./...")
	must(t, err)
	must(t, prog.Err())
	changes, err := Since(t.Context(), prog, "HEAD")
	must(t, err)
	for _, f := range prog.Funcs() {
		name := f.Obj.Name()
		reaches := strings.HasPrefix(name, "Reaches")
		affected := reaches || strings.HasPrefix(name, "Affected")
		if ast.IsExported(name) && (changes.Reaches(f) != reaches || changes.Affects(f) != affected) {
			t.Errorf("%s: Reaches is %t, and Affects is %t", f.Short, changes.Reaches(f), changes.Affects(f))
		}
	}
	must(t, changes.Close())
	if after, err := os.Stat(index); err != nil || !after.ModTime().Equal(before.ModTime()) {
		t.Error("the index was written")
	}
}

func TestTouched(t *testing.T) {
	dir := t.TempDir()
	write := func(name, text string) {
		must(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o777))
		must(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666))
	}
	write("go.mod", "module m\n")
	write("apart/a.go", "package apart\n")
	write("low/l.go", "package low\n")
	write("low/inner/i.go", "package inner\n")
	write("high/h.go", "package high\n\nimport _ \"m/low\"\n")
	commit(t, dir)
	for _, step := range []struct{ file, text, want string }{
		{"notes.txt", "", "m/apart"}, // for want of any
		{"low/inner/i.go", "package inner // edited\n", "m/low/inner"},
		{"low/data/table.txt", "", "m/high m/low m/low/inner"},
		{"go.mod", "module m\n\ngo 1.22\n", "./..."},
	} {
		write(step.file, step.text)
		if got := strings.Join(Touched(t.Context(), load.Config{Dir: dir}, "HEAD", []string{"./..."}), " "); got != step.want {
			t.Errorf("after a change to %s, got %q, want %q", step.file, got, step.want)
		}
	}
}

func commit(t *testing.T, dir string) {
	t.Helper()
	for _, args := range []string{"init -q", "add .", "-c user.name=test -c user.email=test@example.com commit -qm old"} {
		must(t, exec.Command("git", append([]string{"-C", dir}, strings.Fields(args)...)...).Run())
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
