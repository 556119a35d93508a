package analysis_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"umlls/lang/source"
)

// randomRule writes a rule of Barn. Variables are those of the iterators around it.
func randomRule(random *rand.Rand, depth int, variables []string) string {
	part := func() string { return randomRule(random, depth-1, variables) }
	v := fmt.Sprintf("v%d", depth)
	body := func() string { return randomRule(random, depth-1, append(slices.Clip(variables), v)) }
	if depth == 0 {
		subject := "self.stalls"
		if len(variables) > 0 && random.IntN(4) > 0 {
			subject = oneOf(random, variables...) + oneOf(random, ".tag", ".weight")
		}
		return fmt.Sprint(subject, oneOf(random, " < ", " = ", " <> "), random.IntN(3))
	}
	switch random.IntN(7) {
	case 0:
		return "not (" + part() + ")"
	case 1, 2:
		return "(" + part() + oneOf(random, ") and (", ") or (", ") implies (", ") xor (") + part() + ")"
	case 3:
		return "if " + part() + " then " + part() + " else " + part() + " endif"
	case 4:
		return fmt.Sprintf("animals->%s(%s | %s)->%s", oneOf(random, "select", "reject"), v, body(),
			oneOf(random, "isEmpty()", "notEmpty()", "size() = 1", "collect(tag)->excludes(1)", "isUnique(weight)", "exists(tag = 0)"))
	}
	return fmt.Sprintf("animals->%s(%s | %s)", oneOf(random, "forAll", "exists", "one"), v, body())
}

func TestOnlyAChangeToItsCauseMendsARule(t *testing.T) {
	const objects = "!new Barn('p')\n!create x, y, z : Animal\n!for a in Set{x, y, z} do insert (p, a) into Keeps end\n"
	properties := []string{"p.stalls", "x.tag", "y.tag", "z.tag", "x.weight", "y.weight", "z.weight"}
	random, workspace, narrowed := rand.New(rand.NewPCG(3, 0)), emptyWorkspace(), 0
	for range 400 {
		rule := randomRule(random, 1+random.IntN(3), nil)
		assign := func(spared []string) (script string) {
			for _, property := range properties {
				if !slices.Contains(spared, property) {
					script += fmt.Sprintf("!%s := %d\n", property, random.IntN(3))
				}
			}
			return script
		}
		violation := func(script string) (cause []string, found bool) {
			for _, d := range checkPair(t, workspace, farmModel+"context Barn inv random: "+rule, script).Diagnostics() {
				if d.Span.File.Path == "farm.use" && d.Severity == source.Error {
					t.Fatalf("%s: %s", rule, d.Message)
				} else if d.Code == source.InvariantViolated && d.Subject == "Barn::random" {
					return d.Cause, true
				}
			}
			return nil, false
		}
		script := objects + assign(nil)
		cause, broken := violation(script)
		if !broken || assign(cause) == "" {
			continue
		}
		narrowed++
		for range 6 {
			change := assign(cause)
			if _, still := violation(script + change); !still {
				t.Fatalf("%s has the cause %v in\n%sbut is mended by\n%s", rule, cause, script, change)
			}
		}
	}
	if narrowed < 100 {
		t.Errorf("only %d rules had a cause that left something out", narrowed)
	}
}
