package source

// Symbol is anything that a name can stand for.
type Symbol interface {
	// Declared is the name in the symbol's declaration.
	Declared() Span
	// Signature is the declaration in one line.
	Signature() string
}

// Proxy is a front end's own symbol for what the core declares too.
type Proxy interface {
	Symbol
	Counterpart() Symbol
}

// Reference ties a name in a text, be it a use or the declaration, to its symbol.
type Reference struct {
	Span   Span
	Symbol Symbol
}

// Kind says what sort of thing a name stands for.
type Kind uint8

// The kinds of name.
const (
	KindPackage Kind = iota
	KindClass
	KindDataType
	KindEnum
	KindLiteral
	KindAssociation
	KindAttribute
	KindRole
	KindOperation
	KindConstraint
	KindState
	KindRule
	KindPartialModel
	KindObject
	KindVariable
	KindKeyword
)

func (k Kind) String() string {
	return [...]string{"package", "class", "data type", "enumeration", "literal", "association", "attribute", "role", "operation",
		"constraint", "state", "rule", "partial model", "object", "variable", "keyword"}[k]
}
