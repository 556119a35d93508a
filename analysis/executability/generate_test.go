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

func (g generator) model() (text, sheet string) {
	var operations strings.Builder
	for i := range operationsPerModel {
		body := g.block(1+g.IntN(3), 2, i)
		if g.alf {
			sheet += fmt.Sprintf("activity op%d(in n: Integer, in other: Box, in item: Item[0..1]) { %s }\n", i, body)
			continue
		}
		fmt.Fprintf(&operations, "op%d(n : Integer, other : Box, item : Item) begin %s end\n", i, body)
		if g.IntN(3) == 0 {
			fmt.Fprintf(&operations, "pre ready: %s\n", g.condition())
		}
		if g.IntN(4) == 0 {
			fmt.Fprintf(&operations, "post done: %s\n", g.pick("self.x >= self.x@pre", "self.items->includesAll(self.items@pre)", "other.x = other.x@pre"))
		}
	}
	if g.alf {
		sheet = "context Box\n" + sheet
	}
	text = fmt.Sprintf("model M\nclass Box attributes x : Integer\noperations\n%send\nclass Crate < Box end\nclass Item end\n", &operations)
	text += fmt.Sprintf("%s Holds between Box[%s] role %s Item[%s] role items end\n", g.pick("association", "association", "composition"),
		g.pick("0..1", "1", "0..1"), "holder", g.pick("*", "1..*", "0..2", "*"))
	text += fmt.Sprintf("%s Next between Box[%s] role before Box[*] role after end\nconstraints\n", g.pick("association", "association", "aggregation"), g.pick("*", "0..1"))
	for i := range 1 + g.IntN(2) {
		text += fmt.Sprintf("context %s inv rule%d: %s\n", g.pick("Box", "Box", "Crate"), i, g.invariant())
	}
	return text, sheet
}

func (g generator) invariant() string {
	return g.pick(
		"self.x >= 1", "self.x <= 1", "self.x.isDefined()", "self.items->size() <= self.x", "self.after->excludes(self)",
		"self.after->forAll(b | b.x > self.x)", "self.after->forAll(b | b.after->includes(self))", "Box.allInstances()->isUnique(x)",
		"Item.allInstances()->size() <= 1", "Box.allInstances()->exists(b | b.x = 1)", "self.items->notEmpty() implies self.x = 1",
		"self.after->closure(after)->excludes(self)", "self.after.x->sum() <= 1", "Crate.allInstances()->size() <= 1",
		"self.after->forAll(b | b.oclIsKindOf(Crate))", "self.oclIsTypeOf(Box) implies self.items->isEmpty()",
		"self.after->select(b | b.x > 0)->size() <= 1", "self.after->exists(b | b.x = self.x) or self.after->isEmpty()",
		"Box.allInstances()->forAll(a, b | a <> b implies a.x <> b.x)",
	)
}

func (g generator) condition() string {
	return g.pick("n >= 1", "n < 2", "self.x > 0", "other.x < self.x", "self.items->size() > 1", "self.items->isEmpty()", "other.after->isEmpty()",
		g.either("other <> self", "other != self"), g.either("item.holder.isUndefined()", "item.holder->isEmpty()"),
		g.either("self.oclIsKindOf(Crate)", "self instanceof Crate"), "self.items->includes(item)", "Box.allInstances()->forAll(b | b.x < n)")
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

func (g generator) set(box string) string {
	return fmt.Sprintf(g.either("%s.x := %s", "%s.x = %s;"), box, g.pick("n", "1", "0", box+".x + 1", "other.x", "self.x - n"))
}

func (g generator) statement(depth, op int) string {
	box, fresh := g.pick("self", "self", "other"), fmt.Sprint("v", g.IntN(1e6))
	switch choice := g.IntN(14); {
	case choice < 3 && depth > 0:
		return fmt.Sprintf(g.either("if %s then %s else %s end", "if (%s) { %s } else { %s }"), g.condition(), g.block(1+g.IntN(2), depth-1, op), g.block(g.IntN(2), depth-1, op))
	case choice == 3:
		return g.link("Holds", box, "item")
	case choice == 4:
		return g.link("Next", box, g.pick("self", "other"))
	case choice == 5:
		return fmt.Sprintf(g.either("destroy %s", "%s.destroy();"), g.pick(box, "item"))
	case choice == 6:
		class, then := g.pick("Box", "Crate"), g.pick(g.set(fresh), g.link("Next", box, fresh), g.link("Holds", fresh, "item"))
		if g.IntN(3) == 0 {
			class, then = "Item", g.link("Holds", box, fresh)
		}
		return fmt.Sprintf(g.either("begin declare %[1]s : %[2]s; %[1]s := new %[2]s; %[3]s end", "%s = new %s(); %s"), fresh, class, then)
	case choice == 7:
		over, body := box+".after", g.pick(g.set(fresh), g.link("Next", fresh, "self"), g.link("Next", "other", fresh), g.set("self"))
		if g.IntN(3) == 0 {
			over, body = box+".items", g.pick(g.link("Holds", "other", fresh), g.link("Holds", "self", fresh), g.set("self"))
		}
		if g.alf && g.IntN(4) == 0 {
			body += fmt.Sprintf(" if (%s) { break; }", g.condition())
		}
		return fmt.Sprintf(g.either("for %s in %s do %s end", "for (%s in %s) { %s }"), fresh, over, body)
	case choice == 12:
		return fmt.Sprintf(g.either("while %[1]s.x > %[2]s do %[1]s.x := %[1]s.x - 1 end", "while (%[1]s.x > %[2]s) { %[1]s.x = %[1]s.x - 1; }"), box, g.pick("0", "1", "n"))
	case choice == 8 && op > 0:
		return fmt.Sprintf("%s.op%d(%s, self, item)%s", box, g.IntN(op), g.pick("n", "1"), g.either("", ";"))
	case choice == 9 && g.alf:
		return fmt.Sprintf("classify %s %s Crate;", box, g.pick("to", "from"))
	case choice == 10 && g.alf:
		return fmt.Sprintf("if (%s) { return; }", g.condition())
	case choice == 11 && g.alf:
		return fmt.Sprintf("%s.clearAssoc(%s);", g.pick("Holds", "Next"), box)
	}
	return g.set(box)
}
