package check

import (
	"context"
	"errors"

	"github.com/metamorph-go/metamorph/internal/harness"
	"github.com/metamorph-go/metamorph/internal/harness/domain"
	"github.com/metamorph-go/metamorph/internal/source/load"
)

// inspectRefused returns the functions that accepted no input, and that Options.Refused blames for it.
// Each is a copy, so that it is no partner of the others.
func (r *runner) inspectRefused(ctx context.Context, p *Package, functions []*Function) (map[*load.Func]*Function, error) {
	var refused []*Function
	for _, f := range functions {
		if refusal, ok := errors.AsType[*domain.Refusal](f.refusal); ok && r.Refused != nil && !f.Recalled {
			refused = append(refused, &Function{Func: f.Func, Package: p, Directives: f.Directives, Domain: refusal.Guess, refusal: refusal})
		}
	}
	err := r.each(ctx, p.Program, len(refused), func(i int, s *harness.Session) *Function {
		f := refused[i]
		if f.session, f.Subject = s, f.Domain.Subject(s, r.Seed); r.Refused(f) {
			f.refusal = nil
		}
		f.session = nil
		return f
	})
	atFault := map[*load.Func]*Function{}
	for _, f := range refused {
		if f.refusal == nil {
			atFault[f.Func] = f
		}
	}
	return atFault, err
}
