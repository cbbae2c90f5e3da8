package diff

import (
	"fmt"

	"github.com/metamorph-go/metamorph/internal/diff/judge"
)

var headlines = map[judge.Kind]string{
	judge.Value:    "the results differ",
	judge.Argument: "an argument is left different",
	judge.Error:    "the errors differ",
	judge.Panic:    "the panics differ",
	judge.Hang:     "one version does not return",
}

// Headline says in a clause what kind of difference d is.
func (d *Difference) Headline() string {
	if d.LessAccurate != "" {
		return fmt.Sprintf("the %s version is less accurate", d.LessAccurate)
	}
	return headlines[d.Kind]
}
