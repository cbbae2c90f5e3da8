package mutate

import (
	"context"
	"fmt"
	"go/ast"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/metamorph-go/metamorph/internal/mutation/testrun"
	"github.com/metamorph-go/metamorph/internal/source/instrument"
	"github.com/metamorph-go/metamorph/internal/source/load"
)

// Switched is the source of a package in which each call can have another mutant on, for a caller that makes its own calls.
//
// The package declares SwitchOn, a func(n int) that turns on Mutants[n-1], or none for 0, and SwitchOff, a func() []float64.
// After a call with no mutant, that returns the indices of those that it reached. A call that runs far too long panics with Runaway.
// SwitchTo, a func(n, steps int), leaves a mutant on for all the calls that follow, and allows them so many steps together.
type Switched struct {
	Files   map[string][]byte // by base name
	Mutants []*Mutant
}

// What a switched package declares, and what it panics with.
const (
	SwitchOn  = "metamorph_on"
	SwitchOff = "metamorph_off"
	SwitchTo  = "metamorph_keep"
	Runaway   = "metamorph: too many steps"
)

// switchesFile keeps to the oldest Go, and needs no lock: a lost step or visit does no harm.
const switchesFile = `package %s

type metamorph_switches struct {
	choice      [%d]uint16
	visited     [%[2]d]bool
	mutant      int
	steps, most int
	limit       int
}

var %s metamorph_switches

// For each mutant, its sites and the choice at each, in turn.
var metamorph_mutants = [][]int{nil, %s}

func (s *metamorph_switches) At(site int) int {
	s.visited[site] = true
	return int(s.choice[site])
}

func (s *metamorph_switches) Step() {
	if s.steps++; s.limit > 0 && s.steps > s.limit {
		panic(%q)
	}
}

func metamorph_on(mutant int) {
	s := &%[3]s
	s.mutant, s.steps, s.limit = mutant, 0, 10*s.most+10000
	if mutant == 0 {
		s.visited, s.limit = [%[2]d]bool{}, 200000
	}
	for i, m := 0, metamorph_mutants[mutant]; i < len(m); i += 2 {
		s.choice[m[i]] = uint16(m[i+1])
	}
}

func metamorph_keep(mutant, steps int) {
	%[3]s.choice = [%[2]d]uint16{}
	metamorph_on(mutant)
	%[3]s.limit = steps
}

func metamorph_off() (reached []float64) {
	s := &%[3]s
	for i, m := 0, metamorph_mutants[s.mutant]; i < len(m); i += 2 {
		s.choice[m[i]] = 0
	}
	if s.mutant == 0 && s.steps > s.most && s.steps <= s.limit {
		s.most = s.steps
	}
	s.limit = 0
	for n := 1; s.mutant == 0 && n < len(metamorph_mutants); n++ {
		for i, m := 0, metamorph_mutants[n]; i < len(m); i += 2 {
			if s.visited[m[i]] {
				reached = append(reached, float64(n-1))
				break
			}
		}
	}
	return reached
}
`

// Switch puts the mutants of pkg behind switches, but for those that are equivalent or need a build of their own.
func Switch(ctx context.Context, pkg *load.Package, scope Scope) (*Switched, error) {
	p, err := instrument.New(pkg)
	if err != nil {
		return nil, err
	}
	mutants, _, err := propose(ctx, p, scope)
	if err == nil {
		mutants, err = keepValid(ctx, p, slices.DeleteFunc(mutants, func(m *Mutant) bool { return m.Equivalent != "" || m.Marked }))
	}
	if err != nil {
		return nil, err
	}
	switches, err := newSchema(p, mutants)
	if err != nil {
		return nil, err
	}
	for _, f := range p.Files {
		for n := range ast.Preorder(f.Syntax) {
			if loop, ok := n.(*ast.ForStmt); ok {
				p.NewSite(loop).Insert(loop.Body.Lbrace+1, testrun.SwitchName+".Step();")
			} else if fn, ok := n.(*ast.FuncDecl); ok && fn.Body != nil { // it may recur
				p.NewSite(fn.Body).Insert(fn.Body.Lbrace+1, testrun.SwitchName+".Step();")
			}
		}
	}
	if err := p.Check("var " + testrun.SwitchName + " struct{ At func(int) int; Step func() }"); err != nil {
		return nil, err
	}
	s := &Switched{Files: map[string][]byte{}}
	var table strings.Builder
	for _, m := range mutants {
		if choices, ok := switches.fault(m); ok && len(choices) > 0 {
			s.Mutants = append(s.Mutants, m)
			table.WriteString("\n{")
			for _, site := range slices.Sorted(maps.Keys(choices)) {
				fmt.Fprintf(&table, "%d, %d, ", site, choices[site])
			}
			table.WriteString("},")
		}
	}
	for _, f := range p.Files {
		s.Files[filepath.Base(f.Path)] = f.Rewritten()
	}
	s.Files["metamorph_switches.go"] = fmt.Appendf(nil, switchesFile, pkg.Name, len(p.Sites), testrun.SwitchName, &table, Runaway)
	return s, nil
}
