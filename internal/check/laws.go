package check

import (
	"go/ast"
	"regexp"
	"slices"

	"github.com/metamorph-go/metamorph/mrs"
)

// maxAlone is the most data arguments that are each changed alone.
const maxAlone = 4

// laws returns the laws to try, in the order of the catalogue.
func (f *Function) laws(partners partnerIndex) []mrs.Law {
	var laws []mrs.Law
	for _, r := range mrs.Catalogue() {
		switch {
		case slices.Contains(f.Directives.Ignore, r), r.Family == mrs.Special && !f.MindsSpecials():
		case r.Family == mrs.Pair:
			for _, partner := range partners.of(f, r) {
				laws = append(laws, mrs.Law{Relation: r, Partner: f.adopt(partner)})
			}
		default:
			laws = append(laws, mrs.Law{Relation: r})
			for _, p := range f.Subject.Params {
				if f.changesAlone(r, p) {
					laws = append(laws, mrs.Law{Relation: r, Only: p.Name})
				}
			}
		}
	}
	return slices.DeleteFunc(laws, func(l mrs.Law) bool { return !f.Subject.Applies(l) })
}

// changesAlone reports whether r is also tried on p alone.
func (f *Function) changesAlone(r *mrs.Relation, p mrs.Param) bool {
	data, weights := len(f.Subject.With(mrs.Data)), len(f.Subject.With(mrs.Weights))
	switch {
	case p.Role == mrs.Data && data == 1, r == mrs.Redraw, r == mrs.Flatten && p.Role != mrs.Data:
		return false
	case r.Family == mrs.Edge, r == mrs.Limit:
		return len(f.Subject.Params) <= 2*maxAlone
	}
	return r.Separable && data+weights <= maxAlone && (p.Role == mrs.Data || p.Role == mrs.Weights && r == mrs.Scale)
}

// MindsSpecials reports whether the code of f speaks of NaN or infinity.
func (f *Function) MindsSpecials() bool {
	for n := range ast.Preorder(f.Decl) {
		if id, ok := n.(*ast.Ident); ok && special.MatchString(id.Name) {
			return true
		}
	}
	return false
}

var special = regexp.MustCompile(`NaN|Inf($|[^a-z]|init)|Finite`)

// adopt returns a partner as a subject in the session of f.
func (f *Function) adopt(partner *Function) *mrs.Subject {
	if f.Partners == nil {
		f.Partners = map[*mrs.Subject]*Function{}
	}
	subject := partner.Domain.Subject(f.session, f.Subject.Seed)
	f.Partners[subject] = partner
	return subject
}

// scaleForms returns how the outputs answer scaling, if that is with a degree
// so low that an extreme factor leaves them in range.
func (f *Function) scaleForms() []mrs.Form {
	v := f.Verdict(mrs.Scale, "")
	steep := func(form mrs.Form) bool {
		return form.Name != mrs.Unchanged.Name && (form.Name != mrs.Scaled.Name || form.Constant != 1)
	}
	if v.Status != mrs.Holds || v.Idle || slices.ContainsFunc(v.Law.Forms, steep) {
		return nil
	}
	return v.Law.Forms
}

// shiftForms returns how the outputs answer a small shift, for those that a
// large one should treat alike: the slope of a regression, if not its intercept.
func (f *Function) shiftForms(only string) []mrs.Form {
	v, sample := f.Verdict(mrs.Shift, only), f.Subject.Sample()
	if sample == nil || v.Idle || v.Status != mrs.Holds && (len(sample.Outputs) < 2 || len(sample.Outputs) > maxAlone) {
		return nil
	}
	free := slices.Repeat([]mrs.Form{mrs.Free}, len(sample.Outputs))
	var forms []mrs.Form
	for out, value := range sample.Outputs {
		one := slices.Clone(free)
		one[out] = mrs.Unchanged
		switch {
		case !value.Kind.IsFloat():
			continue
		case v.Status == mrs.Holds && out < len(v.Law.Forms) && v.Law.Forms[out].Name != mrs.ShiftedPerElement.Name:
			one[out] = v.Law.Forms[out]
		case f.Screen(f.Subject, mrs.Law{Relation: mrs.Shift, Only: only, Forms: one}, 1).Status != mrs.Holds:
			continue
		}
		if forms == nil {
			forms = slices.Clone(free)
		}
		forms[out] = one[out]
	}
	return forms
}
