package domain

import (
	"slices"
	"time"

	"github.com/metamorph-go/metamorph/internal/law"
)

// The limits on long inputs.
const (
	longestVector = 5000
	longestSide   = 130 // of a matrix
	longCall      = 10 * time.Millisecond
)

// findLengths chooses lengths on both sides of common block sizes and of the
// constants in the code, as far as the function is quick enough for them.
func (l *learner) findLengths() {
	subject := l.Subject(l.session, 0)
	if len(subject.Variables()) == 0 {
		return
	}
	limit, lengths := longestVector, []int{17, 66, 131}
	if slices.ContainsFunc(l.Params, func(p law.Param) bool { return p.Cols.Variable() != 0 }) {
		limit, lengths = longestSide, []int{9, 18}
	}
	if slices.ContainsFunc(l.Params, func(p law.Param) bool { return p.Window }) && limit == longestVector {
		lengths = append(lengths, 7*law.LongestWindow)
	}
	for _, n := range blockSizes(l.entry.Func, limit) {
		lengths = append(lengths, n-1, n, n+1, min(2*n+3, limit+1))
	}
	slices.Sort(lengths)
	for _, n := range slices.Compact(lengths) {
		if n < l.Shortest {
			continue
		}
		for _, v := range subject.Variables() {
			sizes := l.sizes(0)
			sizes[v] = n
			args := subject.Generate(law.Generator{Rand: law.NewRand(), Class: law.Long}, sizes)
			if l.slow(args) {
				return
			}
		}
		l.Lengths = append(l.Lengths, n)
	}
}

func (l *learner) slow(args []law.Value) bool {
	_, spent := l.session.Time(l.entry, args)
	if spent > longCall && spent < 3*longCall { // it may have paid for a collection
		_, spent = l.session.Time(l.entry, args)
	}
	return spent > longCall
}
