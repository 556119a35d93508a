package server

import (
	"slices"
	"strings"
	"testing"
)

const quarry = `model Quarry
class Cart attributes stones : Integer init = 0
operations load() post: stones = stones@pre + 2 end
constraints context Cart inv bears: stones >= 0 and stones <= 3
`

func TestHoverSaysWhatAContractMayChange(t *testing.T) {
	e := solvingAtOnce(t, files{"w/quarry.use": quarry})
	e.drawSolved(cursor("file:///w/quarry.use", 0, 0))
	var hover struct{ Contents struct{ Value string } }
	e.call("textDocument/hover", cursor("file:///w/quarry.use", 2, 12), &hover)
	contains(t, hover.Contents.Value, "Cart::load()", "a call may change", "self.stones")
	if lenses := e.lenses("file:///w/quarry.use"); !slices.Contains(lenses, "some call has no valid outcome (weak, proved)") {
		t.Errorf("the lenses are %q", lenses)
	}
}

func TestACounterexampleOffersTheCallsThatLeadToIt(t *testing.T) {
	onDisk := files{"w/quarry.use": quarry, "w/morning.soil": "!new Cart('cart')\n", "w/noon.soil": "!new Cart('cart')\n!cart.stones := 9\n"}
	e := connect(t, onDisk, func(s *server) { s.checker.pause = 0 })
	e.initialize(strings.Replace(diagramEditor, `"diagrams"`, `"reach": true, "diagrams"`, 1), "file:///w")
	e.drawSolved(cursor("file:///w/quarry.use", 0, 0))
	var actions []struct {
		Title   string
		Command struct {
			Command   string
			Arguments []object
		}
	}
	asked := object{"textDocument": object{"uri": "file:///w/quarry.use"}, "range": everywhere, "context": object{"diagnostics": []object{}}}
	e.call("textDocument/codeAction", asked, &actions)
	var titles []string
	var answer struct{ Script, Message string }
	for _, action := range actions {
		if action.Command.Command == "umlls.reach" {
			titles = append(titles, action.Title)
			e.call("umlls/reach", action.Command.Arguments[0], &answer)
		}
	}
	equal(t, titles, []string{"Can it really happen? Look for calls from morning.soil that break Cart::bears"})
	equal(t, answer.Message, "2 calls break Cart::bears, and no fewer do.")
	e.open("untitled:Untitled-1", "soil", answer.Script)
	wantCodes(t, e.diagnostics("untitled:Untitled-1", 1))
	equal(t, strings.Count(answer.Script, "!openter cart load()"), 2)
}
