package page

import "github.com/metamorph-go/metamorph/internal/law"

// phrases puts each relation into the words of someone who calls the function. One that is missing
// is stated as package law does, and one with no words says too little to be stated.
//
// {data} is the arguments that are changed, {one} is one number of them, and {is} agrees with {data}.
// {sample} and {a} speak of an element of a slice, or of a row of a matrix.
// A relation about how a call ends has only its condition here.
var phrases = map[*law.Relation]string{
	law.PermuteElements: "If you shuffle {data}, {effect}.",
	law.PermuteRows:     "If you shuffle the rows of {data}, {effect}.",
	law.PermuteColumns:  "If you shuffle the columns of {data}, {effect}.",
	law.PermuteBoth:     "If you shuffle the rows and the columns of {data} alike, {effect}.",
	law.Track:           "If you shuffle {data}, {effect}.",
	law.Reverse:         "If you reverse {data}, {effect}.",
	law.Rotate:          "If you move the first {sample} of {data} to the end, {effect}.",
	law.Transpose:       "If you transpose {data}, {effect}.",
	law.SwapRows:        "If you swap two rows of {data}, {effect}.",
	law.SwapArguments:   "If you swap {first} and {second}, {effect}.",
	law.SameArguments:   "If {second} equals {first}, {effect}.",

	law.Shift:         "If you add c to {data}, {effect}.",
	law.LargeShift:    "If you add c to {data}, even a very large c, {effect}.",
	law.ShiftTogether: "If you add c to {reals}, {effect}.",
	law.Scale:         "If you multiply {data} by k, {effect}.",
	law.ScaleTogether: "If you multiply {reals} by k, {effect}.",
	law.Negate:        "If you negate {data}, {effect}.",
	law.NegateOne:     "If you negate {one}, {effect}.",
	law.NegateRow:     "If you negate one row of {data}, {effect}.",
	law.Level:         "If every element of {data} is c, {effect}.",
	law.Superpose:     "If {data} {is} the sum of two inputs, {effect}.",

	law.Repeat:       "If you give every {sample} of {data} twice, {effect}.",
	law.AppendZero:   "If you append {a} 0 to {data}, {effect}.",
	law.AppendOne:    "If you append {a} 1 to {data}, {effect}.",
	law.AppendOutput: "If you append the result to {data}, {effect}.",
	law.DropLast:     "If you drop the last {sample} of {data}, {effect}.",
	law.Split:        "If you join two inputs into {data}, {effect}.",
	law.DoubleWeight: "If you split an element of weight 2 into two of weight 1, {effect}.",
	law.UnitWeights:  "If you pass weights of 1 in place of nil, {effect}.",
	law.Reuse:        "If the destination holds other numbers beforehand, {effect}.",

	law.ApplyTwice:       "If you pass the result back in as {first}, {effect}.",
	law.Identity:         "If {first} is the identity matrix, {effect}.",
	law.TransposeProduct: "If you transpose and swap {data}, {effect}.",
	law.InverseProduct:   "{first} times the result is {other}.",
	law.Inverse:          "If you pass the result to {partner}, you get {data} back.",
	law.Twin:             "If you call {partner} in its place, {effect}.",

	law.AddScalar:      "If you add a positive number to {data}, {effect}.",
	law.AddMatrix:      "If you raise every element of {data}, {effect}.",
	law.AddSubset:      "If you raise some elements of {data}, {effect}.",
	law.RaiseOne:       "If you raise {one}, {effect}.",
	law.MultiplyScalar: "If you scale {data} up, {effect}.",
	law.MultiplySubset: "If you scale some elements of {data} up, {effect}.",
	law.Inclusive:      "If you extend {data} by one {sample} of 1 or more, {effect}.",
	law.Exclusive:      "If you remove one {sample} of 1 or more from {data}, {effect}.",
	law.Bounds:         "On every input that was tried, {effect}.",

	law.KeepNone:         "{data} {is} empty",
	law.KeepOne:          "{data} {is} of length 1",
	law.Flatten:          "all elements of {data} are equal",
	law.Unsort:           "{data} {is} not sorted",
	law.Mismatch:         "{data} {is} too short for the rest",
	law.PutNegative:      "{one} is -1",
	law.PutZero:          "{one} is 0",
	law.PutLimit:         "{one} is at the end of its range",
	law.PutExcess:        "{one} is past the end of its range",
	law.PutInfinity:      "{one} is +Inf",
	law.PutMinusInfinity: "{one} is -Inf",
	law.PutNan:           "{one} is NaN",

	law.PermutativeSize: "", law.HugeScale: "", law.TinyScale: "", law.Vary: "", law.Scatter: "", law.Writes: "", law.Redraw: "", law.KeepTwo: "",
	law.NegateSpecial: "", law.SwapSpecial: "", law.PermuteSpecial: "", law.Limit: "", law.Invertive: "",
}

// alongOneAxis lists the relations that change one axis wherever it occurs. For arguments
// of unlike shapes, as in a matrix product, that is the rows of one and the columns of another.
var alongOneAxis = []*law.Relation{
	law.PermuteRows, law.PermuteColumns, law.PermuteBoth, law.SwapRows, law.Rotate,
	law.Repeat, law.AppendZero, law.AppendOne, law.DropLast, law.Split, law.Inclusive, law.Exclusive,
}

// effects rewords the forms that need it, by name. One with no words says nothing.
var effects = map[string]string{
	law.Free.Name: "", law.Different.Name: "", law.Finite.Name: "",

	law.Permuted.Name:          "is reordered in the same way",
	law.RowsPermuted.Name:      "has its rows shuffled in the same way",
	law.ColumnsPermuted.Name:   "has its columns shuffled in the same way",
	law.BothPermuted.Name:      "has its rows and columns shuffled in the same way",
	law.ShiftedPerElement.Name: "moves by c times the number of elements",
	law.ScaledPerRow.Name:      "is multiplied by kⁿ, for a size of n",
	law.Diluted.Name:           "is multiplied by n/(n+1), for n elements",
	law.SampleCorrected.Name:   "changes only because it divides by n - 1",
	law.Summed.Name:            "is the sum of their results",
	law.Multiplied.Name:        "is the product of their results",
	law.Greater.Name:           "is the greater of their results",
	law.Lesser.Name:            "is the lesser of their results",
	law.RootSumOfSquares.Name:  "is √(a² + b²) for their results a and b",
	law.Averaged.Name:          "is the mean of their results, weighted by size",
	law.Joined.Name:            "is their results joined",
	law.FirstInput.Name:        "is {first}",
	law.FirstInputDoubled.Name: "is twice {first}",
	law.FirstInputSquared.Name: "is {first} squared",
	law.OtherInput.Name:        "is {other}",
	law.WithinData.Name:        "lies between the least and the greatest number in {data}",
	law.One.Name:               "is {true}",

	law.AnError.Name:    "It returns an error",
	law.APanic.Name:     "It panics on purpose",
	law.NotANumber.Name: "It gives NaN",
	law.Unbounded.Name:  "It gives an infinity",
	law.Nothing.Name:    "It gives an empty result",
	law.AllZero.Name:    "It gives {false}",
	law.AllOne.Name:     "It gives {true}",
	law.MinusOne.Name:   "It gives -1",
}
