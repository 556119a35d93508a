// Package atl is the front end for the ATL transformation language. It reads modules, libraries
// and queries, types them against their metamodels as far as a dynamically typed language allows,
// lowers them to package mapping, and writes their repairs. It must not know how files are found,
// or how a rule is verified.
package atl

import (
	"umlls/lang/core/value"
	"umlls/lang/source"
)

// Unit is a parsed file.
type Unit struct {
	File *source.File

	name             name
	module, refining bool
	sources, targets []name // of metamodels
	uses             []name
	query            *node
	helpers          []*helper
	rules            []*rule
	// locations holds, by metamodel, the path or nsURI that a comment gives.
	locations map[string]source.Span
	// lost holds the names in the declarations that have a syntax error.
	lost map[string]bool
	// assigned holds the names that statements assign to. A helper or a variable of such a name has no one value.
	assigned map[string]bool
}

type name struct {
	text string
	at   source.Span
}

// typeName is `MM!Class`, or a built-in type with its parts.
type typeName struct {
	at              source.Span
	metamodel, name name
	parts           []declaration
}

// declaration has any of a name, a type and a value.
type declaration struct {
	name  name
	typ   *typeName
	value *node
}

type helper struct {
	name       name
	heading    source.Span
	context    *typeName
	called     bool
	parameters []declaration
	result     *typeName
	body       *node
}

type rule struct {
	name      name
	modifiers map[string]bool
	called    bool
	parents   []name
	inputs    []declaration
	models    []string
	// inputsEnd is where a filter would go.
	inputsEnd source.Span
	filter    *node
	locals    []declaration
	elements  []*element
	actions   []*node
}

type element struct {
	declaration
	whole    source.Span
	each     *declaration
	mapsTo   name
	bindings []binding
	// bracketed says that the element ends in a list of bindings, which may be empty.
	bracketed bool
}

type binding struct {
	feature  name
	verbatim bool
	value    *node
}

type nodeKind uint8

const (
	literalNode     nodeKind = iota
	enumNode                 // `#name`
	variableNode             // name
	typeNode                 // typ
	featureNode              // operands[0].name
	callNode                 // operands[0].name(operands[1:]), or with an arrow
	loopNode                 // operands[0]->name(variables | operands[1]); an iterate's last variable is its accumulator
	operatorNode             // name applied to operands
	ifNode                   // an expression
	letNode                  // variables[0] in operands[0]
	collectionNode           // name{operands}, a Map's keys and values in turn
	tupleNode                // variables
	assignStatement          // operands[0] <- operands[1]
	ifStatement              // operands holds the condition and a block for each branch
	blockStatement           // operands, in order
	forStatement             // variables[0] in its value, around operands
)

// node is an expression or a statement.
type node struct {
	kind      nodeKind
	at        source.Span
	name      name
	arrow     bool
	value     value.Value
	typ       *typeName
	operands  []*node
	variables []declaration
}
