package server

import (
	"strings"
	"testing"

	"go.lsp.dev/protocol"

	"umlls/lang/source"
)

const (
	metamodelURI = "file:///w/hive.ecore"

	hive = `<?xml version="1.0" encoding="UTF-8"?>
<ecore:EPackage xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xmlns:ecore="http://www.eclipse.org/emf/2002/Ecore" name="hive" nsURI="urn:hive">
  <eClassifiers xsi:type="ecore:EClass" name="Hive">
    <eAnnotations source="http://www.eclipse.org/emf/2002/Ecore">
      <details key="constraints" value="roomy"/>
    </eAnnotations>
    <eAnnotations source="http://www.eclipse.org/emf/2002/Ecore/OCL/Pivot">
      <details key="roomy" value="'🐝' &lt;> ''&#xA;  and 2 &lt; frames"/>
    </eAnnotations>
    <eStructuralFeatures xsi:type="ecore:EAttribute" name="frames" eType="ecore:EDataType http://www.eclipse.org/emf/2002/Ecore#//EInt"/>
  </eClassifiers>
</ecore:EPackage>
`
	smallHive = `<hive:Hive xmlns:hive="urn:hive" frames="1"/>`
)

// placeOf is the range of the last occurrence of a part of a text.
func placeOf(text, part string) protocol.Range {
	start := strings.LastIndex(text, part)
	return rangeOf(source.NewFile("", text).Span(start, start+len(part)))
}

func TestAnErrorInEmbeddedOCLIsMarkedAndMendedInsideTheXML(t *testing.T) {
	misspelt := crlf(strings.Replace(hive, "&lt; frames", "&lt; framse", 1))
	b := openSolved(t, nil, "hive.ecore", misspelt)
	wantCodes(t, b.found, "unresolved")
	equal(t, b.found[0].Range, placeOf(misspelt, "framse"))
	b.apply(b.fix("Change to `frames`"))
	equal(t, b.text, crlf(hive))
	wantCodes(t, b.found)
}

func TestNamesInEmbeddedOCLHaveHoversAndDefinitions(t *testing.T) {
	e := launch(t, nil)
	e.open(metamodelURI, "xml", hive)
	use := placeOf(hive, `frames"/>`).Start
	contains(t, e.hover(metamodelURI, int(use.Line), int(use.Character)).Contents.Value, "frames", "Integer")
	equal(t, e.definition(metamodelURI, int(use.Line), int(use.Character))[0].TargetSelectionRange, placeOf(hive, "frames"))
}

func TestAnXMIStateFollowsItsMetamodelOnDisk(t *testing.T) {
	const address = "file:///w/garden.xmi"
	e := launch(t, files{"w/hive.ecore": hive, "w/garden.xmi": smallHive})
	wantCodes(t, e.published(address).Diagnostics, "invariant-violated")
	e.disk.write("w/hive.ecore", strings.Replace(hive, "2 &lt;", "0 &lt;", 1))
	e.fileEvent(metamodelURI, protocol.FileChangeTypeChanged)
	wantCodes(t, e.published(address).Diagnostics)
}

func TestAQuickFixMendsAnXMIState(t *testing.T) {
	b := openSolved(t, files{"w/hive.ecore": hive}, "garden.xmi", smallHive)
	contains(t, b.hover(b.address, 0, 7).Contents.Value, "Why `Hive1` breaks `Hive::roomy`", "2 < frames")
	b.apply(b.fix("Set Hive1.frames to 3"))
	equal(t, b.text, `<hive:Hive xmlns:hive="urn:hive" frames="3"/>`)
	wantCodes(t, b.found)
}

func TestAGuardComesFromEmbeddedOCL(t *testing.T) {
	b := openSolved(t, files{"w/hive.ecore": hive}, "hive.alf", "context Hive\nactivity refit(in n: Integer) { self.frames = n; }\n")
	wantCodes(t, b.found, "may-violate")
	actions := b.codeActions(b.address, everywhere)
	if len(actions) == 0 {
		t.Fatal("there is no fix")
	}
	b.apply(actions[0])
	contains(t, b.lenses(b.address)[0], "never breaks the model")
}

func TestUnsavedSettingsAreCheckedAndObeyed(t *testing.T) {
	const settings, address = "file:///w/umlls.toml", "file:///w/tools.uml"
	e := launch(t, files{"w/tools.uml": `<uml:Model xmlns:xmi="http://www.omg.org/spec/XMI/20131001" xmlns:uml="http://www.eclipse.org/uml2/5.0.0/UML" name="Tools">
  <packagedElement xmi:type="uml:Interface" xmi:id="a" name="Sharp"><ownedOperation xmi:id="b" name="cut" visibility="private"/></packagedElement>
</uml:Model>`})
	wantCodes(t, e.published(address).Diagnostics, "design-rule")
	e.open(settings, "plaintext", "[design-rules]\npublicInterfaceOperation = false\n")
	equal(t, e.diagnostics(settings, 1)[0].Range, span(1, 0, 1, 24))
	e.change(settings, 2, replace(span(1, 0, 1, 24), "publicInterfaceOperations"))
	wantCodes(t, e.diagnostics(settings, 2))
	wantCodes(t, e.published(address).Diagnostics)
}
