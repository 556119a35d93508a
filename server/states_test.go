package server

import (
	"fmt"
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
	equal(t, len(b.codeActions(b.address, everywhere)), maxMended)
}

func TestNotesWithOneReasonAreOneEntry(t *testing.T) {
	const script = "!new Kettle('k')\ncheck\n!k.litres := 2\ncheck\n!k.label := 'tea'\n"
	b := openSolved(t, kettle, "kitchen.soil", script)
	wantCodes(t, b.found, "unsupported")
	contains(t, fmt.Sprint(b.found[0].Message), "the state at line 2 and line 4")
}
