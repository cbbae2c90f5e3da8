package mutate

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/metamorph-go/metamorph/internal/load"
)

// Padding makes a function long enough to be checked on its skeleton, and must change no verdict.
func TestALongFunctionHasTheSameValidMutants(t *testing.T) {
	valid := func(padding int) (descriptions []string) {
		src := `package p

func F(xs []int, name string) (int, string) {
	once, twice, written := 1, 2, 3
	var sum int
	written = 4
` + strings.Repeat("\t{\n\t}\n", padding) + `
	sum += once
	sum -= twice
	xs[0] = twice / 1
	name += "!"
	if len(xs) > written {
		return 0, name + "?"
	}
	return sum, name
}
`
		dir := t.TempDir()
		for name, text := range map[string]string{"go.mod": "module p\n\ngo 1.22\n", "p.go": src} {
			if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666); err != nil {
				t.Fatal(err)
			}
		}
		prog, err := load.Packages(t.Context(), load.Config{Dir: dir})
		if err != nil {
			t.Fatal(err)
		}
		operators, err := ParseOperators("selective,operand,expression")
		if err != nil {
			t.Fatal(err)
		}
		mutants, err := List(t.Context(), prog.Packages[0], Scope{Operators: operators})
		if err != nil {
			t.Fatal(err)
		}
		for _, m := range mutants {
			descriptions = append(descriptions, m.Description())
		}
		return descriptions
	}
	short, long := strings.Join(valid(0), "\n"), strings.Join(valid(longBody), "\n")
	if short == "" || short != long {
		t.Errorf("the short function has\n%s\n\nand the long one\n%s", short, long)
	}
}
