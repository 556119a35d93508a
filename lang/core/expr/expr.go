// Package expr is the core's typed expressions. Names are resolved and every
// shorthand (implicit self, implicit collect, a single object as a set) is
// spelt out, so an analysis sees one form whichever notation it came from. It
// must not know syntax, or how to evaluate.
package expr

import (
	"umlls/lang/core/model"
	"umlls/lang/core/value"
	"umlls/lang/source"
)

// Expr is a pointer to one of this package's nodes.
type Expr = model.Expr

// Node is what every expression has.
type Node struct {
	At source.Span
	Of model.Type
}

// Type is the expression's static type.
func (n *Node) Type() model.Type { return n.Of }

// Span is the expression's text. One that the text only implies has the span of what implies it.
func (n *Node) Span() source.Span { return n.At }

type (
	// Bad stands for an expression with an error.
	Bad struct{ Node }

	// Opaque stands for a sound expression that the core has no node for: its value is unknown, but of its type.
	// It writes nothing. For one that may, a front end puts an action.Opaque that Writes before its statement.
	Opaque struct {
		Node
		// Reason completes "this cannot be analysed, because ...".
		Reason string
	}

	// Native applies a function that a front end brings. Only an action.Program has one, so no analysis meets it.
	Native struct {
		Node
		Function  Function
		Arguments []Expr
		// Shares says that its time does not grow with the size of its result.
		Shares bool
	}
	// Literal is a constant.
	Literal struct {
		Node
		Value value.Value
	}

	// Var reads a variable.
	Var struct {
		Node
		Variable *model.Variable
	}

	// Global reads a script's variable or, failing that or with ObjectOnly, the object of that name.
	Global struct {
		Node
		Name       string
		ObjectOnly bool
	}

	// Attribute reads an attribute of an object or of a data type's value.
	Attribute struct {
		Node
		Source   Expr
		Property *model.Property
		Pre      bool
	}

	// Navigate follows a role. It gives a collection if its type is one, and else an object or null.
	Navigate struct {
		Node
		Source     Expr
		Role       *model.Role
		Qualifiers []Expr
		Pre        bool
	}

	// Part reads a part of a tuple.
	Part struct {
		Node
		Source Expr
		Name   string
	}

	// Call runs the receiver's version of an operation.
	Call struct {
		Node
		Source    Expr
		Operation *model.Operation
		Arguments []Expr
		Pre       bool
	}

	// Construct makes a tuple, or with Class a value of a data type. That of any other class is a shadow
	// object: it has only the properties that are given, and is in no state.
	Construct struct {
		Node
		Class *model.Class
		Names []string
		Parts []Expr
	}

	// Apply applies an operation of the standard library. The receiver is the first argument.
	Apply struct {
		Node
		Op        Op
		Arguments []Expr
		// Float makes it compute on Reals as 64-bit floats, and not exactly.
		Float bool
	}

	// TypeTest applies one of the operations that take a type.
	TypeTest struct {
		Node
		Op     Op
		Source Expr
		Target model.Type
	}

	// AllInstances gives the objects of a class and its descendants.
	AllInstances struct {
		Node
		Class *model.Class
		Pre   bool
	}

	// InState tests the current state of one of an object's state machines.
	InState struct {
		Node
		Source Expr
		State  *model.State
	}

	// If chooses between two expressions.
	If struct {
		Node
		Condition, Then, Else Expr
	}

	// Let names a value.
	Let struct {
		Node
		Variable   *model.Variable
		Init, Body Expr
	}

	// Loop evaluates its body for every combination of members, one member for each variable.
	Loop struct {
		Node
		Kind      LoopKind
		Source    Expr
		Variables []*model.Variable
		Body      Expr
		// Accumulator and Init belong to Iterate.
		Accumulator *model.Variable
		Init        Expr
		// Closed says that the loop uses no variable from outside, so one state gives it one value.
		Closed bool
	}

	// Collection makes a collection.
	Collection struct {
		Node
		Kind  model.Kind
		Items []Item
	}
)

// Function computes a value from some that are not invalid. Its error completes "the run stops here, because ...".
type Function func(arguments []value.Value) (value.Value, error)

// Item is one member of a Collection or, with Last, a range of integers.
type Item struct{ First, Last Expr }

// LoopKind is one of OCL's iterators.
type LoopKind uint8

// The iterators.
const (
	ForAll LoopKind = iota
	Exists
	One
	Any
	Select
	Reject
	Collect
	CollectNested
	IsUnique
	SortedBy
	Closure
	Iterate
)

// LoopNames holds each iterator's name in OCL.
var LoopNames = [...]string{
	ForAll: "forAll", Exists: "exists", One: "one", Any: "any", Select: "select", Reject: "reject", Collect: "collect",
	CollectNested: "collectNested", IsUnique: "isUnique", SortedBy: "sortedBy", Closure: "closure", Iterate: "iterate",
}

func (k LoopKind) String() string { return LoopNames[k] }
