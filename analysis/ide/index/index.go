// Package index knows which name stands for which declaration, in all files and
// notations at once. Every feature of the editor that follows names asks it. It reads
// only the references that the front ends recorded, and must not know their syntax.
package index

import (
	"cmp"
	"iter"
	"slices"

	"umlls/lang/core/model"
	"umlls/lang/source"
)

// Index is the references of one snapshot. It builds no tables, since most snapshots are never asked.
type Index struct{ parts []Part }

// Part is the references that reading one subject gave.
type Part struct {
	References []source.Reference
	// Files holds, by path, all files that they can lie in.
	Files map[string]*source.File
}

// New joins the parts.
func New(parts []Part) Index { return Index{parts} }

// Use is a name in a text, be it the declaration itself.
type Use struct {
	Span source.Span
	Entity
}

// Declares reports whether this is the name in the declaration.
func (u Use) Declares() bool { return u.Span == u.Declared }

func (x Index) references(file *source.File) iter.Seq[source.Reference] {
	return func(yield func(source.Reference) bool) {
		for _, part := range x.parts {
			if file != nil && part.Files[file.Path] != file {
				continue
			}
			for _, reference := range part.References {
				if (file == nil || reference.Span.File == file) && !yield(reference) {
					return
				}
			}
		}
	}
}

// At finds the name at a place. It prefers the one that the place is in to one that it only ends.
func (x Index) At(cursor source.Span) (Use, bool) {
	var found source.Reference
	file := cursor.File
	offset := cursor.Start
	if file == nil {
		return Use{}, false
	}
	for reference := range x.references(file) {
		if at := reference.Span; at.Touches(offset) && (found.Symbol == nil || found.Span.End == offset && at.End > offset) {
			found = reference
		}
	}
	if found.Symbol == nil {
		return Use{}, false
	}
	return Use{found.Span, EntityOf(found.Symbol)}, true
}

// Within lists the names that start in a span, in order.
func (x Index) Within(at source.Span) []Use {
	return x.collect(at.File, func(r source.Reference) bool { return at.Touches(r.Span.Start) })
}

// All lists every name, by file and place.
func (x Index) All() []Use {
	return x.collect(nil, func(source.Reference) bool { return true })
}

// Declarations lists the names that declare something, in one file or with nil in all.
func (x Index) Declarations(file *source.File) []Use {
	return x.collect(file, func(r source.Reference) bool { return r.Span == r.Symbol.Declared().Outer() })
}

// Uses lists the names that stand for any of some entities, in one file or with nil in all.
func (x Index) Uses(file *source.File, entities ...Entity) []Use {
	starts := map[int]bool{}
	keys := map[Key]bool{}
	for _, e := range entities {
		starts[e.Start], keys[e.Key] = true, true
	}
	return x.collect(file, func(r source.Reference) bool {
		_, isProxy := r.Symbol.(source.Proxy)
		return (isProxy || starts[r.Symbol.Declared().Outer().Start]) && keys[EntityOf(r.Symbol).Key]
	})
}

// Copies yields an entity's symbol as each model that has it knows it, perhaps more than once.
func (x Index) Copies(e Entity) iter.Seq[model.Declaration] {
	return func(yield func(model.Declaration) bool) {
		if !yield(e.Core) {
			return
		}
		for reference := range x.references(e.Declared.File) {
			if reference.Span == e.Declared && EntityOf(reference.Symbol).Key == e.Key && !yield(EntityOf(reference.Symbol).Core) {
				return
			}
		}
	}
}

// collect drops repeats, which come from a file that several models or scripts read.
func (x Index) collect(file *source.File, wanted func(source.Reference) bool) []Use {
	var uses []Use
	for reference := range x.references(file) {
		if reference.Span.Known() && wanted(reference) {
			uses = append(uses, Use{reference.Span, EntityOf(reference.Symbol)})
		}
	}
	slices.SortStableFunc(uses, func(a, b Use) int {
		if a.Span.File != b.Span.File {
			return cmp.Compare(a.Span.File.Path, b.Span.File.Path)
		}
		return cmp.Or(a.Span.Start-b.Span.Start, cmp.Compare(a.Kind, b.Kind))
	})
	return slices.CompactFunc(uses, func(a, b Use) bool { return a.Span == b.Span && a.Key == b.Key })
}
