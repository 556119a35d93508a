package analysis_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"umlls/analysis"
	"umlls/analysis/check"
)

// Each generated module has the rules A2X and B2Y. Every choice in it is there twice: as ATL, and as Go
// that the test runs on all small source models.

const atlSource = `model Source
class A attributes n : Integer end
class B attributes n : Integer end
association Has between A[0..1] role a B[*] role bs end
association Picks between A[*] role pickers B[0..1] role pick end
constraints
context A inv bit: n = 0 or n = 1
context B inv bit: n = 0 or n = 1
`

// sourceObject is an A, with its Bs and the one that it picks, or a B with the other ends of those links.
type sourceObject struct {
	n         int
	has, pick []*sourceObject
}

type atlChoice[T any] struct {
	text string
	of   func(*sourceObject) T
}

type atlRule struct {
	filter atlChoice[bool]
	// partners is the binding of the one association of the target.
	partners atlChoice[[]*sourceObject]
	// multiplicity is that of the end which the rule binds.
	multiplicity string
}

func randomATLRule(random *rand.Rand, has, pick string) atlRule {
	positive := func(o *sourceObject) bool { return o.n > 0 }
	return atlRule{
		filter: oneOf(random,
			atlChoice[bool]{"true", func(*sourceObject) bool { return true }},
			atlChoice[bool]{"true", func(*sourceObject) bool { return true }},
			atlChoice[bool]{"s.n > 0", positive},
			atlChoice[bool]{has + "->notEmpty()", func(o *sourceObject) bool { return len(o.has) > 0 }},
			atlChoice[bool]{has + "->exists(o | o.n > 0)", func(o *sourceObject) bool { return slices.ContainsFunc(o.has, positive) }},
			atlChoice[bool]{pick + "->notEmpty()", func(o *sourceObject) bool { return len(o.pick) > 0 }},
		),
		partners: oneOf(random,
			atlChoice[[]*sourceObject]{"", func(*sourceObject) []*sourceObject { return nil }},
			atlChoice[[]*sourceObject]{has, func(o *sourceObject) []*sourceObject { return o.has }},
			atlChoice[[]*sourceObject]{pick, func(o *sourceObject) []*sourceObject { return o.pick }},
			atlChoice[[]*sourceObject]{has + "->select(o | o.n > 0)", func(o *sourceObject) []*sourceObject {
				return slices.DeleteFunc(slices.Clone(o.has), func(other *sourceObject) bool { return !positive(other) })
			}},
		),
		multiplicity: oneOf(random, "*", "1..*"),
	}
}

func (r atlRule) text(name, from, to, end string) string {
	binding := ""
	if r.partners.text != "" {
		binding = end + " <- " + r.partners.text
	}
	return fmt.Sprintf("rule %s { from s : Source!%s (%s) to t : Target!%s (%s) }\n", name, from, r.filter.text, to, binding)
}

// eachSourceModel gives the As and the Bs of every model with up to two of each.
func eachSourceModel(visit func(objects [2][]*sourceObject)) {
	for code := range 3 * 3 * 16 * 81 {
		digit := func(base int) int { d := code % base; code /= base; return d }
		var objects [2][]*sourceObject
		for side := range objects {
			for range digit(3) {
				objects[side] = append(objects[side], &sourceObject{n: digit(2)})
			}
		}
		for _, b := range objects[1] {
			if i := digit(3); i < len(objects[0]) {
				b.has, objects[0][i].has = objects[0][i:i+1], append(objects[0][i].has, b)
			}
		}
		for _, a := range objects[0] {
			if i := digit(3); i < len(objects[1]) {
				a.pick, objects[1][i].pick = objects[1][i:i+1], append(objects[1][i].pick, a)
			}
		}
		if code == 0 {
			visit(objects)
		}
	}
}

// transform runs both rules, in either order, and tells of each run whether what it made is valid.
func transform(rules [2]atlRule, objects [2][]*sourceObject, first int, tell func(side int, valid bool)) {
	links, unresolved := map[*sourceObject][]*sourceObject{}, map[*sourceObject]bool{}
	link := func(from, to *sourceObject, side int) {
		if !strings.HasSuffix(rules[side].multiplicity, "*") {
			for _, old := range links[from] {
				links[old] = slices.DeleteFunc(links[old], func(o *sourceObject) bool { return o == from })
			}
			links[from] = nil
		}
		links[from] = append(links[from], to)
	}
	for _, side := range []int{first, 1 - first} {
		for _, o := range objects[side] {
			for _, partner := range rules[side].partners.of(o) {
				if !rules[side].filter.of(o) || slices.Contains(links[o], partner) {
					continue
				} else if !rules[1-side].filter.of(partner) {
					unresolved[o] = true
					continue
				}
				link(o, partner, side)
				link(partner, o, 1-side)
			}
		}
	}
	for side, rule := range rules {
		for _, o := range objects[side] {
			if rule.filter.of(o) {
				tell(side, !unresolved[o] && (len(links[o]) > 0 || rule.multiplicity[0] != '1'))
			}
		}
	}
}

func TestATLVerdictsAgreeWithRunningTheRules(t *testing.T) {
	seen := map[string]int{}
	for seed := range uint64(100) {
		random := rand.New(rand.NewPCG(seed, 6))
		rules := [2]atlRule{randomATLRule(random, "s.bs", "s.pick.asSet()"), randomATLRule(random, "s.a.asSet()", "s.pickers")}
		for i, several := range []string{"s.bs", "s.pickers"} {
			if !strings.HasPrefix(rules[i].partners.text, several) && !strings.Contains(rules[i].partners.text, "select") && random.IntN(2) == 0 {
				rules[i].multiplicity, rules[i].partners.text = oneOf(random, "0..1", "1"), strings.TrimSuffix(rules[i].partners.text, ".asSet()")
			}
		}
		target := fmt.Sprintf("model Target\nclass X end\nclass Y end\nassociation R between X[%s] role xs Y[%s] role ys end\n",
			rules[1].multiplicity, rules[0].multiplicity)
		module := "module M;\ncreate OUT : Target from IN : Source;\n" +
			rules[0].text("A2X", "A", "X", "ys") + rules[1].text("B2Y", "B", "Y", "xs")
		snapshot, err := emptyWorkspace().Check(t.Context(), analysis.Request{
			Overlay: map[string]string{"Source.use": atlSource, "Target.use": target, "m.atl": module},
		})
		if err == nil {
			snapshot, err = snapshot.Solve(t.Context(), check.Options{})
		}
		if err != nil {
			t.Fatal(err)
		}
		var good, bad [2]bool
		eachSourceModel(func(objects [2][]*sourceObject) {
			for first := range 2 {
				transform(rules, objects, first, func(side int, valid bool) { good[side], bad[side] = good[side] || valid, bad[side] || !valid })
			}
		})
		for _, v := range snapshot.Verdicts() {
			if side := slices.Index([]string{"A2X", "B2Y"}, v.Subject); side >= 0 {
				seen[v.Verdict]++
				agrees := map[string]bool{
					"strong": good[side] && !bad[side], "no-fault-within-bounds": !bad[side], "weak": good[side] && bad[side],
					"non-executable": !good[side], "no-good-run-within-bounds": !good[side], "unknown": true,
				}
				if !agrees[v.Verdict] {
					t.Errorf("seed %d: %s is called %s, but has good runs: %t, bad runs: %t\n%s%s",
						seed, v.Subject, v.Verdict, good[side], bad[side], target, module)
				}
			}
		}
	}
	if seen["strong"] < 30 || seen["weak"] < 30 || seen["non-executable"] < 3 || seen["unknown"] > 15 {
		t.Errorf("the modules do not cover the verdicts: %v", seen)
	}
	t.Log(seen)
}

// treeCopy is a module with one rule for each class of a tree, and its two metamodels. Each rule needs the solver.
func treeCopy(rules int) map[string]string {
	var metamodel, module strings.Builder
	for i := range rules {
		fmt.Fprintf(&metamodel, "class K%d attributes n : Integer constraints inv counted: n >= 0 end\n", i)
		up := ""
		if i > 0 {
			fmt.Fprintf(&metamodel, "association Under%d between K%d[1] role up K%[1]d[*] role down%[1]d end\n", i, (i-1)/2)
			up = ", up <- s.up"
		}
		fmt.Fprintf(&module, "rule Copy%d { from s : Source!K%[1]d to t : Target!K%[1]d (n <- s.n%s) }\n", i, up)
	}
	return map[string]string{
		"Source.use": "model Source\n" + metamodel.String(),
		"Target.use": "model Target\n" + metamodel.String(),
		"m.atl":      "module M;\ncreate OUT : Target from IN : Source;\n" + module.String(),
	}
}

// A rule takes about a thousandth of the time-out, so only a limit that the rules share can run out.
func TestEachATLRuleHasItsOwnTimeOut(t *testing.T) {
	const rules = 1000
	snapshot, err := emptyWorkspace().Check(t.Context(), analysis.Request{Overlay: treeCopy(rules)})
	if err == nil {
		snapshot, err = snapshot.Solve(t.Context(), check.Options{Timeout: 3 * time.Second})
	}
	if err != nil {
		t.Fatal(err)
	}
	proved := 0
	for _, v := range snapshot.Verdicts() {
		if v.Verdict == "strong" {
			proved++
		}
	}
	if proved != rules {
		t.Errorf("%d of %d rules are proved", proved, rules)
	}
}
