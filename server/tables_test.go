package server

import (
	"strings"
	"testing"
)

// tableRow is a row of Tables 6.5 to 6.22 of Elena Planas's thesis: an operation without it, and the way to one with it.
type tableRow struct {
	name string
	// rule is an invariant, with its context; breaks names the constraint.
	rule, breaks string
	// operation is a class's name and one of its activities, and before is its verdict.
	operation, before string
	// fix is the title of the quick fix. A row that is no repair has the mended activity instead, and its verdict.
	fix, mended, after string
}

const orchestra = `package Orchestra {
  public class Player { }
  public class Soloist specializes Player { }
  public class Guest specializes Player { }
  public class Visitor specializes Guest { }
  public class Hall { }
  public class Score { public pages: Integer; }
  public class Group { }
  public class Trio specializes Group { }
  public class Star specializes Group { public fee: Integer; }
  public assoc Rehearses { public soloist: Soloist[*]; public room: Hall[0..1]; }
  public assoc Forms { public trio: Trio[*]; public member: Score[2..3]; }
  public assoc Covers { public principal: Guest[*]; public deputy: Guest[*]; }
}`

const (
	weak, never, strong = "can break the model", "can never make a valid change", "never breaks the model"
	bounded             = "broke nothing in the states that were tried (no-fault-within-bounds, not proved)"

	atMostTwo  = "Soloist inv rule: Soloist.allInstances()->size() < 3"
	atLeastOne = "Hall inv rule: Soloist.allInstances()->notEmpty()"
	uniqueFee  = "Star inv rule: Star.allInstances()->forAll(a, b | a <> b implies a.fee <> b.fee)"
	mutual     = "Guest inv rule: deputy->forAll(d | d.deputy->includes(self))"
	oneWay     = "Guest inv rule: not deputy->exists(d | d.deputy->includes(self))"
	covering   = "Player inv rule: oclIsKindOf(Soloist) or oclIsKindOf(Guest)"
	disjoint   = "Player inv rule: oclIsKindOf(Soloist) implies not oclIsKindOf(Guest)"

	hire    = "Hall op() { s = new Soloist(); }"
	retire  = "Soloist op() { self.destroy(); }"
	raze    = "Hall op() { self.destroy(); }"
	charge  = "Star op(in n: Integer) { self.fee = n; }"
	book    = "Soloist op(in h: Hall) { Rehearses.createLink(self, h); }"
	appoint = "Guest op(in g: Guest) { Covers.createLink(self, g); }"
	dismiss = "Guest op(in g: Guest) { Covers.destroyLink(self, g); }"
	drop    = "Trio op(in s: Score) { Forms.destroyLink(self, s); }"
	empty   = "Trio op() { Forms.clearAssoc(self); }"
	demote  = "Soloist op() { classify self from Soloist; }"
	leave   = "Player op() { classify self from Guest; }"
	invite  = "Player op() { classify self to Guest; }"

	refused, unproved = ", with the result `false`", " (not proved harmless)"

	holds = " with the parameter `holder` and refuse calls where `holder.fee != n || holder == self`" + refused + unproved
)

var tableRows = []tableRow{
	{"6.5 guard", atMostTwo, "Soloist::rule", hire, weak, "Refuse calls where `Soloist.allInstances()->size() >= 2`" + refused, "", strong},
	{"6.5 destroy", atMostTwo, "Soloist::rule", hire, weak, "Add `replaced.destroy();` with the parameter `replaced`" + unproved, "", strong},
	{
		"6.5 classify",
		atMostTwo,
		"Soloist::rule",
		hire,
		weak,
		"Add `classify replaced from Soloist;` with the parameter `replaced`" + unproved,
		"",
		"",
	},
	{"6.5 room", atMostTwo, "Soloist::rule", "Hall op() { new Soloist(); new Soloist(); new Soloist(); }", never, "", hire, weak},
	{"6.6", "", "Score::pages", "Hall op() { s = new Score(); }", never, "Add `s.pages = pages;` with the parameter `pages`", "", strong},
	{"6.7", "", "Forms::member", "Hall op() { t = new Trio(); }", never,
		"Add `for (s in members) { Forms.createLink(trio => t, member => s); }` with the parameter `members`", "", strong},
	{
		"6.8 guard",
		atLeastOne,
		"Hall::rule",
		retire,
		weak,
		"Refuse calls where `Hall.allInstances()->notEmpty() && Soloist.allInstances()->size() <= 1`" + refused,
		"",
		strong,
	},
	{"6.8 create", atLeastOne, "Hall::rule", retire, weak, "Add `Soloist successor = new Soloist();`" + unproved, "", strong},
	{"6.8 classify", atLeastOne, "Hall::rule", retire, weak,
		"Add `classify successor to Soloist;` with the parameter `successor` and refuse calls where `successor instanceof Soloist`" +
			refused + unproved, "", strong},
	{"6.8 room", "Hall inv rule: Soloist.allInstances()->size() = 1", "Hall::rule", "Hall op(in s: Soloist) { s.destroy(); }", never,
		"", "Hall op(in s: Soloist) { s.destroy(); new Soloist(); }", strong},
	{"6.9", "Star inv rule: not (100 > fee)", "Star::rule", charge, weak, "Refuse calls where `n < 100`" + refused, "", strong},
	{
		"6.10 guard",
		uniqueFee,
		"Star::rule",
		charge,
		weak,
		"Refuse calls where `Star.allInstances()->exists s (s != self && s.fee == n)`" + refused,
		"",
		strong,
	},
	{"6.10 change", uniqueFee, "Star::rule", charge, weak, "Add `holder.fee = self.fee;`" + holds, "", strong},
	{"6.10 destroy", uniqueFee, "Star::rule", charge, weak, "Add `holder.destroy();`" + holds, "", strong},
	{"6.10 classify", uniqueFee, "Star::rule", charge, weak, "Add `classify holder from Star;`" + holds, "", bounded},
	{"6.11", "", "Star::fee", "Star op() { self.fee = null; }", never, "Add `self.fee = fee;` with the parameter `fee`", "", strong},
	{"6.12 guard", "", "Rehearses::room", book, weak, "Refuse calls where `self.room != h && self.room->notEmpty()`" + refused, "", strong},
	{"6.12 unlink", "", "Rehearses::room", book, weak,
		"Add `if (self.room->notEmpty()) { Rehearses.destroyLink(soloist => self, room => self.room); }`" + unproved, "", strong},
	{"6.12 new object", "", "Rehearses::room", book, weak, "", "Soloist op(in h: Hall) { Rehearses.createLink(new Soloist(), h); }", strong},
	{"6.12 new class", "", "Rehearses::room", book, weak, "",
		"Player op(in h: Hall) { if (!(self instanceof Soloist)) { classify self to Soloist; Rehearses.createLink((Soloist)self, h); } }",
		strong},
	{
		"6.12 room",
		"",
		"Rehearses::room",
		"Soloist op() { Rehearses.createLink(self, new Hall()); Rehearses.createLink(self, new Hall()); }",
		never,
		"",
		book,
		weak,
	},
	{"6.13", mutual, "Guest::rule", appoint, weak, "Add `Covers.createLink(principal => g, deputy => self);`", "", strong},
	{"6.14 guard", oneWay, "Guest::rule", appoint, weak, "Refuse calls where `g.deputy->includes(self) || self == g`" + refused, "", strong},
	{"6.14 unlink", oneWay, "Guest::rule", appoint, weak, "Add `Covers.destroyLink(principal => g, deputy => self);`", "", strong},
	{
		"6.15",
		"Guest inv rule: not deputy->includes(self)",
		"Guest::rule",
		appoint,
		weak,
		"Refuse calls where `self == g`" + refused,
		"",
		strong,
	},
	{
		"6.16 guard",
		"",
		"Forms::member",
		drop,
		weak,
		"Refuse calls where `self.member->includes(s) && self.member->size() <= 2`" + refused,
		"",
		strong,
	},
	{"6.16 link", "", "Forms::member", drop, weak,
		"Add `Forms.createLink(trio => self, member => newMember);` with the parameter `newMember` and refuse calls where `self.member->excludes(s) || self.member->includes(newMember)`" + refused + unproved, "", strong},
	{"6.16 destroy", "", "Forms::member", drop, weak, "Add `self.destroy();`" + unproved, "", strong},
	{"6.16 classify", "", "Forms::member", drop, weak, "Add `classify self from Trio;`" + unproved, "", ""},
	{"6.16 room", "", "Forms::member",
		"Trio op(in a: Score, in b: Score) { if (a != b && self.member->includes(a) && self.member->includes(b)) { " +
			"Forms.destroyLink(self, a); Forms.destroyLink(self, b); } }", never, "", drop, weak},
	{"6.17 unlink", mutual, "Guest::rule", dismiss, weak, "Add `Covers.destroyLink(principal => g, deputy => self);`", "", strong},
	{
		"6.17 classify",
		mutual,
		"Guest::rule",
		dismiss,
		weak,
		"Add `Covers.clearAssoc(self);` and `classify self from Guest;`" + unproved,
		"",
		strong,
	},
	{"6.18 link", "", "Forms::member", empty, never,
		"Add `for (s in members) { Forms.createLink(trio => self, member => s); }` with the parameter `members`", "", strong},
	{"6.18 classify", "", "Forms::member", empty, never, "Add `classify self from Trio;`", "", strong},
	{
		"6.19 guard",
		covering,
		"Player::rule",
		leave,
		weak,
		"Refuse calls where `(self instanceof Guest && (((Guest)self).deputy->notEmpty() || ((Guest)self).principal->n…`" + refused,
		"",
		"",
	},
	{"6.19 classify", covering, "Player::rule", leave, weak, "Change to `classify self from Guest to Soloist;`" + unproved, "", ""},
	{"6.20 guard", "", "Rehearses::soloist", demote, weak, "Refuse calls where `self.room->notEmpty()`" + refused, "", strong},
	{"6.20 clear", "", "Rehearses::soloist", demote, weak, "Add `Rehearses.clearAssoc(self);`", "", strong},
	{"6.20 room", "", "Forms::trio", "Trio op() { classify self from Trio; }", never, "", demote, weak},
	{"6.21 guard", disjoint, "Player::rule", invite, weak, "Refuse calls where `self instanceof Soloist`" + refused, "", strong},
	{"6.21 classify", disjoint, "Player::rule", invite, weak, "Change to `classify self from Soloist to Guest;`" + unproved, "", ""},
	{
		"far end, guard",
		"Soloist inv rule: room->notEmpty()",
		"Soloist::rule",
		raze,
		weak,
		"Refuse calls where `self.soloist->notEmpty()`" + refused,
		"",
		strong,
	},
	{
		"far end, cascade",
		"Soloist inv rule: room->notEmpty()",
		"Soloist::rule",
		raze,
		weak,
		"Add `for (s in self.soloist) { s.destroy(); }`" + unproved,
		"",
		strong,
	},
	{"6.22", "Guest inv rule: oclIsKindOf(Visitor)", "Guest::rule", invite, never, "Change to `classify self to Visitor;`", "", strong},
}

func sheetOf(operation string) string {
	class, activity, _ := strings.Cut(operation, " ")
	return "context " + class + "\nactivity " + activity + "\n"
}

// A row with no verdict after it ends its own finding, and leaves the operation with another.
func TestEachRowOfTheTables(t *testing.T) {
	for _, row := range tableRows {
		t.Run(row.name, func(t *testing.T) {
			t.Parallel()
			onDisk := files{"w/Orchestra.alf": orchestra}
			if row.rule != "" {
				onDisk["w/Orchestra.ocl"] = "context " + row.rule
			}
			b := openSolved(t, onDisk, "sheet.alf", sheetOf(row.operation))
			messages := func() (all string) {
				for _, d := range b.found {
					// The note on a bounded verdict names the rule too, and does not say that it breaks.
					if d.Code != "undecided" || row.after != bounded {
						all += d.Message + "\n"
					}
				}
				return all
			}
			contains(t, messages(), row.breaks)
			contains(t, b.lenses(b.address)[0], row.before)
			if row.fix == "" {
				b.set(sheetOf(row.mended))
			} else {
				b.apply(b.fix(row.fix))
				if strings.Contains(messages(), row.breaks) {
					t.Fatalf("%s still has %s", b.text, messages())
				}
			}
			contains(t, b.lenses(b.address)[0], row.after)
		})
	}
}
