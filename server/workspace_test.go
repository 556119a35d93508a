package server

import (
	"context"
	"sync/atomic"
	"testing"

	"go.lsp.dev/protocol"

	"umlls/analysis"
)

func TestWatchersAreRegistered(t *testing.T) {
	type registration struct {
		Method          string
		RegisterOptions object
	}
	got := next[struct{ Registrations []registration }](launch(t, nil), "client/registerCapability", nil)
	equal(t, got.Registrations, []registration{{"workspace/didChangeWatchedFiles", object{"watchers": []any{object{"globPattern": "**/*"}}}}})
}

func TestPlainEditorIsAskedNothing(t *testing.T) {
	e := connect(t, files{"w/shop.use": misspeltShop})
	e.call("initialize", object{"capabilities": object{}, "rootUri": "file:///w"}, nil)
	e.notify("initialized", object{})
	wantCodes(t, e.published(modelURI).Diagnostics, "unresolved")
	e.sync()
	equal(t, len(e.unread)+len(e.inbox), 0)
}

func TestAReportedFileIsReadAgainWhateverItsSizeAndTime(t *testing.T) {
	e := launch(t, files{"w/shop.use": shop, "w/shop.soil": "!new Item"})
	wantCodes(t, e.published(stateURI).Diagnostics, "invariant-violated")
	e.disk.overwrite("w/shop.soil", "!new Itme")
	e.fileEvent(stateURI, protocol.FileChangeTypeChanged)
	wantCodes(t, e.published(stateURI).Diagnostics, "unresolved")
}

func TestRenameEditsAClosedFileAsItIsNow(t *testing.T) {
	e := launch(t, files{"w/shop.use": shop, "w/shop.soil": "!new Item"})
	e.open(modelURI, "use", shop)
	e.diagnostics(modelURI, 1)
	e.disk.write("w/shop.soil", "-- No event tells of this line.\n!new Item")
	params := cursor(modelURI, 1, 7)
	params["newName"] = "Ware"
	var edit struct {
		DocumentChanges []struct {
			TextDocument struct{ URI string }
			Edits        []struct{ Range protocol.Range }
		}
	}
	e.call("textDocument/rename", params, &edit)
	firstEdits := map[string]protocol.Range{}
	for _, change := range edit.DocumentChanges {
		firstEdits[change.TextDocument.URI] = change.Edits[0].Range
	}
	equal(t, firstEdits[stateURI], span(1, 5, 1, 9))
}

func TestFilesChangeOnDisk(t *testing.T) {
	e := launch(t, files{"w/shop.use": shop})
	e.disk.write("w/shop.soil", freePen)
	e.fileEvent(stateURI, protocol.FileChangeTypeCreated)
	wantCodes(t, e.published(stateURI).Diagnostics, "invariant-violated")

	e.disk.write("w/shop.soil", "!new Thing")
	e.fileEvent(stateURI, protocol.FileChangeTypeChanged)
	wantCodes(t, e.published(stateURI).Diagnostics, "unresolved")

	e.disk.remove("w/shop.soil")
	e.fileEvent(stateURI, protocol.FileChangeTypeDeleted)
	wantCodes(t, e.published(stateURI).Diagnostics)
}

func TestFoldersChangeOnDisk(t *testing.T) {
	const inner = "file:///w/week1/shop.use"
	e := launch(t, files{"w/shop.use": misspeltShop})
	e.published(modelURI)

	e.disk.write("w/week1/shop.use", misspeltShop)
	e.fileEvent("file:///w/week1", protocol.FileChangeTypeCreated)
	wantCodes(t, e.published(inner).Diagnostics, "unresolved")

	e.disk.remove("w/week1")
	e.fileEvent("file:///w/week1", protocol.FileChangeTypeDeleted)
	wantCodes(t, e.published(inner).Diagnostics)

	e.disk.remove("w")
	e.fileEvent("file:///w", protocol.FileChangeTypeDeleted)
	wantCodes(t, e.published(modelURI).Diagnostics)
}

func TestChangesThatCannotMatterStartNoCheck(t *testing.T) {
	var checks atomic.Int32
	e := launch(t, files{"w/shop.use": shop, "w/notes.txt": ""}, func(s *server) {
		s.checker.check = func(w *analysis.Workspace, ctx context.Context, r analysis.Request) (*analysis.Snapshot, error) {
			if len(r.Overlay) > 0 {
				checks.Add(1)
			}
			return w.Check(ctx, r)
		}
	})
	e.open(modelURI, "use", shop)
	e.diagnostics(modelURI, 1)

	e.fileEvent(modelURI, protocol.FileChangeTypeChanged)
	e.fileEvent("file:///w/notes.txt", protocol.FileChangeTypeCreated)
	e.fileEvent("file:///w/.git/index.lock", protocol.FileChangeTypeDeleted)
	e.hover(modelURI, 0, 0)
	equal(t, checks.Load(), 1)
}

func TestWorkspaceFoldersComeAndGo(t *testing.T) {
	const added = "file:///x/shop.use"
	e := launch(t, files{"w/shop.use": misspeltShop, "x/shop.use": misspeltShop})
	wantCodes(t, e.published(modelURI).Diagnostics, "unresolved")

	e.notify("workspace/didChangeWorkspaceFolders", object{
		"event": object{"added": folderList("file:///x"), "removed": folderList("file:///w")},
	})
	wantCodes(t, e.published(modelURI).Diagnostics)
	wantCodes(t, e.published(added).Diagnostics, "unresolved")
}

func TestFileOutsideEveryFolderFindsItsModel(t *testing.T) {
	e := connect(t, files{"w/shop.use": shop, "w/shop.soil": freePen}).initialize(modernEditor)
	e.open(stateURI, "soil", freePen)
	wantCodes(t, e.diagnostics(stateURI, 1), "invariant-violated")
	wantCodes(t, e.published(modelURI).Diagnostics, "invariant-broken")

	e.close(stateURI)
	wantCodes(t, e.published(stateURI).Diagnostics)
	wantCodes(t, e.published(modelURI).Diagnostics)
}
