package harness

import (
	"context"
	"errors"
	"fmt"
	"go/types"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/metamorph-go/metamorph/internal/emit/gofile"
	"github.com/metamorph-go/metamorph/internal/harness/overlay"
	"github.com/metamorph-go/metamorph/internal/harness/proc/limit"
	"github.com/metamorph-go/metamorph/internal/harness/worker"
	"github.com/metamorph-go/metamorph/internal/law"
	"github.com/metamorph-go/metamorph/internal/source/load"
)

// What the overlay adds to the user's package. The table imports nothing of
// ours, so that it makes no cycle even in the standard library.
const (
	tableFile  = "metamorph_table.go"
	tableName  = "MetamorphTable"
	workerDir  = "metamorph_worker"
	commandDir = "metamorph_main"
)

// A slot is one function in the worker's table.
type slot struct {
	index  int
	source string // an expression
	broken string // the compiler's complaint, if it had one
	unused bool

	observes types.Type // if it is an observer
}

func (p *planner) newSlot(source string) *slot {
	s := &slot{index: len(p.slots), source: source}
	p.slots = append(p.slots, s)
	return s
}

var workerLibrary = sync.OnceValues(func() (*gofile.Library, error) {
	return gofile.ParseLibrary(law.Source, limit.Source, worker.Source)
})

var (
	complaint = regexp.MustCompile(`(?m)^\S*metamorph_slot_(\d+):\d+(?::\d+)?: (.*)`)
	// In the standard library, a package that helps to make an argument may import the one under test.
	cycle = regexp.MustCompile(`(?s)imports (\S+) from ` + tableFile + `.*import cycle not allowed`)
)

// compile builds the worker. A slot that does not compile is left out, and costs nothing else.
func (p *Program) compile(ctx context.Context, plan *planner, binary string) error {
	main, err := p.putWorker(ctx)
	if err != nil {
		return err
	}
	name, err := p.putSources(plan)
	if err != nil {
		return err
	}
	p.binary = filepath.Join(p.workspace.Scratch, binary)
	compiler := "-gcflags=" + p.Package.PkgPath + "=-e -dwarf=false"
	if plan.options.Unoptimised {
		compiler += " -N -l"
	}
	for {
		if err := p.workspace.Put(tableFile, p.table(name, plan.slots)); err != nil {
			return err
		}
		_, err := p.workspace.Go(ctx, "build", "-buildvcs=false", "-ldflags=-s -w", compiler, "-o", p.binary, main)
		failure, failed := errors.AsType[*overlay.BuildError](err)
		if !failed {
			return err
		}
		if !p.blame(plan.slots, failure.Output) {
			return fmt.Errorf("building the harness for %s: %w", p.Package.PkgPath, err)
		}
	}
}

// blame marks the slots of which a build's output complains, and reports whether any is new.
func (p *Program) blame(slots []*slot, output string) (found bool) {
	mark := func(s *slot, reason string) {
		if s.broken == "" {
			s.broken, found = reason, true
		}
	}
	for _, m := range complaint.FindAllStringSubmatch(output, -1) {
		index, _ := strconv.Atoi(m[1]) // the pattern admits only digits
		mark(slots[index], m[2])
	}
	if m := cycle.FindStringSubmatch(output); m != nil {
		for _, s := range slots {
			if strings.Contains(p.Scope.Imports(s.source), strconv.Quote(m[1])) {
				mark(s, "importing "+m[1]+" would make a cycle")
			}
		}
	}
	return found
}

func (p *Program) table(packageName string, slots []*slot) []byte {
	var body strings.Builder
	fmt.Fprintf(&body, "var %s = []interface{}{\n", tableName)
	for _, s := range slots {
		if s.broken != "" || s.unused {
			body.WriteString("nil,\n")
		} else {
			fmt.Fprintf(&body, "//line metamorph_slot_%d:1\n%s,\n", s.index, s.source)
		}
	}
	body.WriteString("}\n")
	return fmt.Appendf(nil, "%s\npackage %s\n%s%s", overlay.VersionLine(p.Package), packageName, p.Scope.Imports(body.String()), &body)
}

// putWorker adds the main package, and returns the go command's name for it.
//
// The worker's own code takes a second to compile, and the go command caches it by folder. So it goes beside
// the standard library, where it serves every module, or else at the root of this one.
func (p *Program) putWorker(ctx context.Context) (string, error) {
	library, err := workerLibrary()
	if err != nil {
		return "", err
	}
	scope := gofile.NewScope(types.NewPackage("main", "main"))
	file := func(name, body string) []byte {
		return fmt.Appendf(nil, "%s\npackage %s\n%s%s", overlay.VersionLine(p.Package), name, scope.Imports(body), body)
	}
	roots := map[string]bool{"Serve": true}
	for _, r := range law.Catalogue() { // a screening names its relation
		roots[gofile.Exported(r.Name)] = true
	}
	serve := library.Bundle(scope, "", roots)
	table := scope.Import(p.Package.PkgPath, "tested") + "." + tableName
	if p.workspace.Vendored() {
		main := filepath.Join(p.workspace.Scratch, "main.go")
		return main, os.WriteFile(main, file("main", serve+"func main() { Serve("+table+") }\n"), 0o600)
	}
	root, rootPath := p.workspace.StandardRoot(ctx), ""
	if m := p.Package.Module; root == "" && m != nil {
		rootPath = m.Path
	}
	if root == "" {
		root = strings.TrimSuffix(p.workspace.Dir, filepath.FromSlash(strings.TrimPrefix(p.Package.PkgPath, rootPath)))
	}
	main := fmt.Sprintf("func main() { %s.Serve(%s) }\n", scope.Import(path.Join(rootPath, workerDir), "worker"), table)
	// Below the package, the command may import it even if that is internal.
	return path.Join(p.Package.PkgPath, commandDir), errors.Join(
		p.workspace.Put(filepath.Join(root, workerDir, "worker.go"), file("worker", serve)),
		p.workspace.Put(filepath.Join(commandDir, "main.go"), file("main", main)))
}

// putSources adds the test files that hold generators and the caller's own, and makes
// a command into a package that can be imported. It returns the package's name.
func (p *Program) putSources(plan *planner) (string, error) {
	name := p.Package.Name
	files := plan.generatorFiles
	if name == "main" {
		name = "command"
		files = append(files, p.Package.GoFiles...)
		if err := p.hideTests(); err != nil {
			return "", err
		}
	}
	sources := map[string][]byte{}
	for _, file := range files {
		src, err := p.Package.Overlay.ReadFile(file)
		if err != nil {
			return "", err
		}
		sources[filepath.Base(file)] = src
	}
	maps.Copy(sources, plan.options.Files)
	clause := regexp.MustCompile(`(?m)^\x{FEFF}?package\s+main\b`)
	for base, src := range sources {
		if at := clause.FindIndex(src); at != nil && name != p.Package.Name {
			src = fmt.Appendf(nil, "%spackage %s%s", src[:at[0]], name, src[at[1]:])
		}
		if stem, ok := strings.CutSuffix(base, "_test.go"); ok {
			base = stem + "_metamorph.go"
		}
		if err := p.workspace.Put(base, src); err != nil {
			return "", err
		}
	}
	return name, nil
}

// hideTests keeps the go command from the test files, whose package clauses no longer agree with the rest.
func (p *Program) hideTests() error {
	files, err := load.TestFiles(p.Package.Dir)
	for _, file := range files {
		err = errors.Join(err, p.workspace.Put(filepath.Base(file), []byte("package command\n")))
	}
	return err
}
