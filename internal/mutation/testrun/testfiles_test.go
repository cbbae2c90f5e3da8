package testrun

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestOnlyATestsOwnGoroutineIsStopped(t *testing.T) {
	const src = `package p
func TestA(t *testing.T) {
	t.Error("stops")
	t.Run("", func(u *testing.T) {
		u.Errorf("stops")
		t.Fail()
	})
	go func() { t.Error("elsewhere") }()
	defer t.Error("not a statement")
	if t.Error("in a head"); true {
		t := mock{}
		t.Error("another t")
	}
}
func helper(t *testing.T) { t.Error("may be anywhere") }
`
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "p_test.go"), []byte(src), 0o666); err != nil {
		t.Fatal(err)
	}
	files, err := TestFiles(dir)
	if err != nil {
		t.Fatal(err)
	}
	text, err := hooked(files[0], "p/faultswitch")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(text)) {
		if strings.Contains(line, "stops") != strings.Contains(line, "FailNow") {
			t.Errorf("got the line %q", line)
		}
	}
}
