package agree

import (
	"go/types"
	"slices"
	"strings"

	"github.com/metamorph-go/metamorph/internal/law"
	"github.com/metamorph-go/metamorph/internal/source/load"
	"github.com/metamorph-go/metamorph/internal/source/names"
)

// sameInStore returns the trial of a call whose arguments lie in larger stores against one in which they do not.
// Both must give the same results and write the same numbers, and nothing else in a store may change.
func sameInStore(plain, stored Call) *trial {
	if !plain.Finite() || stored.Failed() && !strings.HasPrefix(stored.Outcome.Message, "runtime error") {
		return nil
	}
	t := &trial{calls: []Call{plain, stored}, got: numbers(stored.Outputs)}
	want := slices.Clone(plain.Outputs)
	for i, arg := range stored.Args {
		for k, out := range want {
			if after := plain.After(i); arg.Storage != (law.Storage{}) && out.Equal(after) && (stored.Failed() || k >= len(stored.Outputs) || len(stored.Outputs[k].Nums) > len(out.Nums)) {
				after.Storage = arg.Storage
				want[k] = after.Store()
			}
		}
	}
	t.want = numbers(want)
	return t
}

var scratch = names.Compile(`work|tmp|temp|scratch|buf`)

// strides checks that a stride of 2, or rows that lie further apart, change nothing but where the numbers are.
func strides(s side) (found []Disagreement) {
	params := s.subject.Params
	if len(s.subject.With(law.Size)) == 0 || slices.ContainsFunc(params, func(p law.Param) bool { return scratch.MatchString(p.Name) }) {
		return nil
	}
	for i, p := range params {
		if p.Rank() > 0 || p.Kind.IsFloat() || !names.Stride.MatchString(p.Name) && !names.Increment.MatchString(p.Name) {
			continue
		}
		var failed []*survey
		choices := s.strided(i)
		for _, lists := range choices {
			v := comparison(func(args []law.Value) *trial {
				step := args[i].Nums[0]
				spread := with(args, i, law.Scalar(p.Kind, step+1))
				for _, k := range lists {
					if args[k].Cols != int(step) {
						return nil
					}
					spread[k].Storage.Stride = int(step) + 1
				}
				return sameInStore(s.call(args), s.call(spread))
			}).survey(s.subject, ordinaryOnly)
			if v.refuted != nil {
				failed = append(failed, v)
			}
		}
		if failed != nil && len(failed) == len(choices) {
			found = append(found, failed[0].disagreement("stride", "gives another answer if "+p.Name+" is larger, and its numbers lie that far apart", "a stride says only where the numbers are", 0.8))
		}
	}
	return found
}

// strided returns the sets of slices that the i'th argument may be the stride of: the one that it
// is named after, as incX is after x, or else the one before it, or all.
func (s side) strided(i int) [][]int {
	var all []int
	stride := strings.ToLower(s.entry.Leaves[i].Name)
	for k, leaf := range s.entry.Leaves {
		if !leaf.Sliced() || !leaf.Direct {
			continue
		}
		if rest := strings.Trim(strings.NewReplacer("stride", "", "inc", "", "ld", "").Replace(stride), "_"); rest == strings.ToLower(leaf.Name) {
			return [][]int{{k}}
		}
		all = append(all, k)
	}
	if len(all) > 1 && slices.Contains(all, i-1) {
		return [][]int{{i - 1}, all}
	} else if all == nil {
		return nil
	}
	return [][]int{all}
}

var grows = names.Compile(`append\w*|push\w*|insert\w*|grow\w*|capacity|cap|reus\w+|in place`)

// spares checks that a slice that is the start of a longer one gives what a copy does, and that the rest is left alone.
func spares(s side) (found []Disagreement) {
	if !s.Obj.Exported() || grows.MatchString(s.Short+" "+s.doc()) {
		return nil
	}
	for i, leaf := range s.entry.Leaves {
		if p := s.subject.Params[i]; !leaf.Sliced() || !leaf.Direct || p.Role != law.Data || p.Written || s.isDestination(i) {
			continue
		}
		v := comparison(func(args []law.Value) *trial {
			view := slices.Clone(args)
			view[i].Storage.Spare = len(args[i].Nums) + 4
			plain, stored := s.call(args), s.call(view)
			t := sameInStore(plain, stored)
			if _, intact := view[i].Within(stored.After(i)); t != nil && !intact && t.agrees() && !returnsList(stored) {
				t.got, t.want, t.first = stored.After(i).Nums, view[i].Store().Nums, len(stored.Outputs)
			}
			return t
		}).survey(s.subject, []share{{law.Ordinary, 2}})
		if v.refuted != nil {
			found = append(found, v.disagreement("view", "reaches past the end of "+leaf.Name+", into the slice that it is a part of", "a part of a slice is as good an argument as a copy of it", 0.7))
		}
	}
	return found
}

// returnsList reports whether a call may have returned an argument with more appended, as append does.
func returnsList(c Call) bool {
	return slices.ContainsFunc(c.Outputs, func(v law.Value) bool { return v.Rank > 0 })
}

// views checks that a matrix that is a view of a larger one gives what a copy does.
func views(s side) (found []Disagreement) {
	if !s.Obj.Exported() || storage.MatchString(s.Short) || slices.ContainsFunc(s.entry.Results, isWrapper) {
		return nil
	}
	for i, leaf := range s.entry.Leaves {
		if !leaf.Viewable() {
			continue
		}
		v := comparison(func(args []law.Value) *trial {
			if len(args[i].Nums) == 0 {
				return nil
			}
			view := slices.Clone(args)
			view[i].Storage.Framed = true
			return sameInStore(s.call(args), s.call(view))
		}).survey(s.subject, []share{{law.Ordinary, 3}})
		if v.refuted != nil {
			found = append(found, v.disagreement("view", "gives another answer if "+leaf.Name+" is a view than if it is a copy", "both hold the same numbers", 0.75))
		}
	}
	return found
}

// storage matches the names of functions that are about the store itself.
var storage = names.Compile(`raw|data|caps?|capacity|grow|strides?|slice|view|offset|contiguous`)

// isWrapper reports whether t is an interface that gives no floats, such as a formatter.
// What stands behind it may keep the view itself, whose stride no caller sees.
func isWrapper(t types.Type) bool {
	return types.IsInterface(t) && !load.HoldsFloats(t) && t.String() != "error"
}
