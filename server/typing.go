package server

import (
	"context"
	"time"

	"go.lsp.dev/protocol"

	"umlls/lang/source"
)

// briefWait is how long a request that comes with typing waits for the check of a small file, which is about to end.
const briefWait = 5 * time.Millisecond

// whileTyping makes a question that needs no check of the present text. Its reply gets the present view,
// the cursor in the present text, and a snapshot that may be of an older one.
func whileTyping[Params, Result any](
	c *checker, place func(*Params) protocol.TextDocumentPositionParams, reply func(findings, source.Span, *Params) Result,
) question {
	afterCheck := asking(func(f findings, params *Params) Result { return reply(f, f.cursorAt(place(params)), params) })
	return func(ctx context.Context, asked *round, raw []byte) (any, error) {
		params, err := decode[Params](raw)
		if err != nil {
			return nil, err
		}
		d, open := asked.view.documents.find(place(params).TextDocument.URI)
		last := c.lastChecked.Load()
		if !open || !last.knows(d.file) || c.endsSoon(asked, last.snapshot.Affected(d.file.Path)) {
			return afterCheck(ctx, asked, raw)
		}
		return reply(findings{asked.view, last.snapshot}, cursorIn(d.file, place(params).Position), params), nil
	}
}

// knows reports whether the snapshot has a text, or an earlier one from which the editor has typed it.
func (f *findings) knows(file *source.File) bool {
	if f == nil || f.snapshot.File(file.Path) == nil {
		return false
	}
	_, wasOpen := f.documents[file.Path]
	return wasOpen || f.snapshot.File(file.Path).Text == file.Text
}

// endsSoon reports whether a round's fast pass is over, after a brief wait if it has few bytes to go through.
func (c *checker) endsSoon(r *round, affected int) bool {
	if affected < c.previewFrom {
		select {
		case <-r.checked:
		case <-time.After(c.patience):
		}
	}
	return r.snapshot.Load() != nil
}

// present carries a place of the snapshot to the text that the editor has now. Text that has changed is nowhere.
func (f findings) present(at source.Span) source.Span {
	if d, open := f.documents[at.File.Path]; open {
		at, _ = carry(at, d.file)
	}
	return at
}

// carry finds a place in another version of its file.
func carry(at source.Span, to *source.File) (source.Span, bool) {
	if at.File.Text == to.Text {
		return to.Span(at.Start, at.End), true
	}
	revision := source.Compare(at.File, to)
	if revision == nil || revision.Changed(at) {
		return source.Span{}, false
	}
	return revision.Move(at)
}
