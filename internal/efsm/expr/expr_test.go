package expr

import (
	"fmt"
	"go/token"
	"go/types"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func testScope() *Scope {
	s := new(Scope)
	s.Declare("a", Int)
	s.Declare("b", Int)
	s.Declare("f", Float)
	s.Declare("p", Bool)
	return s
}

func number(t *rapid.T, depth int, floats bool) string {
	leaves := []string{"a", "b", "0", "1", "3", "7"}
	forms := []string{"(%s + %s)", "(%s - %s)", "(%s * %s)", "(%s / %s)", "min(%s, %s)", "max(%s, -(%s))"}
	if floats {
		leaves, forms = append(leaves, "f", "0.5"), append(forms, "abs(%s - %s)", "floor(%s / %s)", "int(%s * %s)", "sqrt(%s + %s)")
	} else {
		forms = append(forms, "(%s %% %s)", "(%s & %s)", "(%s ^ %s)")
	}
	if depth == 0 || rapid.Bool().Draw(t, "leaf") {
		return rapid.SampledFrom(leaves).Draw(t, "number")
	}
	return fmt.Sprintf(rapid.SampledFrom(forms).Draw(t, "form"), number(t, depth-1, floats), number(t, depth-1, floats))
}

func condition(t *rapid.T, depth int, floats bool) string {
	if depth == 0 {
		op := rapid.SampledFrom([]string{"==", "!=", "<", "<=", ">", ">="}).Draw(t, "op")
		return number(t, 2, floats) + op + " " + number(t, 2, floats)
	}
	form := rapid.SampledFrom([]string{"(%s && %s)", "(%s || %s)", "(!(%s) || p && %s)", "((%s) == (%s))"}).Draw(t, "form")
	return fmt.Sprintf(form, condition(t, depth-1, floats), condition(t, 0, floats))
}

func drawCondition(t *rapid.T) string {
	return condition(t, rapid.IntRange(0, 2).Draw(t, "depth"), rapid.Bool().Draw(t, "floats"))
}

// drawFrame returns values, and intervals around them.
func drawFrame(t *rapid.T, s *Scope) (values []Value, bounds []Interval) {
	for _, v := range s.Store {
		x, slack := float64(rapid.IntRange(-9, 9).Draw(t, v.Name)), rapid.IntRange(0, 4)
		r := Interval{x - float64(slack.Draw(t, "below")), x + float64(slack.Draw(t, "above"))}
		if v.Type == Bool {
			x, r = max(0, min(1, x)), Interval{0, 1}
		}
		values, bounds = append(values, v.Type.Of(x)), append(bounds, r)
	}
	return values, bounds
}

func within(s *Scope, values []Value, bounds []Interval) bool {
	return !slices.ContainsFunc(s.Store, func(v *Expr) bool { return v.Type.Point(values[v.Slot]).Meet(bounds[v.Slot]).Empty() })
}

func TestEvalAgreesWithGo(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s, src := testScope(), number(t, 3, false)
		frame, _ := drawFrame(t, s)
		list, err := s.Values(src)
		if err != nil {
			t.Fatal(err)
		}
		constants := strings.NewReplacer("max", "max", "a", fmt.Sprintf("(%d)", frame[0]), "b", fmt.Sprintf("(%d)", frame[1]))
		want, err := types.Eval(token.NewFileSet(), nil, token.NoPos, constants.Replace(src))
		if got, ok := list[0].Eval(frame); ok != (err == nil) || ok && fmt.Sprint(got) != want.Value.String() {
			t.Fatalf("%s = %v, %t; Go says %v, %v", src, got, ok, want.Value, err)
		}
	})
}

// Each proof of infeasibility rests on this.
func TestIntervalsLoseNoValue(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := testScope()
		e, err := s.Condition(drawCondition(t))
		if err != nil {
			t.Fatal(err)
		}
		frame, bounds := drawFrame(t, s)
		v, ok := e.Eval(frame)
		if !ok {
			return
		}
		if e.Truth(frame).To(v != 0) != 0 || e.Gap(bounds).To(v != 0) != 0 {
			t.Fatalf("%s is %d, but its distances are %v and %v", e, v, e.Truth(frame), e.Gap(bounds))
		}
		if !e.Narrow(bounds, v != 0) || !within(s, frame, bounds) {
			t.Fatalf("narrowing %s lost %v: %v", e, frame, bounds)
		}
		again, err := s.Condition(e.String())
		if err != nil || again.Holds(frame) != (v != 0) {
			t.Fatalf("%s does not read back: %v", e, err)
		}
	})
}

func TestEffectAndDifferAgreeWithRun(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := testScope()
		a, err := s.Action(fmt.Sprintf("a, b = b, %s; if %s { f += a } else { b-- }; p = %s", number(t, 2, false), drawCondition(t), drawCondition(t)))
		if err != nil {
			t.Fatal(err)
		}
		mutant := rapid.SampledFrom(a.Mutants()).Draw(t, "mutant")
		before, bounds := drawFrame(t, s)
		right, wrong := slices.Clone(before), slices.Clone(before)
		effect, ok := a.Effect(s.Store, func(_, _ *Expr) {})
		other, alsoOK := mutant.Effect(s.Store, func(_, _ *Expr) {})
		if !ok || !alsoOK || !a.Run(right) || !mutant.Run(wrong) {
			return
		}
		if a.Bound(bounds); !within(s, right, bounds) {
			t.Fatalf("%v is outside %v", right, bounds)
		}
		for i, e := range effect {
			if v, _ := e.Eval(before); v != right[i] {
				t.Fatalf("%s = %v, want %v", e, v, right[i])
			}
			if v, ok := Differ(e, other[i]).Eval(before); ok && (v != 0) != (right[i] != wrong[i]) {
				t.Fatalf("Differ(%s, %s) = %v", e, other[i], v)
			}
		}
	})
}

func TestOverflowIsUndefined(t *testing.T) {
	for _, src := range []string{"a + 9223372036854775807", "-a - 9223372036854775807", "a * 4611686018427387904", "a << 62", "1e308 * 10.0", "int(1e19)", "sqrt(-1)"} {
		list, err := testScope().Values(src)
		if err != nil {
			t.Fatal(err)
		}
		if v, ok := list[0].Eval([]Value{2, 0, 0, 0}); ok {
			t.Errorf("%s = %d", src, v)
		}
	}
}

func FuzzCompile(f *testing.F) {
	for _, seed := range []string{"a, b = b, a % 3", "if p { f = pow(a, 2) } else if a > 1 { a <<= 1 }", `"x" == "y" || min(a, f, 2) < 1e3`, "}; func g() {"} {
		f.Add(seed, false)
	}
	f.Fuzz(func(t *testing.T, src string, script bool) {
		s := testScope()
		s.Script = script
		a, err := s.Action(src)
		if err == nil {
			a.Run(make([]Value, len(s.Store)))
			a.Bound(make([]Interval, len(s.Store)))
		}
		if e, err := s.Condition(src); err == nil && e.Holds(make([]Value, len(s.Store))) && !e.Narrow(make([]Interval, len(s.Store)), true) {
			t.Errorf("%s holds, but intervals refute it", e)
		}
	})
}
