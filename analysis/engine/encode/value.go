package encode

import (
	"slices"

	"umlls/lang/core/model"
	"umlls/solver/smt"
)

// Sort says which fields of a Value count.
type Sort uint8

// The sorts.
const (
	NoSort Sort = iota // undefined or unknown, whatever the state
	BoolSort
	NumberSort
	StringSort
	EnumSort
	ObjectSort
	CollectionSort
	RecordSort
)

// Value is an OCL value that depends on the state. If it is Unknown, its other fields mean
// nothing. Else at most one of Null and Invalid holds, and if neither does, the fields of its Sort say what it is.
type Value struct {
	Unknown, Null, Invalid smt.Bool
	Sort                   Sort

	Bool smt.Bool
	Num  smt.Num
	Text *Text
	// Options says which atom or literal it is. They ascend, and none holds for an undefined value.
	Options []Option
	// Of is the enumeration or the data type.
	Of model.Type
	// Names and Parts make up a record.
	Names []string
	Parts []Value
	*List
}

// Option is one atom or literal that a value can be.
type Option struct {
	Index int
	When  smt.Bool
}

// List is the content of a collection.
type List struct {
	Kind model.Kind
	// Members are never unknown or invalid. Each one that is an object is one atom, and in a unique kind no two present are equal.
	Members []Member
	// Extra counts further members, in an open scope. Those that are objects are not atoms.
	Extra smt.Num
	// Before orders the members of an ordered kind. If it is nil, the list does.
	Before func(i, j int) smt.Bool
	// Unordered says that the order of an ordered kind is not known.
	Unordered bool
}

// Member is a value that is in a collection under a condition.
type Member struct {
	When  smt.Bool
	Value Value
}

// The simplest values.
var (
	null    = Value{Null: smt.True}
	unknown = Value{Unknown: smt.True}
)

// Boolean makes a defined Boolean.
func Boolean(f smt.Bool) Value { return Value{Sort: BoolSort, Bool: f} }

// number makes a defined number.
func number(n smt.Num) Value { return Value{Sort: NumberSort, Num: n} }

// Atom is the object that an atom is.
func Atom(index int) Value { return Value{Sort: ObjectSort, Options: []Option{{index, smt.True}}} }

// AsAtom gives the atom that a value is in every state, if there is one.
func (v Value) AsAtom() (int, bool) {
	if v.Sort == ObjectSort && len(v.Options) == 1 && v.Options[0].When == smt.True && v.Unknown == smt.False {
		return v.Options[0].Index, true
	}
	return 0, false
}

// Is says when a value is an atom or a literal.
func (v Value) Is(index int) smt.Bool {
	i, found := slices.BinarySearchFunc(v.Options, index, func(o Option, index int) int { return o.Index - index })
	if found {
		return v.Options[i].When
	}
	return smt.False
}

// mismatch reports whether two values are of sorts that no defined value shares.
func mismatch(a, b Value) bool {
	switch {
	case a.Sort == NoSort || b.Sort == NoSort:
		return false
	case a.Sort != b.Sort || a.Of != b.Of:
		return true
	case a.Sort == CollectionSort:
		return a.Kind != b.Kind
	}
	return len(a.Names) != len(b.Names) || slices.ContainsFunc(a.Names, func(name string) bool { return !slices.Contains(b.Names, name) })
}

func (v Value) part(name string) (Value, bool) {
	if i := slices.Index(v.Names, name); i >= 0 {
		return v.Parts[i], true
	}
	return unknown, false
}
