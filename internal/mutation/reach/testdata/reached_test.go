package reached

import "testing"

func TestSome(t *testing.T) {
	if Sign(1) != 1 || Sign(-1) != -1 || Jumps([][]int{{1, 0}}) != 2 {
		t.Fail()
	}
}
