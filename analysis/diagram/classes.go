package diagram

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"umlls/lang/core/model"
	"umlls/lang/source"
)

// classDrawing is a class diagram in the making. Its classifiers are classes and enumerations.
type classDrawing struct {
	Frame
	model *model.Model
	// members holds the constraints that take part in a contradiction.
	members    map[member]bool
	all        []model.Type
	neighbours map[model.Type][]model.Type
	invariants map[*model.Class][]*model.Invariant
	boxes      map[model.Type]*Box
}

// member has a place as well as a name, since two packages can hold the same name.
type member struct {
	name string
	at   source.Span
}

// Classes draws a model, with the members of some contradictions blamed. It fails if the scope names no class of it.
func Classes(m *model.Model, contradictions []source.Diagnostic, scope Scope) (*Diagram, error) {
	c := &classDrawing{
		model: m, members: membersOf(contradictions), boxes: map[model.Type]*Box{},
		neighbours: map[model.Type][]model.Type{}, invariants: map[*model.Class][]*model.Invariant{},
	}
	c.survey()
	focus, err := c.focus(scope)
	if err != nil {
		return nil, err
	}
	shown := c.pick(focus, scope.Limit)
	for _, t := range shown {
		c.boxes[t] = c.add(c.box(t))
	}
	for _, t := range shown {
		beyond(c.boxes[t], c.around(t), c.boxes)
		if class, ok := t.(*model.Class); ok {
			c.generalizations(class)
		}
	}
	for _, a := range m.Associations {
		c.association(a)
	}
	c.tether(shown)
	c.trim(scope)

	d := &Diagram{Title: m.Name, OfClasses: true, Frames: []*Frame{&c.Frame}, Focus: c.boxes[focus]}
	d.quote(contradictions)
	d.omit(len(slices.DeleteFunc(shown, isEnum)), len(m.Classes), "classes")
	return d, nil
}

func membersOf(contradictions []source.Diagnostic) map[member]bool {
	members := map[member]bool{}
	for _, d := range contradictions {
		// A class that can have no values is ruled out by no constraint, and is marked itself.
		if len(d.Cause) == 0 {
			members[member{"", d.Span.Outer()}] = true
		}
		for _, name := range d.Cause {
			members[member{name, d.Span.Outer()}] = true
			for _, related := range d.Related {
				members[member{name, related.Span.Outer()}] = true
			}
		}
	}
	return members
}

// element makes the element of a declaration, which a contradiction knows by a name.
func (c *classDrawing) element(text, name string, at source.Span) Element {
	e := Element{Text: text, At: at.Outer()}
	if c.members[member{name, e.At}] {
		e.Mark = Blamed
	}
	return e
}

// survey lists the classifiers, and what is next to each.
func (c *classDrawing) survey() {
	known := map[model.Type]bool{}
	for _, class := range c.model.Classes {
		c.all = append(c.all, class)
		known[class] = true
	}
	for _, enum := range c.model.Enums {
		c.all = append(c.all, enum)
		known[enum] = true
	}
	join := func(a, b model.Type) {
		if a != b && known[a] && known[b] {
			c.neighbours[a] = append(c.neighbours[a], b)
			c.neighbours[b] = append(c.neighbours[b], a)
		}
	}
	for _, class := range c.model.Classes {
		for _, super := range class.Supers {
			join(class, super.Class)
		}
	}
	for _, a := range c.model.Associations {
		parties := partiesOf(a)
		for i, party := range parties {
			for _, other := range parties[:i] {
				join(party, other)
			}
		}
	}
	for _, class := range c.model.Classes {
		for _, attribute := range class.Attributes {
			join(class, model.MemberOf(attribute.Type))
		}
	}
	for _, invariant := range c.model.Invariants {
		if invariant.Identifier == nil {
			c.invariants[invariant.Class] = append(c.invariants[invariant.Class], invariant)
		}
	}
}

func partiesOf(a *model.Association) (parties []model.Type) {
	if a.Class != nil {
		parties = append(parties, a.Class)
	}
	for _, end := range a.Ends {
		parties = append(parties, end.Type)
	}
	return parties
}

func (c *classDrawing) around(t model.Type) iter.Seq[model.Type] {
	return slices.Values(c.neighbours[t])
}

// focus is the classifier that a scope is about, or nil.
func (c *classDrawing) focus(scope Scope) (model.Type, error) {
	if t := c.model.Types[scope.Around]; scope.Around != "" && !slices.Contains(c.all, t) {
		return nil, unknown(c.model.Name, "class", scope.Around, c.model.TypeNames())
	} else if scope.Around != "" {
		return t, nil
	}
	p := pointAt[model.Type](scope.Cursor)
	for _, class := range c.model.Classes {
		p.see(class.At, class)
		for _, op := range class.Operations {
			p.see(op.At, class)
			if op.Body != nil {
				p.see(op.Body.At, class)
			}
		}
	}
	for _, enum := range c.model.Enums {
		p.see(enum.At, enum)
	}
	for _, a := range c.model.Associations {
		// An Ecore reference is written in the class that it starts at.
		p.see(a.At, partiesOf(a)[0])
	}
	for _, invariant := range c.model.Invariants {
		p.see(invariant.At, invariant.Class)
	}
	if !slices.Contains(c.all, p.found) {
		return nil, nil
	}
	return p.found, nil
}

func unknown(owner, noun, name string, known []string) error {
	if meant, _ := source.Nearest(name, known); meant != "" {
		return fmt.Errorf("%s has no %s `%s`; did you mean `%s`?", owner, noun, name, meant)
	}
	return fmt.Errorf("%s has no %s `%s`", owner, noun, name)
}

func isEnum(t model.Type) bool {
	_, is := t.(*model.Enum)
	return is
}

// pick chooses up to limit classes. The enumerations that they use come with them, and do not count.
func (c *classDrawing) pick(focus model.Type, limit int) []model.Type {
	if limit <= 0 || len(c.model.Classes) <= limit {
		return c.all
	}
	if isEnum(focus) {
		limit++
	}
	classesAround := func(t model.Type) iter.Seq[model.Type] {
		return slices.Values(slices.DeleteFunc(slices.Clone(c.neighbours[t]), isEnum))
	}
	picked := map[model.Type]bool{}
	for _, t := range nearest(c.all, c.seeds(focus), limit, classesAround) {
		picked[t] = true
		for _, used := range c.neighbours[t] {
			picked[used] = picked[used] || isEnum(used)
		}
	}
	return slices.DeleteFunc(slices.Clone(c.all), func(t model.Type) bool { return !picked[t] })
}

// seeds lists what must be drawn: the focus, and the classes of the contradictions unless the focus is elsewhere.
func (c *classDrawing) seeds(focus model.Type) []model.Type {
	var blamed []model.Type
	if len(c.members) > 0 {
		for _, class := range c.model.Classes {
			if c.box(class).blamed() {
				blamed = append(blamed, class)
			}
			for _, super := range class.Supers {
				if c.generalization(class, super).Mark == Blamed {
					blamed = append(blamed, class, super.Class)
				}
			}
		}
		for _, a := range c.model.Associations {
			if c.element("", a.FullName(), a.At).Mark == Blamed {
				blamed = append(blamed, partiesOf(a)...)
			}
		}
	}
	switch {
	case focus == nil:
		return blamed
	case slices.Contains(blamed, focus):
		return append([]model.Type{focus}, blamed...)
	}
	return []model.Type{focus}
}

func (c *classDrawing) box(t model.Type) *Box {
	if enum, ok := t.(*model.Enum); ok {
		var literals []Element
		for _, literal := range enum.Literals {
			literals = append(literals, Element{Text: literal.Name, At: literal.At.Outer()})
		}
		title := Element{Text: enum.Name, At: enum.At.Outer(), key: enum.Name}
		return &Box{Element: title, Stereotype: "enumeration", Sections: [][]Element{literals}}
	}
	class := t.(*model.Class)
	var attributes, operations, invariants []Element
	for _, attribute := range class.Attributes {
		attributes = append(attributes, c.element(attributeText(attribute), attribute.FullName(), attribute.At))
	}
	for _, op := range class.Operations {
		signature := strings.TrimPrefix(op.Signature(), class.Name+"::")
		operations = append(operations, Element{Text: signature, At: op.At.Outer(), operation: true})
	}
	for _, invariant := range c.invariants[class] {
		invariants = append(invariants, c.invariant(invariant))
	}
	box := &Box{
		Element:  c.element(class.Name, "", class.At),
		Abstract: class.DeclaredAbstract(),
		Sections: [][]Element{attributes, operations, invariants},
	}
	box.key = class.Name
	box.Stereotype = [...]string{model.DataType: "dataType", model.Signal: "signal"}[class.Kind]
	if class.Package != nil {
		box.Detail = class.Package.QualifiedName() + "::" + class.Name
	}
	return box
}

func attributeText(attribute *model.Property) string {
	text := nameOf(attribute) + " : "
	switch {
	case attribute.Multiplicity == nil || attribute.Multiplicity.IsOne():
		return text + attribute.Type.String()
	case attribute.ManyValued():
		text += model.MemberOf(attribute.Type).String()
	default:
		text += attribute.Type.String()
	}
	return text + " [" + attribute.Multiplicity.String() + "]"
}

func nameOf(property *model.Property) string {
	if property.Derive != nil || property.Union || property.Supplied {
		return "/" + property.Name
	}
	return property.Name
}

// invariant shows a rule by its name, and spells it out if it is to blame.
func (c *classDrawing) invariant(invariant *model.Invariant) Element {
	row := c.element("inv "+invariant.Name, invariant.FullName(), invariant.At)
	if invariant.Code != nil && invariant.Code.Expr != nil {
		row.Detail = invariant.Code.Expr.Span().Excerpt(400)
	}
	if row.Mark != Blamed {
		row.Mark = Faint
	} else if row.Detail != "" {
		row.Text += ": " + row.Detail
	}
	return row
}

func (c *classDrawing) generalization(class *model.Class, super model.Generalization) Element {
	name := class.Name + " < " + super.Class.Name
	at := super.At
	if !at.Known() {
		at = class.At
	}
	e := c.element("", name, at)
	e.Detail = name
	return e
}

func (c *classDrawing) generalizations(class *model.Class) {
	for _, super := range class.Supers {
		if general := c.boxes[super.Class]; general != nil {
			ends := [2]End{{Box: general, Tip: Triangle}, {Box: c.boxes[class]}}
			c.Lines = append(c.Lines, &Line{Element: c.generalization(class, super), Ends: ends})
		}
	}
}

func (c *classDrawing) association(a *model.Association) {
	if slices.ContainsFunc(partiesOf(a), func(t model.Type) bool { return c.boxes[t] == nil }) {
		return
	}
	ends := make([]End, len(a.Ends))
	for i, end := range a.Ends {
		ends[i] = End{Box: c.boxes[end.Type], Tip: tipOf(end)}
		if !end.Implicit {
			ends[i].Role = roleText(end)
			ends[i].Multiplicity = end.Multiplicity.String()
		}
		// Every Ecore reference is ordered unless it says otherwise, so there the word tells nothing.
		if end.Ordered && end.ManyValued() && a.Reference() == nil {
			ends[i].Multiplicity += " {ordered}"
		}
	}
	name := c.element(a.Name, a.FullName(), a.At)
	name.Detail = a.Signature()
	if nameless(a) {
		name.Text = ""
	}
	// In the middle of a line there is room kept for a label, and at its ends there is none.
	if len(ends) == 2 && a.Ends[0].Implicit && a.Class == nil {
		name.Text = ends[1].Role + " " + ends[1].Multiplicity
		ends[1].Role = ""
		ends[1].Multiplicity = ""
	}
	var own *Box
	if a.Class != nil {
		own = c.boxes[a.Class]
	}
	c.relate(name, ends, own, Solid)
}

// nameless reports whether an association has no declaration but that of a feature.
func nameless(a *model.Association) bool {
	return a.Reference() != nil || slices.ContainsFunc(a.Ends, func(end *model.Property) bool { return end.Implicit })
}

func tipOf(end *model.Property) Tip {
	switch a := end.Association; {
	case end.Index == 0 && a.Kind == model.Composition:
		return FilledDiamond
	case end.Index == 0 && a.Kind == model.Aggregation:
		return HollowDiamond
	case len(a.Ends) == 2 && end.Opposite().Implicit:
		return Arrow
	}
	return NoTip
}

func roleText(end *model.Property) string {
	text := nameOf(end)
	for _, key := range end.Qualifiers {
		text += " [" + key.Signature() + "]"
	}
	return text
}

// tether puts each enumeration and data type below the first class that uses it.
func (c *classDrawing) tether(shown []model.Type) {
	placed := map[*Box]bool{}
	for _, t := range shown {
		class, ok := t.(*model.Class)
		for i := 0; ok && i < len(class.Attributes); i++ {
			used := c.boxes[model.MemberOf(class.Attributes[i].Type)]
			if used != nil && used.Stereotype != "" && used != c.boxes[t] && !placed[used] {
				placed[used] = true
				c.Lines = append(c.Lines, &Line{Ends: [2]End{{Box: c.boxes[t]}, {Box: used}}, Stroke: Unseen})
			}
		}
	}
}

// NoteDeclarations adds the place of each name that an element's Declared can hold.
func NoteDeclarations(places map[string]source.Span, m *model.Model) {
	for _, class := range slices.Backward(m.Classes) {
		places[class.Name] = class.At.Outer()
		for _, attribute := range class.Attributes {
			places[attribute.FullName()] = attribute.At.Outer()
		}
	}
	for _, a := range slices.Backward(m.Associations) {
		places[a.FullName()] = a.At.Outer()
	}
}
