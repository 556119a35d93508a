package executability_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"umlls/analysis/analyzers/executability"
	"umlls/lang/core/value"
)

// TestInductionAgreesWithLongRuns has limits that only a run of many rounds, or a long path, can pass.
func TestInductionAgreesWithLongRuns(t *testing.T) {
	seen := map[executability.Verdict]int{}
	argued := map[string]int{}
	for seed := *firstSeed; seed < *firstSeed+*seeds; seed++ {
		g := generator{Rand: rand.New(rand.NewPCG(uint64(seed), 9)), alf: seed%2 == 1}
		files := g.countingFiles()
		m := loadFiles(t, files)
		states := validStates(t, m, g.Rand)
		for _, op := range m.Operations() {
			ctx, cancel := context.WithTimeout(t.Context(), *patience)
			result := executability.Check(ctx, m, op, nil)
			cancel()
			seen[result.Verdict]++
			for _, argument := range result.Arguments {
				argued[argument]++
			}
			tried := trial{T: t, model: m, op: op, result: result}
			for n := range 25 {
				tried.numbers = append(tried.numbers, value.Int(n))
			}
			if wrong := tried.refute(states, g.Rand); wrong != "" {
				t.Errorf("seed %d: %s is %s, but %s\n%s", seed, op.Name, result.Verdict, wrong, listing(files))
			}
		}
	}
	t.Log(seen, argued)
	if seen[executability.Strong] == 0 {
		t.Errorf("nothing was proved: %v", seen)
	}
}

func (g generator) countingFiles() map[string]string {
	constraints := "context Box inv rule: " + g.pick(
		"self.x <= 15", "self.x >= -12", "self.x <> 14", "self.items->size() <= 16", "self.items->size() <= self.x + 15",
		"self.items->forAll(i | i.w <= 13)", "self.items.w->sum() <= 25", "Item.allInstances()->size() <= 20",
		"self.after->closure(after)->excludes(self)", "self.before->closure(before)->excludes(self)",
	) + "\ncontext Item inv other: " + g.pick(
		"self.w <= 13", "self.w <> 12", "self.holder <> null implies self.w <= self.holder.x + 12",
		"self.holder <> null implies self.w >= self.holder.x - 14",
	) + "\n"
	var operations strings.Builder
	for i := range operationsPerModel {
		body := g.pick(g.countingLoop("a"), g.countingLoop("a"), g.recursion(i), g.sweep())
		if g.IntN(2) == 0 {
			body += g.either("; ", " ") + g.pick(g.countingLoop("b"), g.step("self.x", "n"), g.link("Next", "self", "other"))
		}
		signature := fmt.Sprintf("op%d(n : Integer, other : Box, item : Item)", i)
		constraints += "context Box::" + signature + "\n" + g.countingContract()
		soil := signature + " begin " + body + " end\n"
		alf := fmt.Sprintf("activity op%d(in n: Integer, in other: Box, in item: Item[0..1]) { %s }\n", i, body)
		operations.WriteString(g.either(soil, alf))
	}
	const classes = `model M class Box attributes x : Integer operations %s end
class Crate < Box end class Item attributes w : Integer end
association Holds between Box[0..1] role holder Item[*] role items end
association Next between Box[*] role before Box[*] role after end
`
	if g.alf {
		return map[string]string{"M.use": fmt.Sprintf(classes, ""), "sheet.alf": "context Box\n" + operations.String(), "M.ocl": constraints}
	}
	return map[string]string{"M.use": fmt.Sprintf(classes, operations.String()) + "constraints\n" + constraints}
}

func (g generator) countingContract() (text string) {
	near := func(limit int) string { return fmt.Sprint(limit + g.IntN(3) - 1) }
	for i := range 2 + g.IntN(3) {
		text += fmt.Sprintf("pre ready%d: %s\n", i, g.pick(
			"n <= "+near(12), "n >= 0", "self.x + n <= "+near(15), "self.x - n >= "+near(-12), "self.x + 2 * n <= "+near(15),
			"self.items->size() + n <= "+near(16), "other <> self", "other.after->closure(after)->excludes(self)",
			"self.before->closure(before)->excludes(other)", "other.after.after->excludes(self) and other.after->excludes(self)",
		))
	}
	if g.IntN(4) == 0 {
		text += "post done: " + g.pick("self.x <= self.x@pre + n", "self.x >= self.x@pre - 12", "self.x <= self.x@pre + 14") + "\n"
	}
	return text
}

func (g generator) step(target, by string) string {
	return fmt.Sprintf(g.either("%[1]s := %[1]s %[2]s %[3]s", "%s %s= %s;"), target, g.pick("+", "+", "-"), by)
}

func (g generator) countingLoop(i string) string {
	making := g.either("begin declare %[1]s : Item; %[1]s := new Item; %[1]s.w := %[2]s; %[3]s end",
		"%[1]s = new Item(); %[1]s.w = %[2]s; %[3]s")
	made := fmt.Sprintf(making, i+"New", g.pick(i, "1", "n", "self.x"), g.link("Holds", g.pick("self", "self", "other"), i+"New"))
	sometimes := fmt.Sprintf(g.either("if %s > 3 then %s end", "if (%s > 3) { %s }"), i, g.pick(g.step("self.x", "1"), made))
	counted := func() string { return g.step(g.pick("self.x", "self.x", "other.x"), g.pick("1", "1", "2", i)) }
	body := g.pick(counted(), counted(), made, sometimes)
	if g.IntN(3) == 0 {
		body += g.either("; ", " ") + counted()
	}
	if g.alf && g.IntN(4) == 0 {
		body += fmt.Sprintf(" if (%s) { break; }", g.pick("self.x >= 14", "self.x > 14", i+" > 12"))
	}
	first := g.pick("0", "1")
	if g.IntN(2) == 0 {
		return fmt.Sprintf(g.either("for %s in Sequence{%s..n} do %s end", "for (%s in %s..n) { %s }"), i, first, body)
	}
	loop := g.either("begin declare %[1]s : Integer; %[1]s := %[2]s; while %[1]s %[3]s n do %[4]s; %[1]s := %[1]s + 1 end end",
		"%[1]s = %[2]s; while (%[1]s %[3]s n) { %[4]s %[1]s++; }")
	return fmt.Sprintf(loop, i, first, g.pick("<", "<="), body)
}

// sweep goes through the items of some boxes, in one loop inside another.
func (g generator) sweep() string {
	deed := func() string {
		plain := g.pick(
			g.either("destroy it", "it.destroy();"), g.step("it.w", "1"), g.step("box.x", "1"),
			g.link("Next", "box", "other"), g.link("Holds", "self", "it"), g.either("it.w := box.x", "it.w = box.x;"),
		)
		test := g.pick("it.w > 0", "it.w < 11", "box.x < 13", "box.x > n")
		return g.pick(plain, fmt.Sprintf(g.either("if %s then %s end", "if (%s) { %s }"), test, plain))
	}
	body := deed()
	if g.IntN(3) == 0 {
		body += g.either("; ", " ") + deed()
	}
	loops := g.either("for box in self.%s do for it in box.items do %s end end", "for (box in self.%s) { for (it in box.items) { %s } }")
	return fmt.Sprintf(loops, g.pick("after", "before"), body)
}

func (g generator) recursion(op int) string {
	call := fmt.Sprintf("%s.op%d(n - 1, %s, item)%s", g.pick("self", "self", "other"), op, g.pick("self", "other"), g.either("", ";"))
	parts := []string{g.step(g.pick("self.x", "other.x"), g.pick("1", "1", "2")), call}
	if g.IntN(3) == 0 {
		slices.Reverse(parts)
	}
	return fmt.Sprintf(g.either("if n > 0 then %s; %s end", "if (n > 0) { %s %s }"), parts[0], parts[1])
}
