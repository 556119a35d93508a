package consistency

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"umlls/lang/core/model"
	"umlls/lang/core/value"
)

var stringForms = map[string][]string{
	"S": {
		"$S.concat($S)", "$S.concat($S)", "$S.substring($I, $I)", "$S.substring(2, 3)", "$S.toUpperCase()", "$S.toLowerCase()",
		"$S.trim()", "$I.toString()", "$I.toString()", "$B.toString()", "if $B then $S else $S endif",
	},
	"I": {"$S.size()", "$S.size()", "$S.toInteger()", "$S.indexOf($S)", "($I + $I)", "(-$I)"},
	"B": {
		"($S = $S)", "($S < $S)", "($S >= $S)", "$S.startsWith($S)", "$S.endsWith($S)", "$S.equalsIgnoreCase($S)",
		"$S.matches($P)", "$S.matches($P)", "$S.toInteger().oclIsInvalid()",
	},
}

// Some of these are longer than any spelling, and differ only past it.
var (
	longWord = strings.Repeat("ab", 13)
	words    = []string{
		"", "a", "Ab", " a ", "é", "12", "-7", "+3", "007", "-", "1a", "true", longWord, longWord + "a", longWord + "b ",
		"a" + longWord, "1" + strings.Repeat("0", 26),
	}
	numerals = []string{"0", "1", "2", "9", "10", "12", "26", "27", "(-7)", "(-10)", "1" + strings.Repeat("0", 26)}
)

func (a *author) pattern(depth int) string {
	if depth == 0 {
		return pick(a, "a", "b", "ab", "1", ".", "[0-9]", "[a-z]", "[^a]", `\\d`, `\\s`, "-", "(?i:B)", "^", "$", "")
	}
	if a.IntN(2) == 0 {
		return "(" + a.pattern(depth-1) + ")" + pick(a, "*", "+", "?", "{2}", "{0,3}", "{2,}")
	}
	return a.pattern(depth-1) + pick(a, "", "", "|") + a.pattern(a.IntN(depth))
}

func (a *author) onStrings(sort string, depth int) string {
	switch {
	case sort == "P":
		return "'" + a.pattern(1+a.IntN(3)) + "'"
	case sort == "B" && depth == 0:
		return "(m < n)"
	case depth == 0 || sort != "B" && a.IntN(4) == 0:
		return pick(a, map[string][]string{"S": {"s", "s", "t", "t", "'a'", "''"}, "I": {"m", "n", "1"}}[sort]...)
	}
	return hole.ReplaceAllStringFunc(pick(a, stringForms[sort]...), func(inner string) string { return a.onStrings(inner[1:], depth-1) })
}

// agreesWhenPinned checks a rule on pinned attributes, which can be met exactly if the evaluator finds it true.
func agreesWhenPinned(t *testing.T, rule string, pinned ...any) Verdict {
	t.Helper()
	bindings := fmt.Sprintf("let s = '%s' in let t = '%s' in let m = %s in let n = %s in ", pinned...)
	holds := evaluated(t, model.OCL, bindings+rule) == value.True
	invariants := fmt.Sprintf("inv pins: s = '%s' and t = '%s' and m = %s and n = %s", pinned...) + " inv rule: " + rule
	m := withRules(t, model.OCL, invariants)
	// A check tries no proof once it has a witness, which would hide a wrong law.
	both := constraints{{Invariant: m.Invariants[0]}, {Invariant: m.Invariants[1]}}
	if holds && prove(t.Context(), both, goal{class: m.Classes[0]}, nil).proved {
		t.Errorf("the evaluator finds the rule true, but a proof refutes it:\n%s", invariants)
	}
	verdict := Check(t.Context(), m, nil).Verdict
	if holds && verdict == Inconsistent || !holds && verdict == Consistent {
		t.Errorf("the evaluator finds the rule %v, but the model is %s:\n%s", holds, verdict, invariants)
	}
	return verdict
}

func TestTheEncoderAgreesWithTheEvaluatorOnStrings(t *testing.T) {
	a := &author{Rand: rand.New(rand.NewPCG(15, 16))}
	decided := map[Verdict]int{}
	for range *valueRounds {
		sort := pick(a, "S", "I", "B")
		rule := fmt.Sprintf("%s %s %s", a.onStrings(sort, 2), pick(a, "=", "<>"), a.onStrings(sort, 1))
		pinned := []any{pick(a, words...), pick(a, words...), pick(a, numerals...), pick(a, numerals...)}
		decided[agreesWhenPinned(t, rule, pinned...)]++
	}
	if decided[Consistent] < *valueRounds/5 || decided[Inconsistent] < *valueRounds/5 {
		t.Errorf("too few verdicts: %v", decided)
	}
	t.Log(decided)
}

func TestTheEncoderAgreesWithTheEvaluatorOnPatterns(t *testing.T) {
	a := &author{Rand: rand.New(rand.NewPCG(17, 18))}
	decided := map[Verdict]int{}
	for range *valueRounds {
		rule := fmt.Sprintf("%ss.matches(%s)", pick(a, "", "not "), a.onStrings("P", 0))
		decided[agreesWhenPinned(t, rule, pick(a, words...), "", "0", "0")]++
	}
	if decided[Consistent] < *valueRounds/4 || decided[Inconsistent] < *valueRounds/4 {
		t.Errorf("too few verdicts: %v", decided)
	}
	t.Log(decided)
}

func TestEverydayRulesOnStringsAreDecided(t *testing.T) {
	for rule, want := range map[string]Verdict{
		`s.matches('[A-Z]{2}[0-9]{2}[A-Z0-9]{11,30}')`:                         Consistent,
		`s.matches('[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}')`:               Consistent,
		`s.matches('\\w+@\\w+\\.(com|org)') and s.size() > 12`:                 Consistent,
		`s.matches('[0-9]{5}') and s.size() > 5`:                               Inconsistent,
		`s.matches('[0-9]+') and s.matches('[a-z].*')`:                         Inconsistent,
		`s.matches('.{100,}') and s.size() < 100`:                              Inconsistent,
		`s.matches('[0-9]{3}') and s.toInteger() > 999`:                        Inconsistent,
		`s.matches('[a-z]+') and t = s and not t.matches('[a-z]+')`:            Inconsistent,
		`s.size() = 5 and s.toInteger() >= 10000`:                              Consistent,
		`s = 'No. '.concat(n.toString()) and n > 123456`:                       Consistent,
		`m <> n and 'No. '.concat(m.toString()) = 'No. '.concat(n.toString())`: Inconsistent,
		`n >= 1000 and n.toString().size() < 4`:                                Inconsistent,
		`s = t.concat('!') and t.size() = 200`:                                 Consistent,
		`s = t.concat(t) and s.size() = 201`:                                   Inconsistent,
		`s.size() > 90 and s.substring(50, 80).size() <> 31`:                   Inconsistent,
		`s.toUpperCase().size() > s.size()`:                                    Inconsistent,
		`s.trim().size() > s.size()`:                                           Inconsistent,
		`s < t and t < s.concat('')`:                                           Inconsistent,
	} {
		t.Run(rule, func(t *testing.T) {
			if got := Check(t.Context(), withRules(t, model.OCL, "inv rule: "+rule), nil); got.Verdict != want {
				t.Errorf("the model is %s (%v), not %s", got.Verdict, got.Reason, want)
			}
		})
	}
}
