package consistency

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"regexp"
	"testing"

	"umlls/analysis/engine/eval"
	"umlls/lang/core/state"
	"umlls/lang/core/value"
)

var valueRounds = flag.Int("rounds", 150, "how many random expressions to hold the encoder to")

// forms lists ways to write a value of each sort, in which $I, $S and so on stand for smaller ones.
var forms = map[string][]string{
	"I": {
		"($I + $I)", "($I - $I)", "($I * 3)", "($I div 2)", "($I div $I)", "$I.mod(3)", "$I.abs()", "$I.max($I)", "$I.min($I)", "(-$I)",
		"$R.floor()", "$R.round()", "$S.size()", "$S.indexOf($S)", "$Q->size()", "$Q->sum()", "$Q->first()", "$Q->last()", "$Q->at($I)",
		"$Q->count($I)", "$Q->indexOf($I)", "$Q->max()", "$T->size()", "$T->sum()", "$T->min()", "if $B then $I else $I endif",
		"$Q->iterate(e; total : Integer = 0 | total * 2 - e)", "$Q->any(e | e > 0)", "Tuple{a = $I, b = $S}.a",
	},
	"R": {"($R + $I)", "($R / 4)", "($I / 2)", "$R.abs()", "$R.max($R)", "($R * 2)"},
	"S": {
		"$S.concat($S)", "$S.substring(1, 2)", "$S.substring($I, $I)", "$S.toUpperCase()", "$S.toLowerCase()",
		"$S.at($I)", "if $B then $S else $S endif",
	},
	"Q": {
		"$Q->append($I)", "$Q->prepend($I)", "$Q->including($I)", "$Q->excluding($I)", "$Q->reverse()",
		"$Q->union($Q)", "$Q->select(e | e > 0)",
		"$Q->collect(e | e + 1)", "$Q->subSequence(1, $I)", "$Q->insertAt($I, $I)", "$Q->sortedBy(e | e)", "$T->asSequence()",
		"$Q->asOrderedSet()->asSequence()", "Sequence{$I, $I}", "$Q->asBag()->asSequence()",
	},
	"T": {
		"$Q->asSet()", "$T->union($T)", "$T->intersection($T)", "($T - $T)", "$T->symmetricDifference($T)",
		"$T->including($I)", "$T->reject(e | e = 1)", "Set{$I, $I}",
	},
	"B": {
		"($I < $I)", "($I = $I)", "($R >= $I)", "($S = $S)", "($S < $S)", "($Q = $Q)", "($T <> $T)",
		"$Q->includes($I)", "$T->includesAll($Q)",
		"$Q->isUnique(e | e)", "$Q->forAll(e | e >= 0)", "$I.isUndefined()", "($B and $B)", "($B or $B)", "($B implies $B)", "(not $B)",
	},
}

// leaves gives each sort an attribute's name and type, and some values for it.
var leaves = map[string][]string{
	"I": {"n", "Integer", "0", "1", "2", "(-3)", "7", "null"},
	"R": {"r", "Real", "0.5", "(-1.5)", "2.25", "0.0"},
	"S": {"s", "String", "''", "'a'", "'Ab'", "'abab'", "null"},
	"Q": {"q", "Sequence(Integer)", "Sequence{1}", "Sequence{2, 2}", "Sequence{3, -1}", "Sequence{1, 0, 1}"},
	"T": {"t", "Set(Integer)", "Set{0}", "Set{2, 1}", "Set{-1, 4, 2}"},
	"B": {"b", "Boolean", "true", "false", "null"},
}

const sorts = "IRSQTB"

var hole = regexp.MustCompile(`\$[A-Z]`)

func (a *author) expression(sort string, depth int) string {
	if depth == 0 || a.IntN(6) == 0 {
		if literal := pick(a, leaves[sort][2:]...); a.IntN(4) == 0 && literal != "null" {
			return literal
		}
		return leaves[sort][0]
	}
	return hole.ReplaceAllStringFunc(pick(a, forms[sort]...), func(inner string) string { return a.expression(inner[1:], depth-1) })
}

// Invariants pin each attribute to one value, so a further rule can be met exactly if the evaluator finds it true.
func TestTheEncoderAgreesWithTheEvaluatorOnValues(t *testing.T) {
	a := &author{Rand: rand.New(rand.NewPCG(11, 12))}
	decided := map[Verdict]int{}
	for range *valueRounds {
		attributes, pins, bindings := "", "", ""
		for _, sort := range sorts {
			leaf := leaves[string(sort)]
			chosen := pick(a, leaf[2:]...)
			attributes += fmt.Sprintf("%s : %s ", leaf[0], leaf[1])
			pins += fmt.Sprintf("inv %[1]sIs: %[1]s = %[2]s\n", leaf[0], chosen)
			bindings += fmt.Sprintf("let %s : %s = %s in ", leaf[0], leaf[1], chosen)
		}
		head := "model Values class A attributes " + attributes + "end constraints context A\n"
		sort := string(sorts[a.IntN(len(sorts))])
		rule := fmt.Sprintf("%s %s %s", a.expression(sort, 2), pick(a, "=", "<>"), a.expression(sort, 1))
		constant := load(t, head+"inv rule: "+bindings+rule)
		world := state.New()
		self := world.Create(constant.Classes[0], "a", constant.Classes[0].At)
		holds := false
		e := eval.New(t.Context(), world)
		if err := e.Try(func() { holds = e.Run(constant.Invariants[0].Code, self) == value.True }); err != nil {
			t.Fatal(err)
		}
		text := head + pins + "inv rule: " + rule
		verdict := Check(t.Context(), load(t, text), nil).Verdict
		decided[verdict]++
		if verdict != Unknown && holds != (verdict == Consistent) {
			t.Errorf("the evaluator finds the rule %v, but the model is %s:\n%s", holds, verdict, text)
		}
	}
	if decided[Consistent] < *valueRounds/4 || decided[Inconsistent] < *valueRounds/8 {
		t.Errorf("too few verdicts: %v", decided)
	}
	t.Log(decided)
}
