package mrs

import (
	"fmt"
	"reflect"
	"slices"
	"sort"
	"unsafe"
)

// fill stores v in dst, which holds a zero value. Nothing is shared with v.
func fill(dst reflect.Value, v Value) {
	if !dst.CanSet() { // an unexported field
		dst = reflect.NewAt(dst.Type(), unsafe.Pointer(dst.UnsafeAddr())).Elem()
	}
	switch {
	case v.Kind == Nil:
	case dst.Kind() == reflect.Pointer:
		dst.Set(reflect.New(dst.Type().Elem()))
		fill(dst.Elem(), v)
	case v.Kind == Text:
		dst.SetString(v.Text)
	case dst.Kind() == reflect.Slice:
		fillSlice(dst, v)
	case v.Kind == Group:
		for i, part := range v.Parts {
			fill(member(dst, i), part)
		}
	case dst.CanFloat():
		dst.SetFloat(v.Nums[0])
	case dst.CanInt():
		dst.SetInt(int64(v.Bits(0)))
	case dst.CanUint():
		dst.SetUint(v.Bits(0))
	case dst.CanComplex():
		dst.SetComplex(complex(v.Nums[0], v.Nums[1]))
	case dst.Kind() == reflect.Bool:
		dst.SetBool(v.Nums[0] != 0)
	default: // the members of an array or a struct take the numbers in turn
		for i, used := 0, 0; used < len(v.Nums); i++ {
			n := numbersIn(member(dst, i).Type())
			if n == 0 && dst.Kind() == reflect.Array { // of slices or pointers
				n = v.Cols
			}
			if n > 0 {
				fill(member(dst, i), v.Span(used, n))
			}
			used += n
		}
	}
}

func fillSlice(dst reflect.Value, v Value) {
	n, part := v.Rows, v.Row
	if v.Kind == Group {
		n, part = len(v.Parts), func(i int) Value { return v.Parts[i] }
	} else if numbersIn(dst.Type().Elem()) == 1 { // a matrix is stored flat
		n, part = len(v.Nums), func(i int) Value { return v.Span(i, 1) }
	}
	dst.Set(reflect.MakeSlice(dst.Type(), n, n))
	if v.Kind != Group && dst.Type().Elem() == float64Type {
		reflect.Copy(dst, reflect.ValueOf(v.Nums))
		return
	}
	for i := 0; i < n; i++ {
		fill(dst.Index(i), part(i))
	}
}

var float64Type = reflect.TypeOf(0.0)

func member(v reflect.Value, i int) reflect.Value {
	if v.Kind() == reflect.Struct {
		return v.Field(i)
	}
	return v.Index(i)
}

// numbersIn returns how many numbers every value of type t holds, or 0 if that varies.
func numbersIn(t reflect.Type) int {
	switch t.Kind() {
	case reflect.Complex64, reflect.Complex128:
		return 2
	case reflect.Array:
		return t.Len() * numbersIn(t.Elem())
	case reflect.Struct:
		n := 0
		for i := 0; i < t.NumField(); i++ {
			n += numbersIn(t.Field(i).Type)
		}
		return n
	}
	if kindOf(t).IsNumeric() {
		return 1
	}
	return 0
}

// A reading turns Go values into Values.
type reading struct {
	readers []reflect.Value // of type func(T) []E or func(T) [][]E
	budget  int             // of values still to visit; it ends cycles
}

// The limits on one reading.
const (
	maxReadValues = 1 << 20
	maxReadDepth  = 12
)

func (r *reading) read(v reflect.Value, depth int) Value {
	if r.budget--; r.budget < 0 || depth > maxReadDepth {
		return Value{Kind: Nil}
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
	if plain, ok := r.throughReader(v); ok {
		v = plain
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
	if len(r.readers) == 0 || !v.CanInterface() || v.Kind() == reflect.Interface {
		return v, false
	}
	defer func() { _ = recover() }()
	for _, reader := range r.readers {
		want := reader.Type().In(0)
		if v.Type() == want || want.Kind() == reflect.Pointer && v.Type() == want.Elem() ||
			want.Kind() == reflect.Interface && (v.Type().Implements(want) || v.Kind() == reflect.Struct && reflect.PointerTo(v.Type()).Implements(want)) {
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
		for i := range nums {
			nums[i] = v.Index(i).Float()
		}
		return Vector(kind, nums...)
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
			return Value{Kind: Group, Parts: parts}
		}
	}
	list := concatenated(parts)
	list.Rank, list.Rows, list.Cols = parts[0].Rank+1, len(parts), parts[0].Rows
	return list
}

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
	for _, p := range parts {
		all.Nums = append(all.Nums, p.Nums...)
		for i := 0; exact && i < len(p.Nums); i++ {
			all.Exact = append(all.Exact, p.Bits(i))
		}
	}
	all.Rows = len(all.Nums)
	return all
}

// kindOf returns the kind of a number of type t, or Group if t is not a number.
func kindOf(t reflect.Type) Kind {
	switch k := t.Kind(); {
	case k == reflect.Float64 || k == reflect.Complex128:
		return Float64
	case k == reflect.Float32 || k == reflect.Complex64:
		return Float32
	case k >= reflect.Int && k <= reflect.Int64:
		return Int
	case k >= reflect.Uint && k <= reflect.Uintptr:
		return Uint
	case k == reflect.Bool:
		return Bool
	}
	return Group
}
