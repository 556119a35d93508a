package oracle_test

import (
	"fmt"
	"strings"
)

// These questions take an argument about all objects together. Each has a state if the generator is reachable, and
// differs in one number or sign from the one that has none.

// numberedMembers has just as many numbers as members, or one too few.
func (g generator) numberedMembers() question {
	low := g.weight - 20
	high := low + g.members - 1
	known := "self.tag <> null and "
	if g.IntN(2) == 0 {
		// One member can do without a number.
		known, high = "self.tag = null or ", high-1
	}
	text := fmt.Sprintf(`model Farm
class Barn end
class Bale attributes tag : Integer end
association Stores between Barn[1] role barn Bale[%d] role bales end
constraints
context Bale inv range: %s(self.tag >= %d and self.tag < %d)
context %s
`, g.target(g.members), known, low, high+1, g.pick(
		"Barn inv apart: self.bales->isUnique(tag)",
		"Barn inv apart: self.bales->forAll(a, b | a <> b implies a.tag <> b.tag)",
		"Bale inv apart: Bale.allInstances()->isUnique(b | b.tag)",
		"a, b : Bale inv apart: a.tag = b.tag implies a = b"))
	return question{map[string]string{"farm.use": text}, "Farm", "consistent", "inconsistent"}
}

// numberedInAlf is numberedMembers in standard OCL, where an optional attribute has one more value.
func (g generator) numberedInAlf() question {
	multiplicity, numbers := "", g.members
	if g.IntN(2) == 0 {
		multiplicity, numbers = "[0..1]", numbers-1
	}
	unit := fmt.Sprintf(`package Craft {
  public class Necklace {}
  public class Bead { public place: Integer%s; }
  public assoc Threads { public necklace: Necklace; public beads: Bead[%d]; }
}`, multiplicity, g.target(g.members))
	rules := fmt.Sprintf("context Bead inv range: place <> null implies place > 0 and place <= %d\ncontext Necklace inv apart: %s\n",
		numbers, g.pick("beads->isUnique(place)", "beads->forAll(a, b | a = b or a.place <> b.place)"))
	return question{map[string]string{"Craft.alf": unit, "Craft.ocl": rules}, "Craft", "consistent", "inconsistent"}
}

// risingRing has a value that never falls round a ring of classes, and may have to rise at one place.
func (g generator) risingRing() question {
	var classes, rest strings.Builder
	strict := g.IntN(g.members)
	for i := range g.members {
		fmt.Fprintf(&classes, "class C%d attributes v : Integer end\n", i)
		fmt.Fprintf(&classes, "association L%d between C%d[%s] role back C%d[1] role next end\n", i, i, g.pick("1", "*"), (i+1)%g.members)
		step := g.pick("self.next.v >= self.v", "not (self.next.v < self.v)", "self.next.v = self.v", "self.v - self.next.v <= 0")
		if i == strict && !g.reachable {
			step = g.pick("self.next.v > self.v", "self.next.v = self.v + 1", "not (self.next.v <= self.v)")
		}
		fmt.Fprintf(&rest, "context C%d inv step: self.v <> null and %s\n", i, step)
	}
	text := "model Ring\n" + classes.String() + "constraints\n" + rest.String()
	return question{map[string]string{"ring.use": text}, "Ring", "consistent", "inconsistent"}
}

// chainOfCommand forbids circles, and either lets the chain end or does not.
func (g generator) chainOfCommand() question {
	ends := g.pick("[1..*] role above Post[*]", "[*] role above Post[1..*]")
	if g.reachable {
		ends = "[*] role above Post[*]"
	}
	role := g.pick("above", "below")
	rule := g.pick("self.ROLE->closure(ROLE)->excludes(self)", "not self.ROLE->closure(p | p.ROLE)->includes(self)")
	text := fmt.Sprintf("model Staff\nclass Post end\nassociation Reports between Post%s role below end\nconstraints\ncontext Post inv: %s\n",
		ends, strings.ReplaceAll(rule, "ROLE", role))
	return question{map[string]string{"staff.use": text}, "Staff", "consistent", "inconsistent"}
}
