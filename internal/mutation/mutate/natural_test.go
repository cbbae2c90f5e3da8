package mutate

import (
	"go/ast"
	"go/parser"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func TestNaturalEdits(t *testing.T) {
	p := open(t, "./testdata/natural")
	_, mutants := list(t, p, Scope{Operators: Operators()})
	odd := regexp.MustCompile(`if (false|true)|func\(|-math\.Abs\(y|-max|\(-n\) >|\(\+x|n-0|xs\[0\] = -1|\* [01]$|dst\[i\+j\] = |n = c|(n \+= c|xs\[n-1:\]) is deleted`)
	var all, edits []string
	for _, m := range mutants {
		all = append(all, m.Description())
		if m = m.Natural(); m == nil {
			continue
		}
		edits = append(edits, m.Description())
		text, _ := Apply(m)
		file, err := parser.ParseFile(p.Fset, "", text, 0)
		if err != nil {
			t.Fatalf("%s: %v", m.Description(), err)
		}
		if problems := p.TypeErrors([]*ast.File{file}, nil); problems != nil {
			t.Errorf("%s: %v", m.Description(), problems)
		}
		if odd.MatchString(strings.TrimSpace(m.Diff())) || odd.MatchString(m.Description()) {
			t.Errorf("nobody would write\n%s", m.Diff())
		}
	}
	if !slices.ContainsFunc(all, odd.MatchString) {
		t.Error("the fixture has no odd mutant")
	}
	for _, want := range []string{
		"xs = xs[1:] is deleted", "n-1 becomes n", "-x becomes x", "math.Exp(-x) * 2 becomes math.Exp(-x)", "y becomes math.Abs(y)",
		"n > 7 becomes n >= 7", "dst[i] += math.Exp(-x) * 2 becomes dst[i] = math.Exp(-x) * 2",
	} {
		if !slices.Contains(edits, want) {
			t.Errorf("no edit says %q", want)
		}
	}
}
