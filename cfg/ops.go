package cfg

import "strings"

// The operations, with their operands.
const (
	Start    = "start"
	Exit     = "exit"
	Param    = "param"  // Detail has those of the words from Receiver to Integers that apply
	Const    = "const"  // a literal
	Assign   = "assign" // a value
	Convert  = "convert"
	Add      = "add" // x, y
	Mul      = "mul"
	Sub      = "sub"
	Div      = "div"
	Rem      = "rem"
	Neg      = "neg"
	Not      = "not"
	Bits     = "bits"     // x, y; Detail is the operator
	Compare  = "compare"  // x, y; Detail is the comparison, or "cmp" for Java's three-way one
	IfOrder  = "if-order" // x, y; Detail is <, <=, > or >=
	IfEqual  = "if-equal" // x, y; Detail is == or !=
	If       = "if"       // a boolean, or the subject of a switch
	Goto     = "goto"
	Load     = "load"     // container, indices...; Detail is the fields selected on the way
	Field    = "field"    // container; Detail is the fields, joined by dots
	Address  = "address"  // like Load, but yields the place
	Store    = "store"    // container, value, indices...
	SetField = "setfield" // container, value
	Len      = "len"      // container
	Slice    = "slice"    // container, bounds...
	New      = "new"      // sizes...
	Next     = "next"     // container; yields whether there is more, a key and an element
	TypeTest = "typetest" // a value; yields the value and whether it has the type
	Closure  = "closure"  // captured variables...
	Return   = "return"   // results...; Detail lists their declared types, if known
	Panic    = "panic"
	Other    = "other"

	// Call and the [Type] of the result name a call, as in "call:float".
	// Its operands are the receiver, if any, and the arguments. A call of a
	// function value has the Detail [Dynamic], and that value comes first.
	Call = "call:"
)

// Details with a fixed meaning.
const (
	Receiver = "receiver"
	Captured = "captured"
	Matrix   = "matrix"   // it has rows and columns
	Fixed    = "fixed"    // its type fixes its size
	Record   = "record"   // a struct of separate numbers, which are not coordinates
	Integers = "integers" // a struct whose numbers are all integers
	Dynamic  = "dynamic"
)

// Branch is the family of the operations that choose a successor.
const Branch = "branch"

// FamilyOf returns the family of an operation, or "" if it has none.
func FamilyOf(op string) string {
	switch op {
	case Add, Mul:
		return "commutative"
	case Sub, Div, Rem:
		return "noncommutative"
	case Const, Assign, Convert:
		return "move"
	case IfOrder, IfEqual, If:
		return Branch
	case Load, Field:
		return "read"
	case Store, SetField:
		return "write"
	}
	if IsCall(op) {
		return "call"
	}
	return ""
}

// IsCall reports whether op is a call, whatever it returns.
func IsCall(op string) bool { return strings.HasPrefix(op, Call) }

// A Type is the kind of a value, as far as Go and Java agree on it.
type Type string

// The types. The empty Type is unknown.
const (
	Void   Type = "void"
	Bool   Type = "bool"
	Int    Type = "int"
	Float  Type = "float" // complex numbers too
	String Type = "string"
	Ints   Type = "ints"   // a slice or array of integers, of any depth
	Floats Type = "floats" // likewise, of floats
	Object Type = "object" // anything else
	Func   Type = "func"
	Error  Type = "error"
	Tuple  Type = "tuple"
)

// arrayOf returns the type of an array whose elements have type t.
func arrayOf(t Type) Type {
	switch t {
	case Int, Ints:
		return Ints
	case Float, Floats:
		return Floats
	}
	return Object
}

// binaryOp returns the operation of an operator that Go and Soot spell alike.
func binaryOp(operator string) string {
	switch operator {
	case "+":
		return Add
	case "*":
		return Mul
	case "-":
		return Sub
	case "/":
		return Div
	case "%":
		return Rem
	case "&", "|", "^", "&^", "<<", ">>", ">>>":
		return Bits
	case "==", "!=", "<", "<=", ">", ">=":
		return Compare
	}
	return Other
}

// branchOp returns the operation that branches on a comparison.
func branchOp(comparison string) string {
	if comparison == "==" || comparison == "!=" {
		return IfEqual
	}
	return IfOrder
}
