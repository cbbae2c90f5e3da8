// Package mutate measures tests by the small faults that they catch.
//
// List returns the mutants of a package as plain edits of its text, and Apply
// makes some. Run gives each a verdict: it compiles the package once, with
// every mutant behind a switch, and runs only the tests that reach it.
package mutate

import (
	"context"
	"crypto/sha256"
	"fmt"
	"go/ast"
	"go/token"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/inspector"

	"github.com/metamorph-go/metamorph/internal/instrument"
	"github.com/metamorph-go/metamorph/internal/load"
)

// A Mutant is one edit of one file, after which the package still type-checks.
type Mutant struct {
	instrument.Edit
	File       *instrument.File
	ID         string // the same in every run on the same source
	Operator   *Operator
	Func       *load.Func // nil in init and outside functions
	Pos        token.Position
	Equivalent string // why it cannot differ from the original, if that is known
	Marked     bool   // by the user, as equivalent

	change change
}

// A Scope chooses among the mutants of a package. Its zero value is the selective set, everywhere.
type Scope struct {
	Operators []*Operator                      // nil for the selective set
	Funcs     []*load.Func                     // nil for all of the package, in functions or not
	Lines     func(path string, line int) bool // nil for all
}

// List returns the mutants of pkg, in source order. It leaves out generated
// files, files that use cgo, and functions marked //metamorph:ignore.
func List(ctx context.Context, pkg *load.Package, scope Scope) ([]*Mutant, error) {
	p, err := instrument.New(pkg)
	if err != nil {
		return nil, err
	}
	mutants, err := propose(p, scope)
	if err != nil {
		return nil, err
	}
	return keepValid(ctx, p, mutants)
}

// Apply returns the text of a file with some of its mutants made. It is an error if two
// overlap. Together they may not compile, as when each removes one of a variable's two uses.
func Apply(mutants ...*Mutant) ([]byte, error) {
	edits := make([]instrument.Edit, len(mutants))
	for i, m := range mutants {
		if m.File.Path != mutants[0].File.Path {
			return nil, fmt.Errorf("mutants of %s and of %s cannot be applied together", mutants[0].File.Path, m.File.Path)
		}
		edits[i] = m.Edit
	}
	return instrument.Apply(mutants[0].File.Text, edits...)
}

// Original returns the text that m replaces.
func (m *Mutant) Original() string { return string(m.File.Text[m.Start:m.End]) }

// Description says what m does, as in "a < b becomes a <= b".
func (m *Mutant) Description() string {
	brief := func(text string) string {
		const most = 60
		if letters := []rune(strings.Join(strings.Fields(text), " ")); len(letters) > most {
			return string(letters[:most-3]) + "..."
		}
		return strings.Join(strings.Fields(text), " ")
	}
	if m.change.deletes {
		return brief(m.Original()) + " is deleted"
	}
	node := m.change.at.Node()
	return brief(m.File.Source(node)) + " becomes " + brief(m.within(node))
}

// within returns the mutated text of a node that contains the edit.
func (m *Mutant) within(n ast.Node) string {
	f := m.File
	return string(f.Text[f.Offset(n.Pos()):m.Start]) + m.Text + string(f.Text[m.End:f.Offset(n.End())])
}

// Diff returns the lines that m changes, each after a minus or a plus sign.
func (m *Mutant) Diff() string {
	text := m.File.Text
	start, end := m.Start, m.End
	for start > 0 && text[start-1] != '\n' {
		start--
	}
	for end < len(text) && text[end] != '\n' && text[end] != '\r' {
		end++
	}
	var b strings.Builder
	write := func(sign, lines string) {
		for line := range strings.Lines(lines) {
			b.WriteString(sign + strings.TrimRight(line, "\r\n") + "\n")
		}
	}
	write("-", string(text[start:end]))
	if after := string(text[start:m.Start]) + m.Text + string(text[m.End:end]); strings.TrimSpace(after) != "" {
		write("+", after)
	}
	return b.String()
}

// propose applies the operators. Some of the results may not type-check.
func propose(p *instrument.Package, scope Scope) ([]*Mutant, error) {
	operators := scope.Operators
	if operators == nil {
		operators = slices.DeleteFunc(Operators(), func(o *Operator) bool { return !o.Selective })
	}
	funcs := map[ast.Node]*load.Func{}
	for _, f := range load.Declared(p.Package) {
		if scope.Funcs == nil || slices.ContainsFunc(scope.Funcs, func(g *load.Func) bool { return g.Decl == f.Decl }) {
			funcs[f.Decl] = f
		}
	}
	var mutants []*Mutant
	for _, file := range p.Files {
		if ast.IsGenerated(file.Syntax) {
			continue
		}
		marks, err := readMarks(p.Fset, file)
		if err != nil {
			return nil, err
		}
		first, seen := len(mutants), map[instrument.Edit]bool{}
		root, _ := inspector.New([]*ast.File{file.Syntax}).Root().FirstChild()
		for decl := range root.Children() {
			f := funcs[decl.Node()]
			if f == nil && scope.Funcs != nil || f != nil && f.Ignored() {
				continue
			}
			for at := range decl.Preorder() {
				for _, o := range operators {
					for _, c := range o.mutate(place{at, p, file}) {
						m := &Mutant{
							Edit: instrument.Edit{Start: file.Offset(c.start), End: file.Offset(c.end), Text: c.text},
							File: file, Operator: o, Func: f, Pos: p.Fset.PositionFor(c.start, false), Equivalent: c.equivalent, change: c,
						}
						if seen[m.Edit] || m.Text == m.Original() || scope.Lines != nil && !scope.Lines(file.Path, m.Pos.Line) {
							continue
						}
						m.ID = fmt.Sprintf("%.6x", sha256.Sum256(fmt.Append(nil, p.PkgPath, filepath.Base(file.Path), m.Edit)))
						m.Marked, seen[m.Edit] = marks.cover(m), true
						mutants = append(mutants, m)
					}
				}
			}
		}
		slices.SortStableFunc(mutants[first:], func(a, b *Mutant) int { return a.Start - b.Start })
	}
	return mutants, nil
}
