// Package overlay builds a package with files added or replaced, and leaves
// the user's tree as it is.
package overlay

import (
	"context"
	"errors"
	"fmt"
	"go/version"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"github.com/metamorph-go/metamorph/internal/harness/proc"
	"github.com/metamorph-go/metamorph/internal/source/load"
)

// A Workspace is a set of changes to one package, and a scratch folder.
type Workspace struct {
	// Dir is the package's folder. For a package in the module cache,
	// where the go command refuses overlays, it is that of a copy.
	Dir string
	// Scratch is a folder that Close removes.
	Scratch string

	config  load.Config
	pkg     *load.Package
	replace map[string]string
}

// New returns a workspace with no changes.
func New(ctx context.Context, c load.Config, pkg *load.Package) (*Workspace, error) {
	if err := pkg.Runnable(); err != nil {
		return nil, err
	}
	scratch, err := os.MkdirTemp("", "metamorph-")
	if err != nil {
		return nil, err
	}
	w := &Workspace{Dir: pkg.Dir, Scratch: scratch, config: c, pkg: pkg, replace: map[string]string{}}
	if pkg.Module != nil && !pkg.Module.Main && !w.Vendored() {
		if err := w.leaveModuleCache(ctx); err != nil {
			return nil, errors.Join(err, w.Close())
		}
	}
	return w, nil
}

// Close removes the scratch folder.
func (w *Workspace) Close() error { return os.RemoveAll(w.Scratch) }

// Vendored reports whether the package lies in a vendor folder, where no package can be added.
func (w *Workspace) Vendored() bool {
	return w.pkg.Module != nil && !w.pkg.Module.Main &&
		strings.HasSuffix(filepath.ToSlash(w.pkg.Dir), "/vendor/"+w.pkg.PkgPath)
}

// Put adds or replaces a file. Its name is absolute, or relative to Dir.
func (w *Workspace) Put(name string, content []byte) error {
	if !filepath.IsAbs(name) {
		name = filepath.Join(w.Dir, name)
	}
	if w.replace[name] == "" {
		w.replace[name] = filepath.Join(w.Scratch, strconv.Itoa(len(w.replace))+"_"+filepath.Base(name))
	}
	return os.WriteFile(w.replace[name], content, 0o600)
}

// PutAll puts each of some files, by name.
func (w *Workspace) PutAll(files map[string][]byte) error {
	for name, content := range files {
		if err := w.Put(name, content); err != nil {
			return err
		}
	}
	return nil
}

// A BuildError is a failure of the go command.
type BuildError struct{ Output string }

func (e *BuildError) Error() string { return strings.TrimSpace(e.Output) }

// Go runs a go command such as "build" or "test" with the changes in force.
func (w *Workspace) Go(ctx context.Context, verb string, args ...string) ([]byte, error) {
	c := w.config
	var err error
	if c.Overlay, err = c.Overlay.With(w.replace, w.Scratch); err != nil {
		return nil, err
	}
	return w.run(ctx, slices.Concat([]string{verb}, c.BuildFlags(), args)...)
}

func (w *Workspace) run(ctx context.Context, args ...string) ([]byte, error) {
	cmd := proc.Command(ctx, "go", args...)
	cmd.Dir = w.config.Dir
	cmd.Env = append(cmd.Environ(), "GOTMPDIR="+w.Scratch) // a killed go command does not clean up
	if args[0] == "build" && os.Getenv("GOGC") == "" {     // the compiler spends a sixth of its time on collections
		cmd.Env = append(cmd.Env, "GOGC=300")
	}
	var stderr strings.Builder
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case err != nil && strings.Contains(stderr.String(), syscall.ENOSPC.Error()): // no fault of the code
		return nil, fmt.Errorf("building in %s and in Go's build cache: %w", os.TempDir(), syscall.ENOSPC)
	case err != nil && cmd.ProcessState != nil:
		return out, &BuildError{stderr.String() + string(out)}
	case err != nil:
		return nil, fmt.Errorf("running the go command: %w", err)
	}
	return out, nil
}

// VersionLine returns the build line that lets a new file of pkg use Go 1.21.
// It is empty unless the module is older, since it would also change how loops behave.
func VersionLine(pkg *load.Package) string {
	if m := pkg.Module; m != nil && version.Compare("go"+m.GoVersion, "go1.21") < 0 {
		return "//go:build go1.21\n"
	}
	return ""
}

// StandardRoot returns the folder of the standard library's source, or "" if no overlay
// may add to it, since the go command has downloaded it into the module cache.
func (w *Workspace) StandardRoot(ctx context.Context) string {
	out, _ := proc.Output(ctx, w.config.Dir, "go", "env", "GOROOT", "GOMODCACHE") // a build will report any trouble
	root, cache, _ := strings.Cut(strings.TrimSpace(string(out)), "\n")
	if root == "" || strings.HasPrefix(root, cache) {
		return ""
	}
	return filepath.Join(root, "src")
}
