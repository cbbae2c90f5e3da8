// Package incremental checks a tree of packages, and repeats only the work that an edit has outdated.
//
//	tree, err := incremental.Open(ctx, patterns, options)
//	...
//	tally, err := tree.Check(ctx, seed)
//	tree.SuggestFixes(ctx, tally)
//
// It keeps a file for each package in the user's cache folder. A package whose source, tests and
// imports are unchanged is not even read. In any other, a function is run again only if its key
// has changed, which sums up all that its check can reach. The results are those of a run with no cache.
//
// It reads a few packages at a time and keeps only their summaries, so that memory does not grow with the tree.
package incremental

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/metamorph-go/metamorph/internal/cache"
	"github.com/metamorph-go/metamorph/internal/check"
	"github.com/metamorph-go/metamorph/internal/check/rules"
	"github.com/metamorph-go/metamorph/internal/harness/confine"
	"github.com/metamorph-go/metamorph/internal/source/digest"
	"github.com/metamorph-go/metamorph/internal/source/load"
	"github.com/metamorph-go/metamorph/predict"
)

// Options say how to check a tree.
type Options struct {
	Config load.Config
	Rules  rules.Options
	// Load reads some packages. Partial says that it leaves out some of their functions, and Together that it must be given them all at once.
	Load              func(ctx context.Context, patterns []string) (*load.Program, error)
	Partial, Together bool
	// Predict returns the predictions for a program. Predictor sums up what they come from, if that is not built in.
	Predict   func(context.Context, *load.Program) ([]predict.Function, error)
	Predictor string
	NoCache   bool
}

// A Tree is the packages that match some patterns.
type Tree struct {
	Options
	patterns []string
	sums     *sums // nil if they could not be listed apart from reading them
	batch    *batch
	keys     map[load.Ref]key // under the first seed
}

// A batch is the packages that are in memory.
type batch struct {
	*load.Program
	predictions func() ([]predict.Function, error)
}

// batchSize is how much source is read at once, with what it imports. It takes some forty times that in memory.
const batchSize = 4 << 20

// nextBatch returns the first package and those that fit beside it, and the rest.
func nextBatch(waiting []digest.Package) (batch, rest []digest.Package) {
	read := map[string]int64{}
	var total, most int64
	for _, p := range waiting {
		var more int64
		for dir, size := range p.Sizes {
			more += size - read[dir]
		}
		if batch == nil { // it may be too large by itself, and others that import the same should share it
			most = max(batchSize, more+batchSize/16)
		}
		if total+more > most {
			rest = append(rest, p)
			continue
		}
		maps.Copy(read, p.Sizes)
		batch, total = append(batch, p), total+more
	}
	return batch, rest
}

// Open finds the packages.
func Open(ctx context.Context, patterns []string, o Options) (*Tree, error) {
	t := &Tree{Options: o, patterns: patterns, keys: map[load.Ref]key{}}
	// Reading the packages reports any trouble, and in better words.
	if t.sums = newSums(ctx, o.Config, patterns); t.sums == nil || o.Together || o.Config.Func != nil {
		t.Partial, t.Together = true, true
		return t, t.read(ctx, patterns)
	}
	return t, nil
}

// Outlines returns those of the packages, which are not complete.
func (t *Tree) Outlines() (all []load.Outline) {
	if t.Together {
		return t.batch.Outlines()
	}
	for _, p := range t.sums.packages {
		all = append(all, load.OutlineOf(p.Package))
	}
	return all
}

func (t *Tree) read(ctx context.Context, patterns []string) error {
	t.batch = nil // first, since it is large
	prog, err := t.Load(ctx, patterns)
	if err == nil {
		t.batch = &batch{prog, sync.OnceValues(func() ([]predict.Function, error) { return t.Predict(ctx, prog) })}
	}
	return err
}

// Check checks every package, with a seed that counts from that of the options.
// Under any seed but 0 it looks only for findings. It seeks no fixes.
func (t *Tree) Check(ctx context.Context, seed uint64) (*rules.Tally, error) {
	c := &checker{Tree: t, options: t.Rules, memories: map[string]*memory{}}
	if c.options.Seed += seed; seed != 0 {
		c.options.Terse, c.options.OnDemand, c.options.Shrink = true, true, false
	}
	var err error
	if t.Together {
		err = c.checkBatch(ctx, c.options.Progress)
	} else {
		err = c.checkInBatches(ctx)
	}
	if err != nil {
		return nil, err
	}
	slices.SortFunc(c.summaries, func(a, b *rules.Summary) int { return strings.Compare(a.Path, b.Path) })
	slices.SortStableFunc(c.broken, func(a, b load.Skip) int { return strings.Compare(a.Name, b.Name) })
	for _, s := range c.summaries {
		for _, r := range s.Functions {
			if seed == 0 {
				t.keys[r.Ref] = c.memoryOf(s.Path).Records[r.Name].Key
			}
		}
	}
	return rules.NewTally(c.summaries, c.broken), nil
}

// A checker is one pass over a tree.
type checker struct {
	*Tree
	options   rules.Options
	summaries []*rules.Summary
	broken    load.Broken

	mu       sync.Mutex
	memories map[string]*memory // by package
}

func (c *checker) checkInBatches(ctx context.Context) error {
	var waiting []digest.Package
	var total, done int64
	for _, p := range c.sums.packages {
		if s := c.memoryOf(p.PkgPath).summary(c.sums.of[p.PkgPath]); s != nil && !c.Partial {
			c.summaries = append(c.summaries, s)
		} else {
			waiting, total = append(waiting, p), total+p.Sizes[p.Dir]
		}
	}
	for len(waiting) > 0 {
		var paths []string
		var size int64
		var batch []digest.Package
		batch, waiting = nextBatch(waiting)
		for _, p := range batch {
			paths, size = append(paths, p.PkgPath), size+p.Sizes[p.Dir]
		}
		progress := c.options.Progress
		if progress != nil && size < total { // the number of functions is not yet known
			progress = func(n, of int) { c.options.Progress(int(100*(done+size*int64(n)/int64(of))/total), 100) }
		}
		err := c.read(ctx, paths)
		if broken, all := errors.AsType[load.Broken](err); all {
			c.broken = append(c.broken, broken...)
		} else if err != nil {
			return err
		} else if err := c.checkBatch(ctx, progress); err != nil {
			return err
		}
		done += size
	}
	return nil
}

func (c *checker) checkBatch(ctx context.Context, progress func(done, total int)) error {
	prog, o := *c.batch.Program, c.options
	prog.Broken = slices.Clone(prog.Broken)
	predictions, err := c.batch.predictions()
	if err != nil {
		return err
	}
	o.Summarise, o.Progress = true, progress
	if c.remembers() {
		o.Recall = func(p *check.Plan) map[*load.Func]check.Standing { return c.memoryOf(p.PkgPath).recall(p, c.sums) }
	}
	a, err := rules.Run(ctx, &prog, predictions, o)
	if err != nil {
		return err
	}
	c.summaries, c.broken = append(c.summaries, a.Summaries...), append(c.broken, prog.Broken...)
	if !c.remembers() {
		return nil
	}
	now := newSums(ctx, c.Config, c.patterns)
	for _, s := range a.Summaries {
		m := c.memoryOf(s.Path)
		whole := !c.Partial && !slices.ContainsFunc(prog.Broken, func(b load.Skip) bool { return isOf(b, s.Path) })
		if m.update(s, whole, c.sums.of[s.Path]); now != nil && now.of[s.Path] == c.sums.of[s.Path] { // or else it was edited meanwhile
			m.save()
		}
	}
	return nil
}

// isOf reports whether what is broken is a package, or one of its properties.
func isOf(broken load.Skip, path string) bool {
	rest, ok := strings.CutPrefix(broken.Name, path)
	return ok && !strings.Contains(rest, "/")
}

// remembers reports whether results may be kept. Code that is allowed its effects can depend on anything.
func (t *Tree) remembers() bool { return t.sums != nil && !t.NoCache && !t.Config.AllowEffects }

func (c *checker) memoryOf(path string) *memory {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.memories[path] == nil {
		c.memories[path] = new(memory)
		if c.remembers() {
			c.memories[path] = openMemory(c.file("results", path, c.options), c.circumstances())
		}
	}
	return c.memories[path]
}

// file returns the place for what is kept of a package. Each way of checking it has its own.
func (t *Tree) file(kind, path string, o rules.Options) string {
	folder, _ := os.Getwd() // results have paths from there
	var names []string
	for _, r := range o.Rules {
		names = append(names, r.Name)
	}
	return cache.Path("check", fmt.Sprintln(kind, folder, path, t.Config.Tags, o.Seed, o.Terse, o.OnDemand, o.Shrink, names))
}

// circumstances sums up what bears on every result, but is no part of the user's code.
func (t *Tree) circumstances() string {
	return digest.Of(cache.Build(), t.sums.toolchain, t.Predictor, os.Getenv("TZ"), fmt.Sprint(confine.Unavailable()))
}
