package law

import (
	"fmt"
	"reflect"
	"slices"
	"sort"
)

// A reading turns Go values into Values.
type reading struct {
	readers []reflect.Value // of type func(T) E, func(T) []E or func(T) [][]E
	budget  int             // of values still to visit; it ends cycles
	outside viewpoint
	asking  bool // a method or a function that a call returned
}

// A viewpoint is an [Outside]. Behind an interface, its code stays out of the copies that have no use for it.
type viewpoint interface {
	see(r *reading, v reflect.Value, depth int) (Value, bool)
}

const maxReadDepth, mostRead = 12, 1 << 20

// readBudget returns how many values a call may leave to be read. Far more than
// went in is the inner state of some machine, and would make every trial slow.
func readBudget(args []Value) int {
	const least, perNumber = 1 << 15, 256
	budget := least
	for _, v := range args {
		budget += perNumber * len(v.Nums)
	}
	if budget > mostRead {
		return mostRead
	}
	return budget
}

func (r *reading) read(v reflect.Value, depth int) Value {
	if r.budget--; r.budget < 0 || depth > maxReadDepth {
		return Value{Kind: Nil}
	}
	if plain, ok := r.throughReader(v); ok {
		v = plain
	}
	switch kind := kindOf(v.Type()); {
	case v.CanFloat():
		return Scalar(kind, v.Float())
	case v.CanInt():
		return Integer(Int, uint64(v.Int()))
	case v.CanUint():
		return Integer(Uint, v.Uint())
	case v.CanComplex():
		return Vector(kind, real(v.Complex()), imag(v.Complex()))
	case kind == Bool && v.Bool():
		return Scalar(Bool, 1)
	case kind == Bool:
		return Scalar(Bool, 0)
	case v.Kind() == reflect.String:
		return Value{Kind: Text, Text: v.String()}
	}
	if r.outside != nil {
		if seen, ok := r.outside.see(r, v, depth); ok {
			return seen
		}
	}
	switch v.Kind() {
	case reflect.Pointer, reflect.Interface:
		if !v.IsNil() {
			return r.read(v.Elem(), depth+1)
		}
	case reflect.Slice, reflect.Array:
		return r.readList(v, depth)
	case reflect.Struct:
		return r.readStruct(v, depth)
	case reflect.Map:
		return r.readMap(v, depth)
	}
	return Value{Kind: Nil}
}

// throughReader applies the first reader that takes v. A reader may panic on
// an unfinished value, which is then read field by field.
func (r *reading) throughReader(v reflect.Value) (plain reflect.Value, ok bool) {
	if len(r.readers) == 0 || !v.CanInterface() || v.Kind() == reflect.Interface || v.Kind() == reflect.Float64 {
		return v, false
	}
	defer func() { _ = recover() }()
	for _, reader := range r.readers {
		want := reader.Type().In(0)
		if v.Type() == want || want.Kind() == reflect.Pointer && v.Type() == want.Elem() ||
			want.Kind() == reflect.Interface && kindOf(v.Type()) == Group && (v.Type().Implements(want) || v.Kind() == reflect.Struct && reflect.PointerTo(v.Type()).Implements(want)) {
			return reader.Call([]reflect.Value{adjusted(v, want)})[0], true
		}
	}
	return v, false
}

// adjusted follows or makes a pointer so that v has type t.
func adjusted(v reflect.Value, t reflect.Type) reflect.Value {
	switch {
	case v.Type().AssignableTo(t):
		return v
	case v.Kind() == reflect.Pointer:
		return v.Elem()
	}
	p := reflect.New(v.Type())
	p.Elem().Set(v)
	return p
}

func (r *reading) readList(v reflect.Value, depth int) Value {
	if r.budget -= v.Len(); r.budget < 0 {
		return Value{Kind: Nil}
	}
	kind := kindOf(v.Type().Elem())
	if k := v.Type().Elem().Kind(); k == reflect.Float64 || k == reflect.Float32 {
		nums := make([]float64, v.Len())
		if v.Type().Elem() == float64Type && v.CanInterface() && v.Kind() == reflect.Slice {
			reflect.Copy(reflect.ValueOf(nums), v)
			return Vector(kind, nums...)
		}
		for i := range nums {
			nums[i] = v.Index(i).Float()
		}
		return Vector(kind, nums...)
	}
	if m, ok := r.readRows(v); ok {
		return m
	}
	if v.Len() == 0 {
		if !kind.IsNumeric() {
			kind = Float64
		}
		return Vector(kind)
	}
	parts := make([]Value, v.Len())
	for i := range parts {
		parts[i] = r.read(v.Index(i), depth+1)
	}
	for _, p := range parts {
		if !p.Kind.IsNumeric() || p.Kind != parts[0].Kind || p.Rank > 1 || !p.SameShape(parts[0]) {
			return r.group(parts)
		}
	}
	list := concatenated(parts)
	list.Rank, list.Rows, list.Cols = parts[0].Rank+1, len(parts), parts[0].Rows
	return list
}

// readRows is a short cut for the [][]float64 that most readers give.
func (r *reading) readRows(v reflect.Value) (Value, bool) {
	if v.Type() != rowsType || v.Len() == 0 || !v.CanInterface() {
		return Value{}, false
	}
	rows := v.Interface().([][]float64)
	m := Value{Kind: Float64, Rank: 2, Rows: len(rows), Cols: len(rows[0])}
	if m.Rows*m.Cols > r.budget || slices.ContainsFunc(rows, func(row []float64) bool { return len(row) != m.Cols }) {
		return Value{}, false
	}
	m.Nums = make([]float64, 0, m.Rows*m.Cols)
	for _, row := range rows {
		m.Nums = append(m.Nums, row...)
	}
	r.budget -= m.Rows + len(m.Nums)
	return m, true
}

var rowsType = reflect.TypeOf([][]float64{})

// readStruct reads a struct such as {X, Y, Z} as a vector. Fields with longer
// names, such as {Mean, Variance}, each obey relations of their own.
func (r *reading) readStruct(v reflect.Value, depth int) Value {
	parts := make([]Value, v.NumField())
	vector := len(parts) > 1
	for i := range parts {
		parts[i] = r.read(v.Field(i), depth+1)
		field := v.Type().Field(i)
		vector = vector && parts[i].Kind.IsNumeric() && parts[i].Kind == parts[0].Kind &&
			IsCoordinate(field.Name) && numbersIn(field.Type) > 0
	}
	if vector {
		return concatenated(parts)
	}
	return r.group(parts)
}

// group charges for each part as for many numbers, since each is an output with forms of its own.
func (r *reading) group(parts []Value) Value {
	r.budget -= 32 * len(parts)
	return Value{Kind: Group, Parts: parts}
}

// IsCoordinate reports whether a field's name makes it one coordinate of a vector.
func IsCoordinate(field string) bool {
	return len(field) == 1 || field[1] <= '9' && field[0] != 'Q' ||
		slices.Contains([]string{"Re", "Im", "Real", "Imag", "Jmag", "Kmag", "re", "im"}, field)
}

func (r *reading) readMap(v reflect.Value, depth int) Value {
	keys := v.MapKeys()
	sort.Slice(keys, func(i, j int) bool { return fmt.Sprint(keys[i]) < fmt.Sprint(keys[j]) })
	entries := Value{Kind: Group}
	for _, key := range keys {
		entry := []Value{r.read(key, depth+1), {Kind: Nil}}
		if elem := v.MapIndex(key); elem.IsValid() { // not so under a NaN key
			entry[1] = r.read(elem, depth+1)
		}
		entries.Parts = append(entries.Parts, Value{Kind: Group, Parts: entry})
	}
	return entries
}

// concatenated returns the numbers of all parts as one vector.
func concatenated(parts []Value) Value {
	exact := slices.ContainsFunc(parts, func(p Value) bool { return p.Exact != nil })
	all := Vector(parts[0].Kind)
	all.Nums = slices.Grow(all.Nums, len(parts)*len(parts[0].Nums))
	for _, p := range parts {
		all.Nums = append(all.Nums, p.Nums...)
		for i := 0; exact && i < len(p.Nums); i++ {
			all.Exact = append(all.Exact, p.Bits(i))
		}
	}
	all.Rows = len(all.Nums)
	return all
}
