package consistency

import (
	"slices"
	"testing"

	"umlls/analysis/engine/constraint"
	"umlls/analysis/engine/encode"
	"umlls/solver/smt"
)

const rewordedModel = `model Port
class Ship attributes flag : Integer end
class Crate attributes tons : Integer  rate : Integer  wet : Boolean end
association Holds between Ship[0..1] role ship Crate[*] role crates end
association Tows between Ship[0..1] role tug Ship[*] role towed end
constraints
`

// rewordings holds families of rules that are nearly alike. Those of one inner list say the same.
var rewordings = [][][]string{
	{
		{
			"Ship inv: Ship.allInstances()->isUnique(flag)", "Ship inv: Ship.allInstances()->one(s | s.flag = self.flag)",
			"Ship inv: Ship.allInstances().flag->count(flag) = 1", "Ship inv: Ship.allInstances()->forAll(a, b | a.flag = b.flag implies a = b)",
			"Ship inv: Ship.allInstances().flag->asSet()->size() = Ship.allInstances()->size()",
		},
		{"Ship inv: Ship.allInstances()->select(s | s.flag = self.flag)->size() <= 2"},
		{"Ship inv: towed.flag->asSet()->size() = Ship.allInstances()->size()"},
	},
	{
		{
			"Ship inv: crates->select(wet)->size() <= 2", "Ship inv: crates->reject(wet <> true)->size() < 3",
			"Ship inv: Crate.allInstances()->select(c | c.wet and self = c.ship)->size() <= 2", "Ship inv: crates.wet->count(true) <= 2",
		},
		{"Ship inv: crates->reject(not wet)->size() <= 2"},
		{"Ship inv: crates->select(wet)->size() <= 3"},
		{"Ship inv: let t = tug in Crate.allInstances()->select(c | c.wet and c.ship = t)->size() <= 2"},
	},
	{
		{"Ship inv: crates->select(tons > 0).rate->sum() <= flag", "Ship inv: crates->select(1 <= tons)->collect(rate + 0)->sum() <= flag"},
		{"Ship inv: crates->select(tons >= 0).rate->sum() <= flag"},
		{"Ship inv: crates->select(tons > 0)->collect(rate + tons - tons + 1)->sum() <= flag"},
		{"Ship inv: crates->select(tons > self.flag).rate->sum() <= flag", "Ship inv: crates->select(self.flag < tons).rate->sum() <= flag"},
		{"Ship inv: towed.crates->select(tons > 0).rate->sum() <= flag"},
	},
	{
		{"Ship inv: tug.crates.tons->excludes(3)", "Ship inv: tug <> null and tug.crates->forAll(tons <> 3)"},
		{"Ship inv: not tug.crates.tons->includes(3)", "Ship inv: tug.crates.tons->count(3) = 0"},
		{"Ship inv: tug.crates.tons->forAll(t | t < 3 or t > 3)"},
		{"Ship inv: towed.crates->forAll(tons <> 3)", "Crate inv: ship.tug <> null implies tons <> 3"},
	},
	{
		{"Ship inv: crates->select(wet and tons > 3)->size() <= flag", "Ship inv: crates->select(tons > 3)->select(wet)->size() <= flag"},
		{"Ship inv: crates->select(wet or tons > 3)->size() <= flag"},
		{"Ship inv: tug.crates->select(wet) = tug.crates", "Ship inv: tug = null or tug.crates->forAll(wet)"},
		{"Ship inv: tug.crates->forAll(wet)"},
	},
	{
		{"Ship inv: tug <> self", "Ship inv: towed->excludes(self)"},
		{"Ship inv: tug.tug <> self"},
		{"Ship inv: tug.tug.tug <> self"},
		{"Ship inv: towed->closure(towed)->excludes(self)"},
	},
}

// A search ends at a small counterexample before any proof is tried, so only a test that asks for the proof can see a false one.
func TestARuleIsProvedFromItsRewordingsAndNotAgainstACounterexample(t *testing.T) {
	refuted := 0
	for _, family := range rewordings {
		for _, alike := range family {
			for _, given := range alike {
				for _, wanted := range slices.Concat(family...) {
					proved, broken := follows(t, given, wanted, !slices.Contains(alike, wanted))
					if proved && broken || !proved && given != wanted && slices.Contains(alike, wanted) {
						t.Errorf("given %s\nwanted %s\nproved: %v, broken: %v", given, wanted, proved, broken)
					}
					if broken {
						refuted++
					}
				}
			}
		}
	}
	if refuted < 50 {
		t.Errorf("only %d pairs have a counterexample", refuted)
	}
}

// follows tries to prove one rule from another and, if asked, to break it with four objects of each class.
func follows(t *testing.T, given, wanted string, search bool) (proved, broken bool) {
	m := load(t, rewordedModel+"context "+given+"\ncontext "+wanted)
	rule := constraint.Constraint{Invariant: m.Invariants[1]}
	list := slices.DeleteFunc(constraint.Of(m), func(c constraint.Constraint) bool { return c == rule })
	g := goal{stated: &Goal{Reads: constraint.FootprintOf(rule), Rewords: true}}
	g.stated.Truth = func(e *encode.Encoder) encode.Truth { return e.Initial.Invariant(rule.Invariant).Not() }
	proved = prove(t.Context(), list, g, nil).proved
	if !search {
		return proved, false
	}
	scope, err := sizes{encode.Counts{m.Classes[0]: 4, m.Classes[1]: 4}, 2}.scope(footprintOf(list, g))
	if err != nil {
		t.Fatal(err)
	}
	q, err := newQuery(t.Context(), scope, list, []goal{g}, nil)
	if err != nil {
		t.Fatal(err)
	}
	return proved, q.check(q.exact, q.reached[g]) == smt.Sat
}
