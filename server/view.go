package server

import (
	"maps"
	"slices"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"umlls/analysis"
	"umlls/analysis/project/settings"
	"umlls/lang/source"
)

// view is what the editor had open at one moment. It never changes.
type view struct {
	folders   []string
	documents documents
	settings  map[string]settings.Settings // by folder
	// manual and relatedPlaces say what a diagnostic may link to.
	relatedPlaces bool
	manual        string
	touched       map[string]int // as in analysis.Request
	// epoch counts all changes but typing.
	epoch int
}

func (v view) request() analysis.Request {
	overlay := make(map[string]string, len(v.documents))
	for path, d := range v.documents {
		overlay[path] = d.file.Text
	}
	paths := slices.Concat(v.folders, slices.Sorted(maps.Keys(overlay)))
	return analysis.Request{Paths: paths, Overlay: overlay, Touched: v.touched, Defaults: v.settings, Editor: true, Accepting: true}
}

// latestFirst lists the paths of the documents, from the one that was last opened or edited.
func (v view) latestFirst() []string {
	return slices.SortedFunc(maps.Keys(v.documents), func(a, b string) int { return v.documents[b].revision - v.documents[a].revision })
}

// uriOf is the URI under which the editor knows a path.
func (v view) uriOf(path string) uri.URI {
	if d, open := v.documents[path]; open {
		return d.spelling
	}
	return fileURI(path)
}

func (v view) locationOf(at source.Span) protocol.Location {
	return protocol.Location{URI: v.uriOf(at.File.Path), Range: rangeOf(at)}
}

// findings is a view with the snapshot made from it.
type findings struct {
	view
	snapshot *analysis.Snapshot
}

// fileAt is the checked file that a URI names, or nil.
func (f findings) fileAt(address uri.URI) *source.File {
	if d, open := f.documents.find(address); open {
		return f.snapshot.File(d.file.Path)
	}
	if path, onDisk := diskPath(address); onDisk {
		return f.snapshot.File(path)
	}
	return nil
}

// cursorAt is the empty span at a position. It is nowhere if the file is not checked.
func (f findings) cursorAt(at protocol.TextDocumentPositionParams) source.Span {
	file := f.fileAt(at.TextDocument.URI)
	if file == nil {
		return source.Span{}
	}
	return cursorIn(file, at.Position)
}
