package worker

import (
	"reflect"

	"github.com/metamorph-go/metamorph/internal/law"
)

// The places in a table of the functions that switch its probes on and off, if it has any.
const (
	beginSlot = iota
	endSlot
)

// probed returns fn with the probes switched on for just as long as it runs.
// Making its arguments and reading its results may use the package too.
func probed(table []interface{}, fn law.Func, setting int, readings *[]float64) law.Func {
	return around(fn, func() { table[beginSlot].(func(int))(setting) }, func() { *readings = table[endSlot].(func() []float64)() })
}

// prober returns a function that makes a call with the probes on, and replies with its outcome and their readings.
func (w *server) prober(b Binding, setting int) func(args []law.Value, reply *Message) {
	var readings []float64
	var call law.Callable
	if fn := w.table[b.Func]; b.Terse {
		call = w.callable(terse(probed(w.table, fn, setting, &readings)), b)
	} else if b.Observers == nil {
		call = w.callable(probed(w.table, fn, setting, &readings), b)
	} else { // the methods that are asked about the result belong to the call
		call = probed(w.table, w.callable(fn, b), setting, &readings).(law.Callable)
	}
	return func(args []law.Value, reply *Message) {
		readings = nil
		outcome := call(args)
		if b.Terse {
			outcome.Results, outcome.Writes = nil, nil
		}
		reply.PutOutcome(outcome)
		reply.PutFloats(readings)
	}
}

// terse returns fn with only those results that bear on how a call ends: errors, and the channels and iterators that may yet fail.
func terse(fn law.Func) law.Func {
	f := reflect.ValueOf(fn)
	t := f.Type()
	var in, out []reflect.Type
	var kept []int
	for i := 0; i < t.NumIn(); i++ {
		in = append(in, t.In(i))
	}
	for i := 0; i < t.NumOut(); i++ {
		if r := t.Out(i); r.Kind() == reflect.Chan || r.Kind() == reflect.Func || r == reflect.TypeOf((*error)(nil)).Elem() {
			out, kept = append(out, r), append(kept, i)
		}
	}
	call := f.Call
	if t.IsVariadic() {
		call = f.CallSlice
	}
	return reflect.MakeFunc(reflect.FuncOf(in, out, t.IsVariadic()), func(args []reflect.Value) []reflect.Value {
		results := call(args)
		for j, i := range kept {
			results[j] = results[i]
		}
		return results[:len(kept)]
	}).Interface()
}

// batch answers several requests that are all Plain, all Probed or all Observed, and share a binding.
func (w *server) batch(request, reply *Message) {
	w.share = HastyShare // a batch gains nothing on a slow call
	mode, b := Mode(request.TakeInt()), request.TakeBinding()
	var probe func([]law.Value, *Message)
	for n, last := request.TakeInt(), NoProbes; n > 0; n-- {
		setting, args := request.TakeInt(), request.TakeValues()
		if mode == Plain {
			reply.PutOutcome(w.callable(w.table[b.Func], b)(args))
			continue
		}
		if mode == Observed {
			w.observe(b, setting, args, reply)
			continue
		}
		if probe == nil || setting != last {
			probe, last = w.prober(b, setting), setting
		}
		probe(args, reply)
	}
}
