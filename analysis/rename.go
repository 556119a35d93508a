package analysis

import (
	"context"

	"umlls/analysis/ide"
)

// Rename changes a name everywhere, or says why it cannot. The request is the one that gave the snapshot.
func (w *Workspace) Rename(ctx context.Context, request Request, before *Snapshot, wanted ide.RenameRequest) (*ide.Renaming, error) {
	return before.Rename(ctx, &w.checker, request, wanted)
}
