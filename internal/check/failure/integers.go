package failure

import (
	"fmt"
	"math"
	"slices"

	"github.com/metamorph-go/metamorph/internal/law"
	"github.com/metamorph-go/metamorph/internal/source/names"
)

// tryIntegers gives each integer argument the small values, and those around the length of the data.
func (p *prober) tryIntegers(bases []*law.Run) {
	for i, param := range p.Subject.Params {
		if (isCount(param) || param.Role == law.Index) && p.Domain.Entry.Leaves[i].Direct && !p.done() {
			(&sweep{prober: p, base: bases[0], param: i, runs: map[int]*law.Run{}}).run()
		}
	}
}

// A sweep varies one integer of a call that works.
type sweep struct {
	*prober
	base  *law.Run
	param int
	runs  map[int]*law.Run
}

func (s *sweep) args(n int) []law.Value {
	return with(s.base.Args, s.param, filled(s.base.Args[s.param], float64(n)))
}

func (s *sweep) at(n int) *law.Run {
	if s.runs[n] == nil {
		s.runs[n] = s.Subject.Run(s.args(n))
	}
	return s.runs[n]
}

// sizesOutput reports whether the integer is the length of the result.
func (s *sweep) sizesOutput() bool {
	return len(s.Subject.Variables()) == 0 && !slices.ContainsFunc([]int{2, 3, 4}, func(n int) bool {
		r := s.at(n)
		return !r.Finite() || len(r.Outputs) == 0 || r.Outputs[0].Rank == 0 || r.Outputs[0].Rows != n
	})
}

var logarithmName = names.Compile(`i?log|lg|ln`)

func (s *sweep) run() {
	param, length := s.Subject.Params[s.param], s.usualLength()
	values := []int{1, 2, 3}
	if len(s.Subject.Variables()) > 0 {
		values = append(values, length-1, length, length+1)
	}
	// Zero is no valid step or modulus, and to try it may cost a second.
	if !scaleName.MatchString(param.Name) && (param.Role != law.Option || len(s.Subject.Variables()) == 0) || s.returnsError() {
		values = append(values, 0)
	}
	for _, n := range values {
		if s.done() {
			return
		}
		if r := s.at(n); accident(r) {
			s.judge(n, r)
		}
	}
	if !s.done() && s.sizesOutput() {
		s.tryLong(4, s.longLengths(), s.args)
	}
}

func (p *prober) returnsError() bool {
	results := p.Obj.Signature().Results()
	return results.Len() > 0 && results.At(results.Len()-1).Type().String() == "error"
}

func (s *sweep) judge(n int, r *law.Run) {
	param := s.Subject.Params[s.param]
	if v := s.Domain.Entry.Leaves[s.param].Var; v != nil && v.Name() != "" { // the leaf is renamed if a constructor has the name too
		param.Name = v.Name()
	}
	f := Failure{Run: r, Neighbour: s.at(n + 1), Input: fmt.Sprintf("%s = %d", param.Name, n), Weight: 0.7}
	switch above := s.at(n + 1); {
	case n == 1 && s.sizesOutput():
		f.Evidence = fmt.Sprintf("%s is the length of the result, and one is a length like any other", param.Name)
	case endless(r):
		if n > 1 || !above.Finite() || !s.at(n+2).Finite() || n == 1 && !s.at(0).Finite() ||
			scaleName.MatchString(param.Name) || logarithmName.MatchString(s.Obj.Name()) || param.Role != law.Data {
			return
		}
		f.Evidence = fmt.Sprintf("it returns at once for %d and %d", n+1, n+2)
	case !runtimePanic(r) || n == 0 && param.Kind == law.Uint || !above.Finite() && !rejected(above):
		return
	case above.Finite() && rejected(s.at(n-1)):
		f.Evidence = fmt.Sprintf("it checks %s, and rejects %d, but lets this through", param.Name, n-1)
	case rejected(above) && s.at(n-1).Finite():
		f.Evidence, f.Neighbour = fmt.Sprintf("it checks %s, and rejects %d, but lets this through", param.Name, n+1), s.at(n-1)
	case n > 0 && above.Finite() && s.at(n-1).Finite() && !dividesByZero(r) && s.standsAlone(n):
		f.Evidence = fmt.Sprintf("it works for %d and %d", n-1, n+1)
	default:
		return
	}
	s.report(s.rounded(f), aboutNumber, s.param)
}

// standsAlone reports whether n fails by itself, where its neighbours work. It does not if it is a base of 1,
// whose logarithm is zero, or if it only fails to divide the length of the data, as a stride may.
func (s *sweep) standsAlone(n int) bool {
	if n == 1 && (scaleName.MatchString(s.Subject.Params[s.param].Name) || infiniteSize.MatchString(s.at(n).Outcome.Message)) {
		return false
	}
	if len(s.Subject.Variables()) == 0 {
		return true
	}
	const multiple = 60 // of 1 to 6
	even := &sweep{prober: s.prober, base: s.drawn(multiple, 0), param: s.param, runs: map[int]*law.Run{}}
	return runtimePanic(even.at(n)) || runtimePanic(even.at(multiple+n-s.usualLength())) && even.at(multiple+n-s.usualLength()-1).Finite()
}

// rounded returns f with whole numbers for the floats of both its calls, if they end as before.
func (s *sweep) rounded(f Failure) Failure {
	if endless(f.Run) {
		return f
	}
	again := func(r *law.Run) (_ *law.Run, same bool) {
		args := slices.Clone(r.Args)
		for i, v := range args {
			if param := &s.Subject.Params[i]; v.Kind.IsFloat() && param.Choices == nil && param.Structure == law.General {
				args[i] = v.Map(func(_ int, x float64) float64 {
					if whole := math.Copysign(math.Ceil(math.Abs(x)), x); param.Range.Contains(whole) {
						return whole
					}
					return x
				})
			}
		}
		plain := s.Subject.Run(args)
		return plain, plain.Outcome.Message == r.Outcome.Message && plain.Finite() == r.Finite()
	}
	if run, same := again(f.Run); same {
		if neighbour, same := again(f.Neighbour); same {
			f.Run, f.Neighbour = run, neighbour
		}
	}
	return f
}
