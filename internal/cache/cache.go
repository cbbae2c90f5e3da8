// Package cache says where commands keep results for their next run, and for how long.
//
// A file there belongs to one build of metamorph, which stands for the version of its format.
// One that is missing, damaged or of another build only costs time.
package cache

import (
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime/debug"
	"sync"
	"time"
)

// Build returns a name for the running program that changes whenever its code does.
var Build = sync.OnceValue(func() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Sum != "" {
		return info.Main.Sum
	}
	path, err := os.Executable()
	h := sha256.New()
	if f, failed := os.Open(path); err != nil || failed != nil || sum(h, f) != nil {
		return time.Now().String() // so that nothing is taken for its own
	}
	return fmt.Sprintf("%x", h.Sum(nil))
})

func sum(w io.Writer, f *os.File) error {
	defer f.Close() //nolint:errcheck // only read
	_, err := io.Copy(w, f)
	return err
}

// Path returns the file in which a command keeps its results on some subject, or "" if the user has no cache folder.
func Path(command, subject string) string {
	dir, err := os.UserCacheDir()
	if err != nil {
		return ""
	}
	return filepath.Join(dir, "metamorph", command, fmt.Sprintf("%.12x", sha256.Sum256([]byte(subject))))
}

// age is how long a file is kept after it was last written.
const age = 14 * 24 * time.Hour

// Prepare makes the folder of a path, and removes the other files in it that are old.
func Prepare(path string) error {
	dir := filepath.Dir(path)
	entries, _ := os.ReadDir(dir) // there may be none yet
	for _, e := range entries {
		if info, err := e.Info(); err == nil && time.Since(info.ModTime()) > age && e.Name() != filepath.Base(path) {
			_ = os.Remove(filepath.Join(dir, e.Name()))
		}
	}
	return os.MkdirAll(dir, 0o777)
}
