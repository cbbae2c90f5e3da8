package rules

import (
	"github.com/metamorph-go/metamorph/internal/check/precision"
	"github.com/metamorph-go/metamorph/internal/source/load"
	"github.com/metamorph-go/metamorph/internal/source/names"
)

var overflow = &Rule{
	Name:       "overflow",
	Doc:        "An intermediate value overflows or underflows, although the arguments and the true result are well within range.",
	Rounding:   true,
	Weight:     0.7,
	Structural: true,
	Run: func(p *Pass) {
		checkArithmetic(p, "a value leaves the range of floats", "the same code with unlimited exponents gives that",
			func(s *precision.Subject) *precision.Fault { return s.Overflow(promisesRange(p.Func.Func)) },
			func(f *load.Func) string {
				if speaksOfRange.MatchString(f.Decl.Doc.Text()) && !promisesRange(f) {
					return "its doc comment speaks of that"
				}
				return ""
			})
	},
}

var speaksOfRange = names.Compile(`(over|under)flow\w*`)

func promisesRange(f *load.Func) bool {
	for _, promise := range promisesToAvoid {
		if promise.MatchString(f.Decl.Doc.Text()) {
			return true
		}
	}
	return false
}
