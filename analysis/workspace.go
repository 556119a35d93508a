package analysis

import (
	"context"
	"io/fs"

	"umlls/analysis/analyzers/design"
	"umlls/analysis/check"
	"umlls/analysis/ide"
	"umlls/analysis/project"
	"umlls/analysis/project/settings"
)

// Request says what to check.
type Request = project.Request

// Workspace keeps what one check can leave to the next.
type Workspace struct{ checker check.Checker }

// NewWorkspace makes a workspace on a file system.
func NewWorkspace(fsys fs.FS) *Workspace {
	return &Workspace{check.Checker{Project: newProject(fsys), Analyzers: analyzers}}
}

func newProject(fsys fs.FS) *project.Project {
	return &project.Project{Disk: fsys, Notations: Notations, DesignRules: func() []string { return design.BuiltIn().Names() }}
}

// Check reads, types and runs what a request names, and checks each state. It asks no solver.
// The error is the context's, or a *project.PathError.
func (w *Workspace) Check(ctx context.Context, request Request) (*Snapshot, error) {
	return wrap(w.checker.Check(ctx, request))
}

// EditorSettings reads an editor's JSON settings for a folder, and says what is wrong with them.
func EditorSettings(ctx context.Context, fsys fs.FS, folder string, data []byte) (settings.Settings, []string) {
	return newProject(fsys).EditorSettings(ctx, folder, data)
}

// Rename changes a name everywhere, or says why it cannot. The request is the one that gave the snapshot.
func (w *Workspace) Rename(ctx context.Context, request Request, before *Snapshot, wanted ide.RenameRequest) (*ide.Renaming, error) {
	return before.Rename(ctx, &w.checker, request, wanted)
}
