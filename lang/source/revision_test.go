package source

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func randomText(random *rand.Rand, parts int) string {
	var text strings.Builder
	for range random.IntN(parts) {
		text.WriteString([]string{"\n", "\n", "\r\n", "\r", "a", "b"}[random.IntN(6)])
	}
	return text.String()
}

func TestAnEditedFileHasTheLinesAndDifferencesOfAFreshOne(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 20_000 {
		first := NewFile("f", randomText(random, 40))
		edited := first
		for range 3 {
			start := random.IntN(len(edited.Text) + 1)
			edited = edited.Edited(edited.Span(start, min(start+random.IntN(4), len(edited.Text))), randomText(random, 4))
		}
		if want := NewFile("f", edited.Text).lines(); !slices.Equal(edited.lines(), want) {
			t.Fatalf("the lines of %q start at %v, not %v", edited.Text, want, edited.lines())
		}
		start := random.IntN(len(first.Text) + 1)
		rebuilt, done := "", 0
		for _, hunk := range Compare(first, edited).Covering(first.Span(start, min(start+3, len(first.Text)))).Hunks {
			rebuilt, done = rebuilt+first.Text[done:hunk.Old.Start]+hunk.New.Text(), hunk.Old.End
		}
		rebuilt += first.Text[done:]
		if rebuilt != edited.Text {
			t.Fatalf("the hunks turn %q into %q, not %q", first.Text, rebuilt, edited.Text)
		}
	}
}
