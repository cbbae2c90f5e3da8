package rules

import (
	"cmp"
	"errors"
	"fmt"
	"go/token"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/metamorph-go/metamorph/internal/check"
	"github.com/metamorph-go/metamorph/internal/check/precision"
	"github.com/metamorph-go/metamorph/internal/check/precision/interp"
	"github.com/metamorph-go/metamorph/internal/law"
	"github.com/metamorph-go/metamorph/internal/source/load"
	"github.com/metamorph-go/metamorph/internal/source/names"
)

var digits = &Rule{
	Name:       "digits",
	Doc:        "The result has far fewer correct digits than the precision of the arguments allows.",
	Rounding:   true,
	Weight:     0.6,
	Structural: true,
	Run: func(p *Pass) {
		checkArithmetic(p, "a call loses digits", "the same code without rounding gives that, and the last digits of the arguments hardly move it",
			(*precision.Subject).LostDigits, excuseLoss)
	},
}

var (
	admitsLoss = names.Compile(`approximat(es?|ions?|ed)|absolute (error|accuracy|precision)|inaccura\w+|imprecise|(less|not) (\w+ )?(accurate|precise|stable)|unstable`)
	// A curve of animation, a colour or a window is used on a fixed scale, on which a tiny value is as good as zero.
	onFixedScale = names.Compile(`eas(e|ing)s?|tween\w*|[sn]?lerp|smooth(er)?step|blend\w*|fade|windows?|colou?r\w*|s?rgba?|hs[lv]|hue`)
)

func excuseLoss(f *load.Func) string {
	switch {
	case admitsLoss.MatchString(f.Short + " " + f.Decl.Doc.Text()):
		return "its doc comment says that it is not exact"
	case onFixedScale.MatchString(f.Pkg.Name + " " + f.Short):
		return "its result is used on a fixed scale"
	}
	return ""
}

// checkArithmetic reports the fault that a search finds. Excuse is asked about
// the function, and about the one that holds the operation at fault.
func checkArithmetic(p *Pass, what, because string, search func(*precision.Subject) *precision.Fault, excuse func(*load.Func) string) {
	f := p.Func
	if !public(f) || !token.IsExported(f.Short) && f.Pkg.Name != "main" { // a private type gets what its callers pass
		return
	}
	s, err := precision.New(f)
	if _, unsupported := errors.AsType[interp.Unsupported](err); unsupported {
		p.HoldBack("its arithmetic should be watched", err.Error())
	}
	if err != nil {
		return
	}
	fault := search(s)
	if fault == nil {
		if s.Excuse != "" {
			p.HoldBack(what, s.Excuse)
		}
		return
	}
	holder := holderOf(f, fault)
	if why := cmp.Or(excuse(f.Func), excuse(holder), outOfRange(f, fault.Args)); why != "" {
		p.HoldBack(what, why)
		return
	}
	found := p.Wrong(Case{Args: fault.Args, Output: fault.Output, Want: fault.Want, Tolerance: fault.Tolerance})
	if fault.Partial {
		found.Case, found.Test = nil, elementTest(f, fault)
	}
	found.Relation, found.Because, found.Remedy, found.At, found.Cause = p.rule.Name, because, fault.Remedy, fault.At, fault.At.String()
	found.Message, found.Arithmetic = f.Short+" "+fault.String(), fault
	if holder == f.Func { // of all who reach the operation, this is the one to show
		found.Weight = p.rule.Weight + 0.05
	}
	p.Report(found)
}

var (
	lowerBound = regexp.MustCompile(`(?i)\b(?:(?:greater|more|larger) than|above|at least) (\d*\.?\d+)`)
	upperBound = regexp.MustCompile(`(?i)\b(?:(?:less|smaller) than|below|at most|up to) (\d*\.?\d+)`)
	setsDomain = names.Compile(`must|should|only|valid|usable|when|assum\w+|requir\w+|intended|meant`)
)

// outOfRange returns an excuse if the doc comment bounds an argument, and a call is so far
// beyond the bound that no choice of unit, such as degrees for radians, brings it back.
func outOfRange(f *check.Function, args []law.Value) string {
	const slack = 100
	for _, sentence := range names.Sentences(f.Decl.Doc.Text()) {
		bound := func(re *regexp.Regexp) (x float64) {
			if m := re.FindStringSubmatch(sentence); m != nil && setsDomain.MatchString(sentence) {
				x, _ = strconv.ParseFloat(m[1], 64)
			}
			return x
		}
		least, most := bound(lowerBound), bound(upperBound)
		for i, leaf := range f.Domain.Entry.Leaves {
			meant := len(args) == 1 || slices.Contains(strings.Fields(sentence), leaf.Name) && leaf.Name != "a"
			if !meant || leaf.Rank > 0 || len(args[i].Nums) == 0 {
				continue
			}
			if x := args[i].Nums[0]; least > 0 && x < least/slack || most > 0 && x > most*slack {
				return "its doc comment rules out such a value of " + leaf.Name
			}
		}
	}
	return ""
}

// elementTest returns statements that check one element of a function's first result.
func elementTest(f *check.Function, fault *precision.Fault) string {
	e, want := f.Domain.Entry, fault.Want.Nums[fault.Element]
	return fmt.Sprintf("got%s := %s\nif x := float64(got[%d]); !(%g <= x && x <= %g) {\nt.Errorf(\"got %%v; want %g at index %[3]d\", got)\n}",
		strings.Repeat(", _", len(e.Results)-1), e.Call(fault.Args), fault.Element, want-fault.Tolerance, want+fault.Tolerance, want)
}

// holderOf returns the function of the package in which the operation at fault stands, or else f itself.
func holderOf(f *check.Function, fault *precision.Fault) *load.Func {
	for _, g := range f.Reached() {
		if g.Contains(fault.At) && g.Obj != f.Obj {
			return g
		}
	}
	return f.Func
}
