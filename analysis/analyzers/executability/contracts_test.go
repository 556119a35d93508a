package executability_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"umlls/analysis/analyzers/executability"
	"umlls/analysis/engine/eval"
	"umlls/lang/core/model"
	"umlls/lang/core/state"
	"umlls/lang/core/value"
	"umlls/lang/source"
)

// A pair is a state of two pegs, as digits: the height of each, and then whether each is tied to each.
type pair [6]int

// clause is a postcondition with the digits that it names, given which peg is the receiver and which the other.
type clause struct {
	text  string
	names func(self, other int, after pair) []int
}

func tiesOf(peg int) []int { return []int{2 + 2*peg, 3 + 2*peg} }

func ownHeight(self, _ int, _ pair) []int       { return []int{self} }
func bothHeights(self, other int, _ pair) []int { return []int{self, other} }
func ownTies(self, _ int, _ pair) []int         { return tiesOf(self) }

func tiedHeights(self, _ int, after pair) []int {
	named := tiesOf(self)
	for peg, tie := range tiesOf(self) {
		if after[tie] == 1 {
			named = append(named, peg)
		}
	}
	return named
}

var clauses = []clause{
	{"h = h@pre + n", ownHeight}, {"h = h@pre - n", ownHeight}, {"h > h@pre", ownHeight}, {"h <= h@pre", ownHeight},
	{"h <> n", ownHeight}, {"h + n = 2", ownHeight}, {"h = other.h@pre", ownHeight}, {"n > 0 implies h = n", ownHeight},
	{"h = other.h", bothHeights}, {"h + other.h = h@pre + other.h@pre + 1", bothHeights}, {"h < other.h", bothHeights},
	{"ties->includes(other)", ownTies}, {"ties = ties@pre->excluding(other)", ownTies}, {"ties->size() = n", ownTies},
	{"ties->isEmpty()", ownTies}, {"ties = other.ties@pre", ownTies}, {"ties = ties@pre->including(self)", ownTies},
	{"ties->forAll(p | p.h = n)", tiedHeights}, {"ties->exists(p | p.h > n)", tiedHeights},
}

func oneOf[T any](random *rand.Rand, options ...T) T { return options[random.IntN(len(options))] }

func pegModel(random *rand.Rand, operations string) string {
	return fmt.Sprintf(`model M
class Peg attributes h : Integer operations
%s end
association Tie between Peg[%s] role tiedBy Peg[%s] role ties end
constraints context Peg inv short: h >= 0 and h <= 2
context Peg inv rule: %s
`, operations, oneOf(random, "*", "*", "0..1"), oneOf(random, "*", "*", "0..2", "1..*"),
		oneOf(random, "true", "true", "ties->excludes(self)", "ties->forAll(p | p.h >= h)", "ties->size() <= h", "Peg.allInstances()->isUnique(h)"))
}

func (p pair) state(m *model.Model, like *state.State) *state.State {
	s := like.Clone()
	pegs := s.Objects()
	for i, peg := range pegs {
		s.Set(peg, peg.Class.Attribute("h"), value.Int(p[i]), source.Span{})
		for j, tie := range tiesOf(i) {
			if p[tie] == 1 {
				s.Insert(&state.Link{Association: m.Associations[0], Objects: []*value.Object{peg, pegs[j]}})
			}
		}
	}
	return s
}

// validPairs gives every valid state with two pegs.
func validPairs(t *testing.T, m *model.Model) map[pair]*state.State {
	bare := state.New()
	bare.Create(m.Classes[0], "a", source.Span{})
	bare.Create(m.Classes[0], "b", source.Span{})
	valid := map[pair]*state.State{}
	for i := range 9 * 16 {
		p := pair{i / 16 % 3, i / 48, i & 1, i >> 1 & 1, i >> 2 & 1, i >> 3 & 1}
		if s := p.state(m, bare); len(faults(t, m, s)) == 0 {
			valid[p] = s
		}
	}
	return valid
}

// countCalls counts the calls among two pegs that have a valid outcome, and those that have none.
func countCalls(t *testing.T, op *model.Operation, post []clause, valid map[pair]*state.State) (good, bad int) {
	for from, before := range valid {
		for choice := range 6 {
			other := choice % 2
			inputs := []value.Value{before.Objects()[0], value.Int(choice / 2), before.Objects()[other]}
			if !holds(eval.New(t.Context(), before), op.Pre[0].Code, inputs...) {
				continue
			}
			bad++
			for to, after := range valid {
				rest := to
				for _, c := range post {
					for _, digit := range c.names(0, other, to) {
						rest[digit] = from[digit]
					}
				}
				if rest != from {
					continue
				}
				e := eval.New(t.Context(), after)
				e.Before = func() *state.State { return before }
				if !slices.ContainsFunc(op.Post, func(c *model.Condition) bool { return !holds(e, c.Code, inputs...) }) {
					good++
					bad--
					break
				}
			}
		}
	}
	return good, bad
}

// TestContractsAgreeWithEveryOutcome tries all outcomes of all calls among two objects. The frames are written out here.
func TestContractsAgreeWithEveryOutcome(t *testing.T) {
	seen := map[executability.Verdict]int{}
	for seed := *firstSeed; seed < *firstSeed+6**seeds; seed++ {
		random := rand.New(rand.NewPCG(uint64(seed), 11))
		// With exactly two pegs, the states that are tried are all there are.
		text := "op(n : Integer, other : Peg) pre: n >= 0 and n <= 2 and other.isDefined() and Peg.allInstances()->size() = 2 and " +
			oneOf(random, "true", "other <> self", "h + n <= 2", "h > 0", "ties->isEmpty()") + "\n"
		var post []clause
		for range 1 + random.IntN(2) {
			post = append(post, oneOf(random, clauses...))
			text += "post: " + post[len(post)-1].text + "\n"
		}
		text = pegModel(random, text)
		m := load(t, text, "")
		result := executability.Check(t.Context(), m, operation(t, m, "op"), nil)
		good, bad := countCalls(t, operation(t, m, "op"), post, validPairs(t, m))
		seen[result.Verdict]++
		fits := map[executability.Verdict]bool{
			executability.Strong: good > 0 && bad == 0, executability.Weak: good > 0 && bad > 0, executability.NonExecutable: good == 0,
			executability.NoFaultWithinBounds: bad == 0, executability.NoGoodRunWithinBounds: good == 0,
			executability.Unknown: bad > 0 || len(result.Findings) == 0,
		}
		if !fits[result.Verdict] {
			t.Errorf("seed %d is %s, but %d calls have a valid outcome and %d have none\n%s", seed, result.Verdict, good, bad, text)
		} else if !result.Verdict.Proved() {
			t.Logf("seed %d is %s %s\n%s", seed, result.Verdict, result.Reason, strings.Join(strings.Split(text, "\n")[2:], " "))
		}
	}
	t.Log(seen)
	if seen[executability.Strong] == 0 || seen[executability.Weak] == 0 || seen[executability.NonExecutable] == 0 {
		t.Errorf("the models do not give every verdict: %v", seen)
	}
}
