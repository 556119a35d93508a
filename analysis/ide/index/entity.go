package index

import (
	"umlls/lang/core/model"
	"umlls/lang/source"
)

// Key identifies a declaration. A model that several files import is loaded once for each, so its symbols' addresses cannot.
type Key struct {
	Path  string
	Start int
	Name  string
	Kind  source.Kind
}

// Entity is what a name stands for.
type Entity struct {
	Key
	// Declared is the name in the declaration or, for what is named implicitly, the place that implies it.
	Declared source.Span
	// Symbol is as its notation shows it, and Core as every notation shares it.
	Symbol source.Symbol
	Core   model.Declaration
}

// EntityOf describes a symbol.
func EntityOf(symbol source.Symbol) Entity {
	core := symbol
	if proxy, ok := symbol.(source.Proxy); ok {
		core = proxy.Counterpart()
	}
	if a, ok := core.(*model.Association); ok && a.Class != nil {
		core = a.Class
	}
	e := Entity{Declared: core.Declared().Outer(), Symbol: symbol, Core: core.(model.Declaration)}
	e.Key = Key{Start: e.Declared.Start, Name: e.Core.Called(), Kind: e.Core.SymbolKind()}
	if e.Declared.Known() {
		e.Path = e.Declared.File.Path
	}
	return e
}

// FullName is the name with that of its owner, if it has one.
func (e Entity) FullName() string {
	if feature, ok := e.Core.(interface{ FullName() string }); ok {
		return feature.FullName()
	}
	if literal, ok := e.Core.(*model.Literal); ok && literal.Enum != nil {
		return literal.Signature()
	}
	return e.Name
}
