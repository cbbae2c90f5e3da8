package mutate

import (
	"fmt"
	"go/ast"
	"go/token"
	"strings"

	"github.com/metamorph-go/metamorph/internal/mutation/testrun"
	"github.com/metamorph-go/metamorph/internal/source/instrument"
)

// A schema is a package with its mutants behind switches.
type schema struct {
	pkg       *instrument.Package
	switches  map[ast.Node]*switchSite
	faults    map[*Mutant]map[int]int // choices by site; no entry for a mutant that needs a build of its own
	infected  map[*Mutant]infection   // see watchInfection
	constants *constants
}

type switchSite struct {
	host
	*instrument.Site
	texts []string // the mutated copies
}

func newSchema(p *instrument.Package, mutants []*Mutant) (*schema, error) {
	tests, err := testrun.TestFiles(p.Dir)
	if err != nil {
		return nil, err
	}
	s := &schema{pkg: p, switches: map[ast.Node]*switchSite{}, faults: map[*Mutant]map[int]int{}, constants: findConstants(p, tests)}
	for _, m := range mutants {
		copies, ok := s.copies(m)
		if !ok {
			continue
		}
		s.faults[m] = map[int]int{}
		for _, c := range copies {
			site := s.switches[c.node]
			if site == nil {
				site = &switchSite{host: c.host, Site: p.NewSite(c.node)}
				s.switches[c.node] = site
			}
			site.texts = append(site.texts, c.text)
			s.faults[m][site.ID] = len(site.texts)
		}
	}
	for _, site := range s.switches {
		site.write(p.Fset)
	}
	return s, nil
}

// fault returns the switches that turn m on, if it has them and they compile.
func (s *schema) fault(m *Mutant) (choices map[int]int, ok bool) {
	choices, ok = s.faults[m]
	for site := range choices {
		ok = ok && s.pkg.Sites[site].Dropped == ""
	}
	return choices, ok
}

// write makes the edits. The original costs one or two looks at the switch, however many the copies.
func (s *switchSite) write(fset *token.FileSet) {
	at := testrun.At(s.Site)
	each := func(format string, texts []string) string {
		var b strings.Builder
		for i, text := range texts {
			fmt.Fprintf(&b, format, at, i+1, text)
		}
		return b.String()
	}
	var before, after string
	switch last := len(s.texts) - 1; s.form {
	case condition:
		before = "(" + at + " == 0 && ("
		after = ") || " + at + " != 0 && (" + each("%s == %d && (%s) || ", s.texts[:last]) + fmt.Sprintf("%s == %d && (%s)))", at, last+1, s.texts[last])
	case value:
		before = "func() " + s.typeName + " { if " + at + " == 0 { return "
		after = " }; " + each("if %s == %d { return %s }; ", s.texts[:last]) + "return " + s.texts[last] + " }()"
	case statement, clause:
		before = "if " + at + " == 0 { "
		after = " } else " + each("if %s == %d { %s } else ", s.texts[:last]) + "{ " + s.texts[last] + " }"
	}
	if s.form == clause {
		before, after = "func() { "+before, after+" }()"
	}
	if strings.Contains(after, "\n") {
		after += fmt.Sprintf("/*line :%d:1*/", fset.Position(s.node.End()).Line)
	}
	s.Wrap(s.node, before, after)
}

// A mutatedCopy is the text that a host takes when a mutant is on.
type mutatedCopy struct {
	host
	text string
}

func (s *schema) copies(m *Mutant) ([]mutatedCopy, bool) {
	h, ok := m.change.at.host()
	switch {
	case !ok:
		return s.constants.copies(m)
	case m.change.deletes:
		return []mutatedCopy{{h, ""}}, true
	}
	return []mutatedCopy{{h, m.within(h.node)}}, true
}
