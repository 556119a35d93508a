package oracle_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// Each model has a container with room for some members of a greatest weight, and a total that matters.
// Either that total takes every member at its greatest weight, or it is one more than they can reach.

// question is a model whose answer is known by construction.
type question struct {
	files map[string]string
	// subject ends the name of what the verdict is about.
	subject string
	// reached is the verdict if the total can be reached, and missed if it cannot.
	reached, missed string
}

// generator writes questions whose witnesses take a number of members.
type generator struct {
	*rand.Rand
	members, weight int
	reachable       bool
}

func newGenerator(seed, most int, reachable bool) generator {
	random := rand.New(rand.NewPCG(uint64(seed), 13))
	return generator{Rand: random, members: 5 + random.IntN(most-4), weight: 2 + random.IntN(40), reachable: reachable}
}

// kind is a way to write a question.
type kind struct {
	name  string
	write func(generator) question
	// most is the number of members up to which the search is held to find a witness.
	most int
}

// kinds lists those whose proof may stay open.
var kinds = []kind{
	{"sum", generator.demandedSum, 100},
	{"nested sum", generator.demandedNestedSum, 16},
	{"repeated links", generator.demandedRepeats, 100},
	{"overload", generator.overload, 100},
	{"callee's precondition", generator.calleePrecondition, 100},
	{"callee's postcondition", generator.calleePostcondition, 100},
	{"late start", generator.lateStart, 100},
	{"late good run", generator.lateGoodRun, 100},
	{"overload by repeats", generator.overloadByRepeats, 100},
	{"numbered members", generator.numberedMembers, 9},
	{"numbered members in Alf", generator.numberedInAlf, 9},
	{"rising ring", generator.risingRing, 40},
	{"chain of command", generator.chainOfCommand, 9},
}

func (g generator) pick(options ...string) string { return options[g.IntN(len(options))] }

// target is the total that matters, where the greatest one is given.
func (g generator) target(greatest int) int {
	if g.reachable {
		return greatest
	}
	return greatest + 1
}

// total adds up the weights of some bales.
func (g generator) total(bales string) string {
	return bales + g.pick(".kg->sum()", "->collect(b | b.kg)->sum()", "->select(b | b.dry).kg->sum()",
		"->iterate(b; t : Integer = 0 | t + b.kg)", "->iterate(b; t : Integer = 0 | if b.dry then t + b.kg else t endif)")
}

// bales declares a class whose objects weigh up to the greatest weight, perhaps only in one of its subclasses.
func (g generator) bales() string {
	const attributes = "attributes kg : Integer dry : Boolean\nconstraints inv known: self.dry <> null and self.kg >= 1\n"
	if g.IntN(2) == 0 {
		return fmt.Sprintf("class Bale %s inv light: self.kg <= %d end\n", attributes, g.weight)
	}
	return fmt.Sprintf(`abstract class Bale %s end
class Straw < Bale constraints inv light: self.kg <= %d end
class Hay < Bale constraints inv light: self.kg <= %d end
`, attributes, 1+g.IntN(g.weight-1), g.weight)
}

// barn writes a model of a barn, in whose features TOTAL stands for the weight of its bales and TARGET for the total that matters.
func (g generator) barn(features string) map[string]string {
	features = strings.NewReplacer("TOTAL", g.total("self.bales"), "TARGET", fmt.Sprint(g.target(g.members*g.weight))).Replace(features)
	text := "model Farm\n" + g.bales() + "class Barn attributes shut : Boolean\n" + features + "\nend\n"
	text += fmt.Sprintf("association Stores between Barn[0..1] role barn Bale[0..%d] role bales end\n", g.members)
	return map[string]string{"farm.use": text}
}

func (g generator) demandedSum() question {
	return question{g.barn("constraints inv stocked: TOTAL >= TARGET"), "Farm", "consistent", "inconsistent"}
}

func (g generator) demandedNestedSum() question {
	lofts := 2 + g.IntN(3)
	each := (g.members + lofts - 1) / lofts
	total := g.pick("self.lofts.bales.kg->sum()", "self.lofts->collect(l | "+g.total("l.bales")+")->sum()")
	text := "model Farm\n" + g.bales() + fmt.Sprintf(`class Loft end
class Barn constraints inv stocked: %s >= %d end
composition Has between Barn[0..1] role barn Loft[0..%d] role lofts end
association Stores between Loft[0..1] role loft Bale[0..%d] role bales end
`, total, g.target(lofts*each*g.weight), lofts, each)
	return question{map[string]string{"farm.use": text}, "Farm", "consistent", "inconsistent"}
}

// demandedRepeats has too few beads for a necklace, unless each is threaded as often as it can be.
func (g generator) demandedRepeats() question {
	times := 2 + g.IntN(2)
	unit := fmt.Sprintf(`package Craft {
  public class Necklace {}
  public class Bead {}
  public assoc Threads { public necklaces: Necklace[0..%d] nonunique; public beads: Bead[%d] %s; }
}`, times, g.target(g.members*times), g.pick("nonunique", "sequence"))
	rules := fmt.Sprintf("context Bead inv few: Bead.allInstances()->size() <= %d\n", g.members)
	return question{map[string]string{"Craft.alf": unit, "Craft.ocl": rules}, "Craft", "consistent", "inconsistent"}
}

func (g generator) overload() question {
	return question{g.barn(fmt.Sprintf(`operations
  put(bale : Bale) begin insert (self, bale) into Stores end
  store(bale : Bale) begin %s end
    pre free: bale <> null and bale.barn = null
    pre room: self.bales->size() < %d
constraints inv borne: TOTAL < TARGET`, g.pick("insert (self, bale) into Stores", "self.put(bale)"), g.members)), "store", "weak", "strong"}
}

func (g generator) calleePrecondition() question {
	return question{g.barn(`operations
  lock() begin self.shut := true end
    pre borne: TOTAL < TARGET
  leave() begin self.lock() end`), "leave", "weak", "strong"}
}

func (g generator) calleePostcondition() question {
	return question{g.barn(`operations
  lock() begin self.shut := TOTAL < TARGET end
    post locked: self.shut
  leave() begin self.lock() end`), "leave", "weak", "strong"}
}

func (g generator) lateStart() question {
	return question{g.barn(`operations
  lock() begin self.shut := true end
    pre stocked: TOTAL >= TARGET`), "lock", "strong", "non-executable"}
}

func (g generator) lateGoodRun() question {
	return question{g.barn(`operations
  lock() begin self.shut := true end
constraints inv stocked: self.shut = true implies TOTAL >= TARGET`), "lock", "weak", "non-executable"}
}

// overloadByRepeats has half as many beads as places, so that only repeats can fill a necklace.
func (g generator) overloadByRepeats() question {
	unit := fmt.Sprintf(`package Craft {
  public class Necklace {
    public thread(in bead: Bead) {
      if (this.beads->size() < %d) { Threads.createLink(necklaces => this, beads => bead); }
    }
  }
  public class Bead { public grams: Integer; }
  public assoc Threads { public necklaces: Necklace[*] nonunique; public beads: Bead[*] nonunique; }
}`, g.members)
	rules := fmt.Sprintf(`context Bead inv few: Bead.allInstances()->size() <= %d
context Bead inv light: grams >= 1 and grams <= %d
context Necklace inv borne: beads.grams->sum() < %d
`, (g.members+1)/2, g.weight, g.target(g.members*g.weight))
	return question{map[string]string{"Craft.alf": unit, "Craft.ocl": rules}, "thread", "weak", "strong"}
}
