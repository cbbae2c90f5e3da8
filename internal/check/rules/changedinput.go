package rules

import (
	"go/types"
	"regexp"
	"slices"
	"strings"

	"github.com/metamorph-go/metamorph/internal/check"
	"github.com/metamorph-go/metamorph/internal/check/object"
	"github.com/metamorph-go/metamorph/internal/law"
	"github.com/metamorph-go/metamorph/internal/source/load"
	"github.com/metamorph-go/metamorph/internal/source/names"
)

var changedInput = &Rule{
	Name:       "changed-input",
	Structural: true,
	Doc:        "An exported function that returns numbers changes its input, and does not say so.",
	Symptom:    SideEffect,
	Weight:     0.6,
	Run:        findChangedInput,
}

var (
	promisesNoChange = names.Compile(`(not|cannot|never|without|\w+n't)( be)? (modif\w+|chang\w+|mutat\w+|alter(s|ed|ing)?)|un(modified|changed|altered|touched)`)
	// Some words say anywhere in a doc comment that the input changes.
	admitsChange = names.Compile(`in place|modif\w+|mutat\w+|overwrit\w+|destr[ou]\w+|chang(e[sd]?|ing)|scratch\w*|work (spaces?|arrays?)|re (order|arrang)\w*|` +
		`alter(s|ed)?|consum(e[sd]?|ing)|clobber\w*|re us(e[sd]?|ing)|on (exit|return|output)|side effects?|in the receiver`)
	// Others say so only in a name, in the opening sentence or beside the parameter.
	hintsAtChange = names.Compile(`stor(e[sd]?|ing)|sort(s|ing)?|sets?|(re)?writ(es?|ten|ing)|(fill|append|insert|compact)(s|ed|ing)?|puts?|plac(e[sd]?|ing)|into|copies|` +
		`(updat|replac|partition|swap|exchang|shuffl|permut|revers|remov|delet|accumulat)\w*|will be|(are|is)\s(\w+ed|set) (to|by|with)`)
	// "Limits each sample, and returns the excess" tells of an action apart from the result.
	actsAndReturns = regexp.MustCompile(`^(\w+s) [^.]*\band returns\b`)
	onlyReads      = names.Compile(`returns|computes|calculates|finds|gets|gives|takes|accepts|receives|determines|evaluates|estimates|measures|counts|sums|uses|performs|is`)
	setAsNoun      = names.Compile(`(a|the|two|both|each|given|data|sample|point) sets?`)
	namesElements  = names.Compile(`each|every|all`)
	commandName    = names.Compile(`^(put|push|pop|next|apply|do|make|scale|normali[sz]e|clear|reset|read|scan|load|unmarshal|decode|copy|add|sub|mul|div)|.*\s(to|assign)$`)
	mutableName    = names.Compile(`mut|mutable|in place`)
)

func findChangedInput(p *Pass) {
	f := p.Func
	if !returnsNumbers(f) || p.Terse && !public(f) {
		return
	}
	v := f.Verdict(law.KeepsInput, "")
	if v.Status != law.Violated {
		return
	}
	outcome, doc := v.Counterexample.Runs[0].Outcome, predicate(f)
	for _, w := range outcome.Writes {
		leaf := f.Domain.Entry.Leaves[w.Arg]
		_, pointer := leaf.Type.Underlying().(*types.Pointer)
		returned := slices.ContainsFunc(outcome.Results, w.Value.Equal)
		var because, why string
		switch {
		case synthetic(f):
			why = isSynthetic
		case !public(f):
			why = isInternal
		case f.Decl.Body == nil:
			why = "it is assembly, whose declaration seldom says what it does"
		case !leaf.Direct:
			why = isIndirect
		case f.Subject.Params[w.Arg].Role > law.Weights || names.Destination.MatchString(leaf.Name):
			why = "that is a destination or a setting, and no data"
		case promisesNoChange.MatchString(doc) && len(f.Subject.With(law.Data)) == 1 && !admitsChange.MatchString(promisesNoChange.Remove(doc)) && !pointer:
			because = "its doc comment says that it does not change "
		case saysItChanges(f.Obj.Name(), doc, leaf.Name), namedMutable(leaf.Type):
			why = "its name, its doc comment or the name of the type says so"
		case isAskedTo(f, v.Counterexample.Runs[0]):
			why = "it does so only when a flag asks for that by name"
		case isStorage(v.Counterexample.Runs[0], w):
			why = "it fills it and keeps it in its result, so that is a buffer"
		case (leaf.Receiver || pointer) && returned, pointer && leaf.Rank == 0, leaf.Receiver && pointer && !isQuery(f), returned && !strings.HasPrefix(doc, "returns"):
			why = "a pointer, or a result that is the argument, is how Go code works in place"
		default:
			because = "it returns a value, and neither its name nor its doc comment says that it changes "
		}
		if why == "" {
			found := p.Violation(v.Law.Name(), v, because+leaf.Name)
			found.Message = f.Short + " changes its input"
			p.Report(found)
			return
		}
		p.HoldBack("it changes "+leaf.Name, why)
	}
}

func saysItChanges(function, doc, param string) bool {
	if admitsChange.MatchString(doc) || admitsChange.MatchString(function) || hintsAtChange.MatchString(function) || commandName.MatchString(function) {
		return true
	}
	if m := actsAndReturns.FindStringSubmatch(doc); m != nil && !onlyReads.MatchString(m[1]) && namesElements.MatchString(m[0]) {
		return true
	}
	if regexp.MustCompile(`(?i)\b(unknown|solution|resulting|output)( \S+)? (matrix|vector|slice) ` + regexp.QuoteMeta(param) + `\b`).MatchString(doc) {
		return true
	}
	mention := regexp.MustCompile(`(?i)\b` + regexp.QuoteMeta(param) + `\b( ?[-+*/:]?=[^=])?`)
	for i, sentence := range names.Sentences(doc) {
		m := mention.FindStringSubmatch(sentence)
		if m != nil && m[1] != "" || (i == 0 || m != nil) && hintsAtChange.MatchString(setAsNoun.Remove(sentence)) {
			return true
		}
	}
	return false
}

// isAskedTo reports whether a call changes nothing once a flag that is named after a change, such as normalize, is turned off.
func isAskedTo(f *check.Function, r *law.Run) bool {
	for i, leaf := range f.Domain.Entry.Leaves {
		if leaf.Kind == law.Bool && leaf.Direct && saysItChanges(leaf.Name, "", leaf.Name) {
			args := slices.Clone(r.Args)
			args[i] = args[i].Map(func(int, float64) float64 { return 0 })
			if off := f.Subject.Run(args); !off.Failed() && len(off.Outcome.Writes) == 0 {
				return true
			}
		}
	}
	return false
}

// isStorage reports whether a call keeps a slice in a struct that it returns, and
// what it wrote there does not depend on what the slice held.
func isStorage(r *law.Run, w law.Write) bool {
	var holds func(law.Value) bool
	holds = func(v law.Value) bool { return v.Equal(w.Value) || slices.ContainsFunc(v.Parts, holds) }
	if !slices.ContainsFunc(r.Outcome.Results, func(v law.Value) bool { return slices.ContainsFunc(v.Parts, holds) }) {
		return false
	}
	args := slices.Clone(r.Args)
	args[w.Arg] = args[w.Arg].Map(func(i int, x float64) float64 { return 2*x + float64(i+1) })
	after, other := object.Flat(w.Value), object.Flat(r.Subject.Run(args).After(w.Arg))
	overwritten := false
	for i, x := range after {
		switch {
		case len(other) == len(after) && x == other[i]:
			overwritten = true
		case !slices.Contains(r.Args[w.Arg].Nums, x): // it was computed from the old contents
			return false
		}
	}
	return overwritten
}

// namedMutable reports whether the name of a type, such as MutableVector, says that its values get changed.
func namedMutable(t types.Type) bool {
	if pointer, ok := t.(*types.Pointer); ok {
		t = pointer.Elem()
	}
	named, ok := t.(interface{ Obj() *types.TypeName })
	return ok && mutableName.MatchString(named.Obj().Name())
}

// returnsNumbers reports whether f has a result that is more than a count or a flag.
func returnsNumbers(f *check.Function) bool {
	for result := range f.Obj.Signature().Results().Variables() {
		if load.HoldsFloats(result.Type()) || load.HoldsNumbers(result.Type()) && !slices.ContainsFunc(f.Subject.Params, func(p law.Param) bool { return p.Kind.IsFloat() }) {
			return true
		}
	}
	return false
}
