package design

import (
	"umlls/lang/core/model"
	"umlls/lang/core/state"
	"umlls/lang/core/value"
	"umlls/lang/notation/metamodel"
	"umlls/lang/source"
	"umlls/lang/syntax/xmi"
)

// standing says what the rules may do with an element.
type standing uint8

const (
	checked standing = iota
	// borrowed elements belong to another file or to a library: rules read them, and are not asked of them.
	borrowed
	// unknown elements stand for what cannot be found, so nothing that is read of them counts.
	unknown
)

// element is one element of a model, as an object of a metaclass.
type element struct {
	class    *model.Class
	at       source.Span
	standing standing
	// partial marks an element that lacks something because of an error.
	partial bool
	// roughlyTyped marks an element of Ecore whose primitive type may stand for any of several, as EInt and ELong.
	roughlyTyped bool
	// name is the one in the model, and label that of its object.
	name, label string
	slots       []slot
	// owner holds the element in its feature heldBy, as the value number position.
	owner    *element
	heldBy   string
	position int
	// xml is set for an element of a `.uml` file.
	xml    *xmi.Element
	object *value.Object
}

// slot is what an element holds for one feature: data or links.
type slot struct {
	feature *metamodel.Feature
	data    value.Value
	at      source.Span // of the data
	links   []link
}

type link struct {
	to *element
	at source.Span
}

func (e *element) find(name string) *slot {
	for i := range e.slots {
		if e.slots[i].feature.Name == name {
			return &e.slots[i]
		}
	}
	return nil
}

// carve cuts an empty slice with some room from a block, as a large model would else cost several allocations for each link.
func carve[T any](block *[]T, room int) []T {
	if len(*block) < room {
		*block = make([]T, max(room, 256))
	}
	cut := (*block)[:0:room]
	*block = (*block)[room:]
	return cut
}

func (e *element) slot(f *metamodel.Feature) *slot {
	for i := range e.slots {
		if e.slots[i].feature == f {
			return &e.slots[i]
		}
	}
	e.slots = append(e.slots, slot{feature: f})
	return &e.slots[len(e.slots)-1]
}

// instance is a model as a state of the metamodel. A presenter adds its elements and then calls finish.
type instance struct {
	uml *metamodel.UML
	// elements[i] is the object whose ID is i.
	elements []*element
	state    *state.State

	stated     []statedLink
	features   map[featureKey]*metamodel.Feature
	primitives map[string]*element
	slotBlock  []slot
	linkBlock  []link
}

const usualSlots = 6

type statedLink struct {
	from    *element
	feature *metamodel.Feature
	link
}

type featureKey struct {
	class *model.Class
	name  string
}

func newInstance(uml *metamodel.UML) *instance {
	return &instance{uml: uml, features: map[featureKey]*metamodel.Feature{}, primitives: map[string]*element{}}
}

// feature finds a stored feature, or gives nil.
func (in *instance) feature(class *model.Class, name string) *metamodel.Feature {
	f, known := in.features[featureKey{class, name}]
	if !known {
		f = in.uml.Feature(class, name)
		in.features[featureKey{class, name}] = f
	}
	return f
}

func (in *instance) add(class *model.Class, at source.Span, standing standing) *element {
	e := &element{class: class, at: at.Outer(), standing: standing, slots: carve(&in.slotBlock, usualSlots)}
	in.elements = append(in.elements, e)
	return e
}

func (in *instance) primitive(name string) *element {
	if in.primitives[name] == nil {
		in.primitives[name] = in.add(in.uml.Class("PrimitiveType"), source.Span{}, borrowed)
		in.set(in.primitives[name], "name", value.String(name), source.Span{})
	}
	return in.primitives[name]
}

// set gives a feature some data, or adds that to a list.
func (in *instance) set(e *element, feature string, v value.Value, at source.Span) {
	s := e.slot(in.feature(e.class, feature))
	if of, isList := s.feature.Type.(*model.Collection); isList {
		var members []value.Value
		if earlier, ok := s.data.(*value.Collection); ok {
			members = earlier.Members
		}
		v = value.Arranged(of.Kind, append(members, v))
	}
	s.data = v
	s.at = at.Outer()
	if feature == "name" {
		e.name = string(v.(value.String))
	}
}

// link states that a feature holds an element. One of the wrong class is left out.
func (in *instance) link(from *element, feature string, to *element, at source.Span) {
	f := in.feature(from.class, feature)
	if f == nil || !fits(to, f) {
		return
	}
	stated := link{to, at.Outer()}
	in.hold(from, f, stated)
	if f.Inverse != nil || f.Supersets != nil {
		in.stated = append(in.stated, statedLink{from, f, stated})
	}
}

// own makes one element a part of another.
func (in *instance) own(owner *element, feature string, part *element) {
	part.owner = owner
	part.heldBy = feature
	if f := in.feature(owner.class, feature); f == nil || !fits(part, f) {
		feature = "ownedElement"
	}
	in.link(owner, feature, part, part.at)
	part.position = len(owner.find(feature).links)
}

func fits(e *element, f *metamodel.Feature) bool {
	class, ok := f.Member.(*model.Class)
	return ok && e.class.Is(class)
}

// imply adds what follows from a link: the way back, and the same link in each superset.
func (in *instance) imply(from *element, f *metamodel.Feature, l link, back bool) {
	if inverse := f.Inverse; inverse != nil && !back && l.to.class.Is(inverse.Owner) && fits(from, inverse) {
		in.hold(l.to, inverse, link{from, l.at})
		in.imply(l.to, inverse, link{from, l.at}, true)
	}
	for _, superset := range f.Supersets {
		if fits(l.to, superset) {
			in.hold(from, superset, l)
			in.imply(from, superset, l, false)
		}
	}
}

// hold keeps a link unless it has just been added. Other repeats go when the links become a collection.
func (in *instance) hold(e *element, f *metamodel.Feature, l link) {
	if s := e.slot(f); s.links == nil {
		s.links = append(carve(&in.linkBlock, 1), l)
	} else if s.links[len(s.links)-1].to != l.to {
		s.links = append(s.links, l)
	}
}

// finish makes the state. What a file states comes before what follows from it, and so decides the order of a list.
func (in *instance) finish() *instance {
	for _, s := range in.stated {
		in.imply(s.from, s.feature, s.link, false)
	}
	in.stated = nil
	in.state = state.New()
	in.state.Defaults = in.uml.Defaults
	names := newNamer(in)
	for _, e := range in.elements {
		e.object = in.state.Create(e.class, names.of(e), e.at)
	}
	for _, e := range in.elements {
		cells := make([]state.Cell, len(e.slots))
		for i := range e.slots {
			cells[i] = state.Cell{Property: e.slots[i].feature.Property, Value: e.slots[i].value()}
		}
		in.state.Fill(e.object, cells)
	}
	return in
}

func (s *slot) value() value.Value {
	if s.links == nil {
		return s.data
	}
	of, several := s.feature.Type.(*model.Collection)
	if !several {
		return s.links[0].to.object
	}
	members := make([]value.Value, len(s.links))
	for i, l := range s.links {
		members[i] = l.to.object
	}
	if len(members) == 1 {
		return value.Arranged(of.Kind, members)
	}
	return value.Collect(of.Kind, members)
}
