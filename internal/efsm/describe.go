package efsm

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/metamorph-go/metamorph/internal/efsm/expr"
)

// Literal writes a value of e's type as Go does.
func (m *Model) Literal(e *expr.Expr, v expr.Value) string {
	if e.Type == expr.String {
		return strconv.Quote(m.Text(v))
	}
	return expr.Literal(e.Type, v)
}

// Text returns the string that v stands for.
func (m *Model) Text(v expr.Value) string { return m.strings[v] }

// Literals writes values, which have the types of the expressions, with commas between them.
func (m *Model) Literals(types []*expr.Expr, values []expr.Value) string {
	parts := make([]string, len(values))
	for i, v := range values {
		parts[i] = m.Literal(types[i], v)
	}
	return strings.Join(parts, ", ")
}

// Bindings writes "x = 1, y = 2".
func (m *Model) Bindings(vars []*expr.Expr, values []expr.Value) string {
	parts := make([]string, len(values))
	for i, v := range values {
		parts[i] = vars[i].Name + " = " + m.Literal(vars[i], v)
	}
	return strings.Join(parts, ", ")
}

// Describe writes a sequence as "change(5), withdraw(1) ×3".
func (m *Model) Describe(steps []Step) string {
	const most = 24
	var parts []string
	previous, times := "", 0
	for _, s := range steps {
		if s.Input.Name == "" {
			continue
		}
		text := s.Input.Name + "(" + m.Literals(s.Input.Params, s.Args) + ")"
		if times++; text == previous {
			parts[len(parts)-1] = fmt.Sprintf("%s ×%d", text, times)
		} else {
			parts, previous, times = append(parts, text), text, 1
		}
	}
	if len(parts) > most {
		parts = slices.Replace(parts, most/2, len(parts)-most/2, "…")
	}
	return strings.Join(parts, ", ")
}
