package finding

import (
	"fmt"
	"go/types"
	"regexp"
	"slices"
	"strings"

	"github.com/metamorph-go/metamorph/internal/check"
	"github.com/metamorph-go/metamorph/internal/harness"
	"github.com/metamorph-go/metamorph/internal/load"
	"github.com/metamorph-go/metamorph/mrs"
)

// meant checks the laws that follow from what f is called, or from what its doc comment calls its result.
func meant(f *check.Function) (found []*Finding) {
	m, ok := meaningOf(f)
	if !ok {
		return nil
	}
	for _, l := range m.laws {
		if slices.Contains(f.Directives.Ignore, l.relation) || !l.suits(f) {
			continue
		}
		only := []string{""}
		if l.each {
			only = nil
			for _, i := range f.Subject.With(mrs.Data) {
				only = append(only, f.Subject.Params[i].Name)
			}
		}
		for _, arg := range only {
			law := mrs.Law{Relation: l.relation, Only: arg, Forms: []mrs.Form{l.form}}
			if sample := f.Subject.Sample(); returnsOneNumber(sample) && len(sample.Outputs) > 1 {
				law.Forms = append(law.Forms, mrs.Free)
			}
			if v := f.Subject.Check(law); v.Status == mrs.Violated && !m.excuses(f, v.Counterexample) {
				found = append(found, &Finding{Relation: law.Name(), Reason: Meaning, Verdict: v, Because: fmt.Sprintf("its %s says that it is %s", m.source, m.noun)})
			}
		}
	}
	return found
}

// A match is a meaning, and where a function was found to have it.
type match struct {
	meaning
	source string
}

// excuses reports whether a counterexample is a degenerate case that a function may define as it likes.
func (m match) excuses(f *check.Function, c *mrs.Counterexample) bool {
	if c.Class == mrs.Ordinary || c.Class == mrs.Long {
		return false
	}
	level := func(v mrs.Value) bool {
		return v.Rank > 0 && (len(v.Nums) < 2 || slices.Min(v.Nums) == slices.Max(v.Nums))
	}
	degenerate := slices.ContainsFunc(c.Runs, func(r *mrs.Run) bool {
		return slices.ContainsFunc(f.Subject.With(mrs.Data), func(i int) bool { return level(r.Args[i]) })
	})
	return degenerate || c.Class == mrs.Short || c.Class == mrs.Empty || !f.Obj.Exported() ||
		c.Class == mrs.Offset && !slices.ContainsFunc(c.Runs, (*mrs.Run).Finite)
}

// suits reports whether a law can be expected of f as it is called here.
func (l law) suits(f *check.Function) bool {
	data := f.Subject.With(mrs.Data)
	first, leaf := f.Subject.Params[data[0]], f.Domain.Entry.Leaves[data[0]]
	sample := f.Subject.Sample()
	switch r := l.relation; {
	case !first.Kind.IsFloat() && sample.Outputs[0].Kind == first.Kind && r.Family != "permutative" && r.Family != "swap" && l.form.Name != mrs.Summed.Name:
		return false // whole numbers get rounded
	case leaf.Flat && (r == mrs.PermuteRows || r == mrs.PermuteColumns) && sample.Outputs[0].Rank > 0, leaf.Flat && r == mrs.InverseProduct && len(data) > 1:
		return false // its rows may be its columns
	case r == mrs.PermuteColumns && len(data) > 1:
		return first.Rank() == 2 && first.Rows != first.Cols && f.Subject.Params[data[1]].Rows == first.Cols
	case r == mrs.PermuteBoth && len(data) > 1:
		second := f.Subject.Params[data[1]]
		return second.Rows == first.Rows && (second.Rank() == 1 || second.Cols == first.Rows)
	case r.Family == "product" && len(data) > 1 && r != mrs.InverseProduct:
		// A product that commutes is an elementwise one.
		return f.Verdict(mrs.SwapArguments, "").Status != mrs.Holds
	}
	return true
}

var (
	word       = regexp.MustCompile(`[A-Z]+[a-z]*|[a-z]+|\d+`)
	acronym    = regexp.MustCompile(`([A-Z]+)([A-Z][a-z])`)
	dimensions = regexp.MustCompile(`(\d|[MN])x(\d|N)|\d+[dD]\b|(32|64)s?`)
	// The opening of a doc comment: "Foo returns the phrase of ...".
	opening = regexp.MustCompile(`^\w+ (?:returns|computes|calculates|finds|gets|gives|is|performs) (?:the |an? )([\w' -]{1,50}?)(?: (?:of|for|between|from|in) ([^.,;]*)|[.,;])`)
	// Words that make the rest of that sentence more than a mention of the input.
	qualified = regexp.MustCompile(`\b(abs\w*|squar\w+|log\w*|diag\w*|rows?|col(umn)?s?|first|last|each|every|positive|negative|non\w+|odd|even|` +
		`differences?|deviations?|residuals?|products?|ratios?|minus|plus|times|divided|over|above|below|that|which|where|whose|except|after|before|` +
		`consecutive|adjacent|pairs?|\w+ed|\w+ing|of .* of|\w*[^ds]s'|[-+*/^|(=]+)\b|[-+*/^|(=]`)
)

// filler is the words that say nothing of what a function computes.
var filler = strings.Fields(`get compute calc calculate find to into of the value values float floats int ints f slice array
	vec vector vectors mat matrix matrices dense data weighted fast safe stable naive simple in place inplace copy x 2 3 4`)

// words splits a name or a phrase into lower-case words.
func words(text string) []string {
	text = acronym.ReplaceAllString(dimensions.ReplaceAllString(text, " "), "$1 $2")
	var list []string
	for _, w := range word.FindAllString(text, -1) {
		if n := len(list); n > 0 && list[n-1] == "l" && (w == "1" || w == "2") {
			list[n-1] += w
		} else {
			list = append(list, strings.ToLower(w))
		}
	}
	return list
}

// fits reports whether some words are one of the names of m, and nothing more.
func (m *meaning) fits(said []string) bool {
	for name := range strings.SplitSeq(m.names, ",") {
		needed := strings.Fields(name)
		allowed := slices.Concat(needed, strings.Fields(m.words), filler)
		if subset(needed, said) && subset(said, allowed) {
			return true
		}
	}
	return false
}

func (m *meaning) hasShape(shape string) bool {
	shapes := strings.Fields(m.shape)
	return slices.Contains(shapes, shape) || slices.Contains(shapes, strings.NewReplacer("n", "v", "g", "m").Replace(shape))
}

func subset(some, all []string) bool {
	return !slices.ContainsFunc(some, func(w string) bool { return !slices.Contains(all, w) })
}

// meaningOf finds the meaning that fits the name and the shape of f, or else its doc comment and shape.
func meaningOf(f *check.Function) (match, bool) {
	shape, tuned := shapeOf(f)
	if shape == "" || namesAPart(f) {
		return match{}, false
	}
	said := map[string][]string{"name": words(f.Obj.Name())}
	doc := strings.Join(strings.Fields(f.Decl.Doc.Text()), " ")
	if m := opening.FindStringSubmatch(doc); m != nil && !qualified.MatchString(m[2]) {
		said["doc comment"] = words(m[1])
	}
	for _, source := range []string{"name", "doc comment"} {
		for _, m := range meanings {
			if said[source] != nil && m.hasShape(shape) && (!tuned || m.tuned && f.Obj.Exported()) && m.fits(said[source]) {
				return match{m, source}, !departs(m, doc)
			}
		}
	}
	return match{}, false
}

var side = regexp.MustCompile(`[2-9]`)

// namesAPart reports whether f has a name like Trace3, and works on something larger.
func namesAPart(f *check.Function) bool {
	digit := side.FindString(strings.NewReplacer("32", "", "64", "", "L2", "", "Norm2", "").Replace(f.Obj.Name()))
	return digit != "" && !slices.ContainsFunc(f.Subject.Params, func(p mrs.Param) bool {
		return fmt.Sprint(p.Rows) == digit || fmt.Sprint(p.Cols) == digit
	})
}

// variants are words by which a doc comment says that a name is meant in an unusual sense.
var variants = regexp.MustCompile(`(?i)\b(circular|diagonal matrix|angular|angles|modul[oa]r?|affine|homogeneous|orthonormal|orthogonal|rigid|triangular|` +
	`saturat\w+|clamp\w*|lower|upper|exponential|approximat\w+|estimat\w+|log-?space|logarithms|signed|directed|boolean|tropical|wrap\w*)\b`)

func departs(m meaning, doc string) bool {
	first, _, _ := strings.Cut(doc, ". ")
	return variants.MatchString(first) && m.noun != "an equality"
}

// plainData matches the names of the types whose numbers are just numbers.
// Those of a quaternion, a polynomial, a colour or an interval are not.
var plainData = regexp.MustCompile(`(?i)vec|mat|dense|data|sample|series|slice|array|list|values|point|grid|float|^[vm]\d|^[vm]$|^(row|col|tuple|numbers?|ints?)`)

var counts = regexp.MustCompile(`(?i)len|size|idx|index|^arg`)

// shapeOf returns the ranks of the data and the output of f, as in the table,
// and whether it has options. It returns "" for a function that fits no row.
func shapeOf(f *check.Function) (shape string, tuned bool) {
	e, sample := f.Domain.Entry, f.Subject.Sample()
	if contrived(f) || sample == nil || f.Verdict(mrs.Deterministic, "").Status != mrs.Holds {
		return "", false
	}
	var data []*harness.Leaf
	for i, p := range f.Subject.Params {
		switch leaf := e.Leaves[i]; {
		case p.Role == mrs.Data && (leaf.Complex || leaf.Records && leaf.Rank == 2 || !isPlainData(leaf)):
			return "", false
		case p.Role == mrs.Data && p.Rows.Variable() != 0:
			shape, data = shape+"ng"[p.Rank()-1:p.Rank()], append(data, leaf)
		case p.Role == mrs.Data:
			shape, data = shape+"svm"[p.Rank():p.Rank()+1], append(data, leaf)
		case p.Role == mrs.Option && p.Rank() > 0:
			return "", false
		case p.Role == mrs.Option || p.Role == mrs.Index:
			tuned = true
		}
	}
	// A function may return what it also writes.
	outputs := slices.CompactFunc(slices.Clone(sample.Outputs), mrs.Value.Equal)
	if returnsOneNumber(sample) {
		outputs = outputs[:1]
	}
	if len(data) == 0 || len(outputs) != 1 || !outputs[0].Kind.IsNumeric() || len(data) > 1 && !data[0].Direct {
		return "", false
	}
	switch out := outputs[0]; {
	case out.Kind == mrs.Bool:
		return shape + ">b", tuned
	case !out.Kind.IsFloat() && (data[0].Kind.IsFloat() || counts.MatchString(f.Obj.Name())):
		return shape + ">i", tuned
	case out.Rank == 1 && strings.Trim(shape, "mg") == "" && len(out.Nums) == len(sample.Args[f.Subject.With(mrs.Data)[0]].Nums):
		return shape + ">m", tuned // stored flat
	default:
		return shape + ">" + "svm"[out.Rank:out.Rank+1], tuned
	}
}

// returnsOneNumber reports whether that is the function's answer, whatever it also does to its arguments.
func returnsOneNumber(r *mrs.Run) bool {
	results := r.Outcome.Results
	return len(results) == 1 && results[0].Rank == 0 && results[0].Kind.IsFloat()
}

func isPlainData(leaf *harness.Leaf) bool {
	named := load.Named(leaf.Type)
	if named == nil {
		return true
	}
	_, basic := named.Underlying().(*types.Basic)
	return !basic && (plainData.MatchString(named.Obj().Name()) || leaf.Rank == 2 || leaf.Builder != nil)
}
