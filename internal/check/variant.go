package check

import (
	"context"

	"github.com/metamorph-go/metamorph/internal/harness"
	"github.com/metamorph-go/metamorph/internal/law"
)

// Under returns f as it is in a session of a variant of its package's program, where nothing is yet known of it but its domain.
func (f *Function) Under(ctx context.Context, variant *harness.Program, s *harness.Session) *Function {
	pkg, relatives, seed := *f.Package, *f.Package.relatives, f.Subject.Seed
	pkg.Program, pkg.objects, pkg.relatives = variant, objectChecks(ctx, variant, seed), &relatives
	relatives.examineIn(ctx, variant)
	return &Function{
		Func: f.Func, Package: &pkg, Domain: f.Domain, Subject: f.Domain.Subject(s, seed), Directives: f.Directives,
		session: s, verdicts: map[*law.Relation][]law.Verdict{},
	}
}

// Retry checks on f a law that was stated of another version of it.
func (f *Function) Retry(l law.Law, of *Function) law.Status {
	partners := l.Partners
	l.Partners = nil
	for _, partner := range partners {
		l.Partners = append(l.Partners, f.Adopt(of.Partners[partner]))
	}
	return f.Screen(f.Subject, l, 1).Status
}

// Succeeds reports whether a call of an entry with no leaves ends well.
func (f *Function) Succeeds(e *harness.Entry) bool {
	return f.session.Callable(e)(nil).Failure == law.Succeeded
}
