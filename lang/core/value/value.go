// Package value knows what expressions evaluate to: how values compare and how
// they are written. Values never change. An object here is only an identity;
// the package must not know what any object holds.
package value

import (
	"math/big"
	"slices"

	"umlls/lang/core/model"
	"umlls/lang/source"
)

// Value is one of this package's types, or nil for null.
type Value interface{ isValue() }

// The values without parts.
type (
	// Invalid is OCL's value for an evaluation that went wrong. The USE dialect never makes it.
	Invalid struct{}
	// Bool is a Boolean.
	Bool bool
	// Int is an Integer that fits 64 bits.
	Int int64
	// BigInt is an Integer that does not. Integer makes whichever fits.
	BigInt struct{ *big.Int }
	// Real is a Real that is a float: one of USE's, or one that is not finite. Any other is a Rational.
	Real float64
	// Unlimited is the UnlimitedNatural `*`.
	Unlimited struct{}
	// String is a String.
	String string
	// Enum is an enumeration literal.
	Enum struct{ *model.Literal }
	// Type is a type as a value, which oclType gives.
	Type struct{ model.Type }
)

// Object is the identity of an object.
type Object struct {
	ID    int // its place among all objects that its state ever had
	Name  string
	Class *model.Class
	At    source.Span // what made it
}

// Declared is where the object was made.
func (o *Object) Declared() source.Span { return o.At }

// Called is the object's name.
func (o *Object) Called() string { return o.Name }

// SymbolKind implements model.Declaration.
func (*Object) SymbolKind() source.Kind { return source.KindObject }

// Signature is the object's name and class.
func (o *Object) Signature() string { return o.Name + " : " + o.Class.Name }

// Record is a tuple, or with Class a value of a data type.
type Record struct {
	Class  *model.Class
	Names  []string
	Values []Value

	weight, depth int
}

// NewRecord makes a record, and takes the slices for its own.
func NewRecord(class *model.Class, names []string, values []Value) *Record {
	r := &Record{Class: class, Names: names, Values: values}
	r.weight, r.depth = measure(values)
	return r
}

// Part is the value of a part; null if there is none.
func (r *Record) Part(name string) Value {
	if i := slices.Index(r.Names, name); i >= 0 {
		return r.Values[i]
	}
	return nil
}

func (Invalid) isValue()     {}
func (Bool) isValue()        {}
func (Int) isValue()         {}
func (BigInt) isValue()      {}
func (Real) isValue()        {}
func (Rational) isValue()    {}
func (Unlimited) isValue()   {}
func (String) isValue()      {}
func (Enum) isValue()        {}
func (Type) isValue()        {}
func (*Object) isValue()     {}
func (*Record) isValue()     {}
func (*Collection) isValue() {}

// The Booleans.
const (
	True  = Bool(true)
	False = Bool(false)
)

// Integer makes an Int if the number fits one, and else a BigInt.
func Integer(n *big.Int) Value {
	if n.IsInt64() {
		return Int(n.Int64())
	}
	return BigInt{n}
}

// AsBig gives an Integer as a big number that must not be changed, or nil for any other value.
func AsBig(v Value) *big.Int {
	switch v := v.(type) {
	case Int:
		return big.NewInt(int64(v))
	case BigInt:
		return v.Int
	}
	return nil
}

// AsFloat gives the float nearest to a number.
func AsFloat(v Value) (float64, bool) {
	switch v := v.(type) {
	case Int:
		return float64(v), true
	case Real:
		return float64(v), true
	case Rational:
		return float64(v.Float()), true
	case BigInt:
		f, _ := v.Float64()
		return f, true
	}
	return 0, false
}

// IsInvalid reports whether a value is invalid.
func IsInvalid(v Value) bool {
	_, invalid := v.(Invalid)
	return invalid
}

// Undefined reports whether a value is null or invalid.
func Undefined(v Value) bool { return v == nil || IsInvalid(v) }

// ClassOf is the class of an object or of a data type's value, or nil.
func ClassOf(v Value) *model.Class {
	switch v := v.(type) {
	case *Object:
		return v.Class
	case *Record:
		return v.Class
	}
	return nil
}

// TypeOf is the most specific type of a value.
func TypeOf(v Value) model.Type {
	if class := ClassOf(v); class != nil {
		return class
	}
	switch v := v.(type) {
	case nil:
		return model.Void
	case Invalid:
		return model.Invalid
	case Bool:
		return model.Boolean
	case Int, BigInt:
		return model.Integer
	case Real, Rational:
		return model.Real
	case Unlimited:
		return model.UnlimitedNatural
	case String:
		return model.String
	case Enum:
		return v.Enum
	case Type:
		return model.Classifier
	case *Record:
		tuple := &model.Tuple{Names: v.Names}
		for _, part := range v.Values {
			tuple.Types = append(tuple.Types, TypeOf(part))
		}
		return tuple
	case *Collection:
		var member model.Type = model.Void
		for _, m := range v.Members {
			member = model.Common(member, TypeOf(m))
		}
		return model.CollectionOf(v.Kind, member)
	}
	return model.Any
}
