package worker

import (
	"reflect"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/metamorph-go/metamorph/internal/law"
)

func weightedPeak(xs, weights []float64) (peak, total float64) {
	for i, x := range xs {
		if weights != nil {
			x *= weights[i]
		}
		peak, total = max(peak, x), total+x
	}
	return peak, total
}

func newServer() *server {
	return &server{table: []interface{}{weightedPeak}, subjects: map[string]*law.Subject{}}
}

func TestAScreeningGivesTheVerdictOfALocalCheck(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		subject := &law.Subject{
			Func:    weightedPeak,
			Params:  []law.Param{{Name: "xs", Rows: law.N}, {Name: "weights", Role: law.Weights, Rows: law.N, Range: law.Positive, Optional: true}},
			Lengths: []int{17},
			Seed:    rapid.Uint64().Draw(t, "seed"),
		}
		l := law.Law{Relation: rapid.SampledFrom(law.Catalogue()).Draw(t, "relation"), Partial: rapid.Bool().Draw(t, "partial")}
		if l.Relation.Partner != law.NoPartner {
			l.Partners = slices.Repeat([]*law.Subject{subject}, rapid.IntRange(1, 2).Draw(t, "partners"))
		}
		for range 2 { // the second time with the forms that the first found
			var request, reply Message
			request.PutInt(int(Screened))
			request.PutScreening(Screening{Subject: subject, Law: l, Effort: law.Effort{Rounds: 2}, Bindings: make([]Binding, 1+len(l.Partners))})
			newServer().answer(&request, &reply)
			got, want := reply.TakeVerdict(l), subject.CheckRounds(l, 2)
			if got.Status != want.Status || got.Law.String() != want.Law.String() || got.Vacuous != want.Vacuous || got.Agreement != want.Agreement {
				t.Fatalf("screened: %+v\nchecked:  %+v", got, want)
			}
			l = want.Law
		}
	})
}

// A field added to a subject or a parameter fails this test until it is put on the wire.
func TestAllOfASubjectSurvivesThePipe(t *testing.T) {
	one := []law.Value{law.Scalar(law.Int, 1)}
	sent := law.Subject{
		Params: []law.Param{{
			Name: "a", Role: law.Option, Kind: law.Int, Rows: law.N, Cols: law.M + 1, Range: law.Fraction,
			Structure: law.Upper, Choices: one, AtLeast: []string{"b"}, Window: true, Optional: true, Written: true,
		}},
		Shortest: 5, Lengths: []int{9}, Landmarks: []float64{0.5}, Examples: [][]law.Value{one}, Seed: 1 << 63,
	}
	local := []string{"Func", "Call", "Readers", "Build"} // the binding stands for these
	for _, v := range []reflect.Value{reflect.ValueOf(sent), reflect.ValueOf(sent.Params[0])} {
		for field, value := range v.Fields() {
			if field.IsExported() && value.IsZero() && field.Name != "Name" && !slices.Contains(local, field.Name) {
				t.Errorf("%v.%s is not tested", v.Type(), field.Name)
			}
		}
	}
	var m Message
	m.putSubject(&sent, Binding{})
	got := *newServer().takeSubject(&m)
	if got.Call = nil; !reflect.DeepEqual(got, sent) {
		t.Errorf("sent %+v\ngot  %+v", sent, got)
	}
}
