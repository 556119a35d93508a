// Package model is the core's class model: classifiers, properties,
// associations, operations, constraints and types, each with the place that
// declared it. Every front end lowers to it and every analysis reads it. It
// must not know any notation's syntax, or objects. A model is not changed once
// its front end has returned it.
package model

import (
	"slices"
	"strings"
)

// Type is a *Primitive, *Enum, *Class, *Collection or *Tuple.
type Type interface{ String() string }

// Primitive is a built-in type with no parts.
type Primitive struct{ name string }

func (p *Primitive) String() string { return p.name }

// The built-in types.
var (
	Boolean          = &Primitive{"Boolean"}
	Integer          = &Primitive{"Integer"}
	Real             = &Primitive{"Real"}
	String           = &Primitive{"String"}
	UnlimitedNatural = &Primitive{"UnlimitedNatural"}
	Any              = &Primitive{"OclAny"}
	Void             = &Primitive{"OclVoid"}
	Invalid          = &Primitive{"OclInvalid"}
	// Element is the type of every object, and Classifier that of a type as a value. Only OCL has names for them.
	Element    = &Primitive{"OclElement"}
	Classifier = &Primitive{"OclType"}
	// Broken is the type of what already has an error. It fits everywhere, so that no second error follows.
	Broken = &Primitive{"?"}
)

// Primitives lists the built-in types that have a name.
var Primitives = []*Primitive{Boolean, Integer, Real, String, UnlimitedNatural, Any, Void, Invalid}

// PrimitiveNamed finds one of Primitives by its name, or gives nil.
func PrimitiveNamed(name string) Type {
	for _, p := range Primitives {
		if p.name == name {
			return p
		}
	}
	return nil
}

// Kind is a kind of collection.
type Kind uint8

// The kinds, in the order in which mixed collections are sorted.
const (
	Set Kind = iota
	Sequence
	Bag
	OrderedSet
	AnyKind
)

var kindNames = [...]string{"Set", "Sequence", "Bag", "OrderedSet", "Collection"}

func (k Kind) String() string { return kindNames[k] }

// KindNamed finds a kind by its name.
func KindNamed(name string) (Kind, bool) {
	i := slices.Index(kindNames[:], name)
	return Kind(i), i >= 0
}

// KindOf is the kind with the given traits.
func KindOf(ordered, unique bool) Kind {
	switch {
	case ordered && unique:
		return OrderedSet
	case ordered:
		return Sequence
	case unique:
		return Set
	}
	return Bag
}

// Ordered reports whether members keep the order in which they were added.
func (k Kind) Ordered() bool { return k == Sequence || k == OrderedSet }

// Unique reports whether a member can occur only once.
func (k Kind) Unique() bool { return k == Set || k == OrderedSet }

// Collection is a type such as Set(Integer).
type Collection struct {
	Kind   Kind
	Member Type
}

func (c *Collection) String() string {
	if key, value, ok := MapParts(c); ok {
		return "Map(" + key.String() + "," + value.String() + ")"
	}
	return c.Kind.String() + "(" + c.Member.String() + ")"
}

// The parts of a map's entry, under names that no text would give a tuple's.
const (
	MapKey   = "(key)"
	MapValue = "(value)"
)

// MapOf makes the type of a map, which is a set of entries with distinct keys.
func MapOf(key, value Type) Type {
	if key == Broken || value == Broken {
		return Broken
	}
	return &Collection{Set, &Tuple{[]string{MapKey, MapValue}, []Type{key, value}}}
}

// MapParts gives the types of a map's keys and values.
func MapParts(t Type) (key, value Type, isMap bool) {
	if c, ok := t.(*Collection); ok && c.Kind == Set {
		if entry, ok := c.Member.(*Tuple); ok && len(entry.Names) == 2 && entry.Names[0] == MapKey {
			return entry.Types[0], entry.Types[1], true
		}
	}
	return nil, nil, false
}

// IsMap reports whether a type is that of a map.
func IsMap(t Type) bool {
	_, _, isMap := MapParts(t)
	return isMap
}

// CollectionOf makes a collection type.
func CollectionOf(kind Kind, member Type) Type {
	if member == Broken {
		return Broken
	}
	return &Collection{kind, member}
}

// MemberOf is the member type of a collection type, and any other type itself.
func MemberOf(t Type) Type {
	if c, ok := t.(*Collection); ok {
		return c.Member
	}
	return t
}

// ObjectClass is the class of a type whose values are objects, or nil.
func ObjectClass(t Type) *Class {
	if class, ok := t.(*Class); ok && class.Kind == PlainClass {
		return class
	}
	return nil
}

// IsCollection reports whether a type is a collection type.
func IsCollection(t Type) bool {
	_, ok := t.(*Collection)
	return ok
}

// Tuple is a type with named parts, whose order does not matter.
type Tuple struct {
	Names []string
	Types []Type
}

func (t *Tuple) String() string {
	parts := make([]string, len(t.Names))
	for i, name := range t.Names {
		parts[i] = name + ":" + t.Types[i].String()
	}
	return "Tuple(" + strings.Join(parts, ",") + ")"
}

// Part is the type of a part, or nil.
func (t *Tuple) Part(name string) Type {
	if i := slices.Index(t.Names, name); i >= 0 {
		return t.Types[i]
	}
	return nil
}

// IsNumber reports whether a type is Integer, Real or UnlimitedNatural.
func IsNumber(t Type) bool { return t == Integer || t == Real || t == UnlimitedNatural }

// Conforms reports whether a value of type t may stand where one of type to is wanted.
func Conforms(t, to Type) bool {
	if t == to || t == Broken || to == Broken || t == Invalid || t == Void && to != Invalid {
		return true
	}
	switch t := t.(type) {
	case *Collection:
		other, ok := to.(*Collection)
		return to == Any || ok && (other.Kind == t.Kind || other.Kind == AnyKind) && Conforms(t.Member, other.Member)
	case *Tuple:
		if other, ok := to.(*Tuple); ok && len(other.Names) == len(t.Names) {
			for i, name := range t.Names {
				if part := other.Part(name); part == nil || !Conforms(t.Types[i], part) {
					return false
				}
			}
			return true
		}
	case *Class:
		if other, ok := to.(*Class); ok {
			return t.Is(other)
		} else if to == Element {
			return t.Kind == PlainClass
		}
	}
	return to == Any || IsNumber(to) && (t == Integer || t == UnlimitedNatural)
}

// SameType reports whether two types are one.
func SameType(a, b Type) bool { return Conforms(a, b) && Conforms(b, a) }

// Common is the most specific type that two types conform to.
func Common(a, b Type) Type {
	switch {
	case a == Broken || b == Broken:
		return Broken
	case Conforms(b, a):
		return a
	case Conforms(a, b):
		return b
	}
	switch a := a.(type) {
	case *Collection:
		if b, ok := b.(*Collection); ok {
			kind := a.Kind
			if kind != b.Kind {
				kind = AnyKind
			}
			return CollectionOf(kind, Common(a.Member, b.Member))
		}
	case *Tuple:
		if b, ok := b.(*Tuple); ok {
			return commonTuple(a, b)
		}
	case *Class:
		if b, ok := b.(*Class); ok {
			return commonAncestor(a, b)
		}
	}
	return Any
}

func commonTuple(a, b *Tuple) Type {
	if len(a.Names) != len(b.Names) {
		return Any
	}
	common := &Tuple{Names: a.Names}
	for i, name := range a.Names {
		part := b.Part(name)
		if part == nil {
			return Any
		}
		common.Types = append(common.Types, Common(a.Types[i], part))
	}
	return common
}

func commonAncestor(a, b *Class) Type {
	for _, ancestor := range a.Lineage() {
		if b.Is(ancestor) {
			return ancestor
		}
	}
	return Any
}
