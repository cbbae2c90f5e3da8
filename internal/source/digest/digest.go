// Package digest sums up source code, so that a result can be kept for as long as the code behind it is unchanged.
//
// [List] does so for whole packages without reading them as Go, which is quick. An [Index] does so
// for one function and all that it can reach, so that an edit elsewhere in its package leaves the sum as it is.
//
// Both go by the exact text, comments included, since findings lean on those.
// Whether two versions behave alike is for package change.
package digest

import (
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Of sums up some texts, in their order.
func Of(texts ...string) string {
	h := sha256.New()
	for _, text := range texts {
		fmt.Fprintf(h, "%d %s", len(text), text)
	}
	return fmt.Sprintf("%x", h.Sum(nil))
}

// Files sums up the names and the contents of some files, or of a folder the names in it. One that cannot be read counts as missing.
func Files(paths ...string) string {
	h := sha256.New()
	for _, path := range paths {
		fmt.Fprintln(h, path)
		switch info, err := os.Stat(path); {
		case err != nil:
		case info.IsDir():
			entries, _ := os.ReadDir(path)
			fmt.Fprintln(h, entries)
		case info.Mode().IsRegular(): // a pipe would block
			if f, err := os.Open(path); err == nil {
				n, _ := io.Copy(h, f)
				fmt.Fprintln(h, n, f.Close())
			}
		}
	}
	return fmt.Sprintf("%x", h.Sum(nil))
}

// volatile lists the variables that a shell changes between two runs of one command.
var volatile = []string{"_", "OLDPWD", "PWD", "SHLVL"}

// Environment sums up the environment variables.
func Environment() string {
	env := slices.DeleteFunc(os.Environ(), func(v string) bool {
		name, _, _ := strings.Cut(v, "=")
		return slices.Contains(volatile, name)
	})
	slices.Sort(env)
	return Of(env...)
}

// TestData sums up the files that the tests in a folder are likely to read: its testdata, and hidden ones such as .env.
func TestData(dir string) string {
	var paths []string
	_ = filepath.WalkDir(filepath.Join(dir, "testdata"), func(path string, _ fs.DirEntry, _ error) error { // there may be none
		paths = append(paths, path)
		return nil
	})
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), ".") && !entry.IsDir() {
			paths = append(paths, filepath.Join(dir, entry.Name()))
		}
	}
	return Files(paths...)
}
