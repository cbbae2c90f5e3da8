package safefile

import (
	"os"
	"path/filepath"
	"testing"
)

func TestWriteReplacesOnlyItsOwn(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new", "file")
	for _, step := range []struct {
		data, mark, want string
	}{
		{"ours 1", "ours", "ours 1"},
		{"ours 2", "ours", "ours 2"},
		{"theirs", "theirs", "ours 2"},
	} {
		err := Write(path, []byte(step.data), Prefix(step.mark))
		got, _ := os.ReadFile(path)
		if string(got) != step.want || (err == nil) != (step.data == step.want) {
			t.Errorf("after writing %q the file has %q, and the error is %v", step.data, got, err)
		}
	}
}
