package executability_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// generator writes small models around a class Box, with operations in SOIL or in Alf.
type generator struct {
	*rand.Rand
	alf bool
	// repeats makes the ends of Next not unique, which takes a model in Alf. linkObjects makes Next a class.
	repeats, linkObjects bool
	// sums prefers the invariants, conditions and statements that concern sums and other objects' values.
	sums bool
	// crowded keeps values small and limits high, so that a fault takes more objects than a proof has atoms.
	crowded bool
}

func newGenerator(seed int) generator {
	g := generator{Rand: rand.New(rand.NewPCG(uint64(seed), 7)), alf: seed%2 == 1}
	g.repeats = seed%6 == 3
	g.linkObjects = !g.repeats && g.IntN(4) == 0
	g.sums = g.IntN(4) > 0
	g.crowded = g.sums && g.IntN(3) > 0
	return g
}

func (g generator) pick(options ...string) string { return options[g.IntN(len(options))] }

// either picks the spelling for the notation.
func (g generator) either(soil, alf string) string {
	if g.alf {
		return alf
	}
	return soil
}

const operationsPerModel = 5

// files gives the texts of a model, by their names.
func (g generator) files() map[string]string {
	var operations, constraints strings.Builder
	for i := range 1 + g.IntN(4)/3 {
		fmt.Fprintf(&constraints, "context %s inv rule%d: %s\n", g.pick("Box", "Box", "Box", "Crate"), i, g.invariant())
	}
	if g.crowded {
		constraints.WriteString("context Box inv small: self.x >= 0 and self.x <= 1\ncontext Item inv light: self.w >= 0 and self.w <= 1\n")
	} else if g.IntN(2) == 0 {
		fmt.Fprintf(&constraints, "context Item inv weighed: %s\n", g.pick("self.w >= 0", "self.w >= 1", "self.w >= 0 and self.w <= 1"))
	}
	for i := range operationsPerModel {
		body := g.block(1+g.IntN(1+g.IntN(3)), 2, i)
		signature := fmt.Sprintf("op%d(n : Integer, other : Box, item : Item)", i)
		if g.alf {
			fmt.Fprintf(&operations, "activity op%d(in n: Integer, in other: Box, in item: Item[0..1]) { %s }\n", i, body)
		} else {
			fmt.Fprintf(&operations, "%s begin %s end\n", signature, body)
		}
		if contract := g.contract(); contract != "" {
			fmt.Fprintf(&constraints, "context Box::%s\n%s", signature, contract)
		}
	}
	switch {
	case g.repeats:
		return map[string]string{"M.alf": g.unit(), "sheet.alf": "context Box\n" + operations.String(), "M.ocl": constraints.String()}
	case g.alf:
		return map[string]string{"M.use": g.classes(""), "sheet.alf": "context Box\n" + operations.String(), "M.ocl": constraints.String()}
	}
	return map[string]string{"M.use": g.classes(operations.String()+g.machine()) + "constraints\n" + constraints.String()}
}

func (g generator) classes(behaviour string) string {
	text := "model M\nclass Box attributes x : Integer\nload : Integer derive: self.items.w->sum()\n"
	text += "operations\nabove(k : Integer) : Integer = self.after->select(b | b.x > k)->size()\n" + behaviour + "end\n"
	text += "class Crate < Box end\nclass Item attributes w : Integer end\n"
	text += fmt.Sprintf("%s Holds between Box[%s] role holder Item[%s] role items end\n",
		g.pick("association", "composition"), g.pick("0..1", "1", "0..1"), g.pick("*", "1..*", "0..2", "*"))
	kind := g.pick("association", "association", "aggregation", "composition")
	before := g.pick("*", "0..1")
	if g.linkObjects {
		kind = "associationclass"
	} else if kind == "composition" {
		before = "0..1"
	}
	return text + fmt.Sprintf("%s Next between Box[%s] role before Box[%s] role after end\n", kind, before, g.pick("*", "*", "*", "1..*"))
}

func (g generator) unit() string {
	return fmt.Sprintf(`package M {
public class Box { public x: Integer; }
public class Crate specializes Box {}
public class Item { public w: Integer; }
public assoc Holds { public holder: Box[0..1]; public items: %s Item[*]; }
public assoc Next { public before: Box[%s] nonunique; public after: Box[%s] %s; }
}
`, g.pick("", "compose"), g.pick("*", "0..2"), g.pick("*", "0..2", "0..3", "2..*"), g.pick("nonunique", "nonunique", "sequence"))
}

func (g generator) machine() string {
	if g.IntN(3) > 0 {
		return ""
	}
	invariant := func() string {
		return g.pick("", "", "[self.x >= 1]", "[self.items->isEmpty()]", "[self.after->forAll(b | b.x > 0)]")
	}
	text := "statemachines psm Life states start : initial\nshut " + g.pick("", invariant()) + "\nopen " + invariant()
	text += "\ntransitions start -> shut { create }\n"
	for range 2 + g.IntN(4) {
		text += fmt.Sprintf("%s -> %s { %s op%d() %s }\n", g.pick("shut", "open"), g.pick("shut", "open"),
			g.pick("", "", "[self.x > 0]", "[n = 1]"), g.IntN(operationsPerModel), g.pick("", "", "", "[self.x > 0]"))
	}
	return text + "end\n"
}

func (g generator) contract() (text string) {
	for i := range g.IntN(3) {
		text += fmt.Sprintf("pre ready%d: %s\n", i, g.pick(
			"n >= 1", "n >= 0 and n <= 1", "other <> self", "self.x > 0",
			"item <> null and item.holder = null", "self.items->includes(item)",
			"self.after->excludes(other)", "self.before->isEmpty()", "self.after->size() > 2", "other.x > self.x",
			g.total()+" + "+g.pick("n", "1", "item.w", "other.x")+" <= "+g.limit(), g.total()+" > "+g.limit(), g.invariant(),
		))
	}
	if g.IntN(4) == 0 {
		text += "post done: " + g.pick("self.x >= self.x@pre", "self.items->includesAll(self.items@pre)", "other.x = other.x@pre",
			"self.items.w->sum() >= self.items@pre->collect(i | i.w@pre)->sum()", "self.after->size() = self.after@pre->size()",
			"self.after->forAll(b | b.x = b.x@pre)", "self.after.x->sum() = self.after->collect(b | b.x@pre)->sum()", g.invariant()) + "\n"
	}
	return text
}

// boxes is a collection of boxes.
func (g generator) boxes() string {
	return g.pick("self.after", "self.after", "self.after", "Box.allInstances()", "self.after.after", "self.after->select(c | c.x > 0)")
}

// number is an integer that depends on the box b.
func (g generator) number() string {
	if !g.repeats && g.IntN(6) == 0 {
		return g.pick("b.load", "b.above(0)", "b.above(self.x)")
	}
	return g.pick("b.x", "b.x", "b.items->size()", "b.items.w->sum()", "b.after->size()", "b.after.x->sum()", "(b.x - self.x)",
		"b.after->select(c | c.x > b.x)->size()", "b.before->size()")
}

// test is a condition on the box b.
func (g generator) test() string {
	if g.IntN(3) == 0 {
		return g.pick("b.oclIsKindOf(Crate)", "b.after->includes(self)", "b.items->forAll(i | i.w <= b.x)", "b.after->forAll(c | c.x > 0)",
			"b.items->exists(i | i.holder.x = 1)", "b <> self")
	}
	return g.number() + g.pick(" > ", " <= ", " = ") + g.pick("0", "1", "self.x")
}

// total is a sum or a count.
func (g generator) total() string {
	switch g.IntN(7) {
	case 0, 1:
		return g.pick("self.items.w->sum()", "self.after.x->sum()", "self.after.items.w->sum()", "self.after.items->size()",
			"Item.allInstances().w->sum()", "self.items->select(i | i.w > 0)->size()", "self.items.holder.x->sum()")
	case 2:
		return g.boxes() + "->collect(b | " + g.number() + ")->sum()"
	case 3:
		return fmt.Sprintf("%s->iterate(b; t : Integer = %s | if %s then t + b.x else t endif)", g.boxes(), g.pick("0", "1"), g.test())
	case 4:
		if g.linkObjects {
			return g.pick("Next.allInstances()->size()", "Next.allInstances()->collect(l | l.after.x)->sum()")
		}
		return g.pick("self.after->size()", "self.after->asSet()->size()", "self.after->count(self)", "self.after->asSet().x->sum()")
	}
	return g.boxes() + g.pick("->select", "->select", "->reject") + "(b | " + g.test() + ")->size()"
}

func (g generator) limit() string {
	if g.crowded {
		return g.pick("3", "4", "5")
	}
	return g.pick("1", "2", "3", "4", "self.x")
}

func (g generator) invariant() string {
	if g.sums && !g.crowded && g.IntN(2) == 0 {
		return g.boxes() + g.pick("->forAll", "->forAll", "->exists", "->one") + "(b | " + g.test() + ")"
	} else if g.sums {
		return g.total() + g.pick(" <= ", " <= ", " <= ", " >= ", " = ", " <> ") + g.limit()
	}
	return g.pick(
		"self.x >= 1", "self.x <= 1", "self.x <> null", "self.items->size() <= self.x", "self.after->excludes(self)",
		"self.after->forAll(b | b.x > self.x)", "self.after->forAll(b | b.after->includes(self))", "Box.allInstances()->isUnique(x)",
		"Item.allInstances()->size() <= 1", "Box.allInstances()->exists(b | b.x = 1)", "self.items->notEmpty() implies self.x = 1",
		"self.after->closure(after)->excludes(self)", "self.after.x->sum() <= 1", "Crate.allInstances()->size() <= 1",
		"self.after->forAll(b | b.oclIsKindOf(Crate))", "self.oclIsTypeOf(Box) implies self.items->isEmpty()",
		"self.after->select(b | b.x > 0)->size() <= 1", "self.after->exists(b | b.x = self.x) or self.after->isEmpty()",
		"Box.allInstances()->forAll(a, b | a <> b implies a.x <> b.x)", "Item.allInstances()->notEmpty()", "self.after->isUnique(b | b)",
	)
}

func (g generator) condition() string {
	return g.pick("n >= 1", "n < 2", "self.x > 0", "other.x < self.x", "self.items->size() > 1", "self.items->isEmpty()",
		"other.after->isEmpty()", "self.items->includes(item)", "Box.allInstances()->forAll(b | b.x < n)",
		g.either("other <> self", "other != self"), g.either("item.holder.isUndefined()", "item.holder->isEmpty()"),
		g.either("self.oclIsKindOf(Crate)", "self instanceof Crate"))
}

func (g generator) block(length, depth, op int) string {
	statements := make([]string, length)
	for i := range statements {
		statements[i] = g.statement(depth, op)
	}
	return strings.Join(statements, g.either("; ", " "))
}

func (g generator) link(association, first, second string) string {
	if g.IntN(3) == 0 {
		return fmt.Sprintf(g.either("delete (%[2]s, %[3]s) from %[1]s", "%s.destroyLink(%s, %s);"), association, first, second)
	}
	return fmt.Sprintf(g.either("insert (%[2]s, %[3]s) into %[1]s", "%s.createLink(%s, %s);"), association, first, second)
}

func (g generator) assign(target string) string {
	value := g.pick("n", "1", "0", target+" + 1", target+" - 1", "other.x", "self.x - n")
	if g.crowded {
		value = g.pick("1", "1", "0", "1 - "+target, "other.x")
	}
	return fmt.Sprintf(g.either("%s := %s", "%s = %s;"), target, value)
}

func (g generator) set(box string) string { return g.assign(box + ".x") }

func (g generator) destroy(target string) string {
	return fmt.Sprintf(g.either("destroy %s", "%s.destroy();"), target)
}

// call calls an earlier operation, so that none is recursive.
func (g generator) call(box string, op int) string {
	if op == 0 {
		return g.set(box)
	}
	return fmt.Sprintf("%s.op%d(%s, self, item)%s", box, g.IntN(op), g.pick("n", "1"), g.either("", ";"))
}

func (g generator) loop(box, member string, op int) string {
	over := g.pick(box+".after", box+".after", "Box.allInstances()")
	body := g.pick(g.set(member), g.set(member), g.link("Next", member, "self"), g.link("Next", "other", member), g.set("self"),
		g.call(member, op), g.call(member, op), g.destroy(member))
	if g.IntN(3) == 0 {
		over = box + ".items"
		body = g.pick(g.link("Holds", "other", member), g.link("Holds", "self", member),
			g.set("self"), g.assign(member+".w"), g.destroy(member))
	}
	if g.alf && g.IntN(4) == 0 {
		body += fmt.Sprintf(" if (%s) { break; }", g.condition())
	}
	return fmt.Sprintf(g.either("for %s in %s do %s end", "for (%s in %s) { %s }"), member, over, body)
}

func (g generator) create(box, fresh string) string {
	class := g.pick("Box", "Crate")
	then := g.pick(g.set(fresh), g.link("Next", box, fresh), g.link("Holds", fresh, "item"))
	if g.IntN(3) == 0 {
		class = "Item"
		then = g.assign(fresh+".w") + g.either("; ", " ") + g.link("Holds", box, fresh)
	}
	return fmt.Sprintf(g.either("begin declare %[1]s : %[2]s; %[1]s := new %[2]s; %[3]s end", "%s = new %s(); %s"), fresh, class, then)
}

func (g generator) statement(depth, op int) string {
	box := g.pick("self", "self", "other")
	fresh := fmt.Sprint("v", g.IntN(1e6))
	switch choice := g.IntN(20); {
	case choice < 3 && depth > 0:
		return fmt.Sprintf(g.either("if %s then %s else %s end", "if (%s) { %s } else { %s }"),
			g.condition(), g.block(1+g.IntN(2), depth-1, op), g.block(g.IntN(2), depth-1, op))
	case choice == 3:
		return g.link("Holds", box, "item")
	case choice == 4 || choice == 13:
		return g.link("Next", box, g.pick("self", "other"))
	case choice == 5 || choice == 14:
		return g.destroy(g.pick(box, box, "item", g.either(box+".after", box), g.either(box+".items", box)))
	case choice == 6:
		return g.create(box, fresh)
	case choice == 7 || choice == 15 || choice == 16:
		return g.loop(box, fresh, op)
	case choice == 8:
		return g.call(box, op)
	case choice == 9 && g.alf:
		return fmt.Sprintf("classify %s %s Crate;", box, g.pick("to", "from"))
	case choice == 10 && g.alf:
		return fmt.Sprintf("if (%s) { return; }", g.condition())
	case choice == 11 && g.alf:
		return fmt.Sprintf("%s.clearAssoc(%s);", g.pick("Holds", "Next"), box)
	case choice == 12:
		loop := g.either("while %[1]s.x > %[2]s do %[1]s.x := %[1]s.x - 1 end", "while (%[1]s.x > %[2]s) { %[1]s.x = %[1]s.x - 1; }")
		return fmt.Sprintf(loop, box, g.pick("0", "1", "n"))
	case choice == 17 && !g.alf:
		return g.assign("item.w")
	}
	return g.set(box)
}
