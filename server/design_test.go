package server

import (
	"testing"

	"go.lsp.dev/protocol"
)

func TestSettingsAreReadWhenTheyChange(t *testing.T) {
	const (
		drawnURI, settingsURI = "file:///w/m.uml", "file:///w/umlls.toml"
		drawn                 = `<uml:Model xmlns:xmi="http://www.omg.org/spec/XMI/20131001" xmlns:uml="http://www.eclipse.org/uml2/5.0.0/UML" name="M">
  <packagedElement xmi:type="uml:Association" name="Loose"/>
</uml:Model>`
	)
	e := launch(t, files{"w/m.uml": drawn})
	wantCodes(t, e.published(drawnURI).Diagnostics, "design-rule")

	e.disk.write("w/umlls.toml", "[design-rules]\r\ntwoEnds = false\r\n")
	e.fileEvent(settingsURI, protocol.FileChangeTypeCreated)
	wantCodes(t, e.published(drawnURI).Diagnostics)

	e.disk.write("w/umlls.toml", "[design-rules]\ntwoEnd = false\n")
	e.fileEvent(settingsURI, protocol.FileChangeTypeChanged)
	wantCodes(t, e.published(drawnURI).Diagnostics, "design-rule")
	wantCodes(t, e.published(settingsURI).Diagnostics, "unresolved")
}
