package rules

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/metamorph-go/metamorph/internal/check"
	"github.com/metamorph-go/metamorph/internal/law"
	"github.com/metamorph-go/metamorph/internal/source/names"
)

var (
	// The opening of a doc comment: "Foo returns the phrase of ...".
	opening = regexp.MustCompile(`^\w+ (?:returns|computes|calculates|finds|gets|gives|is|performs) (?:the |an? )([\w' -]{1,50}?)(?: (?:of|for|between|from|in) ([^.,;]*)|[.,;])`)
	// Words that make the rest of that sentence more than a mention of the input.
	qualified = names.Compile(`abs|absolute|squar\w+|logs?|logarithm\w*|diag|diagonals?|rows?|col(umn)?s?|first|last|each|every|positive|negative|non\w\w+|odd|even|` +
		`differences?|deviations?|residuals?|products?|ratios?|minus|plus|times|divided|over|above|below|that|which|where|whose|except|after|before|` +
		`inverses?|reciprocals?|transposes?|conjugates?|consecutive|adjacent|pairs?|\w+ed|\w+ing|of\s.*\sof`)
	// Words by which a doc comment says that a name is meant in an unusual sense.
	variants = names.Compile(`circular|diagonal matrix|angular|angles|modul[oa]r?|affine|homogeneous|orthonormal|orthogonal|rigid|triangular|` +
		`saturat\w+|clamp\w*|lower|upper|exponential|approximat\w+|estimat\w+|log space|logarithms|signed|directed|boolean|tropical|wrap\w*`)

	sizes    = names.Compile(`(\d|[mn]) x (\d|n)|\d+ d|(32|64)( s)?`)
	notSizes = names.Compile(`32|64|(l|norm|[ds]?nrm) 2|[01]+`)
	// filler is the words that say nothing of what a function computes.
	filler = strings.Fields(`get compute calc calculate find to into of the value values float floats int ints f slice array
	vec vector vectors mat matrix matrices dense data weighted fast safe stable naive simple in place inplace copy x 2 3 4`)
)

// predicate returns the doc comment of f on one line, without the name that opens it.
func predicate(f *check.Function) string {
	return strings.TrimPrefix(strings.Join(strings.Fields(f.Decl.Doc.Text()), " "), f.Obj.Name()+" ")
}

// phraseOf returns what a doc comment says that a function returns, if it says so simply.
func phraseOf(doc string) string {
	if m := opening.FindStringSubmatch(doc); m != nil && len(strings.Fields(m[2])) <= 6 && !qualified.MatchString(m[2]) && !strings.ContainsAny(m[2], "-+*/^|(=") {
		return m[1]
	}
	return ""
}

// isCalled reports whether some words are one of the names of c, and nothing more.
func (c *concept) isCalled(said []string) bool {
	for name := range strings.SplitSeq(c.names, ",") {
		if needed := names.Words(name); subset(needed, said) && subset(said, slices.Concat(needed, names.Words(c.words), filler)) {
			return true
		}
	}
	return false
}

func terms(text string) []string { return names.Words(sizes.Remove(text)) }

func (c *concept) hasShape(shape string) bool {
	shapes := strings.Fields(c.shape)
	return slices.Contains(shapes, shape) || slices.Contains(shapes, strings.NewReplacer("n", "v", "g", "m").Replace(shape))
}

func subset(some, all []string) bool {
	return !slices.ContainsFunc(some, func(w string) bool { return !slices.Contains(all, w) })
}

// A match is what a function is said to be.
type match struct {
	concept *concept // nil if its laws cannot be expected
	claim   string   // who says so, in words
}

// meaningOf finds the concept that fits the name and the shape of f, or else its
// doc comment and shape. If f may be that concept but cannot be held to its laws, it says why.
func meaningOf(f *check.Function) (near match, why string) {
	doc := strings.Join(strings.Fields(f.Decl.Doc.Text()), " ")
	for i, said := range [][]string{terms(f.Obj.Name()), terms(phraseOf(doc))} {
		for k := range meanings {
			c := &meanings[k]
			if !c.isCalled(said) {
				continue
			}
			shape, hasOptions, unfit := shapeOf(f)
			m := match{claim: fmt.Sprintf("its %s says that it is %s", []string{"name", "doc comment"}[i], c.noun)}
			switch {
			case !c.hasShape(shape):
				if why == "" && unfit != "" { // with a plain shape of another kind, the word has another sense
					near, why = m, unfit
				}
			case hasOptions && (!c.hasOptions || !f.Obj.Exported()):
				near, why = m, "its options may make it something else"
			case namesAPart(f):
				return m, "the number in its name is not the size of its data"
			case variants.MatchString(names.Sentences(doc)[0]) && c.noun != "an equality":
				return m, "its doc comment gives the word an unusual sense"
			default:
				return match{c, m.claim}, ""
			}
		}
	}
	return near, why
}

// namesAPart reports whether f has a name like Trace3, and works on something larger.
func namesAPart(f *check.Function) bool {
	words := names.Words(notSizes.Remove(f.Obj.Name()))
	i := slices.IndexFunc(words, func(w string) bool { return w[0] <= '9' })
	return i >= 0 && !slices.ContainsFunc(f.Subject.Params, func(p law.Param) bool {
		return fmt.Sprint(p.Rows) == words[i] || fmt.Sprint(p.Cols) == words[i]
	})
}
