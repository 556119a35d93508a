package server

import (
	"strings"
	"testing"

	"go.lsp.dev/protocol"
)

var stable = files{"w/stable.use": `model Stable
class Horse end
class Stall end
association Stands between Horse[0..1] role horse Stall[1] role stall end
`}

const evening = `import 'stable.use'
partial Evening {
	h : Horse
	[M] box : Stall
	Stands(h, box)
}
`

func TestAPartialModelHasALensHoversNamesAndHints(t *testing.T) {
	b := openSolved(t, stable, "plan.mavo", crlf(evening))
	equal(t, b.lenses(b.address), []string{"consistency: its constraints can be met (consistent, proved)"})
	contains(t, b.hover(b.address, 3, 2).Contents.Value, "M: may or may not exist", "P: is at most one object")
	contains(t, b.hover(b.address, 1, 9).Contents.Value, "COMP: every object and link belongs to an atom")
	for _, name := range [][2]int{{2, 6}, {4, 2}, {4, 12}} {
		equal(t, len(b.definition(b.address, name[0], name[1])), 1)
	}
	wantCodes(t, b.found, "decided")

	b.apply(b.fix("Remove the M of box"))
	contains(t, b.text, crlf("\n\tbox : Stall\n"))
	wantCodes(t, b.found)

	b.set(strings.Replace(b.text, "Stands(h, box)", "", 1))
	equal(t, b.lenses(b.address), []string{"consistency: its constraints cannot be met (inconsistent, proved)"})
}

func TestARefinementRuleIsMendedInTheEditor(t *testing.T) {
	b := openSolved(t, stable, "rules.mavo", crlf(`import 'stable.use'
refine Fill {
	from [?] { [EPC] s : Stall }
	to [?] { [EPC] s : Stall; [EPC] h : Horse; [EPC] Stands(h, s) }
}
`))
	equal(t, b.lenses(b.address), []string{
		"ref1: can leave no concretization at all (fail, proved)", "ref2: can add a concretization (fail, proved)",
	})
	contains(t, b.hover(b.address, 1, 8).Contents.Value, "partial Before { s : Stall; horse : Horse; Stands(horse, s) }")

	b.apply(b.fix("Apply Fill only to incomplete models (INC)"))
	b.apply(b.fix("Add `forbid { [???] horse : Horse; [???] Stands(horse, s) }` (passes up to scope 4)"))
	equal(t, b.lenses(b.address), []string{
		"ref1: leaves some concretization (pass, up to scope 4)", "ref2: adds no concretization (pass, proved)",
	})
	wantCodes(t, b.found)
}

func TestACodeActionAppliesRules(t *testing.T) {
	b := openSolved(t, stable, "plan.mavo", crlf(evening+"refine Sure { from [?] { [M??] s : Stall } to [?] { [E??] s : Stall } }\n"))
	b.apply(b.fix("Apply Sure to Evening"))
	contains(t, b.text, crlf("partial EveningRefined {\n  h : Horse\n  box : Stall\n"),
		"refinement EveningStep : Evening -> EveningRefined { }")
	equal(t, b.lenses(b.address)[3:], []string{
		"consistency: its constraints can be met (consistent, proved)",
		"ref1: leaves some concretization (pass, proved)",
		"ref2: adds no concretization (pass, proved)",
	})
}

func TestRulesThatDoNotTerminateAreOfferedDisabled(t *testing.T) {
	const address, endless = "file:///w/plan.mavo", `import 'stable.use'
partial Open [INC] { }
refine Build { from [INC] { } to [INC] { [EPC] s : Stall } }
`
	offered := func(abilities string) (actions []protocol.CodeAction) {
		e := connect(t, stable).initialize(abilities, "file:///w")
		e.open(address, "mavo", endless)
		e.call("textDocument/codeAction",
			object{"textDocument": object{"uri": address}, "range": span(1, 9, 1, 9), "context": object{"diagnostics": []object{}}}, &actions)
		return actions
	}
	equal(t, len(offered(lensEditor)), 0)
	actions := offered(`{"textDocument": {"codeAction": {"disabledSupport": true}}}`)
	equal(t, len(actions), 1)
	contains(t, actions[0].Disabled.Reason, "does not seem to terminate", "Build")
}
