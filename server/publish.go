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
	wanted, err := contain(func() (published, error) { return c.listings(r, snapshot), nil })
	if err != nil {
		wanted = r.view.listings(nil)
		snapshot = nil
	}
	if !r.retired() {
		c.last = sentSnapshot{}
		if c.update(r, wanted) {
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

// listings gives all that the editor should show. It takes over from the last publication what typing has not changed.
func (c *checker) listings(r *round, snapshot *check.Snapshot) published {
	v := r.view
	if snapshot == nil || r.retired() {
		return v.listings(nil)
	}
	changed, diagnostics, known := snapshot.Changes(c.last.snapshot)
	if !known || c.last.epoch != v.epoch {
		return v.listings(snapshot.Diagnostics())
	}
	fresh := v.listings(diagnostics)
	wanted := maps.Clone(c.shown)
	for path := range changed {
		address := v.uriOf(path)
		delete(wanted, address)
		if list, has := fresh[address]; has {
			wanted[address] = list
		}
	}
	for _, d := range v.documents {
		wanted[d.spelling] = listing{d.revision, protocol.NewOptional(d.version), wanted[d.spelling].diagnostics}
	}
	return wanted
}

// update sends the listings that differ from those on show, and reports whether it has sent them all.
func (c *checker) update(r *round, wanted published) bool {
	// Clearing comes first, since two spellings of a URI may be one document to the editor.
	isGone := func(address uri.URI) bool {
		_, stays := wanted[address]
		return !stays
	}
	for _, address := range addresses(c.shown, isGone) {
		if len(c.shown[address].diagnostics) > 0 && !c.send(r, address, listing{}) {
			return false
		}
		delete(c.shown, address)
	}
	for _, address := range addresses(wanted, func(address uri.URI) bool { return !wanted[address].equals(c.shown[address]) }) {
		if !c.send(r, address, wanted[address]) {
			return false
		}
		c.shown[address] = wanted[address]
	}
	return true
}

// addresses lists some of the documents, in order.
func addresses(all published, picked func(uri.URI) bool) (list []uri.URI) {
	for address := range all {
		if picked(address) {
			list = append(list, address)
		}
	}
	slices.Sort(list)
	return list
}

func (l listing) equals(other listing) bool {
	return l.revision == other.revision && reflect.DeepEqual(l.diagnostics, other.diagnostics)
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
		for _, mark := range check.Marks(d) {
			byPath[mark.File.Path] = append(byPath[mark.File.Path], v.diagnosticOf(d, mark))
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
