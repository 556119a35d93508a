package analysis

import (
	"cmp"
	"context"

	"umlls/analysis/project"
	"umlls/analysis/script"
)

// IsScript reports whether a file that a request names is a SOIL script.
func (w *Workspace) IsScript(ctx context.Context, request Request, name string) (is bool, err error) {
	err = w.read(ctx, request, func(r project.Reader) { is = r.Notation(name) == script.Notation })
	return is, err
}

// RunScript runs a script that a request names, and reports whether it went well. The end of the context interrupts it.
func (w *Workspace) RunScript(ctx context.Context, request Request, name string, audience script.Audience) (ok bool, err error) {
	// The run itself must see the context end, to say where it was.
	err = w.read(context.WithoutCancel(ctx), request, func(r project.Reader) {
		file, _ := r.File(name)
		ok = file != nil && script.Run(ctx, r, file, audience)
	})
	return ok, err
}

// Shell starts a shell on what a request names. Each file that it opens is read as it is at that moment.
func (w *Workspace) Shell(ctx context.Context, request Request, folder string, audience script.Audience) (*script.Shell, error) {
	files := func(ask func(project.Reader)) error { return w.read(context.WithoutCancel(ctx), request, ask) }
	return script.NewShell(ctx, files, folder, audience)
}

// RunUnit is like RunScript, for an Alf unit.
func (w *Workspace) RunUnit(ctx context.Context, request Request, name string, audience script.Audience) (ok bool, err error) {
	snapshot, err := w.Check(context.WithoutCancel(ctx), request)
	if err != nil {
		return false, err
	}
	return snapshot.RunUnit(ctx, name, audience)
}

// read lets a function ask about a request whose paths can all be read, without checking them.
func (w *Workspace) read(ctx context.Context, request Request, ask func(project.Reader)) error {
	var failure error
	_, err := w.checker.Project.Read(ctx, request, func(r project.Reader) {
		if failure = r.Failure(); failure == nil {
			ask(r)
		}
	})
	return cmp.Or(err, failure)
}
