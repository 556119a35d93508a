package server

import (
	"context"
	"slices"
	"strings"
	"testing"
	"time"

	"go.lsp.dev/protocol"

	"umlls/analysis"
	"umlls/analysis/check"
	"umlls/analysis/ide"
	"umlls/analysis/query"
	"umlls/lang/notation"
	"umlls/lang/source"
)

// heldSolve is a slow pass that waits until the test lets it go on.
type heldSolve struct {
	ctx    context.Context
	report func(subject string, done, total int)
	resume chan struct{}
}

// holdSolver starts the solver and its progress at once, holds it on an open model,
// and lets it find a contradiction even if it was cancelled meanwhile.
func holdSolver(held chan<- heldSolve) func(*server) {
	return func(s *server) {
		s.checker.pause, s.checker.quiet = 0, 0
		s.checker.solve = func(checked *analysis.Snapshot, ctx context.Context, options check.Options) (*analysis.Snapshot, error) {
			if checked.File("w/shop.use") == nil {
				return checked, nil
			}
			pass := heldSolve{ctx, options.Schedule.Progress, make(chan struct{})}
			held <- pass
			<-pass.resume
			return withContradiction(checked), nil
		}
	}
}

const impossibleShop = shop + "context Item inv free: self.price = 0\n"

// withContradiction adds a finding of the kind that a solver makes in impossibleShop.
func withContradiction(checked *analysis.Snapshot) *analysis.Snapshot {
	file := checked.File("w/shop.use")
	find := func(word string) source.Span {
		start := strings.Index(file.Text, word)
		return file.Span(start, start+len(word))
	}
	found := source.Diagnostic{
		Span: find("priced"), Code: "contradiction", Message: "Item::priced contradicts Item::free", MarkRelated: true,
		Related: []source.Related{
			{Span: find("priced"), Message: "a member", Blamed: true},
			{Span: find("free"), Message: "a member", Blamed: true},
			{Span: find("Item"), Message: "left without instances"},
		},
		Explanation: []source.Step{{Text: "no price is both"}},
		Fixes:       []source.Fix{{Title: "Allow 0", Edits: []source.Edit{{Span: find("> 0"), Text: ">= 0"}}}},
	}
	solved := checked.Revised(source.Compare(file, file), func(subject notation.Subject, _ []*check.Result) notation.Subject {
		contradictory := *subject.Base()
		contradictory.Report.Diagnostics = []source.Diagnostic{found}
		return &contradictory
	})
	return &analysis.Snapshot{Snapshot: solved, Features: ide.Features{Snapshot: solved}, Questions: query.Questions{Snapshot: solved}}
}

func TestFastPassAndRequestsDoNotWaitForTheSolver(t *testing.T) {
	held := make(chan heldSolve)
	e := launch(t, nil, holdSolver(held))
	e.open(modelURI, "use", impossibleShop)
	pass := receive(t, held)
	wantCodes(t, e.diagnostics(modelURI, 1))
	contains(t, e.hover(modelURI, 1, 7).Contents.Value, "class Item")

	close(pass.resume)
	found := e.diagnostics(modelURI, 1)
	wantCodes(t, found, "contradiction", "contradiction")
	equal(t, []protocol.Range{found[0].Range, found[1].Range}, []protocol.Range{span(7, 17, 7, 23), span(8, 17, 8, 21)})
	for _, d := range found {
		at := d.Range.Start
		contains(t, e.hover(modelURI, int(at.Line), int(at.Character)).Contents.Value, "no price is both")
		actions := e.codeActions(modelURI, d.Range)
		equal(t, len(actions), 1)
		equal(t, []any{actions[0].Title, actions[0].IsPreferred, actions[0].Diagnostics}, []any{"Allow 0", false, []diagnostic{d}})
	}
}

func TestEditCancelsTheSolverAndItsAnswerIsDropped(t *testing.T) {
	held := make(chan heldSolve)
	e := launch(t, nil, holdSolver(held))
	e.open(modelURI, "use", impossibleShop)
	first := receive(t, held)
	wantCodes(t, e.diagnostics(modelURI, 1))

	e.change(modelURI, 2, object{"text": "\n" + impossibleShop})
	receive(t, first.ctx.Done())
	close(first.resume)
	second := receive(t, held)
	equal(t, e.published(modelURI), publication{modelURI, new(2), []diagnostic{}})

	close(second.resume)
	solved := e.published(modelURI)
	equal(t, solved.Version, new(2))
	wantCodes(t, solved.Diagnostics, "contradiction", "contradiction")
}

func TestSolverShowsProgressUntilTheNextEdit(t *testing.T) {
	type progress struct {
		Token string
		Value struct {
			Kind, Title, Message string
			Percentage           int
		}
	}
	held := make(chan heldSolve)
	e := launch(t, nil, holdSolver(held))
	e.open(modelURI, "use", impossibleShop)
	pass := receive(t, held)
	defer close(pass.resume)

	pass.report("Shop", 1, 4)
	shown := next(e, "$/progress", func(p progress) bool { return p.Value.Message == "Shop" })
	equal(t, shown.Value.Percentage, 25)
	next(e, "window/workDoneProgress/create", func(p progress) bool { return p.Token == shown.Token })
	if shown.Value.Kind != "begin" {
		next(e, "$/progress", func(p progress) bool { return p.Token == shown.Token && p.Value.Kind == "begin" })
	}

	pass.report("Store", 3, 4)
	later := next(e, "$/progress", func(p progress) bool { return p.Value.Message == "Store" })
	equal(t, []any{later.Token, later.Value.Kind, later.Value.Percentage}, []any{shown.Token, "report", 75})

	e.close(modelURI)
	next(e, "$/progress", func(p progress) bool { return p.Token == shown.Token && p.Value.Kind == "end" })
}

func TestPlainEditorIsShownNoProgress(t *testing.T) {
	held := make(chan heldSolve)
	e := connect(t, nil, holdSolver(held)).initialize(`{}`)
	e.open(modelURI, "use", impossibleShop)
	pass := receive(t, held)
	e.diagnostics(modelURI, 1)
	pass.report("Shop", 1, 4)
	close(pass.resume)
	e.diagnostics(modelURI, 1)
	equal(t, len(e.unread)+len(e.inbox), 0)
}

func TestPanicInTheSolverKeepsTheFastPass(t *testing.T) {
	e := launch(t, nil, func(s *server) {
		s.checker.pause = 0
		s.checker.solve = func(checked *analysis.Snapshot, _ context.Context, _ check.Options) (*analysis.Snapshot, error) {
			if len(checked.Files()) == 0 {
				return checked, nil
			}
			panic("boom")
		}
	})
	e.open(modelURI, "use", misspeltShop)
	contains(t, next[struct{ Message string }](e, "window/showMessage", nil).Message, "umlls failed while solving", "boom")
	wantCodes(t, e.diagnostics(modelURI, 1), "unresolved")
	contains(t, e.hover(modelURI, 1, 7).Contents.Value, "class Item")
}

func TestRealSolverMarksEveryMemberOfAContradiction(t *testing.T) {
	e := launch(t, nil, func(s *server) { s.checker.pause = 0 })
	e.open(modelURI, "use", impossibleShop)
	wantCodes(t, e.diagnostics(modelURI, 1))

	found := e.diagnostics(modelURI, 1)
	wantCodes(t, found, "contradiction", "contradiction")
	var lines []uint32
	for _, d := range found {
		at := d.Range.Start
		lines = append(lines, at.Line)
		explained := e.hover(modelURI, int(at.Line), int(at.Character)).Contents.Value
		contains(t, explained, "Item::priced", "Item::free")
		// The editor shows the message above the hover.
		contains(t, d.Message, "contradict each other")
		equal(t, strings.Contains(explained, "contradict each other"), false)
	}
	slices.Sort(lines)
	equal(t, lines, []uint32{7, 8})
}

func TestTheLeastCountsAreShownOnceTheSolverHasThem(t *testing.T) {
	const trio = "model Trio\nclass Band -- three play\nend\nclass Player\nend\nassociation Plays between\n  Band[1]\n  Player[3]\nend\n"
	e := connect(t, nil,
		func(s *server) { s.checker.pause = 0 }).initialize(`{"workspace": {"inlayHint": {"refreshSupport": true}}}`, "file:///w")
	e.open(modelURI, "use", trio)
	type hint struct {
		Position protocol.Position
		Label    string
	}
	var hints []hint
	for len(hints) == 0 {
		next[object](e, "workspace/inlayHint/refresh", nil)
		e.call("textDocument/inlayHint", object{"textDocument": object{"uri": modelURI}, "range": span(0, 0, 9, 0)}, &hints)
	}
	equal(t, hints, []hint{
		{protocol.Position{Line: 1, Character: 24}, "at least 1"}, {protocol.Position{Line: 3, Character: 12}, "at least 3"},
	})
}

// endless has no state, and the solver cannot prove that in the life of a test.
const endless = `model Loft
class Pigeon attributes hole : Integer end
class Loft end
association Roosts between Loft[1] role loft Pigeon[30] role pigeons end
constraints
context Pigeon inv housed: hole > 0 and hole < 30 and loft.pigeons->forAll(p | p <> self implies p.hole <> self.hole)
`

func TestTheOpenFileIsSolvedWhileItsNeighboursNeverAre(t *testing.T) {
	onDisk := files{"w/a/loft.use": endless, "w/b/loft.use": endless}
	e := connect(t, onDisk, func(s *server) { s.checker.pause, s.checker.shortTry = 0, time.Millisecond })
	e.initialize(lensEditor, "file:///w")
	e.open(modelURI, "use", impossibleShop)
	for version := 1; version <= 3; version++ {
		found := next(e, "textDocument/publishDiagnostics", func(p publication) bool {
			return p.URI == modelURI && *p.Version == version && len(p.Diagnostics) > 0
		})
		wantCodes(t, found.Diagnostics, "contradiction", "contradiction")
		next[any](e, "workspace/codeLens/refresh", nil)
		e.change(modelURI, version+1, replace(span(0, 0, 0, 0), "\n"))
	}
}
