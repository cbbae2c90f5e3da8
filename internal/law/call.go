package law

import (
	"fmt"
	"reflect"
)

// A Func is a Go function, of any signature.
type Func interface{}

// A Callable calls a function on its own copy of the arguments.
type Callable func(args []Value) Outcome

// An Outcome is what a call did.
type Outcome struct {
	Results []Value // but for a final error
	Writes  []Write // the arguments that it changed
	Failure Failure
	Message string // of the failure
}

// A Write is the value of an argument, or of the larger store that it lies in, after a call changed it.
type Write struct {
	Arg   int
	Value Value
}

// A Failure is a way in which a call ends without results.
type Failure uint8

// The failures. Only a supervised process can report those from Hung on.
const (
	Succeeded Failure = iota
	Unmet             // the arguments do not meet a stated precondition
	Refused           // it returned an error
	Panicked
	Hung
	Crashed
)

// UnmetPrecondition is what a wrapper panics with to report Unmet.
const UnmetPrecondition = "precondition not met"

// TooLarge is the message of a call that is refused for the size of what it gave.
const TooLarge = "the result is too large to compare"

// Reflect returns a Callable that calls fn in this process.
//
// Arguments are made by reflection, unless builders has a function at their
// index, which makes one from a number, a slice or a slice of rows. Readers do the
// reverse, for any argument or result of the type that they take.
func Reflect(fn Func, builders, readers []Func) Callable {
	f := reflect.ValueOf(fn)
	var read []reflect.Value
	var outside viewpoint
	for _, reader := range readers {
		if o, ok := reader.(viewpoint); ok {
			outside = o
		} else {
			read = append(read, reflect.ValueOf(reader))
		}
	}
	return func(args []Value) Outcome {
		r := reading{readers: read, outside: outside, budget: readBudget(args)}
		return r.call(f, args[:f.Type().NumIn()], func(i int, v Value) reflect.Value {
			var builder Func
			if i < len(builders) {
				builder = builders[i]
			}
			return argument(f.Type().In(i), v, builder)
		})
	}
}

// call calls f on what makeArg makes of args, and reads what it did.
func (r *reading) call(f reflect.Value, args []Value, makeArg func(i int, v Value) reflect.Value) (o Outcome) {
	defer func() {
		if p := recover(); p != nil {
			o = Outcome{Failure: Panicked, Message: fmt.Sprint(p)}
			if o.Message == UnmetPrecondition {
				o.Failure = Unmet
			}
		}
	}()
	in, whole := lay(args, makeArg)
	if f.Type().IsVariadic() {
		o = r.results(f.CallSlice(in))
	} else {
		o = r.results(f.Call(in))
	}
	for i := 0; i < len(in) && (o.Failure == Succeeded || r.outside != nil); i++ {
		if kindOf(whole[i].Type()) != Group { // a number, of which f got a copy
			continue
		}
		// Most arguments read back as the value that they were made from. Any other is made again, to see what it was.
		after, source := r.read(whole[i], 0), i
		if args[i].Storage.Shares > 0 {
			source = args[i].Storage.Shares - 1
		}
		if !after.Equal(args[i]) && !after.Equal(r.read(makeArg(source, args[source].Store()), 0)) {
			o.Writes = append(o.Writes, Write{i, after})
		}
	}
	if r.budget < 0 {
		return Outcome{Failure: Refused, Message: TooLarge}
	}
	return o
}

func argument(t reflect.Type, v Value, builder Func) reflect.Value {
	if builder == nil || !v.Kind.IsNumeric() {
		arg := reflect.New(t).Elem()
		fill(arg, v)
		return arg
	}
	build := reflect.ValueOf(builder)
	if v.Rank > 0 && build.Type().In(0).Kind() != reflect.Slice { // it makes one element
		list := reflect.MakeSlice(t, v.Rows, v.Rows)
		for i := 0; i < v.Rows; i++ {
			list.Index(i).Set(argument(t.Elem(), v.Row(i), builder))
		}
		return list
	}
	plain := argument(build.Type().In(0), v, nil)
	return adjusted(build.Call([]reflect.Value{plain})[0], t)
}

var errorType = reflect.TypeOf((*error)(nil)).Elem()

func (r *reading) results(out []reflect.Value) Outcome {
	var o Outcome
	for _, result := range out {
		if result.Type() == errorType && !result.IsNil() && o.Failure == Succeeded {
			o = Outcome{Failure: Refused, Message: result.Interface().(error).Error()}
		}
	}
	if o.Failure == Succeeded {
		r.drain(out)
	} else if r.outside == nil {
		return o
	}
	for _, result := range out {
		if result.Type() != errorType {
			o.Results = append(o.Results, r.read(result, 0))
		}
	}
	return o
}
