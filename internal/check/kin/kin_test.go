package kin

import (
	"fmt"
	"path"
	"slices"
	"testing"

	"github.com/metamorph-go/metamorph/internal/source/load"
)

func TestNames(t *testing.T) {
	prog, err := load.Packages(t.Context(), load.Config{}, "./testdata/vec32")
	if err != nil {
		t.Fatal(err)
	}
	funcs := prog.Funcs()
	index := NewIndex(funcs)
	var got []string
	for _, f := range funcs {
		for _, tie := range index.Of(f) {
			if tie.Derived || f.Short < tie.Other.Short && !slices.ContainsFunc(index.Of(tie.Other), func(t Tie) bool { return t.Derived }) {
				got = append(got, fmt.Sprint(f.Short, " ", tie.Other.Short, " ", tie.Kind))
			}
		}
	}
	for _, family := range Families(funcs) {
		for _, m := range family.Members {
			got = append(got, fmt.Sprint(m.Short, ": ", m.Role, " of ", m.Variable))
		}
	}
	for _, n := range Neighbours(prog.Packages[0].Package, false) {
		got = append(got, fmt.Sprint(path.Base(n.Path), " ", n.Kind))
	}
	want := []string{
		fmt.Sprint("Sum SumSlow ", Variant), fmt.Sprint("Ddot Sdot ", Precision), fmt.Sprint("Vec2.Len Vec3.Len ", Dimension),
		fmt.Sprint("Vec3.LenSqr Vec3.Len ", Squared), fmt.Sprint("Vec3.Scaled Vec3.Scale ", InPlace),
		fmt.Sprint("LabToXyzRef XyzToLabRef ", Inverse), fmt.Sprint("Polar Vec2.Polar ", Inverse),
		"LogNormalPDF: density of 2", "LogNormalInvCDF: quantile function of 0", "LogNormalMean: mean of -1",
		"Dbinom: density of 0", "Qbinom: quantile function of 0", fmt.Sprint("vec64 ", Precision),
	}
	if !slices.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}
