package law

import (
	"reflect"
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
	case dst.Kind() == reflect.Chan:
		fillChannel(dst, v)
	case dst.Kind() == reflect.Func:
		fillIterator(dst, v)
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
	if v.Kind != Group && dst.Type() == rowsType {
		rows := dst.Interface().([][]float64)
		for i := range rows {
			rows[i] = append(make([]float64, 0, v.Cols), v.Row(i).Nums...)
		}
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
