package testrun

import (
	"context"
	"fmt"

	"github.com/metamorph-go/metamorph/internal/harness/confine"
	"github.com/metamorph-go/metamorph/internal/source/digest"
	"github.com/metamorph-go/metamorph/internal/source/load"
)

// Digest sums up, without building them, all that goes into the tests of pkg but for Suite.Inputs:
// the toolchain and its settings, the environment, the options, the source of every package, and testdata.
func Digest(ctx context.Context, c load.Config, pkg *load.Package, o Options) (string, error) {
	tested := importPaths(o.packagesFor(pkg))
	listing, err := digest.List(ctx, c, tested...)
	if err != nil {
		return "", err
	}
	parts := []string{digest.Environment(), fmt.Sprintf("%q %v %q %t %v", tested, o.FaultTimeout, o.Writable, c.AllowEffects, confine.Unavailable())}
	for _, p := range listing.Packages {
		// The log of inputs misses what C code reads, and what another module's initialiser may, such as a .env file.
		parts = append(parts, p.Sum, digest.TestData(p.Dir))
	}
	return digest.Of(parts...), nil
}
