package suite

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/metamorph-go/metamorph/internal/load"
	"github.com/metamorph-go/metamorph/internal/proc"
)

// An Input is a file or an environment variable that the tests read, and a digest of it.
type Input struct {
	File     string `json:",omitempty"`
	Variable string `json:",omitempty"`
	Digest   string
}

// Changed reports whether the input is no longer what it was.
func (in Input) Changed() bool { return in.digest() != in.Digest }

func (in Input) digest() string {
	h := sha256.New()
	if in.File != "" {
		digestFile(h, in.File)
	} else {
		fmt.Fprint(h, os.Getenv(in.Variable))
	}
	return fmt.Sprintf("%x", h.Sum(nil))
}

// digestFile writes a file's content or a folder's names. A file that cannot be read differs from an empty one.
func digestFile(w io.Writer, path string) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
	case info.IsDir():
		entries, _ := os.ReadDir(path)
		fmt.Fprint(w, entries)
	case info.Mode().IsRegular():
		if f, err := os.Open(path); err == nil {
			n, _ := io.Copy(w, f)
			fmt.Fprint(w, n, f.Close())
		}
	}
}

// readInputs reads the log that package testing keeps for the cache of go test.
// There is none if TestMain runs no test.
func (b *sandbox) readInputs(log string) []Input {
	text, _ := os.ReadFile(log)
	var inputs []Input
	seen, dir := map[Input]bool{}, b.dir
	for line := range strings.Lines(string(text)) {
		var in Input
		switch op, name, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " "); op {
		case "getenv":
			in.Variable = name
		case "chdir":
			dir = name
		case "open", "stat":
			if !filepath.IsAbs(name) {
				name = filepath.Join(dir, name)
			}
			if rest, ok := strings.CutPrefix(name, b.mirror(b.module)); ok {
				in.File = b.module + rest
			} else if strings.HasPrefix(name, b.module) {
				in.File = name
			}
		}
		if in != (Input{}) && !seen[in] {
			seen[in] = true
			in.Digest = in.digest()
			inputs = append(inputs, in)
		}
	}
	return inputs
}

// Digest sums up, without building them, all that goes into the tests of pkg:
// the toolchain and its settings, the source of every package, and testdata.
func Digest(ctx context.Context, c load.Config, pkg *load.Package) (string, error) {
	goCommand := func(args ...string) ([]byte, error) {
		cmd := proc.Command(ctx, "go", args...)
		cmd.Dir = c.Dir
		out, err := cmd.Output()
		if err != nil {
			return nil, fmt.Errorf("go %s: %w", args[0], err)
		}
		return out, nil
	}
	env, err := goCommand("env", "GOVERSION", "GOOS", "GOARCH", "GOAMD64", "GOARM64", "GOFLAGS", "GOEXPERIMENT", "GODEBUG", "CGO_ENABLED", "CGO_CFLAGS", "CGO_LDFLAGS")
	if err != nil {
		return "", err
	}
	const fields = "-json=Dir,Standard,Module,DefaultGODEBUG,GoFiles,CgoFiles,CFiles,CXXFiles,HFiles,SFiles,EmbedFiles"
	list, err := goCommand(slices.Concat([]string{"list", "-e", "-deps", "-test", fields}, c.BuildFlags(), []string{pkg.PkgPath})...)
	if err != nil {
		return "", err
	}
	h := sha256.New()
	fmt.Fprintf(h, "%s", env)
	for decoder := json.NewDecoder(bytes.NewReader(list)); decoder.More(); {
		var p struct {
			Dir, DefaultGODEBUG                                             string
			Standard                                                        bool
			Module                                                          struct{ Sum, GoVersion string }
			GoFiles, CgoFiles, CFiles, CXXFiles, HFiles, SFiles, EmbedFiles []string
		}
		if err := decoder.Decode(&p); err != nil {
			return "", err
		}
		fmt.Fprintln(h, p.Dir, p.Module, p.DefaultGODEBUG)
		if p.Standard || p.Module.Sum != "" && !strings.Contains(filepath.ToSlash(p.Dir), "/vendor/") {
			continue
		}
		for _, name := range slices.Concat(p.GoFiles, p.CgoFiles, p.CFiles, p.CXXFiles, p.HFiles, p.SFiles, p.EmbedFiles) {
			if !filepath.IsAbs(name) { // the generated main is in the build cache
				fmt.Fprintln(h, name)
				digestFile(h, filepath.Join(p.Dir, name))
			}
		}
	}
	// The log of inputs misses what TestMain and child processes read.
	_ = filepath.WalkDir(filepath.Join(pkg.Dir, "testdata"), func(path string, _ fs.DirEntry, _ error) error {
		digestFile(h, path)
		return nil
	})
	return fmt.Sprintf("%x", h.Sum(nil)), nil
}
