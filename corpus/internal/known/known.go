// Package known compares the results of corpus functions with known values.
package known

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"testing"
)

// Is returns a check that its arguments, as fmt prints them without brackets,
// are the words of want. Numbers must agree to five digits.
//
//	known.Is(t, "1 3")(MinMax(x))
func Is(t *testing.T, want string) func(results ...any) {
	return func(results ...any) {
		t.Helper()
		got := strings.FieldsFunc(fmt.Sprintln(results...), func(r rune) bool {
			return strings.ContainsRune(" \n&[]{}", r)
		})
		words := strings.Fields(want)
		same := len(got) == len(words)
		for i := 0; same && i < len(got); i++ {
			same = agree(got[i], words[i])
		}
		if !same {
			t.Errorf("got %s, want %s", strings.Join(got, " "), want)
		}
	}
}

func agree(got, want string) bool {
	g, gotErr := strconv.ParseFloat(got, 64)
	w, wantErr := strconv.ParseFloat(want, 64)
	return got == want || gotErr == nil && wantErr == nil && math.Abs(g-w) <= 1e-5*math.Abs(w)+1e-12
}
