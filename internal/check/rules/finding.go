package rules

import (
	"go/token"
	"slices"

	"github.com/metamorph-go/metamorph/internal/check"
	"github.com/metamorph-go/metamorph/internal/check/known"
	"github.com/metamorph-go/metamorph/internal/check/precision"
	"github.com/metamorph-go/metamorph/internal/law"
	"github.com/metamorph-go/metamorph/internal/source/load"
)

// A Finding is a likely fault, with the calls that show it.
type Finding struct {
	Relation       string   `json:"relation"` // what was expected: a relation, a category, or a rule's own term
	Rule           *Rule    `json:"reason"`
	Because        string   `json:"expected_because"` // completes "It was expected because"
	Message        string   `json:"message"`          // what is wrong, in a sentence
	Counterexample string   `json:"counterexample"`   // Go source: each call, what it gave and what was wanted
	Remedy         string   `json:"remedy,omitempty"` // what usually mends it, in a sentence
	Fix            *Fix     `json:"fix,omitempty"`
	Weight         float64  `json:"weight"`                 // the strength of the evidence, up to 1; Report fills in the rule's
	Callers        []string `json:"also_affects,omitempty"` // functions whose findings were merged into this one

	In    load.Ref        `json:"-"` // its function
	Func  *check.Function `json:"-"` // the same, unless the finding comes from a [Summary]
	At    token.Position  `json:"-"` // the line at fault; Report fills in the function's
	Cause string          `json:"-"` // if set, findings that share it are merged into the heaviest
	Rival string          `json:"-"` // if set, the name of a function that may be the one at fault instead

	// What a written test asserts: a law, the right value of a call, or statements
	// that fail with t until the fault is fixed. At most one is set.
	Law  *law.Law `json:"-"`
	Case *Case    `json:"-"`
	Test string   `json:"-"`

	// What a plot of the fault is drawn from, if the rule has it.
	Arithmetic *precision.Fault `json:"-"`
	Reference  known.Reference  `json:"-"`

	Affected []load.Ref `json:"-"` // the functions that Callers names
	Alike    []load.Ref `json:"-"` // those of them that had a finding of the same Cause

	// Fixable says that a fix can be sought, FixSought that a search came to its end, and FixTested that it ran the package's tests.
	Fixable, FixSought, FixTested bool `json:"-"`

	silenced bool     // by a directive
	calls    []string // the names of the functions that its own can call, sorted
	// restored, if set, reports whether another version of the function is right, though it may not give what Case wants.
	restored func(*check.Function) bool
}

// A Case is a call, and the right value of one of its outputs.
type Case struct {
	Args      []law.Value
	Output    int // among [law.Run.Outputs]
	Want      law.Value
	Tolerance float64 // the most by which a number may be off

	got []law.Value
}

// reach notes what the function of f can call. One that is ignored altogether
// is taken to have a like finding, since that is why it would be.
func (f *Finding) reach() {
	for _, g := range f.Func.Reached() {
		f.silenced = f.silenced || g.Ignored() && !f.Rule.Explicit
		for _, fn := range g.Mentions() {
			if fn.Pkg() != nil {
				f.calls = append(f.calls, fn.Pkg().Path()+"."+load.ShortName(fn))
			}
		}
	}
	slices.Sort(f.calls)
	f.calls = slices.Compact(f.calls)
}

// ignored reports whether a directive of its function names the rule or the relation of f.
func (f *Finding) ignored() bool {
	named := f.Func.Ignores(f.Rule.Name) || f.Func.Ignores(f.Relation)
	return named || f.Law != nil && slices.Contains(f.Func.Directives.Ignore, f.Law.Relation)
}

func (f *Finding) repeats(g *Finding) bool {
	return f.Law != nil && g.Law != nil && f.Law.Relation == g.Law.Relation
}
