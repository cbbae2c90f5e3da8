package cfg

import (
	"go/token"
	"go/types"
	"strconv"
	"strings"

	"golang.org/x/tools/go/ssa"
)

// instruction translates an instruction that does not transfer control.
func (t *translator) instruction(instr ssa.Instruction) {
	switch v := instr.(type) {
	case *ssa.Phi, *ssa.IndexAddr, *ssa.FieldAddr, *ssa.DebugRef, *ssa.RunDefers:
		// Bookkeeping, or part of the operation that uses it.
	case *ssa.ChangeType, *ssa.ChangeInterface, *ssa.MakeInterface, *ssa.SliceToArrayPointer, *ssa.Range:
		t.values[v.(ssa.Value)] = t.value(*v.Operands(nil)[0])
	case *ssa.Extract:
		tuple := t.value(v.Tuple)
		t.values[v] = result(tuple.Defs[0].Node, v.Index, tuple.name+"."+strconv.Itoa(v.Index))
	case *ssa.Alloc:
		t.alloc(v)
	case *ssa.Store:
		t.store(v)
	case *ssa.BinOp:
		if !fused(v) && !t.isLoopState(v.X) {
			t.binary(v)
		}
	case *ssa.UnOp:
		t.unary(v)
	case *ssa.Convert, *ssa.MultiConvert:
		x := t.value(*v.Operands(nil)[0])
		to := v.(ssa.Value)
		t.define(to, Node{Op: Convert, Text: typeName(to.Type()) + "(" + x.name + ")"}, x)
	case *ssa.Index, *ssa.Lookup:
		operands := v.Operands(nil)
		x, i := t.value(*operands[0]), t.value(*operands[1])
		t.define(v.(ssa.Value), Node{Op: Load, Text: x.name + "[" + i.name + "]"}, x, i)
	case *ssa.Field:
		x, name := t.value(v.X), fieldName(v.X.Type(), v.Field)
		t.define(v, Node{Op: Field, Detail: name, Text: x.name + "." + name}, x)
	case *ssa.MapUpdate:
		args := t.valuesOf(v.Map, v.Value, v.Key)
		t.clobber()
		t.emit(Node{Op: Store, Text: args[0].name + "[" + args[2].name + "] = " + args[1].name}, args...)
	case *ssa.Slice:
		t.slice(v)
	case *ssa.MakeSlice:
		size := t.value(v.Len)
		t.define(v, Node{Op: New, Text: "make(" + typeName(v.Type()) + ", " + size.name + ")"}, size)
	case *ssa.MakeMap, *ssa.MakeChan:
		made := v.(ssa.Value)
		t.define(made, Node{Op: New, Text: "make(" + typeName(made.Type()) + ")"})
	case *ssa.Next:
		x := t.value(v.Iter)
		t.define(v, Node{Op: Next, Text: "next(" + x.name + ")"}, x)
	case *ssa.TypeAssert:
		x := t.value(v.X)
		t.define(v, Node{Op: TypeTest, Text: x.name + ".(" + typeName(v.AssertedType) + ")"}, x)
	case *ssa.MakeClosure:
		if fn := v.Fn.(*ssa.Function); !isYield(fn) {
			t.values[v] = t.closure(fn, t.valuesOf(v.Bindings...))
		}
	case ssa.CallInstruction:
		t.call(v)
	case *ssa.Send:
		args := t.valuesOf(v.Chan, v.X)
		t.clobber()
		t.emit(Node{Op: Store, Text: args[0].name + " <- " + args[1].name}, args...)
	case *ssa.Select:
		t.clobber()
		t.define(v, Node{Op: Other, Text: "select"})
	}
}

func (t *translator) binary(v *ssa.BinOp) {
	x, y := t.value(v.X), t.value(v.Y)
	n := Node{Op: binaryOp(v.Op.String()), Text: join(x.name, v.Op.String(), y.name)}
	if n.Op == Bits || n.Op == Compare {
		n.Detail = v.Op.String()
	}
	t.define(v, n, x, y)
}

func (t *translator) unary(v *ssa.UnOp) {
	op := Not
	switch v.Op {
	case token.MUL:
		t.deref(v)
		return
	case token.SUB:
		op = Neg
	case token.ARROW:
		op = Load
	}
	x := t.value(v.X)
	t.define(v, Node{Op: op, Text: v.Op.String() + x.name}, x)
}

func (t *translator) slice(v *ssa.Slice) {
	x := t.value(v.X)
	if _, fresh := v.X.(*ssa.Alloc); fresh && v.Low == nil {
		t.values[v] = x // a literal, variadic arguments, or make with a constant size
		return
	}
	low, high := literal("0"), value{}
	if v.Low != nil {
		low = t.value(v.Low)
	}
	args := []value{x, low}
	if v.High != nil {
		high = t.value(v.High)
		args = append(args, high)
	}
	t.define(v, Node{Op: Slice, Text: x.name + "[" + low.name + ":" + high.name + "]"}, args...)
}

func (t *translator) closure(fn *ssa.Function, captured []value) value {
	n := Node{Op: Closure, Type: Func, Detail: funcName(fn), Text: "func " + fn.Name(), Callee: t.linker(fn, nil)}
	return t.yield("", n, captured...)
}

func (t *translator) call(instr ssa.CallInstruction) {
	c := instr.Common()
	var n Node
	var args []value
	pure := false
	switch fn := c.Value.(type) {
	case *ssa.Builtin:
		args = t.valuesOf(c.Args...)
		n.Detail, n.Text = fn.Name(), fn.Name()+"("+list(args)+")"
		if fn.Name() == "len" || fn.Name() == "cap" {
			n.Op, n.Detail = Len, ""
		}
		pure = n.Op == Len || fn.Name() == "min" || fn.Name() == "max"
	case *ssa.Function:
		args = t.valuesOf(c.Args...)
		n.Detail = funcName(fn)
		n.Text = n.Detail[strings.LastIndexByte(n.Detail, '/')+1:] + "(" + list(args) + ")"
		pure = strings.HasPrefix(n.Detail, "math.")
		n.Callee = t.linker(fn, c)
	default:
		args = append(t.valuesOf(c.Value), t.valuesOf(c.Args...)...)
		n.Detail, n.Text = Dynamic, args[0].name
		if c.IsInvoke() {
			n.Detail = "." + c.Method.Name()
			n.Text += n.Detail
			n.Callee = t.linker(nil, c)
		}
		n.Text += "(" + list(args[1:]) + ")"
	}
	if !pure {
		t.clobber()
	}
	typ := Void
	if v := instr.Value(); v != nil {
		typ = typeOf(v.Type())
	}
	if n.Op == "" {
		n.Op = Call + string(typ)
	}
	if typ == Void {
		n.Type = Void
		t.emit(n, args...)
		return
	}
	t.define(instr.Value(), n, args...)
}

// funcName returns import/path.Func or import/path.Type.Method, without type arguments.
func funcName(fn *ssa.Function) string {
	obj, ok := fn.Object().(*types.Func)
	if !ok || obj.Pkg() == nil {
		return fn.Name()
	}
	name := obj.Name()
	if recv := obj.Signature().Recv(); recv != nil {
		if named, ok := types.Unalias(pointee(recv.Type())).(*types.Named); ok {
			name = named.Obj().Name() + "." + name
		}
	}
	return obj.Pkg().Path() + "." + name
}

func pointee(typ types.Type) types.Type {
	if ptr, ok := typ.Underlying().(*types.Pointer); ok {
		return ptr.Elem()
	}
	return typ
}

func fieldName(typ types.Type, index int) string {
	if s, ok := pointee(typ).Underlying().(*types.Struct); ok {
		return s.Field(index).Name()
	}
	return "field" + strconv.Itoa(index) // of a type parameter
}

func typeName(typ types.Type) string { return types.TypeString(typ, (*types.Package).Name) }

func join(words ...string) string { return strings.TrimSpace(strings.Join(words, " ")) }

func list(values []value) string {
	names := make([]string, len(values))
	for i, v := range values {
		names[i] = v.name
	}
	return strings.Join(names, ", ")
}
