package rules

import (
	"github.com/metamorph-go/metamorph/internal/check"
	"github.com/metamorph-go/metamorph/internal/law"
	"github.com/metamorph-go/metamorph/internal/source/names"
)

// A concept is a word of mathematics, and the laws that anything so named obeys.
type concept struct {
	noun       string // for the reader
	names      string // alternatives, split by commas; a name or a doc comment must have all the words of one
	words      string // that may stand beside those without changing the meaning
	shape      string // of the data, and after > of the output; alternatives split by spaces
	hasOptions bool   // it may have options, such as the order of a norm
	laws       []property
}

// A property is a law that the function may be held to.
type property struct {
	relation *law.Relation
	form     law.Form
	// unless returns why the law cannot be expected of a function, or "".
	unless func(*check.Function) string
}

// The laws that several meanings share.
var (
	anyOrder    = property{relation: law.PermuteElements, form: law.Unchanged}
	anyRowOrder = property{relation: law.PermuteRows, form: law.Unchanged}
	anyColOrder = property{relation: law.PermuteColumns, form: law.Unchanged}
	anySigns    = property{relation: law.NegateOne, form: law.Unchanged}
	even        = property{relation: law.Negate, form: law.Unchanged}
	symmetric   = property{relation: law.SwapArguments, form: law.Unchanged}
	linear      = property{relation: law.Superpose, form: law.Summed}
	anyOrigin   = property{law.Shift, law.Unchanged, rounds}
	followsData = property{law.Shift, law.Shifted.By(1), rounds}
	anyUnit     = property{law.Scale, law.Unchanged, rounds}
	homogeneous = property{law.Scale, law.Scaled, rounds}
	inDataUnits = property{law.Scale, law.Scaled.By(1), rounds}
	central     = property{law.Level, law.LevelValue, rounds}
	zeroIfSame  = property{relation: law.SameArguments, form: law.Zero}
	zeroAllowed = property{law.PutZero, law.Finite, handlesZero}
)

func laws(list ...property) []property { return list }

func rounds(f *check.Function) string {
	if first := f.Subject.Params[f.Subject.With(law.Data)[0]]; !first.Kind.IsFloat() && f.Subject.Sample().Outputs[0].Kind == first.Kind {
		return "whole numbers get rounded"
	}
	return ""
}

func isCurved(f *check.Function) string {
	if uses(f, transcendental) {
		return "its points may lie on a sphere"
	}
	return rounds(f)
}

func storesFlat(f *check.Function) string {
	if f.Domain.Entry.Leaves[f.Subject.With(law.Data)[0]].Flat {
		return "the rows of a flat matrix may be its columns"
	}
	return ""
}

// saysAny returns a test of whether a function's doc comment has some words.
func saysAny(expr string) func(*check.Function) bool {
	words := names.Compile(expr)
	return func(f *check.Function) bool { return words.MatchString(f.Decl.Doc.Text()) }
}

var saysPositive, saysShared = saysAny(`(non)?positive`), saysAny(`averag\w+|mean|shar\w+|fractional`)

// handlesZero lets a function refuse a zero, or say what it does with one. Otherwise 0·log 0 is 0.
func handlesZero(f *check.Function) string {
	if !holds(f, law.PutZero, law.NotANumber) || skipsZeros.MatchString(f.Decl.Doc.Text()) || saysPositive(f) {
		return "a zero does not make it NaN without warning"
	}
	return ""
}

func ordersTies(f *check.Function) string {
	if !saysShared(f) {
		return "it may rank ties in their order"
	}
	return ""
}

const norms = "l1 l2 l p 1 2 inf linf infinity infinite max maximum one two euclidean euclid manhattan taxicab uniform sup frobenius abs absolute"

// meanings has the words that stand for too many functions, or take too many options, for package
// textbook to list them all. The first entry that fits a function is used.
// In a shape, s is a scalar, v a vector, m a matrix, b a bool and i a position or a count;
// n is a vector and g a matrix whose size is not fixed, and p is a list of points.
var meanings = []concept{
	{"a trimmed mean", "trimmed mean,truncated mean,winsorized mean", "", "v>s", true, laws(anyOrder, followsData, inDataUnits)},
	{"a quantile", "quantile,percentile", "empirical sample linear", "v>s", true, laws(anyOrder, followsData, inDataUnits, central)},
	{"an entropy", "entropy", "shannon", "v>s", false, laws(anyOrder, zeroAllowed)},
	{"a divergence", "kl,kullback leibler,relative entropy,cross entropy", "divergence distance", "nn>s", false, laws(anyOrder, zeroAllowed)},
	{"a ranking", "rank,ranks,ranking", "", "n>v", false, laws(anyOrigin, anyUnit, property{law.PermuteElements, law.Permuted, ordersTies})},
	{"a norm", "norm", norms, "v>s", true, laws(even, anySigns, anyOrder, homogeneous, property{relation: law.AppendZero, form: law.Unchanged})},
	{"a matrix norm", "norm", norms, "m>s", true, laws(even, anyRowOrder, anyColOrder, homogeneous, property{relation: law.NegateRow, form: law.Unchanged})},
	{"a distance", "distance,dist", "squared sq sqr hamming canberra hellinger jaccard bray curtis haversine between", "vv>s", true, laws(symmetric, zeroIfSame)},
	{"a moving average", "moving average,moving mean,rolling mean,moving sum", "simple", "v>v", true, laws(linear)},
	{"an equality", "equal,equals,eq", "approx approximately almost", "vv>b mm>b", true, laws(property{relation: law.SameArguments, form: law.One})},
	{"an average", "centroid,barycenter,mean,average,center mass", "point points", "p>v", false, laws(property{law.Shift, law.Shifted.By(1), isCurved}, property{law.Scale, law.Scaled.By(1), isCurved})},
	{"a solution", "solve", "linear system gauss gaussian", "mv>v mm>m", false, laws(property{law.InverseProduct, law.Solves, storesFlat})},
}
