// Package laws has a faulty type for each law, and sound ones that might be taken for faulty.
package laws

import (
	"cmp"
	"encoding/json"
	"math"
	"slices"
)

// Podium knows the two greatest scores.
type Podium struct{ gold, silver float64 }

func (p *Podium) Add(size float64) { // want "RunnerUp depends on the order"
	if p.gold == 0 {
		p.gold = size
	} else if size > p.gold {
		p.gold, p.silver = size, cmp.Or(p.silver, p.gold)
	} else {
		p.silver = max(p.silver, size)
	}
}
func (p *Podium) Highest() float64 { return p.gold }

// RunnerUp returns the second highest score.
func (p *Podium) RunnerUp() float64 { return p.silver }

// Gauge summarises readings.
type Gauge struct{ n, total, top float64 }

func (g *Gauge) Add(x float64) { // want "Gauge.Max is not the greatest"
	g.n, g.total, g.top = g.n+1, g.total+x, max(g.top, x)
}
func (g *Gauge) AddWeighted(x, weight float64) { // want "Mean differs from what repeating"
	g.n, g.total, g.top = g.n+1, g.total+x*weight, max(g.top, x)
}
func (g *Gauge) Remove(x float64) { g.total -= x } // want "never had the datum"
func (g *Gauge) Sum() float64     { return g.total }
func (g *Gauge) Mean() float64    { return g.total / g.n }
func (g *Gauge) Max() float64     { return g.top }

// Sliding is a window over a signal.
type Sliding struct {
	ring  []float64
	n     int
	total float64
}

func NewSliding(size int) *Sliding { return &Sliding{ring: make([]float64, size)} }

func (s *Sliding) Push(x float64) { // want "Sliding.Sum is not the sum of the data in its window"
	s.ring[s.n%len(s.ring)] = x
	s.n++
	if s.total += x; s.n > len(s.ring) {
		s.total -= s.ring[s.n%len(s.ring)]
	}
}
func (s *Sliding) Sum() float64 { return s.total }

// Trail is a window whose median sorts it.
type Trail struct {
	size int
	kept []float64
}

func NewTrail(size int) *Trail { return &Trail{size: size} }
func (t *Trail) Push(x float64) {
	t.kept = append(t.kept[max(0, len(t.kept)+1-t.size):], x)
}
func (t *Trail) Median() float64 { // want "a call of Trail.Median changes"
	slices.Sort(t.kept)
	return t.kept[len(t.kept)/2]
}

// Smoother is an exponential moving average.
type Smoother struct {
	level  float64
	primed bool
}

func (s *Smoother) Update(x float64) float64 {
	if !s.primed {
		s.level, s.primed = x, true
	}
	s.level += (x - s.level) / 4
	return s.level
}
func (s *Smoother) Reset() { s.level = 0 } // want "differs from that of a new instance"

// Ledger keeps amounts.
type Ledger struct {
	amounts []float64
	total   float64
}

func (l *Ledger) Add(x float64) { l.amounts, l.total = append(l.amounts, x), l.total+x }
func (l *Ledger) AddMany(xs []float64) { // want "one by one"
	for _, x := range xs[:min(len(xs), 100)] {
		l.Add(x)
	}
}
func (l *Ledger) Merge(m *Ledger) { // want "given all the data"
	l.amounts = append(l.amounts, m.amounts...)
}
func (l *Ledger) Copy() *Ledger                { return &Ledger{l.amounts, l.total} } // want "same history"
func (l *Ledger) MarshalJSON() ([]byte, error) { return json.Marshal(l.amounts) }
func (l *Ledger) UnmarshalJSON(b []byte) error { // want "Sum differs from that of an instance with the same history"
	return json.Unmarshal(b, &l.amounts)
}
func (l *Ledger) Len() int          { return len(l.amounts) }
func (l *Ledger) Sum() float64      { return l.total }
func (l *Ledger) Values() []float64 { return l.amounts }

// Sketch estimates a distribution.
type Sketch struct {
	points []float64
	total  uint32
	moment float64
}

func (s *Sketch) Add(x float64, count uint32) {
	s.points, s.total, s.moment = append(s.points, x), s.total+count, s.moment+x*float64(count)
}
func (s *Sketch) Mean() float64 { return s.moment / float64(s.total) } // want "add up to billions"
func (s *Sketch) CDF(x float64) float64 { // want "does not lie between 0 and 1"
	below := len(slices.DeleteFunc(slices.Clone(s.points), func(y float64) bool { return y > x }))
	return float64(below) / float64(min(len(s.points), 3))
}
func (s *Sketch) Quantile(q float64) float64 { // want "falls as its argument rises"
	return s.points[int(q*float64(len(s.points)))]
}

// Board is a table of numbers.
type Board struct {
	rows, cols int
	cells      []float64
	gain       float64
}

func NewBoard(rows, cols int) *Board {
	return &Board{rows: rows, cols: cols, cells: make([]float64, rows*cols+rows*rows)}
}
func (b *Board) Set(i, j int, v float64) { b.cells[i*b.rows+j] = v } // want "At does not give what Board.Set stored"
func (b *Board) At(i, j int) float64     { return b.cells[i*b.cols+j] }
func (b *Board) SetGain(g float64)       { b.gain = max(0, min(g, 1)) }
func (b *Board) Gain() float64           { return b.gain }

// Fifo gives numbers back in the order in which they came.
type Fifo struct {
	slots   []float64
	head, n int
}

func (f *Fifo) Push(x float64) {
	if f.n == len(f.slots) {
		f.slots = append(f.slots, make([]float64, f.n+4)...) // it should unwrap them
	}
	f.slots[(f.head+f.n)%len(f.slots)] = x
	f.n++
}
func (f *Fifo) Pop() float64 { // want "does not give the oldest"
	x := f.slots[f.head]
	f.head, f.n = (f.head+1)%len(f.slots), f.n-1
	return x
}

// Seen remembers whole numbers.
type Seen struct{ table map[int]int }

func NewSeen() *Seen                { return &Seen{map[int]int{}} }
func (s *Seen) Add(x int)           { s.table[x%16] = x }
func (s *Seen) Contains(x int) bool { return s.table[x%16] == x } // want "denies a datum"

// Census counts values.
type Census struct{ counts map[float64]int }

func NewCensus() *Census        { return &Census{map[float64]int{}} }
func (c *Census) Add(x float64) { c.counts[math.Floor(x)]++ } // want "panics with a runtime error"
func (c *Census) Clear()        { c.counts = nil }

// Steps is a function that is constant between its knots.
type Steps struct{ xs, ys []float64 }

func (s *Steps) Fit(xs, ys []float64) { // want "the time before"
	if len(s.xs) < len(xs) {
		s.xs, s.ys = make([]float64, len(xs)), make([]float64, len(xs))
	}
	copy(s.xs, xs)
	copy(s.ys, ys)
}
func (s *Steps) End() float64 { return s.ys[len(s.ys)-1] }

// Logbook has a text that is only a label.
type Logbook struct {
	label string
	seen  []float64
}

func NewLogbook(label string) *Logbook { return &Logbook{label: label} }
func (l *Logbook) Add(x float64)       { l.seen = append(l.seen, x) }
func (l *Logbook) Len() int            { return len(l.seen) }
func (l *Logbook) Reset()              { l.seen = l.seen[:len(l.seen)/4] } // want "after Logbook.Reset, Len differs from that of a new instance"
