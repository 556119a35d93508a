package mavo

import (
	"slices"
	"strings"

	"umlls/lang/core/model"
	"umlls/lang/core/uncertain"
	"umlls/lang/core/value"
	"umlls/lang/source"
)

// Write writes a partial model, an atom to a line.
func (f *File) Write(m *uncertain.Model) string {
	text := heading(m) + "{\n"
	for _, atom := range slices.Concat(m.Objects(), m.Links()) {
		text += "  " + f.Atom(atom, true) + "\n"
	}
	return text + "}\n"
}

func heading(m *uncertain.Model) string {
	if m.Open == uncertain.Loose {
		return "partial " + uncertain.Spell(m.Name) + " [INC] "
	}
	return "partial " + uncertain.Spell(m.Name) + " "
}

// OneLine writes a partial model on one line.
func (f *File) OneLine(m *uncertain.Model) string { return heading(m) + f.Items(m, true) }

// Items writes a model's atoms on one line.
func (f *File) Items(m *uncertain.Model, brief bool) string {
	var items []string
	for _, atom := range slices.Concat(m.Objects(), m.Links()) {
		items = append(items, f.Atom(atom, brief))
	}
	if items == nil {
		return "{ }"
	}
	return "{ " + strings.Join(items, "; ") + " }"
}

// WriteRefinement writes a refinement with the pairs that do not go without saying.
func WriteRefinement(r *uncertain.Refinement) string {
	text := "refinement " + uncertain.Spell(r.Name) + " : " + uncertain.Spell(r.From.Name) + " -> " + uncertain.Spell(r.To.Name) + " {\n"
	for _, object := range r.From.Objects() {
		var names []string
		for _, image := range r.Images(object) {
			names = append(names, uncertain.Spell(image.Name))
		}
		if names != nil && !slices.Equal(names, []string{uncertain.Spell(object.Name)}) {
			text += "  " + uncertain.Spell(object.Name) + " -> " + strings.Join(names, ", ") + "\n"
		}
	}
	return strings.Replace(text+"}\n", "{\n}", "{ }", 1)
}

func annotation(marks uncertain.Marks, brief bool) string {
	if letters := marks.Letters(brief); letters != "" {
		return "[" + letters + "] "
	}
	return ""
}

// Atom writes one atom with all its letters or, if brief, with those that are not the default.
func (f *File) Atom(atom *uncertain.Atom, brief bool) string {
	if atom.IsLink() {
		return annotation(atom.Marks, brief) + atom.Name
	}
	text := annotation(atom.Marks, brief) + uncertain.Spell(atom.Name) + " : " + f.className(atom.Class)
	var settings []string
	for _, s := range atom.Settings {
		settings = append(settings, uncertain.Spell(s.Attribute.Name)+" = "+literal(s.Value))
	}
	if settings != nil {
		text += " { " + strings.Join(settings, "; ") + " }"
	}
	return text
}

// className is the shortest name that leads to a class.
func (f *File) className(class *model.Class) string {
	if class == nil {
		return "Any"
	}
	name, spelt := class.Name, uncertain.Spell(class.Name)
	for p := class.Package; p != nil && f.Metamodel.Types[name] != class; p = p.Parent {
		name, spelt = p.Name+"::"+name, uncertain.Spell(p.Name)+"::"+spelt
	}
	return spelt
}

func literal(v value.Value) string {
	switch v := v.(type) {
	case nil:
		return "null"
	case value.String:
		return uncertain.Quote(string(v))
	case value.Enum:
		return uncertain.Spell(v.Name)
	}
	return value.Format(v)
}

// Remark gives the edit that changes one letter of an atom.
func (*File) Remark(atom *uncertain.Atom, axis uncertain.Axis, mark uncertain.Mark, inRule bool) source.Edit {
	marks := atom.Marks
	marks[axis] = mark
	return source.Edit{Span: atom.MarksAt, Text: annotation(marks, !inRule)}
}

// Remove gives the edits that take an atom out of a model, with the links at it. An atom takes along the lines that it has to itself.
func (*File) Remove(atom *uncertain.Atom, from *uncertain.Model) (edits []source.Edit) {
	for _, other := range from.Atoms {
		if other != atom && !slices.Contains(other.Ends, atom) {
			continue
		}
		file, start := other.Text.File, other.Text.Start
		rest := strings.TrimLeft(file.Text[other.Text.End:], " \t;")
		before := strings.TrimRight(file.Text[:start], " \t")
		if next, endsLine := strings.CutPrefix(strings.TrimPrefix(rest, "\r"), "\n"); endsLine && strings.HasSuffix(before, "\n") {
			start, rest = len(before), next
		}
		edits = append(edits, source.Edit{Span: file.Span(start, len(file.Text)-len(rest))})
	}
	slices.SortFunc(edits, func(a, b source.Edit) int { return a.Span.Start - b.Span.Start })
	return edits
}

// Reopen gives the edit that changes the annotation of a whole model.
func (*File) Reopen(m *uncertain.Model, mark uncertain.Mark) source.Edit {
	text := "[" + (&uncertain.Model{Open: mark}).World() + "]"
	if m.OpenAt.Text() == "" {
		text = " " + text
	}
	return source.Edit{Span: m.OpenAt, Text: text}
}

// Forbid gives the edit that adds patterns to a rule.
func (f *File) Forbid(rule *uncertain.Rule, patterns []*uncertain.Model) source.Edit {
	at, text, gap := rule.ToAt.Start, "", " "
	if indent := f.Source.Text[f.Source.Line(rule.ToAt.Line()).Start:at]; strings.TrimSpace(indent) == "" {
		gap = f.Source.LineEnd() + indent
	}
	for _, pattern := range patterns {
		text += "forbid " + f.Items(pattern, false) + gap
	}
	return source.Edit{Span: f.Source.Span(at, at), Text: text}
}
