package page

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/metamorph-go/metamorph/internal/check/rules"
)

func TestMergedHoldsBothVersions(t *testing.T) {
	version := rapid.SliceOfN(rapid.SampledFrom([]string{"a", "b", "c", "d", "e", "f", "", "-a", "+b", "@@ -1,1 +9,1 @@"}), 1, 30)
	rapid.Check(t, func(t *rapid.T) {
		before := version.Draw(t, "before")
		from := rapid.IntRange(0, len(before)).Draw(t, "from")
		after := slices.Concat(before[:from], version.Draw(t, "new"), before[rapid.IntRange(from, len(before)).Draw(t, "to"):])
		all := merged(numbered(before, 1, len(before)), numbered(after, 1, len(after)))
		without := func(m mark) (texts []string) {
			for _, one := range all {
				if one.Mark != m {
					texts = append(texts, one.Text)
				}
			}
			return texts
		}
		if !slices.Equal(without(added), before) || !slices.Equal(without(removed), after) {
			t.Fatalf("merged as %v", all)
		}
	})
}

func TestExcerptKeepsWhatIsNearAMark(t *testing.T) {
	l := numbered(make([]string, 100), 1, 100)
	if len(l.Excerpt()) != 100 || l.Telling() {
		t.Error("a long listing with no mark should be whole, and folded")
	}
	l.mark(2, unreached)
	l.mark(50, missed, "note")
	l.mark(50, unreached)
	var numbers []int
	for _, one := range l.Excerpt() {
		numbers = append(numbers, one.Number)
	}
	if want := []int{1, 2, 3, 4, 5, 0, 47, 48, 49, 50, 51, 52, 53, 0}; !slices.Equal(numbers, want) || l[49].Mark != missed {
		t.Errorf("kept lines %v with the mark %q, want %v and %q", numbers, l[49].Mark, want, missed)
	}
}

func TestAdviceIsForRules(t *testing.T) {
	for name := range advice {
		if _, err := rules.Select([]string{name}); err != nil {
			t.Error(err)
		}
	}
}

func TestPhrasesFitTheirRelations(t *testing.T) {
	for r, phrase := range phrases {
		if isSentence := strings.HasSuffix(phrase, "."); phrase != "" && isSentence == r.Ending {
			t.Errorf("%s has the phrase %q; only a relation about how a call ends has a mere condition", r.Name, phrase)
		}
	}
}
