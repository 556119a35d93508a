package encode

import (
	"slices"

	"umlls/lang/core/model"
	"umlls/lang/core/value"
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

// Defined says when a value is neither null nor invalid.
func (e *Encoder) Defined(v Value) smt.Bool { return e.And(v.Null.Not(), v.Invalid.Not()) }

func (e *Encoder) isTrue(v Value) smt.Bool  { return e.And(v.Bool, e.Defined(v)) }
func (e *Encoder) isFalse(v Value) smt.Bool { return e.And(v.Bool.Not(), e.Defined(v)) }

// Constant encodes a value that needs no state. A float means its shortest decimal, so 0.1 is a tenth.
func (e *Encoder) Constant(v value.Value) (Value, bool) {
	switch v := v.(type) {
	case nil:
		return null, true
	case value.Invalid:
		return Value{Invalid: smt.True}, true
	case value.Bool:
		return Boolean(constant(bool(v))), true
	case value.Int, value.BigInt:
		return number(e.BigInt(value.AsBig(v))), true
	case value.Real, value.Rational:
		if exact := value.AsRat(v); exact != nil {
			return number(e.Rat(exact)), true
		}
	case value.String:
		return Value{Sort: StringSort, Text: e.literalText(string(v))}, true
	case value.Enum:
		return Value{Sort: EnumSort, Of: v.Enum, Options: []Option{{slices.Index(v.Enum.Literals, v.Literal), smt.True}}}, true
	}
	return unknown, false
}

func constant(b bool) smt.Bool {
	if b {
		return smt.True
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

// Choose is a if a condition holds, and else b.
func (e *Encoder) Choose(condition smt.Bool, a, b Value) Value {
	if known, ok := condition.Const(); ok && known {
		return a
	} else if ok {
		return b
	}
	if mismatch(a, b) {
		e.note(Approximation{What: "a choice between values of different types"})
		b = unknown
	}
	chosen := a
	switch {
	case a.Sort == NoSort || b.Sort == NoSort:
		if a.Sort == NoSort {
			chosen = b
		}
		chosen.Options = e.chooseOptions(condition, a.Options, b.Options)
	case a.Sort == BoolSort:
		chosen.Bool = e.Ite(condition, a.Bool, b.Bool)
	case a.Sort == NumberSort:
		chosen.Num = e.IteNum(condition, a.Num, b.Num)
	case a.Sort == StringSort:
		chosen.Text = e.chooseText(condition, a.Text, b.Text)
	case a.Sort == CollectionSort:
		chosen.List = e.chooseList(condition, a.List, b.List)
	case a.Sort == RecordSort:
		chosen.Parts = make([]Value, len(a.Parts))
		for i, name := range a.Names {
			other, _ := b.part(name)
			chosen.Parts[i] = e.Choose(condition, a.Parts[i], other)
		}
	default:
		chosen.Options = e.chooseOptions(condition, a.Options, b.Options)
	}
	chosen.Unknown = e.Ite(condition, a.Unknown, b.Unknown)
	chosen.Null = e.Ite(condition, a.Null, b.Null)
	chosen.Invalid = e.Ite(condition, a.Invalid, b.Invalid)
	return chosen
}

func (e *Encoder) chooseOptions(condition smt.Bool, a, b []Option) []Option {
	e.spend(len(a) + len(b))
	var merged []Option
	for len(a)+len(b) > 0 {
		var next Option
		var other smt.Bool
		switch {
		case len(b) == 0 || len(a) > 0 && a[0].Index < b[0].Index:
			next = a[0]
			a = a[1:]
		case len(a) == 0 || b[0].Index < a[0].Index:
			next.Index = b[0].Index
			other = b[0].When
			b = b[1:]
		default:
			next = a[0]
			other = b[0].When
			a = a[1:]
			b = b[1:]
		}
		next.When = e.Ite(condition, next.When, other)
		if next.When != smt.False {
			merged = append(merged, next)
		}
	}
	return merged
}

func (e *Encoder) chooseList(condition smt.Bool, a, b *List) *List {
	if a == b {
		return a
	}
	joined := e.joined(a.Kind, e.restricted(a, condition), e.restricted(b, condition.Not()))
	joined.Extra = e.chooseExtra(condition, a.Extra, b.Extra)
	if !a.Kind.Ordered() && a.Kind.Unique() {
		joined.Members = e.mergeAtoms(joined.Members)
	}
	return joined
}

// Equal says whether two values are the same, with null the same as null. It does not look at Invalid.
func (e *Encoder) Equal(a, b Value) Value {
	e.spend(1)
	same := Boolean(smt.False)
	if a.Sort != NoSort && b.Sort != NoSort && !mismatch(a, b) {
		same = e.sameContent(a, b)
	}
	result := Boolean(e.Ite(e.Or(a.Null, b.Null), e.And(a.Null, b.Null), same.Bool))
	result.Unknown = e.Or(a.Unknown, b.Unknown, e.And(same.Unknown, a.Null.Not(), b.Null.Not()))
	return result
}

func (e *Encoder) sameContent(a, b Value) Value {
	switch a.Sort {
	case BoolSort:
		return Boolean(e.Iff(a.Bool, b.Bool))
	case NumberSort:
		return Boolean(e.Eq(a.Num, b.Num))
	case StringSort:
		return Boolean(e.sameText(a.Text, b.Text))
	case CollectionSort:
		return e.sameList(a.List, b.List)
	case RecordSort:
		same := Boolean(smt.True)
		for i, name := range a.Names {
			other, _ := b.part(name)
			part := e.Equal(a.Parts[i], other)
			same.Bool = e.And(same.Bool, part.Bool)
			same.Unknown = e.Or(same.Unknown, part.Unknown)
		}
		return same
	}
	if len(a.Options) > len(b.Options) {
		a, b = b, a
	}
	ways := make([]smt.Bool, len(a.Options))
	for i, option := range a.Options {
		ways[i] = e.And(option.When, b.Is(option.Index))
	}
	return Boolean(e.Or(ways...))
}

// undefinedIf makes a value undefined under a condition, in the way of a dialect.
func (e *Encoder) undefinedIf(condition smt.Bool, v Value, dialect model.Dialect) Value {
	if dialect == model.USE {
		return e.Choose(condition, null, v)
	}
	return e.Choose(condition, Value{Invalid: smt.True}, v)
}

// strictly makes a result undefined if an operand is, and unknown if one is.
func (e *Encoder) strictly(result Value, dialect model.Dialect, operands ...Value) Value {
	undefined := smt.False
	for _, operand := range operands {
		undefined = e.Or(undefined, e.Defined(operand).Not())
	}
	return e.blurred(e.undefinedIf(undefined, result, dialect), operands...)
}

// blurred makes a result unknown if an operand is.
func (e *Encoder) blurred(result Value, operands ...Value) Value {
	for _, operand := range operands {
		result.Unknown = e.Or(result.Unknown, operand.Unknown)
	}
	return result
}
