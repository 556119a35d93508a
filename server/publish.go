package server

import (
	"maps"
	"reflect"
	"slices"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"umlls/lang/source"
)

// published holds the diagnostics of each document that is open or has any.
type published map[uri.URI]listing

type listing struct {
	revision    int // 0 if the document is not open
	version     protocol.Optional[int32]
	diagnostics []protocol.Diagnostic
}

// publish brings the editor up to date, for as long as the round is the latest.
func (c *checker) publish(r *round, diagnostics []source.Diagnostic) {
	if r.retired() {
		return
	}
	wanted, err := contain(func() (published, error) { return r.view.listings(diagnostics), nil })
	if err != nil {
		c.complain(r, "placing diagnostics", err)
		wanted = r.view.listings(nil)
	}

	c.reporting.Lock()
	defer c.reporting.Unlock()
	// Clearing comes first, since two spellings of a URI may be one document to the editor.
	for _, address := range slices.Sorted(maps.Keys(c.shown)) {
		if _, stays := wanted[address]; stays {
			continue
		}
		if len(c.shown[address].diagnostics) == 0 || c.send(r, address, listing{}) {
			delete(c.shown, address)
		}
	}
	for _, address := range slices.Sorted(maps.Keys(wanted)) {
		if list := wanted[address]; !reflect.DeepEqual(list, c.shown[address]) && c.send(r, address, list) {
			c.shown[address] = list
		}
	}
}

func (c *checker) send(r *round, address uri.URI, list listing) (sent bool) {
	params := &protocol.PublishDiagnosticsParams{
		URI:         address,
		Version:     list.version,
		Diagnostics: append([]protocol.Diagnostic{}, list.diagnostics...),
	}
	return !r.retired() && c.client.PublishDiagnostics(r.current, params) == nil
}

func (v view) listings(diagnostics []source.Diagnostic) published {
	byPath := map[string][]protocol.Diagnostic{}
	for _, d := range source.FoldSkips(diagnostics) {
		for _, mark := range marks(d) {
			path := mark.Span.File.Path
			byPath[path] = append(byPath[path], v.diagnosticOf(mark))
		}
	}
	all := published{}
	for path, list := range byPath {
		all[v.uriOf(path)] = listing{diagnostics: list}
	}
	for path, d := range v.documents {
		all[d.spelling] = listing{d.revision, protocol.NewOptional(d.version), byPath[path]}
	}
	return all
}
