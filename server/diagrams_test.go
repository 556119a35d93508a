package server

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
)

const diagramEditor = `{"experimental": {"diagrams": true}}`

type (
	drawnElement struct {
		Text     string
		Blamed   bool
		Location *location
	}
	drawn struct {
		Kind, Lack, Text, Focus string
		Kinds                   []string
		Solved                  bool
		Omitted                 int
		Notes                   []drawnElement
		Elements                map[string]drawnElement
	}
)

func (e *editor) draw(params object) (result drawn) {
	e.Helper()
	e.call("umlls/diagram", params, &result)
	return result
}

// blamed lists the red elements, each with the file and line that a click leads to.
func (d drawn) blamed() (found []string) {
	for e := range maps.Values(d.Elements) {
		if e.Blamed {
			found = append(found, fmt.Sprintf("%s @ %s:%d", e.Text, strings.TrimPrefix(e.Location.URI, "file:///w/"), e.Location.Range.Start.Line+1))
		}
	}
	slices.Sort(found)
	return found
}

func solvingAtOnce(t *testing.T, onDisk files) *editor {
	return connect(t, onDisk, func(s *server) { s.checker.pause = 0 }).initialize(diagramEditor, "file:///w")
}

// drawSolved asks again after each announcement, as a panel does, until the solver's findings are in.
func (e *editor) drawSolved(params object) drawn {
	for {
		if result := e.draw(params); result.Solved {
			return result
		}
		next[any](e, "umlls/checked", nil)
	}
}

func TestAStateIsDrawnWithItsCauseAndItsPlaces(t *testing.T) {
	e := launch(t, files{"w/shop.use": shop, "w/shop.soil": freePen})
	got := e.draw(cursor(stateURI, 2, 0))
	equal(t, got.Kind, "state")
	equal(t, got.Kinds, []string{"classes", "state", "witness"})
	equal(t, got.blamed(), []string{"pen : Item @ shop.soil:1", "price = 0 @ shop.soil:3"})
	equal(t, got.Elements[got.Focus].Text, "pen : Item")
	contains(t, got.Text, `id="`+got.Focus+`"`)
	contains(t, got.Notes[0].Text, "pen breaks Item::priced")

	e.open(stateURI, "soil", strings.Replace(freePen, ":= 0", ":= 2", 1))
	equal(t, e.draw(cursor(stateURI, 0, 0)).blamed(), nil)
}

func TestAContradictionIsRedOnceTheSolverAnnouncesIt(t *testing.T) {
	e := solvingAtOnce(t, files{
		"w/shop.use": shop + "context Item inv named: self.name <> 'x'\n",
		"w/shop.ocl": "context Item\n  inv free: price = 0\n",
	})
	equal(t, e.drawSolved(cursor("file:///w/shop.ocl", 0, 0)).blamed(), []string{
		"inv free: price = 0 @ shop.ocl:2", "inv priced: self.name <> '' and self.price > 0 @ shop.use:8",
	})
}

func TestALargeModelIsDrawnAroundTheCursor(t *testing.T) {
	text := "model Chain\n"
	for i := range 100 {
		text += fmt.Sprintf("class C%d end\n", i)
	}
	for i := range 99 {
		text += fmt.Sprintf("association A%d between C%[1]d[*] role before C%d[*] role after end\n", i, i+1)
	}
	e := launch(t, files{"w/shop.use": text})
	for line, want := range map[int][]string{51: {"C49", "C50", "C51"}, 121: {"C19", "C20", "C21"}, 0: {"C0", "C1", "C2"}} {
		params := cursor(modelURI, line, 0)
		params["limit"] = 3
		got, classes := e.draw(params), []string{}
		for element := range maps.Values(got.Elements) {
			if strings.HasPrefix(element.Text, "C") {
				classes = append(classes, element.Text)
			}
		}
		slices.Sort(classes)
		equal(t, classes, want)
		equal(t, got.Omitted, 97)
	}
}

func TestEachDiagramLensDrawsWhatItOffers(t *testing.T) {
	text := strings.Replace(shop, "end\n", "operations\n  cut() begin self.price := self.price - 1 end\nend\n", 1)
	e := solvingAtOnce(t, files{"w/shop.use": text})
	e.drawSolved(cursor(modelURI, 0, 0))
	var lenses []protocol.CodeLens
	e.call("textDocument/codeLens", object{"textDocument": object{"uri": modelURI}}, &lenses)
	var offered []string
	var counterexample object
	for _, lens := range lenses {
		if lens.Command.Command != "umlls.showDiagram" {
			continue
		}
		counterexample = nil
		if err := json.Unmarshal(lens.Command.Arguments[0], &counterexample); err != nil {
			t.Fatal(err)
		}
		got := e.draw(counterexample)
		offered = append(offered, fmt.Sprintf("%d: %s: %s%s", lens.Range.Start.Line+1, lens.Command.Title, got.Kind, got.Lack))
	}
	equal(t, offered, []string{"1: Show diagram: classes", "1: Find a valid state: witness", "7: Show counterexample: counterexample"})
	equal(t, e.draw(counterexample).blamed(), []string{"item1 : Item @ shop.use:2", "price = 0 @ shop.use:5"})

	// The counterexample is remembered, and must lead to where the text is now.
	e.open(modelURI, "use", "\n\n"+text)
	equal(t, e.drawSolved(counterexample).blamed(), []string{"item1 : Item @ shop.use:4", "price = 0 @ shop.use:7"})
	e.change(modelURI, 2, object{"text": strings.Replace(text, "- 1", "+ 1", 1)})
	equal(t, e.drawSolved(counterexample).Lack, "Item::cut is now safe: it never breaks the model (proved)")
}

func TestAnOperationIsCalledSafeOnlyIfThatIsProved(t *testing.T) {
	const text = `model Shop
class Item attributes price : Integer stock : Integer
operations
  cut() BODY
  sell() begin self.stock := self.stock - 1 end
end
constraints
context Item inv priced: self.price > 0 inv stocked: self.stock >= 0
`
	e := solvingAtOnce(t, files{})
	e.open(modelURI, "use", "")
	params := cursor(modelURI, 0, 0)
	params["kind"] = "counterexample"
	params["choice"] = "Item::cut breaks Item::priced"
	for i, c := range [][2]string{
		{"begin self.price := self.price + 1 end", "Item::cut is now safe"},
		{"begin self.stock := 0 - 1 end", "found no counterexample in which Item::cut breaks Item::priced, but Item::cut breaks Item::stocked"},
		{"begin self.price := self.prize end", "found no counterexample for Item::cut, but the text has errors"},
		{"begin self.price := 0 end pre: self.price < 0", "there is no counterexample to show for Item::cut: can never make a valid change"},
	} {
		e.change(modelURI, i+2, object{"text": strings.Replace(text, "BODY", c[0], 1)})
		contains(t, e.drawSolved(params).Lack, c[1])
	}
}

func TestAProofOfSafetyDoesNotWaitForTheRestOfTheSolving(t *testing.T) {
	e := launch(t, files{"w/shop.use": "model Shop\nclass Item attributes price : Integer operations cut() begin self.price := 1 end end\n"})
	params := cursor(modelURI, 0, 0)
	equal(t, e.draw(params).Solved, false)
	params["kind"] = "counterexample"
	params["choice"] = "Item::cut breaks Item::priced"
	got := e.draw(params)
	contains(t, got.Lack, "Item::cut is now safe")
	equal(t, got.Solved, true)
}

func TestAnSVGHasAnIDForEachElement(t *testing.T) {
	e := launch(t, files{"w/shop.use": shop, "w/shop.soil": freePen})
	params := cursor(stateURI, 2, 0)
	params["format"] = "svg"
	got := e.draw(params)
	equal(t, got.blamed(), []string{"pen : Item @ shop.soil:1", "price = 0 @ shop.soil:3"})
	contains(t, got.Text, `<g class="box" id="`+got.Focus+`">`)
	for id := range got.Elements {
		contains(t, got.Text, `id="`+id+`"`)
	}
}

func TestAnEditorThatShowsNoDiagramsGetsNoLensesForThem(t *testing.T) {
	equal(t, launch(t, files{"w/shop.use": shop}).lenses(modelURI), nil)
}

func TestARequestForAnUnknownDiagramIsRefused(t *testing.T) {
	e := launch(t, files{"w/shop.use": shop})
	for name, wrong := range (object{"kind": "timing", "format": "png", "limit": -1, "skip": maxSkip + 1}) {
		wantCode(t, e.try("umlls/diagram", object{"textDocument": object{"uri": modelURI}, name: wrong}, nil), jsonrpc2.InvalidParams)
	}
}

func TestEveryPrefixOfAModelIsDrawn(t *testing.T) {
	text := strings.Replace(shop, "constraints",
		"associationclass Pair between Item[*] role a Item[0..1] role b end\nclass Pen < Item end\nconstraints", 1)
	e := launch(t, files{"w/shop.soil": freePen})
	e.open(modelURI, "use", "")
	for end := range len(text) {
		e.change(modelURI, end+2, object{"text": text[:end]})
		params := cursor(modelURI, end, 0)
		contains(t, e.draw(params).Text, "graph diagram")
		params["format"] = "svg"
		contains(t, e.draw(params).Text, "<svg")
		e.draw(cursor(stateURI, 0, 0))
	}
}
