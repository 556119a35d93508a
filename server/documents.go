package server

import (
	"fmt"
	"maps"
	"slices"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"umlls/lang/source"
)

// document is one version of a text that the editor has open.
type document struct {
	key      uri.URI // canonical
	spelling uri.URI // as the editor wrote it, since not every editor takes another spelling for the same file
	version  int32
	revision int // unlike a version, never repeats when a document is opened again
	file     *source.File
}

// openParams is protocol.DidOpenTextDocumentParams, but for the URI, which decoding would make canonical.
type openParams struct {
	TextDocument struct {
		URI        string `json:"uri"`
		LanguageID string `json:"languageId"`
		Version    int32  `json:"version"`
		Text       string `json:"text"`
	} `json:"textDocument"`
}

func (s *server) didOpen(params *openParams) error {
	opened := params.TextDocument
	key, err := uri.ParseStrict(opened.URI)
	if err != nil {
		return fmt.Errorf("opening %q: %w", opened.URI, err)
	}
	if path, ours := documentPath(key, opened.LanguageID); ours {
		if earlier, found := s.documents.find(key); found {
			delete(s.documents, earlier.file.Path)
		}
		s.epoch++
		s.store(document{key: key, spelling: uri.URI(opened.URI), version: opened.Version, file: source.NewFile(path, opened.Text)})
	}
	return nil
}

// changeParams is protocol.DidChangeTextDocumentParams, which reads a whole text twice to tell the two kinds of change apart.
type changeParams struct {
	TextDocument   protocol.VersionedTextDocumentIdentifier `json:"textDocument"`
	ContentChanges []struct {
		Range *protocol.Range `json:"range"`
		Text  string          `json:"text"`
	} `json:"contentChanges"`
}

func (s *server) didChange(params *changeParams) error {
	edited, open := s.documents.find(params.TextDocument.URI)
	if !open {
		return nil
	}
	for _, change := range params.ContentChanges {
		if change.Range != nil {
			edited.file = edited.file.Edited(spanOf(edited.file, *change.Range), change.Text)
		} else {
			edited.file = source.NewFile(edited.file.Path, change.Text)
		}
	}
	edited.version = params.TextDocument.Version
	s.store(edited)
	return nil
}

func (s *server) didClose(params *protocol.DidCloseTextDocumentParams) error {
	if closed, open := s.documents.find(params.TextDocument.URI); open {
		delete(s.documents, closed.file.Path)
		s.recheck()
	}
	return nil
}

func (s *server) store(d document) {
	s.revision++
	d.revision = s.revision
	s.documents[d.file.Path] = d
	s.startRound()
}

// recheck follows a change that is no typing.
func (s *server) recheck() {
	s.epoch++
	s.startRound()
}

// startRound drops the work on older text and starts on the present one.
func (s *server) startRound() {
	s.checker.start(s.life, view{
		folders: slices.Clone(s.folders), documents: maps.Clone(s.documents), settings: s.configuration.byFolder,
		manual: s.manual, relatedPlaces: s.abilities.relatedPlaces, touched: s.touched, epoch: s.epoch,
	})
}

// documents holds the open documents by path.
type documents map[string]document

func (all documents) find(key uri.URI) (document, bool) {
	for _, d := range all {
		if d.key == key {
			return d, true
		}
	}
	return document{}, false
}
