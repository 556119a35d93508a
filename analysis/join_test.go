package analysis_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"umlls/analysis"
	"umlls/analysis/engine/eval"
)

const crowdModel = `model Crowd
class Team
end
class Fan
attributes
  seat : Integer
  row : Real
  name : String
end
association Cheers between
  Team[0..1] role team
  Fan[*] role fans
end
`

func randomPairRule(random *rand.Rand) string {
	key := func(of string) string {
		return of + oneOf(random, ".seat", ".seat", ".row", ".name", ".team", "", ".team.fans", ".seat.div(2)")
	}
	var test func(a, b string, depth int) string
	test = func(a, b string, depth int) string {
		if depth == 0 || random.IntN(3) == 0 {
			left := key(a)
			return left + oneOf(random, " = ", " <> ") + oneOf(random, b+left[len(a):], b+left[len(a):], key(b))
		}
		return oneOf(random, "", "not ") + "(" + test(a, b, depth-1) + oneOf(random, " and ", " or ", " implies ") + test(b, a, depth-1) + ")"
	}
	all := oneOf(random, "Fan.allInstances()", "self.team.fans",
		"Fan.allInstances()->excluding(self)", "Fan.allInstances()->reject(r | r = self)")
	return oneOf(random,
		"context Fan inv r: "+all+oneOf(random, "->forAll", "->exists", "->one")+"(o | "+test("o", "self", 2)+")",
		"context Fan inv r: not "+all+"->exists(o | "+test("o", "self", 2)+")",
		"context Fan inv r: "+all+"->select(o | "+test("self", "o", 2)+")->size() < 2",
		"context Fan inv r: "+all+"->isUnique(o | "+key("o")+")",
		"context Team inv r: self.fans"+oneOf(random, "->forAll", "->exists")+"(a, b | "+test("a", "b", 2)+")",
		"context a, b : Fan inv r: "+test("a", "b", 2),
	)
}

func TestTablesOfKeysAgreeWithTryingEveryPair(t *testing.T) {
	defer func(usual int) { eval.ManyMembers = usual }(eval.ManyMembers)
	random, violated := rand.New(rand.NewPCG(3, 4)), 0
	for range 600 {
		script := "!create t0, t1 : Team\n"
		for i := range 6 {
			script += fmt.Sprintf("!create f%d : Fan\n", i) + oneOf(random, "", fmt.Sprintf("!insert (t%d, f%d) into Cheers\n", random.IntN(2), i))
			for _, set := range []string{"seat := " + oneOf(random, "1", "2", "3"),
				"row := " + oneOf(random, "1", "1.0", "1.000000001", "2.5"), "name := " + oneOf(random, "'a'", "'b'")} {
				script += oneOf(random, "", fmt.Sprintf("!f%d.%s\n", i, set), fmt.Sprintf("!f%d.%s\n", i, set))
			}
		}
		rule := randomPairRule(random)
		files := oneOf(random, map[string]string{"m.use": crowdModel + "constraints\n" + rule},
			map[string]string{"m.use": crowdModel, "m.ocl": rule})
		files["m.soil"] = script
		seen := func(many int) []string {
			eval.ManyMembers = many
			snapshot, err := emptyWorkspace().Check(t.Context(), analysis.Request{Overlay: files})
			if err != nil {
				t.Fatal(err)
			}
			return findings(snapshot)
		}
		want := seen(math.MaxInt)
		if diff := cmp.Diff(want, seen(1)); diff != "" {
			t.Fatalf("(-every pair +tables):\n%s\n%s\n%s", diff, rule, script)
		}
		if strings.Contains(fmt.Sprint(want), "invariant-violated") {
			violated++
		}
	}
	if violated < 200 {
		t.Errorf("only %d rules were violated", violated)
	}
}
