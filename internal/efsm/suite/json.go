package suite

import (
	"encoding/json"

	"github.com/metamorph-go/metamorph/internal/efsm"
	"github.com/metamorph-go/metamorph/internal/efsm/expr"
)

// A StepReport is the JSON form of a step.
type StepReport struct {
	Transition string                     `json:"transition,omitempty"`
	Input      string                     `json:"input"`
	Args       map[string]json.RawMessage `json:"args"`
	Output     json.RawMessage            `json:"output"` // null, a value, or a list of several
	State      string                     `json:"state"`
}

// A TestReport is the JSON form of a test.
type TestReport struct {
	Purposes []string     `json:"purposes,omitempty"`
	Steps    []StepReport `json:"steps"`
	Refused  *StepReport  `json:"refused,omitempty"` // a call after the steps, which takes no transition
	Then     []StepReport `json:"then,omitempty"`    // steps after that
	Reason   string       `json:"reason,omitempty"`  // why there are no steps
}

type unreachedReport struct {
	Transition string `json:"transition"`
	Reason     string `json:"reason"`
	Infeasible bool   `json:"infeasible"`
}

// Faults is the JSON form of what is wrong with a model.
type Faults struct {
	Conflict  string            `json:"conflict,omitempty"`
	Unreached []unreachedReport `json:"unreached"`
	Warnings  []string          `json:"warnings,omitempty"`
}

// Faults returns the JSON form of c.
func (c *Conflict) Faults() Faults {
	return Faults{Conflict: c.Error(), Unreached: []unreachedReport{}}
}

// Faults returns what is wrong with the model.
func (s *Suite) Faults() Faults {
	faults := Faults{Unreached: []unreachedReport{}, Warnings: s.Warnings}
	for _, u := range s.Unreached {
		faults.Unreached = append(faults.Unreached, unreachedReport{u.Transition.Name, u.Reason, u.Infeasible})
	}
	return faults
}

// Report returns the JSON form of a test of m.
func (test Test) Report(m *efsm.Model) TestReport {
	value := func(e *expr.Expr, v expr.Value) json.RawMessage {
		if e.Type == expr.String {
			text, _ := json.Marshal(m.Text(v)) // a string always has an encoding
			return text
		}
		return json.RawMessage(m.Literal(e, v))
	}
	result := TestReport{Purposes: test.Purposes, Steps: []StepReport{}}
	for _, s := range test.Steps {
		step := StepReport{Input: s.Input.Name, Args: map[string]json.RawMessage{}, State: s.After.State.Name}
		for i, p := range s.Input.Params {
			step.Args[p.Name] = value(p, s.Args[i])
		}
		var outputs []json.RawMessage
		for i, v := range s.Output {
			outputs = append(outputs, value(s.Transition.Output[i], v))
		}
		if len(outputs) == 1 {
			step.Output = outputs[0]
		} else if len(outputs) > 1 {
			step.Output, _ = json.Marshal(outputs) // each is valid
		}
		if t := s.Transition; t == nil {
			result.Refused = &step
		} else if step.Transition = t.Name; result.Refused != nil {
			result.Then = append(result.Then, step)
		} else if !t.Silent() {
			result.Steps = append(result.Steps, step)
		}
	}
	return result
}

// A lazyTest is encoded when its turn comes, so that a large suite is never held twice.
type lazyTest struct {
	model *efsm.Model
	test  Test
}

func (t lazyTest) MarshalJSON() ([]byte, error) { return json.Marshal(t.test.Report(t.model)) }

// A Report is the JSON form of a suite.
type Report struct {
	Model string     `json:"model"`
	Tests []lazyTest `json:"tests"`
	Faults
	Reached    []reachedReport `json:"reached"`
	Work       int             `json:"search_steps"`
	Boundaries []targetReport  `json:"boundaries,omitempty"`
	Stores     []storeReport   `json:"stores,omitempty"`
	Mutants    []targetReport  `json:"mutants,omitempty"`
}

type reachedReport struct {
	Transition string `json:"transition"`
	Length     int    `json:"length"`
	Method     Method `json:"method"`
}

// A targetReport is a boundary or a mutant.
type targetReport struct {
	Transition string `json:"transition"`
	Condition  string `json:"condition,omitempty"`
	Kind       string `json:"kind,omitempty"`
	Change     string `json:"change,omitempty"`
	Status     Status `json:"status"`
}

type storeReport struct {
	Transition string `json:"transition"`
	Neighbours int    `json:"neighbours"`
	Told       int    `json:"told_apart"`
	Equivalent int    `json:"equivalent"`
}

// Report returns the JSON form of s.
func (s *Suite) Report() Report {
	report := Report{Model: s.Model.Name, Tests: []lazyTest{}, Faults: s.Faults(), Reached: []reachedReport{}, Work: s.Work}
	for _, test := range s.Tests {
		report.Tests = append(report.Tests, lazyTest{s.Model, test})
	}
	for _, r := range s.Reached {
		report.Reached = append(report.Reached, reachedReport{r.Transition.Name, r.Length(), r.Method})
	}
	for _, b := range s.Boundaries {
		report.Boundaries = append(report.Boundaries, targetReport{Transition: b.Transition.Name, Condition: b.Condition, Status: b.Status})
	}
	for _, c := range s.Stores {
		report.Stores = append(report.Stores, storeReport{c.Transition.Name, c.Neighbours, c.Told, c.Equivalent})
	}
	for _, m := range s.Mutants {
		report.Mutants = append(report.Mutants, targetReport{Transition: m.Transition.Name, Kind: m.Kind, Change: m.Change, Status: m.Status})
	}
	return report
}
