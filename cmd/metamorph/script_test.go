package main

import (
	"errors"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/metamorph-go/metamorph/internal/harness/confine"
	"github.com/metamorph-go/metamorph/internal/tools/testenv"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"metamorph": main})
}

// TestScript runs each file in testdata/script: a module, commands and what they must print.
func TestScript(t *testing.T) {
	settings := goSettings(t)
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata/script",
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			env.Vars = append(env.Vars, settings...)
			env.Setenv("HOME", env.WorkDir+"/.home")
			env.Setenv("REPO", testenv.Root())
			env.Setenv("SHARED", testenv.SharedDir())
			return nil
		},
		Condition: func(cond string) (bool, error) {
			switch cond {
			case "confined":
				return confine.Unavailable() == nil, nil
			case "shared":
				_, err := os.Stat(testenv.SharedDir())
				return err == nil, nil
			}
			return false, errors.New("unknown condition " + cond)
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"status": expectStatus, "browse": browse},
	})
}

// goSettings returns the environment that keeps the go command as it is under another home folder.
func goSettings(t *testing.T) []string {
	names := []string{"GOCACHE", "GOMODCACHE", "GOPROXY", "GOFLAGS", "GOSUMDB", "GOTOOLCHAIN"}
	out, err := exec.Command("go", append([]string{"env"}, names...)...).Output()
	if err != nil {
		t.Fatal(err)
	}
	values := strings.Split(string(out), "\n")
	var settings []string
	for i, name := range names {
		settings = append(settings, name+"="+values[i])
	}
	return settings
}

// expectStatus implements "status N program args...".
func expectStatus(ts *testscript.TestScript, _ bool, args []string) {
	want, err := strconv.Atoi(args[0])
	ts.Check(err)
	got := 0
	err = ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		got = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if got != want {
		ts.Fatalf("exit status %d, want %d", got, want)
	}
}
