package testrun

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/metamorph-go/metamorph/internal/harness/confine"
	"github.com/metamorph-go/metamorph/internal/source/effects"
)

var errUnconfined = errors.New("the tests cannot be confined")

// guard leaves out the tests that can change something outside their process, if nothing
// would confine them. It refuses a program whose TestMain or initialisers can.
func (p *program) guard(ctx context.Context) error {
	unconfined := confine.Unavailable()
	if unconfined == nil || p.config.AllowEffects {
		return nil
	}
	flagged, err := effects.OfTests(ctx, p.config, p.tested.ImportPath)
	if err != nil {
		return err
	}
	if effect, ok := flagged[testMain]; ok {
		return fmt.Errorf("TestMain or an initialiser can reach %s, and %w (%w); pass --allow-effects to run them anyway", effect, errUnconfined, unconfined)
	}
	names := slices.Sorted(maps.Keys(flagged))
	p.skip = either(p.skip, pattern(names...))
	for _, name := range names {
		if p.options.mayChoose(name) {
			t := &Test{Name: name, program: p}
			p.Notes = append(p.Notes, fmt.Sprintf("%v is left out: it can reach %s, and cannot be confined (%v); pass --allow-effects to run it", t, flagged[name], unconfined))
			p.Partial = true
		}
	}
	return nil
}

// mayChoose reports whether Run and Skip keep a top-level test, or may keep some of its subtests.
func (o Options) mayChoose(name string) bool {
	run, _ := regexp.MatchString(o.Run, name) // the test binary will report a bad pattern
	skip, _ := regexp.MatchString(o.Skip, name)
	return (run || strings.Contains(o.Run, "/")) && (!skip || o.Skip == "" || strings.Contains(o.Skip, "/"))
}

// refusal says what confinement refused a run, and which flag would allow it. It is empty if nothing was refused.
// The flag is the one that allows a write.
func (o *outcome) refusal(flag string) string {
	var effects []string
	for _, e := range o.refused {
		if effects = append(effects, e.String()); e.Kind != confine.Write {
			flag = "--allow-effects"
		}
	}
	if effects == nil {
		return ""
	}
	return fmt.Sprintf("was not allowed to %s (%s allows that, to faulty code too)", strings.Join(slices.Compact(effects), ", or to "), flag)
}

const allowWrite = "--allow-write PATH"
