package worker

import (
	"bufio"
	"bytes"
	"testing"

	"pgregory.net/rapid"

	"github.com/metamorph-go/metamorph/mrs"
)

func values(depth int) *rapid.Generator[[]mrs.Value] {
	return rapid.SliceOfN(rapid.Custom(func(t *rapid.T) mrs.Value {
		switch rapid.IntRange(0, min(3, 2+depth)).Draw(t, "kind") {
		case 0:
			return mrs.Vector(mrs.Float64, rapid.SliceOf(rapid.Float64()).Draw(t, "nums")...)
		case 1:
			return mrs.Integer(mrs.Uint, rapid.Uint64().Draw(t, "bits"))
		case 2:
			return mrs.Value{Kind: mrs.Text, Text: rapid.String().Draw(t, "text")}
		}
		return mrs.Value{Kind: mrs.Group, Parts: values(depth-1).Draw(t, "parts")}
	}), 0, 3)
}

func TestAnOutcomeSurvivesThePipe(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		sent := mrs.Outcome{Results: values(2).Draw(t, "results"), Failure: mrs.Refused, Message: rapid.String().Draw(t, "message")}
		var pipe bytes.Buffer
		var m Message
		m.PutOutcome(sent)
		if err := m.Send(bufio.NewWriter(&pipe)); err != nil {
			t.Fatal(err)
		}
		m, err := Receive(bufio.NewReader(&pipe))
		if got := m.TakeOutcome(); err != nil || !mrs.Same(got.Results, sent.Results) || got.Failure != sent.Failure || got.Message != sent.Message {
			t.Fatalf("sent %+v, got %+v, %v", sent, got, err)
		}
	})
}
