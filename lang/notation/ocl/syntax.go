// Package ocl reads OCL expressions, in the standard's dialect and in USE's,
// and checks them into the core's typed expressions. Other front ends embed it
// wherever their notation holds OCL. It must not know those notations, or how
// to evaluate.
package ocl

import (
	"umlls/lang/core/model"
	"umlls/lang/core/value"
	"umlls/lang/scan"
	"umlls/lang/source"
)

// Expr is an expression as written.
type Expr interface {
	Range() source.Range
	isExpr()
}

// Type is a type as written.
type Type interface {
	Range() source.Range
	isType()
}

// Name is a name, perhaps a qualified one such as `Lib#Date`.
type Name struct {
	Text string
	At   source.Range
}

// NameOf makes a Name of a token.
func NameOf(token scan.Token) Name {
	name := Name{token.Value, scan.RangeOf(token)}
	if len(name.Text) > 2 && name.Text[:2] == "_'" {
		name.Text = scan.Unquote(name.Text[1:])
	}
	return name
}

// Range is where the name lies.
func (n Name) Range() source.Range { return n.At }

// A Name by itself is a type.
func (Name) isType() {}

// Extent is where a node lies.
type Extent struct{ At source.Range }

// Range is where the node lies.
func (e *Extent) Range() source.Range { return e.At }

func (*Extent) isExpr() {}

// Literal is a constant. A null can name its type.
type Literal struct {
	Extent
	Value value.Value
	Type  Type
}

// Access is everything that starts with a name: a variable, property, call or iterator, with or without a source.
type Access struct {
	Extent
	Source    Expr
	Link      scan.Token // `.`, `->`, `?.` or `?->`
	Qualifier Name       // the text before the last `::`
	Name      Name
	Brackets  [][]Expr
	Pre       source.Range // of `@pre`
	Called    bool
	Variables []Declaration
	// Accumulator is the declaration after the `;` of an iterate.
	Accumulator *Declaration
	Arguments   []Expr
}

func (a *Access) arrow() bool { return a.Link.Value == "->" || a.Link.Value == "?->" }
func (a *Access) safe() bool  { return a.Link.Value == "?." || a.Link.Value == "?->" }
func (a *Access) atPre() bool { return a.Pre != source.Range{} }

// Plain reports whether the access is a name and nothing more, after its source if it has one.
func (a *Access) Plain() bool {
	return !a.Called && !a.atPre() && a.Brackets == nil && a.Qualifier.Text == "" && !a.arrow()
}

// Declaration declares a variable or a tuple part. Type and Init may be nil.
type Declaration struct {
	Name Name
	Type Type
	Init Expr
	// With is the variable after `<-`, which takes the values of a map.
	With *Declaration
}

type (
	// marked is `#literal` or `@object`.
	marked struct {
		Extent
		mark string
		name Name
	}

	grouped struct {
		Extent
		inner Expr
	}

	operation struct {
		Extent
		operator scan.Token
		operands []Expr
	}

	conditional struct {
		Extent
		condition, then, otherwise Expr
	}

	let struct {
		Extent
		variables []Declaration
		body      Expr
	}

	collectionLiteral struct {
		Extent
		kind   model.Kind
		member Type // or nil
		items  [][2]Expr
	}

	tupleLiteral struct {
		Extent
		parts []Declaration
	}

	mapLiteral struct {
		Extent
		of      *mapType // or nil
		entries [][2]Expr
	}

	// shadow is `C{p = 1}` or `T{'text'}`.
	shadow struct {
		Extent
		class Type
		parts []Declaration
		text  Expr
	}

	// sent is `target^name(...)`, without the arguments that are left open.
	sent struct {
		Extent
		target    Expr
		name      Name
		arguments []Expr
	}

	mapType struct {
		Extent
		key, value Type
	}

	// typeArgument is a collection or tuple type where an expression stands.
	typeArgument struct {
		Extent
		of Type
	}

	collectionType struct {
		Extent
		kind   model.Kind
		member Type
	}

	tupleType struct {
		Extent
		parts []Declaration
	}
)

func (*collectionType) isType() {}
func (*tupleType) isType()      {}
func (*mapType) isType()        {}
