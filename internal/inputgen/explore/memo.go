package explore

import (
	"github.com/metamorph-go/metamorph/internal/inputgen/inputs"
	"github.com/metamorph-go/metamorph/internal/law"
)

// A memo holds recent trials by the keys of their inputs. The searches for
// different goals often start from one trial, and then take the same steps.
type memo struct {
	trials map[uint64]*Trial
	size   int
}

// memoSize bounds the readings and numbers in a memo, which then takes a few megabytes.
const memoSize = 1 << 16

// recall is like enqueue, but does not make a recent call again. It reports whether the trial is such a one.
func (h *Search) recall(x []law.Value) (t *Trial, repeated bool) {
	m, key := &h.recent, h.Space.Key(x)
	if t := m.trials[key]; t != nil {
		return t, true
	}
	if m.trials == nil || m.size > memoSize {
		*m = memo{trials: map[uint64]*Trial{}}
	}
	t = h.enqueue(x)
	m.trials[key] = t
	return t, false
}

// ask returns a trial of x. Unless it is known, it calls wait, which must return after a flush.
// A repeated trial costs the budget the same.
func (h *Search) ask(x []law.Value, wait func()) *Trial {
	t, repeated := h.recall(x)
	if t.number == 0 {
		wait()
	}
	if repeated {
		h.spent += t.price()
	} else {
		h.recent.size += 1 + len(t.Readings) + inputs.Size(x)
	}
	return t
}
