package diagram

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"umlls/lang/core/model"
	"umlls/lang/core/state"
	"umlls/lang/core/value"
	"umlls/lang/source"
)

// State draws the whole of a state.
func State(title string, s *state.State) *Diagram {
	// Only a scope can make it fail.
	d, _ := Objects(title, s, nil, Scope{})
	return d
}

// Objects draws a state, with the causes of some violations blamed. It fails if the scope names no object of it.
func Objects(title string, s *state.State, violations []source.Diagnostic, scope Scope) (*Diagram, error) {
	all := s.Objects()
	focus := objectAt(s, all, scope.Cursor)
	if scope.Around != "" {
		focus = s.Named(scope.Around)
		if focus == nil {
			return nil, unknown(title, "object", scope.Around, namesOf(all))
		}
	}
	// What is wrong at the focus comes first.
	elsewhere := func(d source.Diagnostic) bool { return focus == nil || !slices.Contains(involved(s, d), focus) }
	here := slices.DeleteFunc(slices.Clone(violations), elsewhere)
	var seeds []*value.Object
	if focus != nil {
		seeds = append(seeds, focus)
	} else {
		here = violations
	}
	for _, d := range here[:min(len(here), scope.Limit)] {
		seeds = append(seeds, involved(s, d)...)
	}
	shown := nearest(all, seeds, scope.Limit, func(o *value.Object) iter.Seq[*value.Object] { return partners(s, o) })
	frame, boxes := frameOf(s, shown)
	frame.blame(violations)
	frame.trim(scope)

	d := &Diagram{Title: title, Frames: []*Frame{frame}, Focus: boxes[focus]}
	if len(here) > 0 && len(shown) < len(all) {
		violations = here
	}
	d.quote(violations)
	d.omit(len(shown), len(all), "objects")
	return d, nil
}

func namesOf(objects []*value.Object) []string {
	names := make([]string, len(objects))
	for i, o := range objects {
		names[i] = o.Name
	}
	return names
}

// objectAt is the object that the text at a cursor makes or changes, or nil.
func objectAt(s *state.State, all []*value.Object, cursor source.Span) *value.Object {
	p := pointAt[*value.Object](cursor)
	for i := 0; cursor.Known() && i < len(all); i++ {
		p.see(all[i].At, all[i])
		for _, cell := range s.Cells(all[i]) {
			if cell.Property.Association == nil {
				p.see(cell.At, all[i])
			}
			for _, link := range cell.Links {
				p.see(link.At, link.Objects[0])
			}
		}
	}
	return p.found
}

// involved lists the object that breaks a constraint, and those whose properties are the cause.
func involved(s *state.State, d source.Diagnostic) []*value.Object {
	objects := []*value.Object{s.Named(d.Object)}
	for _, name := range d.Cause {
		objects = append(objects, s.Named(name[:max(0, strings.LastIndexByte(name, '.'))]))
	}
	return slices.DeleteFunc(objects, func(o *value.Object) bool { return o == nil })
}

func linksOf(s *state.State, o *value.Object) iter.Seq[*state.Link] {
	return func(yield func(*state.Link) bool) {
		if own := s.LinkOf(o); own != nil && !yield(own) {
			return
		}
		for _, cell := range s.Cells(o) {
			for _, link := range cell.Links {
				if !yield(link) {
					return
				}
			}
		}
	}
}

func partiesTo(link *state.Link) []*value.Object {
	if link.Object == nil {
		return link.Objects
	}
	return append(slices.Clip(link.Objects), link.Object)
}

func partners(s *state.State, o *value.Object) iter.Seq[*value.Object] {
	return func(yield func(*value.Object) bool) {
		for link := range linksOf(s, o) {
			for _, other := range partiesTo(link) {
				if other != o && !yield(other) {
					return
				}
			}
		}
	}
}

// frameOf draws some objects of a state, and the links among them.
func frameOf(s *state.State, shown []*value.Object) (*Frame, map[*value.Object]*Box) {
	f := &Frame{}
	boxes := map[*value.Object]*Box{}
	for _, o := range shown {
		boxes[o] = f.add(objectBox(s, o))
	}
	for _, o := range shown {
		beyond(boxes[o], partners(s, o), boxes)
		for _, cell := range s.Cells(o) {
			for _, link := range cell.Links {
				hidden := func(party *value.Object) bool { return boxes[party] == nil }
				if cell.Property.Index == 0 && !slices.ContainsFunc(partiesTo(link), hidden) {
					f.link(s, link, boxes)
				}
			}
		}
	}
	return f, boxes
}

func objectBox(s *state.State, o *value.Object) *Box {
	var classes []string
	for _, class := range s.Classes(o) {
		classes = append(classes, class.Name)
	}
	var rows []Element
	row := func(property, text string, optional bool) *Element {
		name := o.Name + "." + property
		element := Element{Text: text, At: o.At.Outer(), Declared: o.Class.Name, key: name, causes: []string{name}, optional: optional}
		rows = append(rows, element)
		return &rows[len(rows)-1]
	}
	kinds := s.Kinds(o)
	for _, kind := range slices.Backward(kinds) {
		for _, attribute := range kind.Attributes {
			cell := s.Cell(o, attribute)
			text := nameOf(attribute)
			if text == attribute.Name {
				text += " = " + value.Brief(s.Living(s.Value(o, attribute)))
			}
			added := row(attribute.Name, text, cell.Value == nil)
			added.Declared = attribute.FullName()
			if cell.At.Known() || o.At == o.Class.At {
				added.At = cell.At.Outer()
			}
		}
	}
	for _, current := range s.MachineStates(o) {
		row(current.Machine.Name, current.Machine.Name+" is in "+current.Name, false)
	}
	// A role can be to blame though it has no line to show for it.
	for _, kind := range kinds {
		for _, role := range kind.OwnRoles() {
			if a := role.Association; !a.Simple() {
				row(role.Name, "/"+role.Name, true)
			} else if role.From != model.LinkObject && len(s.Links(o, a.Ends[role.From])) == 0 {
				row(role.Name, role.Name+": no link", true).key = ""
			}
		}
	}
	title := Element{Text: o.Name + " : " + strings.Join(classes, ", "), At: o.At.Outer(), Declared: o.Class.Name, key: o.Name}
	return &Box{Element: title, Sections: [][]Element{rows}}
}

func (f *Frame) link(s *state.State, link *state.Link, boxes map[*value.Object]*Box) {
	a := link.Association
	key := a.Name + "(" + strings.Join(namesOf(partiesTo(link)), ", ") + ")"
	name := Element{Text: a.Name, At: link.At.Outer(), Declared: a.FullName(), key: key}
	ends := linkEnds(a, func(i int) *Box { return boxes[link.Objects[i]] })
	for i, o := range link.Objects {
		for _, key := range link.QualifiersAt(i) {
			ends[i].Role = strings.TrimSpace(ends[i].Role + " [" + value.Brief(key) + "]")
			name.key += value.Format(key)
		}
		for _, end := range slices.Delete(slices.Clone(a.Ends), i, i+1) {
			name.causes = append(name.causes, o.Name+"."+end.Name)
		}
	}
	for i, o := range partiesTo(link) {
		for _, kind := range s.Kinds(o) {
			for _, role := range kind.OwnRoles() {
				if role.Association == a && (role.From == i || role.From == model.LinkObject && o == link.Object) {
					name.causes = append(name.causes, o.Name+"."+role.Name)
				}
			}
		}
	}
	if nameless(a) {
		name.Text = a.Ends[1].Name
	}
	f.relate(name, ends, boxes[link.Object], Solid)
}

// linkEnds names the roles of a link only where its objects' classes do not tell them apart.
func linkEnds(a *model.Association, boxAt func(end int) *Box) []End {
	ends := make([]End, len(a.Ends))
	for i, end := range a.Ends {
		ends[i] = End{Box: boxAt(i), Tip: tipOf(end)}
		alike := len(a.Ends) > 2 || end.Class().Is(end.Opposite().Class()) || end.Opposite().Class().Is(end.Class())
		if alike && nameless(a) && i == 1 {
			ends[i].Tip = cmp.Or(ends[i].Tip, Arrow)
		} else if alike && !nameless(a) {
			ends[i].Role = end.Name
		}
	}
	return ends
}

// blame marks the objects that break constraints, and the causes.
func (f *Frame) blame(violations []source.Diagnostic) {
	byCause := map[string][]*Element{}
	byKey := map[string]*Element{}
	isLink := map[string]bool{}
	for _, e := range f.elements() {
		for _, name := range e.causes {
			byCause[name] = append(byCause[name], e)
		}
	}
	for _, box := range f.Boxes {
		byKey[box.key] = &box.Element
	}
	for _, line := range f.Lines {
		isLink[line.key] = true
	}
	for _, d := range violations {
		if culprit := byKey[d.Object]; culprit != nil && d.Object != "" {
			culprit.Mark = Blamed
		}
		for _, name := range d.Cause {
			for _, e := range byCause[name] {
				// Of a role's links, only those that mattered are among the related places.
				mattered := func(r source.Related) bool { return r.Blamed && r.Span.Outer() == e.At }
				if !isLink[e.key] || d.Related == nil || slices.ContainsFunc(d.Related, mattered) {
					e.Mark = Blamed
				}
			}
		}
	}
}
