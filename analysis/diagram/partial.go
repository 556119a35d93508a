package diagram

import (
	"iter"
	"slices"

	"umlls/lang/core/uncertain"
	"umlls/lang/core/value"
	"umlls/lang/source"
)

// Partial draws a partial model, with the atoms of some contradictions blamed. It fails if the scope names no object of it.
func Partial(m *uncertain.Model, contradictions []source.Diagnostic, scope Scope) (*Diagram, error) {
	all := m.Objects()
	neighbours := map[*uncertain.Atom][]*uncertain.Atom{}
	for _, link := range m.Links() {
		for _, end := range link.Ends {
			neighbours[end] = append(neighbours[end], link.Ends...)
		}
	}
	p := pointAt[*uncertain.Atom](scope.Cursor)
	var names []string
	for _, object := range all {
		names = append(names, object.Name)
		switch scope.Around {
		case "":
			p.see(object.At, object)
		case object.Name:
			p.found = object
		}
	}
	var seeds []*uncertain.Atom
	if p.found != nil {
		seeds = append(seeds, p.found)
	} else if scope.Around != "" {
		return nil, unknown(m.Name, "object", scope.Around, names)
	}
	shown := nearest(all, seeds, scope.Limit, func(a *uncertain.Atom) iter.Seq[*uncertain.Atom] { return slices.Values(neighbours[a]) })
	frame, boxes := atomsFrame(m, shown)
	frame.blame(withoutPlaces(contradictions))
	frame.trim(scope)

	d := &Diagram{Title: m.Name, Frames: []*Frame{frame}, Focus: boxes[p.found]}
	d.quote(contradictions)
	d.omit(len(shown), len(all), "objects")
	return d, nil
}

// Rewrite draws a partial model before and after a rule, with the atoms of a fault blamed.
func Rewrite(rule string, before, after *uncertain.Model, fault source.Diagnostic) *Diagram {
	first, _ := atomsFrame(before, before.Objects())
	second, _ := atomsFrame(after, after.Objects())
	return change(rule, first, second, withoutPlaces([]source.Diagnostic{fault})[0])
}

// withoutPlaces leaves the names of a cause to say what is blamed, since each stands for one atom.
func withoutPlaces(diagnostics []source.Diagnostic) []source.Diagnostic {
	diagnostics = slices.Clone(diagnostics)
	for i := range diagnostics {
		diagnostics[i].Related = nil
	}
	return diagnostics
}

func atomsFrame(m *uncertain.Model, shown []*uncertain.Atom) (*Frame, map[*uncertain.Atom]*Box) {
	f := &Frame{}
	boxes := map[*uncertain.Atom]*Box{}
	element := func(atom *uncertain.Atom, text string) Element {
		if letters := atom.Marks.Letters(true); letters != "" {
			text = "[" + letters + "] " + text
		}
		return Element{Text: text, Detail: atom.Signature(), At: atom.At.Outer(), key: atom.Name, causes: []string{atom.Name}}
	}
	for _, object := range shown {
		title := object.Name
		if object.Class != nil {
			title += " : " + object.Class.Name
		}
		var rows []Element
		for _, setting := range object.Settings {
			name := setting.Attribute.Name
			text := name + " = " + value.Brief(setting.Value)
			rows = append(rows, Element{Text: text, At: object.At.Outer(), key: object.Name + "." + name})
		}
		boxes[object] = f.add(&Box{Element: element(object, title), Doubtful: object.Is(uncertain.May), Sections: [][]Element{rows}})
	}
	for _, link := range m.Links() {
		if slices.ContainsFunc(link.Ends, func(end *uncertain.Atom) bool { return boxes[end] == nil }) {
			continue
		}
		a := link.Association
		stroke := Solid
		name := a.Name
		if nameless(a) {
			name = a.Ends[1].Name
		}
		if link.Is(uncertain.May) {
			stroke = Dashed
		}
		f.relate(element(link, name), linkEnds(a, func(i int) *Box { return boxes[link.Ends[i]] }), nil, stroke)
	}
	return f, boxes
}
