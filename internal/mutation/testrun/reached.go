package testrun

import (
	"context"

	"github.com/metamorph-go/metamorph/internal/source/instrument"
	"github.com/metamorph-go/metamorph/internal/source/load"
)

// Reached runs the tests with no fault, and returns the IDs of the sites that they reach, with notes as in [Suite].
// It is quicker than [Open], since it runs no test alone.
func Reached(ctx context.Context, c load.Config, p *instrument.Package, o Options) (sites map[int]bool, notes []string, err error) {
	o.together = true
	s, err := Open(ctx, c, p, o)
	if err != nil {
		return nil, nil, err
	}
	sites = map[int]bool{}
	for site := range s.reaching {
		sites[site] = true
	}
	return sites, s.Notes, s.Close()
}
