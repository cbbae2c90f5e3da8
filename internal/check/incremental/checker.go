package incremental

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"

	"github.com/metamorph-go/metamorph/internal/check"
	"github.com/metamorph-go/metamorph/internal/check/rules"
	"github.com/metamorph-go/metamorph/internal/source/digest"
	"github.com/metamorph-go/metamorph/internal/source/load"
)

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
		m.update(s, whole, c.sums.of[s.Path])
		edited := now == nil || now.of[s.Path] != c.sums.of[s.Path] // while it was being checked
		if !edited && !slices.ContainsFunc(prog.Broken, func(b load.Skip) bool { return b.Name == s.Path }) {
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
