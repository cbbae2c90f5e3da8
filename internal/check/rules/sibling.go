package rules

import (
	"fmt"
	"go/types"
	"slices"
	"strings"

	"github.com/metamorph-go/metamorph/internal/check/agree"
)

var sibling = &Rule{
	Name:  "sibling",
	Terms: strings.Fields("twin inverse dimension destination alias stride view"),
	Doc:   "A function disagrees with another implementation or with its inverse, or mishandles a stride, a view, or a reused or overlapping destination.",
	Run: func(p *Pass) {
		for _, d := range agree.Find(p.Func, p.HoldBack) {
			f := Finding{Relation: d.Relation, Message: p.Func.Short + " " + d.Claim, Because: d.Because, Weight: d.Weight}
			if d.Rival != nil {
				f.Rival = d.Rival.Name
			}
			var lines []string
			for _, c := range d.Calls {
				line := c.Entry.Call(c.Args) + " // " + strings.Join(strings.Fields(c.Answer()), " ")
				if c.Entry.Func.Pkg != p.Func.Pkg {
					line += ", in " + c.Entry.Func.Pkg.PkgPath
				}
				lines = append(lines, line)
			}
			f.Counterexample = fmt.Sprintf("%s; want %v", strings.Join(lines, "\n"), d.Want)
			if f.Test = agreementTest(p, d); f.Test == "" {
				if last := d.Calls[len(d.Calls)-1]; last.Entry == p.Func.Domain.Entry && (last.Failed() || d.Output < len(last.Outputs)) {
					f.Case = &Case{Args: last.Args, Output: d.Output, Want: d.Want, Tolerance: d.Tolerance}
				}
			}
			p.Report(f)
		}
	},
}

// agreementTest returns statements that pass once either of two twins is mended, or "" unless each is a call of one result.
func agreementTest(p *Pass, d agree.Disagreement) string {
	plain := func(c agree.Call) bool {
		setup, _ := c.Entry.Statements(c.Args)
		return setup == nil && c.Entry.Func.Pkg == p.Func.Pkg && len(c.Entry.Results) == 1 && len(c.Outputs) == 1
	}
	a, b := d.Calls[0], d.Calls[len(d.Calls)-1]
	if d.Rival == nil || d.Relation != "twin" || !plain(a) || !plain(b) || !slices.Equal(a.Outputs[0].Nums, d.Want.Nums) ||
		!types.Identical(a.Entry.Results[0], b.Entry.Results[0]) {
		return ""
	}
	verb := "%v"
	if d.Want.Kind.IsFloat() {
		verb = "%.4g"
	}
	return fmt.Sprintf("if a, b := %[1]s.Sprintf(%[2]q, %[3]s), %[1]s.Sprintf(%[2]q, %[4]s); a != b {\nt.Errorf(\"got %%s and %%s, want them equal\", a, b)\n}",
		p.Func.Package.Program.Scope.Import("fmt", "fmt"), verb, a.Entry.Call(a.Args), b.Entry.Call(b.Args))
}
