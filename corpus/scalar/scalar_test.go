package scalar

import (
	"testing"

	"github.com/metamorph-go/metamorph/corpus/internal/known"
)

func TestReal(t *testing.T) {
	known.Is(t, "3 1 2")(Clamp(5, 1, 3), Clamp(0, 1, 3), Clamp(2, 1, 3))
	known.Is(t, "-1 0 1")(Sign(-2), Sign(0), Sign(3))
	known.Is(t, "3")(Lerp(2, 6, 0.25))
	known.Is(t, "0.731059")(Sigmoid(1))
	known.Is(t, "0.693147 1000")(Softplus(0), Softplus(1000))
	known.Is(t, "2.5 0.125")(Huber(-3), Huber(0.5))
	known.Is(t, "1 0.841471")(Sinc(0), Sinc(1))
	known.Is(t, "0.158655")(NormalTail(1))
	known.Is(t, "0.2")(RelativeError(4, 5))
	known.Is(t, "2")(Parallel(3, 6))
	known.Is(t, "0.318310")(InverseSquare(0.5))
	known.Is(t, "212")(Fahrenheit(100))
	known.Is(t, "13.458171 <nil>")(AGM(24, 6))
	known.Is(t, "1 3 <nil>")(Quadratic(1, -4, 3))
	known.Is(t, "32")(Power(2, 5))
}

func TestInteger(t *testing.T) {
	known.Is(t, "6")(GCD(12, 18))
	known.Is(t, "12 <nil>")(LCM(4, 6))
	known.Is(t, "120 <nil>")(Factorial(5))
	known.Is(t, "13")(DigitSum(409))
	known.Is(t, "false false true")(IsPrime(1), IsPrime(49), IsPrime(97))
	known.Is(t, "-4 3")(FloorDiv(-7, 2), FloorDiv(7, 2))
}
