package server

import (
	"fmt"
	"strings"
	"testing"
)

func TestQuickFixesMendAState(t *testing.T) {
	const script = "!new Kettle('k')\r\n!k.litres := /* 😀 */ 1; k.label := 'tea'\r\n!k.litres := 5 -- é\r\n!new Kettle('j')\r\n!j.litres := 2\r\n"
	b := openSolved(t, kettle, "kitchen.soil", script)
	wantCodes(t, b.found, "invariant-violated", "multiplicity-violated")
	b.apply(b.fix("Set k.litres to 2"))
	contains(t, b.text, "\r\n!k.litres := 2 -- é\r\n")
	b.apply(b.fix("Set j.label to 'j'"))
	contains(t, b.text, "!j.litres := 2\r\n!j.label := 'j'\r\n")
	wantCodes(t, b.found)
}

func TestOneRequestMendsOnlyTheFirstOfManyViolations(t *testing.T) {
	b := openSolved(t, kettle, "kitchen.soil", "!for i in Sequence{1..100} do k := new Kettle; k.litres := 1 end\n")
	equal(t, len(b.found), 100)
	// One more completes the whole state.
	equal(t, len(b.codeActions(b.address, everywhere)), maxMended+1)
}

func TestNotesWithOneReasonAreOneEntry(t *testing.T) {
	const script = "!new Kettle('k')\n!openter k boil()\n!new Kettle('l')\n!openter l boil()\n"
	model := files{"w/m.use": "model Tea class Kettle operations boil() post: self.isDefined() end"}
	b := openSolved(t, model, "kitchen.soil", script)
	wantCodes(t, b.found, "unsupported")
	contains(t, fmt.Sprint(b.found[0].Message), "the end of k.boil() and l.boil()")
}

func TestViolationsWithOneCauseAreMarkedOnTheObjectsInIt(t *testing.T) {
	model := files{"w/m.use": `model Hotel
class Room attributes number : Integer end
constraints context Room inv own: Room.allInstances()->isUnique(number)`}
	var script string
	for i, number := range []int{7, 8, 9, 8, 10} {
		script += fmt.Sprintf("!new Room('r%d')\n!r%[1]d.number := %d\n", i, number)
	}
	b := openSolved(t, model, "m.soil", script)
	wantCodes(t, b.found, "invariant-violated", "invariant-violated")
	equal(t, []uint32{b.found[0].Range.Start.Line, b.found[1].Range.Start.Line}, []uint32{2, 6})
	contains(t, fmt.Sprint(b.found[1].Message), "r1 and r3 break Room::own", "3 more objects")
	contains(t, b.hover(b.address, 3, 5).Contents.Value, "takes part in 1 violation")
	b.apply(b.codeActions(b.address, b.found[1].Range)[0])
	wantCodes(t, b.found)
}

func TestAContradictionIsMendedOnRequest(t *testing.T) {
	b := openSolved(t, nil, "m.use", `model Hotel
class Room attributes beds : Integer end
constraints context Room inv large: beds >= 6 inv small: beds <= 4`)
	wantCodes(t, b.found, "contradiction", "contradiction")
	mend := b.fix("Change `beds <= 4` to `beds <= 6` in Room::small")
	equal(t, mend.IsPreferred, false)
	b.apply(mend)
	wantCodes(t, b.found)
}

func TestTheHoverOnABrokenInvariantGivesTheValues(t *testing.T) {
	e := launch(t, files{"w/shop.soil": freePen})
	e.open(modelURI, "use", shop)
	wantCodes(t, e.diagnostics(modelURI, 1), "invariant-broken")
	onInvariant := e.hover(modelURI, 7, 19).Contents.Value
	_, why, _ := strings.Cut(e.hover(stateURI, 0, 12).Contents.Value, "**Why")
	contains(t, why, "pen.price, which is 0")
	contains(t, onInvariant, why)
}

func TestAHalfWrittenStateIsCompletedInOneFix(t *testing.T) {
	e := launch(t, files{
		"w/shop.use": "model Boats class Boat end class Oar attributes length : Integer end\n" +
			"association Has between Boat[1] Oar[2] end constraints context Oar inv: length = 3\n",
		"w/shop.soil": "!new Boat('boat')\n",
	})
	var actions []struct{ Title string }
	at := object{"line": 0, "character": 12}
	e.call("textDocument/codeAction", object{
		"textDocument": object{"uri": stateURI}, "range": object{"start": at, "end": at}, "context": object{"diagnostics": []object{}},
	}, &actions)
	if len(actions) == 0 || actions[len(actions)-1].Title != "Complete the state: add 2 objects, 2 links and 2 values" {
		t.Errorf("the fixes are %v", actions)
	}
}
