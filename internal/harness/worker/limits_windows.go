package worker

import (
	"syscall"
	"time"
)

// Windows has no limit that a process can put on itself; the time limit bounds the damage.
func limitMemory(uint64) {}

func processorTime() time.Duration {
	var created, exited, kernel, user syscall.Filetime
	self, _ := syscall.GetCurrentProcess()
	_ = syscall.GetProcessTimes(self, &created, &exited, &kernel, &user) // it fails only for a bad handle
	ticks := func(t syscall.Filetime) int64 { return int64(t.HighDateTime)<<32 | int64(t.LowDateTime) }
	return time.Duration(100 * (ticks(kernel) + ticks(user)))
}
