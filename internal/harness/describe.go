package harness

import (
	"fmt"
	"slices"
	"strings"

	"github.com/metamorph-go/metamorph/internal/source/load"
)

// A program that is planned can say what its calls would be made of, so that a caller
// can tell whether an earlier result still stands, and then compile only the rest.

// Describe returns the generated source through which t is called, and the values that it may be given.
func (t *Target) Describe() string {
	text := t.Reason
	for _, e := range t.Entries {
		text += e.describe()
	}
	return text
}

// Describe is like [Target.Describe].
func (o *Object) Describe() string {
	var b strings.Builder
	for _, op := range o.Operations {
		fmt.Fprintln(&b, op.Name, op.Uses, op.Gives, op.describe())
	}
	return b.String()
}

func (e *Entry) describe() string {
	var b strings.Builder
	fmt.Fprintln(&b, e.slot.source, e.Unbuilt, e.Improvised, e.Seeded, e.Exposed)
	if e.sweep != nil {
		fmt.Fprintln(&b, e.sweep.source)
	}
	for _, leaf := range e.Leaves {
		fmt.Fprintln(&b, leaf.Shape, leaf.Choices)
	}
	if e.Func == nil || e.harvest == nil {
		return b.String()
	}
	// They are not yet fitted to the leaves, whose shapes only probing settles.
	var calls []string
	for _, call := range e.harvest()[e.Func.Obj] {
		var args []string
		for v, values := range call {
			for i, x := range values {
				args = append(args, fmt.Sprintln(v.Type(), v.Name(), i, x.Kind, x.Rank, x.Rows, x.Cols, x.Nums, x))
			}
		}
		slices.Sort(args)
		calls = append(calls, args...)
		calls = append(calls, "\n")
	}
	return b.String() + strings.Join(calls, "")
}

// DescribeTypes returns the source of the builders and readers that all its functions share,
// and reports whether a test file supplies some.
func (p *Program) DescribeTypes() (text string, usesTests bool) {
	var sources []string
	for _, m := range p.plan.matrices {
		for _, b := range m.builders {
			sources = append(sources, b.Source())
			for _, v := range b.views {
				sources = append(sources, v.slot.source)
			}
		}
		for _, r := range m.readers {
			sources = append(sources, r.Source())
		}
	}
	return strings.Join(sources, "\n"), p.plan.generatorFiles != nil
}

// Keep leaves a planned program with the entries of only some functions, and with the objects of only some of those.
func (p *Program) Keep(called, inObjects func(*load.Func) bool) {
	for _, t := range p.Targets {
		if !called(t.Func) {
			for _, e := range t.Entries {
				e.drop()
			}
			t.Entries = nil
		}
	}
	p.Objects = slices.DeleteFunc(p.Objects, func(o *Object) bool {
		if slices.ContainsFunc(o.Operations, func(op *Operation) bool { return op.Func != nil && inObjects(op.Func) }) {
			return false
		}
		for _, op := range o.Operations {
			op.drop()
		}
		return true
	})
}

func (e *Entry) drop() {
	if e.slot.unused = true; e.sweep != nil {
		e.sweep.unused = true
	}
}
