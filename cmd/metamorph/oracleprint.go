package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"strconv"

	"github.com/metamorph-go/metamorph/internal/oracle"
	"github.com/metamorph-go/metamorph/internal/oracle/model"
)

// An oraclePrinter prints rows as they come, since there may be millions.
type oraclePrinter struct {
	w      *bufio.Writer
	oracle *model.Oracle
	file   string // empty for a function
	json   bool
	show   int
	tally  model.Tally
	quoted map[string][]byte
}

func (p *oraclePrinter) row(r *oracle.Row) {
	p.tally.Count(r.Ruling)
	switch {
	case p.json:
		_, _ = p.w.Write(p.appendRow(p.w.AvailableBuffer(), r)) // Flush reports any error
	case r.Ruling == model.RuledUnknown && p.tally.Unknown <= p.show, r.Ruling >= model.RuledWrong && p.tally.Wrong <= p.show:
		if p.file != "" {
			fmt.Fprintf(p.w, "%s:%d: ", p.file, r.Line)
		}
		fmt.Fprintf(p.w, "%v: %s\n", r.Ruling, p.oracle.Explain(r.X, r.Y, r.Judgement))
	}
}

func (p *oraclePrinter) appendRow(b []byte, r *oracle.Row) []byte {
	if p.tally.Rows() == 1 {
		b = append(b, `{"rows": [`...)
	} else {
		b = append(b, ',')
	}
	b = strconv.AppendInt(append(b, "\n  "+`{"row": `...), int64(p.tally.Rows()), 10)
	b = append(append(append(b, `, "verdict": "`...), r.Ruling.String()...), `", "expected": `...)
	b = p.appendOutputs(b, r.Expected)
	if r.Reason != "" {
		b = p.appendText(append(b, `, "reason": `...), r.Reason)
	}
	if p.file == "" {
		b = p.appendObject(append(b, `, "input": `...), r.X, func(i int) (string, []string) { return p.oracle.Inputs[i].Name, p.oracle.Inputs[i].Levels })
		b = p.appendOutputs(append(b, `, "actual": `...), r.Y)
	}
	return append(b, '}')
}

func (p *oraclePrinter) appendOutputs(b []byte, y []float64) []byte {
	switch len(y) {
	case 0:
		return append(b, "null"...)
	case 1:
		return p.appendValue(b, p.oracle.Outputs[0].Levels, y[0])
	}
	return p.appendObject(b, y, func(i int) (string, []string) { return p.oracle.Outputs[i].Name, p.oracle.Outputs[i].Levels })
}

func (p *oraclePrinter) appendObject(b []byte, values []float64, column func(i int) (name string, levels []string)) []byte {
	opening := "{"
	for i, value := range values {
		name, levels := column(i)
		b = append(p.appendText(append(b, opening...), name), ": "...)
		b, opening = p.appendValue(b, levels, value), ", "
	}
	return append(b, '}')
}

func (p *oraclePrinter) appendValue(b []byte, levels []string, value float64) []byte {
	if levels != nil {
		return p.appendText(b, model.Spell(levels, value))
	}
	return strconv.AppendFloat(b, value, 'g', -1, 64)
}

func (p *oraclePrinter) appendText(b []byte, text string) []byte {
	if p.quoted[text] == nil {
		if p.quoted == nil || len(p.quoted) > 1<<12 {
			p.quoted = map[string][]byte{}
		}
		p.quoted[text], _ = json.Marshal(text) // a string always can be
	}
	return append(b, p.quoted[text]...)
}

// abandon prints the verdicts on the rows before an error. JSON stays unfinished, so that it cannot pass for whole.
func (p *oraclePrinter) abandon() error {
	if p.json {
		return nil
	}
	return p.w.Flush()
}

func (p *oraclePrinter) finish(failure string) error {
	t := p.tally
	if p.json {
		if t.Rows() == 0 {
			fmt.Fprint(p.w, `{"rows": [`)
		}
		fmt.Fprintf(p.w, "\n], \"ok\": %d, \"wrong\": %d, \"unknown\": %d, \"failure\": %s}\n", t.OK, t.Wrong, t.Unknown, p.appendText(nil, failure))
		return p.w.Flush()
	}
	if hidden := max(0, t.Wrong-p.show) + max(0, t.Unknown-p.show); hidden > 0 {
		fmt.Fprintf(p.w, "and %d more; --show or --json lists them\n", hidden)
	}
	fmt.Fprintf(p.w, "%s: %v\n", count(t.Rows(), "row"), t)
	if held := p.oracle.HeldOut; failure != "" {
		fmt.Fprintln(p.w, failure)
	} else if t.Wrong > 0 {
		fmt.Fprintf(p.w, "so few may be false alarms: the oracle called %d of %d right rows wrong in training\n", held.Wrong, held.Rows())
	}
	return p.w.Flush()
}
