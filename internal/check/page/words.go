package page

import (
	"cmp"
	"fmt"
	"go/types"
	"math"
	"slices"
	"strings"

	"github.com/metamorph-go/metamorph/internal/check"
	"github.com/metamorph-go/metamorph/internal/law"
	"github.com/metamorph-go/metamorph/internal/source/instrument"
	"github.com/metamorph-go/metamorph/internal/source/load"
)

// A text is a sentence in which each name from the user's code stands between backquotes.
type text string

// A span is a part of a text.
type span struct {
	Text string
	Name bool
}

// Spans returns the names in t, and the words between them.
func (t text) Spans() (spans []span) {
	for i, part := range strings.Split(string(t), "`") {
		spans = append(spans, span{part, i%2 == 1})
	}
	return spans
}

// quoted lists some names for a text.
func quoted(names []string, conjunction string) string {
	var all []string
	for _, name := range names {
		all = append(all, "`"+name+"`")
	}
	return list(all, conjunction)
}

// words states the laws of one function, with the names of its parameters.
type words struct {
	*check.Function
	data, reals []string
	written     []string     // the arguments that are outputs too
	results     []types.Type // of its entry, but for an error
}

func wordsFor(f *check.Function) words {
	isError := func(t types.Type) bool { return t == types.Universe.Lookup("error").Type() }
	w := words{Function: f, results: slices.DeleteFunc(slices.Clone(f.Domain.Entry.Results), isError)}
	for _, p := range f.Domain.Params {
		if p.Role == law.Data {
			w.data = append(w.data, p.Name)
		}
		if p.Written {
			w.written = append(w.written, p.Name)
		}
	}
	w.reals = slices.Clone(w.data)
	for _, i := range (&law.Subject{Params: f.Domain.Params}).Measures() {
		w.reals = append(w.reals, f.Domain.Params[i].Name)
	}
	return w
}

// sentences states some laws. Those that differ only in the argument that they change share a sentence.
func (w words) sentences(laws []law.Law) (all []text) {
	for _, alike := range groupBy(laws, func(l law.Law) string {
		return fmt.Sprint(l.Relation.Name, l.Only == "", l.Partners, w.effect(l))
	}) {
		l := alike[0]
		if phrase, listed := phrases[l.Relation]; !listed {
			for _, l := range alike {
				all = append(all, text("W"+l.String()[1:]+"."))
			}
		} else if l.Only == "" && slices.Contains(alongOneAxis, l.Relation) && !w.sameShapes(l) {
			continue // no short sentence is true of it
		} else if isTwin(l) {
			all = append(all, text(w.fill("It gives the same result as {partner}.", alike)))
		} else if phrase != "" && w.effect(l) != "" {
			all = append(all, text(w.fill(strings.Replace(phrase, "{effect}", w.effect(l), 1), alike)))
		}
	}
	return all
}

// isTwin reports whether l says that another function gives just the same.
func isTwin(l law.Law) bool {
	return l.Relation == law.Twin && !slices.ContainsFunc(l.Forms, func(f law.Form) bool { return f.Name != law.Unchanged.Name })
}

// endings states how calls end, in a sentence for each way.
func (w words) endings(laws []law.Law) (all []text) {
	laws = slices.DeleteFunc(slices.Clone(laws), w.constructorMayReject)
	for _, ending := range groupBy(laws, func(l law.Law) string { return l.Forms[0].Name }) {
		var conditions []string
		for _, alike := range groupBy(ending, func(l law.Law) string { return fmt.Sprint(l.Relation.Name, l.Only == "") }) {
			phrase, listed := phrases[alike[0].Relation]
			if !listed {
				phrase = strings.Replace(alike[0].Relation.Doc, "the data", "{data}", 1)
			}
			if alike[0].Relation == law.Mismatch && !slices.ContainsFunc(alike, func(l law.Law) bool { return !w.isSquare(l) }) {
				phrase = "{data} {is} not square"
			}
			if phrase != "" {
				conditions = append(conditions, "if "+w.fill(phrase, alike))
			}
		}
		form := ending[0].Forms[0]
		always := form.Name == law.Nothing.Name && len(w.results) == 0 && w.written == nil // it has no output at all
		if effect := effectOf(ending[0], form); effect != "" && conditions != nil && !always {
			all = append(all, text(w.fill(effect, ending)+" "+list(conditions, "or")+"."))
		}
	}
	return all
}

// changedBy returns the indices of the parameters that l changes.
func (w words) changedBy(l law.Law) (changed []int) {
	for i, p := range w.Domain.Params {
		if p.Name == l.Only || l.Only == "" && p.Role == law.Data {
			changed = append(changed, i)
		}
	}
	return changed
}

func (w words) sameShapes(l law.Law) bool {
	params, changed := w.Domain.Params, w.changedBy(l)
	return !slices.ContainsFunc(changed, func(i int) bool {
		return params[i].Rows != params[changed[0]].Rows || params[i].Cols != params[changed[0]].Cols
	})
}

func (w words) isSquare(l law.Law) bool {
	return slices.ContainsFunc(w.changedBy(l), func(i int) bool {
		return w.Domain.Params[i].Rank() == 2 && w.Domain.Params[i].Rows == w.Domain.Params[i].Cols
	})
}

// constructorMayReject reports whether l says that a call fails, and that may happen while an argument is made.
func (w words) constructorMayReject(l law.Law) bool {
	return l.Rejects() && slices.ContainsFunc(w.changedBy(l), func(i int) bool {
		leaf := w.Domain.Entry.Leaves[i]
		if !leaf.Direct && (leaf.Var == nil || !leaf.Var.IsField()) {
			return true
		}
		return leaf.Builder != nil && (l.Relation != law.Mismatch || w.isSquare(l)) // no builder sees the other arguments
	})
}

// groupBy returns the laws with each key, in the order of their first.
func groupBy(laws []law.Law, key func(law.Law) string) (groups [][]law.Law) {
	index := map[string]int{}
	for _, l := range laws {
		if _, seen := index[key(l)]; !seen {
			index[key(l)], groups = len(groups), append(groups, nil)
		}
		groups[index[key(l)]] = append(groups[index[key(l)]], l)
	}
	return groups
}

// fill puts names into a phrase about laws of one relation.
func (w words) fill(phrase string, alike []law.Law) string {
	changed, conjunction, is := w.data, "and", "is"
	if alike[0].Only != "" {
		changed, conjunction = nil, "or"
		for _, l := range alike {
			changed = append(changed, l.Only)
		}
	} else if len(changed) > 1 {
		is = "are"
	}
	one := quoted(changed, conjunction)
	if slices.ContainsFunc(w.Domain.Params, func(p law.Param) bool { return p.Rank() > 0 && slices.Contains(changed, p.Name) }) {
		one = "an element of " + one
	}
	sample, a := "element", "a"
	if slices.ContainsFunc(w.changedBy(alike[0]), func(i int) bool { return w.Domain.Params[i].Rank() == 2 }) {
		sample, a = "row", "a row of"
	}
	var partners []string
	for _, p := range alike[0].Partners {
		partners = append(partners, "`"+p.Name+"`")
	}
	pair := w.data
	if r := alike[0].Relation; r == law.Identity || r == law.InverseProduct {
		pair = w.squareFirst()
	}
	first, second := quoted(pair[:min(1, len(pair))], ""), quoted(pair[min(1, len(pair)):min(2, len(pair))], "")
	yes, no := "1", "0"
	if len(w.results) == 1 && instrument.Is(w.results[0], types.IsBoolean) {
		yes, no = "true", "false"
	}
	return strings.NewReplacer(
		"{data}", quoted(changed, conjunction), "{one}", one, "{is}", is, "{sample}", sample, "{a}", a, "{reals}", quoted(w.reals, "and"),
		"{first}", first, "{second}", second, "{other}", cmp.Or(second, "the identity matrix"),
		"{partner}", strings.Join(partners, " and then to "), "{true}", yes, "{false}", no,
	).Replace(phrase)
}

// squareFirst returns the names of the data, with that of the first square matrix before the rest.
func (w words) squareFirst() []string {
	names := slices.Clone(w.data)
	for _, p := range w.Domain.Params {
		if i := slices.Index(names, p.Name); i >= 0 && p.Rank() == 2 && p.Rows == p.Cols {
			return slices.Insert(slices.Delete(names, i, i+1), 0, p.Name)
		}
	}
	return names
}

// effect says what a law does to the outputs, or returns "" if that is nothing to speak of.
func (w words) effect(l law.Law) string {
	results, arguments := w.outputs(l)
	var effects []string
	for _, f := range l.Forms {
		effects = append(effects, effectOf(l, f))
	}
	if n := len(results); n > 1 && len(slices.Compact(slices.Clone(effects[:n]))) == 1 {
		results, effects = []string{"each part of " + w.whole()}, effects[n-1:]
	}
	names := append(results, arguments...)
	unchanged := func(effect string) bool { return effect == law.Unchanged.Doc }
	changed := len(slices.DeleteFunc(slices.Clone(effects[:len(names)]), unchanged))
	hasRest := changed > 0 && len(names)-changed > 1 && !slices.Contains(effects[:len(names)], "")
	var clauses []string
	for i, name := range names {
		if effects[i] != "" && (!hasRest || !unchanged(effects[i])) {
			clauses = append(clauses, name+" "+effects[i])
		}
	}
	if hasRest {
		clauses = append(clauses, "the rest is unchanged")
	}
	return list(clauses, "and")
}

// outputs names what the forms of a law speak of: the parts of the results, and then the arguments that are written.
// It leaves out those arguments if the function returns floats, since they are then a copy of those, or scratch.
func (w words) outputs(l law.Law) (results, arguments []string) {
	entry, declared := w.Domain.Entry, w.Obj.Signature().Results()
	written := slices.Concat(entry.Shown, w.written)
	parts, returned := len(l.Forms)-len(written), len(w.results)-len(entry.Shown)
	if parts < returned || parts > returned && entry.Shown != nil || l.Partners != nil || l.Relation == law.Track {
		parts, written = len(l.Forms), nil // the forms cannot be matched with the arguments
	}
	fields := w.fields()
	for i := range parts {
		name := fmt.Sprintf("part %d of %s", i+1, w.whole())
		if parts == 1 {
			name = w.whole()
		} else if len(fields) == parts && entry.Shown != nil {
			name = "`" + entry.Shown[0] + "." + fields[i] + "`"
		} else if len(fields) == parts {
			name = "the result's `" + fields[i] + "`"
		} else if parts == returned && i < declared.Len() && strings.Trim(declared.At(i).Name(), "_") != "" {
			name = "the result `" + declared.At(i).Name() + "`"
		}
		results = append(results, name)
	}
	if !slices.ContainsFunc(w.results[:max(0, returned)], load.HoldsFloats) {
		for _, name := range written {
			arguments = append(arguments, "the new `"+name+"`")
		}
	}
	return results, arguments
}

// fields returns the names of the fields of the one struct that a call gives, if each of them is read as one output.
func (w words) fields() (names []string) {
	e := w.Domain.Entry
	if len(w.results) != 1 || e.Readers != nil || load.Named(w.results[0]) == nil {
		return nil
	}
	record, _ := load.Named(w.results[0]).Underlying().(*types.Struct)
	for i := 0; record != nil && i < record.NumFields(); i++ {
		switch record.Field(i).Type().Underlying().(type) {
		case *types.Struct, *types.Map:
			return nil
		}
		names = append(names, record.Field(i).Name())
	}
	return names
}

// whole names all that a call gives, which for a method with no results is the state that it leaves.
func (w words) whole() string {
	if e := w.Domain.Entry; e.Shown != nil && len(w.results) == len(e.Shown) {
		return "the new " + quoted(e.Shown, "and")
	}
	return "the result"
}

// effectOf returns a form as a predicate.
func effectOf(l law.Law, f law.Form) string {
	if effect, listed := effects[f.Name]; listed {
		return effect
	}
	switch d := f.Constant; {
	case !f.HasConstant():
	case f.Name == law.Scaled.Name && l.Relation == law.Repeat:
		return fmt.Sprintf("is multiplied by %.4g", math.Pow(2, d))
	case f.Name == law.Scaled.Name:
		verb := map[bool]string{true: "is multiplied by ", false: "is divided by "}[d > 0]
		return verb + cmp.Or(map[float64]string{0.5: "√k", 1: "k", 2: "k²", 3: "k³", 4: "k⁴"}[math.Abs(d)], fmt.Sprintf("k to the power %.4g", math.Abs(d)))
	default:
		return strings.NewReplacer(" 1·", " ", " -1·", " -").Replace(strings.Replace(f.Doc, "%g", fmt.Sprintf("%.4g", d), 1))
	}
	return f.String()
}
