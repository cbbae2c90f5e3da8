package formulas

import (
	"math"
	"math/big"
	"math/bits"
)

func Diagonal(x, y float64) float64 { return math.Sqrt(x*x + y*y) } // overflow "flows in the product" "Hypot"

func RootMeanSquare(xs []float64) (s float64) {
	for _, x := range xs {
		s += x * x
	}
	return math.Sqrt(s / float64(len(xs)))
}

func Evidence[T float32 | float64](factors []T) float64 { // overflow "flows in the product" "logarithms"
	p := T(1)
	for _, f := range factors {
		p *= f
	}
	return math.Log(float64(p))
}

func LogBell(x float64) float64 { return math.Log(math.Exp(-x*x/2)) - 1 } // overflow "underflows in math.Exp" "logarithms"

func Beta(a, b float64) float64 { return math.Gamma(a) * math.Gamma(b) / math.Gamma(a+b) } // overflow "math.Gamma" "Lgamma"

func Grown(principal, rate float64, n int) float64 { return principal * math.Pow(1+rate, float64(n)) }

func Grey(r, g, b uint8) uint8 { return (r + g + b) / 3 } // wrap "to fit uint8 in the sum" "wider"

func Cents(x float64) float64 { return float64(int32(x*100)) / 100 } // wrap "conversion to int32" "wider"

func Throughput(size, count, seconds int64) int64 { // wrap "int64 in the product" "math/big"
	total := big.NewInt(size * count)
	return total.Quo(total, big.NewInt(seconds)).Int64()
}

type Tally struct {
	sum   float64
	total uint32
}

func (t *Tally) Add(x float64, count uint32) { t.sum, t.total = t.sum+x*float64(count), t.total+count }

func (t *Tally) Level() float64 { return t.sum / float64(t.total) } // wrap "uint32 in the sum" "wider"

func Middle(lo, hi int32) int32 { return lo + (hi-lo)/2 }

func TimesModulo(a, b, m uint64) uint64 {
	hi, lo := bits.Mul64(a, b)
	return bits.Rem64(hi, lo, m)
}

func Total(a, b int16) int16 { return a + b }

func Slot(key, n uint32) uint32 { return key * 2654435761 % n }

func IsDigit(c uint8) bool { return c-'0' <= 9 }

func Bytes(x uint32) int { return int(byte(x)) + int(byte(x>>8)) }

func Passed(deadline, now uint32) bool { return int32(now-deadline) > 0 }

func CanMultiply(a, b int32) bool { return a == 0 || a*b/a == b }

func Loudness(a, b float64) float64 { return math.Log10(math.Pow(10, a) + math.Pow(10, b)) } // overflow "math.Pow" "largest exponent out.*math.Pow"
