package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// leastGrowth is how far the heap may grow between two collections, however small it is.
const leastGrowth = 192 << 20

// paceCollections spaces out the garbage collections of a small heap, unless the user has set GOGC. Searches
// make garbage quickly beside syntax trees that are slow to scan. A large heap may grow by half.
func paceCollections() {
	if os.Getenv("GOGC") != "" {
		return
	}
	const leastHeap = 4 << 20 // the collector reckons with no less
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(int(max(50, 100*leastGrowth/max(live[0].Value.Uint64(), leastHeap))))
	runtime.AddCleanup(new(*byte), func(struct{}) { paceCollections() }, struct{}{}) // after the next collection
}
