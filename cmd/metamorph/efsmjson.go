package main

import (
	"encoding/json"
	"io"

	"github.com/metamorph-go/metamorph/internal/efsm"
	"github.com/metamorph-go/metamorph/internal/efsm/expr"
	"github.com/metamorph-go/metamorph/internal/efsm/gotest"
	"github.com/metamorph-go/metamorph/internal/efsm/suite"
)

type efsmStep struct {
	Transition string                     `json:"transition,omitempty"`
	Input      string                     `json:"input"`
	Args       map[string]json.RawMessage `json:"args"`
	Output     json.RawMessage            `json:"output"` // null, a value, or a list of several
	State      string                     `json:"state"`
}

type efsmTest struct {
	Purposes []string   `json:"purposes,omitempty"`
	Steps    []efsmStep `json:"steps"`
	Refused  *efsmStep  `json:"refused,omitempty"` // a call after the steps, which takes no transition
	Then     []efsmStep `json:"then,omitempty"`    // steps after that
	Reason   string     `json:"reason,omitempty"`  // why there are no steps
}

type efsmUnreached struct {
	Transition string `json:"transition"`
	Reason     string `json:"reason"`
	Infeasible bool   `json:"infeasible"`
}

type efsmFaults struct {
	Conflict  string          `json:"conflict,omitempty"`
	Unreached []efsmUnreached `json:"unreached"`
	Warnings  []string        `json:"warnings,omitempty"`
}

func efsmFaultsOf(s *suite.Suite) efsmFaults {
	faults := efsmFaults{Unreached: []efsmUnreached{}, Warnings: s.Warnings}
	for _, u := range s.Unreached {
		faults.Unreached = append(faults.Unreached, efsmUnreached{u.Transition.Name, u.Reason, u.Infeasible})
	}
	return faults
}

func efsmTestOf(m *efsm.Model, test suite.Test) efsmTest {
	value := func(e *expr.Expr, v expr.Value) json.RawMessage {
		if e.Type == expr.String {
			text, _ := json.Marshal(m.Text(v)) // a string always has an encoding
			return text
		}
		return json.RawMessage(m.Literal(e, v))
	}
	result := efsmTest{Purposes: test.Purposes, Steps: []efsmStep{}}
	for _, s := range test.Steps {
		step := efsmStep{Input: s.Input.Name, Args: map[string]json.RawMessage{}, State: s.After.State.Name}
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

// efsmLazyTest is encoded when its turn comes, so that a large suite is never held twice.
type efsmLazyTest struct {
	model *efsm.Model
	test  suite.Test
}

func (t efsmLazyTest) MarshalJSON() ([]byte, error) { return json.Marshal(efsmTestOf(t.model, t.test)) }

func efsmPrintJSON(out io.Writer, s *suite.Suite, written *gotest.Summary) error {
	type reached struct {
		Transition string       `json:"transition"`
		Length     int          `json:"length"`
		Method     suite.Method `json:"method"`
	}
	type target struct {
		Transition string       `json:"transition"`
		Condition  string       `json:"condition,omitempty"`
		Kind       string       `json:"kind,omitempty"`
		Change     string       `json:"change,omitempty"`
		Status     suite.Status `json:"status"`
	}
	type store struct {
		Transition string `json:"transition"`
		Neighbours int    `json:"neighbours"`
		Told       int    `json:"told_apart"`
		Equivalent int    `json:"equivalent"`
	}
	report := struct {
		Model string         `json:"model"`
		Tests []efsmLazyTest `json:"tests"`
		efsmFaults
		Reached    []reached       `json:"reached"`
		Work       int             `json:"search_steps"`
		Boundaries []target        `json:"boundaries,omitempty"`
		Stores     []store         `json:"stores,omitempty"`
		Mutants    []target        `json:"mutants,omitempty"`
		Written    *gotest.Summary `json:"written,omitempty"`
	}{Model: s.Model.Name, Tests: []efsmLazyTest{}, efsmFaults: efsmFaultsOf(s), Reached: []reached{}, Work: s.Work, Written: written}
	for _, test := range s.Tests {
		report.Tests = append(report.Tests, efsmLazyTest{s.Model, test})
	}
	for _, r := range s.Reached {
		report.Reached = append(report.Reached, reached{r.Transition.Name, r.Length(), r.Method})
	}
	for _, b := range s.Boundaries {
		report.Boundaries = append(report.Boundaries, target{Transition: b.Transition.Name, Condition: b.Condition, Status: b.Status})
	}
	for _, c := range s.Stores {
		report.Stores = append(report.Stores, store{c.Transition.Name, c.Neighbours, c.Told, c.Equivalent})
	}
	for _, m := range s.Mutants {
		report.Mutants = append(report.Mutants, target{Transition: m.Transition.Name, Kind: m.Kind, Change: m.Change, Status: m.Status})
	}
	return printJSON(out, report)
}
