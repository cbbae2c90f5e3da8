package compare

import "testing"

func TestMet(t *testing.T) {
	if Met(1, "z", 0) || !Met(2, "m", 0) || Met(2, "z", -2) {
		t.Fail()
	}
}

func TestMissed(t *testing.T) {
	if Missed(3, 2) || !Missed(200.0, 0) || !Missed(0, 9) {
		t.Fail()
	}
}
