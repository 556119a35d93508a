package analysis

import (
	"context"
	"embed"
	"maps"
	"slices"

	"umlls/lang/core/model"
	"umlls/lang/notation/alf/syntax"
	"umlls/lang/notation/ocl/document"
	"umlls/lang/source"
)

// detached makes a pass that reads nothing but what is put into its memory.
func (w *Workspace) detached(ctx context.Context) *pass {
	if w.fsys == nil {
		w.fsys = embed.FS{}
	}
	return w.newPass(ctx, Request{})
}

// edited loads a model anew with a fix applied to a copy of its text. It gives nil if the fix adds an error or a warning.
// The workspace only lends its parsers' caches.
func (w *Workspace) edited(ctx context.Context, loaded *loadedModel, fix source.Fix) *loadedModel {
	after := w.detached(ctx).reload(loaded, fix)
	if after.report.Failures > loaded.report.Failures || len(after.report.Diagnostics) > len(loaded.report.Diagnostics) {
		return nil
	}
	return after
}

func (p *pass) reload(loaded *loadedModel, fix source.Fix) *loadedModel {
	maps.Copy(p.located, loaded.located)
	texts := applied([]source.Fix{fix})
	for name, file := range loaded.inputs {
		if text, changed := texts[file]; changed {
			file = source.NewFile(name, text)
		}
		if p.now.files[name], p.now.seen[name] = file, file; file == nil {
			p.unreadable[name] = errMissing
		}
	}
	alfFiles := func(files []*syntax.File) []*syntax.File {
		files = slices.Clone(files)
		for i, file := range files {
			if now := p.now.files[file.Source.Path]; now != file.Source {
				files[i] = p.alfTrees.Parse(now)
			}
		}
		return files
	}
	made := loaded.parts
	made.units, made.sheets, made.documents = alfFiles(made.units), alfFiles(made.sheets), slices.Clone(made.documents)
	for i, parsed := range made.documents {
		if now := p.now.files[parsed.Source.Path]; now != parsed.Source {
			made.documents[i] = document.Parse(now)
		}
	}
	return p.load(p.now.files[loaded.file.Path], made)
}

// operationAt finds the operation whose name is at an offset, or gives nil.
func operationAt(operations []*model.Operation, path string, offset int) *model.Operation {
	for _, op := range operations {
		if at := op.At.Outer(); at.Known() && at.File.Path == path && at.Start == offset {
			return op
		}
	}
	return nil
}
