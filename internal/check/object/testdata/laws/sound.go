package laws

import (
	"math"
	"math/rand"
	"slices"
)

// Tracker is sound in all that it does.
type Tracker struct{ seen []float64 }

func (t *Tracker) Add(x float64)        { t.seen = append(t.seen, x) }
func (t *Tracker) AddAll(xs ...float64) { t.seen = append(t.seen, xs...) }
func (t *Tracker) Merge(u *Tracker)     { t.AddAll(u.seen...) }
func (t *Tracker) Reset()               { t.seen = nil }
func (t *Tracker) Clone() *Tracker      { return &Tracker{slices.Clone(t.seen)} }
func (t *Tracker) Len() int             { return len(t.seen) }
func (t *Tracker) Max() float64         { return slices.Max(t.seen) }
func (t *Tracker) Last() float64        { return t.seen[len(t.seen)-1] }

// Losses follows the value of a fund.
type Losses struct{ peak, worst float64 }

func (l *Losses) Add(price float64) { // held "MaxDrawdown depends on the order.*order matters"
	l.peak = max(l.peak, price)
	l.worst = max(l.worst, l.peak-price)
}
func (l *Losses) Max() float64         { return l.peak }
func (l *Losses) MaxDrawdown() float64 { return l.worst }

// EMA starts from zero.
type EMA struct{ k, level float64 }

func NewEMA(k float64) *EMA   { return &EMA{k: k} }
func (e *EMA) Add(x float64)  { e.level += e.k * (x - e.level) }
func (e *EMA) Value() float64 { return e.level }
func (e *EMA) Reset()         { e.level = 0 }

// Blend has a setting that must be a fraction, and does not say so.
type Blend struct {
	k, level float64
	n        int
}

func NewBlend(k float64) *Blend { return &Blend{k: k} }
func (b *Blend) Add(x float64) {
	if b.n++; b.n == 1 {
		b.level = x
	}
	b.level += b.k * (x - b.level)
}
func (b *Blend) Mean() float64 { return b.level }

// Tail has no word for its window.
type Tail struct {
	size int
	kept []float64
}

func NewTail(size int) *Tail  { return &Tail{size: size} }
func (t *Tail) Add(x float64) { t.kept = append(t.kept[max(0, len(t.kept)+1-t.size):], x) }
func (t *Tail) Len() int      { return len(t.kept) }
func (t *Tail) Max() float64  { return slices.Max(t.kept) }

// Ten has one of a size that nobody sets.
type Ten struct{ kept []float64 }

func (t *Ten) Add(x float64) { t.kept = append(t.kept[max(0, len(t.kept)-9):], x) }
func (t *Ten) Len() int      { return len(t.kept) }
func (t *Ten) Min() float64  { return slices.Min(t.kept) }

// Pool draws lots.
type Pool struct{ kept []float64 }

func (p *Pool) Add(x float64) {
	if len(p.kept) < 4 {
		p.kept = append(p.kept, x)
	} else {
		p.kept[rand.Intn(4)] = x
	}
}
func (p *Pool) Max() float64 { return slices.Max(p.kept) }
func (p *Pool) Clone() *Pool { return &Pool{slices.Clone(p.kept)} }

// Bars is a histogram.
type Bars struct{ counts [11]int }

func (b *Bars) Add(x float64) { b.counts[int(max(0, min(x/10, 10)))]++ }
func (b *Bars) Max() float64 {
	top := 0
	for i, n := range b.counts {
		if n > 0 {
			top = i + 1
		}
	}
	return 10 * float64(top)
}
func (b *Bars) Counts() [11]int { return b.counts }

// Pile is a stack.
type Pile struct {
	slots []int
	n     int
}

func NewPile(size int) *Pile { return &Pile{slots: make([]int, size)} }
func (p *Pile) Push(x int)   { p.slots[p.n], p.n = x, p.n+1 }
func (p *Pile) Len() int     { return p.n }
func (p *Pile) Pop() int {
	p.n--
	return p.slots[p.n]
}

// Keys is a set.
type Keys map[string]bool

func (k Keys) Add(key string)      { k[key] = true }
func (k Keys) Remove(key string)   { delete(k, key) }
func (k Keys) Has(key string) bool { return k[key] }
func (k Keys) Len() int            { return len(k) }

// Dial wraps, rounds and clamps what it is set to.
type Dial struct {
	angle float64
	cells [8]float64
}

func (d *Dial) SetAngle(a float64)   { d.angle = math.Mod(a, 2*math.Pi) }
func (d *Dial) Angle() float64       { return d.angle }
func (d *Dial) Set(i int, x float64) { d.cells[i] = max(0, min(x, 1)) }
func (d *Dial) At(i int) float64     { return d.cells[i] }

// Meter counts.
type Meter struct{ total float64 }

func (m *Meter) Add(x float64) { m.total += x }

// Sum returns the sum, and clears it.
func (m *Meter) Sum() (total float64) {
	total, m.total = m.total, 0
	return total
}

// Strip drops what is drawn beside it.
type Strip struct{ cells []float64 }

func NewStrip(width int) *Strip { return &Strip{make([]float64, 4*width)} }
func (s *Strip) Set(x int, v float64) { // held "outside its bounds"
	if x >= 0 && x < len(s.cells) {
		s.cells[x] = v
	}
}

func (s *Strip) At(x int) float64 {
	if x < 0 || x >= len(s.cells) {
		return 0
	}
	return s.cells[x]
}

// Idle stands in where nothing is to be recorded.
type Idle struct{ level float64 }

func (i *Idle) SetLevel(float64) {} // held "empty on purpose"
func (i *Idle) Level() float64   { return i.level }

// Pages holds groups of numbers.
type Pages struct {
	pages int
	total float64
}

func (p *Pages) Push(xs []float64) {
	p.pages++
	for _, x := range xs {
		p.total += x
	}
}
func (p *Pages) Sum() float64  { return p.total }
func (p *Pages) NumPages() int { return p.pages }

// Tape may start with some text, which is no setting.
type Tape struct{ cells []byte }

func NewTape() *Tape               { return &Tape{} }
func NewTapeOf(cells string) *Tape { return &Tape{[]byte(cells)} }
func (t *Tape) Add(cell byte)      { t.cells = append(t.cells, cell) }
func (t *Tape) Reset()             { t.cells = t.cells[:0] }
func (t *Tape) Room() int          { return cap(t.cells) - len(t.cells) }
func (t *Tape) Len() int           { return len(t.cells) }
