// Package oracle holds calculations to train oracles on: two made of rules, a
// synthetic one and a real formula. "metamorph oracle evaluate" injects faults into them.
package oracle

import _ "embed"

// Source is the file that declares the calculations.
//
//go:embed subjects.go
var Source []byte
