package analysis

import (
	"context"
	"slices"

	"umlls/lang/core/state"
	"umlls/lang/notation/ecore"
	"umlls/lang/source"
	"umlls/lang/syntax/xmi"
)

// xmiText is a state that an `.xmi` file holds.
type xmiText struct {
	ran *ranScript
	// others holds the other files that it refers to, once parsed, and first the text as it is.
	others map[string]*xmi.Document
	first  *ecore.Instance
}

func (t *xmiText) build(ctx context.Context, changes []state.Change, edits []source.Edit) *builtState {
	file, loaded := t.ran.file, t.ran.used[0]
	if edits != nil {
		file = source.NewFile(file.Path, applied([]source.Fix{{Edits: edits}})[file])
	}
	var report source.Report
	doc := xmi.Parse(file, &report)
	instance := loaded.ecore.Instantiate(doc, t.opener(doc), &report)
	found := new(Workspace).detached(ctx).validateInstance(instance, loaded, file, nil).Diagnostics
	if ctx.Err() != nil {
		return nil
	}
	built := &builtState{model: loaded.model, state: instance.State, found: slices.Concat(report.Diagnostics, found)}
	built.edit = func(changes []state.Change) []source.Edit { return instance.Edit(doc, changes) }
	if edits == nil {
		t.first = instance
	} else {
		built.renamed = t.formerNames(instance, changes, edits)
	}
	return built
}

// opener leads to the files that the state's check has found.
func (t *xmiText) opener(own *xmi.Document) xmi.Opener {
	return func(from *source.File, uri string, _ source.Span) *xmi.Document {
		name := t.ran.located[locator{from.Path, uri}]
		if name == own.File.Path {
			return own
		}
		if file := t.ran.inputs[name]; file != nil && t.others[name] == nil {
			t.others[name] = xmi.Parse(file, &source.Report{})
		}
		return t.others[name]
	}
}

// formerNames knows each object by its element, since its name comes from its values and its position.
func (t *xmiText) formerNames(after *ecore.Instance, changes []state.Change, edits []source.Edit) map[string]string {
	type place struct {
		path   string
		offset int
	}
	names := map[place]string{}
	for object, e := range t.first.Elements {
		at := e.At
		removes := func(edit source.Edit) bool {
			return edit.Span.File == at.File && edit.Span.Start <= at.Start && at.Start < edit.Span.End
		}
		if !slices.ContainsFunc(edits, removes) {
			names[place{at.File.Path, moved(source.Fix{Edits: edits}, at.File, at.Start)}] = object.Name
		}
	}
	added := slices.DeleteFunc(slices.Clone(changes), func(change state.Change) bool { return change.Kind != state.AddObject })
	former := map[string]string{}
	for _, object := range after.State.Objects() {
		at := after.Elements[object].At
		name, known := names[place{at.File.Path, at.Start}]
		if !known && len(added) > 0 {
			name, added = added[0].Object.Name, added[1:]
		}
		former[object.Name] = name
	}
	return former
}
