package reach

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/metamorph-go/metamorph/internal/mutation/testrun"
	"github.com/metamorph-go/metamorph/internal/source/load"
)

func TestFindsTheLinesThatNoTestRuns(t *testing.T) {
	prog, err := load.Packages(t.Context(), load.Config{Dir: "testdata", Runs: true}, ".")
	if err != nil {
		t.Fatal(err)
	}
	report, err := Run(t.Context(), prog.Config, prog.Packages[0], testrun.Options{})
	if err != nil {
		t.Fatal(err)
	}
	text, err := os.ReadFile("testdata/reached.go")
	if err != nil {
		t.Fatal(err)
	}
	var got, want []int
	for i, line := range strings.Split(string(text), "\n") {
		if strings.HasSuffix(line, "// unreached") {
			want = append(want, i+1)
		}
		if slices.ContainsFunc(report.Statements, func(s Statement) bool { return !s.Reached && s.First <= i+1 && i+1 <= s.Last }) {
			got = append(got, i+1)
		}
	}
	if !slices.Equal(got, want) {
		t.Errorf("no test runs lines %v, want %v", got, want)
	}
}
