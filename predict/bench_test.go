package predict_test

import (
	"testing"

	"github.com/metamorph-go/metamorph/predict"
)

// BenchmarkMat does what "metamorph predict gonum.org/v1/gonum/mat" does.
func BenchmarkMat(b *testing.B) {
	for b.Loop() {
		model, err := predict.Default(b.Context())
		if err == nil {
			_, err = model.Packages(b.Context(), predict.Query{Patterns: []string{"gonum.org/v1/gonum/mat"}}, predict.Options{})
		}
		if err != nil {
			b.Fatal(err)
		}
	}
}
