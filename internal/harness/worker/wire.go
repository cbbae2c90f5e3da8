package worker

import (
	"bufio"
	"encoding/binary"
	"io"
	"math"
	"slices"

	"github.com/metamorph-go/metamorph/internal/law"
)

// A Binding says what to call, by indices into the worker's table.
type Binding struct {
	Func      int
	Builders  []int // one for each argument; -1 for none
	Readers   []int
	Outside   bool // see law.Outside
	Observers []int
	Terse     bool // a probed call gives how it ended, and no values
}

// A Message is a request or a reply, being written or read.
// Both ends are this code, so a message that is cut short is a bug and panics.
type Message struct{ data []byte }

// Send writes m with its length, and empties it.
func (m *Message) Send(w *bufio.Writer) error {
	var length [4]byte
	binary.LittleEndian.PutUint32(length[:], uint32(len(m.data)))
	_, _ = w.Write(length[:]) // Flush reports the error
	_, _ = w.Write(m.data)
	m.data = m.data[:0]
	return w.Flush()
}

// Receive reads the next message.
func Receive(r *bufio.Reader) (Message, error) {
	var length [4]byte
	if _, err := io.ReadFull(r, length[:]); err != nil {
		return Message{}, err
	}
	data := make([]byte, binary.LittleEndian.Uint32(length[:]))
	_, err := io.ReadFull(r, data)
	return Message{data}, err
}

// PutInt appends an integer.
func (m *Message) PutInt(n int) { m.data = binary.AppendVarint(m.data, int64(n)) }

// TakeInt removes an integer from the front.
func (m *Message) TakeInt() int {
	n, size := binary.Varint(m.data)
	m.data = m.data[size:]
	return int(n)
}

func (m *Message) putWord(w uint64) { m.data = binary.LittleEndian.AppendUint64(m.data, w) }

func (m *Message) takeWord() uint64 {
	w := binary.LittleEndian.Uint64(m.data)
	m.data = m.data[8:]
	return w
}

func (m *Message) putFloat(x float64) { m.putWord(math.Float64bits(x)) }
func (m *Message) takeFloat() float64 { return math.Float64frombits(m.takeWord()) }

func (m *Message) putBool(b bool) {
	if b {
		m.PutInt(1)
	} else {
		m.PutInt(0)
	}
}

func (m *Message) takeBool() bool { return m.TakeInt() != 0 }

func (m *Message) putText(s string) {
	m.PutInt(len(s))
	m.data = append(m.data, s...)
}

func (m *Message) takeText() string {
	n := m.TakeInt()
	s := string(m.data[:n])
	m.data = m.data[n:]
	return s
}

func putList[T any](m *Message, list []T, put func(*Message, T)) {
	m.PutInt(len(list))
	for _, x := range list {
		put(m, x)
	}
}

func takeList[T any](m *Message, take func(*Message) T) []T {
	n := m.TakeInt()
	if n == 0 {
		return nil
	}
	list := make([]T, n)
	for i := range list {
		list[i] = take(m)
	}
	return list
}

// PutFloats appends a list of numbers.
func (m *Message) PutFloats(xs []float64) {
	m.PutInt(len(xs))
	data := slices.Grow(m.data, 8*len(xs))
	for _, x := range xs {
		data = binary.LittleEndian.AppendUint64(data, math.Float64bits(x))
	}
	m.data = data
}

// TakeFloats removes a list of numbers from the front.
func (m *Message) TakeFloats() []float64 { return m.TakeFloatsInto(nil) }

// TakeFloatsInto is like TakeFloats, but uses the memory of xs if that is enough.
func (m *Message) TakeFloatsInto(xs []float64) []float64 {
	n := m.TakeInt()
	if cap(xs) < n {
		xs = make([]float64, n)
	}
	xs = xs[:n]
	for i := range xs {
		xs[i] = math.Float64frombits(binary.LittleEndian.Uint64(m.data[8*i:]))
	}
	m.data = m.data[8*n:]
	return xs
}

func (m *Message) putValue(v law.Value) {
	m.PutInt(int(v.Kind))
	m.PutInt(v.Rank)
	m.PutInt(v.Rows)
	m.PutInt(v.Cols)
	m.PutFloats(v.Nums)
	putList(m, v.Exact, (*Message).putWord)
	m.putText(v.Text)
	m.PutValues(v.Parts)
	m.PutInt(v.Storage.Shares)
	m.PutInt(v.Storage.Stride)
	m.PutInt(v.Storage.Spare)
	m.putBool(v.Storage.Framed)
}

func (m *Message) takeValue() law.Value {
	return law.Value{
		Kind:  law.Kind(m.TakeInt()),
		Rank:  m.TakeInt(),
		Rows:  m.TakeInt(),
		Cols:  m.TakeInt(),
		Nums:  m.TakeFloats(),
		Exact: takeList(m, (*Message).takeWord),
		Text:  m.takeText(),
		Parts: m.TakeValues(),

		Storage: law.Storage{Shares: m.TakeInt(), Stride: m.TakeInt(), Spare: m.TakeInt(), Framed: m.takeBool()},
	}
}

// PutValues appends a list of values.
func (m *Message) PutValues(values []law.Value) { putList(m, values, (*Message).putValue) }

// TakeValues removes a list of values from the front.
func (m *Message) TakeValues() []law.Value { return takeList(m, (*Message).takeValue) }

// PutBinding appends a binding.
func (m *Message) PutBinding(b Binding) {
	m.PutInt(b.Func)
	putList(m, b.Builders, (*Message).PutInt)
	putList(m, b.Readers, (*Message).PutInt)
	m.putBool(b.Outside)
	putList(m, b.Observers, (*Message).PutInt)
	m.putBool(b.Terse)
}

// TakeBinding removes a binding from the front.
func (m *Message) TakeBinding() Binding {
	return Binding{m.TakeInt(), takeList(m, (*Message).TakeInt), takeList(m, (*Message).TakeInt), m.takeBool(), takeList(m, (*Message).TakeInt), m.takeBool()}
}

// PutOutcome appends an outcome.
func (m *Message) PutOutcome(o law.Outcome) {
	m.PutValues(o.Results)
	putList(m, o.Writes, func(m *Message, w law.Write) {
		m.PutInt(w.Arg)
		m.putValue(w.Value)
	})
	m.PutInt(int(o.Failure))
	m.putText(o.Message)
}

// TakeOutcome removes an outcome from the front.
func (m *Message) TakeOutcome() law.Outcome {
	return law.Outcome{
		Results: m.TakeValues(),
		Writes:  takeList(m, func(m *Message) law.Write { return law.Write{Arg: m.TakeInt(), Value: m.takeValue()} }),
		Failure: law.Failure(m.TakeInt()),
		Message: m.takeText(),
	}
}
