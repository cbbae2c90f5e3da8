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
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/metamorph-go/metamorph/internal/cache"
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
	memories map[string]*memory // of the check under the first seed
}

// Open finds the packages.
func Open(ctx context.Context, patterns []string, o Options) (*Tree, error) {
	t := &Tree{Options: o, patterns: patterns}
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
	if seed == 0 {
		t.memories = c.memories
	}
	return rules.NewTally(c.summaries, c.broken), nil
}

// remembers reports whether results may be kept. Code that is allowed its effects can depend on anything.
func (t *Tree) remembers() bool { return t.sums != nil && !t.NoCache && !t.Config.AllowEffects }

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
