package limit

import (
	"sync/atomic"
	"syscall"
	"time"
)

// The exit statuses of a process that a Watchdog ended.
const (
	StatusBusy = 113 + iota // it used too much processor time
	StatusIdle              // it waited for too long
)

// A Watchdog ends the process when one piece of work takes too long. Neither of its
// limits is a plain clock, so a busy machine makes no difference.
type Watchdog struct {
	epoch      atomic.Int64 // odd while it is armed
	busy, idle atomic.Int64
}

// Start begins to watch. It keeps no goroutine, which a test might take for a leak.
func (d *Watchdog) Start() { d.watch(usage{}) }

// Arm allows the work that follows so much processor time, and so much waiting.
func (d *Watchdog) Arm(busy, idle time.Duration) {
	d.busy.Store(int64(busy))
	d.idle.Store(int64(idle))
	d.epoch.Add(1)
}

// Disarm says that the work is done.
func (d *Watchdog) Disarm() { d.epoch.Add(1) }

// A usage is what the work of one epoch has taken.
type usage struct {
	epoch       int64
	first, last time.Duration // the processor time at its first and last tick
	waited      time.Duration // in ticks with next to no processor time
	still       time.Duration // the part of that since the last other tick
}

// watch tells waiting from starvation: on a crowded machine too a tick may pass with no
// processor time, but not many in a row. Work that waits in between gets six times as long.
func (d *Watchdog) watch(u usage) {
	const tick = 25 * time.Millisecond
	time.AfterFunc(tick, func() {
		now, idle := ProcessorTime(), time.Duration(d.idle.Load())
		switch epoch := d.epoch.Load(); {
		case epoch != u.epoch || epoch%2 == 0:
			u = usage{epoch: epoch, first: now}
		case now-u.first > time.Duration(d.busy.Load()):
			syscall.Exit(StatusBusy)
		case u.still > idle || u.waited > 6*idle:
			syscall.Exit(StatusIdle)
		case now-u.last < tick/25:
			u.waited, u.still = u.waited+tick, u.still+tick
		default:
			u.still = 0
		}
		u.last = now
		d.watch(u)
	})
}
