package harness

import (
	"context"
	"slices"

	"github.com/metamorph-go/metamorph/internal/harness/worker"
)

// failingT stands in for the *testing.T of a test's statements. It panics at the first error.
const failingT = `t := struct {
Errorf, Fatalf func(string, ...interface{})
Error, Fatal func(...interface{})
}{}
t.Error = func(args ...interface{}) { panic(args) }
t.Errorf = func(format string, _ ...interface{}) { panic(format) }
t.Fatal, t.Fatalf = t.Error, t.Errorf
`

// Variant builds p again with some files replaced, so that its entries call other code.
// The variant ends with p. It also has an entry of no leaves for each of some tests, which are statements
// that use t; a call of one succeeds if the test passes. The entry is nil if the test does not compile.
// The files declare a func(setting, limit int) called switcher, for [Program.With].
func (p *Program) Variant(ctx context.Context, files map[string][]byte, switcher string, tests []string) (*Program, []*Entry, error) {
	variant, plan := *p, *p.plan
	plan.options.Files, plan.slots = files, slices.Clone(plan.slots)
	variant.switcher = plan.newSlot(switcher)
	entries := make([]*Entry, len(tests))
	for i, test := range tests {
		entries[i] = &Entry{slot: plan.newSlot("func() {\n" + failingT + test + "\n}"), scope: p.Scope}
	}
	if err := variant.compile(ctx, &plan, "variant.exe"); err != nil {
		return nil, nil, err
	}
	for i, e := range entries {
		if e.slot.broken != "" {
			entries[i] = nil
		}
	}
	return &variant, entries, nil
}

// With returns a variant whose workers first call its switch with these arguments.
func (p *Program) With(setting, limit int) *Program {
	set := *p
	set.setting = []int{setting, limit}
	return &set
}

// Restart has s go on as a new session of p would, but in the process that it has. The two programs differ only by [Program.With].
func (s *Session) Restart(p *Program) {
	s.program, s.Deaths, s.setbacks = p, nil, 0
	s.applySetting()
}

func (s *Session) applySetting() {
	if s.process == nil || s.program.setting == nil {
		return
	}
	for _, n := range append([]int{int(worker.Switched), s.program.switcher.index}, s.program.setting...) {
		s.request.PutInt(n)
	}
	if _, ok := s.process.exchange(&s.request, answerLimit); !ok { // an earlier call left it dying
		s.stop()
	}
}
