package server

import (
	"maps"
	"reflect"
	"slices"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"umlls/analysis/check"
	"umlls/lang/source"
)

// published holds the diagnostics of each document that is open or has any.
type published map[uri.URI]listing

type listing struct {
	revision    int // 0 if the document is not open
	version     protocol.Optional[int32]
	diagnostics []protocol.Diagnostic
}

// publish brings the editor up to date, for as long as the round is the latest. Without a snapshot it clears all.
func (c *checker) publish(r *round, snapshot *check.Snapshot) {
	c.reporting.Lock()
	change, err := contain(func() (delta, error) { return c.deltaTo(r, snapshot), nil })
	if err != nil {
		snapshot = nil
		change = c.deltaTo(r, nil)
	}
	if !r.retired() {
		c.last = sentSnapshot{}
		if c.sendAll(r, change) {
			c.last = sentSnapshot{snapshot, r.view.epoch}
		}
	}
	c.reporting.Unlock()
	if err != nil {
		c.complain(r, "placing diagnostics", err)
	}
}

// sentSnapshot is a snapshot that the editor has been sent in full.
type sentSnapshot struct {
	snapshot *check.Snapshot
	epoch    int
}

// delta is what to show in some documents. Those that it covers and has no listing for are cleared.
type delta struct {
	covered []uri.URI
	wanted  published
}

// deltaTo covers only what typing has changed since the last snapshot that was sent, if it can tell.
func (c *checker) deltaTo(r *round, snapshot *check.Snapshot) delta {
	v := r.view
	if snapshot == nil || r.retired() {
		return delta{slices.Collect(maps.Keys(c.shown)), v.listings(nil)}
	}
	changed, diagnostics, known := snapshot.Changes(c.last.snapshot)
	if !known || c.last.epoch != v.epoch {
		return delta{slices.Collect(maps.Keys(c.shown)), v.listings(snapshot.Diagnostics())}
	}
	u := delta{wanted: published{}}
	for _, d := range v.documents {
		u.wanted[d.spelling] = listing{d.revision, protocol.NewOptional(d.version), c.shown[d.spelling].diagnostics}
	}
	fresh := v.listings(diagnostics)
	for path := range changed {
		address := v.uriOf(path)
		u.covered = append(u.covered, address)
		if list, has := fresh[address]; has {
			u.wanted[address] = list
		}
	}
	return u
}

// sendAll sends the listings that differ from those on show, and reports whether it has sent them all.
func (c *checker) sendAll(r *round, u delta) bool {
	// Clearing comes first, since two spellings of a URI may be one document to the editor.
	slices.Sort(u.covered)
	for _, address := range u.covered {
		if _, stays := u.wanted[address]; stays {
			continue
		}
		if len(c.shown[address].diagnostics) > 0 && !c.send(r, address, listing{}) {
			return false
		}
		delete(c.shown, address)
	}
	for _, address := range slices.Sorted(maps.Keys(u.wanted)) {
		list := u.wanted[address]
		if !reflect.DeepEqual(list, c.shown[address]) && !c.send(r, address, list) {
			return false
		}
		c.shown[address] = list
	}
	return true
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
	for _, entry := range source.Fold(diagnostics) {
		for _, mark := range marksOf(entry) {
			byPath[mark.File.Path] = append(byPath[mark.File.Path], v.diagnosticOf(entry.Diagnostic, mark))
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
