package gotest

import (
	"go/types"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/metamorph-go/metamorph/internal/efsm"
	"github.com/metamorph-go/metamorph/internal/efsm/suite"
	"github.com/metamorph-go/metamorph/internal/gofile"
	"github.com/metamorph-go/metamorph/internal/testenv"
)

func TestExampleSuitesAreCurrent(t *testing.T) {
	if runtime.GOARCH != "amd64" {
		t.Skip("fused multiply-add may steer the search otherwise")
	}
	for _, name := range []string{"account", "atm", "inres", "lift", "transport"} {
		base := filepath.Join(testenv.Root(), "examples", "efsm", name, name)
		m, err := efsm.ReadFile(base + ".yaml")
		if err != nil {
			t.Fatal(err)
		}
		s, err := suite.Generate(t.Context(), m, suite.Defaults())
		if err != nil {
			t.Fatal(err)
		}
		got, err := newWriter(m, gofile.NewScope(types.NewPackage(name, name))).tests("", s.Tests)
		if err != nil {
			t.Fatal(err)
		}
		if want, err := os.ReadFile(base + "_efsm_test.go"); err != nil || string(got) != string(want) {
			t.Errorf("the suite of %s is stale (%v); run go generate ./examples/efsm/...", name, err)
		}
	}
}
