package assist

import (
	"slices"
	"strings"

	"umlls/lang/core/model"
	"umlls/lang/notation/alf/names"
	"umlls/lang/notation/alf/syntax"
	"umlls/lang/scan"
	"umlls/lang/source"
	"umlls/lang/syntax/sketch"
)

// unitScope is the Alf unit at the cursor. It knows what the core does not: packages, imports, templates and the library.
// Looking a name up changes a space, so each walk has its own.
func (w *walk) unitScope() *names.Element {
	if w.space == nil {
		var trees []syntax.Placed
		for _, unit := range w.Units {
			trees = append(trees, unit.Trees...)
		}
		w.space = names.NewSpace(trees, &source.Report{})
	}
	scope := w.space.Root
	for _, e := range w.space.Elements {
		d := e.Definition()
		if d.Member == nil || d.Piece.File != w.File || !e.IsNamespace() {
			continue
		}
		if scope == w.space.Root || d.Piece.Span(d.At).Touches(w.Offset) {
			scope = e
		}
	}
	return scope
}

func (w *walk) visibleInUnit(wanted names.Wanted) []Item {
	if w.Notation != sketch.Alf {
		return nil
	}
	scope := w.unitScope()
	var found []names.Ref
	visible := w.space.Visible(scope, wanted)
	slices.Sort(visible)
	for _, name := range slices.Compact(visible) {
		if strings.HasPrefix(name, "'") {
			name = scan.Unquote(name)
		}
		found = append(found, w.space.Lookup(scope, name, wanted)...)
	}
	return elementItems(found)
}

func (w *walk) outermostUnits() []Item {
	w.unitScope()
	return elementItems(w.space.Outermost())
}

// elementAt resolves the qualified name that ends at an index.
func (w *walk) elementAt(i int) (names.Ref, bool) {
	first := i
	for w.Word(first-1) == "::" {
		first -= 2
	}
	scope := w.unitScope()
	found := w.space.Lookup(scope, w.Word(first), names.Namespaces)
	for ; first < i && len(found) > 0; first += 2 {
		found = slices.DeleteFunc(found[0].Offered(scope), func(r names.Ref) bool { return r.Name != w.Word(first+2) || !r.IsNamespace() })
	}
	if len(found) == 0 {
		return names.Ref{}, false
	}
	return found[0], true
}

// unitMembers lists the members of the package that is named up to an index.
func (w *walk) unitMembers(i int) []Item {
	if outer, found := w.elementAt(i); found && outer.Is(names.Package) {
		return elementItems(outer.Offered(w.unitScope()))
	}
	return nil
}

// insideAlf lists what the core has after `Name::`, unless the name is a package of the units.
func (w *walk) insideAlf(from meaning) []Item {
	if outer, found := w.elementAt(len(w.Tokens) - 2); found && from.typ == nil && outer.Is(names.Package) {
		return nil
	}
	return w.inside(from)
}

// receptions lists the signals that can be sent to a class's objects.
func (w *walk) receptions(class *model.Class) (items []Item) {
	w.unitScope()
	i := slices.IndexFunc(w.space.Elements, func(e *names.Element) bool { return e.Is(names.Class) && e.At == class.At })
	if i < 0 {
		return nil
	}
	for _, ancestor := range w.space.Elements[i].Ancestors() {
		for _, member := range ancestor.Members {
			if signal := w.space.Received(member); signal.Element != nil && !signal.IsBroken() {
				item := elementItems([]names.Ref{signal})[0]
				item.Callable = true
				items = append(items, item)
			}
		}
	}
	return items
}

// templateBefore finds the name of the template in `Name<...>` just before an index, or gives -1.
func (w *walk) templateBefore(i int) int {
	for at, depth := i-1, 0; w.Word(i-1) == ">" && at > 0 && !statementEnders[w.Word(at)]; at-- {
		switch w.Word(at) {
		case ">":
			depth++
		case "<":
			if depth--; depth == 0 {
				return at - 1
			}
		}
	}
	return -1
}

// templateFeatures lists the features of the variable at an index, if it was declared with a template class such as List<T>.
func (w *walk) templateFeatures(variable int) []Item {
	if w.Notation != sketch.Alf || !w.IsName(variable) || w.IsFeature(variable) {
		return nil
	}
	for i := variable - 1; i >= 0; i-- {
		if w.Word(i) != w.Word(variable) || w.IsFeature(i) {
			continue
		}
		template := w.templateBefore(i)
		if w.Word(i+1) == ":" && w.Word(i+3) == "<" {
			template = i + 2
		} else if w.Word(i+1) == "=" && w.Word(i+2) == "new" && w.Word(i+4) == "<" {
			template = i + 3
		}
		if class, found := w.elementAt(template); found {
			return elementItems(slices.DeleteFunc(class.Offered(w.unitScope()), func(r names.Ref) bool {
				return !r.Is(names.Property, names.Operation) || r.IsConstructor()
			}))
		}
	}
	return nil
}

func elementItems(elements []names.Ref) (items []Item) {
	for _, e := range elements {
		item := itemOf(e.Counterpart().(model.Declaration))
		item.Callable = e.Is(names.Activity, names.Operation)
		if e.InLibrary {
			item.declared = source.Span{}
		}
		parameters := e.Parameters
		switch {
		case e.Is(names.DataType, names.Signal) && !e.InLibrary:
			// Their values are made from its attributes.
			parameters = e.Ends()
		case e.Is(names.Property):
			item.Type = e.Typed().String()
		case e.Result != nil:
			item.Type = e.Result.Typed().String()
		}
		for _, parameter := range parameters {
			item.Parameters = append(item.Parameters, parameter.Name+" : "+parameter.Typed().String())
		}
		// The library's operators have names such as '+', and nobody calls them by those.
		if !e.InLibrary || syntax.Quote(e.Name) == e.Name {
			items = append(items, item)
		}
	}
	return items
}
