package model

import "umlls/lang/source"

// Declaration is a symbol of the core, which can say what it is.
type Declaration interface {
	source.Symbol
	Called() string
	SymbolKind() source.Kind
}

// Called is the name.
func (n *Named) Called() string { return n.Name }

// SymbolKind implements Declaration.
func (*Package) SymbolKind() source.Kind { return source.KindPackage }

// SymbolKind implements Declaration.
func (c *Class) SymbolKind() source.Kind {
	if c.Kind != PlainClass {
		return source.KindDataType
	}
	return source.KindClass
}

// SymbolKind implements Declaration.
func (*Enum) SymbolKind() source.Kind { return source.KindEnum }

// SymbolKind implements Declaration.
func (*Literal) SymbolKind() source.Kind { return source.KindLiteral }

// SymbolKind implements Declaration.
func (*Association) SymbolKind() source.Kind { return source.KindAssociation }

// SymbolKind implements Declaration.
func (p *Property) SymbolKind() source.Kind {
	if p.Association != nil {
		return source.KindRole
	}
	return source.KindAttribute
}

// SymbolKind implements Declaration.
func (*Operation) SymbolKind() source.Kind { return source.KindOperation }

// SymbolKind implements Declaration.
func (*Invariant) SymbolKind() source.Kind { return source.KindConstraint }

// SymbolKind implements Declaration.
func (*Condition) SymbolKind() source.Kind { return source.KindConstraint }

// SymbolKind implements Declaration.
func (*State) SymbolKind() source.Kind { return source.KindState }

// SymbolKind implements Declaration.
func (*Variable) SymbolKind() source.Kind { return source.KindVariable }
