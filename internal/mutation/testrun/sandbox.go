package testrun

import (
	"cmp"
	"errors"
	"fmt"
	"hash/maphash"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/metamorph-go/metamorph/internal/harness/confine"
	"github.com/metamorph-go/metamorph/internal/mutation/testrun/monitor"
)

// A sandbox is where one process at a time runs, so that what faulty code writes
// or removes reaches neither the user's tree nor the next run. It holds a copy of the
// package's folder and of the testdata above it, among links to the rest of the repository.
type sandbox struct {
	root       string // holds the plan, a link to the binary, and scratch
	scratch    string // all that the process may change: the mirror, and what is made afresh for each run
	repository string // the user's; it has a mirror in scratch
	faulty     string // the user's folder of the package with the faults; empty if that is outside the repository
	copied     []string
	dir        string // the mirror of the package whose tests these are
	temp       string
	binary     string // to which root has a link
	state      uint64 // the fingerprint of the fresh copy
}

// copyLimit is the most bytes that a sandbox copies. Further files are links.
const copyLimit = 256 << 20

const mirrorName = "m"

func newSandbox(root string, tested Package, faulty string) *sandbox {
	module := cmp.Or(tested.Module.Dir, tested.Dir[:max(len(tested.Dir)-len(tested.ImportPath), 0)]) // the standard library has none
	if module == "" || !strings.HasPrefix(tested.Dir, module) {
		module = tested.Dir
	}
	b := &sandbox{root: root, scratch: filepath.Join(root, monitor.Scratch), repository: repositoryOf(filepath.Clean(module)), copied: []string{tested.Dir}}
	b.dir, b.temp = b.mirror(tested.Dir), confine.Policy{Scratch: b.scratch}.Temp()
	if _, ok := below(b.repository, faulty); ok {
		b.faulty, b.copied = faulty, slices.Compact(append(b.copied, faulty))
	}
	return b
}

// below returns the rest of a path that is dir or lies in it.
func below(dir, path string) (string, bool) {
	rest, err := filepath.Rel(dir, path)
	return rest, err == nil && filepath.IsLocal(rest)
}

// repositoryOf returns the root of the git repository or Go workspace around dir, or else dir.
// Tests often reach that far with relative paths.
func repositoryOf(dir string) string {
	for root := dir; root != filepath.Dir(root); root = filepath.Dir(root) {
		for _, sign := range []string{".git", "go.work"} {
			if _, err := os.Lstat(filepath.Join(root, sign)); err == nil {
				return root
			}
		}
	}
	return dir
}

// mirror returns what stands for one of the repository's paths.
func (b *sandbox) mirror(path string) string {
	return filepath.Join(b.scratch, mirrorName, filepath.Base(b.repository), path[len(b.repository):])
}

// ready prepares a run with some of the faulty package's files replaced. It returns the path by which to start the binary.
func (b *sandbox) ready(binary, plan string, files map[string][]byte) (string, error) {
	if err := b.reset(); err != nil {
		return "", err
	}
	for name, text := range files {
		if b.faulty != "" {
			path := filepath.Join(b.mirror(b.faulty), name) // which may be a link to the user's file
			b.state = 0
			if err := os.Remove(path); err != nil {
				return "", err
			}
			if err := os.WriteFile(path, text, 0o600); err != nil {
				return "", err
			}
		}
	}
	link := filepath.Join(b.root, filepath.Base(binary))
	if b.binary != binary {
		_ = os.Remove(link) // there may be none
		if err := os.Link(binary, link); err != nil {
			return "", err
		}
		b.binary = binary
	}
	return link, overwrite(filepath.Join(b.root, monitor.PlanFile), plan)
}

// overwrite is like os.WriteFile, but does not empty the file first. After that, ext4 would send it to the disk as it is closed.
func overwrite(path, text string) error {
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	_, err = f.WriteString(text)
	return errors.Join(err, f.Truncate(int64(len(text))), f.Close())
}

// reset undoes what the last run left.
func (b *sandbox) reset() error {
	if left, err := os.ReadDir(b.scratch); err == nil && b.state != 0 && b.state == b.fingerprint() {
		for _, entry := range left {
			if path := filepath.Join(b.scratch, entry.Name()); entry.Name() != mirrorName && !b.isFresh(path) {
				err = errors.Join(err, removeAll(path))
			}
		}
		return errors.Join(err, os.MkdirAll(b.temp, 0o700))
	}
	if err := errors.Join(removeAll(b.scratch), os.MkdirAll(b.temp, 0o700)); err != nil {
		return err
	}
	if err := b.populate(); err != nil {
		return fmt.Errorf("copying the package's folder: %w", err)
	}
	b.state = b.fingerprint()
	return nil
}

// isFresh reports whether path is the home or the temporary folder, and is as good as new. Looking costs less than making it again.
func (b *sandbox) isFresh(path string) bool {
	if path != b.temp && path != (confine.Policy{Scratch: b.scratch}).Home() {
		return false
	}
	if info, err := os.Lstat(path); err != nil || info.Mode() != fs.ModeDir|0o700 {
		return false
	}
	entries, err := os.ReadDir(path)
	return err == nil && len(entries) == 0
}

// populate copies the packages' folders and each testdata above them, and links to the rest.
// The folders are made before any link, so that nothing is written through one.
func (b *sandbox) populate() error {
	room := int64(copyLimit)
	for _, dir := range b.copied {
		if err := os.MkdirAll(b.mirror(dir), 0o700); err != nil {
			return err
		}
	}
	for _, dir := range b.copied {
		if err := b.fill(dir, &room); err != nil {
			return err
		}
	}
	for _, dir := range b.copied {
		for dir != b.repository {
			dir = filepath.Dir(dir)
			entries, err := os.ReadDir(dir)
			if err != nil {
				return err
			}
			for _, entry := range entries {
				path := filepath.Join(dir, entry.Name())
				// The folder exists already if it holds a package.
				if entry.Name() != "testdata" || !entry.IsDir() || os.Mkdir(b.mirror(path), 0o700) != nil {
					b.link(path)
				} else if err := b.fill(path, &room); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// link may fail: Windows wants a privilege for it. A test that needs the file then fails by name.
func (b *sandbox) link(path string) {
	target, err := filepath.EvalSymlinks(path)
	if err != nil {
		target = path
	}
	_ = os.Symlink(target, b.mirror(path))
}

// fill copies the entries of dir, but for other packages and hidden folders.
func (b *sandbox) fill(dir string, room *int64) error {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		info, err := entry.Info()
		switch {
		case err != nil:
		case info.IsDir() && (!slices.Contains(b.copied, dir) || holdsData(path)):
			if err = os.Mkdir(b.mirror(path), 0o700); err == nil {
				err = b.fill(path, room)
			}
		case info.Mode().IsRegular() && info.Size() <= *room:
			*room -= info.Size()
			var data []byte
			if data, err = os.ReadFile(path); err == nil {
				err = os.WriteFile(b.mirror(path), data, info.Mode().Perm()|0o600)
			}
		default:
			b.link(path)
		}
		if err != nil && !errors.Is(err, fs.ErrPermission) && !errors.Is(err, fs.ErrExist) { // what we cannot read, nor can the tests
			return err
		}
	}
	return nil
}

func holdsData(dir string) bool {
	name := filepath.Base(dir)
	if name == "testdata" {
		return true
	}
	if strings.HasPrefix(name, ".") || slices.Contains([]string{"vendor", "node_modules"}, name) {
		return false
	}
	code := false
	_ = filepath.WalkDir(dir, func(path string, _ fs.DirEntry, _ error) error {
		if code = strings.HasSuffix(path, ".go"); code {
			return fs.SkipAll
		}
		return nil
	})
	return !code
}

// fingerprint changes when a file of the copy does.
func (b *sandbox) fingerprint() uint64 {
	var h maphash.Hash
	h.SetSeed(fingerprintSeed)
	_ = filepath.WalkDir(filepath.Join(b.scratch, mirrorName), func(path string, entry fs.DirEntry, err error) error {
		_, _ = h.WriteString(path) // a hash does not fail
		if err != nil || entry.Type() == fs.ModeSymlink || strings.HasSuffix(path, ".go") && filepath.Dir(path) == b.dir {
			return nil // these are many, and their names are enough
		}
		if info, err := entry.Info(); err == nil && entry.IsDir() {
			maphash.WriteComparable(&h, info.Mode())
		} else if err == nil {
			maphash.WriteComparable(&h, [...]int64{info.Size(), info.ModTime().UnixNano(), int64(info.Mode())})
		}
		return nil
	})
	return h.Sum64()
}

var fingerprintSeed = maphash.MakeSeed()

// removeAll also removes the folders that a test made read-only.
func removeAll(root string) error {
	if os.RemoveAll(root) == nil {
		return nil
	}
	_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700) // RemoveAll will say what is wrong
		}
		return nil
	})
	return os.RemoveAll(root)
}
