package main

import (
	"fmt"
	"strings"
)

// contracts times a model in which a third of the contracts lack a precondition, and a third leave their outcome open.
func (b *bench) contracts() ([]row, error) {
	classes := max(1, b.scaled(10))
	var model strings.Builder
	model.WriteString("model Depots\n")
	for i := range classes {
		fmt.Fprintf(&model, `class Depot%[1]d attributes stock : Integer room : Integer
operations
  admit(c : Crate%[1]d) pre: c.isDefined() and c.depot.isUndefined() and crates->size() < 9 post: crates = crates@pre->including(c)
  ship(n : Integer) pre: n > 0 post: stock = stock@pre - n
  refill() pre: stock < room post: stock > stock@pre
constraints inv fits: stock >= 0 and stock <= room
end
class Crate%[1]d end
association Keeps%[1]d between Depot%[1]d[0..1] role depot Crate%[1]d[0..9] role crates end
`, i)
	}
	folder, err := b.write("contracts", map[string]string{"depots.use": model.String()})
	if err != nil {
		return nil, err
	}
	right := func(r report) bool {
		counts := map[string]int{}
		for _, v := range r.Verdicts {
			counts[v.Kind+" "+v.Verdict]++
		}
		return counts["contract strong"] == 2*classes && counts["contract weak"] == classes
	}
	_, r, err := b.umlls(fmt.Sprintf("`check` on %d contracts, with their fixes", 3*classes), b.runs, "check", folder, right)
	return []row{r}, err
}

// reach times a goal among ten operations, each of which feeds on the one before, so that their order matters.
func (b *bench) reach() ([]row, error) {
	const tanks, litres = 10, 3
	var attributes, operations strings.Builder
	for i := range tanks {
		fmt.Fprintf(&attributes, "  t%d : Integer init = 0\n", i)
		if i > 0 {
			fmt.Fprintf(&operations, "  pump%[2]d(n : Integer) begin self.t%[1]d := self.t%[1]d - n; self.t%[2]d := self.t%[2]d + n end\n", i-1, i)
			fmt.Fprintf(&operations, "    pre: n > 0 and n <= t%d\n", i-1)
		}
	}
	model := "model Works\nclass Plant attributes\n" + attributes.String() +
		"operations\n  drip() begin self.t0 := self.t0 + 1 end\n" + operations.String() + "end\n"
	folder, err := b.write("reach", map[string]string{"works.use": model, "start.soil": "!new Plant('p')\n"})
	if err != nil {
		return nil, err
	}
	took, err := b.clock(b.runs, b.program, "reach", "--timeout", "5m", "--goal", fmt.Sprintf("p.t%d = %d", tanks-1, litres), folder)
	const calls = litres + tanks - 1
	if err == nil && strings.Count(string(took.output), "\n!p.") != calls {
		err = fmt.Errorf("reach gives a wrong answer: %.500s", took.output)
	}
	work := fmt.Sprintf("`reach`, %d calls deep among %d operations", calls, tanks)
	return []row{{work: work, time: milliseconds(took.Duration), memory: took.memory}}, err
}
